/* A scenario's `fabric`, where it is a preset. docs/fabrics.md is the reference. */
#include "scenarios/scenario/scenario.h"

#include "models/base/limits.h"
#include "models/base/words.h"
#include "models/evidence/bisection.h"
#include "replay/site/site.h"

enum { USUAL_NODES = 32, USUAL_RACKS = 2 };

static FatTree read_options(Yaml mapping)
{
    static const char *const HOSTS[] = {"hgx", "dgx", NULL};
    static const char *const COPPER[] = {
        [COPPER_NONE] = "none", [COPPER_UPLINKS] = "uplinks", [COPPER_ALL] = "all", NULL};
    FatTree shape = {0};
    shape.nodes = yaml_whole(yaml_get(mapping, "nodes"), USUAL_NODES, 1, MOST_FABRIC_NODES);
    shape.unit_nodes = yaml_whole(yaml_get(mapping, "unit_nodes"), 0, 1, MAX_PORT_NUMBER);
    shape.units = yaml_whole(yaml_get(mapping, "units"), 0, 1, MOST_FABRIC_NODES);
    shape.uplinks = yaml_whole(yaml_get(mapping, "uplinks"), 0, 1, MAX_PORT_NUMBER);
    shape.oversubscription = site_read_ratio(yaml_get(mapping, "oversubscription"));
    shape.tiers = yaml_whole(yaml_get(mapping, "tiers"), 0, 2, 3);
    shape.spines = yaml_whole(yaml_get(mapping, "spines"), 0, 1, MAX_PORT_NUMBER);
    shape.manager_slot = yaml_flag(yaml_get(mapping, "manager_slot"), false);
    shape.dgx = yaml_choice(yaml_get(mapping, "hosts"), HOSTS, 0);
    shape.copper = yaml_choice(yaml_get(mapping, "copper"), COPPER, COPPER_NONE);
    return shape;
}

void scenario_read_preset(Yaml mapping, Scenario *scenario)
{
    YAML_ALLOW(mapping, "preset", "nodes", "unit_nodes", "units", "uplinks", "oversubscription",
               "tiers", "spines", "manager_slot", "hosts", "copper", "rack_nodes", "from");
    const char *name = yaml_text(yaml_require(mapping, "preset"), "");
    const char *option = "preset";
    GError *cause = NULL;
    FatTreeCounts counts;
    scenario->fabric = read_options(mapping);
    scenario->rack_hosts = yaml_whole(yaml_get(mapping, "rack_nodes"), 0, 1, MAX_PORT_NUMBER);
    scenario->fabric.rack_nodes = scenario->rack_hosts;
    scenario->fabric.preset = preset_find(name, &cause);
    if (scenario->fabric.preset && scenario->fabric.preset->rack_trays &&
        !yaml_present(yaml_get(mapping, "nodes")))
        scenario->fabric.nodes =
            USUAL_RACKS *
            (scenario->rack_hosts ? scenario->rack_hosts : scenario->fabric.preset->rack_trays);
    if (scenario->fabric.preset && fat_tree_count(&scenario->fabric, &counts, &option, &cause))
        scenario->site.platform = words_keep(scenario->fabric.preset->name);
    yaml_fail_with(yaml_present(yaml_get(mapping, option)) ? yaml_get(mapping, option) : mapping,
                   &cause);
}

void scenario_claim_shape(const Scenario *scenario, const Twin *twin, Claims *claims)
{
    FatTreeCounts counts;
    if (!scenario->fabric.preset || !fat_tree_count(&scenario->fabric, &counts, NULL, NULL))
        return;
    if (claims->tiers == 0)
        claims->tiers = counts.tiers;
    if (claims->oversubscription == 0)
        claims->oversubscription = (double)counts.unit_nodes / counts.uplinks;
    if (claims->bisection_Tbps == 0)
        claims->bisection_Tbps = bisection_measure(twin->as_built, twin->layout, 0).Tbps;
    if (claims->rail_optimized == ANSWER_UNKNOWN)
        claims->rail_optimized = ANSWER_YES;
    if (claims->sharp == ANSWER_UNKNOWN)
        claims->sharp = state_is_ethernet(twin->state) ? ANSWER_UNKNOWN : ANSWER_YES;
}
