/* Prints how near the NCCL model comes to measured curves, and fails if it misses a target. */
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/nccl/calibrate.h"
#include "replay/io/text_file.h"
#include "tests/accuracy/curves.h"
#include "tests/accuracy/plot.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>

enum { EXIT_MISSED = 1, EXIT_ERROR = 2, EXIT_SKIPPED = 77 };

/* In bus bandwidth from 16 MiB up, and in time below. */
typedef struct {
    GArray *large, *small;
} Errors;

static Errors errors_new(void)
{
    return (Errors){g_array_new(false, false, sizeof(double)),
                    g_array_new(false, false, sizeof(double))};
}

static void errors_clear(Errors *errors)
{
    g_array_unref(errors->large);
    g_array_unref(errors->small);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Errors, errors_clear)

static void errors_add(Errors *errors, const Point *point, double modelled_s)
{
    bool large = point->bytes >= LARGE_BYTES;
    double error = fabs((large ? point->time_s / modelled_s : modelled_s / point->time_s) - 1);
    g_array_append_val(large ? errors->large : errors->small, error);
}

static double quantile(GArray *errors, double share)
{
    double *values = (double *)(void *)errors->data;
    gsl_sort(values, 1, errors->len);
    return errors->len ? gsl_stats_quantile_from_sorted_data(values, 1, errors->len, share) : NAN;
}

static const char *percent(GArray *errors, double share)
{
    return errors->len ? words_intern("%.1f%%", 100 * quantile(errors, share)) : "";
}

static void print_heading(const char *title)
{
    printf("\n| %-46s | Points | Median |   90th | Small points | Median |\n"
           "|---|--:|--:|--:|--:|--:|\n",
           title);
}

static void print_row(const char *name, const Errors *errors)
{
    printf("| %-46s | %6u | %6s | %6s | %12u | %6s |\n", name, errors->large->len,
           percent(errors->large, 0.5), percent(errors->large, 0.9), errors->small->len,
           percent(errors->small, 0.5));
}

typedef const char *Key(const Point *point);

static const char *curve_of(const Point *point)
{
    return point->curve;
}

static const char *site_of(const Point *point)
{
    return point->site;
}

static const char *collective_of(const Point *point)
{
    return COLLECTIVE_NAMES[point->job.collective];
}

static GPtrArray *distinct(const GArray *points, Key *key)
{
    GPtrArray *names = g_ptr_array_new();
    FOR_EACH (const Point, point, points)
        words_add_once(names, key(point));
    return names;
}

/* The shipped model's errors on the points whose key is `name`, or on all if `key` is NULL. */
static Errors shipped_errors(const GArray *points, Key *key, const char *name, const Model *sites)
{
    Constants shipped = constants_shipped();
    Errors errors = errors_new();
    FOR_EACH (const Point, point, points) {
        const double *site = sites ? model_site(sites, point->site) : NULL;
        if (!key || key(point) == name)
            errors_add(&errors, point, point_modelled_s(point, &shipped, site));
    }
    return errors;
}

static void print_by(const char *title, const GArray *points, Key *key)
{
    print_heading(title);
    g_autoptr(GPtrArray) names = distinct(points, key);
    for (unsigned i = 0; i < names->len; i++) {
        g_auto(Errors) errors = shipped_errors(points, key, names->pdata[i], NULL);
        print_row(names->pdata[i], &errors);
    }
}

static Errors leave_each_site_out(const GArray *points)
{
    print_heading("Site left out of the fit");
    Errors all = errors_new();
    g_autoptr(GPtrArray) sites = distinct(points, site_of);
    for (unsigned site = 0; site < sites->len; site++) {
        Model model = model_fit(points, sites->pdata[site]);
        g_auto(Errors) own = errors_new();
        FOR_EACH (const Point, point, points) {
            if (point->site != sites->pdata[site])
                continue;
            double time_s = point_modelled_s(point, &model.constants, NULL);
            errors_add(&own, point, time_s);
            errors_add(&all, point, time_s);
        }
        print_row(sites->pdata[site], &own);
    }
    print_row("all", &all);
    return all;
}

/* Calibrates on the curves that have the site and node count of `choice`, unless an earlier point
 * has them too, and judges the site's other node counts. */
static void judge_calibration(const GArray *points, const Point *choice, Errors *errors)
{
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(Sample));
    FOR_EACH (const Point, point, points) {
        if (point->site != choice->site || point->job.nodes != choice->job.nodes)
            continue;
        if (point < choice)
            return;
        Sample sample = {&point->job, point->bytes, point->time_s};
        g_array_append_val(samples, sample);
    }
    Calibration calibration =
        calibrate(choice->job.platform, &g_array_index(samples, Sample, 0), samples->len);
    Constants shipped = constants_shipped();
    FOR_EACH (const Point, point, points)
        if (point->site == choice->site && point->job.nodes != choice->job.nodes)
            errors_add(errors, point, point_modelled_s(point, &shipped, calibration.platform.site));
}

static Errors calibrate_on_each_node_count(const GArray *points)
{
    print_heading("Site calibrated on one node count");
    Errors all = errors_new();
    g_autoptr(GPtrArray) sites = distinct(points, site_of);
    for (unsigned site = 0; site < sites->len; site++) {
        g_auto(Errors) own = errors_new();
        FOR_EACH (const Point, point, points)
            if (point->site == sites->pdata[site])
                judge_calibration(points, point, &own);
        if (own.large->len > 0)
            print_row(sites->pdata[site], &own);
        g_array_append_vals(all.large, own.large->data, own.large->len);
        g_array_append_vals(all.small, own.small->data, own.small->len);
    }
    print_row("all", &all);
    return all;
}

static bool meets(const char *figure, double value, double target)
{
    bool met = value <= target;
    printf("%-56s %5.1f%%, at most %2.0f%%: %s\n", figure, 100 * value, 100 * target,
           met ? "met" : "MISSED");
    return met;
}

static double furthest_from_shipped(const Model *model)
{
    double furthest = 0;
    for (Constant i = 0; i < CONSTANT_COUNT; i++)
        furthest = MAX(furthest, fabs(CONSTANTS[i].value / model->constants.of[i] - 1));
    return furthest;
}

static bool report(const GArray *points, const Model *model)
{
    print_by("Curve", points, curve_of);
    print_by("Collective", points, collective_of);
    print_heading("Pooled");
    g_auto(Errors) plain = shipped_errors(points, NULL, NULL, NULL);
    g_auto(Errors) sited = shipped_errors(points, NULL, NULL, model);
    print_row("no site parameters", &plain);
    print_row("with those of xxrjun and together-b200", &sited);
    g_auto(Errors) left_out = leave_each_site_out(points);
    g_auto(Errors) calibrated = calibrate_on_each_node_count(points);
    printf("\n");
    bool met = meets("Pooled median, no site parameters", quantile(plain.large, 0.5), 0.06);
    met &= meets("Pooled 90th percentile, no site parameters", quantile(plain.large, 0.9), 0.15);
    met &= meets("Pooled median below 16 MiB, no site parameters", quantile(plain.small, 0.5), 0.2);
    met &= meets("Median on left-out sites", quantile(left_out.large, 0.5), 0.1);
    met &= meets("Median after calibration", quantile(calibrated.large, 0.5), 0.05);
    met &= meets("Furthest shipped constant from a new fit", furthest_from_shipped(model), 0.05);
    return met;
}

static bool report_racks(const GArray *points)
{
    print_by("Curve on racks or RoCE", points, curve_of);
    g_auto(Errors) all = shipped_errors(points, NULL, NULL, NULL);
    print_row("all", &all);
    g_auto(Errors) trusted = errors_new();
    Constants shipped = constants_shipped();
    FOR_EACH (const Point, point, points)
        if (!g_str_equal(point->curve, DOUBTED_CURVE))
            errors_add(&trusted, point, point_modelled_s(point, &shipped, NULL));
    print_row(words_intern("all but %s", DOUBTED_CURVE), &trusted);
    g_auto(Errors) left_out = errors_new();
    g_autoptr(GPtrArray) curves = distinct(points, curve_of);
    for (unsigned i = 0; i < curves->len; i++) {
        Constants constants = racks_fit(points, curves->pdata[i]);
        FOR_EACH (const Point, point, points)
            if (point->curve == curves->pdata[i])
                errors_add(&left_out, point, point_modelled_s(point, &constants, NULL));
    }
    print_row("each curve left out of the fit", &left_out);
    printf("\n");
    bool met = meets("Racks: median of all curves", quantile(all.large, 0.5), 0.06);
    met &= meets("Racks: 90th percentile, without the doubted curve", quantile(trusted.large, 0.9),
                 0.15);
    return met;
}

static void print_fit(const Model *model)
{
    printf("| Constant | Value | Unit | Meaning | Settled by |\n|---|--:|---|---|---|\n");
    for (Constant i = 0; i < CONSTANT_COUNT; i++)
        printf("| `%s` | %.3g | %s | %s | %s |\n", CONSTANTS[i].name, model->constants.of[i],
               CONSTANTS[i].unit, CONSTANTS[i].meaning, CONSTANTS[i].source);
    printf("\n");
    for (unsigned site = 0; site < SHORT_SITE_COUNT; site++)
        printf("%s: ring %.2f, nvls_tree %.2f\n", SHORT_SITES[site], model->sites[site][SITE_RING],
               model->sites[site][SITE_NVLS_TREE]);
}

static int run(bool refit, const char *plot, GError **error)
{
    const char *corpus = g_getenv("IBTWIN_CORPUS");
    corpus = corpus ? corpus : g_getenv("IBTWIN_DEFAULT_CORPUS");
    if (!corpus || !g_file_test(corpus, G_FILE_TEST_IS_DIR)) {
        error_set(error, "set IBTWIN_CORPUS to the folder that holds nccl/curves.csv");
        return EXIT_SKIPPED;
    }
    g_autofree char *path = g_build_filename(corpus, "nccl", "curves.csv", NULL);
    g_autoptr(GArray) points = points_read(path, false, error);
    g_autofree char *racks_path = g_build_filename(corpus, "nvl72", "curves.csv", NULL);
    g_autoptr(GArray) racks = points ? points_read(racks_path, true, error) : NULL;
    if (!racks)
        return EXIT_ERROR;
    if (plot) {
        g_autoptr(GString) svg = g_string_new(NULL);
        plot_svg(points, svg);
        if (!file_write(plot, svg, error))
            return EXIT_ERROR;
    }
    Model model = model_fit(points, NULL);
    Constants of_racks = racks_fit(racks, NULL);
    for (Constant i = RACK_NVLS; i < CONSTANT_COUNT; i++)
        model.constants.of[i] = of_racks.of[i];
    if (refit) {
        print_fit(&model);
        return EXIT_SUCCESS;
    }
    printf("Errors in bus bandwidth from 16 MiB up; for small points, below that, in time.\n");
    bool met = report(points, &model);
    return report_racks(racks) && met ? EXIT_SUCCESS : EXIT_MISSED;
}

int main(int argc, char **argv)
{
    gboolean refit = false;
    g_autofree char *plot = NULL;
    const GOptionEntry options[] = {
        {"refit", 0, 0, G_OPTION_ARG_NONE, &refit, "Print the constants of a new fit", NULL},
        {"plot", 0, 0, G_OPTION_ARG_FILENAME, &plot, "Also write the plot", "FILE.svg"},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("- judge the NCCL model");
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) error = NULL;
    int status = EXIT_ERROR;
    if (g_option_context_parse(context, &argc, &argv, &error))
        status = run(refit, plot, &error);
    if (error)
        fprintf(stderr, "%s\n", error->message);
    return status;
}
