#include "scenarios/scenario/scenario.h"

#include "models/base/words.h"

void scenario_limit_to_drill(Scenario *scenario)
{
    scenario->withheld.kinds[WITHHELD_HISTORY] |= !scenario->drill.history;
    scenario->withheld.kinds[WITHHELD_ACCESS] |= scenario->drill.files_only;
}

const char *scenario_name_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    char *extension = strrchr(name, '.');
    if (extension && extension != name)
        *extension = '\0';
    return words_keep(name);
}

void scenario_free(Scenario *scenario)
{
    g_array_unref(scenario->faults);
    g_clear_pointer(&scenario->benchmark_days, g_array_unref);
    site_clear(&scenario->site);
    source_paths_clear(&scenario->recording);
    g_clear_pointer(&scenario->recorded, evidence_free);
    expectations_clear(&scenario->expectations);
    g_clear_pointer(&scenario->jobs, g_array_unref);
    g_free(scenario);
}

bool scenario_is_ethernet(const Scenario *scenario)
{
    const Evidence *recorded = scenario->recorded;
    const Snapshot *source = !recorded          ? NULL
                             : recorded->latest ? recorded->latest
                                                : recorded->papers.design;
    return source
               ? topology_is_ethernet(source->topology)
               : scenario->fabric.preset && scenario->fabric.preset->protocol == PROTOCOL_ETHERNET;
}
