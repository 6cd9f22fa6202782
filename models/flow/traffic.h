/* A set of flows that start together and share resources: links, or pools of links. */
#pragma once

#include "models/flow/child.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t ResourceId;

typedef struct Traffic Traffic;

typedef struct {
    double time_s;
    ResourceId busiest;
} Congestion;

/* Free it with traffic_free. */
Traffic *traffic_new(void);
void traffic_free(Traffic *traffic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Traffic, traffic_free)

/* Makes the next flow cross a resource. `capacity` must be the same each time it is crossed. */
void traffic_cross(Traffic *traffic, ResourceId resource, double capacity_bytes_per_s);

/* Adds a flow over the resources crossed since the last one, if there are any. */
void traffic_add_flow(Traffic *traffic, double bytes);

/* The largest load over capacity. For equal flows on fixed paths, that is the finishing time. */
Congestion traffic_closed_form(const Traffic *traffic);

/* Past this many flows, the closed form stands in for SimGrid, which is far slower. */
enum { MOST_SIMULATED_FLOWS = 5000 };

/* Starts a child that reports the time on SimGrid, in the steady state: all flows run, and the most
 * hindered sets the pace. Pass it to child_finish. */
Child traffic_simulate(const Traffic *traffic);

size_t traffic_flow_count(const Traffic *traffic);

/* The bytes that cross a resource. */
double traffic_load(const Traffic *traffic, ResourceId resource);

/* Sets of flows on one network that each repeat, and would take `times_s[i]` a round if alone.
 * Replaces those with what they take together: on SimGrid, or in closed form if there are many.
 * Where no resource is asked for more than it has, there is nothing to share. False, with `error`
 * set, if the simulation fails. */
bool traffic_share(const Traffic *const *sets, size_t count, double *times_s, GError **error);
