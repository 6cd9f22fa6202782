/* What each kind of physical act takes. The figures are data: see costs.yaml. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *id; /* "swap-cables" */
    double hours;
    double parts;      /* in the currency */
    double first_time; /* the chance that it works at the first try */
} Act;

typedef struct {
    const char *currency; /* interned */
    double hourly_rate;
    GArray *acts; /* of Act */
} Costs;

/* The shipped costs, overridden by the file unless `path` is NULL. Free them with costs_free. NULL,
 * with an error, for a file that cannot be used. */
Costs *costs_load(const char *path, GError **error);

/* The act with this id, borrowed; or NULL. */
const Act *costs_act(const Costs *costs, const char *id);
void costs_free(Costs *costs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Costs, costs_free)
