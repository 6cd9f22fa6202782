/* SimGrid, behind a C interface, in a module of its own (engine_module.h). A process gets one
 * engine and cannot reset it, so call this only in a child (child.h), and only once. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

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
