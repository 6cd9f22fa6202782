/* The measured curves that the NCCL model is fitted to and judged by. */
#pragma once

#include "models/nccl/constants.h"
#include "models/nccl/tuner.h"

#include <glib.h>

enum { LARGE_BYTES = 16 << 20 };

typedef struct {
    const char *curve; /* interned, as is the site */
    const char *site;
    Predictor job;
    Method method; /* that NCCL would choose */
    double bytes;
    double time_s;
} Point;

/* The points of every curve that is not sick and whose network is IB, NVLink or unstated. With
 * `beyond_infiniband`, any network counts, and the rows give the racks and the adapters' rates. */
GArray *points_read(const char *path, bool beyond_infiniband, GError **error);

static inline const Point *point_at(const GArray *points, unsigned index)
{
    return &g_array_index(points, Point, index);
}

static inline double point_busbw_GBps(const Point *point, double time_s)
{
    return point->bytes * bus_factor(point->job.collective, predictor_ranks(&point->job)) / time_s /
           1e9;
}

/* `site` is the site's parameters, or NULL for a well-tuned site. */
double point_modelled_s(const Point *point, const Constants *constants, const double *site);

/* Two sites are known to fall short of a well-tuned one. */
enum { SHORT_SITE_COUNT = 2 };
extern const char *const SHORT_SITES[SHORT_SITE_COUNT + 1];

typedef struct {
    Constants constants;
    double sites[SHORT_SITE_COUNT][SITE_PARAMETER_COUNT];
} Model;

/* Fits from the priors alone, to all points but those of the site `left_out`, which may be NULL. */
Model model_fit(const GArray *points, const char *left_out);

/* It levels off where a ring does, and the corpus suspects that NVLS was off. It is not fitted. */
extern const char DOUBTED_CURVE[];

/* Fits the racks' constants from their priors, with the others as they are shipped, to the points
 * on racks. It leaves out the curve `left_out`, which may be NULL. */
Constants racks_fit(const GArray *points, const char *left_out);

/* NULL for a well-tuned site. */
const double *model_site(const Model *model, const char *site);
