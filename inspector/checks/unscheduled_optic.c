#include "inspector/checks/stock.h"

#include "inspector/checks/all.h"
#include "models/base/words.h"

static void report(const Stock *stock, PortId port, Finding *finding)
{
    const Asset *replaced = stock_replaced_optic(stock, port);
    PortId mate = survey_module_mate(stock->survey, port);
    if (!replaced && mate != NO_ID)
        replaced = stock_replaced_optic(stock, mate);
    item_describe(finding_add_port(finding, stock->survey->layout, port), "holds %s%s",
                  survey_serial(stock->survey, FIELD_MODULE_SERIAL, port),
                  replaced ? words_intern(", where the schedule has %s", replaced->serial) : "");
}

/* `items` maps each serial met so far to its item's index plus 1, or to 0 if it is scheduled. */
static void judge_port(const Stock *stock, PortId port, GHashTable *items, Finding *finding)
{
    const char *serial = survey_serial(stock->survey, FIELD_MODULE_SERIAL, port);
    gpointer index = NULL;
    if (!serial) {
        if (topology_is_cabled(stock->survey->topology, port) &&
            !topology_is_backplane(stock->survey->topology, port))
            finding_gap(finding, stock->survey->layout, port, "no serial was read");
    } else if (!g_hash_table_lookup_extended(items, serial, NULL, &index)) {
        if (!g_hash_table_contains(stock->scheduled, serial)) {
            report(stock, port, finding);
            index = GUINT_TO_POINTER(finding->items->len);
        }
        g_hash_table_insert(items, (gpointer)serial, index);
    } else if (index) { /* the other port of a twin-port module, or the other end of a cable */
        item_add_place(&g_array_index(finding->items, Item, GPOINTER_TO_UINT(index) - 1),
                       stock->survey->layout, port);
    }
}

static void run(const Survey *survey, Finding *finding)
{
    g_auto(Stock) stock;
    if (!stock_take(&stock, survey, finding))
        return;
    g_autoptr(GHashTable) items = g_hash_table_new(NULL, NULL);
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        FOR_EACH_PORT (port, survey->topology, node)
            judge_port(&stock, port, items, finding);
    finding->population = g_hash_table_size(items) + finding->gaps->len;
}

static const char *recheck_read_again(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item, FIELD_MODULE_SERIAL);
}

const Check CHECK_UNSCHEDULED_OPTIC = {
    .id = "unscheduled-optic",
    .noun = "optic",
    .predicate = "not on the schedule",
    .run = run,
    .recheck = recheck_read_again,
    .repair = {.kind = REPAIR_SCHEDULE_OPTIC},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Read the modules' serials, and look for each in the schedule.",
             .visit = "ibtwin link {label} | grep -E ' end |Serial'; grep -F ,{device},{port} "
                      "papers/schedule.csv | head -n 1",
             .section = "CABLE_INFO"},
    .question = QUESTION_SCHEDULE,
};
