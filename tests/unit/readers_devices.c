/* The tools that ask ports and devices: counters, adapters, switches' health and modules. */
#include "tests/support/recordings.h"

#define ERRORS fixture_text("ibsim/ibqueryerrors.txt")
#define IBSTAT fixture_text("written/ibstat.txt")
#define IBSWINFO fixture_text("written/ibswinfo.txt")
#define MLXLINK fixture_text("written/mlxlink.txt")

TEST(ibqueryerrors_speaks_only_of_the_ports_it_lists)
{
    assert_reads_as(ERRORS, "fabric\n"
                            "adapter 0 'gpu-3 mlx5_0'\n"
                            "  1 unread guid=b00000000031 symbol_errors=0 link_recoveries=0 "
                            "link_downed=0 rcv_errors=12 xmit_discards=0\n"
                            "switch a00000000002 'leaf-1'\n"
                            "  5 unread symbol_errors=65535 link_recoveries=0 link_downed=3 "
                            "rcv_errors=0 xmit_discards=0\n");
    assert_reads_as("## Summary: 6 nodes checked, 0 bad nodes found\n", "fabric\n");
    assert_notes(text_edited(ERRORS, "^(?=## Suppressed)", "##   2 PMA query failures\n"),
                 "not every port answered");
}

TEST(a_hidden_counter_is_not_zero)
{
    const char *text = text_edited(ERRORS, "Suppressed:", "Suppressed: PortXmitDiscards");
    text = text_edited(text, "Thresholds:", "Thresholds: [LinkDownedCounter = 2][RcvErrors = 0]");
    assert_reads(text, "symbol_errors=0 link_recoveries=0 rcv_errors=12\n");
    assert_reads(text, "link_downed=3 rcv_errors=0\n");
}

TEST(ibqueryerrors_gives_data_counters_and_links)
{
    const char *text = fixture_text("ibsim/ibqueryerrors-r.txt");
    assert_reads(text, "  5 up width=4 speed=EDR logical_state=4 peer_name=spine-1 ");
    assert_reads(fixture_text("ibsim/ibqueryerrors-counters.txt"), "  1 unread xmit_words=");
    assert_reads("Errors for 0xa1 \"leaf-1\"\n"
                 "GUID 0xa1 port 9: [XmtData == 7 (  infPB)] [Novel == 1] [RcvData == 8 (1.0KB)]\n",
                 "  9 unread xmit_words=7 rcv_words=8\n");
}

TEST(perfquery_knows_a_port_by_its_lid)
{
    assert_reads(fixture_text("ibsim/perfquery.txt"),
                 "device 0 ''\n  5 unread port_lid=2 symbol_errors=65535 link_recoveries=0 "
                 "link_downed=3 ");
    assert_reads_as("# Port counters: Lid 9 port 3 (CapMask: 0x1000)\n"
                    "PortXmitData:......4294967295\n"
                    "LinkDownedCounter:.255\n"
                    "PortRcvErrors:.....N/A (no PMA)\n"
                    "# Port extended counters: Lid 9 port 3 (CapMask: 0x1000)\n"
                    "PortXmitData:......90000000000\n"
                    "# Port counters: Lid 9 port 255 (CapMask: 0x1000)\n"
                    "LinkDownedCounter:.400\n",
                    "fabric\ndevice 0 ''\n"
                    "  3 unread port_lid=9 link_downed=255 xmit_words=90000000000\n");
}

TEST(ibstat_leaves_out_ethernet_and_rates_that_tell_nothing)
{
    assert_reads_as(IBSTAT,
                    "fabric\n"
                    "adapter b00000000010 'gpu-1 mlx5_0' firmware=28.39.1002 driver_name=mlx5_0 "
                    "host_adapters=2 host_adapters_up=2\n"
                    "  1 up guid=b00000000011 port_lid=647 width=4 speed=NDR logical_state=4\n"
                    "adapter b00000000030 'gpu-1 mlx5_2' firmware=28.40.1000 driver_name=mlx5_2 "
                    "host_adapters=2 host_adapters_up=2\n"
                    "  1 down guid=b00000000031 invalid_lid=65535 logical_state=1\n"
                    "  2 up guid=b00000000032 invalid_lid=65535 logical_state=2\n");
    assert_notes(IBSTAT, "the rate of 1 port fits more than one width");
    assert_reads(text_edited(IBSTAT, "MT4129", "MT4123"), "32 invalid_lid=65535 width=4 speed=HDR");
    assert_reads(text_edited(IBSTAT, "Rate: 400", "Rate: 0 GB/sec"), "647 logical_state=4\n");
}

TEST(ibstat_can_stop_early)
{
    assert_notes(text_edited(IBSTAT, "\\z", "ibpanic: [7] main: stat of 'mlx5_3' failed\n"),
                 "cut off by an ibpanic");
    assert_notes(text_edited(IBSTAT, "(?s)\tPort 2:.*", ""), "cut off within 1 adapter");
}

TEST(a_host_reached_by_ssh_is_not_the_prompts)
{
    assert_reads(text_edited(IBSTAT, "\\$ ibstat", "$ ssh gpu-2 ibstat"),
                 "b00000000010 'gpu-2 mlx5_0'");
    assert_reads(text_edited(MLXLINK, "-d lid-7 -p 17/2", "-d mlx5_4"), "adapter 0 'head mlx5_4'");
    assert_reads(text_edited(MLXLINK, "mlxlink -d lid-7 -p 17/2", "ssh gpu-2 mlxlink -d mlx5_4"),
                 "adapter 0 'gpu-2 mlx5_4'");
}

TEST(ibswinfo_counts_failed_units_and_spares_director_blades)
{
    assert_reads_as(IBSWINFO,
                    "fabric\n"
                    "switch a00000000002 'leaf-1' firmware=31.2012.1024 psid=MT_0000000579 "
                    "device_serial=SAMPLE0001 device_part=MQM9790-NS2F uptime_s=183845 "
                    "chip_temperature_c=58 failed_power_supplies=1 failed_fans=2\n"
                    "switch c00000000001 'MF0;core:MCS8500/L01/U1' device_part=MQM8510-H\n");
    assert_reads(text_edited(IBSWINFO, "ERROR", "OK"), "failed_power_supplies=0 failed_fans=0\n");
    assert_reads(text_edited(IBSWINFO, "^(PSU1 status +\\| )OK\n( .*\n)+", "\\1ERROR\n"),
                 "failed_power_supplies=2 ");
}

TEST(mlxlink_gives_the_same_as_text_and_as_json)
{
    const char *facts =
        "fabric\n"
        "device 0 '' firmware=31.2012.1024\n"
        "  34 up port_lid=7 width=4 speed=NDR fec=12 link_status=0 symbol_errors=0 link_downed=17 "
        "ber_window_s=7530 raw_ber=2e-07 effective_ber=4e-15 symbol_ber=0 effective_errors=12 "
        "raw_errors=10,2000,30,40 lane_raw_ber=1e-09,8e-07,0,4e-09 medium=1 module_vendor=Sample "
        "module_part=SR8-1 module_serial=SAMPLE0004 module_temperature_c=54 "
        "rx_power_alarm_dbm=-8.4 rx_power_dbm=1.25,-7.5,0,-40 tx_power_dbm=1.1,1.2,1.3,1.4 "
        "bias_ma=8.1,8.2,8.3,8.4\n";
    assert_reads_as(MLXLINK, facts);
    assert_reads_as(fixture_text("written/mlxlink.json"), facts);
    assert_reads_as(text_edited(MLXLINK, ": (Active|LinkUp)", ": \033[32m\\1 \033[0m"), facts);
}

TEST(copper_has_no_light)
{
    const char *copper = text_edited(MLXLINK, "850 nm VCSEL", "Copper cable, linear equalizers");
    copper = text_edited(copper, "Optical Module.*", "Active cable (active copper / optics)");
    assert_reads(copper, "medium=2 module_vendor=Sample module_part=SR8-1 "
                         "module_serial=SAMPLE0004\n");
    assert_reads(text_edited(MLXLINK, ": [^:\\n]* \\[.*\\.\\..*\\]$", ": 0 [0..0]"),
                 "SAMPLE0004\n");
}

TEST(mlxlink_takes_no_rate_from_a_down_or_ethernet_port)
{
    const char *down = text_edited(MLXLINK, "Active|LinkUp", "Polling");
    assert_reads(
        down,
        "34 down port_lid=7 link_status=0 symbol_errors=0 link_downed=17 ber_window_s=7530 eff"
        "ective_errors=12 ");
    assert_reads_as(text_edited(MLXLINK, "IB-NDR", "400G"), "fabric\n");
    assert_notes(text_edited(MLXLINK, "IB-NDR", "400G"), "Ethernet mode");
    assert_notes(text_edited(MLXLINK, "(?s)^Width.*", ""), "cut off");
}

RUN_TESTS(cmocka_unit_test(ibqueryerrors_speaks_only_of_the_ports_it_lists),
          cmocka_unit_test(a_hidden_counter_is_not_zero),
          cmocka_unit_test(ibqueryerrors_gives_data_counters_and_links),
          cmocka_unit_test(perfquery_knows_a_port_by_its_lid),
          cmocka_unit_test(ibstat_leaves_out_ethernet_and_rates_that_tell_nothing),
          cmocka_unit_test(ibstat_can_stop_early),
          cmocka_unit_test(a_host_reached_by_ssh_is_not_the_prompts),
          cmocka_unit_test(ibswinfo_counts_failed_units_and_spares_director_blades),
          cmocka_unit_test(mlxlink_gives_the_same_as_text_and_as_json),
          cmocka_unit_test(copper_has_no_light),
          cmocka_unit_test(mlxlink_takes_no_rate_from_a_down_or_ethernet_port))
