#include "tests/accuracy/curves.h"

#include "models/base/words.h"
#include "models/nccl/fit.h"
#include "models/nccl/timing.h"

#include <math.h>
#include <string.h>

const char DOUBTED_CURVE[] = "oci-notes-gb300-1x4";

const char *const SHORT_SITES[] = {"xxrjun", "together-b200", NULL};

/* What those sites fall short in. It is fitted beside the constants, to keep it out of them. */
static const SiteParameter SHORTFALLS[] = {SITE_RING, SITE_NVLS_TREE};

typedef struct {
    Model model;
    GArray *points;
} Trial;

double point_modelled_s(const Point *point, const Constants *constants, const double *site)
{
    Platform platform = *point->job.platform;
    if (site)
        memcpy(platform.site, site, sizeof platform.site);
    Predictor job = point->job;
    job.platform = &platform;
    return timing_of(constants, &job, point->method, point->bytes).time_s;
}

const double *model_site(const Model *model, const char *site)
{
    int index = words_index(site, SHORT_SITES);
    return index < 0 ? NULL : model->sites[index];
}

static void misfits_of(void *context, double *misfits)
{
    const Trial *trial = context;
    for (unsigned i = 0; i < trial->points->len; i++) {
        const Point *point = point_at(trial->points, i);
        double time_s = point_modelled_s(point, &trial->model.constants,
                                         model_site(&trial->model, point->site));
        misfits[i] = fit_misfit(time_s, point->time_s, point->bytes);
    }
}

/* A site's points share its quirks, so each counts for less the more it has. */
static double *weights_of(const GArray *points)
{
    const double usual_points = 30;
    double *weights = g_new(double, points->len);
    for (unsigned i = 0; i < points->len; i++) {
        unsigned fellows = 0;
        FOR_EACH (const Point, point, points)
            fellows += point->site == point_at(points, i)->site;
        weights[i] = MIN(1, sqrt(usual_points / fellows));
    }
    return weights;
}

static GArray *start_from_priors(Model *model)
{
    GArray *unknowns = g_array_new(false, false, sizeof(Unknown));
    for (Constant i = 0; i < CONSTANT_COUNT; i++) {
        model->constants.of[i] = CONSTANTS[i].prior;
        Unknown unknown = {&model->constants.of[i], CONSTANTS[i].prior, CONSTANTS[i].spread};
        if (i < RACK_NVLS)
            g_array_append_val(unknowns, unknown);
    }
    for (unsigned site = 0; site < SHORT_SITE_COUNT; site++) {
        for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++)
            model->sites[site][i] = SITE_PARAMETERS[i].usual;
        for (size_t i = 0; i < G_N_ELEMENTS(SHORTFALLS); i++) {
            const SiteParameterInfo *info = &SITE_PARAMETERS[SHORTFALLS[i]];
            Unknown unknown = {&model->sites[site][SHORTFALLS[i]], info->usual, info->spread};
            *unknown.value = 0.9 * info->usual; /* low enough to bind */
            g_array_append_val(unknowns, unknown);
        }
    }
    return unknowns;
}

Model model_fit(const GArray *points, const char *left_out)
{
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Point));
    FOR_EACH (const Point, point, points)
        if (point->site != left_out)
            g_array_append_vals(kept, point, 1);
    Trial trial = {.points = kept};
    g_autoptr(GArray) unknowns = start_from_priors(&trial.model);
    g_autofree double *weights = weights_of(kept);
    fit_run(&(Fit){&g_array_index(unknowns, Unknown, 0), unknowns->len, misfits_of, &trial,
                   kept->len, weights});
    return trial.model;
}

Constants racks_fit(const GArray *points, const char *left_out)
{
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Point));
    FOR_EACH (const Point, point, points)
        if (point->job.domain_gpus > point->job.gpus_per_node &&
            !g_str_equal(point->curve, DOUBTED_CURVE) &&
            !(left_out && g_str_equal(point->curve, left_out)))
            g_array_append_vals(kept, point, 1);
    Trial trial = {{.constants = constants_shipped()}, kept};
    Unknown unknowns[CONSTANT_COUNT - RACK_NVLS];
    for (Constant i = RACK_NVLS; i < CONSTANT_COUNT; i++) {
        trial.model.constants.of[i] = CONSTANTS[i].prior;
        unknowns[i - RACK_NVLS] =
            (Unknown){&trial.model.constants.of[i], CONSTANTS[i].prior, CONSTANTS[i].spread};
    }
    g_autofree double *weights = weights_of(kept);
    fit_run(&(Fit){unknowns, G_N_ELEMENTS(unknowns), misfits_of, &trial, kept->len, weights});
    return trial.model.constants;
}
