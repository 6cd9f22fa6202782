/* What is on the cable when a pause leaves, and what its receiver sends before it stops, must still
 * fit. */
#include "inspector/checks/all.h"
#include "inspector/checks/class_ports.h"
#include "models/base/words.h"

/* By the cable itself or by the design, whichever says more. NaN if neither does. */
static double cable_m(const Survey *survey, PortId port)
{
    const Comparison *comparison = survey->comparison;
    PortId peer = survey->topology->ports[port].peer;
    double metres = snapshot_real(survey->snapshot, FIELD_CABLE_M, port);
    if (peer != NO_ID)
        metres = fmax(metres, snapshot_real(survey->snapshot, FIELD_CABLE_M, peer));
    PortId planned = comparison ? match_port_back(comparison->match, port) : NO_ID;
    return planned == NO_ID
               ? metres
               : fmax(metres, snapshot_real(comparison->design, FIELD_CABLE_M, planned));
}

/* Returns whether the length is only the one that the switch was told. */
static bool judge_port(const Survey *survey, PortId port, Finding *finding)
{
    const Snapshot *snapshot = survey->snapshot;
    double headroom = snapshot_real(snapshot, FIELD_HEADROOM_BYTES, port);
    double bytes_per_s = snapshot_link_gbps(snapshot, port) * 1e9 / 8;
    if (isnan(headroom) || bytes_per_s == 0) {
        finding_gap(finding, survey->layout, port,
                    class_gap_reason(survey, survey->topology->ports[port].node,
                                     "its headroom or its rate was not read"));
        return false;
    }
    double known_m = cable_m(survey, port);
    double metres =
        isnan(known_m) ? snapshot_real(snapshot, FIELD_CONFIGURED_CABLE_M, port) : known_m;
    double needed = headroom_needed_bytes(bytes_per_s, fmax(metres, 0),
                                          traffic_class_port(snapshot, port).frame_bytes);
    if (headroom < needed) {
        Item *item = item_due(finding_add_port(finding, survey->layout, port),
                              (Cell){.number = (uint64_t)ceil(needed)});
        item->value = headroom;
        item->limit = ceil(needed);
        item_describe(item, "has %s bytes of headroom, and needs %s at %.0f Gb/s%s",
                      words_number((uint64_t)headroom), words_number(item->due.number),
                      8e-9 * bytes_per_s, isnan(metres) ? "" : words_intern(" on %g m", metres));
    } else if (isnan(metres)) {
        finding_gap(finding, survey->layout, port, "its cable's length is not known");
    }
    return isnan(known_m) && !isnan(metres);
}

static void run(const Survey *survey, Finding *finding)
{
    bool any = finding_require(finding, snapshot_has(survey->snapshot, FIELD_HEADROOM_BYTES),
                               "the switches' buffer profiles, from config_db");
    size_t on_trust = 0;
    for (PortId port = 0; port < survey->topology->port_count; port++) {
        /* A port without PFC is a finding of its own, and need have no headroom yet. */
        if (topology_owner(survey->topology, port)->kind != NODE_SWITCH ||
            !class_crosses(survey, port) ||
            (snapshot_real(survey->snapshot, FIELD_PFC_PRIORITIES, port) == 0 &&
             snapshot_number(survey->snapshot, FIELD_HEADROOM_BYTES, port) == 0))
            continue;
        finding->population++;
        on_trust += any && judge_port(survey, port, finding);
    }
    if (on_trust > 0)
        finding_note(finding,
                     "At %s, only the switch's own setting gives the cable's length. A design with "
                     "lengths would check it.",
                     words_count(on_trust, "port"));
}

static const char *recheck_headroom(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item, FIELD_HEADROOM_BYTES);
}

const Check CHECK_SMALL_HEADROOM = {
    .id = "small-headroom",
    .applies = ON_ETHERNET,
    .noun = "port",
    .predicate = "with too little headroom",
    .run = run,
    .recheck = recheck_headroom,
    .repair = {.kind = REPAIR_SET_HEADROOM},
    .gate = FAILS_CONGESTION_GATE,
    .hint = {.look = "Compare each port's xoff with its cable's length.",
             .always = "grep -rh xoff evidence | sort | uniq -c"},
    .traits = TRAIT_NAMES_THE_END,
};
