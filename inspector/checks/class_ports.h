/* The ports that RoCE's class crosses between GPU hosts, and what most of them make of it. */
#pragma once

#include "inspector/findings/recheck.h"
#include "inspector/survey/survey.h"
#include "models/evidence/traffic_class.h"

#define NEEDS_QOS "the settings for RoCE, from each switch's config_db and each host's mlnx_qos"

typedef struct {
    GArray *ports; /* of PortId: both ends of the trunks and of the GPU hosts' links */
    unsigned dscp;
    bool dscp_stated;
    /* The one that most ports which keep the class lossless give it, or else that most give it.
     * PRIORITY_UNKNOWN if no port says. */
    int priority;
} ClassPorts;

/* End with class_ports_clear. */
ClassPorts class_ports(const Survey *survey);
void class_ports_clear(ClassPorts *class);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClassPorts, class_ports_clear)

/* Whether the port is one of those. */
bool class_crosses(const Survey *survey, PortId port);

/* Why a reading of the port is missing: its device was not collected, or `otherwise`. */
const char *class_gap_reason(const Survey *survey, NodeId node, const char *otherwise);
