#include "scenarios/outcomes/forecast.h"

#include "inspector/checks/all.h"
#include "inspector/repair/caveats.h"
#include "models/base/words.h"
#include "scenarios/outcomes/technician.h"

static bool is_inherited(const Play *play, Locator *locator, const Step *step)
{
    FOR_EACH (const FindingItem, closed, step->closes) {
        const Item *item = closed->item;
        Spot spot = item->place_count ? locator_place(locator, item->places) : NO_SPOT;
        if (!statements_have(&play->inherited, SAYS_FAULTY,
                             words_keep(closed->finding->rule->check->id), spot))
            return false;
    }
    return true;
}

static void read_caveats(Forecast *forecast, Locator *locator, const GArray *caveats)
{
    FOR_EACH (const Caveat, caveat, caveats) {
        if (caveat->kind == CAVEAT_UNSEEN && caveat->check == &CHECK_POLARISED_HASH) {
            forecast->doubts_hashing = true; /* of the bandwidth: it excuses no finding */
            continue;
        }
        Statement warning = {SAYS_UNCHECKED, caveat->check ? words_keep(caveat->check->id) : NULL,
                             .spot = NO_SPOT};
        forecast->doubts_runs |= caveat->kind == CAVEAT_TEST_RUN;
        forecast->doubts_devices |= caveat->kind == CAVEAT_UNVERIFIED;
        forecast->doubts_unseen |= caveat->places->len == 0 && (caveat->kind == CAVEAT_UNVERIFIED ||
                                                                caveat->check == &CHECK_DARK);
        if (caveat->check && caveat->places->len == 0)
            statements_add(&forecast->caveats, warning);
        FOR_EACH_POINTER (const char, label, caveat->places) {
            warning.spot = locator_label(locator, label);
            statements_add(&forecast->caveats, warning);
        }
    }
}

static void model_bandwidth(Forecast *forecast, const Planner *planner, const GPtrArray *steps)
{
    g_auto(RepairedFabric) repaired = repaired_open(planner, steps, ROUTES_AS_FOUND);
    const JobFabric *fabric = &repaired.fabric;
    forecast->GBps = repaired_yield(&repaired, fabric->hosts, fabric->hosts->len).busbw_GBps;
    if (!fabric->routing_assumed && !fabric->tables)
        return;
    g_autoptr(GArray) recoveries = ranges_recoveries(planner, steps);
    FOR_EACH (const Recovery, recovery, recoveries)
        if (recovery->nodes == planner->nodes)
            forecast->recovery = *recovery;
}

Forecast forecast_make(const Play *play, const Planner *planner)
{
    g_autoptr(Locator) locator = locator_new(play->twin, play->inspection);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    FOR_EACH_POINTER (Step, step, planner->steps)
        if (!is_inherited(play, locator, step))
            g_ptr_array_add(steps, step);
    Forecast forecast = {technician_read(locator, steps), .GBps = NAN};
    if (steps->len == 0)
        return forecast;
    g_auto(ProjectedInspection) after = projected_inspection_open(planner, steps);
    g_autoptr(GArray) caveats = caveats_of(play->inspection, after.inspection);
    forecast.projected = statements_of(play->twin, after.inspection);
    forecast.caveats = statements_new();
    forecast.score = after.inspection->score;
    read_caveats(&forecast, locator, caveats);
    if (planner->modelled)
        model_bandwidth(&forecast, planner, steps);
    return forecast;
}

void forecast_clear(Forecast *forecast)
{
    g_clear_pointer(&forecast->work, g_array_unref);
    statements_clear(&forecast->projected);
    statements_clear(&forecast->caveats);
}
