#include "models/nccl/calibrate.h"

#include "models/nccl/fit.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

typedef struct {
    Platform platform;
    GArray *samples;
} FitProblem;

static double modelled_s(const Platform *platform, const Sample *sample)
{
    Predictor predictor = *sample->predictor;
    predictor.platform = platform;
    return predictor_at(&predictor, sample->bytes).time_s;
}

static void misfits_of(void *context, double *misfits)
{
    const FitProblem *problem = context;
    for (unsigned i = 0; i < problem->samples->len; i++) {
        const Sample *sample = &g_array_index(problem->samples, Sample, i);
        misfits[i] =
            fit_misfit(modelled_s(&problem->platform, sample), sample->time_s, sample->bytes);
    }
}

static double median_error(const Platform *platform, const GArray *samples)
{
    g_autofree double *errors = g_new(double, samples->len);
    for (unsigned i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        errors[i] = fabs(modelled_s(platform, sample) / sample->time_s - 1);
    }
    return gsl_stats_median(errors, 1, samples->len);
}

/* A ceiling or floor that does not bind has no slope to follow, so each parameter in turn also
 * starts from a much slower value. */
static double slower(SiteParameter parameter, double value)
{
    return parameter == SITE_LATENCY || parameter == SITE_LAUNCH ? value * 10 : value / 3;
}

static Platform best_fit(const Platform *platform, GArray *samples)
{
    FitProblem problem = {*platform, samples};
    Unknown unknowns[SITE_PARAMETER_COUNT];
    for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++)
        unknowns[i] =
            (Unknown){&problem.platform.site[i], platform->site[i], SITE_PARAMETERS[i].spread};
    Fit fit = {unknowns, SITE_PARAMETER_COUNT, misfits_of, &problem, samples->len, NULL};
    double best_cost = fit_run(&fit);
    Platform best = problem.platform;
    for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++) {
        problem.platform = best;
        problem.platform.site[i] = slower(i, best.site[i]);
        double cost = fit_run(&fit);
        if (cost < best_cost) {
            best = problem.platform;
            best_cost = cost;
        }
    }
    return best;
}

Calibration calibrate(const Platform *platform, const Sample *samples, size_t count)
{
    g_autoptr(GArray) usable = g_array_new(false, false, sizeof(Sample));
    for (const Sample *sample = samples; sample < samples + count; sample++)
        if (sample->bytes > 0 && sample->time_s > 0 && isfinite(sample->time_s) &&
            isfinite(modelled_s(platform, sample)))
            g_array_append_val(usable, *sample);
    Calibration result = {.platform = *platform, .samples = usable->len};
    if (usable->len == 0)
        return result;
    Platform best = best_fit(platform, usable);
    /* A move of less than a thousandth is where the descent stopped, and no finding. */
    for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++)
        if (fabs(best.site[i] / platform->site[i] - 1) > 1e-3)
            result.platform.site[i] =
                CLAMP(best.site[i], SITE_PARAMETERS[i].least, SITE_PARAMETERS[i].most);
    result.error_before = median_error(platform, usable);
    result.error_after = median_error(&result.platform, usable);
    return result;
}
