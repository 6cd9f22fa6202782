/* Ethernet devices' outputs, joined as the intake joins them; and damaged, one at a time. */
#include "models/base/words.h"
#include "replay/designs/panel.h"
#include "replay/intake/sources.h"
#include "tests/support/recordings.h"

static const char *const SAMPLES[] = {
    "leaf-1.config_db.json",    "leaf-1.appl_db.json",     "leaf-1.state_db.json",
    "leaf-1.counters_db.json",  "leaf-1.system.txt",       "leaf-1.version.txt",
    "leaf-1.eeprom.txt",        "leaf-1.tables.txt",       "leaf-1.pg_profile.ini",
    "leaf-1.port_config.ini",   "gpu-1.lldpctl.txt",       "gpu-1.show_gids.txt",
    "gpu-1.sysfs.txt",          "gpu-1.ethtool.txt",       "gpu-1.ethtool-S-eth2.txt",
    "gpu-1.ethtool-m-eth2.txt", "gpu-1.mlnx_qos-eth2.txt", "gpu-1.rdma.txt",
    "spine-1.lldp.json",        "spine-1.sysfs.txt",       "spine-2.lldp.json",
    "spine-2.status.json",      "spine-2.transceivers.txt"};

static const char *sample_text(const char *name)
{
    return fixture_text(words_intern("ethernet/%s", name));
}

static void handed_clear(gpointer file)
{
    g_bytes_unref(((HandedFile *)file)->bytes);
}

/* All samples, each in its device's folder, with `length` bytes of `text` in place of `changed`. */
static Evidence *site_with(const char *changed, const char *text, size_t length)
{
    g_autoptr(GArray) handed = g_array_new(FALSE, FALSE, sizeof(HandedFile));
    g_array_set_clear_func(handed, handed_clear);
    for (size_t i = 0; i < G_N_ELEMENTS(SAMPLES); i++) {
        const char *own = g_strcmp0(SAMPLES[i], changed) == 0 ? text : sample_text(SAMPLES[i]);
        int device = (int)strcspn(SAMPLES[i], ".");
        HandedFile file = {words_intern("%.*s/%s", device, SAMPLES[i], SAMPLES[i] + device + 1),
                           g_bytes_new(own, own == text ? length : strlen(own))};
        g_array_append_val(handed, file);
    }
    Evidence *evidence = evidence_new();
    REQUIRE(sources_read(&(SourcePaths){.handed = handed}, evidence, NULL) && evidence->latest);
    return evidence;
}

static const char *facts_with(const char *changed, const char *text)
{
    g_autoptr(Evidence) evidence = site_with(changed, text, text ? strlen(text) : 0);
    return recording_facts(&(Recording){.snapshot = evidence->latest});
}

static void assert_holds(const char *facts, const char *part)
{
    if (!strstr(facts, part))
        fail_msg("'%s' is not in\n%s", part, facts);
}

TEST(a_site_of_three_systems_is_one_fabric)
{
    g_autoptr(Evidence) evidence = site_with(NULL, NULL, 0);
    FOR_EACH (const SourceFile, file, evidence->files) {
        assert_null(file->skipped);
        for (unsigned i = 0; i < file->count_count; i++)
            assert_string_not_equal(file->counts[i].name, "lines_not_understood");
    }
    assert_string_equal(facts_with(NULL, NULL), sample_text("facts.txt"));
}

TEST(status_tables_and_driver_listings_add_to_a_port)
{
    const char *facts = facts_with("leaf-1.port_config.ini",
                                   " Interface        Lanes  Speed   MTU   FEC  Alias  Oper\n"
                                   "----------  -----------  -----  ----  ----  -----  ----\n"
                                   "Ethernet20  20,21,22,23   100G  1500    rs  etp3b    up\n");
    assert_holds(facts, "6 up guid=20000000100 width=4 speed=EDR fec=2 frame_bytes=1500");
    facts = facts_with("gpu-1.sysfs.txt", "$ ethtool -i eth2\ndriver: mlx5_core\n"
                                          "firmware-version: 28.1.2 (MT_0000000001)\n");
    assert_holds(facts, "'gpu-1 mlx5_0' firmware=28.1.2 psid=MT_0000000001");
}

TEST(a_roce_run_has_the_addresses_of_its_ends)
{
    g_auto(Recording) recording =
        recording_of(" RDMA_Write BW Test\n Link type       : Ethernet\n"
                     " local address: LID 0000 QPN 0x01\n"
                     " GID: 00:00:00:00:00:00:00:00:00:00:255:255:10:02:00:01\n"
                     " remote address: LID 0000 QPN 0x02\n"
                     " GID: 00:00:00:00:00:00:00:00:00:00:255:255:10:02:00:200\n"
                     " #bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps]\n"
                     " 65536 1000 390.1 390.0 0.7\n");
    assert_true(probe_at(recording.probes, 0)->pair.from_lid == 0x0a020001);
    assert_true(probe_at(recording.probes, 0)->pair.to_lid == 0x0a0200c8);
}

TEST(a_switch_that_was_not_read_whole_is_a_gap)
{
    const char *all_down =
        text_edited(sample_text("leaf-1.port_config.ini"), "^Ethernet20.*\n", "");
    assert_holds(facts_with("leaf-1.port_config.ini", all_down), "whole_fabric=1");
    assert_holds(facts_with(NULL, NULL), "whole_fabric=0");
}

TEST(a_neighbour_that_the_far_end_denies_is_no_link)
{
    const char *text = text_edited(sample_text("gpu-1.lldpctl.txt"), "swp3", "etp2a");
    text = text_edited(text, "front-1", "leaf-1");
    g_autoptr(Evidence) evidence = site_with("gpu-1.lldpctl.txt", text, strlen(text));
    const char *facts = recording_facts(&(Recording){.snapshot = evidence->latest});
    assert_holds(facts, "3 up guid=20000000100 to 20000000200/2");
    assert_holds(facts, "'gpu-1 eth0' collected=1 configured_gid_index=3\n  1 up\n");
    assert_holds(recording_notes(&(Recording){.notes = evidence->notes}),
                 "Left out 1 LLDP neighbour that the far end denies");
}

static const char *numbers_of(const char *names)
{
    g_autoptr(Panels) panels = panels_new();
    g_auto(GStrv) ports = g_strsplit(names, " ", -1);
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (char **port = ports; *port; port++)
        panels_learn(panels, NULL, (PanelPort){words_keep(*port), NULL, -1, 0});
    for (char **port = ports; *port; port++)
        g_string_append_printf(numbers, " %u",
                               panels_place(panels, NULL, words_keep(*port)).number);
    return words_keep(numbers->str + 1);
}

TEST(ports_are_numbered_by_the_panel)
{
    assert_string_equal(numbers_of("swp1s1 etp1b Ethernet4 Ethernet1/5"), "2 2 2 2");
    assert_string_equal(numbers_of("swp1 swp2 swp32"), "1 2 32");
    assert_string_equal(numbers_of("swp1 swp2 swp3s3"), "1 5 12");
    assert_string_equal(numbers_of("swp1s2 swp1s3 swp64s1 swp65"), "254 253 128 129");
    assert_string_equal(numbers_of("Ethernet1 Ethernet2 Ethernet48"), "1 2 48");
    assert_string_equal(numbers_of("Ethernet1/1 Ethernet1/17"), "1 17");
    assert_string_equal(numbers_of("HundredGigE1/0/9 HundredGigE2/0/9"), "9 254");
}

TEST(files_as_people_save_them_give_the_clean_result)
{
    const char *clean = facts_with(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SAMPLES); i++) {
        const char *text = sample_text(SAMPLES[i]);
        int device = (int)strcspn(SAMPLES[i], ".");
        const char *const saved[] = {
            words_intern("\xef\xbb\xbf%s", text),
            text_edited(text, "\n", "\r\n"),
            text_edited(text, "\n", "  \n"),
            words_intern("$ cat file\n%s$ ", text),
            words_intern("admin@%.*s:~$ sudo ./collect\n%s", device, SAMPLES[i], text),
            words_intern("%.*s#show it\n%s", device, SAMPLES[i], text)};
        for (size_t way = 0; way < G_N_ELEMENTS(saved); way++)
            if (facts_with(SAMPLES[i], saved[way]) != clean)
                fail_msg("%s, saved in way %zu, gives\n%s", SAMPLES[i], way,
                         facts_with(SAMPLES[i], saved[way]));
    }
}

static PortId same_port(const Topology *part, PortId port, const Topology *whole)
{
    for (PortId other = 0; other < whole->port_count; other++)
        if (whole->ports[other].name == part->ports[port].name &&
            topology_owner(whole, other)->name.host == topology_owner(part, port)->name.host)
            return other;
    return NO_ID;
}

/* A count that several lines add up to may fall short. */
static const char *false_reading(const Snapshot *part, PortId port, const Snapshot *whole,
                                 PortId other)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        Scope scope = FIELDS[field].scope;
        for (unsigned lane = 0; scope != SCOPE_FABRIC && lane < LANES; lane++) {
            size_t rows[] = {part->topology->ports[port].node, whole->topology->ports[other].node};
            if (scope != SCOPE_NODE) {
                rows[0] = scope == SCOPE_PORT ? port : lane_row(port, lane);
                rows[1] = scope == SCOPE_PORT ? other : lane_row(other, lane);
            }
            uint64_t value = snapshot_number(part, field, rows[0]);
            uint64_t truth = snapshot_number(whole, field, rows[1]);
            if (snapshot_known(part, field, rows[0]) &&
                (!snapshot_known(whole, field, rows[1]) ||
                 (FIELDS[field].type == TYPE_COUNTER ? value > truth : value != truth)))
                return FIELDS[field].name;
        }
    }
    return NULL;
}

static const char *false_claim(const Snapshot *part, const Snapshot *whole)
{
    const char *fault = NULL;
    for (PortId port = 0; !fault && port < part->topology->port_count; port++) {
        PortId other = same_port(part->topology, port, whole->topology);
        PortId peer = part->topology->ports[port].peer;
        if (other == NO_ID) /* it goes by an alias, for want of the table that gives its name */
            continue;
        fault = peer != NO_ID && whole->topology->ports[other].peer == NO_ID
                    ? "link"
                    : false_reading(part, port, whole, other);
    }
    return fault;
}

TEST(a_file_cut_at_any_byte_says_nothing_false)
{
    g_autoptr(Evidence) whole = site_with(NULL, NULL, 0);
    unsigned faults = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(SAMPLES); i++) {
        const char *text = sample_text(SAMPLES[i]);
        /* JSON that is cut off is refused whole, wherever the cut is. */
        size_t step = *text == '{' ? strlen(text) / 7 : 1;
        for (size_t length = 0; length < strlen(text); length += step) {
            g_autoptr(Evidence) part = site_with(SAMPLES[i], text, length);
            const char *fault = false_claim(part->latest, whole->latest);
            if (fault)
                print_error("%s cut at byte %zu: wrong %s\n", SAMPLES[i], length, fault);
            faults += fault != NULL;
        }
    }
    assert_int_equal(faults, 0);
}

TEST(a_garbled_file_is_read_or_skipped_and_no_secret_is_shown)
{
    static const char *const PIECES[] = {"\n", " ", "0", "99999999999999999999", "\"", ":", ",",
                                         "/",  "|", "-", "\nsnmp hunter2\n"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(SAMPLES); i++)
        for (unsigned round = 0; round < 60; round++) {
            g_autoptr(GString) text = g_string_new(sample_text(SAMPLES[i]));
            gssize at = g_rand_int_range(random, 0, (gint32)text->len);
            gssize span = g_rand_int_range(random, 0, round % 2 ? 3 : 90);
            g_string_erase(text, at, MIN(span, (gssize)text->len - at));
            g_string_insert(text, at, PIECES[round % G_N_ELEMENTS(PIECES)]);
            g_autoptr(Evidence) evidence = site_with(SAMPLES[i], text->str, text->len);
            FOR_EACH_POINTER (const char, note, evidence->notes)
                assert_null(strstr(note, "hunter2"));
            FOR_EACH (const SourceFile, file, evidence->files) {
                assert_true(file->format || file->skipped);
                assert_false(file->skipped && strstr(file->skipped, "hunter2"));
            }
        }
}

RUN_TESTS(cmocka_unit_test(a_site_of_three_systems_is_one_fabric),
          cmocka_unit_test(status_tables_and_driver_listings_add_to_a_port),
          cmocka_unit_test(a_roce_run_has_the_addresses_of_its_ends),
          cmocka_unit_test(a_switch_that_was_not_read_whole_is_a_gap),
          cmocka_unit_test(a_neighbour_that_the_far_end_denies_is_no_link),
          cmocka_unit_test(ports_are_numbered_by_the_panel),
          cmocka_unit_test(files_as_people_save_them_give_the_clean_result),
          cmocka_unit_test(a_file_cut_at_any_byte_says_nothing_false),
          cmocka_unit_test(a_garbled_file_is_read_or_skipped_and_no_secret_is_shown))
