/* What keeps pauses rare and short: marks that come before them, and the watchdog. Both are set for
 * a switch as a whole, so an item is a switch. */
#include "inspector/checks/all.h"
#include "inspector/checks/class_ports.h"
#include "models/base/words.h"

/* Gives what is wrong at the port, or NULL; and sets `known` if it could tell. */
typedef const char *(*PortFault)(const Survey *survey, const ClassPorts *class, PortId port,
                                 bool *known);

static void judge_switch(const Survey *survey, const ClassPorts *class, NodeId node,
                         PortFault fault_at, Finding *finding)
{
    unsigned ports = 0;
    unsigned read = 0;
    unsigned faulty = 0;
    const char *fault = NULL;
    FOR_EACH_PORT (port, survey->topology, node) {
        if (!class_crosses(survey, port))
            continue;
        bool known = false;
        const char *here = fault_at(survey, class, port, &known);
        ports++;
        read += known;
        faulty += here != NULL;
        fault = fault ? fault : here;
    }
    finding->population += ports > 0;
    if (fault)
        item_describe(item_due(finding_add_node(finding, survey->layout, node),
                               (Cell){.number = class->priority}),
                      "%s, on %u of its %s", fault, faulty, words_count(ports, "link"));
    else if (read < ports)
        finding_node_gap(finding, survey->layout, node,
                         class_gap_reason(survey, node, "the setting was not read"));
}

static void judge_switches(const Survey *survey, const ClassPorts *class, PortFault fault_at,
                           Finding *finding)
{
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        if (survey->topology->nodes[node].kind == NODE_SWITCH)
            judge_switch(survey, class, node, fault_at, finding);
}

/* One input that fills a queue by itself is paused soonest. If the queue is not marked by then, it
 * is in no case marked first. */
static const char *late_mark(const Survey *survey, const ClassPorts *class, PortId port,
                             bool *known)
{
    const Snapshot *snapshot = survey->snapshot;
    *known = snapshot_known(snapshot, FIELD_ECN_PRIORITIES, port);
    if (*known && !(snapshot_number(snapshot, FIELD_ECN_PRIORITIES, port) >> class->priority & 1))
        return words_intern("never marks priority %d", class->priority);
    double marks_at = snapshot_real(snapshot, FIELD_ECN_MIN_BYTES, port);
    double pauses_at = pause_threshold_bytes(
        snapshot_real(snapshot, FIELD_BUFFER_BYTES, survey->topology->ports[port].node),
        snapshot_real(snapshot, FIELD_PAUSE_ALPHA, port));
    *known &= isfinite(marks_at + pauses_at);
    return marks_at >= pauses_at
               ? words_intern(
                     "starts to mark at a queue of %.3g MB, and pauses a sender at %.3g MB",
                     marks_at / 1e6, pauses_at / 1e6)
               : NULL;
}

static bool any_has(const Snapshot *snapshot, Field field, int priority)
{
    for (size_t row = 0; row < snapshot_rows(snapshot, field); row++)
        if (snapshot_number(snapshot, field, row) >> priority & 1)
            return true;
    return false;
}

/* Some sites run without DCQCN by design, and have no use for marks. */
static void check_marks(const Survey *survey, Finding *finding)
{
    const Snapshot *snapshot = survey->snapshot;
    g_auto(ClassPorts) class = class_ports(survey);
    if (!finding_require(finding,
                         class.priority != PRIORITY_UNKNOWN &&
                             snapshot_has(snapshot, FIELD_ECN_PRIORITIES),
                         "the switches' WRED profiles, from config_db"))
        return;
    bool hosts_say = snapshot_has(snapshot, FIELD_DCQCN_PRIORITIES);
    if (hosts_say && !any_has(snapshot, FIELD_DCQCN_PRIORITIES, class.priority))
        finding_note(finding, "No adapter has DCQCN on, so PFC alone meets congestion, and marks "
                              "would change nothing.");
    else if (finding_require(finding,
                             hosts_say || any_has(snapshot, FIELD_ECN_PRIORITIES, class.priority),
                             "the hosts' DCQCN settings, since no switch marks at all"))
        judge_switches(survey, &class, late_mark, finding);
}

static const char *no_watchdog(const Survey *survey, const ClassPorts *class G_GNUC_UNUSED,
                               PortId port, bool *known)
{
    bool lossy = snapshot_real(survey->snapshot, FIELD_PFC_PRIORITIES, port) == 0;
    *known = lossy || snapshot_known(survey->snapshot, FIELD_WATCHDOG_MS, port);
    return !lossy && snapshot_real(survey->snapshot, FIELD_WATCHDOG_MS, port) == 0
               ? "has no PFC watchdog"
               : NULL;
}

static void check_watchdog(const Survey *survey, Finding *finding)
{
    g_auto(ClassPorts) class = class_ports(survey);
    if (finding_require(finding, snapshot_has(survey->snapshot, FIELD_WATCHDOG_MS),
                        "the watchdog's settings, from each switch's config_db"))
        judge_switches(survey, &class, no_watchdog, finding);
}

/* The check itself has a gap wherever it could not read the switch. */
static const char *recheck_switch(const Recheck *recheck, const Item *item)
{
    const char *doubt = recheck_seen(recheck, item);
    FOR_EACH (const Gap, gap, recheck->finding->gaps)
        if (!doubt && gap_label(gap) == item->places[0].label)
            doubt = RECHECK_NOT_READ;
    return doubt || recheck->finding->coverage != COVERAGE_NONE ? doubt : RECHECK_NOT_READ;
}

const Check CHECK_LATE_ECN = {
    .id = "late-ecn",
    .applies = ON_ETHERNET,
    .noun = "switch",
    .predicate = "marking after PFC or never",
    .run = check_marks,
    .recheck = recheck_switch,
    .repair = {.kind = REPAIR_SET_ECN},
    .gate = FAILS_CONGESTION_GATE,
    .hint = {.look = "Compare each switch's WRED profile with its buffer pool.",
             .always = "grep -rh -e green_min_threshold -e '\"ecn\"' evidence | sort | uniq -c"},
};

const Check CHECK_WATCHDOG_OFF = {
    .id = "watchdog-off",
    .applies = ON_ETHERNET,
    .noun = "switch",
    .predicate = "without a PFC watchdog",
    .run = check_watchdog,
    .recheck = recheck_switch,
    .repair = {.kind = REPAIR_START_WATCHDOG},
    .gate = FAILS_CONGESTION_GATE,
    .hint = {.look = "Read each switch's PFC watchdog settings.",
             .always = "grep -rc detection_time evidence | grep -i config_db"},
};
