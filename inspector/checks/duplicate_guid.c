#include "inspector/checks/all.h"
#include "inspector/checks/needs.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

#include <inttypes.h>

static void run(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    finding->population = topology->node_count;
    /* Other tools take two such devices for one, and then leave links with one end. */
    finding_require(finding, survey->whole || snapshot_has(survey->snapshot, FIELD_UNANSWERED),
                    NEEDS_WHOLE_TOPOLOGY(survey));
    for (NodeId node = 0; node < topology->node_count; node++) {
        uint64_t guid = topology->nodes[node].guid;
        NodeId first = guid ? topology_find_guid(topology, guid) : node;
        if (first == node)
            continue;
        const char *labels[] = {topology_node_label(topology, first),
                                topology_node_label(topology, node)};
        bool reversed = words_compare(labels[0], labels[1]) > 0;
        Item *item = finding_add(finding, words_intern("0x%016" PRIx64, guid));
        item_add_node(item, survey->layout, reversed ? node : first);
        item_add_node(item, survey->layout, reversed ? first : node);
        item_describe(item, "is the GUID of both %s and %s", labels[reversed], labels[!reversed]);
    }
}

static const char *recheck_distinct(const Recheck *recheck, const Item *item)
{
    bool one = item->place_count < 2 || places_node(recheck->places, &item->places[0]) ==
                                            places_node(recheck->places, &item->places[1]);
    return one ? "the later evidence does not show both devices" : recheck_seen(recheck, item);
}

const Check CHECK_DUPLICATE_GUID = {
    .id = "duplicate-guid",
    .applies = ON_INFINIBAND,
    .noun = "GUID",
    .predicate = "used twice",
    .run = run,
    .recheck = recheck_distinct,
    .repair = {.why_not = "only their labels can say which GUID each device should have"},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Look for a GUID that turns up in two places.",
             .visit = "ibtwin export -o today >/dev/null; grep {guid} today/cabling-as-found.csv | "
                      "cut -d, -f1,4,9,10 | sort -u | sed -n '1p;$p'",
             .section = "NODES"},
    .traits = TRAIT_JUDGES_DESIGN,
};
