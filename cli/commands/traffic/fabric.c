#include "cli/commands/traffic/fabric.h"

#include "cli/common/values.h"
#include "inspector/bandwidth/job_model.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/evidence/traffic_class.h"
#include "twin/preload/standin.h"
#include "twin/sm/manager.h"
#include "twin/traffic/packets.h"

/* The twin's state is read directly, which is far quicker than an inspection. */
static void open_twin(TrafficFabric *fabric, const Twin *twin)
{
    fabric->snapshot = twin_snapshot_for_jobs(twin);
    twin_read_for_jobs(twin, fabric->snapshot);
    fabric->layout = twin->layout;
}

static bool open_recording(TrafficFabric *fabric, GError **error)
{
    const Evidence *evidence = fabric->source->evidence;
    if (!evidence->latest || topology_census(evidence->latest->topology).links == 0)
        return error_set(error, "there is no recording of a fabric's cabling among these files");
    fabric->survey = survey_new(evidence, NULL);
    fabric->snapshot = snapshot_ref(evidence->latest);
    fabric->layout = fabric->survey->layout;
    return true;
}

static bool route(TrafficFabric *fabric, int routes, Speed speed, GError **error)
{
    const Twin *twin = fabric->source->twin;
    const char *words = "adaptive routing";
    if (twin && routes >= ROUTES_RECORDED) {
        bool by_tables = routes == ROUTES_RECORDED || manager_routes_statically(twin->state);
        fabric->tables = by_tables ? manager_tables(twin) : NULL;
        words = by_tables ? "the tables that the subnet manager programmed" : words;
    } else if (job_fabric_open(&fabric->routed, fabric->snapshot, fabric->layout, speed, routes)) {
        fabric->tables = g_steal_pointer(&fabric->routed.tables);
        words = fabric->routed.routing;
    } else {
        return error_set(error, "--routing recorded needs every switch's forwarding table, as "
                                "dump_fts prints them");
    }
    words_add_once(fabric->premises, words_intern("Packets follow %s.", words));
    return true;
}

static void assume(const TrafficFabric *fabric, const char *sentence)
{
    words_add_once(fabric->premises, sentence);
}

static bool queues_are_known(const Snapshot *snapshot, PortId port)
{
    bool of_switch = topology_owner(snapshot->topology, port)->kind == NODE_SWITCH;
    return traffic_class_priority(snapshot, port, 0) != PRIORITY_UNKNOWN &&
           snapshot_known(snapshot, FIELD_PFC_PRIORITIES, port) &&
           (!of_switch || (snapshot_known(snapshot, FIELD_HEADROOM_BYTES, port) &&
                           snapshot_known(snapshot, FIELD_ECN_PRIORITIES, port) &&
                           snapshot_known(snapshot, FIELD_WATCHDOG_MS, port)));
}

static void assume_lossless(const TrafficFabric *fabric)
{
    unsigned unknown = 0;
    for (PortId port = 0; port < fabric->snapshot->topology->port_count; port++)
        unknown += snapshot_carries_data(fabric->snapshot, port) &&
                   !queues_are_known(fabric->snapshot, port);
    if (unknown > 0)
        assume(fabric, words_intern("The recording lacks some of the class map, PFC, headroom, ECN "
                                    "and watchdog of %s. The usual settings are assumed.",
                                    words_count(unknown, "port")));
}

/* A recording of InfiniBand does not show what the manager has programmed. */
static PacketFabric *recorded_packets(const TrafficFabric *fabric, Speed speed)
{
    bool ethernet = topology_is_ethernet(fabric->snapshot->topology);
    QueueSettings settings = USUAL_QUEUES;
    settings.control.on = ethernet;
    unsigned unknown = 0;
    FOR_EACH_VALUE (PortId, port, fabric->survey->cables)
        unknown += snapshot_link_gbps(fabric->snapshot, port) == 0;
    if (unknown > 0)
        assume(fabric,
               words_intern("The rate of %s is not known, and is taken to be %s.",
                            words_count(unknown, "link"),
                            ethernet ? words_intern("%.0f Gb/s", 8e-9 * link_line_bytes_per_s(
                                                                            speed, USUAL_WIDTH))
                                     : speed_name(speed)));
    if (ethernet)
        assume_lossless(fabric);
    else
        assume(fabric,
               "The recording does not show arbitration, lifetimes or congestion control, so "
               "OpenSM's defaults are assumed.");
    return packet_fabric_new(fabric->snapshot, fabric->tables, speed, &settings);
}

static void open_packets(TrafficFabric *fabric, const SourceRequest *request, Speed speed,
                         int control)
{
    const Twin *twin = fabric->source->twin;
    fabric->live = source_reads_attached_fabric(request) ? standin_twin() : NULL;
    TwinState *truth = twin ? twin->state : fabric->live;
    if (truth) {
        state_lock(truth);
        fabric->packets = packets_fabric(truth, fabric->snapshot, fabric->tables);
        state_unlock(truth);
    } else {
        fabric->packets = recorded_packets(fabric, speed);
    }
    if (request->seed != SEED_AS_WRITTEN)
        fabric->packets->seed = request->seed;
    if (control >= 0)
        fabric->packets->control.on = control;
}

static bool open_infiniband(TrafficFabric *fabric, const SourceRequest *request, Speed speed,
                            const TrafficChoices *choices, GError **error)
{
    if (choices->dcqcn >= 0 || choices->pause_bytes || g_strcmp0(choices->routing, "ecmp") == 0)
        return error_set(error, "%s is for Ethernet, and this fabric is InfiniBand",
                         choices->dcqcn >= 0    ? "--dcqcn"
                         : choices->pause_bytes ? "--pause-at"
                                                : "--routing ecmp");
    g_autoptr(GError) cause = NULL;
    int routes =
        option_choice("--routing", choices->routing, ROUTES_NAMES, ROUTES_AS_FOUND, &cause);
    if (cause)
        return error_set(error, "%s", cause->message);
    if (!route(fabric, routes, speed, error))
        return false;
    open_packets(fabric, request, speed, choices->control);
    assume(fabric, fabric->packets->control.on ? "Congestion control is on."
                                               : "Congestion control is off.");
    assume(fabric, "No other traffic runs. Buffers and delays are assumed, and the model has not "
                   "been checked against hardware.");
    return true;
}

/* `adaptive` is 0 or 1 for all switches, or -1 to leave them as they are. */
static void route_ethernet(const TrafficFabric *fabric, int adaptive)
{
    const Topology *topology = fabric->snapshot->topology;
    unsigned counts[2] = {0};
    for (NodeId id = 0; id < topology->node_count; id++) {
        PacketNode *node = &fabric->packets->nodes[id];
        if (topology->nodes[id].kind != NODE_SWITCH)
            continue;
        node->adaptive = adaptive < 0 ? node->adaptive : adaptive;
        counts[node->adaptive]++;
    }
    assume(fabric,
           counts[1] == 0 ? "Packets follow ECMP, by queue pair."
           : counts[0] == 0
               ? "Packets follow adaptive routing."
               : words_intern("Packets follow adaptive routing in %s, and ECMP in the others.",
                              words_count(counts[1], "switch")));
    if (counts[0] > 0)
        assume(fabric,
               "The hash is not the switches' own, so other flows would collide on hardware. "
               "--seed draws again.");
    if (counts[1] > 0)
        assume(fabric, "Spectrum-X's own congestion control is not public, and is not modelled.");
}

static void control_ethernet(const TrafficFabric *fabric, const TrafficChoices *choices)
{
    const Topology *topology = fabric->snapshot->topology;
    PacketFabric *packets = fabric->packets;
    DcqcnProfile profile = choices->dcqcn < 0 ? DCQCN_MLX5 : (DcqcnProfile)choices->dcqcn;
    unsigned counts[2] = {0};
    packets->dcqcn = DCQCN_PROFILES[profile];
    for (NodeId id = 0; id < topology->node_count; id++) {
        PacketNode *node = &packets->nodes[id];
        node->dcqcn_priorities = choices->control > 0 ? UINT8_MAX : node->dcqcn_priorities;
        if (topology->nodes[id].kind == NODE_ADAPTER)
            counts[packets->control.on && node->dcqcn_priorities]++;
    }
    assume(fabric, counts[1] == 0
                       ? "DCQCN is off, which leaves only PFC."
                       : words_intern("DCQCN is on%s, with %s parameters.",
                                      counts[0] ? words_intern(" in all but %s",
                                                               words_count(counts[0], "adapter"))
                                                : "",
                                      profile == DCQCN_MLX5 ? "mlx5's default" : "its paper's"));
}

static bool open_ethernet(TrafficFabric *fabric, const SourceRequest *request, Speed speed,
                          const TrafficChoices *choices, GError **error)
{
    g_autoptr(GError) cause = NULL;
    int adaptive = option_choice("--routing", choices->routing,
                                 (const char *const[]){"ecmp", "adaptive", NULL}, -1, &cause);
    if (cause)
        return error_set(error, "%s", cause->message);
    open_packets(fabric, request, speed, choices->control);
    route_ethernet(fabric, adaptive);
    control_ethernet(fabric, choices);
    if (choices->pause_bytes) {
        packet_fabric_pause_at(fabric->packets, choices->pause_bytes);
        assume(fabric,
               words_intern("Switches pause an input that holds %s, whatever their own settings.",
                            words_bytes(choices->pause_bytes)));
    }
    assume(fabric, "No other traffic runs. Delays are assumed, and the model has been checked only "
                   "against published measurements at 40 Gb/s.");
    return true;
}

bool traffic_fabric_open(TrafficFabric *fabric, const SourceRequest *request,
                         const TrafficChoices *choices, GError **error)
{
    SourceRequest bare = *request;
    bare.twin_only = true;
    *fabric = (TrafficFabric){source_open(&bare, error), .premises = g_ptr_array_new()};
    if (!fabric->source)
        return false;
    const Platform *platform = papers_platform(&fabric->source->evidence->papers);
    Speed speed = platform ? platform->speed : SPEED_NDR;
    if (fabric->source->twin)
        open_twin(fabric, fabric->source->twin);
    else if (!open_recording(fabric, error))
        return false;
    return topology_is_ethernet(fabric->snapshot->topology)
               ? open_ethernet(fabric, request, speed, choices, error)
               : open_infiniband(fabric, request, speed, choices, error);
}

void traffic_fabric_clear(TrafficFabric *fabric)
{
    g_clear_pointer(&fabric->packets, packet_fabric_free);
    job_fabric_clear(&fabric->routed);
    tables_free(fabric->tables);
    g_clear_pointer(&fabric->snapshot, snapshot_unref);
    g_clear_pointer(&fabric->survey, survey_free);
    g_clear_pointer(&fabric->source, source_free);
    g_clear_pointer(&fabric->premises, g_ptr_array_unref);
}
