/* Links that run narrower, slower or with a smaller MTU than they are due. */
#include "inspector/checks/all.h"
#include "inspector/checks/due_rates.h"
#include "inspector/checks/hints.h"
#include "inspector/checks/needs.h"
#include "inspector/findings/tools.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

static const char *value_words(const Survey *survey, Field field, uint64_t value)
{
    if (field == FIELD_MTU_BYTES)
        return words_intern("an MTU of %s", words_number(value));
    return field == FIELD_WIDTH ? words_intern("%ux", (unsigned)value)
                                : topology_speed_label(survey->topology, value);
}

/* `best` is the fabric's highest value: a link that has it has no better peers. */
static void judge_link(const Survey *survey, Field field, PortId port, uint64_t best,
                       Finding *finding)
{
    uint64_t own = rates_of_link(survey->snapshot, field, port);
    if (own == 0) {
        finding_gap(finding, survey->layout, port,
                    field == FIELD_MTU_BYTES ? "no MTU was recorded" : "no rate was recorded");
        return;
    }
    if (field == FIELD_WIDTH) /* a plane that leads elsewhere is miswired, and not lost */
        own += snapshot_link_number(survey->snapshot, FIELD_STRAY_PLANES, port);
    uint64_t planned = rates_planned(survey, field, port);
    uint64_t possible = rates_possible(survey, field, port);
    uint64_t expected = own < best || own < possible ? rates_due(survey, field, port) : planned;
    if (own >= expected) {
        if (own < best && !planned && !possible && !survey->whole)
            finding_gap(finding, survey->layout, port,
                        "other links run faster, and its peers were not all read");
        return;
    }
    Item *item = finding_add_link(finding, survey->layout, port);
    bool by_peers = own >= planned && own >= possible;
    item->inferred = by_peers && field != FIELD_MTU_BYTES; /* no design states an MTU */
    item->value = field == FIELD_SPEED ? speed_lane_gbps(own) : (double)own;
    item->limit = field == FIELD_SPEED ? speed_lane_gbps(expected) : (double)expected;
    item_describe(item, "runs at %s; %s %s", value_words(survey, field, own),
                  by_peers        ? "its peers run at"
                  : own < planned ? "the design has"
                                  : "both ends allow",
                  value_words(survey, field, expected));
}

static void report_shortfalls(const Survey *survey, Field field, Finding *finding)
{
    finding->population = survey->census.links;
    if (!finding_require(finding, snapshot_has(survey->snapshot, field) && survey->census.links > 0,
                         field == FIELD_MTU_BYTES ? NEEDS_PORT_SETTINGS(survey)
                                                  : tool_source(survey->topology, "link rates",
                                                                "ibnetdiscover or iblinkinfo")))
        return;
    uint64_t best = 0;
    for (PortId port = 0; port < survey->topology->port_count; port++)
        best = MAX(best, snapshot_number(survey->snapshot, field, port));
    for (PortId port = 0; port < survey->topology->port_count; port++)
        if (topology_starts_cable(survey->topology, port) ||
            survey_silent_neighbour(survey, port) ||
            (survey_stands_for_link(survey, port) && rates_possible(survey, field, port)))
            judge_link(survey, field, port, best, finding);
}

/* Holds the link to the earlier figure, so that a lowered design or slower peers repair nothing. */
static const char *recheck_rate(const Recheck *recheck, const Item *item, Field field)
{
    const char *doubt = recheck_alive(recheck, item);
    for (unsigned i = 0; !doubt && i < item->place_count; i++) {
        PortId port = recheck_port(recheck, item, i);
        uint64_t value =
            port == NO_ID ? 0 : snapshot_link_number(recheck->survey->snapshot, field, port);
        if (value == 0)
            doubt = RECHECK_NOT_READ;
        else if ((field == FIELD_SPEED ? speed_lane_gbps(value) : (double)value) <
                 item->limit * (1 - 1e-6))
            doubt = "it is still below what was expected of it then";
    }
    return doubt;
}

static void check_width(const Survey *survey, Finding *finding)
{
    report_shortfalls(survey, FIELD_WIDTH, finding);
}

static const char *recheck_width(const Recheck *recheck, const Item *item)
{
    return recheck_rate(recheck, item, FIELD_WIDTH);
}

const Check CHECK_REDUCED_WIDTH = {
    .id = "reduced-width",
    .noun = "link",
    .predicate = "at reduced width",
    .explained_by = {&CHECK_WEAK_LANE},
    .hides = {&CHECK_HIGH_BER},
    .run = check_width,
    .recheck = recheck_width,
    .repair = {.kind = REPAIR_RESEAT_LINK},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "A link can be active with half its lanes. Read the widths.",
             .visit = SHOW_LINK,
             .files = SHOW_PORT_ROW},
    .shape = SHAPE_DOWN,
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_JUDGES_DESIGN,
    .links_lost = item_loses_one_link,
};

static void check_speed(const Survey *survey, Finding *finding)
{
    report_shortfalls(survey, FIELD_SPEED, finding);
}

static const char *recheck_speed(const Recheck *recheck, const Item *item)
{
    return recheck_rate(recheck, item, FIELD_SPEED);
}

const Check CHECK_REDUCED_SPEED = {
    .id = "reduced-speed",
    .noun = "link",
    .predicate = "at reduced speed",
    .hides = {&CHECK_WRONG_FEC},
    .run = check_speed,
    .recheck = recheck_speed,
    .repair = {.kind = REPAIR_RESEAT_LINK},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "A link can be active at an older speed. Read the rates.",
             .visit = SHOW_LINK,
             .files = SHOW_PORT_ROW},
    .shape = SHAPE_DOWN,
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_JUDGES_DESIGN,
    .links_lost = item_loses_one_link,
};

static void check_mtu(const Survey *survey, Finding *finding)
{
    report_shortfalls(survey, FIELD_MTU_BYTES, finding);
}

static const char *recheck_mtu(const Recheck *recheck, const Item *item)
{
    return recheck_rate(recheck, item, FIELD_MTU_BYTES);
}

const Check CHECK_SMALL_MTU = {
    .id = "small-mtu",
    .applies = ON_INFINIBAND,
    .noun = "link",
    .predicate = "with a small MTU",
    .run = check_mtu,
    .recheck = recheck_mtu,
    .repair = {.kind = REPAIR_SET_MTU},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Read each port's MTU, with smpquery portinfo or in the database.",
             .visit = "smpquery -G portinfo {switch} {switch_port} | grep -i mtu",
             .files = SHOW_PORT_ROW},
};
