/* The report of a run on the packet engine. */
#pragma once

#include "inspector/report/doc/page.h"
#include "inspector/score/inspection.h"
#include "models/packet/experiment.h"

#include <jansson.h>

typedef struct {
    const char *title;
    const Experiment *experiment;
    const GPtrArray *premises; /* interned sentences on what the run assumes */
    bool has_victim;           /* the last flow is one */
    bool all;                  /* list every flow and port */
} TrafficReport;

/* By FlowState: "done". */
extern const char *const FLOW_STATE_KEYS[];

/* "gpu-001 mlx5_0 to gpu-002 mlx5_0". Interned. */
const char *traffic_flow_label(const Experiment *experiment, unsigned flow);

/* The device that sent a tree's first pauses. NULL on InfiniBand, and for a ring. Interned. */
const char *traffic_pause_origin(const Experiment *experiment, const CongestionTree *tree);

/* The ports that waited, queued, or counted anything but data, with those that dropped on arrival
 * first, and then by the longest wait: an array of PortId, which the caller unrefs. */
GArray *traffic_notable_ports(const Experiment *experiment);

void traffic_summary(Page *page, const TrafficReport *report);
void traffic_details(Page *page, const TrafficReport *report);
json_t *traffic_json(const TrafficReport *report);

/* Fills a new Doc. The experiment must have samples. `inspection` is of the same fabric, for the
 * map; it may be NULL. */
Doc *traffic_doc(Doc *doc, const TrafficReport *report, const Inspection *inspection);
