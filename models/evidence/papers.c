#include "models/evidence/papers.h"

#include "models/base/words.h"

const char *const ASSET_NAMES[] = {"unknown", "switch", "adapter", "optic", "server", NULL};

const char *asset_lot_item(const Asset *lot, unsigned row, unsigned number)
{
    return words_intern("%s no. %u of schedule item %u (not serialised)",
                        lot->part ? lot->part : ASSET_NAMES[lot->kind], number, row + 1);
}

ScheduleCount schedule_count(const GArray *schedule)
{
    ScheduleCount count = {0};
    for (unsigned i = 0; schedule && i < schedule->len; i++) {
        const Asset *asset = &g_array_index(schedule, Asset, i);
        count.items += asset_count(asset);
        count.not_serialised += asset->quantity;
        count.servers += asset->kind == ASSET_SERVER ? asset_count(asset) : 0;
    }
    return count;
}

bool schedule_is_plain(const GArray *schedule)
{
    FOR_EACH (const Asset, asset, schedule)
        if (!asset->serial || asset->unit_cost > 0 || asset->location)
            return false;
    return true;
}
const char *const DOCUMENT_NAMES[] = {"topology", "configuration", "firmware", "runbooks", NULL};

Site site_copy(const Site *site)
{
    GArray *const arrays[] = {site->exclusions,          site->waivers,
                              site->manual_findings,     site->closing.rules,
                              site->loan.change_windows, site->loan.serial_reports,
                              site->loan.explanations,   site->loan.refreshes,
                              site->loan.holidays,       site->hosts};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        if (arrays[i])
            g_array_ref(arrays[i]);
    return *site;
}

void site_mark_proposed(Site *site, const Site *others, bool proposed)
{
    for (unsigned i = 0; site->exclusions != others->exclusions && i < length_of(site->exclusions);
         i++)
        g_array_index(site->exclusions, Exclusion, i).proposed = proposed;
    for (unsigned i = 0; site->waivers != others->waivers && i < length_of(site->waivers); i++)
        g_array_index(site->waivers, Waiver, i).proposed = proposed;
    for (unsigned i = 0; site->hosts != others->hosts && i < length_of(site->hosts); i++)
        g_array_index(site->hosts, HostDeclaration, i).proposed = proposed;
}

void site_drop_judgement(Site *site)
{
    g_clear_pointer(&site->exclusions, g_array_unref);
    g_clear_pointer(&site->waivers, g_array_unref);
    g_clear_pointer(&site->manual_findings, g_array_unref);
    g_clear_pointer(&site->closing.rules, g_array_unref);
    site->closing = (Closing){0};
}

void site_clear(Site *site)
{
    site_drop_judgement(site);
    g_clear_pointer(&site->hosts, g_array_unref);
    g_clear_pointer(&site->loan.change_windows, g_array_unref);
    g_clear_pointer(&site->loan.serial_reports, g_array_unref);
    g_clear_pointer(&site->loan.explanations, g_array_unref);
    g_clear_pointer(&site->loan.refreshes, g_array_unref);
    g_clear_pointer(&site->loan.holidays, g_array_unref);
    *site = (Site){0};
}

void papers_clear(Papers *papers)
{
    g_clear_pointer(&papers->design, snapshot_unref);
    g_clear_pointer(&papers->pins, g_array_unref);
    g_clear_pointer(&papers->schedule, g_array_unref);
    site_clear(&papers->site);
    *papers = (Papers){0};
}

const Platform *papers_platform(const Papers *papers)
{
    return papers->platform.name   ? &papers->platform
           : papers->site.platform ? platform_find(papers->site.platform)
                                   : NULL;
}
