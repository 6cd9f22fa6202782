#include "inspector/checks/all.h"
#include "inspector/checks/counters.h"
#include "inspector/checks/light.h"
#include "inspector/checks/needs.h"
#include "inspector/findings/margins.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

enum { MAX_PATH_LOSS_DB, MAX_STEP_DB };
enum { PORTS_LISTED = 4 };

static EndVerdict judge_receiver(const Survey *survey, PortId port, Finding *finding)
{
    const double *limits = finding->rule->limits;
    double dbm = light_weakest_dbm(survey, port);
    if (isnan(dbm))
        return (EndVerdict){.excess = light_is_expected(survey, port) ? NAN : 0};
    double loss_db = light_path_loss_db(survey, port);
    double alarm_dbm = snapshot_real(survey->snapshot, FIELD_RX_POWER_ALARM_DBM, port);
    double doubt_db = fmax(light_resolution_db(survey, port),
                           light_resolution_db(survey, survey->topology->ports[port].peer));
    margins_at_port(finding, survey->layout, port,
                    margin_at_most("path loss (dB)", loss_db - doubt_db, limits[MAX_PATH_LOSS_DB]));
    if (loss_db - doubt_db > limits[MAX_PATH_LOSS_DB])
        return (EndVerdict){loss_db / limits[MAX_PATH_LOSS_DB], loss_db, limits[MAX_PATH_LOSS_DB],
                            words_intern("receives %.1f dB less than is sent", loss_db)};
    Trend trend = light_trend(survey, port);
    margins_at_port(
        finding, survey->layout, port,
        margin_at_most("sudden fall (dB)", trend.step_db - doubt_db, limits[MAX_STEP_DB]));
    if (trend.step_db - doubt_db > limits[MAX_STEP_DB])
        return (EndVerdict){
            trend.step_db / limits[MAX_STEP_DB], trend.step_db, limits[MAX_STEP_DB],
            words_intern("lost %.1f dB at once, by %s", trend.step_db, moment_date(trend.stepped))};
    margins_at_port(finding, survey->layout, port,
                    (Margin){"receive power (dBm)", dbm, alarm_dbm, dbm + doubt_db < alarm_dbm});
    if (dbm + doubt_db < alarm_dbm)
        return (EndVerdict){
            1 + alarm_dbm - dbm, dbm, alarm_dbm,
            words_intern("receives %.1f dBm, under its alarm level of %.1f", dbm, alarm_dbm)};
    /* A port that is read alone has only its alarm level to be held to. */
    bool alone = survey->topology->ports[port].peer == NO_ID;
    bool in_doubt = loss_db + doubt_db > limits[MAX_PATH_LOSS_DB] || dbm - doubt_db < alarm_dbm;
    if (in_doubt)
        finding_note(finding, "Powers that were printed in whole decibels are too coarse to tell "
                              "for some links, which are left unverified.");
    return (EndVerdict){.excess = in_doubt || isnan(alone ? alarm_dbm : loss_db) ? NAN : 0};
}

static void note_disbelieved(const Survey *survey, Finding *finding)
{
    g_autoptr(GPtrArray) ports = g_ptr_array_new();
    for (PortId port = 0; port < survey->topology->port_count; port++) {
        bool dark = false;
        for (unsigned lane = 0; lane < LANES; lane++)
            dark |= survey_disbelieves_light(survey, FIELD_RX_POWER_DBM, port, lane) ||
                    survey_disbelieves_light(survey, FIELD_TX_POWER_DBM, port, lane);
        if (dark)
            g_ptr_array_add(ports, (gpointer)topology_port_label(survey->topology, port));
    }
    sentences_add_names(finding->notes,
                        "Disbelieved: -40 dBm, which is no light, on a link that is up, at", ports,
                        PORTS_LISTED);
}

static void run(const Survey *survey, Finding *finding)
{
    if (snapshot_has(survey->snapshot, FIELD_MEDIUM) ||
        snapshot_has(survey->snapshot, FIELD_RX_POWER_DBM))
        counters_judge_ends(survey, judge_receiver,
                            "the light sent or received was not read at one end or both, or too "
                            "coarsely",
                            finding);
    else
        finding_needs(finding, COVERAGE_NONE, NEEDS_OPTICS(survey));
    note_disbelieved(survey, finding);
}

/* A slow fall of 2 dB does not account for a loss of 9. */
static bool outweighs(const Item *item, const Check *check, const Item *cause)
{
    return check == &CHECK_RX_POWER_DRIFT && item->value - cause->value > item->limit;
}

static const char *recheck_read_again(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item, FIELD_RX_POWER_DBM);
}

const Check CHECK_LIGHT_LOSS = {
    .id = "light-loss",
    .noun = "link",
    .predicate = "losing too much light",
    .limits = {{"max_path_loss_db", .least = 0, .most = UNBOUNDED},
               {"max_step_db", .least = 0, .most = UNBOUNDED}},
    .explained_by = {&CHECK_WEAK_LANE, &CHECK_RX_POWER_DRIFT},
    .outweighs = outweighs,
    .run = run,
    .recheck = recheck_read_again,
    .repair = {.kind = REPAIR_CLEAN_LINK},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "Compare the light that one end sends with what the other receives.",
             .visit = "ibtwin link {label} | grep -E ' end |x Power'",
             .section = "CABLE_INFO"},
    .shape = SHAPE_DISC,
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_PLOTS_ERRORS | TRAIT_PLOTS_LIGHT,
};
