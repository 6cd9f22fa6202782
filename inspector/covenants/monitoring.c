#include "inspector/covenants/monitoring.h"

void monitoring_free(Monitoring *monitoring)
{
    for (CovenantId id = 0; id < COVENANT_COUNT; id++)
        covenant_clear(&monitoring->covenants[id]);
    g_array_unref(monitoring->modelled);
    g_array_unref(monitoring->warnings);
    g_ptr_array_unref(monitoring->notes);
    g_free(monitoring);
}

unsigned monitoring_count(const Monitoring *monitoring, EpisodeKind kind)
{
    unsigned count = 0;
    for (CovenantId id = 0; id < COVENANT_COUNT; id++)
        count += covenant_count(&monitoring->covenants[id], kind);
    return count;
}
