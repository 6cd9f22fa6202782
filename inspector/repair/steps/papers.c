/* Paperwork: the licence, the takeover package and the collateral schedule. */
#include "inspector/repair/steps/builder.h"

#include "inspector/checks/all.h"
#include "inspector/checks/stock.h"
#include "models/base/words.h"

static void amend_terms(const Step *step, Evidence *evidence)
{
    FindingItem reported = g_array_index(step->closes, FindingItem, 0);
    reported.finding->rule->check->repair.amend(&evidence->papers.site, reported.item,
                                                evidence->latest->taken);
}

void repair_terms(StepBuilder *builder, FindingItem reported)
{
    bool escrow = reported.finding->rule->check->repair.kind == REPAIR_ESCROW_PACKAGE;
    Step *step = builder_step(builder, reported, escrow ? "escrow-package" : "amend-contract", 1);
    const char *fix = reported.finding->rule->fix;
    step->effect->amend = amend_terms;
    step_describe(step, "The lender holds a signed copy, and the site file says so", "%.*s",
                  (int)strlen(fix) - g_str_has_suffix(fix, "."), fix);
}

/* With undated evidence, any date will do: no age can be judged. */
static void amend_document(const Step *step, Evidence *evidence)
{
    const char *name = g_array_index(step->closes, FindingItem, 0).item->subject;
    evidence->papers.site.takeover.updated[words_index(name, DOCUMENT_NAMES)] =
        MAX(evidence->latest->taken, DAY_S);
}

void repair_document(StepBuilder *builder, FindingItem reported)
{
    Step *step = builder_step(builder, reported, "write-document", 1);
    step->effect->amend = amend_document;
    step_describe(step, "The package holds it, and the site file has its new date",
                  reported.finding->rule->check->repair.kind == REPAIR_ADD_DOCUMENT
                      ? "Add the %s to the takeover package"
                      : "Update the %s in the takeover package",
                  reported.item->subject);
}

static void enter_in_schedule(const Step *step, Evidence *evidence)
{
    const Place *place = g_array_index(step->closes, FindingItem, 0).item->places;
    Asset entered = {ASSET_OPTIC, step->to, .device = place->device, .port = place->port};
    g_array_append_val(evidence->papers.schedule, entered);
}

static Step *schedule_step(StepBuilder *builder, FindingItem reported, const char *struck,
                           const char *entered)
{
    Step *step = builder_step(builder, reported, "amend-schedule", 1);
    step->place = (Place){.id = NO_ID};
    step->serial = entered ? entered : struck;
    step->from = struck;
    step->to = entered;
    step->effect->strikes = struck;
    step->effect->amend = entered ? enter_in_schedule : NULL;
    return step;
}

static const char *const SCHEDULE_CHECK = "The lender has accepted the amended schedule";

void repair_missing_asset(StepBuilder *builder, FindingItem reported)
{
    step_describe(schedule_step(builder, reported, reported.item->subject, NULL), SCHEDULE_CHECK,
                  "Strike %s from the schedule, unless it can be produced", reported.item->subject);
}

/* The unseen optics that the schedule gives no place and no finding names. Each may be one that an
 * unscheduled optic replaced, and would be reported missing once that is scheduled. */
static GPtrArray *placeless_optics(const StepBuilder *builder, const Stock *stock)
{
    const GArray *schedule = builder->survey->evidence->papers.schedule;
    const Finding *missing = inspection_finding(builder->inspection, &CHECK_MISSING_ASSET);
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; missing && i < missing->items->len; i++)
        g_hash_table_add(reported, (gpointer)finding_item(missing, i)->subject);
    GPtrArray *serials = g_ptr_array_new();
    FOR_EACH (const Asset, asset, schedule)
        if (asset->serial && !asset->device &&
            (asset->kind == ASSET_OPTIC || asset->kind == ASSET_UNKNOWN) &&
            !g_hash_table_contains(stock->seen, asset->serial) &&
            !g_hash_table_contains(reported, asset->serial))
            g_ptr_array_add(serials, (gpointer)asset->serial);
    return serials;
}

static void schedule_optic(StepBuilder *builder, FindingItem reported, const Stock *stock,
                           GPtrArray *placeless)
{
    const Item *item = reported.item;
    const Asset *replaced = NULL;
    for (unsigned p = 0; !replaced && p < item->place_count; p++)
        replaced = stock_replaced_optic(stock, item->places[p].id);
    const char *struck = replaced ? replaced->serial : NULL;
    if (!replaced && placeless->len > 0)
        struck = g_ptr_array_steal_index(placeless, placeless->len - 1);
    const char *serial = survey_serial(stock->survey, FIELD_MODULE_SERIAL, item->places[0].id);
    step_describe(schedule_step(builder, reported, struck, serial), SCHEDULE_CHECK,
                  "Add %s, in %s, to the schedule%s", serial, item->places[0].label,
                  replaced ? words_intern(" in place of %s", struck)
                  : struck ? words_intern(" in place of the optic it replaced, perhaps %s", struck)
                           : "");
}

void repair_unscheduled_optics(StepBuilder *builder, FindingItem reported)
{
    g_auto(Stock) stock;
    stock_take(&stock, builder->survey, &(Finding){0});
    g_autoptr(GPtrArray) placeless = placeless_optics(builder, &stock);
    FOR_EACH (const Item, item, reported.finding->items)
        schedule_optic(builder, (FindingItem){reported.finding, item}, &stock, placeless);
}
