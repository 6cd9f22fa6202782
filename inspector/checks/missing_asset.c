/* A serial that was not seen is missing only if the place where it could be was read. */
#include "inspector/checks/all.h"
#include "inspector/checks/stock.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"

typedef struct {
    const Stock *stock;
    Finding *finding;
    NameIndex *planned;
    GPtrArray *placeless; /* of Asset */
    unsigned explained;   /* placed optics that are behind a dark link, or were replaced */
    unsigned priced;      /* how many of the missing have a unit cost */
    double value;
    bool lacks_renamed_switch;
} Search;

static const char *label_of(const Asset *asset)
{
    if (!asset->device)
        return asset->serial;
    return words_intern("%s%s (%s)", asset->device,
                        asset->port > 1 ? words_intern(" port %u", asset->port) : "",
                        asset->serial);
}

static void report(Search *search, const Asset *asset, const char *detail)
{
    const char *place = asset->device ? asset->device : asset->location;
    search->priced += asset->unit_cost > 0;
    search->value += asset->unit_cost;
    item_describe(finding_add(search->finding, asset->serial), "%s%s", detail,
                  place ? words_intern("; the schedule has it in %s", place) : "");
}

/* An unscheduled serial in its place is the same fault, and has a finding of its own. */
static void judge_placed(Search *search, const Asset *asset, NodeId node)
{
    const Stock *stock = search->stock;
    PortId port = node == NO_ID
                      ? NO_ID
                      : topology_find_port(stock->survey->topology, node, MAX(asset->port, 1));
    bool optic = asset->kind != ASSET_SWITCH && asset->kind != ASSET_ADAPTER;
    const char *there = node == NO_ID   ? NULL
                        : !optic        ? survey_serial(stock->survey, FIELD_DEVICE_SERIAL, node)
                        : port == NO_ID ? NULL
                                        : survey_serial(stock->survey, FIELD_MODULE_SERIAL, port);
    search->explained += optic ? !there || !g_hash_table_contains(stock->scheduled, there)
                               : asset->kind == ASSET_SWITCH && node == NO_ID;
    if (!there)
        finding_named_gap(search->finding, label_of(asset),
                          "unverified, since its place could not be read");
    else if (!optic || g_hash_table_contains(stock->scheduled, there))
        report(search, asset, words_intern("%s is in its place", there));
}

static void judge_asset(Search *search, const Asset *asset)
{
    NodeId node = name_index_find(search->stock->devices, asset->device);
    if (node != NO_ID || name_index_knows(search->planned, asset->device) ||
        (asset->device && search->lacks_renamed_switch))
        judge_placed(search, asset, node);
    else if (asset->kind == ASSET_ADAPTER ||
             (asset->kind == ASSET_SWITCH &&
              !snapshot_has(search->stock->survey->snapshot, FIELD_DEVICE_SERIAL)))
        finding_named_gap(search->finding, label_of(asset),
                          "unverified, since no such serial was read");
    else
        g_ptr_array_add(search->placeless, (gpointer)asset);
}

/* The planned switches that are not seen, and cages with no link whose module could not be read. */
static unsigned count_unseen_ends(const Survey *survey)
{
    const Match *match = survey->comparison->match;
    unsigned count = 0;
    for (NodeId node = 0; node < match->from->node_count; node++) {
        count += match->forward[node] == NO_ID && match->from->nodes[node].kind == NODE_SWITCH;
        unsigned counted_cage = 0; /* the ports of a twin-port module hide one serial */
        FOR_EACH_PORT (planned, match->from, node) {
            PortId port = match_port(match, planned);
            unsigned cage =
                device_cage(&match->from->nodes[node], match->from->ports[planned].number);
            if (!topology_is_cabled(match->from, planned) ||
                topology_is_backplane(match->from, planned) || cage == counted_cage ||
                (port != NO_ID && (topology_is_cabled(survey->topology, port) ||
                                   snapshot_known(survey->snapshot, FIELD_MODULE_SERIAL, port))))
                continue;
            counted_cage = cage;
            count++;
        }
    }
    return count;
}

/* How many scheduled serials could be out of sight, or have been replaced by unscheduled ones. */
static unsigned count_hiding_places(const Stock *stock)
{
    const Survey *survey = stock->survey;
    const Comparison *comparison = survey->comparison;
    unsigned count = comparison ? count_unseen_ends(survey) : 0;
    for (PortId port = 0; port < survey->topology->port_count; port++) {
        bool cabled = topology_is_cabled(survey->topology, port) &&
                      !topology_is_backplane(survey->topology, port);
        bool read = snapshot_known(survey->snapshot, FIELD_MODULE_SERIAL, port);
        /* A module whose link is down has a far end. */
        count += cabled ? !read : (!comparison || comparison->uncovered_cables > 0) && read;
    }
    GHashTableIter iter;
    gpointer serial = NULL;
    g_hash_table_iter_init(&iter, stock->seen);
    while (g_hash_table_iter_next(&iter, &serial, NULL))
        count += !g_hash_table_contains(stock->scheduled, serial);
    return count;
}

static void judge_placeless(Search *search)
{
    unsigned places = count_hiding_places(search->stock);
    unsigned hidden = places - MIN(places, search->explained);
    bool may_all_hide = !search->stock->survey->whole || search->placeless->len <= hidden;
    FOR_EACH_POINTER (const Asset, asset, search->placeless)
        if (may_all_hide)
            finding_named_gap(search->finding, label_of(asset),
                              "unverified, since it may be where nothing could be read");
        else
            report(search, asset, "was not seen");
    if (!may_all_hide && hidden > 0)
        finding_note(search->finding,
                     "Up to %s of them may be behind dark links, or have been replaced.",
                     words_number(hidden));
}

/* The items by which the fabric falls short of each lot, each with a name for a serial. */
static GArray *lacking_items(const Stock *stock, Finding *finding)
{
    const GArray *schedule = stock->survey->evidence->papers.schedule;
    GArray *items = g_array_new(FALSE, FALSE, sizeof(Asset));
    for (unsigned i = 0; i < schedule->len; i++) {
        const Asset *lot = &g_array_index(schedule, Asset, i);
        if (lot->serial || lot->kind == ASSET_SERVER)
            continue;
        if (lot->kind == ASSET_UNKNOWN && stock->lot_seen[i] == 0) {
            finding_named_gap(finding, asset_lot_item(lot, i, 1),
                              "unverified, since nothing says that it is part of the fabric");
            continue;
        }
        for (unsigned number = stock->lot_seen[i] + 1; number <= lot->quantity; number++) {
            Asset item = *lot;
            item.serial = asset_lot_item(lot, i, number);
            g_array_append_val(items, item);
        }
    }
    return items;
}

static void note_figures(const Search *search, ScheduleCount count)
{
    Finding *finding = search->finding;
    if (search->priced > 0)
        finding_note(finding, "At the schedule's unit costs, %s worth %s.",
                     search->priced == finding->items->len
                         ? "what is missing is"
                         : words_intern("the %s with a cost are", words_number(search->priced)),
                     words_number((guint64)fmin(round(search->value), 1e18)));
    if (count.not_serialised > 0)
        finding_note(finding, "%s %s not serialised, and reconciled only by number and part.",
                     words_count(count.not_serialised, "scheduled item"),
                     count.not_serialised == 1 ? "is" : "are");
    if (count.servers > 0)
        finding_note(finding, "The fabric shows no serial of a server, so this leaves out %s.",
                     words_count(count.servers, "scheduled server"));
}

/* Where the design has its own names, a place that only the schedule knows may be a lost switch. */
static bool lacks_renamed_switch(const Survey *survey)
{
    const Match *match = survey->comparison ? survey->comparison->match : NULL;
    bool lacks = false;
    bool renamed = false;
    for (NodeId node = 0; match && node < match->from->node_count; node++)
        if (match->from->nodes[node].kind == NODE_SWITCH) {
            lacks |= match->forward[node] == NO_ID;
            renamed |= match->basis[node] == MATCH_NEIGHBOURS;
        }
    return lacks && renamed;
}

static void run(const Survey *survey, Finding *finding)
{
    g_auto(Stock) stock;
    if (!stock_take(&stock, survey, finding))
        return;
    g_autoptr(NameIndex) planned =
        name_index_of_labels(survey->comparison ? survey->comparison->match->from : NULL);
    g_autoptr(GPtrArray) placeless = g_ptr_array_new();
    Search search = {&stock, finding, planned, placeless,
                     .lacks_renamed_switch = lacks_renamed_switch(survey)};
    const GArray *schedule = survey->evidence->papers.schedule;
    ScheduleCount count = schedule_count(schedule);
    finding->population = count.items - count.servers;
    FOR_EACH (const Asset, asset, schedule)
        if (asset->serial && asset->kind != ASSET_SERVER &&
            !g_hash_table_contains(stock.seen, asset->serial))
            judge_asset(&search, asset);
    g_autoptr(GArray) lacking = lacking_items(&stock, finding);
    FOR_EACH (Asset, item, lacking)
        judge_asset(&search, item);
    judge_placeless(&search);
    note_figures(&search, count);
}

static const char *recheck_asset(const Recheck *recheck, const Item *item)
{
    return places_has_serial(recheck->places, item->subject) ? NULL
                                                             : "the serial has still not been seen";
}

const Check CHECK_MISSING_ASSET = {
    .id = "missing-asset",
    .noun = "scheduled serial",
    .predicate = "nowhere in the fabric",
    .run = run,
    .recheck = recheck_asset,
    .repair = {.kind = REPAIR_ACCOUNT_FOR_ASSET},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Go through the schedule, and look for each serial in the fabric.",
             .always = "grep -F {subject} papers/schedule.csv"},
    .question = QUESTION_SCHEDULE,
};
