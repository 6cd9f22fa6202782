/* The fabric that `traffic` runs on: a scenario's twin, a recording, or the live twin. */
#pragma once

#include "cli/common/command.h"
#include "models/nccl/job_fabric.h"
#include "models/packet/fabric.h"

typedef struct {
    Source *source;
    const Layout *layout; /* borrowed */
    TwinState *live;      /* the twin that is attached, or NULL */
    PacketFabric *packets;
    GPtrArray *premises; /* interned sentences */

    /* What those borrow from. */
    Survey *survey;
    Snapshot *snapshot;
    Tables *tables;
    JobFabric routed;
} TrafficFabric;

/* What the user puts in place of the source's own settings. */
typedef struct {
    const char *routing;  /* as typed, since its choices depend on the fabric; or NULL */
    int control;          /* 0 or 1; or -1 */
    int dcqcn;            /* a DcqcnProfile; or -1 */
    uint32_t pause_bytes; /* or 0 */
} TrafficChoices;

/* False, with `error` set, on failure. Either way, end with traffic_fabric_clear. */
bool traffic_fabric_open(TrafficFabric *fabric, const SourceRequest *request,
                         const TrafficChoices *choices, GError **error);
void traffic_fabric_clear(TrafficFabric *fabric);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrafficFabric, traffic_fabric_clear)
