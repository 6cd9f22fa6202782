#include "tests/support/recordings.h"

#include "models/base/words.h"
#include "replay/formats/ibdiagnet/db_csv.h"
#include "tests/support/snapshots.h"

#include <string.h>

#define DATED "fabric 2026-10-08T09:30:00Z"

static const char *const KINDS[] = {"db_csv", "net_dump", "net_dump_ext", "lst",
                                    "cables", "sm",       "pkey"};

static const char *small(const char *kind)
{
    return fixture_text(words_intern("ibdiagnet/small.%s", kind));
}

static const char *facts_of(const char *text)
{
    g_auto(Recording) recording = recording_of(text);
    return recording_facts(&recording);
}

static const char *written(const Snapshot *snapshot)
{
    g_autoptr(GString) text = g_string_new(NULL);
    write_db_csv(snapshot, text);
    return words_keep(text->str);
}

TEST(db_csv_gives_every_reading)
{
    assert_reads_as(
        small("db_csv"), DATED
        " whole_fabric=1 managers_listed=1\n"
        "switch a1 'MF0;leaf-1:MQM9700/U1' switch_lid=7 firmware=31.2012.1000 psid=MT_01 "
        "device_serial=SW001 device_part=MQM9700-NS2F uptime_s=86400 chip_temperature_c=61 "
        "failed_power_supplies=1 failed_fans=2 sm_state=3 sm_priority=14 adaptive_routing=0\n"
        "  1 up to b1/1 width=2 speed=NDR fec=14 logical_state=4 mtu_bytes=4096 "
        "symbol_errors=65535 link_downed=17 rcv_errors=65535 xmit_discards=70000 raw_ber=3e-09 "
        "effective_ber=0 medium=1 module_vendor=Acme module_part=OPT-8 module_serial=M001 "
        "module_temperature_c=51 rx_power_alarm_dbm=-6 rx_power_dbm=1.25,-2.5 bias_ma=7.5\n"
        "  2 down\n"
        "  3 down\n"
        "  4 up to a9/1 width=4 speed=NDR logical_state=4 mtu_bytes=4096\n"
        "adapter b0 'gpu-1 mlx5_0' firmware=2.42.0009 uptime_s=60\n"
        "  1 up guid=b1 to a1/1 port_lid=9 width=2 speed=NDR fec=14 logical_state=4 "
        "mtu_bytes=4096 pkeys=7fff,8012\n"
        "aggregation a9 'sharp-1'\n"
        "  1 up guid=a9 to a1/4 port_lid=8 width=4 speed=NDR logical_state=4 mtu_bytes=4096\n");
}

TEST(db_csv_survives_a_spreadsheet)
{
    const char *clean = small("db_csv");
    assert_reads_as(text_edited(clean, "^((START|END)_\\w+|)$", "\\1,,,"), facts_of(clean));
    assert_reads_as(text_edited(clean, ",", ";"), facts_of(clean));
    assert_reads_as(text_edited(clean, "^(Node.*)$", "\\U\\1"), facts_of(clean));
}

TEST(a_partial_run_is_not_the_whole_fabric)
{
    const char *scoped = text_edited(small("db_csv"), ",\"\"$", ",\"--scope rack7\"");
    assert_reads(scoped, DATED "\n");
    assert_null(strstr(facts_of(scoped), " down\n"));
    assert_reads(text_edited(small("db_csv"), ",\"\"$", ",\"--skip sm\""), "whole_fabric=1\n");
    assert_reads(text_edited(small("db_csv"), "^0xa1,1,0xb0,1\n", ""),
                 DATED " whole_fabric=0 managers_listed");
    for (size_t i = 1; i < G_N_ELEMENTS(KINDS); i++)
        assert_reads(text_edited(small(KINDS[i]), ": ibdiagnet$", "\\0 --scope r7"), DATED "\n");
}

TEST(broken_files_are_refused_with_the_line)
{
    static const char *const CASES[][4] = {
        {"db_csv", "^0xa1,4,0xa9,1", "0xa1,1,0xa9,1", ":38: another line links leaf-1 port 1"},
        {"db_csv", "^0xa1,4,0xa9,1", "0xa1,4,0xee,1", ":38: this row of LINKS names a node"},
        {"db_csv", "^0xa1,4,0xa9,1", "0xa1,4,0xa1,4", ":38: leaf-1 port 4 (1/2/2) is linked to"},
        {"db_csv", "\",4,2,", "\",999,2,", ":11: this row of NODES"},
        {"db_csv", "^END_PORTS\n", "", ":16: this section has no END_"},
        {"db_csv", "_AR_INFO", "_NODES", ":31: a second NODES section"},
        {"net_dump", ": 2 +: DOWN", ": x : DOWN", ":9: this is not a row"},
        {"lst", "PN:0b", "PN:0a", ":7: another line links"},
        {"lst", "PN:0b", "PN:ff", ":7: this is not a link"},
        {"cables", "Port=3", "Port=300", ":7: a heading with a valid port and GUID is needed"},
        {"sm", "guid=0xb1", "guid=", ":12: this manager has no valid"},
        {"pkey", "0x0012", "0x10012", ":6: this group has no valid PKey"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_contains(
            recording_refusal(text_edited(small(CASES[i][0]), CASES[i][1], CASES[i][2])),
            CASES[i][3]);
}

TEST(net_dump_finds_far_ports_by_label)
{
    assert_reads_as(small("net_dump"),
                    DATED " whole_fabric=1\n"
                          "switch a1 'MF0;leaf-1:MQM9700/U1' switch_lid=7\n"
                          "  1 up to b1/2 width=2 speed=NDR fec=14 logical_state=4 mtu_bytes=4096\n"
                          "  2 down\n"
                          "  3 up to a2/2 width=4 speed=HDR fec=13 logical_state=4 mtu_bytes=4096\n"
                          "switch a2 'MF0;spine-1:MQM8700/U1' switch_lid=3\n"
                          "  1 down\n"
                          "  2 up to a1/3 width=4 speed=HDR fec=13 logical_state=2 mtu_bytes=4096\n"
                          "adapter 0 'gpu-1 mlx5_0'\n"
                          "  2 up guid=b1 to a1/1 port_lid=9 width=2 speed=NDR\n");
    const char *silent = text_edited(small("net_dump"), ": 0xb1 .*", ": : : :");
    assert_reads(silent, DATED " whole_fabric=0\n");
    assert_reads(silent, "  1 up width=2");
}

TEST(net_dump_ext_tells_no_errors_from_not_measured)
{
    assert_reads_as(small("net_dump_ext"),
                    DATED " whole_fabric=1\n"
                          "switch a1 'MF0;leaf-1:MQM9700/U1' switch_lid=17\n"
                          "  1 up to b1/1 width=4 speed=NDR fec=7 logical_state=4 symbol_errors=0 "
                          "raw_ber=2e-08 effective_ber=0 symbol_ber=0 effective_errors=4\n"
                          "  2 down\n"
                          "adapter 0 'gpu-1 mlx5_0'\n"
                          "  1 up guid=b1 to a1/1 port_lid=9 width=4 speed=NDR fec=7 "
                          "logical_state=4\n");
}

TEST(lst_numbers_are_hex)
{
    assert_reads(small("lst"), DATED " whole_fabric=1\nadapter b0 'gpu-1 mlx5_0'\n"
                                     "  1 up guid=b1 to a1/10 port_lid=26 width=4 speed=NDR "
                                     "logical_state=4\nswitch a1 'leaf {new}' switch_lid=17\n");
    assert_reads(small("lst"), "  11 up to c1/1 width=2\n  12 down\n");
}

TEST(opensm_lst_is_whole_when_both_ends_are_listed)
{
    const char *once = text_edited(small("lst"), "^#.*\n", "");
    const char *twice = text_edited(once, "^(\\{ CA.*) (\\{ SW.*) (PHY.*)", "\\0\n\\2 \\1 \\3");
    assert_reads(twice, "fabric whole_fabric=1\n");
    assert_reads(words_intern("%sroot@ufm:~# ", twice), "fabric whole_fabric=1\n");
    assert_notes(once, "nothing shows whether");
    const char *cut = text_edited(twice, "^\\{ SW.*INI\n", "");
    assert_notes(cut, "cut off");
    assert_null(strstr(facts_of(cut), "down"));
}

TEST(cables_mend_unsigned_powers_and_skip_placeholders)
{
    assert_reads_as(small("cables"), DATED
                    "\nswitch a1 ''\n"
                    "  3 unread medium=1 module_vendor=Acme Optics module_part=OPT-8 "
                    "module_serial=M001 module_temperature_c=51 rx_power_alarm_dbm=-8 "
                    "rx_power_dbm=1,-40 tx_power_dbm=-3 bias_ma=7.5\n"
                    "device 0 ''\n"
                    "  1 unread guid=b1 medium=2 module_vendor=Acme Wire module_serial=C001\n");
}

TEST(managers_and_partitions_are_read)
{
    assert_reads_as(small("sm"), DATED " managers_listed=1\n"
                                       "switch a1 '' sm_state=3 sm_priority=14\n"
                                       "adapter 0 '' sm_state=2 sm_priority=1\n"
                                       "  2 unread guid=b1\n");
    assert_reads_as(small("pkey"), DATED "\nadapter 0 ''\n"
                                         "  1 unread guid=b1 pkeys=7fff,8012\n"
                                         "switch a1 ''\n");
}

TEST(captures_read_as_the_clean_file)
{
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        const char *clean = small(KINDS[i]);
        const char *saved = words_intern("\xef\xbb\xbfroot@ufm:~# cat file\r\n%sroot@ufm:~# ",
                                         text_edited(clean, "\n", "\r\n"));
        assert_reads_as(saved, facts_of(clean));
        g_auto(Recording) recording = recording_of(saved);
        assert_string_equal(recording_notes(&recording), "");
    }
}

/* Every word of the cut file's facts must be one of the whole file's, and every down port too. */
static void assert_invents_nothing(const Recording *cut, const char *whole)
{
    g_auto(GStrv) lines = g_strsplit(recording_facts(cut), "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_suffix(*line, " down"))
            assert_contains(whole, *line);
        g_auto(GStrv) words = g_strsplit(*line, " ", -1);
        for (char **word = words; *word; word++)
            if (strchr(*word, '=') && !g_str_has_prefix(*word, "guid=") &&
                !strstr(whole, words_intern("%s,", *word)) &&
                !strstr(whole, words_intern("%s ", *word)))
                assert_contains(whole, words_intern("%s\n", *word));
    }
}

TEST(a_file_cut_anywhere_says_so_and_invents_nothing)
{
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        const char *text = small(KINDS[i]);
        const char *whole = facts_of(text);
        const char *last = g_strrstr(text, i ? "# File closed" : "END_INDEX");
        unsigned read = 0;
        for (size_t length = 1; text + length <= last; length++) {
            g_autofree char *part = g_strndup(text, length);
            g_autoptr(TextFile) file = text_of(part);
            if (!reader_for(file))
                continue;
            g_auto(Recording) cut = recording_of(part);
            assert_contains(recording_notes(&cut), "cut off");
            assert_invents_nothing(&cut, whole);
            if (!strstr(part, "END_LINKS"))
                assert_false(snapshot_has(cut.snapshot, FIELD_WHOLE_FABRIC));
            read++;
        }
        assert_true(read > 100);
    }
}

TEST(a_garbled_file_is_read_or_refused_with_its_name)
{
    static const char MARKS[] = "\n ,:/\"{}0189fx-#";
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    unsigned refused = 0;
    for (unsigned round = 0; round < 2100; round++) {
        g_autofree char *text = g_strdup(small(KINDS[round % G_N_ELEMENTS(KINDS)]));
        for (unsigned i = 0; i <= round % 5; i++)
            text[g_rand_int(random) % strlen(text)] = MARKS[g_rand_int(random) % strlen(MARKS)];
        g_autoptr(TextFile) file = text_of(text);
        g_auto(Recording) recording = recording_new();
        g_autoptr(GError) error = NULL;
        if (!reader_for(file) || reader_for(file)->read(file, &recording, &error))
            continue;
        assert_true(g_str_has_prefix(error->message, file->path));
        refused++;
    }
    assert_true(refused > 100);
}

static void assert_reads_back(const Snapshot *snapshot)
{
    g_auto(Recording) back = recording_of(written(snapshot));
    assert_same_snapshot(snapshot, back.snapshot);
    assert_string_equal(recording_notes(&back), "");
}

TEST(db_csv_reads_back_and_holds_no_key)
{
    g_auto(Recording) whole = recording_of(small("db_csv"));
    snapshot_set_real(whole.snapshot, FIELD_SYMBOL_BER, 0, 1.25e-31);
    snapshot_set_text(whole.snapshot, FIELD_MODULE_VENDOR, 0, "Acme, Inc.");
    assert_reads_back(whole.snapshot);
    assert_null(strstr(written(whole.snapshot), "5ec2e7"));
    g_auto(Recording) part = recording_of(text_edited(small("db_csv"), "(?s)0xa1,4,0xa9.*", ""));
    assert_reads_back(part.snapshot);
}

TEST(a_twin_reads_back)
{
    g_autoptr(Case) subject = case_play("fabric: {preset: h100-ndr, nodes: 8}\n"
                                        "faults: [{kind: dark, count: 2}, {kind: half-width}]\n");
    assert_true(snapshot_has(subject->evidence->latest, FIELD_RX_POWER_DBM));
    g_autoptr(Snapshot) carried = snapshot_copy(subject->evidence->latest);
    const Field in_other_files[] = {FIELD_ROUTING_ENGINES, FIELD_ACTIVE_ROUTING, FIELD_PARTITIONS,
                                    FIELD_PKEYS,           FIELD_SL_TO_VL,       FIELD_UNANSWERED};
    for (size_t i = 0; i < G_N_ELEMENTS(in_other_files); i++)
        for (size_t row = 0; row < snapshot_rows(carried, in_other_files[i]); row++)
            snapshot_forget(carried, in_other_files[i], row);
    assert_reads_back(carried);
}

TEST(the_index_points_at_each_section)
{
    g_auto(Recording) recording = recording_of(small("db_csv"));
    const char *text = written(recording.snapshot);
    const char *index = text + strtoul(strchr(text, ':') + 1, NULL, 10);
    assert_true(g_str_has_prefix(index, "START_INDEX_TABLE\n"));
    const char *links = text + strtoul(strstr(index, "\nLINKS,") + strlen("\nLINKS,"), NULL, 10);
    assert_true(g_str_has_prefix(links, "NodeGuid1,"));
}

RUN_TESTS(cmocka_unit_test(db_csv_gives_every_reading),
          cmocka_unit_test(db_csv_survives_a_spreadsheet),
          cmocka_unit_test(a_partial_run_is_not_the_whole_fabric),
          cmocka_unit_test(broken_files_are_refused_with_the_line),
          cmocka_unit_test(net_dump_finds_far_ports_by_label),
          cmocka_unit_test(net_dump_ext_tells_no_errors_from_not_measured),
          cmocka_unit_test(lst_numbers_are_hex),
          cmocka_unit_test(opensm_lst_is_whole_when_both_ends_are_listed),
          cmocka_unit_test(cables_mend_unsigned_powers_and_skip_placeholders),
          cmocka_unit_test(managers_and_partitions_are_read),
          cmocka_unit_test(captures_read_as_the_clean_file),
          cmocka_unit_test(a_file_cut_anywhere_says_so_and_invents_nothing),
          cmocka_unit_test(a_garbled_file_is_read_or_refused_with_its_name),
          cmocka_unit_test(db_csv_reads_back_and_holds_no_key), cmocka_unit_test(a_twin_reads_back),
          cmocka_unit_test(the_index_points_at_each_section))
