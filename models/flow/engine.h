/* SimGrid, behind a C interface. A process gets one engine and cannot reset it, so call these only
 * in a child (child.h), and only one of them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Does what is due at `now_s`, and returns when to be called next; a negative time ends the run. */
typedef int64_t (*EngineStep)(int64_t now_s, void *context);

/* Calls `step` at time 0, and then at each time that it asks for. */
void engine_run_clock(EngineStep step, void *context);

typedef struct {
    const double *capacities; /* of each resource, in bytes a second */
    size_t resource_count;
    const double *bytes; /* of each flow */
    /* Flow i crosses the resources paths[starts[i]] to paths[starts[i + 1] - 1]. */
    const uint32_t *starts;
    const uint32_t *paths;
    size_t flow_count;
} EngineFlows;

/* Takes each flow's bytes as what it wants to send in a second, shares each resource max-min
 * fairly, and writes what each flow can send. */
void engine_share(const EngineFlows *flows, double *granted);

#ifdef __cplusplus
}
#endif
