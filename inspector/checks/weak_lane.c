/* A wearing laser is driven harder long before its light fades, so bias warns first. */
#include "inspector/checks/all.h"
#include "inspector/checks/light.h"
#include "inspector/checks/needs.h"
#include "inspector/findings/margins.h"
#include "models/base/words.h"

#include <gsl/gsl_statistics_double.h>

enum { MAX_BIAS_RATIO, MAX_FADE_DB };

/* The median of the port's other lanes that are driven. NaN unless there are two. */
static double other_lanes(const Survey *survey, Field field, PortId port, unsigned own)
{
    double values[LANES];
    size_t count = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        double value = snapshot_real(survey->snapshot, field, lane_row(port, lane));
        if (lane != own && !isnan(value) &&
            snapshot_real(survey->snapshot, FIELD_BIAS_MA, lane_row(port, lane)) > 0)
            values[count++] = value;
    }
    return count < 2 ? NAN : gsl_stats_median(values, 1, count);
}

/* A lane that is switched off draws no current, and is no fault of its laser. */
static void judge_transmitter(const Survey *survey, PortId port, Finding *finding)
{
    const double *limits = finding->rule->limits;
    for (unsigned lane = 0; lane < LANES; lane++) {
        double bias_ma = snapshot_real(survey->snapshot, FIELD_BIAS_MA, lane_row(port, lane));
        if (!(bias_ma > 0))
            continue;
        double ratio = bias_ma / other_lanes(survey, FIELD_BIAS_MA, port, lane);
        double fade_db =
            survey_disbelieves_light(survey, FIELD_TX_POWER_DBM, port, lane)
                ? NAN
                : other_lanes(survey, FIELD_TX_POWER_DBM, port, lane) -
                      snapshot_real(survey->snapshot, FIELD_TX_POWER_DBM, lane_row(port, lane));
        bool faded = fade_db > limits[MAX_FADE_DB] &&
                     fade_db - light_resolution_db(survey, port) > limits[MAX_FADE_DB];
        if (finding->margins) {
            margins_at_port(finding, survey->layout, port,
                            margin_at_most(words_intern("fade of lane %u (dB)", lane), fade_db,
                                           limits[MAX_FADE_DB]));
            margins_at_port(finding, survey->layout, port,
                            margin_at_most(words_intern("bias ratio of lane %u", lane), ratio,
                                           limits[MAX_BIAS_RATIO]));
        }
        if (!faded && !(ratio > limits[MAX_BIAS_RATIO]))
            continue;
        Item *item = finding_add_link(finding, survey->layout, port);
        item->value = faded ? fade_db : ratio;
        item->limit = limits[faded ? MAX_FADE_DB : MAX_BIAS_RATIO];
        item->suspect = words_intern("the module in %s", item->places[0].label);
        item_describe(item, "lane %u draws %.0f%% of the other lanes' bias%s", lane, 100 * ratio,
                      isnan(fade_db) ? ""
                                     : words_intern(", and sends %.1f dB less", fmax(fade_db, 0)));
        return;
    }
}

static bool is_driven(const Survey *survey, PortId port)
{
    for (unsigned lane = 0; lane < LANES; lane++)
        if (snapshot_real(survey->snapshot, FIELD_BIAS_MA, lane_row(port, lane)) > 0)
            return true;
    return false;
}

static void run(const Survey *survey, Finding *finding)
{
    for (PortId port = 0; port < survey->topology->port_count; port++) {
        bool driven = is_driven(survey, port);
        if (!driven && !light_is_expected(survey, port))
            continue;
        finding->population++;
        if (driven)
            judge_transmitter(survey, port, finding);
        else
            finding_gap(finding, survey->layout, port, "no laser bias was read");
    }
    bool all_copper = finding->population == 0 && snapshot_has(survey->snapshot, FIELD_MEDIUM);
    finding_require(finding, !finding_read_nothing(finding) || all_copper, NEEDS_OPTICS(survey));
}

static const char *recheck_read_again(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item, FIELD_BIAS_MA);
}

const Check CHECK_WEAK_LANE = {
    .id = "weak-lane",
    .noun = "link",
    .predicate = "with a dying laser",
    .looks_at = "port",
    .limits = {{"max_bias_ratio", .least = 1, .most = 100},
               {"max_fade_db", .least = 0, .most = UNBOUNDED}},
    .run = run,
    .recheck = recheck_read_again,
    .repair = {.kind = REPAIR_REPLACE_MODULE},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "Compare each module's lanes with one another: bias and transmit power.",
             .visit = "ibtwin link {label} | grep -E ' end |^Bias|^Tx Power'",
             .section = "CABLE_INFO"},
    .shape = SHAPE_DISC,
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_PLOTS_ERRORS | TRAIT_PLOTS_LIGHT | TRAIT_NAMES_THE_END,
};
