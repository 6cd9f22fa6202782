#include "inspector/checks/all.h"
#include "inspector/findings/margins.h"
#include "inspector/findings/tools.h"

#include <gsl/gsl_statistics_double.h>

enum { MIN_HOURS };

/* Links take a while to train after a restart, and their windows start only then. */
enum { START_UP_S = HOUR_S };

/* Clearing one port is how a repair is checked. Clearing most of a device wipes its record. */
static void judge_node(const Survey *survey, NodeId node, Finding *finding)
{
    double uptime_s = snapshot_real(survey->snapshot, FIELD_UPTIME_S, node);
    double shortest_s = fmin(finding->rule->limits[MIN_HOURS] * HOUR_S, uptime_s - START_UP_S);
    double windows_s[MAX_PORT_NUMBER + 1];
    double latest_s = 0;
    unsigned ports = 0;
    unsigned cleared = 0;
    bool in_use = false;
    FOR_EACH_PORT (port, survey->topology, node) {
        double window_s =
            isnan(uptime_s) ? NAN : snapshot_real(survey->snapshot, FIELD_BER_WINDOW_S, port);
        in_use |= survey_port_is_in_use(survey, port);
        if (!isnan(window_s))
            windows_s[ports++] = window_s;
        cleared += window_s < shortest_s;
        latest_s = window_s < shortest_s ? fmax(latest_s, window_s) : latest_s;
    }
    finding->population += ports > 0 || in_use;
    if (ports == 0 && in_use)
        finding_node_gap(finding, survey->layout, node,
                         "its uptime or its counters' age was not read");
    if (ports > 0)
        margins_at_node(finding, survey->layout, node,
                        (Margin){"median age of its counters (hours)",
                                 gsl_stats_select(windows_s, 1, ports, ports / 2) / HOUR_S,
                                 shortest_s / HOUR_S, 2 * cleared > ports});
    if (2 * cleared <= ports)
        return;
    Item *item = finding_add_node(finding, survey->layout, node);
    item->value = latest_s / HOUR_S;
    item->limit = finding->rule->limits[MIN_HOURS];
    item_describe(item, "has been up for %s, and its counters go back only %s",
                  span_words((int64_t)fmin(uptime_s, UINT32_MAX)), span_words((int64_t)latest_s));
}

static void run(const Survey *survey, Finding *finding)
{
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        judge_node(survey, node, finding);
    finding_require(finding, !finding_read_nothing(finding),
                    tool_source(survey->topology,
                                "uptimes and the time since counters were cleared",
                                "ibdiagnet or mlxlink -c"));
}

static const char *recheck_read_again(const Recheck *recheck, const Item *item)
{
    const char *doubt = recheck_reading(recheck, item, FIELD_UPTIME_S);
    return doubt ? doubt : recheck_reading(recheck, item, FIELD_BER_WINDOW_S);
}

const Check CHECK_COUNTERS_CLEARED = {
    .id = "counters-cleared",
    .noun = "device",
    .predicate = "with freshly cleared counters",
    .limits = {{"min_hours", .least = 0, .most = UNBOUNDED}},
    .run = run,
    .recheck = recheck_read_again,
    .repair = {.why_not = "only time under load can show what was wiped"},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Zero errors since when? Compare the time since the counters were cleared "
                     "with the uptime.",
             .section = "PHY_DB16"},
    .traits = TRAIT_HIDES_READINGS,
};
