/* An anonymised trace says nothing of whose fabric it is, and gives the same findings. */
#include "replay/trace/anonymise/anonymise.h"
#include "models/base/words.h"
#include "replay/site/site.h"
#include "replay/trace/frames.h"
#include "replay/trace/records/codec.h"
#include "replay/trace/trace.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <inttypes.h>

/* The trace of the evidence's latest snapshot and its papers. */
static GBytes *trace_of(const Evidence *evidence, bool anonymised)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(TraceWriter) writer = trace_writer_open(path, TRACE_REPLACE, &error);
    g_autoptr(Anonymiser) anonymiser = anonymiser_new(NULL, &error);
    g_autoptr(Evidence) shared = evidence_new();
    anonymiser_add(evidence->latest, anonymiser);
    anonymiser_finish(anonymiser, evidence, shared);
    evidence = anonymised ? shared : evidence;
    trace_writer_add(evidence->latest, writer);
    trace_writer_finish(writer, evidence, &error);
    assert_no_error(error);
    GBytes *bytes = file_read(path, NULL);
    g_unlink(path);
    return bytes;
}

static Evidence *evidence_in(GBytes *trace)
{
    Evidence *evidence = evidence_new();
    assert_true(trace_read("t", trace, evidence, NULL));
    return evidence;
}

static GString *unpacked(GBytes *trace)
{
    g_autoptr(GArray) frames = frames_list("t", trace, NULL);
    g_autoptr(GString) contents = g_string_new(NULL);
    GString *all = g_string_new(NULL);
    FOR_EACH (Frame, frame, frames) {
        assert_true(frame_unpack(frame, contents));
        g_string_append_len(all, contents->str, (gssize)contents->len);
    }
    return g_string_ascii_down(all);
}

static bool holds(const GString *all, const char *secret)
{
    g_autofree char *lower = g_ascii_strdown(secret, -1);
    return memmem(all->str, all->len, lower, strlen(lower)) != NULL;
}

static void add_guid(GPtrArray *secrets, uint64_t guid)
{
    g_autoptr(GString) stored = g_string_new(NULL);
    put_number(stored, guid);
    if (guid) {
        g_ptr_array_add(secrets, (gpointer)words_keep(stored->str));
        g_ptr_array_add(secrets, (gpointer)words_intern("%" PRIx64, guid));
    }
}

static GPtrArray *secrets_of(const Snapshot *snapshot)
{
    GPtrArray *secrets = g_ptr_array_new();
    const Topology *topology = snapshot->topology;
    for (NodeId node = 0; node < topology->node_count; node++) {
        add_guid(secrets, topology->nodes[node].guid);
        add_guid(secrets, topology->nodes[node].system_guid);
        if (topology->nodes[node].name.full)
            words_add_once(secrets, topology->nodes[node].name.host);
    }
    for (PortId port = 0; port < topology->port_count; port++)
        add_guid(secrets, topology->ports[port].guid);
    for (Field field = 0; field < FIELD_COUNT; field++)
        for (size_t row = 0; row < snapshot_rows(snapshot, field); row++)
            if (FIELDS[field].type == TYPE_IDENTITY && snapshot_known(snapshot, field, row))
                words_add_once(secrets, snapshot_text(snapshot, field, row));
    return secrets;
}

/* Every text here that holds "zq" is a secret. */
static void plant_secrets(Evidence *evidence)
{
    Snapshot *latest = evidence->latest;
    uint64_t guid = latest->topology->nodes[0].guid;
    snapshot_set_text(latest, FIELD_PARTITIONS, 0, words_intern("0001 %016" PRIx64 "=full", guid));
    snapshot_set_text(latest, FIELD_PEER_NAME, 0, "zqpeer zqcard");
    snapshot_set_text(latest, FIELD_MODULE_VENDOR, 0, words_intern("of 0x%" PRIX64, guid));
    evidence->papers.pins = g_array_new(FALSE, FALSE, sizeof(Pin));
    g_array_append_val(evidence->papers.pins,
                       ((Pin){"zqplanned", words_intern("zqactual 0x%016" PRIx64, guid)}));
    g_array_append_val(evidence->papers.schedule, ((Asset){ASSET_UNKNOWN, "ZQSERIAL", "zqlease",
                                                           "zqroom zqrack", .location = "zqhall"}));
    g_array_append_val(evidence->files,
                       ((SourceFile){.path = "zqhome/zq folder zqname/dump",
                                     .sha256 = "zq00",
                                     .skipped = "line 3: 'zqa zqb' is not a port of zqx-7"}));
    evidence_note(evidence, "zqhome/zq folder zqname/dump: left out zqserial, zqpeer and "
                            "zq.example.org at zq site.");
    g_autoptr(TextFile) site = text_of(
        "name: zq site\nlicence: {product: zqproduct, holder: zqholder, assignable: false}\n"
        "exclusions: [{devices: ['gpu-*2', 'zqnothing*'], reason: zqreason}]\n"
        "waivers:\n"
        "- {rule: reduced-width, subject: 'leaf-* port 3?', reason: zq, author: zqann, "
        "expires: 2060-01-01}\n"
        "- {rule: licence-not-assignable, subject: 'ZQp*', reason: zq, author: zqann, "
        "expires: 2060-01-01}\n"
        "findings: [{title: zqt, detail: zqd, author: zqbob, layer: health, severity: low, "
        "points: 1}]\n");
    g_autoptr(GError) error = NULL;
    site_read(site, &evidence->papers.site, &error);
    assert_no_error(error);
}

static Case *faulty_case(void)
{
    Case *subject = case_play("fabric: {preset: h100-ndr, nodes: 40}\nduration: 1d\nfaults:\n"
                              "- {kind: rail-swap, unit: 1, rails: [3, 4], count: 9}\n"
                              "- {kind: dark, tier: host, count: 20}\n"
                              "- {kind: half-width, tier: uplink, count: 20}\n"
                              "- {kind: optic-swapped, count: 3}\n");
    plant_secrets(subject->evidence);
    return subject;
}

TEST(no_name_guid_or_serial_is_left)
{
    g_autoptr(Case) subject = faulty_case();
    g_autoptr(GBytes) plain = trace_of(subject->evidence, false);
    g_autoptr(GBytes) shared = trace_of(subject->evidence, true);
    g_autoptr(GString) before = unpacked(plain);
    g_autoptr(GString) after = unpacked(shared);
    g_autoptr(GPtrArray) secrets = secrets_of(subject->evidence->latest);
    unsigned findable = 0;
    FOR_EACH_POINTER (const char, secret, secrets) {
        findable += holds(before, secret);
        if (holds(after, secret))
            fail_msg("'%s' is left", secret);
    }
    assert_true(findable > 1000);

    /* Two letters turn up by chance among packed numbers, so these are sought in the texts. */
    g_autoptr(Evidence) read = evidence_in(shared);
    g_autoptr(GString) texts = g_string_new(NULL);
    site_write(&read->papers.site, texts);
    const SourceFile *file = &g_array_index(read->files, SourceFile, 0);
    const Pin *pin = &g_array_index(read->papers.pins, Pin, 0);
    const Asset *asset =
        &g_array_index(read->papers.schedule, Asset, read->papers.schedule->len - 1);
    g_string_append_printf(texts, "%s %s %s %s %s %s %s %s %s", file->path, file->sha256,
                           file->skipped, pin->planned, pin->actual, asset->serial, asset->device,
                           snapshot_text(read->latest, FIELD_PEER_NAME, 0),
                           words_list(read->notes, read->notes->len));
    if (holds(g_string_ascii_down(texts), "zq"))
        fail_msg("a secret is left in: %s", texts->str);
    assert_contains(texts->str, "file-1: left out sn");
    assert_contains(
        snapshot_text(read->latest, FIELD_PARTITIONS, 0),
        words_intern("0001 %016" PRIx64 "=full", read->latest->topology->nodes[0].guid));
}

static const char *findings_in(Case *subject, GBytes *trace)
{
    Evidence *earlier = subject->evidence;
    subject->evidence = evidence_in(trace);
    case_reinspect(subject);
    evidence_free(earlier);
    return words_intern("%s; %d", case_findings(subject), (int)subject->inspection->score.total);
}

TEST(findings_and_judgement_stay_the_same)
{
    g_autoptr(Case) subject = faulty_case();
    const char *unjudged = case_findings(subject);
    g_autoptr(GBytes) plain = trace_of(subject->evidence, false);
    g_autoptr(GBytes) shared = trace_of(subject->evidence, true);
    const char *expected = findings_in(subject, plain);
    assert_contains(unjudged, "dark=20");
    assert_contains(unjudged, "reduced-width=20");
    assert_null(strstr(expected, "=20"));
    assert_null(strstr(expected, "licence"));
    assert_string_equal(findings_in(subject, shared), expected);
}

TEST(names_keep_their_structure_and_order)
{
    static const struct {
        NodeKind kind;
        const char *name;
        const char *alias;
    } NODES[] = {
        {NODE_ADAPTER, "gpu10 mlx5_4", "host-3b mlx5_4"},
        {NODE_ADAPTER, "gpu9 HCA-1", "host-2b HCA-1"},
        {NODE_ADAPTER, "gpu9 acme card", "host-2b part-1"},
        {NODE_ADAPTER, "db.east mlx5_0", "host-1.v1 mlx5_0"},
        {NODE_ADAPTER, "db.west mlx5_0", "host-1.v2 mlx5_0"},
        {NODE_UNKNOWN, "GPU10.acme.com mlx5_5", "host-3b mlx5_5"},
        {NODE_SWITCH, "MF0;core:MCS8500/L16/U2", "MF0;switch-1:MCS8500/L16/U2"},
        {NODE_SWITCH, "MF0;core:acme/S01/U1", "MF0;switch-1/S01/U1"},
        {NODE_SWITCH, "IB leaf 3", "switch-2"},
        {NODE_UNKNOWN, "ib leaf 3", "switch-2"},
        {NODE_SWITCH, "acme Quantum Mellanox Technologies", "Mellanox Technologies"},
        {NODE_ADAPTER, "acme Aggregation Node", AGGREGATION_NODE_DESCRIPTION},
        {NODE_ADAPTER, "", ""},
    };
    g_autoptr(Snapshot) snapshot = snapshot_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(NODES); i++)
        topology_describe(snapshot->topology,
                          topology_add_node(snapshot->topology, NODES[i].kind, i), NODES[i].name);
    g_autoptr(Evidence) evidence = evidence_new();
    evidence_add(evidence, snapshot);
    g_autoptr(GBytes) first = trace_of(evidence, true);
    g_autoptr(GBytes) second = trace_of(evidence, true);
    g_autoptr(Evidence) one = evidence_in(first);
    g_autoptr(Evidence) other = evidence_in(second);
    const Node *nodes = one->latest->topology->nodes;
    for (size_t i = 0; i < G_N_ELEMENTS(NODES); i++) {
        assert_string_equal(nodes[i].description, NODES[i].alias);
        assert_int_equal(nodes[i].kind, snapshot->topology->nodes[i].kind);
    }
    assert_int_equal(nodes[0].guid, 0);
    assert_int_not_equal(nodes[1].guid, other->latest->topology->nodes[1].guid);
}

RUN_TESTS(cmocka_unit_test(no_name_guid_or_serial_is_left),
          cmocka_unit_test(findings_and_judgement_stay_the_same),
          cmocka_unit_test(names_keep_their_structure_and_order))
