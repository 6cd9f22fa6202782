/* The readers on other people's recordings, against the counts in the corpus's SOURCES.tsv. */
#include "models/base/words.h"
#include "tests/support/corpus.h"

typedef struct {
    const char *counted; /* the file's row in SOURCES.tsv */
    const TextFile *file;
    const Recording *recording;
    const Snapshot *snapshot;
} Entry;

/* The sum of the numbers that the pattern's group matches in the row. */
static uint64_t stated(const Entry *entry, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    uint64_t sum = 0;
    for (g_regex_match(regex, entry->counted, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        sum += g_ascii_strtoull(number, NULL, 10);
    }
    return sum;
}

static void expect(const Entry *entry, const char *pattern, uint64_t read)
{
    if (stated(entry, pattern) != read)
        fail_msg("%s: read %ju for %s in %s", entry->file->path, (uintmax_t)read, pattern,
                 entry->counted);
}

static void expect_count(const Entry *entry, const char *pattern, const char *name)
{
    expect(entry, pattern, recording_counted(entry->recording, name));
}

static unsigned count_unlinked_switch_ports(const Topology *topology)
{
    unsigned unlinked = 0;
    for (PortId port = 0; port < topology->port_count; port++)
        unlinked += topology->ports[port].peer == NO_ID &&
                    topology_owner(topology, port)->kind == NODE_SWITCH;
    return unlinked;
}

/* By the end that the file lists first. */
static unsigned count_4x_links(const Snapshot *snapshot, Speed speed)
{
    unsigned links = 0;
    for (PortId port = 0; port < snapshot->topology->port_count; port++)
        links += topology_neighbour(snapshot->topology, port) != NO_ID &&
                 port < snapshot->topology->ports[port].peer &&
                 snapshot_number(snapshot, FIELD_WIDTH, port) == 4 &&
                 snapshot_number(snapshot, FIELD_SPEED, port) == speed;
    return links;
}

static void check_rates(const Entry *entry)
{
    for (Speed speed = SPEED_SDR; speed < SPEED_COUNT; speed++)
        expect(entry, words_intern("'4x%s': (\\d+)", speed_name(speed)),
               count_4x_links(entry->snapshot, speed));
}

static void check_dump(const Entry *entry)
{
    Census census = topology_census(entry->snapshot->topology);
    expect(entry, "switches=(\\d+)", census.switches);
    expect(entry, "other (\\d+)", census.adapters);
    /* The row counts blocks, and the one link that is one-sided leads to a node without one. */
    expect(entry, "(?:aggregation nodes |one_sided=)(\\d+)", census.aggregation_nodes);
    expect(entry, "routers=(\\d+)", census.routers);
    expect(entry, " links=(\\d+)", census.links + census.aggregation_links);
    expect(entry, "unlinked_switch_ports=(\\d+)",
           count_unlinked_switch_ports(entry->snapshot->topology));
    check_rates(entry);
    assert_true(snapshot_known(entry->snapshot, FIELD_WHOLE_FABRIC, 0));
}

static void check_ports(const Entry *entry)
{
    expect_count(entry, "switches=(\\d+)", "listed_switches");
    expect_count(entry, "CA_ports=(\\d+)", "adapter_ports");
    expect_count(entry, "links=(\\d+)", "listed_links");
    expect_count(entry, "unlinked=(\\d+)", "unlinked_ports");
    bool excerpt = recording_counted(entry->recording, "ports") < 20;
    assert_int_equal(snapshot_known(entry->snapshot, FIELD_WHOLE_FABRIC, 0), !excerpt);
    if (!strstr(recording_notes(entry->recording), "two others")) /* one edited file does */
        check_rates(entry);
}

static void check_iblinkinfo(const Entry *entry)
{
    Census census = topology_census(entry->snapshot->topology);
    expect(entry, "(\\d+) switch", census.switches);
    expect(entry, "(\\d+) HCAs", census.adapters);
    expect(entry, "(\\d+) aggregation", census.aggregation_nodes);
    expect(entry, "(\\d+) links 4X HDR", count_4x_links(entry->snapshot, SPEED_HDR));
    expect(entry, "(\\d+) Down", count_unlinked_switch_ports(entry->snapshot->topology));
    assert_true(snapshot_known(entry->snapshot, FIELD_WHOLE_FABRIC, 0));
}

static void check_ibroute(const Entry *entry)
{
    expect_count(entry, "routes=(\\d+)", "routes");
    assert_true(snapshot_has(entry->snapshot, FIELD_FORWARDING_TABLE));
}

static void check_ibstat(const Entry *entry)
{
    expect_count(entry, "'Active[^']*': (\\d+)", "active_ports");
    expect_count(entry, "Ethernet': (\\d+)", "ethernet_ports");
    expect(entry, "InfiniBand': (\\d+)", entry->snapshot->topology->port_count);
    bool any_generation = strstr(entry->file->text, "MT4126"); /* a virtual function */
    for (PortId port = 0; port < entry->snapshot->topology->port_count; port++) {
        double gbps = snapshot_link_gbps(entry->snapshot, port);
        if (any_generation)
            assert_true(gbps == 0);
        else
            assert_contains(entry->counted, words_intern("/%g/InfiniBand", gbps));
    }
}

static void check_ibswinfo(const Entry *entry)
{
    expect_count(entry, "ERROR lines=(\\d+)", "error_rows");
    assert_contains(entry->counted,
                    words_intern("'%s'", snapshot_text(entry->snapshot, FIELD_FIRMWARE, 0)));
    assert_int_equal(snapshot_number(entry->snapshot, FIELD_FAILED_FANS, 0) +
                         snapshot_number(entry->snapshot, FIELD_FAILED_POWER_SUPPLIES, 0),
                     stated(entry, "ERROR lines=(\\d+)") > 0);
}

static void check_perfquery(const Entry *entry)
{
    expect_count(entry, "ports=(\\d+)", "ports");
    assert_true(snapshot_known(entry->snapshot, FIELD_LINK_DOWNED, 0));
    expect(entry, "Downed\\w+=(\\d+)", snapshot_number(entry->snapshot, FIELD_LINK_DOWNED, 0));
    expect(entry, "Discards=(\\d+)", snapshot_number(entry->snapshot, FIELD_XMIT_DISCARDS, 0));
}

static void check_mlxlink(const Entry *entry)
{
    assert_contains(recording_facts(entry->recording),
                    "1 up width=4 speed=NDR fec=14 link_status=0 medium=2 ");
    assert_false(snapshot_has(entry->snapshot, FIELD_RX_POWER_DBM));
}

static void check_mlxlink_json(const Entry *entry)
{
    assert_int_equal(recording_counted(entry->recording, "ethernet_ports"), 1);
}

static void check_opensm(const Entry *entry)
{
    assert_string_equal(recording_facts(entry->recording),
                        "fabric configured_sm_priority=0 configured_lmc=0\n");
}

static void check_ufm(const Entry *entry)
{
    expect_count(entry, "records=(\\d+)", "records");
}

static unsigned count_above(const Snapshot *snapshot, Field field, double limit)
{
    unsigned ports = 0;
    for (PortId port = 0; port < snapshot->topology->port_count; port++)
        ports += snapshot_real(snapshot, field, port) > limit;
    return ports;
}

static void check_ber(const Entry *entry)
{
    const Snapshot *snapshot = entry->snapshot;
    expect_count(entry, "(\\d+) ports", "ports");
    expect(entry, "(\\d+) node GUIDs", snapshot->topology->node_count);
    expect(entry, ">1e-5: (\\d+)", count_above(snapshot, FIELD_RAW_BER, 1e-5));
    expect(entry, ">1e-11: (\\d+)", count_above(snapshot, FIELD_EFFECTIVE_BER, 1e-11));
    expect(entry, ">1e-13: (\\d+)", count_above(snapshot, FIELD_EFFECTIVE_BER, 1e-13));
    expect(entry, "sentinel (\\d+)",
           count_above(snapshot, FIELD_EFFECTIVE_BER, -1) -
               count_above(snapshot, FIELD_EFFECTIVE_BER, 0));
    expect(entry, "non-sentinel: (\\d+)", count_above(snapshot, FIELD_SYMBOL_BER, 0));
}

static const struct {
    const char *files;
    const char *reader;
    void (*check)(const Entry *entry);
} FORMATS[] = {
    {"ibnetdiscover/*", "ibnetdiscover", check_dump},
    {"ibdiagnet/*.ibnetdiscover", "ibnetdiscover", check_dump},
    {"ibnetdiscover-p/*", "ibnetdiscover -p", check_ports},
    {"iblinkinfo/*", "iblinkinfo", check_iblinkinfo},
    {"ibroute/*", "ibroute", check_ibroute},
    {"ibstat/*", "ibstat", check_ibstat},
    {"ibswinfo/*", "ibswinfo", check_ibswinfo},
    {"perfquery/*", "perfquery", check_perfquery},
    {"mlxlink/*.txt", "mlxlink", check_mlxlink},
    {"mlxlink/*.json", "mlxlink --json", check_mlxlink_json},
    {"opensm/*", "opensm.conf", check_opensm},
    {"ufm-rest/*", "UFM REST", check_ufm},
    {"ber/ndr-*", "telemetry CSV", check_ber},
};

/* Other formats may have readers too, but none of these. */
static void assert_left_alone(const char *name, const Reader *reader)
{
    static const char *const UNMET[] = {"ibqueryerrors", "partitions.conf", "node-name-map", NULL};
    bool claimed = reader && words_index(reader->name, UNMET) >= 0;
    for (size_t i = 0; reader && i < G_N_ELEMENTS(FORMATS); i++)
        claimed |= g_str_equal(reader->name, FORMATS[i].reader);
    if (claimed)
        fail_msg("%s is taken for %s", name, reader->name);
}

/* Whether the file is in one of the formats. */
static bool check_file(const char *name, const char *counted)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TextFile) file = text_file_open(corpus_path(name), &error);
    assert_no_error(error);
    const Reader *reader = reader_for(file);
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        if (!g_pattern_match_simple(FORMATS[i].files, name))
            continue;
        assert_string_equal(reader ? reader->name : name, FORMATS[i].reader);
        g_auto(Recording) recording = recording_of(file->text);
        FORMATS[i].check(&(Entry){counted, file, &recording, recording.snapshot});
        return true;
    }
    assert_left_alone(name, reader);
    return false;
}

TEST(every_file_goes_to_its_own_reader_and_gives_the_stated_counts)
{
    g_autoptr(TextFile) sources = text_file_open(corpus_path("SOURCES.tsv"), NULL);
    REQUIRE(sources);
    unsigned read = 0;
    for (unsigned i = 1; i < sources->line_count; i++) {
        g_auto(GStrv) cells = g_strsplit(sources->lines[i], "\t", -1);
        REQUIRE(g_strv_length(cells) > 4);
        read += check_file(cells[0], cells[4]);
    }
    assert_true(read >= 44);
}

TEST(benchmark_logs_are_left_alone)
{
    g_autoptr(GDir) folder = g_dir_open(corpus_path("nccl"), 0, NULL);
    REQUIRE(folder);
    for (const char *name = NULL; (name = g_dir_read_name(folder));)
        assert_false(check_file(words_intern("nccl/%s", name), ""));
}

static void check_cuts(const char *name, GRand *random)
{
    g_autoptr(TextFile) file = text_file_open(corpus_path(name), NULL);
    REQUIRE(file);
    g_auto(Recording) whole = recording_of(file->text);
    const Topology *truth = whole.snapshot->topology;
    for (unsigned round = 0; round < 60; round++) {
        g_autofree char *text = g_strndup(
            file->text, g_rand_int_range(random, (gint32)file->length / 2, (gint32)file->length));
        g_auto(Recording) part = recording_of(text);
        const Topology *topology = part.snapshot->topology;
        if (topology_census(topology).links < topology_census(truth).links) {
            assert_contains(recording_notes(&part), "cut off");
            assert_false(snapshot_known(part.snapshot, FIELD_WHOLE_FABRIC, 0));
        }
        for (PortId port = 0; port < topology->port_count; port++) {
            NodeId node = topology_find_guid(truth, topology_owner(topology, port)->guid);
            if (node == NO_ID || topology->ports[port].state != LINK_DOWN)
                continue;
            PortId same = topology_find_port(truth, node, topology->ports[port].number);
            assert_int_equal(truth->ports[same].state, LINK_DOWN);
        }
    }
}

TEST(real_dumps_that_are_cut_off_have_no_new_dark_ports)
{
    corpus_require();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    check_cuts("ibnetdiscover/loginoff.txt", random);
    check_cuts("ibdiagnet/sequoia-ndr-0331.ibnetdiscover", random);
    check_cuts("ibnetdiscover-p/plafrim-subnet0.txt", random);
    check_cuts("iblinkinfo/hdr-one-switch.txt", random);
}

RUN_TESTS(cmocka_unit_test(every_file_goes_to_its_own_reader_and_gives_the_stated_counts),
          cmocka_unit_test(benchmark_logs_are_left_alone),
          cmocka_unit_test(real_dumps_that_are_cut_off_have_no_new_dark_ports))
