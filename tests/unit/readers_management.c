/* What the subnet manager and UFM keep: routes, configuration, names and exports. */
#include "models/base/words.h"
#include "tests/support/recordings.h"

#define TABLES fixture_text("ibsim/dump_fts.txt")
#define OPENSM fixture_text("written/opensm.conf")
#define BER fixture_text("written/ber.csv")
#define TELEMETRY fixture_text("written/ufm-telemetry.csv")
#define LINKS fixture_text("written/ufm-links.json")

TEST(forwarding_tables_have_hex_lids_and_decimal_ports)
{
    g_auto(Recording) tables = recording_of(TABLES);
    assert_contains(recording_facts(&tables),
                    "switch a00000000002 'leaf-1' switch_lid=2 forwarding_table=ff050005010205\n");
    assert_int_equal(recording_counted(&tables, "routes"), 18);
    assert_reads_as(fixture_text("ibsim/dump_fts-n.txt"), recording_facts(&tables));
    assert_reads_as("Unicast lids [0x0-0xb] of switch Lid 2 guid 0xa1 (leaf (old)):\n"
                    "0x0001 010 : (Switch portguid 0xa2: 'spine')\n"
                    "0x000a 019 : (Channel Adapter portguid 0xb1: 'gpu')\n"
                    "2 valid lids dumped\n",
                    "fabric\nswitch a1 'leaf (old)' switch_lid=2 "
                    "forwarding_table=ff0affffffffffffffff13ff\n");
}

TEST(a_table_with_a_row_missing_is_not_used)
{
    const char *text = text_edited(TABLES, "^0x0005 002.*\n", "");
    assert_reads(text, "'leaf-1'\n");
    assert_notes(text, "1 forwarding table cut off or trimmed");
}

TEST(opensm_conf_gives_its_options_and_never_its_keys)
{
    assert_reads_as(OPENSM, "fabric routing_engines=ar_updn,ftree configured_sm_priority=14 "
                            "configured_lmc=0 "
                            "configured_sl_to_vl=0,1,2,3,0,1,2,3,0,1,2,3,0,1,2,15\n");
    assert_reads(text_edited(OPENSM, "qos TRUE", "qos FALSE"), "configured_lmc=0\n");
    assert_reads(text_edited(OPENSM, "ar_updn, ftree", "(null)"), "fabric configured_sm_priority");
    assert_string_equal(recording_refusal(text_edited(OPENSM, "lmc 0", "lmc 0 m_key 0x5ec2e7")),
                        "sample:8: this is not a value that OpenSM takes for the option");
}

TEST(partitions_of_one_key_add_up)
{
    const char *text = fixture_text("written/partitions.conf");
    assert_reads_as(text, "fabric partitions=0001 0000b00000000011=full 0000b00000000021=limited "
                          "ALL_SWITCHES=full\n7fff ALL=limited SELF=full\n");
    assert_reads_as(text_edited(text, ";\\n\\z", ""), "fabric\n");
    assert_reads_as("spare=0x2 : NONE ;\nDefault=0x7fff : ALL ;\n",
                    "fabric partitions=0002\n7fff ALL=limited\n");
    assert_notes(text_edited(text, ";\\n\\z", ""), "cut off");
    assert_contains(recording_refusal(text_edited(text, "0xb0+21", "gpu-2")), "sample:6:");
}

TEST(a_name_map_keeps_each_first_name)
{
    static const char *const NAMES[] = {"spine-1", "leaf-1 (rack #4)", "leaf-2"};
    g_auto(Recording) map = recording_of(fixture_text("written/node-name-map"));
    assert_string_equal(recording_facts(&map), "fabric names=3\n");
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        assert_ptr_equal(g_hash_table_lookup(map.names, GSIZE_TO_POINTER(0xa00000000001 + i)),
                         words_keep(NAMES[i]));
}

TEST(ufm_ports_link_only_while_they_are_up)
{
    assert_reads_as(fixture_text("written/ufm-ports.json"),
                    "fabric\n"
                    "switch a00000000002 'leaf-1' switch_lid=7\n"
                    "  1 up to b00000000011/1 width=4 speed=NDR logical_state=4 mtu_bytes=4096\n"
                    "  2 down logical_state=1\n"
                    "adapter 0 'gpu-1:mlx5_0'\n"
                    "  1 up guid=b00000000011 to a00000000002/1 port_lid=647 width=4 speed=NDR\n");
}

TEST(ufm_links_name_the_port_and_not_its_host)
{
    assert_reads_as(LINKS, "fabric\n"
                           "adapter 0 'gpu-1 mlx5_3'\n"
                           "  1 up guid=b00000000041 to a00000000002/9 width=2 module_part=SR8-1 "
                           "module_serial=SAMPLE0005\n"
                           "switch a00000000002 'leaf-1'\n"
                           "  9 up to b00000000041/1 width=2\n");
    assert_notes(text_edited(LINKS, "resources\": 1", "resources\": 50"), "1 of UFM's 50 records");
}

TEST(ufm_systems_give_firmware)
{
    assert_reads_as(fixture_text("written/ufm-systems.json"),
                    "fabric\n"
                    "switch a00000000002 'leaf-1' firmware=31.2012.1024 psid=MT_0000000579 "
                    "chip_temperature_c=47\n"
                    "  1 unread\n"
                    "adapter 0 '' firmware=28.39.1002\n"
                    "  1 unread guid=b00000000011\n"
                    "adapter 0 ''\n"
                    "  1 unread guid=b00000000041\n");
}

TEST(bad_json_is_named_and_not_quoted)
{
    assert_string_equal(recording_refusal(text_edited(LINKS, "\"IB_2x\"", "secret")),
                        "sample:3: this is not valid JSON");
    assert_contains(recording_refusal(text_edited(LINKS, "\\n\\z", "[{\"guid\": \"a1\"}]\n")),
                    "sample:6: a second reply starts here");
    assert_reads(text_edited(LINKS, "\\n\\z", "[ops@head ~]$ "), "9 up to");
}

TEST(a_blank_ber_is_unknown_and_the_sentinel_is_zero)
{
    assert_reads_as(BER,
                    "fabric\n"
                    "device b00000000010 'gpu-1 mlx5_0'\n"
                    "  1 unread peer_name=leaf-1 raw_ber=2.5e-08 effective_ber=3e-13 symbol_ber=0\n"
                    "device a00000000002 'leaf-1'\n"
                    "  12 unread raw_ber=2e-05 symbol_ber=0\n");
    assert_contains(recording_refusal(text_edited(BER, "0xb0+10", "1.94E+14")),
                    "sample:2: this row needs a node GUID in hex");
}

TEST(a_sheet_survives_a_spreadsheet)
{
    g_auto(Recording) clean = recording_of(BER);
    const char *semicolons = text_edited(BER, ",", ";");
    const char *const saved[] = {
        semicolons,
        text_edited(semicolons, "\\.", ","),
        text_edited(BER, ",", "\t"),
        text_edited(BER, "[^,\\n]+", "\"\\0\""),
        text_edited(BER, "\\A", "BER export,,,,,,\n,,,,,,\n"),
        text_edited(BER, "\\z", ",,,,,,\nTotal,,2 ports\n"),
        text_edited(BER, "\\A.*", "\\U\\0"),
        text_edited(BER, "NodeGUID,PortNumber", "node_guid, Port Number "),
        text_edited(BER, "^0x", "0000"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(saved); i++)
        assert_reads_as(saved[i], recording_facts(&clean));
}

TEST(telemetry_keeps_a_saturated_counter_beside_its_empty_twin)
{
    assert_reads_as(TELEMETRY, "fabric 2026-10-08T09:30:00Z\n"
                               "device a00000000002 ''\n"
                               "  5 up symbol_errors=65535 link_downed=102 "
                               "rcv_errors=18446744073709551576 symbol_ber=1e-15 "
                               "module_temperature_c=61\n"
                               "  6 down symbol_errors=0 link_downed=0\n");
}

TEST(telemetry_is_dated_in_any_spelling_that_is_clear)
{
    static const char *const TIMES[] = {"1791451800", "1791451800000", "2026-10-08 09:30:00",
                                        "2026-10-08T11:30:00+02:00", "8 Oct 2026 09:30"};
    for (size_t i = 0; i < G_N_ELEMENTS(TIMES); i++)
        assert_reads(text_edited(TELEMETRY, "^\\d+", TIMES[i]), "fabric 2026-10-08T09:30:00Z\n");
    assert_notes(text_edited(TELEMETRY, "^\\d+", "08/10/2026"),
                 "day cannot be told from its month");

    const char *polls =
        text_edited(TELEMETRY, "\\z", "1791450000,0xa00000000002,5,2,1,1,1,0,1,1\n");
    assert_reads(polls, "5 up symbol_errors=65535 ");
    assert_notes(polls, "only its latest is used");
}

TEST(counts_are_read_as_spreadsheets_show_them)
{
    g_auto(Recording) clean = recording_of(TELEMETRY);
    static const char *const SHOWN[] = {"65535.0", "\"65,535\"", "65.535", "65 535", "6.5535E+4"};
    for (size_t i = 0; i < G_N_ELEMENTS(SHOWN); i++)
        assert_reads_as(text_edited(TELEMETRY, "65535", SHOWN[i]), recording_facts(&clean));
    assert_reads_as(text_edited(TELEMETRY, ",5,5,", ",5.0,5.0,"), recording_facts(&clean));
    static const char *const UNCLEAR[] = {"1.000", "#REF!", "6.5", "-3"};
    for (size_t i = 0; i < G_N_ELEMENTS(UNCLEAR); i++) {
        const char *text = text_edited(TELEMETRY, ",102,", words_intern(",%s,", UNCLEAR[i]));
        assert_reads(text, "symbol_errors=65535 rcv_errors=");
        assert_notes(text, "in 1 row a reading is no plain number, and is not used (line 2)");
    }
}

TEST(opensm_log_gives_the_engine_that_last_ran)
{
    const char *log = fixture_text("written/opensm.log");
    assert_reads_as(log, "fabric active_routing=minhop\n");
    assert_reads_as(text_edited(log, "^.*minhop.*\n", ""), "fabric active_routing=ftree\n");
    assert_reads_as(text_edited(log, "^.*tables configured.*\n", ""), "fabric\n");
}

RUN_TESTS(cmocka_unit_test(forwarding_tables_have_hex_lids_and_decimal_ports),
          cmocka_unit_test(a_table_with_a_row_missing_is_not_used),
          cmocka_unit_test(opensm_conf_gives_its_options_and_never_its_keys),
          cmocka_unit_test(partitions_of_one_key_add_up),
          cmocka_unit_test(a_name_map_keeps_each_first_name),
          cmocka_unit_test(ufm_ports_link_only_while_they_are_up),
          cmocka_unit_test(ufm_links_name_the_port_and_not_its_host),
          cmocka_unit_test(ufm_systems_give_firmware),
          cmocka_unit_test(bad_json_is_named_and_not_quoted),
          cmocka_unit_test(a_blank_ber_is_unknown_and_the_sentinel_is_zero),
          cmocka_unit_test(a_sheet_survives_a_spreadsheet),
          cmocka_unit_test(counts_are_read_as_spreadsheets_show_them),
          cmocka_unit_test(opensm_log_gives_the_engine_that_last_ran),
          cmocka_unit_test(telemetry_keeps_a_saturated_counter_beside_its_empty_twin),
          cmocka_unit_test(telemetry_is_dated_in_any_spelling_that_is_clear))
