#include "inspector/reverify/follow.h"

#include "inspector/findings/summary.h"
#include "models/base/error.h"
#include "models/base/words.h"

/* What the later inspection has for one rule, each as a table of places. */
typedef struct {
    GHashTable *found;     /* of Item: all that the check found */
    GHashTable *reported;  /* of Item: those of them that are in the report */
    GHashTable *set_aside; /* of Ruling */
    GHashTable *gaps;      /* of Gap */
} ItemIndexes;

static GHashTable *index_items(const Places *places, const Finding *finding)
{
    GHashTable *index = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Item, item, finding->items)
        places_index(places, index, item, item);
    return index;
}

static const char *why_open(const Places *places, const ItemIndexes *indexes, const Item *found)
{
    if (places_find(places, indexes->reported, found))
        return NULL;
    const Ruling *ruling = places_find(places, indexes->set_aside, found);
    return !ruling          ? "still there, and now reported under the finding that causes it"
           : ruling->waiver ? "still there, under a waiver"
                            : "still there, on a device that is now out of scope";
}

static void judge_item(const Recheck *recheck, const ItemIndexes *indexes, TrackedItem *entry)
{
    const Finding *finding = recheck->finding;
    const Item *found = !finding->rule->check->noun && finding->items->len > 0
                            ? finding_item(finding, 0) /* there is only one, whatever its name */
                            : places_find(recheck->places, indexes->found, &entry->item);
    const Gap *gap = places_find(recheck->places, indexes->gaps, &entry->item);
    if (found)
        entry->reason = why_open(recheck->places, indexes, found);
    else if (finding->needs && (finding->coverage == COVERAGE_NONE || !entry->item.inferred))
        entry->reason = words_intern("the check needs %s", finding->needs);
    else
        entry->reason = gap ? gap->reason : finding->rule->check->recheck(recheck, &entry->item);
    entry->status = found ? ITEM_OPEN : entry->reason ? ITEM_NOT_RECHECKED : ITEM_FIXED;
}

static void recheck_items(const Inspection *later, Recheck recheck, const Finding *reported,
                          Tracked *tracked)
{
    g_autoptr(Finding) again = inspection_check_again(later, reported->rule);
    recheck.finding = again;
    g_autoptr(GHashTable) found = index_items(recheck.places, again);
    g_autoptr(GHashTable) in_report = index_items(recheck.places, reported);
    g_autoptr(GHashTable) set_aside = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Ruling, ruling, later->judgement.rulings)
        FOR_EACH (SetAside, aside, ruling->items)
            if (aside->rule == reported->rule)
                places_index(recheck.places, set_aside, &aside->item, ruling);
    g_autoptr(GHashTable) gaps = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Gap, gap, again->gaps)
        places_index_gap(recheck.places, gaps, gap);
    const ItemIndexes indexes = {found, in_report, set_aside, gaps};
    FOR_EACH (TrackedItem, item, tracked->items)
        judge_item(&recheck, &indexes, item);
}

static void add_new_items(const Places *places, const Finding *reported, Tracked *tracked)
{
    if (!reported->rule->check->noun && tracked->items->len > 0)
        return;
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    FOR_EACH (TrackedItem, item, tracked->items)
        places_index(places, known, &item->item, tracked);
    FOR_EACH (const Item, item, reported->items)
        if (!places_find(places, known, item))
            g_array_append_val(tracked->items, ((TrackedItem){*item, ITEM_NEW, NULL}));
}

/* A manual finding goes by its title. One that has its number already is another's. */
static Finding *counterpart(const Inspection *later, const Tracked *tracked)
{
    FOR_EACH_POINTER (Finding, finding, later->checked)
        if (g_str_equal(finding->rule->check->id, tracked->rule) &&
            (!finding->title || (!finding->number && finding->title == tracked->summary)))
            return finding;
    return NULL;
}

static void follow(const Inspection *later, Recheck recheck, Tracked *tracked)
{
    Finding *reported = counterpart(later, tracked);
    const char *gone = g_str_equal(tracked->rule, CHECK_MANUAL.id)
                           ? "it has left the site file, and no evidence can show it fixed"
                           : "the rules no longer have this check";
    if (!reported) {
        FOR_EACH (TrackedItem, entry, tracked->items)
            *entry = (TrackedItem){entry->item, ITEM_NOT_RECHECKED, gone};
        return;
    }
    if (!reported->title)
        recheck_items(later, recheck, reported, tracked);
    add_new_items(recheck.places, reported, tracked);
    reported->number = reported->items->len > 0 ? tracked->number : 0;
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return (int)((const Tracked *)a)->number - (int)((const Tracked *)b)->number;
}

static void follow_findings(Since *since, Inspection *later)
{
    g_auto(Places) places = places_of(later->survey);
    FOR_EACH_POINTER (Finding, finding, later->findings)
        finding->number = 0;
    g_array_sort(since->findings, compare_numbers);
    unsigned last = 0;
    Recheck recheck = {later->survey, &places, later->claims, NULL, since->earlier.switches};
    FOR_EACH (Tracked, tracked, since->findings) {
        follow(later, recheck, tracked);
        last = tracked->number;
    }
    FOR_EACH_POINTER (Finding, finding, later->findings) {
        if (finding->number)
            continue;
        finding->number = ++last;
        Tracked tracked = {finding->number,
                           words_keep(finding->rule->check->id),
                           finding_summary(finding),
                           finding_severity(finding),
                           true,
                           g_array_new(FALSE, FALSE, sizeof(TrackedItem))};
        add_new_items(&places, finding, &tracked);
        g_array_append_val(since->findings, tracked);
    }
}

static bool has_guids(const Topology *topology)
{
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH && topology->nodes[node].guid)
            return true;
    return false;
}

/* Names such as leaf-1 are in every fabric, so only a GUID tells. */
static bool check_pair(Since *since, const Survey *survey, GError **error)
{
    const Baseline *earlier = &since->earlier;
    Moment now = survey->snapshot->taken;
    if (now != MOMENT_UNKNOWN && now < earlier->taken)
        return error_set(error, "is of %s, which is later than the evidence to inspect, of %s",
                         moment_iso8601(earlier->taken), moment_iso8601(now));
    bool shared = false;
    FOR_EACH_VALUE (uint64_t, guid, earlier->switch_guids)
        shared |= topology_find_guid(survey->topology, guid) != NO_ID;
    if (!shared && earlier->switch_guids->len > 0 && survey->whole && has_guids(survey->topology))
        return error_set(error, "is of another fabric: the two share no switch's GUID");
    if (!shared)
        words_add_once(since->notes, "No switch's GUID shows that the two are of one fabric.");
    if (now == MOMENT_UNKNOWN || earlier->taken == MOMENT_UNKNOWN)
        words_add_once(since->notes, "One of the two has no date, so their order is not known.");
    else if (now == earlier->taken)
        words_add_once(since->notes, "The fabric's evidence is no newer than the earlier one.");
    if (!g_str_equal(earlier->rules_sha256, survey->rules->sha256))
        words_add_once(since->notes, "The rules have changed since the earlier inspection: an item "
                                     "may count as fixed because a limit was eased.");
    return true;
}

static void tracked_clear(gpointer tracked)
{
    g_array_unref(((Tracked *)tracked)->items);
}

Since *since_new(json_t *report, Inspection *later, GError **error)
{
    g_autoptr(Since) since = g_new(Since, 1);
    *since = (Since){.findings = g_array_new(FALSE, FALSE, sizeof(Tracked)),
                     .conditions = g_array_new(FALSE, FALSE, sizeof(Condition)),
                     .notes = g_ptr_array_new()};
    g_array_set_clear_func(since->findings, tracked_clear);
    if (!since_read(since, report, error) || !check_pair(since, later->survey, error))
        return NULL;
    follow_findings(since, later);
    since_judge_closing(since, later);
    return g_steal_pointer(&since);
}
