#include "replay/trace/anonymise/anonymise.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/ibdiagnet/error_line.h"
#include "replay/io/file.h"
#include "replay/trace/anonymise/known_forms.h"
#include "replay/trace/anonymise/site.h"
#include "replay/trace/records/records.h"
#include "replay/trace/trace.h"

#include <errno.h>
#include <unistd.h>

enum { RANDOM_KEY_BYTES = 32 };

typedef struct {
    Topology *topology;
    GString *readings; /* against the snapshot before, if that has the same topology */
} PackedSnapshot;

struct Anonymiser {
    Aliases aliases;
    GArray *held;
    Snapshot *last;
    GHashTable *texts[FIELD_COUNT]; /* each text met in a column, to its alias */
};

static void held_clear(gpointer data)
{
    PackedSnapshot *held = data;
    topology_unref(held->topology);
    g_string_free(held->readings, TRUE);
}

static GBytes *obtain_key(const char *path, GError **error)
{
    if (!path) {
        uint8_t random[RANDOM_KEY_BYTES];
        if (getentropy(random, sizeof random) == 0)
            return g_bytes_new(random, sizeof random);
        error_set(error, "cannot make a random key: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GBytes) key = file_read(path, error);
    if (!key || g_bytes_get_size(key) >= SHORTEST_KEY_BYTES)
        return g_steal_pointer(&key);
    error_at(error, path, 0, "a key of under %d bytes could be guessed; take 32 from /dev/urandom",
             SHORTEST_KEY_BYTES);
    return NULL;
}

Anonymiser *anonymiser_new(const char *key_path, GError **error)
{
    g_autoptr(GBytes) key = obtain_key(key_path, error);
    if (!key)
        return NULL;
    Anonymiser *anonymiser = g_new0(Anonymiser, 1);
    anonymiser->aliases = aliases_new(key);
    anonymiser->held = g_array_new(FALSE, FALSE, sizeof(PackedSnapshot));
    g_array_set_clear_func(anonymiser->held, held_clear);
    for (Field field = 0; field < FIELD_COUNT; field++)
        anonymiser->texts[field] = g_hash_table_new(NULL, NULL);
    return anonymiser;
}

void anonymiser_free(Anonymiser *anonymiser)
{
    aliases_clear(&anonymiser->aliases);
    g_array_unref(anonymiser->held);
    g_clear_pointer(&anonymiser->last, snapshot_unref);
    for (Field field = 0; field < FIELD_COUNT; field++)
        g_hash_table_unref(anonymiser->texts[field]);
    g_free(anonymiser);
}

static void learn_peer_names(Aliases *aliases, const Snapshot *snapshot)
{
    for (PortId port = 0; port < snapshot->topology->port_count; port++)
        if (snapshot_known(snapshot, FIELD_PEER_NAME, port))
            aliases_learn_reference(aliases, snapshot_text(snapshot, FIELD_PEER_NAME, port));
}

static GStrv tool_error_lines(const char *errors)
{
    return g_strsplit(errors ? errors : "", "\n", -1);
}

static void learn_error_places(Aliases *aliases, const Snapshot *snapshot)
{
    g_auto(GStrv) lines = tool_error_lines(snapshot_text(snapshot, FIELD_TOOL_ERRORS, 0));
    for (char **line = lines; *line; line++)
        aliases_learn_reference(aliases, error_line_parse(*line).places[0].device);
}

/* An error keeps its place. Its words may hold any name, so a token stands for them. */
static const char *alias_tool_errors(const Aliases *aliases, const char *errors)
{
    g_autoptr(GString) shared = g_string_new("\n");
    g_auto(GStrv) lines = tool_error_lines(errors);
    for (char **line = lines; *line; line++) {
        if (!**line)
            continue;
        ErrorLine error = error_line_parse(*line);
        if (error.place_count > 0) {
            ErrorPlace place = error.places[0];
            place.guid = alias_guid(aliases, place.guid);
            place.device = alias_reference(aliases, place.device);
            g_string_append_printf(shared, "%s - ", error_place_words(place));
        }
        g_string_append_printf(shared, "%s\n", alias_token(aliases, "error-", error.message));
    }
    return words_keep(shared->str);
}

static const Snapshot *base_for(const Snapshot *last, const Topology *topology)
{
    return last && last->topology == topology ? last : NULL;
}

void anonymiser_add(Snapshot *snapshot, void *context)
{
    Anonymiser *anonymiser = context;
    const Snapshot *base = base_for(anonymiser->last, snapshot->topology);
    if (!base)
        aliases_learn_topology(&anonymiser->aliases, snapshot->topology);
    learn_peer_names(&anonymiser->aliases, snapshot);
    learn_error_places(&anonymiser->aliases, snapshot);
    PackedSnapshot held = {topology_ref(snapshot->topology), g_string_new(NULL)};
    snapshot_encode(snapshot, base, held.readings);
    g_array_append_val(anonymiser->held, held);
    g_clear_pointer(&anonymiser->last, snapshot_unref);
    anonymiser->last = snapshot_ref(snapshot);
}

static Topology *anonymised_topology(const Aliases *aliases, const Topology *original)
{
    Topology *topology = topology_copy(original);
    g_hash_table_remove_all(topology->by_guid);
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &original->nodes[id];
        topology_set_guid(topology, id, alias_guid(aliases, node->guid));
        topology->nodes[id].system_guid = alias_guid(aliases, node->system_guid);
        topology_describe(topology, id, alias_description(aliases, node));
    }
    for (PortId id = 0; id < topology->port_count; id++) {
        Port *port = &topology->ports[id];
        port->guid = alias_guid(aliases, port->guid);
        if (!is_known_port_name(port->name))
            port->name = alias_token(aliases, "port-", port->name);
    }
    return topology;
}

/* Equal texts get equal tokens, so that versions and parts can still be compared. */
static const char *kept_or_alias(const Aliases *aliases, Field field, const char *text)
{
    return !text || has_known_form(field, text) ? text : alias_token(aliases, "text-", text);
}

static const char *alias_gpu(const Aliases *aliases, const char *model)
{
    return !model || is_known_gpu(model) || name_is_generic(model)
               ? model
               : alias_token(aliases, "text-", model);
}

/* An identity that is not named here is hashed whole, so a new field cannot leak. */
static const char *alias_reading(Aliases *aliases, Field field, const char *text)
{
    if (FIELDS[field].type == TYPE_TEXT)
        return kept_or_alias(aliases, field, text);
    if (field == FIELD_TOOL_ERRORS)
        return alias_tool_errors(aliases, text);
    if (field == FIELD_RACK)
        return alias_token(aliases, RACK_PREFIX, text);
    if (field == FIELD_PEER_NAME)
        return alias_reference(aliases, text);
    if (field == FIELD_PARTITIONS)
        return alias_guids_in(aliases, text);
    return alias_identity(aliases, SERIAL_PREFIX, text);
}

static Cell anonymised_cell(Anonymiser *anonymiser, Field field, Cell cell)
{
    if (field == FIELD_IPV4)
        return (Cell){.number = alias_ipv4(&anonymiser->aliases, cell.number)};
    if (FIELDS[field].type != TYPE_TEXT && FIELDS[field].type != TYPE_IDENTITY)
        return cell;
    const char *alias = g_hash_table_lookup(anonymiser->texts[field], cell.text);
    if (!alias) {
        alias = alias_reading(&anonymiser->aliases, field, cell.text);
        g_hash_table_insert(anonymiser->texts[field], (gpointer)cell.text, (gpointer)alias);
    }
    return (Cell){.text = alias};
}

static Snapshot *anonymised_snapshot(Anonymiser *anonymiser, const Snapshot *original,
                                     Topology *topology)
{
    Snapshot *snapshot = snapshot_new(topology);
    snapshot->taken = original->taken;
    for (Field field = 0; field < FIELD_COUNT; field++)
        for (size_t row = 0, rows = snapshot_rows(original, field); row < rows; row++)
            if (snapshot_known(original, field, row))
                snapshot_set_cell(
                    snapshot, field, row,
                    anonymised_cell(anonymiser, field, original->columns[field].cells[row]));
    return snapshot;
}

static void share_snapshots(Anonymiser *anonymiser, Evidence *shared)
{
    g_autoptr(GPtrArray) skipped = g_ptr_array_new();
    g_autoptr(Topology) topology = NULL;
    g_autoptr(Snapshot) original = NULL;
    FOR_EACH (const PackedSnapshot, held, anonymiser->held) {
        g_autoptr(Snapshot) last = original;
        const Snapshot *base = base_for(last, held->topology);
        Codec codec = codec_reading(held->readings);
        original = snapshot_decode(&codec, held->topology, base, skipped);
        if (!base) {
            g_clear_pointer(&topology, topology_unref);
            topology = anonymised_topology(&anonymiser->aliases, held->topology);
        }
        g_autoptr(Snapshot) snapshot = anonymised_snapshot(anonymiser, original, topology);
        evidence_add(shared, snapshot);
    }
}

static void learn_papers(Aliases *aliases, const Papers *papers)
{
    if (papers->design) {
        aliases_learn_topology(aliases, papers->design->topology);
        learn_peer_names(aliases, papers->design);
    }
    for (unsigned i = 0; i < length_of(papers->pins); i++) {
        aliases_learn_reference(aliases, g_array_index(papers->pins, Pin, i).planned);
        aliases_learn_reference(aliases, g_array_index(papers->pins, Pin, i).actual);
    }
    for (unsigned i = 0; i < length_of(papers->schedule); i++)
        aliases_learn_reference(aliases, g_array_index(papers->schedule, Asset, i).device);
}

static void share_papers(Anonymiser *anonymiser, const Papers *papers, Papers *shared)
{
    Aliases *aliases = &anonymiser->aliases;
    if (papers->design) {
        g_autoptr(Topology) topology = anonymised_topology(aliases, papers->design->topology);
        shared->design = anonymised_snapshot(anonymiser, papers->design, topology);
    }
    shared->design_as_built = papers->design_as_built;
    shared->pins = papers->pins ? g_array_copy(papers->pins) : NULL;
    for (unsigned i = 0; i < length_of(shared->pins); i++) {
        Pin *pin = &g_array_index(shared->pins, Pin, i);
        *pin = (Pin){alias_reference(aliases, pin->planned), alias_reference(aliases, pin->actual)};
    }
    shared->schedule = papers->schedule ? g_array_copy(papers->schedule) : NULL;
    for (unsigned i = 0; i < length_of(shared->schedule); i++) {
        Asset *asset = &g_array_index(shared->schedule, Asset, i);
        *asset = (Asset){asset->kind,
                         alias_identity(aliases, SERIAL_PREFIX, asset->serial),
                         kept_or_alias(aliases, FIELD_MODULE_PART, asset->part),
                         alias_reference(aliases, asset->device),
                         asset->port,
                         .quantity = asset->quantity};
    }
}

/* A file's true digest would confirm a guess at its contents. */
static void share_files(Aliases *aliases, const GArray *files, GArray *shared)
{
    g_array_append_vals(shared, files->data, files->len);
    for (unsigned i = 0; i < shared->len; i++) {
        SourceFile *file = &g_array_index(shared, SourceFile, i);
        const char *alias = words_intern("file-%u", i + 1);
        aliases_learn_phrase(aliases, file->path, alias);
        file->path = alias;
        file->sha256 = alias_token(aliases, "withheld-", file->sha256);
    }
    FOR_EACH (SourceFile, file, shared)
        file->skipped = alias_prose(aliases, file->skipped);
}

static void learn_measurements(Aliases *aliases, const GPtrArray *measurements)
{
    for (const char *const *name = COLLECTIVE_NAMES; *name; name++)
        aliases_learn_phrase(aliases, *name, *name); /* in a note, they look like hosts' names */
    FOR_EACH_POINTER (const Measurement, measurement, measurements)
        FOR_EACH_POINTER (const char, host, measurement->hosts)
            aliases_learn_reference(aliases, host);
}

/* After share_files, which gives paths their aliases. */
static void share_measurements(const Aliases *aliases, const GPtrArray *measurements,
                               Evidence *shared)
{
    FOR_EACH_POINTER (const Measurement, measurement, measurements) {
        g_autoptr(Measurement) copy = measurement_copy(measurement);
        copy->path = alias_words(aliases, copy->path);
        copy->gpu = alias_gpu(aliases, copy->gpu);
        for (unsigned host = 0; host < copy->hosts->len; host++)
            copy->hosts->pdata[host] = (gpointer)alias_reference(aliases, copy->hosts->pdata[host]);
        evidence_add_measurement(shared, copy);
    }
}

/* A chassis's figure is its serial number. Its place among the others does as well. */
static double renumbered(GHashTable *numbers, double figure)
{
    gpointer key = (gpointer)words_intern("%.0f", figure);
    if (figure > 0 && !g_hash_table_contains(numbers, key))
        g_hash_table_insert(numbers, key, GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
    return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
}

/* On RoCE, a run's ends are addresses where InfiniBand has LIDs. */
static double alias_end(const Aliases *aliases, double end)
{
    return end > UINT16_MAX && end <= UINT32_MAX ? alias_ipv4(aliases, (uint32_t)end) : end;
}

static void share_probes(const Aliases *aliases, const GArray *probes, GArray *shared)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Probe, probe, probes) {
        if (probe.kind == PROBE_CLIQUE) {
            probe.clique.cluster = renumbered(numbers, probe.clique.cluster);
            probe.clique.chassis = renumbered(numbers, probe.clique.chassis);
        }
        if (probe.kind == PROBE_BANDWIDTH || probe.kind == PROBE_LATENCY ||
            probe.kind == PROBE_PAIR_DIED) {
            probe.pair.from_lid = alias_end(aliases, probe.pair.from_lid);
            probe.pair.to_lid = alias_end(aliases, probe.pair.to_lid);
        }
        probe.path = alias_words(aliases, probe.path);
        probe.model = alias_gpu(aliases, probe.model);
        probe.host = alias_reference(aliases, probe.host);
        g_array_append_val(shared, probe);
    }
}

void anonymiser_finish(Anonymiser *anonymiser, const Evidence *original, Evidence *shared)
{
    Aliases *aliases = &anonymiser->aliases;
    learn_papers(aliases, &original->papers);
    learn_measurements(aliases, original->measurements);
    FOR_EACH (const Probe, probe, original->probes)
        aliases_learn_reference(aliases, probe->host);
    aliases_settle(aliases);
    share_snapshots(anonymiser, shared);
    share_papers(anonymiser, &original->papers, &shared->papers);
    shared->papers.site = site_anonymised(aliases, original);
    share_files(aliases, original->files, shared->files);
    share_measurements(aliases, original->measurements, shared);
    share_probes(aliases, original->probes, shared->probes);
    shared->simulated = original->simulated;
    FOR_EACH_POINTER (const char, note, original->notes)
        evidence_note(shared, "%s", alias_prose(aliases, note));
    evidence_note(shared, TRACE_ANONYMISED);
}
