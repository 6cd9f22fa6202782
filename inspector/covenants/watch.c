#include "inspector/covenants/watch.h"

#include "inspector/score/judgement.h"
#include "inspector/survey/lists.h"

bool watch_excludes(const Watch *watch, const char *device)
{
    FOR_EACH (const Exclusion, exclusion, or_empty(watch->known->papers.site.exclusions))
        if (judgement_matches_device(exclusion->devices, device))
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
    Census census = survey->whole || !survey->design ? survey->census : survey->design->census;
    return read > 0 && (survey->whole || survey->comparison) &&
           read >= watch->rules->least_coverage * (of_nodes ? census.switches : 2 * census.links);
}
