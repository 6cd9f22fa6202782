/* The routing engine that runs, against the one that is configured and the one that is claimed. */
#include "inspector/checks/all.h"
#include "inspector/checks/needs.h"
#include "models/base/words.h"
#include "models/evidence/subnet.h"
#include "models/routing/compute.h"
#include "models/routing/tables.h"

static const char *configured_engine(const Survey *survey)
{
    return routing_first_engine(snapshot_text(survey->snapshot, FIELD_ROUTING_ENGINES, 0));
}

static void check_fallback(const Survey *survey, Finding *finding)
{
    const char *configured = configured_engine(survey);
    const char *active = snapshot_text(survey->snapshot, FIELD_ACTIVE_ROUTING, 0);
    const char *refusal =
        survey->whole && g_strcmp0(configured, "ftree") == 0 && active != configured
            ? tables_ftree_refusal(survey->snapshot, false)
            : NULL;
    if (refusal)
        finding_note(finding, "Without a root GUID file, ftree refuses this fabric: %s.", refusal);
    if (finding_require(finding, configured && active, NEEDS_OPENSM) && active != configured)
        item_describe(finding_add(finding, "routing"), "is set to %s, and the log says that %s ran",
                      configured, active);
}

static void report_other_switches(const Survey *survey, bool claimed_adaptive, Finding *finding)
{
    unsigned off = 0;
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        if (survey->topology->nodes[node].kind != NODE_SWITCH)
            continue;
        double adaptive = snapshot_real(survey->snapshot, FIELD_ADAPTIVE_ROUTING, node);
        off += adaptive == !claimed_adaptive;
        if (isnan(adaptive))
            finding_needs(finding, COVERAGE_PARTIAL,
                          topology_is_ethernet(survey->topology)
                              ? "the routing mode of every switch"
                              : "the routing mode of every switch, or opensm.conf");
    }
    if (off > 0)
        item_describe(finding_add(finding, "routing"),
                      claimed_adaptive ? "is claimed to be adaptive, and that is off in %s"
                                       : "is claimed to be by ECMP, and is adaptive in %s",
                      words_count(off, "switch"));
}

/* Ethernet's switches hash, unless they say that they route adaptively. */
static void check_ethernet_claim(const Survey *survey, const char *claimed, Finding *finding)
{
    bool adaptive = g_ascii_strcasecmp(claimed, "adaptive") == 0;
    if (!adaptive && g_ascii_strcasecmp(claimed, "ecmp") != 0)
        item_describe(finding_add(finding, "routing"),
                      "is claimed to be %s, and on Ethernet is either ecmp or adaptive", claimed);
    else if (finding_require(finding, snapshot_has(survey->snapshot, FIELD_ADAPTIVE_ROUTING),
                             "the routing mode of every switch"))
        report_other_switches(survey, adaptive, finding);
}

/* A fallback is the other check's, so the setting counts here before the log does. */
static void check_claim(const Survey *survey, Finding *finding)
{
    const char *claimed = survey->evidence->papers.site.claims.routing;
    const char *engine = configured_engine(survey);
    engine = engine ? engine : snapshot_text(survey->snapshot, FIELD_ACTIVE_ROUTING, 0);
    bool any_adaptive = claimed && g_ascii_strcasecmp(claimed, "adaptive") == 0;
    if (!claimed)
        finding_needs(finding, COVERAGE_NONE, "the design's claims, in the site file (--site)");
    else if (topology_is_ethernet(survey->topology))
        check_ethernet_claim(survey, claimed, finding);
    else if (engine && !(any_adaptive ? routing_is_adaptive(engine)
                                      : g_ascii_strcasecmp(claimed, engine) == 0))
        item_describe(finding_add(finding, "routing"), "is claimed to be %s, and is set to %s",
                      claimed, engine);
    else if (!engine && any_adaptive && snapshot_has(survey->snapshot, FIELD_ADAPTIVE_ROUTING))
        report_other_switches(survey, true, finding);
    else if (!engine)
        finding_needs(finding, COVERAGE_NONE, NEEDS_OPENSM);
}

const Check CHECK_ROUTING_FALLBACK = {
    .id = "routing-fallback",
    .applies = ON_INFINIBAND,
    .predicate = "routing has fallen back",
    .run = check_fallback,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_RESTORE_ROUTING},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "The subnet manager's configuration says what it should do, and only its log "
                     "what it did.",
             .always =
                 "grep -h -e routing_engine -e tables evidence/opensm.conf evidence/opensm.log"},
};

const Check CHECK_ROUTING_NOT_AS_CLAIMED = {
    .id = "routing-not-as-claimed",
    .predicate = "routing not as claimed",
    .run = check_claim,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_SET_ROUTING},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare the subnet manager's configuration with the site file's claims.",
             .always = "grep -h routing evidence/opensm.conf papers/site.yaml"},
};
