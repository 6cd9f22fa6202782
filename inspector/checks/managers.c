/* Whether the subnet has a manager, one to take over from it, and the right one in the lead. */
#include "inspector/checks/managers.h"

#include "inspector/checks/all.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/fabric/wire.h"

#define NEEDS_MANAGERS "the list of subnet managers, from ibdiagnet"

typedef struct {
    NodeId master; /* NO_ID if there is none */
    unsigned standbys;
    bool all; /* every device was asked */
} Managers;

static bool is_in_state(const Survey *survey, NodeId node, unsigned state)
{
    return snapshot_number(survey->snapshot, FIELD_SM_STATE, node) == state;
}

static Managers find_managers(const Survey *survey)
{
    Managers managers = {NO_ID, .all = snapshot_number(survey->snapshot, FIELD_MANAGERS_LISTED, 0)};
    for (NodeId node = survey->topology->node_count; node-- > 0;) {
        managers.master = is_in_state(survey, node, SM_MASTER) ? node : managers.master;
        managers.standbys += is_in_state(survey, node, SM_STANDBY);
    }
    return managers;
}

static void check_master(const Survey *survey, Finding *finding)
{
    Managers managers = find_managers(survey);
    if (managers.master != NO_ID || !finding_require(finding, managers.all, NEEDS_MANAGERS))
        return;
    unsigned idle = 0;
    FOR_EACH_VALUE (PortId, port, survey->cables)
        idle += snapshot_link_waits(survey->snapshot, port);
    item_describe(finding_add(finding, "the subnet"), "has no master%s%s",
                  managers.standbys ? ", and no standby has taken over yet" : "",
                  idle ? words_intern("; up and waiting for one: %s", words_count(idle, "link"))
                       : "");
}

static void check_standby(const Survey *survey, Finding *finding)
{
    Managers managers = find_managers(survey);
    if (managers.standbys == 0 && finding_require(finding, managers.all, NEEDS_MANAGERS) &&
        managers.master != NO_ID)
        item_describe(finding_add(finding, "the subnet"), "has only the manager on %s",
                      topology_node_label(survey->topology, managers.master));
}

bool managers_is_meant_to_lead(const Survey *survey, NodeId node)
{
    const char *claimed = survey->evidence->papers.site.claims.master;
    return claimed && (names_fit(claimed, topology_node_label(survey->topology, node)) ||
                       names_fit(claimed, survey->topology->nodes[node].name.host));
}

static const char *objection(const Survey *survey, NodeId master, NodeId other)
{
    if (is_in_state(survey, other, SM_MASTER))
        return "is a second master";
    if (!is_in_state(survey, other, SM_STANDBY))
        return NULL;
    double own = snapshot_real(survey->snapshot, FIELD_SM_PRIORITY, other);
    double leading = snapshot_real(survey->snapshot, FIELD_SM_PRIORITY, master);
    if (managers_is_meant_to_lead(survey, other) && !managers_is_meant_to_lead(survey, master))
        return isnan(own - leading)
                   ? "is meant to lead, and stands by"
                   : words_intern("is meant to lead, and stands by at priority %.0f under %.0f",
                                  own, leading);
    if (own >= leading)
        return words_intern("stands by at priority %.0f, and the master's is only %.0f", own,
                            leading);
    return NULL;
}

static void check_priorities(const Survey *survey, Finding *finding)
{
    Managers managers = find_managers(survey);
    finding_require(finding, managers.all || (managers.master != NO_ID && managers.standbys > 0),
                    NEEDS_MANAGERS);
    for (NodeId node = 0; managers.master != NO_ID && node < survey->topology->node_count; node++) {
        if (managers.standbys > 0 &&
            (node == managers.master || is_in_state(survey, node, SM_STANDBY)) &&
            !snapshot_known(survey->snapshot, FIELD_SM_PRIORITY, node))
            finding_needs(finding, COVERAGE_PARTIAL,
                          "each subnet manager's priority, from ibdiagnet");
        const char *wrong =
            node == managers.master ? NULL : objection(survey, managers.master, node);
        if (wrong)
            item_describe(
                finding_add(finding, words_intern("the manager on %s",
                                                  topology_node_label(survey->topology, node))),
                "%s; the master is on %s", wrong,
                topology_node_label(survey->topology, managers.master));
    }
}

static const char *recheck_managers(const Recheck *recheck, const Item *item G_GNUC_UNUSED)
{
    Managers managers = find_managers(recheck->survey);
    bool both = managers.master != NO_ID && managers.standbys > 0;
    return both ? NULL : "the later evidence does not show a master and a standby";
}

const Check CHECK_NO_SUBNET_MANAGER = {
    .id = "no-subnet-manager",
    .applies = ON_INFINIBAND,
    .predicate = "no subnet manager",
    .hides = {&CHECK_ROUTING_FALLBACK, &CHECK_LINK_NOT_ACTIVE, &CHECK_NO_LID},
    .run = check_master,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_START_MASTER},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Ask who manages the subnet.",
             .visit = "sminfo 2>&1 | tail -n 1",
             .files = "echo $(sed -n '/^START_SM_INFO$/,/^END_/p' evidence/fabric.db_csv | grep -c "
                      "^0x) managers"},
};

const Check CHECK_NO_STANDBY_MANAGER = {
    .id = "no-standby-manager",
    .applies = ON_INFINIBAND,
    .predicate = "no standby subnet manager",
    .run = check_standby,
    .recheck = recheck_managers,
    .repair = {.kind = REPAIR_START_STANDBY},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Count the subnet managers, with saquery -s or in the database.",
             .section = "SM_INFO"},
};

const Check CHECK_MANAGER_PRIORITY = {
    .id = "manager-priority",
    .applies = ON_INFINIBAND,
    .noun = "subnet manager",
    .predicate = "with the wrong priority",
    .run = check_priorities,
    .recheck = recheck_managers,
    .repair = {.kind = REPAIR_SET_PRIORITIES},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare the manager that leads with the one that the site file names.",
             .visit = "sminfo; grep master papers/site.yaml",
             .section = "SM_INFO"},
};
