/* Settings of queues and congestion control. They do no harm until traffic calls on them. */
#include "twin/faults/fault.h"

#include "models/evidence/traffic_class.h"

static void set_control(TwinState *state, const TwinEvent *event)
{
    state->queues.control.on = event->repairs;
}

const FaultKind FAULT_NO_CONGESTION_CONTROL = {
    .name = "no-congestion-control",
    .summary = "Senders are not told to slow down, so an incast blocks the flows beside it",
    .fails_gate = "congestion",
    .target = TARGET_SITE,
    .repaired_by = BY_NO_ACT,
    .range.weight = DRAWN_SELDOM,
    .apply = set_control,
};

static void set_tuning(TwinState *state, const TwinEvent *event)
{
    CongestionControl tuned = USUAL_QUEUES.control;
    tuned.on = state->queues.control.on;
    if (!event->repairs) {
        tuned.increase = (uint8_t)event->arguments[0];
        tuned.halving_index = (uint8_t)event->arguments[2];
        tuned.timer_packets = (uint32_t)event->arguments[1];
    }
    state->queues.control = tuned;
}

const FaultKind FAULT_OSCILLATING_CONTROL = {
    .name = "oscillating-control",
    .summary = "Congestion control brakes so hard that rates swing between full and next to none",
    .applies = ON_INFINIBAND,
    .fails_gate = "units",
    .target = TARGET_SITE,
    .parameters = {{"increase", PARAMETER_WHOLE, 127, 1, 255,
                    .help = "what each BECN adds to a flow's index; 1 is usual"},
                   {"timer", PARAMETER_WHOLE, 300, 1, 100000,
                    .help = "the packet times in which it falls by 1; 75 is usual"},
                   {"halving", PARAMETER_WHOLE, 4, 1, 255,
                    .help = "the index at which its rate is halved; 32 is usual"}},
    .repaired_by = BY_NO_ACT,
    .range.weight = DRAWN_SELDOM,
    .apply = set_tuning,
};

/* SL 0 keeps its lane, which another fault may have changed. */
static void set_lanes(TwinState *state, const TwinEvent *event)
{
    const uint64_t others = UINT64_MAX >> 4;
    for (NodeId node = 0; node < state->size.nodes; node++) {
        uint64_t *map = &state_node(state, node)->sl_to_vl;
        *map = (*map & ~others) | (event->repairs ? USUAL_SL_TO_VL & others : 0);
    }
}

/* The first DSCP of the class above the default, which storage or a test would use. */
enum { SECOND_CLASS_DSCP = 8 };

static void set_second_class(TwinState *state, const TwinEvent *event)
{
    for (PortId id = 0; id < state->size.ports; id++) {
        TwinEthernet *port = state_ethernet(state, id);
        const TwinNode *node = state_node(state, state_port(state, id)->node);
        unsigned roce = dscp_of_traffic_class(node->roce.traffic_class);
        if (roce != SECOND_CLASS_DSCP)
            port->dscp_map[SECOND_CLASS_DSCP] =
                event->repairs ? SECOND_CLASS_DSCP / ETHERNET_PRIORITIES : port->dscp_map[roce];
    }
}

static void share_a_queue(TwinState *state, const TwinEvent *event)
{
    (state_is_ethernet(state) ? set_second_class : set_lanes)(state, event);
}

const FaultKind FAULT_NO_QOS = {
    .name = "no-qos",
    .summary = "Other traffic shares the jobs' queue",
    .fails_gate = "congestion",
    .target = TARGET_SITE,
    .repaired_by = BY_NO_ACT,
    .apply = share_a_queue,
};

static void set_weights(TwinState *state, const TwinEvent *event)
{
    Arbitration *arbitration = &state->queues.arbitration;
    *arbitration = USUAL_QUEUES.arbitration;
    if (!event->repairs) {
        arbitration->tables[PRIORITY_HIGH][0].weight = 0;
        arbitration->tables[PRIORITY_LOW][0].weight = (uint8_t)event->arguments[0];
    }
}

const FaultKind FAULT_BAD_ARBITRATION = {
    .name = "bad-arbitration",
    .summary = "The first virtual lane outweighs the others, which starve beside it",
    .applies = ON_INFINIBAND,
    .fails_gate = "congestion",
    .target = TARGET_SITE,
    .parameters = {{"weight", PARAMETER_WHOLE, 255, 1, 255,
                    .help = "its weight in the low table, against 4; each 65 is a packet"}},
    .repaired_by = BY_NO_ACT,
    .range.weight = DRAWN_SELDOM,
    .apply = set_weights,
};

static void set_lifetimes(TwinState *state, const TwinEvent *event)
{
    QueueSettings *queues = &state->queues;
    uint8_t code = (uint8_t)event->arguments[0];
    queues->switch_life = event->repairs ? USUAL_QUEUES.switch_life : code;
    queues->head_life = event->repairs ? USUAL_QUEUES.head_life : code;
    queues->host_head_life = event->repairs ? USUAL_QUEUES.host_head_life : code;
}

const FaultKind FAULT_SHORT_LIFETIME = {
    .name = "short-lifetime",
    .summary = "Switches drop packets that wait in a queue for a few microseconds",
    .applies = ON_INFINIBAND,
    .fails_gate = "congestion",
    .target = TARGET_SITE,
    .parameters = {{"code", PARAMETER_WHOLE, 0, 0, LIFETIME_OFF,
                    .help = "the lifetime is 4.096 us times 2 to this power; 20 is none"}},
    .repaired_by = BY_NO_ACT,
    .apply = set_lifetimes,
};
