/* The roots of congestion, from the wait counters. Ports wait wherever a fabric is busy, so a full
 * link is only noted. An adapter that keeps its own switch waiting, far more than its peers do, is
 * a fault. */
#include "inspector/checks/all.h"
#include "inspector/findings/tools.h"
#include "models/base/words.h"
#include "models/evidence/congestion.h"
#include "models/fabric/labels.h"

#include <gsl/gsl_statistics_double.h>

enum { MAX_WAIT_PERCENT, PEER_FACTOR };
enum { ROOTS_NOTED = 3, FEWEST_PEERS = 4 };

/* Less than this says nothing of how a port usually fares. */
static const double LEAST_WAIT_S = 10;

/* A full data counter would make any wait look long. */
static PortTime time_of(const Snapshot *snapshot, PortId port)
{
    double sent_s = snapshot_real(snapshot, FIELD_XMIT_WORDS, port) * WORD_BYTES * 8e-9 /
                    snapshot_link_gbps(snapshot, port);
    double waited_s = congestion_waited_s(
        snapshot->topology,
        snapshot_real(snapshot, congestion_wait_field(snapshot->topology), port));
    bool known =
        isfinite(sent_s + waited_s) &&
        !field_is_saturated(FIELD_XMIT_WORDS, snapshot_number(snapshot, FIELD_XMIT_WORDS, port));
    return known ? (PortTime){sent_s, waited_s < LEAST_WAIT_S ? 0 : waited_s} : (PortTime){0};
}

static bool faces_adapter(const Topology *topology, PortId port)
{
    NodeId far = topology_neighbour(topology, port);
    return far != NO_ID && topology->nodes[far].kind == NODE_ADAPTER;
}

/* The median share of the time that busy ports waited for their adapters; NaN among too few. */
static double usual_share(const Topology *topology, const PortTime *times, Finding *finding)
{
    g_autofree double *shares = g_new(double, topology->port_count + 1);
    size_t count = 0;
    for (PortId port = 0; port < topology->port_count; port++) {
        finding->population += faces_adapter(topology, port);
        if (faces_adapter(topology, port) && times[port].sent_s > 0)
            shares[count++] = port_time_waiting_share(times[port]);
    }
    return count >= FEWEST_PEERS ? gsl_stats_median(shares, 1, count) : NAN;
}

static void report(const Survey *survey, const CongestionTree *tree, double percent, double limit,
                   Finding *finding)
{
    Item *item =
        finding_add_link(finding, survey->layout, survey->topology->ports[tree->root].peer);
    item->value = percent;
    item->limit = limit;
    item_describe(item, "%s %s for about %.0f%% of the time that it had data%s",
                  topology_port_label(survey->topology, tree->root),
                  topology_is_ethernet(survey->topology) ? "was paused by it"
                                                         : "waited for its credits",
                  percent,
                  tree->victims->len == 0
                      ? ""
                      : words_intern("; %s behind it, and not at fault",
                                     tree->victims->len == 1
                                         ? "1 port is only held up"
                                         : words_intern("%s are only held up",
                                                        words_count(tree->victims->len, "port"))));
}

static void run(const Survey *survey, Finding *finding)
{
    const Snapshot *snapshot = survey->snapshot;
    const double *limits = finding->rule->limits;
    if (!finding_require(
            finding,
            survey->census.links > 0 &&
                snapshot_has(snapshot, congestion_wait_field(survey->topology)) &&
                snapshot_has(snapshot, FIELD_XMIT_WORDS),
            tool_source(survey->topology, "the topology with wait and data counters", "ibdiagnet")))
        return;
    g_autofree PortTime *times = g_new0(PortTime, survey->topology->port_count);
    for (PortId port = 0; port < survey->topology->port_count; port++)
        times[port] = time_of(snapshot, port);
    double usual = usual_share(survey->topology, times, finding);
    double limit = fmax(limits[MAX_WAIT_PERCENT], 100 * usual * limits[PEER_FACTOR]);
    g_autoptr(GArray) trees =
        congestion_trees(survey->layout, times, limits[MAX_WAIT_PERCENT] / 100);
    unsigned noted = 0;
    FOR_EACH (const CongestionTree, tree, trees) {
        double percent = 100 * port_time_waiting_share(times[tree->root]);
        if (faces_adapter(survey->topology, tree->root) && !isnan(usual) && percent > limit)
            report(survey, tree, percent, limit, finding);
        else if (noted++ < ROOTS_NOTED)
            finding_note(finding, "By the wait counters, a root of congestion: %s.",
                         congestion_words(survey->topology, tree));
    }
    if (noted > ROOTS_NOTED)
        finding_note(finding, "The wait counters show %s.",
                     words_count(noted - ROOTS_NOTED, "lesser root"));
}

const Check CHECK_SLOW_DRAIN = {
    .id = "slow-drain",
    .noun = "adapter",
    .predicate = "holding up the fabric",
    .limits = {{"max_wait_percent", .least = 0, .most = 100},
               {"peer_factor", .least = 1, .most = UNBOUNDED}},
    .explained_by = {&CHECK_PAUSE_STORM},
    .run = run,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_NONE,
               .why_not = "the cause is inside the host or in the cable's length, and the counters "
                          "do not say which"},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Read PortXmitWait, and follow the ports that wait to the last one.",
             .visit =
                 "perfquery -x -G {switch} {switch_port} | grep -e '^#' -e XmitWait -e XmitData",
             .section = "PM_INFO"},
    .traits = TRAIT_NAMES_THE_END | TRAIT_NOT_AWAITED,
};
