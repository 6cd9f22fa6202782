/* Serials of switches and optics, against the schedule and against what the borrower has reported.
 */
#include "inspector/covenants/watch.h"

#include "inspector/survey/lists.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

/* A serial that was in the fabric before it was reported. */
typedef struct {
    const char *serial;
    const Memo *place;
    Episode *episode;
    Moment settled; /* when it was reported or taken out; MOMENT_UNKNOWN until then */
    bool taken_out;
} UnreportedSerial;

/* Serials here are interned, in upper case. */
struct SerialWatch {
    GHashTable *scheduled; /* a set, with those reported as replaced, and NULL for lots; or NULL */
    GHashTable *reported;  /* to its earliest SerialReport */
    GHashTable *seen;      /* a set */
    GArray *unreported;    /* of UnreportedSerial */
    Episode *newest;       /* of this snapshot, or NULL */
};

SerialWatch *serials_new(const Papers *papers)
{
    SerialWatch *serials = g_new(SerialWatch, 1);
    *serials = (SerialWatch){.scheduled = papers->schedule ? g_hash_table_new(NULL, NULL) : NULL,
                             .reported = g_hash_table_new(NULL, NULL),
                             .seen = g_hash_table_new(NULL, NULL),
                             .unreported = g_array_new(FALSE, FALSE, sizeof(UnreportedSerial))};
    FOR_EACH (const Asset, asset, or_empty(papers->schedule))
        g_hash_table_add(serials->scheduled, (gpointer)asset->serial);
    FOR_EACH (SerialReport, report, or_empty(papers->site.loan.serial_reports)) {
        const SerialReport *other = g_hash_table_lookup(serials->reported, report->serial);
        if (!other || report->reported < other->reported)
            g_hash_table_insert(serials->reported, (gpointer)report->serial, report);
        if (serials->scheduled && report->replaces)
            g_hash_table_add(serials->scheduled, (gpointer)report->replaces);
    }
    return serials;
}

void serials_free(SerialWatch *serials)
{
    g_clear_pointer(&serials->scheduled, g_hash_table_unref);
    g_hash_table_unref(serials->reported);
    g_hash_table_unref(serials->seen);
    g_array_unref(serials->unreported);
    g_free(serials);
}

static bool is_reported_by(const SerialWatch *serials, const char *serial, Moment now)
{
    const SerialReport *report = g_hash_table_lookup(serials->reported, serial);
    return report && day_of(report->reported) <= now;
}

/* `earlier` is what its place held, or NULL. Putting back what the schedule lists is no change. */
static bool needs_report(const SerialWatch *serials, const char *serial, const char *earlier)
{
    if (!serials->scheduled)
        return earlier != NULL;
    if (!g_hash_table_contains(serials->scheduled, serial)) /* it may be of a lot */
        return earlier || !g_hash_table_contains(serials->scheduled, NULL);
    return earlier && (g_hash_table_contains(serials->scheduled, earlier) ||
                       g_hash_table_contains(serials->reported, serial));
}

static void add_unreported(Watch *watch, const char *label, const char *serial, const Memo *place,
                           Moment now)
{
    SerialWatch *serials = watch->serials;
    if (!serials->newest)
        serials->newest =
            covenant_add_episode(&watch->result->covenants[COVENANT_SERIALS], EPISODE_BREACH, now);
    Episode *episode = serials->newest;
    const char *line =
        place->seen
            ? words_intern("%s: %s, where %s was on %s", label, serial,
                           serial_in_upper_case(place->value.text), moment_date(place->seen))
            : words_intern("%s: %s, which is not on the schedule", label, serial);
    g_ptr_array_add(episode->evidence, (gpointer)line);
    episode->summary =
        words_intern("%s not reported", words_count(episode->evidence->len, "serial"));
    g_array_append_val(serials->unreported,
                       ((UnreportedSerial){.serial = serial, .place = place, .episode = episode}));
}

static void judge_row(Watch *watch, const Snapshot *snapshot, Field field, uint32_t row)
{
    SerialWatch *serials = watch->serials;
    const Topology *topology = snapshot->topology;
    Memo *place = memory_memo(watch->memory, field, row);
    const char *text = snapshot_text(snapshot, field, row);
    const char *serial = text == place->value.text ? NULL : serial_in_upper_case(text);
    if (serial && g_hash_table_add(serials->seen, (gpointer)serial) &&
        !is_reported_by(serials, serial, snapshot->taken) &&
        needs_report(serials, serial, serial_in_upper_case(place->value.text))) {
        bool in_port = field == FIELD_MODULE_SERIAL;
        const char *device =
            topology_node_label(topology, in_port ? topology->ports[row].node : row);
        NodeId far = in_port ? topology_neighbour(topology, row) : NO_ID;
        if (!watch_excludes(watch, device) &&
            (far == NO_ID || !watch_excludes(watch, topology_node_label(topology, far))))
            add_unreported(watch, in_port ? topology_port_label(topology, row) : device, serial,
                           place, snapshot->taken);
    }
    *place = (Memo){.value.text = text, .seen = snapshot->taken};
}

/* Maps each optic's serial to the Memo of its first port. */
static GHashTable *locate_optics(Watch *watch, const Snapshot *snapshot)
{
    GHashTable *places = g_hash_table_new(NULL, NULL);
    for (PortId port = snapshot->topology->port_count; port-- > 0;)
        if (snapshot_known(snapshot, FIELD_MODULE_SERIAL, port))
            g_hash_table_insert(
                places,
                (gpointer)serial_in_upper_case(snapshot_text(snapshot, FIELD_MODULE_SERIAL, port)),
                memory_memo(watch->memory, FIELD_MODULE_SERIAL, port));
    return places;
}

/* Moves an unreported serial's place along with it. False if it is nowhere in the snapshot.
 * `optics` is filled in when it is first needed. */
static bool follow(Watch *watch, const Snapshot *snapshot, UnreportedSerial *entry,
                   GHashTable **optics)
{
    if (g_ascii_strcasecmp(entry->place->value.text, entry->serial) == 0)
        return true;
    *optics = *optics ? *optics : locate_optics(watch, snapshot);
    entry->place = g_hash_table_lookup(*optics, entry->serial);
    return entry->place != NULL;
}

/* Returns how many are left. `snapshot` is NULL after the last one. */
static unsigned settle(Watch *watch, const Snapshot *snapshot, Moment now)
{
    SerialWatch *serials = watch->serials;
    g_autoptr(GHashTable) optics = NULL;
    unsigned left = 0;
    FOR_EACH (UnreportedSerial, entry, serials->unreported) {
        if (entry->settled)
            continue;
        const SerialReport *report = g_hash_table_lookup(serials->reported, entry->serial);
        if (is_reported_by(serials, entry->serial, now)) {
            entry->settled = day_of(report->reported);
        } else if (snapshot && !follow(watch, snapshot, entry, &optics)) {
            entry->settled = now;
            entry->taken_out = true;
            g_hash_table_remove(serials->seen, entry->serial); /* it may come back */
        }
        left += !entry->settled;
    }
    return left;
}

void serials_observe(Watch *watch, const Snapshot *snapshot)
{
    const Topology *topology = snapshot->topology;
    watch->serials->newest = NULL;
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH &&
            snapshot_known(snapshot, FIELD_DEVICE_SERIAL, node))
            judge_row(watch, snapshot, FIELD_DEVICE_SERIAL, node);
    for (PortId port = 0; port < topology->port_count; port++)
        if (snapshot_known(snapshot, FIELD_MODULE_SERIAL, port))
            judge_row(watch, snapshot, FIELD_MODULE_SERIAL, port);
    unsigned left = settle(watch, snapshot, snapshot->taken);
    const char *lack = !watch_covers(watch, snapshot, FIELD_MODULE_SERIAL)
                           ? "too few optics' serials were read"
                       : !watch_covers(watch, snapshot, FIELD_DEVICE_SERIAL)
                           ? "too few switches' serials were read"
                           : NULL;
    PointState state = lack && !watch->serials->newest ? POINT_UNKNOWN
                       : left > 0                      ? POINT_BEYOND
                                                       : POINT_WITHIN;
    covenant_note(&watch->result->covenants[COVENANT_SERIALS],
                  (MetricPoint){snapshot->taken, state, left, 0}, lack);
}

/* The serials of one episode lie in a row, and it ends with the last of them to be settled. */
void serials_finish(Watch *watch)
{
    settle(watch, NULL, watch->result->to);
    const GArray *unreported = watch->serials->unreported;
    for (unsigned i = 0; i < unreported->len; i++) {
        const UnreportedSerial *entry = &g_array_index(unreported, UnreportedSerial, i);
        Episode *episode = entry->episode;
        bool first = i == 0 || entry[-1].episode != episode;
        if (first || !entry->settled || (episode->ended && entry->settled > episode->ended)) {
            episode->ended = entry->settled;
            episode->ending = !entry->settled    ? NULL
                              : entry->taken_out ? "taken out again"
                                                 : "reported";
        }
    }
    if (!watch->serials->scheduled)
        covenant_need_two_readings(&watch->result->covenants[COVENANT_SERIALS]);
    if (!watch->serials->scheduled && g_hash_table_size(watch->serials->seen) > 0)
        words_add_once(watch->result->notes, "Without the collateral schedule, the first serial "
                                             "read in each place stands in for it.");
}
