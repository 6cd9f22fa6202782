#include "cli/commands/traffic/fabric.h"

#include "inspector/bandwidth/job_model.h"
#include "models/base/error.h"
#include "models/base/words.h"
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

/* A recording does not show what the manager has programmed, so it gets OpenSM's defaults. */
static PacketFabric *recorded_packets(const TrafficFabric *fabric, Speed speed)
{
    QueueSettings settings = USUAL_QUEUES;
    settings.control.on = false;
    unsigned unknown = 0;
    FOR_EACH_VALUE (PortId, port, fabric->survey->cables)
        unknown += snapshot_link_gbps(fabric->snapshot, port) == 0;
    if (unknown > 0)
        words_add_once(fabric->premises,
                       words_intern("The rate of %s is not known, and is taken to be %s.",
                                    words_count(unknown, "link"), speed_name(speed)));
    words_add_once(fabric->premises,
                   "The recording does not show arbitration, lifetimes or congestion control, so "
                   "OpenSM's defaults are assumed.");
    return packet_fabric_new(fabric->snapshot, fabric->tables, speed, &settings);
}

bool traffic_fabric_open(TrafficFabric *fabric, const SourceRequest *request, int routes,
                         int control, GError **error)
{
    SourceRequest bare = *request;
    bare.twin_only = true;
    *fabric = (TrafficFabric){source_open(&bare, error), .premises = g_ptr_array_new()};
    if (!fabric->source)
        return false;
    const Twin *twin = fabric->source->twin;
    const Platform *platform = papers_platform(&fabric->source->evidence->papers);
    Speed speed = platform ? platform->speed : SPEED_NDR;
    if (twin)
        open_twin(fabric, twin);
    if ((!twin && !open_recording(fabric, error)) || !route(fabric, routes, speed, error))
        return false;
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
    words_add_once(fabric->premises, fabric->packets->control.on ? "Congestion control is on."
                                                                 : "Congestion control is off.");
    words_add_once(fabric->premises,
                   "No other traffic runs. Buffers and delays are assumed, and the model has not "
                   "been checked against hardware.");
    return true;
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
