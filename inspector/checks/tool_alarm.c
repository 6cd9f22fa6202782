/* What the tools themselves call wrong: a link's firmware, ibdiagnet, and test runs that died or
 * sank. They see things that no reading here shows, so their word is taken. */
#include "inspector/checks/all.h"
#include "inspector/findings/deaths.h"
#include "inspector/findings/margins.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/fabric/lookup.h"
#include "replay/formats/ibdiagnet/error_line.h"

enum { MAX_SAG_PERCENT };

/* mlxlink's opcodes that say only that a port is idle: closed by command, no partner, no
 * information, and no cable. */
enum { STATUS_CLOSED = 1, STATUS_NO_PARTNER = 2, STATUS_NOT_KNOWN = 1023, STATUS_UNPLUGGED = 1024 };

typedef struct {
    const Survey *survey;
    Finding *finding;
    NodeIndex *node_index;
    GHashTable *items;   /* a subject to the index of its item, plus 1 */
    GHashTable *details; /* a set of each subject with each thing said of it */
} Alarms;

/* One item for each place, however many tools speak of it. Takes the item that was added last. */
static void keep_once(const Alarms *alarms, const char *detail)
{
    GArray *items = alarms->finding->items;
    Item *added = &g_array_index(items, Item, items->len - 1);
    unsigned earlier = GPOINTER_TO_UINT(g_hash_table_lookup(alarms->items, added->subject));
    bool is_new =
        g_hash_table_add(alarms->details, (gpointer)words_intern("%s\n%s", added->subject, detail));
    if (!earlier) {
        added->detail = detail;
        g_hash_table_insert(alarms->items, (gpointer)added->subject, GUINT_TO_POINTER(items->len));
        return;
    }
    Item *item = &g_array_index(items, Item, earlier - 1);
    if (is_new && !g_str_has_suffix(item->detail, "; and more"))
        item_describe(item, "%s; and more", item->detail);
    g_array_set_size(items, items->len - 1);
}

static void report_link_status(const Alarms *alarms)
{
    const Survey *survey = alarms->survey;
    for (PortId port = 0; port < survey->topology->port_count; port++) {
        uint64_t status = snapshot_number(survey->snapshot, FIELD_LINK_STATUS, port);
        if (status <= STATUS_NO_PARTNER || status == STATUS_NOT_KNOWN || status == STATUS_UNPLUGGED)
            continue;
        const char *advice = snapshot_text(survey->snapshot, FIELD_LINK_ADVICE, port);
        finding_add_link(alarms->finding, survey->layout, port);
        keep_once(alarms,
                  words_intern("mlxlink says \"%s\" of %s (status %s)",
                               advice ? advice : "there is an issue",
                               topology_port_label(survey->topology, port), words_number(status)));
    }
}

/* At the device or its link, if the fabric has it; or else under `name` alone. */
static void add_item(const Alarms *alarms, const char *name, unsigned number)
{
    const Survey *survey = alarms->survey;
    NodeId node = NO_ID;
    bool known = topology_lookup_node_in(survey->topology, alarms->node_index, name, &node, NULL);
    PortId port = known ? topology_find_port(survey->topology, node, number) : NO_ID;
    if (port != NO_ID)
        finding_add_link(alarms->finding, survey->layout, port);
    else if (known)
        finding_add_node(alarms->finding, survey->layout, node);
    else
        finding_add(alarms->finding, name);
}

static void report_ibdiagnet(const Alarms *alarms)
{
    const char *errors = snapshot_text(alarms->survey->snapshot, FIELD_TOOL_ERRORS, 0);
    g_auto(GStrv) lines = g_strsplit(errors ? errors : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!**line)
            continue;
        ErrorLine error = error_line_parse(*line);
        if (error.place_count > 0)
            add_item(alarms, error.places[0].device, error.places[0].number);
        else
            finding_add(alarms->finding, error.message);
        keep_once(alarms, error.place_count ? words_intern("ibdiagnet says: %s", error.message)
                                            : "ibdiagnet reports this error");
    }
}

static void add_pair(const Alarms *alarms, const Probe *run)
{
    const Survey *survey = alarms->survey;
    for (PortId port = 0; run->pair.from_lid > 0 && port < survey->topology->port_count; port++)
        if (snapshot_lid(survey->snapshot, port) == run->pair.from_lid &&
            topology_owner(survey->topology, port)->kind == NODE_ADAPTER) {
            finding_add_link(alarms->finding, survey->layout, port);
            return;
        }
    finding_add(alarms->finding, run->path);
}

static void report_deaths(const Alarms *alarms)
{
    g_autoptr(GPtrArray) jobs = deaths_standing(alarms->survey->evidence, PROBE_JOB_DIED);
    g_autoptr(GPtrArray) pairs = deaths_standing(alarms->survey->evidence, PROBE_PAIR_DIED);
    FOR_EACH_POINTER (const Probe, job, jobs) {
        add_item(alarms, death_subject(job), 1);
        keep_once(alarms, death_words(job));
    }
    FOR_EACH_POINTER (const Probe, pair, pairs) {
        add_pair(alarms, pair);
        keep_once(alarms, death_words(pair));
    }
}

/* NULL unless the run ended slower than it began by more than the limit. */
static const char *sag_words(const Alarms *alarms, const char *path, double late_over_early)
{
    Margin sag = margin_at_most("fall during the run (%)", 100 * (1 - late_over_early),
                                alarms->finding->rule->limits[MAX_SAG_PERCENT]);
    margins_named(alarms->finding, path, sag);
    return sag.beyond
               ? words_intern("the run in %s sank by %.0f%% after a good start", path, sag.value)
               : NULL;
}

static void report_sags(const Alarms *alarms)
{
    const Evidence *evidence = alarms->survey->evidence;
    FOR_EACH (const Probe, run, evidence->probes) {
        const char *words =
            run->kind == PROBE_BANDWIDTH && run->part == PART_PLAIN && run->pair.early > 0
                ? sag_words(alarms, run->path, run->pair.value / run->pair.early)
                : NULL;
        if (words) {
            add_pair(alarms, run);
            keep_once(alarms, words);
        }
    }
    FOR_EACH_POINTER (const Measurement, log, evidence->measurements) {
        const char *words =
            log->early_s > 0 ? sag_words(alarms, log->path, log->early_s / log->late_s) : NULL;
        if (words) {
            finding_add(alarms->finding, log->path);
            keep_once(alarms, words);
        }
    }
}

static void run(const Survey *survey, Finding *finding)
{
    g_autoptr(NodeIndex) node_index = node_index_new(survey->topology);
    g_autoptr(GHashTable) items = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) details = g_hash_table_new(NULL, NULL);
    const Alarms alarms = {survey, finding, node_index, items, details};
    report_link_status(&alarms);
    report_ibdiagnet(&alarms);
    unsigned first_of_runs = finding->items->len;
    report_deaths(&alarms);
    report_sags(&alarms);
    for (unsigned i = first_of_runs; i < finding->items->len; i++)
        g_array_index(finding->items, Item, i).of_a_run = true;
    finding->population = MAX(survey->census.links, finding->items->len);
}

/* Silence is no all-clear: the tool that raised the alarm must have run again. */
static const char *recheck_alarm(const Recheck *recheck, const Item *item)
{
    const Evidence *evidence = recheck->survey->evidence;
    const char *doubt = recheck_alive(recheck, item);
    if (doubt)
        return doubt;
    bool ran =
        g_str_has_prefix(item->detail, "mlxlink")
            ? item->place_count > 0 && recheck_was_read(recheck, item->places, FIELD_LINK_STATUS)
        : g_str_has_prefix(item->detail, "ibdiagnet")
            ? snapshot_has(evidence->latest, FIELD_TOOL_ERRORS)
            : false;
    return ran ? NULL : "the tool or the run that raised it is not known to have passed since";
}

const Check CHECK_TOOL_ALARM = {
    .id = "tool-alarm",
    .noun = "alarm",
    .predicate = "raised by the tools",
    .limits = {{"max_sag_percent", .least = 0, .most = 100}},
    .explained_by = {&CHECK_DARK, &CHECK_LINK_NOT_ACTIVE, &CHECK_REDUCED_WIDTH,
                     &CHECK_REDUCED_SPEED, &CHECK_WEAK_LANE, &CHECK_LIGHT_LOSS, &CHECK_OVERHEATING,
                     &CHECK_HIGH_BER, &CHECK_LINK_ERRORS, &CHECK_FLAPPING, &CHECK_DUPLICATE_GUID,
                     &CHECK_UNREADABLE},
    .run = run,
    .recheck = recheck_alarm,
    .repair = {.why_not = "only running the tool again can show that its cause is gone"},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "Read the errors that the tools print, and not only their figures.",
             .always = "sed -n '/^START_ERRORS_/,/^END_/p' evidence/*.db_csv"},
};
