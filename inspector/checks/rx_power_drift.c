#include "inspector/checks/all.h"
#include "inspector/checks/light.h"
#include "inspector/findings/margins.h"
#include "models/base/words.h"
#include "models/link/optics.h"

enum { MAX_LOSS_DB, MIN_DAYS, MIN_DBM };

#define NO_TREND_YET "its light has not been read for long enough to show a trend"

/* A straight line says nothing this far out. */
enum { LONGEST_FORECAST_DAYS = 730 };

double light_least_dbm(const Survey *survey, PortId port)
{
    const Rule *rule = rules_find(survey->rules, &CHECK_RX_POWER_DRIFT);
    return fmax(rule ? rule->limits[MIN_DBM] : NAN,
                snapshot_real(survey->snapshot, FIELD_RX_POWER_ALARM_DBM, port));
}

static const char *forecast(const Survey *survey, PortId port, Trend trend)
{
    double limit_dbm = light_least_dbm(survey, port);
    double days = (trend.now_dbm - limit_dbm) / (trend.loss_db / trend.days);
    if (days <= 0)
        return words_intern(", which is under the limit of %.1f dBm", limit_dbm);
    if (!(days < LONGEST_FORECAST_DAYS))
        return "";
    return words_intern("; at this rate it reaches the limit of %.1f dBm around %s", limit_dbm,
                        moment_date(survey->snapshot->taken + (Moment)(days * DAY_S)));
}

static bool is_all_copper(const Survey *survey)
{
    for (PortId port = 0; port < survey->topology->port_count; port++)
        if (topology_is_cabled(survey->topology, port) &&
            snapshot_number(survey->snapshot, FIELD_MEDIUM, port) != MEDIUM_COPPER)
            return false;
    return survey->whole;
}

/* The two ports of a twin-port module are one optic. `item_at` is by port: the index of the item
 * that it opened, plus 1. */
static void report(const Survey *survey, PortId port, Trend trend, unsigned *item_at,
                   Finding *finding)
{
    PortId mate = survey_module_mate(survey, port);
    if (mate != NO_ID && item_at[mate]) {
        item_add_place(&g_array_index(finding->items, Item, item_at[mate] - 1), survey->layout,
                       port);
        return;
    }
    Item *item = finding_add_port(finding, survey->layout, port);
    item_at[port] = finding->items->len;
    item->value = trend.loss_db;
    item->limit = finding->rule->limits[MAX_LOSS_DB];
    item_describe(item, "receives %.1f dB less than %.0f days ago, now %.1f dBm%s", trend.loss_db,
                  trend.days, trend.now_dbm, forecast(survey, port, trend));
}

static void judge_port(const Survey *survey, PortId port, unsigned *item_at, Finding *finding)
{
    const double *limits = finding->rule->limits;
    Trend trend = light_trend(survey, port);
    if (!isnan(trend.loss_db) && trend.days >= limits[MIN_DAYS]) {
        finding->population++;
        Margin loss =
            margin_at_most("steady loss (dB)", trend.loss_db - light_resolution_db(survey, port),
                           limits[MAX_LOSS_DB]);
        margins_at_port(finding, survey->layout, port, loss);
        if (loss.beyond)
            report(survey, port, trend, item_at, finding);
    } else if (light_is_expected(survey, port)) {
        finding->population++;
        finding_gap(finding, survey->layout, port, NO_TREND_YET);
    }
}

static void run(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    g_autofree unsigned *item_at = g_new0(unsigned, topology->port_count + 1);
    for (NodeId node = 0; node < topology->node_count; node++)
        FOR_EACH_PORT (port, topology, node)
            if (topology->ports[port].state != LINK_DOWN)
                judge_port(survey, port, item_at, finding);
    finding_require(finding, !finding_read_nothing(finding) || is_all_copper(survey),
                    "optical power readings from four or more snapshots, over a week or more");
}

static const char *recheck_trend(const Recheck *recheck, const Item *item)
{
    const char *doubt = recheck_alive(recheck, item);
    for (unsigned i = 0; !doubt && i < item->place_count; i++) {
        PortId port = recheck_port(recheck, item, i);
        Trend trend = port == NO_ID ? (Trend){.loss_db = NAN} : light_trend(recheck->survey, port);
        if (isnan(trend.loss_db) || trend.days < recheck->finding->rule->limits[MIN_DAYS])
            doubt = NO_TREND_YET;
        else if (trend.loss_db > item->limit)
            doubt = "its light has still fallen by more than the limit";
    }
    return doubt;
}

const Check CHECK_RX_POWER_DRIFT = {
    .id = "rx-power-drift",
    .noun = "optic",
    .predicate = "losing receive power",
    .looks_at = "port",
    .limits = {{"max_loss_db", .least = 0, .most = UNBOUNDED},
               {"min_days", .least = 0, .most = HISTORY_DAYS},
               {"min_dbm", .least = -40, .most = 10}},
    .explained_by = {&CHECK_WEAK_LANE},
    .run = run,
    .recheck = recheck_trend,
    .repair = {.kind = REPAIR_CLEAN_LINK},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare each port's receive power with that of some weeks ago.",
             .always = "grep -F {device},{port}, evidence/receive-power.csv"},
    .shape = SHAPE_DISC,
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_PLOTS_LIGHT | TRAIT_NO_SYMPTOM_YET,
};
