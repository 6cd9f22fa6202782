#include "tests/support/corpus.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/fabric/match.h"
#include "replay/designs/designs.h"

#include <string.h>

#define P2P "A-Node,A-Port,Z-Node,Z-Port\n"
#define TWO_CABLES "gpu-1 mlx5_0 > leaf-1 port 1\nleaf-1 port 34 > spine-1 port 2\n"

/* The error's message, or NULL. `mapping` may be NULL. */
static const char *add_plan(Recording *design, const char *text, const char *mapping)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TextFile) yaml = mapping ? text_of(mapping) : NULL;
    g_autoptr(ColumnMap) map = mapping ? column_map_read(yaml, &error) : NULL;
    g_autoptr(TextFile) file = text_of(text);
    g_autoptr(Table) table = table_from_csv(file, 0, file->line_count);
    if (!error && design_topo_recognise(file))
        design_topo_read(file, design, &error);
    else if (!error && design_sheet_read(table, map, design, &error))
        assert_true(design_sheet_recognise(table, map));
    return error ? words_keep(error->message) : NULL;
}

static Recording plan_of(const char *text, const char *mapping)
{
    Recording design = recording_new();
    const char *refusal = add_plan(&design, text, mapping);
    assert_string_equal(refusal ? refusal : "", "");
    return design;
}

static void assert_cables(const char *text, const char *mapping, const char *cables)
{
    g_auto(Recording) design = plan_of(text, mapping);
    const Topology *topology = design.snapshot->topology;
    g_autoptr(GString) found = g_string_new(NULL);
    for (PortId port = 0; port < topology->port_count; port++) {
        assert_int_equal(topology->ports[port].state, LINK_UP);
        if (topology_starts_cable(topology, port))
            g_string_append_printf(found, "%s > %s\n", topology_port_label(topology, port),
                                   topology_port_label(topology, topology->ports[port].peer));
    }
    assert_string_equal(found->str, cables);
    assert_false(snapshot_has(design.snapshot, FIELD_WHOLE_FABRIC));
}

static void assert_refused(const char *text, const char *mapping, const char *part)
{
    g_auto(Recording) design = recording_new();
    const char *refusal = add_plan(&design, text, mapping);
    REQUIRE(refusal);
    assert_contains(refusal, part);
}

TEST(the_usual_sheets_give_the_same_design)
{
    static const char *const SHEETS[] = {
        "#StartDevice,StartPort,EndDevice,EndPort,LinkType\n"
        "gpu-1,GPU-1 mlx5_0,leaf-1,Port 1, Data\nleaf-1,Port 34,spine-1,Port 2,Data\n"
        "SPINE-1,Port 2,Leaf-1.example.org,Port 34,Data\n",
        "Protocol,z-port,Z-NODE,A-Port,A-Node\nib,sw1p1,leaf-1,mlx5_0,gpu-1\n"
        "ethernet,7,tor-1,eth0,gpu-1\nib,sw1p2,spine-1,sw17p2,leaf-1\n",
        "Rack,U,Name,HCA/Port,Rack,Name,Name,Port\n"
        "r1,3,gpu-1,1,r2,40,leaf-1,1/1\nr2,40,leaf-1,34,r3,9,spine-1,2\n",
        "\xef\xbb\xbfHall 2 cabling;;;\r\n;;;\r\nSource device;Source port;Dest. device;Dest. port"
        "\r\ngpu-1 mlx5_0;;leaf-1;1/1/1\r\n\r\nUplinks;;;\r\n"
        "Source device;Source port;Dest. device;Dest. port\r\n leaf-1 ;1/17/2;spine-1;P2",
        "Device A\tPort A\tDevice B\tPort B\ngpu-1\tHCA 1\tleaf-1\t1\nleaf-1\t17/2\tspine-1\t2\n",
        "# a topology\nHCA_12 gpu-1\n  mlx5_0/P1 -4x-100G-> MQM9700 leaf-1 U1/P1\n\n"
        "MQM9700 leaf-1 CFG: main=4x\n\tP34 -> MQM9700 spine-1 P2\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(SHEETS); i++)
        assert_cables(SHEETS[i], NULL, TWO_CABLES);
}

TEST(director_blades_are_chips)
{
    assert_cables(P2P "leaf-1,21,big,Blade 3_Port 2/20\nleaf-1,22,big,L03/U1/P7\n", NULL,
                  "leaf-1 port 21 > big/L03/U2 port 20\nleaf-1 port 22 > big/L03/U1 port 7\n");
}

TEST(hosts_are_told_from_switches)
{
    assert_cables("Host,Host port,Switch,Switch port\nann,2,bob,2\n", NULL,
                  "ann mlx5_1 > bob port 2\n");
    assert_cables("A-Node,A-Type,A-Port,Z-Node,Z-Port\nann,Server,0,bob,2\n", NULL,
                  "ann mlx5_0 > bob port 2\n");
    assert_cables(P2P "ann,mlx5_3/2,bob,2\nann,1,bob,3\n", NULL,
                  "ann mlx5_3 port 2 > bob port 2\nann mlx5_0 > bob port 3\n");
    assert_refused(P2P "ann,1,bob,2\n", NULL, ":2: nothing tells whether 'ann' is a host or a");
    assert_cables(P2P "ann,1,bob,2\n", "switches: [A*, b?b]", "ann port 1 > bob port 2\n");
}

TEST(a_name_that_racks_share_is_several_hosts)
{
    const char *sheet = ",Rack,#Fields:StartDevice,StartPort,EndDevice,EndPort,,Notes\n"
                        "x,R1,Box 1 IB Port 1,IB Port 1,ib-a,Port 1,,see drawing\n"
                        "x,R2,Box 1 IB Port 1,IB Port 1,ib-a,Port 2\n"
                        "x,R2,Box 1 IB Port 2,IB Port 2,ib-a,Port 3\n";
    assert_cables(sheet, NULL,
                  "R1-Box-1 mlx5_0 > ib-a port 1\nR2-Box-1 mlx5_0 > ib-a port 2\n"
                  "R2-Box-1 mlx5_1 > ib-a port 3\n");
    g_auto(Recording) design = plan_of(sheet, NULL);
    assert_contains(recording_notes(&design), "put the rack before 1 name");
    assert_contains(recording_notes(&design), "adapter 1 is taken to be mlx5_0");
}

TEST(a_rate_is_set_only_as_far_as_it_is_stated)
{
    static const struct {
        const char *cells;
        Speed speed;
        unsigned width;
    } CASES[] = {{"4xNDR", SPEED_NDR, 4},        {"ndr", SPEED_NDR, 0},
                 {"NDR200", SPEED_NDR, 2},       {"HDR,2x", SPEED_HDR, 2},
                 {"400 Gb/s", SPEED_NDR, 4},     {"200G", SPEED_UNKNOWN, 0},
                 {"FDR10", SPEED_FDR10, 0},      {"200000,,200G HDR DAC", SPEED_HDR, 4},
                 {",,NDR AOC", SPEED_UNKNOWN, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Recording) design =
            plan_of(words_intern("Leaf,Leaf port,Spine,Spine port,Speed,Width,Cable\na,1,b,1,%s\n",
                                 CASES[i].cells),
                    NULL);
        assert_int_equal(snapshot_number(design.snapshot, FIELD_SPEED, 1), CASES[i].speed);
        assert_int_equal(snapshot_number(design.snapshot, FIELD_WIDTH, 1), CASES[i].width);
    }
}

TEST(a_mapping_covers_unusual_sheets)
{
    const char *sheet = "Halle 2\nGeraet,Buchse,Ziel,Buchse\ngpu-1,links,leaf-1,1\n"
                        "leaf-1,34,spine-1,2\n";
    assert_refused(sheet, NULL, "no row has headings");
    assert_cables(sheet,
                  "from: {device: geraet, port: Buchse}\nto: {device: Ziel, port: Buchse}\n"
                  "adapters: {Links: mlx5_0}\n",
                  TWO_CABLES);
    assert_cables(sheet,
                  "from: {device: A, port: B}\nto: {device: C, port: D}\nfirst_row: 3\n"
                  "adapters: {links: mlx5_0}\n",
                  TWO_CABLES);
    assert_cables(P2P "gpu-1,2,leaf-1,1\n", "adapters: {2: mlx5_3}",
                  "gpu-1 mlx5_3 > leaf-1 port 1\n");
    assert_refused(sheet, "from: {device: A, prot: B}\n", ":1: ");
    assert_refused(sheet, "from: {device: A, port: B}\n", "'to'");
    assert_refused(sheet, "from: {device: A, port: B}\nto: {device: C, port: D}", "need first_row");
    g_auto(Recording) design = plan_of(P2P "gpu-1,2,leaf-1,1\n", "speed: Tempo");
    assert_contains(recording_notes(&design), "the mapped column 'Tempo' is not there");
}

TEST(contradictions_name_both_lines)
{
    assert_refused(P2P "gpu-1,mlx5_0,leaf-1,34\n\ngpu-2,mlx5_0,LEAF-1,1/17/2\n", NULL,
                   ":4: leaf-1 port 34 is used twice: here for gpu-2 mlx5_0, and on line 2 for "
                   "gpu-1 mlx5_0");
    assert_refused(P2P "leaf-1,3,leaf-1,3\n", NULL, ":2: leaf-1 port 3 is cabled to itself");
    g_auto(Recording) design = plan_of(P2P "gpu-1,mlx5_0,leaf-1,1\n", NULL);
    assert_contains(add_plan(&design, P2P "gpu-1,mlx5_0,leaf-2,1\n", NULL), "in an earlier plan");
}

TEST(bad_cells_name_their_cause)
{
    assert_refused(P2P "leaf-1,Prot 3,spine-1,1\n", NULL, ":2: 'Prot 3' is not a port of switch");
    assert_refused(P2P "leaf-1,300,spine-1,1\n", NULL, ":2: '300' is not a port");
    assert_refused(P2P "leaf-1,2002-01-17,spine-1,1\n", NULL, "is a date");
    assert_refused(P2P "leaf-1,1/17/2002,spine-1,1\n", NULL, "is a date");
    assert_refused(P2P "leaf-1,1,spine-1", NULL, ":2: switch 'spine-1' is given no port");
    assert_refused(P2P "leaf-1,1,Quantum Mellanox Technologies,40\n", NULL, "a factory name");
    assert_refused("MTS3600 a\n P1 -> MTS3600 b P1\n P2 -> MTS3600 b L1/P1\n", NULL,
                   ":3: 'L1/P1' is not a port of a chip");
    assert_refused("MTS3600 a\n P1 -> MTS3600 b P1\n P2 -> b\n", NULL, ":3: this is neither");
}

TEST(half_rows_are_noted_and_link_nothing)
{
    g_auto(Recording) sheet = plan_of(P2P "leaf-1,1,spine-1,1\nleaf-1,2,spare,\nleaf-1,3", NULL);
    assert_int_equal(sheet.snapshot->topology->port_count, 2);
    assert_contains(recording_notes(&sheet), "cut off (line 3 and 4)");
    g_auto(Recording) topo = plan_of("MTS3600 a\n P1 -> MTS3600 b P1\n P2 -4", NULL);
    assert_int_equal(topo.snapshot->topology->port_count, 2);
    assert_contains(recording_notes(&topo), "cut off");
}

static unsigned count_matching_cables(const Snapshot *plan, const Snapshot *fabric)
{
    g_autoptr(Match) match = match_new(plan->topology, fabric->topology);
    match_by_guid(match);
    match_by_name(match);
    unsigned count = 0;
    for (PortId port = 0; port < plan->topology->port_count; port++) {
        PortId found = match_port(match, port);
        count += topology_starts_cable(plan->topology, port) && found != NO_ID &&
                 topology_is_cabled(fabric->topology, found) &&
                 fabric->topology->ports[found].peer ==
                     match_port(match, plan->topology->ports[port].peer);
    }
    return count;
}

static Recording written_and_read(const Snapshot *snapshot)
{
    g_autoptr(GString) sheet = g_string_new(NULL);
    design_sheet_write(snapshot, sheet);
    return plan_of(sheet->str, NULL);
}

static void assert_reads_back(const Snapshot *snapshot)
{
    g_auto(Recording) back = written_and_read(snapshot);
    Census before = topology_census(snapshot->topology);
    Census after = topology_census(back.snapshot->topology);
    assert_int_equal(after.switches, before.switches);
    assert_int_equal(after.adapters, before.adapters);
    assert_int_equal(count_matching_cables(back.snapshot, snapshot), before.links);
    assert_string_equal(recording_notes(&back), "");
}

TEST(a_written_sheet_reads_back)
{
    g_autoptr(Snapshot) preset = design_of("h100-ndr", 64);
    assert_reads_back(preset);
    g_auto(Recording) back = written_and_read(preset);
    assert_true(snapshot_link_gbps(back.snapshot, 0) == 400);
    g_auto(Recording) odd = plan_of("A-Node,A-Port,A-Type,A-GUID,Z-Node,Z-Port,Z-Type,Z-GUID\n"
                                    "\"'=gpu,1\",2,adapter,,,1,switch,0xa1\n"
                                    "twin,1,adapter,0xb1,,2,switch,0xa1\n"
                                    "twin,1,adapter,0xb2,big/L01/U2,2,switch,\n"
                                    "spare,1,adapter,0xb3,twin,2,switch,\n",
                                    NULL);
    assert_int_equal(odd.snapshot->topology->node_count, 7);
    assert_reads_back(odd.snapshot);
}

TEST(real_dumps_read_back_from_their_sheets)
{
    static const char *const DUMPS[] = {"loginoff.txt", "ufm-small.txt", "sat11-hdr-putty.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(DUMPS); i++) {
        g_auto(Recording) dump =
            recording_of(corpus_file_text(words_intern("ibnetdiscover/%s", DUMPS[i])));
        assert_reads_back(dump.snapshot);
    }
}

TEST(the_sat11_plans_match_their_dump)
{
    g_auto(Recording) design =
        plan_of(corpus_file_text("cabling-plan/sat11-switch-to-host.ndt"), NULL);
    assert_int_equal(recording_counted(&design, "cables"), 2221);
    assert_null(
        add_plan(&design, corpus_file_text("cabling-plan/sat11-switch-to-switch.ndt"), NULL));
    assert_int_equal(recording_counted(&design, "rows"), 2221 + 6390);
    assert_int_equal(recording_counted(&design, "cables"), 5416);
    g_auto(Recording) dump = recording_of(corpus_file_text("ibnetdiscover/sat11-hdr-putty.txt"));
    assert_int_equal(count_matching_cables(design.snapshot, dump.snapshot), 5416);
}

TEST(the_dsm07_sheets_make_forty_hosts)
{
    g_auto(Recording) design =
        plan_of(corpus_file_text("cabling-plan/dsm07-host-to-switch.csv"), NULL);
    const Topology *topology = design.snapshot->topology;
    assert_int_equal(recording_counted(&design, "cables"), 320);
    assert_null(
        add_plan(&design, corpus_file_text("cabling-plan/dsm07-switch-to-switch.csv"), NULL));
    assert_int_equal(recording_counted(&design, "cables"), 320 + 400);
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_ADAPTER)
            g_hash_table_add(hosts, (gpointer)topology->nodes[node].name.host);
    assert_int_equal(g_hash_table_size(hosts), 40);
    assert_int_equal(topology_census(topology).adapters, 320);
    for (PortId port = 0; port < topology->port_count; port++)
        assert_true(snapshot_link_gbps(design.snapshot, port) == 200);
    assert_reads_back(design.snapshot);
}

TEST(the_ibdm_example_is_a_fat_tree)
{
    g_auto(Recording) design = plan_of(corpus_file_text("ibdm-topo/demo-network.topo"), NULL);
    assert_int_equal(recording_counted(&design, "rows"), 384);
    Census census = topology_census(design.snapshot->topology);
    assert_memory_equal(&census, (&(Census){.switches = 17, .adapters = 128, .links = 256}),
                        sizeof census);
    assert_int_equal(snapshot_number(design.snapshot, FIELD_SPEED, 0), SPEED_DDR);
}

RUN_TESTS(cmocka_unit_test(the_usual_sheets_give_the_same_design),
          cmocka_unit_test(director_blades_are_chips),
          cmocka_unit_test(hosts_are_told_from_switches),
          cmocka_unit_test(a_name_that_racks_share_is_several_hosts),
          cmocka_unit_test(a_rate_is_set_only_as_far_as_it_is_stated),
          cmocka_unit_test(a_mapping_covers_unusual_sheets),
          cmocka_unit_test(contradictions_name_both_lines),
          cmocka_unit_test(bad_cells_name_their_cause),
          cmocka_unit_test(half_rows_are_noted_and_link_nothing),
          cmocka_unit_test(a_written_sheet_reads_back),
          cmocka_unit_test(real_dumps_read_back_from_their_sheets),
          cmocka_unit_test(the_sat11_plans_match_their_dump),
          cmocka_unit_test(the_dsm07_sheets_make_forty_hosts),
          cmocka_unit_test(the_ibdm_example_is_a_fat_tree))
