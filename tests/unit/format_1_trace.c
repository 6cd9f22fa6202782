/* A trace of format 1. */
#include "tests/support/format_1.h"

#include "replay/trace/frames.h"
#include "replay/trace/trace.h"

#include <inttypes.h>

static void list_topology(const Topology *topology)
{
    static const char *const KINDS[] = {[NODE_UNKNOWN] = "unknown",
                                        [NODE_ADAPTER] = "adapter",
                                        [NODE_SWITCH] = "switch",
                                        [NODE_ROUTER] = "router",
                                        [NODE_AGGREGATION] = "aggregation"};
    static const char *const STATES[] = {
        [LINK_UNREAD] = "unread", [LINK_DOWN] = "down", [LINK_UP] = "up"};
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        g_autoptr(GString) ports = g_string_new(NULL);
        FOR_EACH_PORT (port, topology, id) {
            const Port *it = &topology->ports[port];
            g_string_append_printf(ports, "%u %u %s %u %" PRIx64 "\n", port, it->number,
                                   STATES[it->state], it->peer, it->guid);
        }
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, ports->str, -1);
        list("  %s '%s' %" PRIx64 " %" PRIx64 " %x %u, %u ports %.12s", KINDS[node->kind],
             node->description, node->guid, node->system_guid, node->vendor_id, node->device_id,
             node->port_count, digest);
    }
}

static const char *reading(const Snapshot *snapshot, Field field, size_t row)
{
    FieldType type = FIELDS[field].type;
    if (type == TYPE_TEXT || type == TYPE_IDENTITY)
        return snapshot_text(snapshot, field, row);
    if (type == TYPE_MEASURE || type == TYPE_RATIO)
        return words_intern("%.15g", snapshot_real(snapshot, field, row));
    uint64_t number = snapshot_number(snapshot, field, row);
    return field == FIELD_SPEED ? speed_name(number) : words_intern("%" PRIu64, number);
}

/* A column is its number of readings, the last of them, and a digest of them all. */
static const char *column_line(const Snapshot *snapshot, Field field)
{
    g_autoptr(GString) all = g_string_new(NULL);
    const char *last = "";
    unsigned count = 0;
    for (size_t row = 0; row < snapshot_rows(snapshot, field); row++)
        if (snapshot_known(snapshot, field, row)) {
            last = reading(snapshot, field, row);
            g_string_append_printf(all, "%zu %s\n", row, last);
            count++;
        }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
    return count ? words_intern("%s: %u %.12s %.*s", FIELDS[field].name, count, digest,
                                (int)MIN(strcspn(last, "\n"), 40), last)
                 : NULL;
}

static void list_snapshot(const Snapshot *snapshot, const char *title)
{
    list("%s of %s", title, moment_iso8601(snapshot->taken));
    list_topology(snapshot->topology);
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (column_line(snapshot, field))
            g_ptr_array_add(lines, (gpointer)column_line(snapshot, field));
    g_ptr_array_sort(lines, words_compare_indirect);
    FOR_EACH_POINTER (const char, line, lines)
        list("  %s", line);
}

static void list_day(Snapshot *snapshot, void *context G_GNUC_UNUSED)
{
    list_snapshot(snapshot, "snapshot");
}

static void list_papers(const Papers *papers)
{
    list_snapshot(papers->design, papers->design_as_built ? "design as built" : "design");
    FOR_EACH_OF (Pin, it, papers->pins)
        list("planned %s is %s", it->planned, it->actual);
    FOR_EACH_OF (Asset, it, papers->schedule)
        list("%s %s %s in %s port %u", ASSET_NAMES[it->kind], it->serial, or_none(it->part),
             or_none(it->device), it->port);
    list_site(&papers->site);
}

static void list_measurement(const Measurement *it)
{
    list("%s: %s, %u ranks, %u a node, %u a thread, %s, on %s, at %s", it->path,
         COLLECTIVE_NAMES[it->collective], it->ranks, it->gpus_per_node, it->gpus_per_thread,
         or_none(it->gpu), all_of(it->hosts), moment_iso8601(it->taken));
    list("  looped %g %g %g, flags %d %d %d %d", it->looped_s, it->early_s, it->late_s, it->cut_off,
         it->failed, it->collective_unsure, it->ranks_unsure);
    FOR_EACH_OF (MeasuredRow, row, it->rows)
        list("  %" PRIu64 " %g %g %g %g", row->bytes, row->time_s[0], row->wrong[0], row->time_s[1],
             row->wrong[1]);
}

static void list_probe(const Probe *it)
{
    static const char *const KINDS[PROBE_KINDS] = {[PROBE_BANDWIDTH] = "bandwidth",
                                                   [PROBE_LATENCY] = "latency",
                                                   [PROBE_GPU] = "GPU",
                                                   [PROBE_CLOCK] = "clock",
                                                   [PROBE_ROCE] = "RoCE"};
    static const char *const PARTS[PART_COUNT] = {
        [PART_PLAIN] = "plain", [PART_INCAST] = "incast", [PART_HOLDOVER] = "holdover"};
    const double *figure = it->figures;
    list("%s: %s, %s, on %s, %s, at %s: %g %g %g %g %g %g", it->path, or_none(KINDS[it->kind]),
         or_none(PARTS[it->part]), or_none(it->host), or_none(it->model), moment_iso8601(it->taken),
         figure[0], figure[1], figure[2], figure[3], figure[4], figure[5]);
}

TEST(a_trace_gives_what_it_always_gave)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = file_read(format_1_path("history.trace"), NULL);
    g_autoptr(Evidence) evidence = evidence_new();
    evidence->tap = list_day;
    trace_read("history.trace", bytes, evidence, &error);
    assert_no_error(error);
    list_papers(&evidence->papers);
    for (unsigned i = 0; i < evidence->measurements->len; i++)
        list_measurement(evidence->measurements->pdata[i]);
    FOR_EACH_OF (Probe, probe, evidence->probes)
        list_probe(probe);
    FOR_EACH_OF (SourceFile, file, evidence->files) {
        list("%s: %s, %s, skipped %s, of %s", file->path, or_none(file->sha256),
             or_none(file->format), or_none(file->skipped), moment_iso8601(file->dated));
        for (unsigned i = 0; i < file->count_count; i++)
            list("  %s %" PRIu64, file->counts[i].name, file->counts[i].value);
    }
    list("simulated %d; notes: %s", evidence->simulated, all_of(evidence->notes));
    assert_listed_as("history.read");
}

TEST(the_trace_has_every_kind_of_record)
{
    g_autoptr(GBytes) bytes = file_read(format_1_path("history.trace"), NULL);
    g_autoptr(GArray) frames = frames_list("history.trace", bytes, NULL);
    unsigned kinds = 0;
    FOR_EACH_OF (Frame, frame, frames)
        kinds |= 1U << frame->kind;
    assert_int_equal(kinds, (2U << RECORD_PROBES) - 1);
}

RUN_TESTS(cmocka_unit_test(a_trace_gives_what_it_always_gave),
          cmocka_unit_test(the_trace_has_every_kind_of_record))
