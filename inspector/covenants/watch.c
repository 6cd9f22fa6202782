#include "inspector/covenants/watch.h"

#include "inspector/score/judgement.h"

bool watch_excludes(const Watch *watch, const char *device)
{
    const GArray *exclusions = watch->known->papers.site.exclusions;
    for (unsigned i = 0; i < length_of(exclusions); i++)
        if (judgement_matches_device(g_array_index(exclusions, Exclusion, i).devices, device))
            return true;
    return false;
}

bool watch_covers(const Watch *watch, const Snapshot *snapshot, Field field)
{
    const Topology *topology = snapshot->topology;
    bool of_nodes = FIELDS[field].scope == SCOPE_NODE;
    double read = 0;
    for (uint32_t row = 0; row < snapshot_rows(snapshot, field); row++)
        read += snapshot_known(snapshot, field, row) &&
                (of_nodes ? topology->nodes[row].kind == NODE_SWITCH
                          : topology->ports[row].state != LINK_DOWN);
    /* Of the fabric as last walked, or else a file on one switch would cover all that it shows. */
    const Survey *survey = watch->survey;
    Census planned =
        survey->comparison ? topology_census(survey->comparison->design->topology) : survey->census;
    Census census = survey->whole ? survey->census : planned;
    return read > 0 && (survey->whole || survey->comparison) &&
           read >= watch->rules->least_coverage * (of_nodes ? census.switches : 2 * census.links);
}
