#include "models/evidence/fields.h"

#include "models/link/fec.h"
#include "models/link/rate.h"

#include <stddef.h>

static const char *speed_word(uint64_t speed)
{
    return speed > SPEED_UNKNOWN && speed < SPEED_COUNT ? speed_name(speed) : NULL;
}

static const char *fec_word(uint64_t opcode)
{
    const FecCode *code = opcode < FEC_OPCODES ? fec_code(opcode) : NULL;
    return code ? code->name : NULL;
}

static const char *port_state_word(uint64_t state)
{
    static const char *const WORDS[] = {NULL, "down", "initialize", "armed", "active"};
    return state < sizeof WORDS / sizeof *WORDS ? WORDS[state] : NULL;
}

static const char *manager_state_word(uint64_t state)
{
    static const char *const WORDS[] = {"inactive", "discovering", "standby", "master"};
    return state < sizeof WORDS / sizeof *WORDS ? WORDS[state] : NULL;
}

static const char *session_word(uint64_t state)
{
    return state == 0 ? "down" : state == 1 ? "established" : NULL;
}

static const char *medium_word(uint64_t medium)
{
    static const char *const WORDS[] = {NULL, "optical", "copper", "empty"};
    return medium < sizeof WORDS / sizeof *WORDS ? WORDS[medium] : NULL;
}

const FieldInfo FIELDS[FIELD_COUNT] = {
    [FIELD_WHOLE_FABRIC] = {"whole_fabric", SCOPE_FABRIC, TYPE_NUMBER,
                            .help = "1 if every switch was read"},
    [FIELD_MANAGERS_LISTED] = {"managers_listed", SCOPE_FABRIC, TYPE_NUMBER,
                               .help = "1 if every subnet manager was asked"},
    [FIELD_ROUTING_ENGINES] = {"routing_engines", SCOPE_FABRIC, TYPE_TEXT,
                               .help = "The configured routing engines, in order of preference"},
    [FIELD_CONFIGURED_SM_PRIORITY] = {"configured_sm_priority", SCOPE_FABRIC, TYPE_NUMBER,
                                      .help = "The priority in opensm.conf"},
    [FIELD_ACTIVE_ROUTING] = {"active_routing", SCOPE_FABRIC, TYPE_TEXT,
                              .help = "The engine that the manager's log last names"},
    [FIELD_MASTER_CHANGES] = {"master_changes", SCOPE_FABRIC, TYPE_TEXT,
                              .help = "When a manager took over, in seconds since 1970"},
    [FIELD_CONFIGURED_LMC] = {"configured_lmc", SCOPE_FABRIC, TYPE_NUMBER,
                              .help = "The LMC in opensm.conf"},
    [FIELD_CONFIGURED_SL_TO_VL] = {"configured_sl_to_vl", SCOPE_FABRIC, TYPE_TEXT,
                                   .help = "The SL-to-VL map in opensm.conf"},
    [FIELD_TOOL_ERRORS] = {"tool_errors", SCOPE_FABRIC, TYPE_IDENTITY,
                           .help = "ibdiagnet's error lines"},
    [FIELD_PARTITIONS] = {"partitions", SCOPE_FABRIC, TYPE_IDENTITY,
                          .help = "The partitions and their members"},

    [FIELD_SWITCH_LID] = {"switch_lid", SCOPE_NODE, TYPE_NUMBER, .help = "A switch's LID"},
    [FIELD_FIRMWARE] = {"firmware", SCOPE_NODE, TYPE_TEXT, .help = "The firmware version"},
    [FIELD_PSID] = {"psid", SCOPE_NODE, TYPE_TEXT, .help = "The board's PSID"},
    [FIELD_DEVICE_SERIAL] = {"device_serial", SCOPE_NODE, TYPE_IDENTITY,
                             .help = "The device's serial number"},
    [FIELD_DEVICE_PART] = {"device_part", SCOPE_NODE, TYPE_TEXT,
                           .help = "The device's part number"},
    [FIELD_UPTIME_S] = {"uptime_s", SCOPE_NODE, TYPE_COUNTER,
                        .help = "Seconds since the device started"},
    [FIELD_CHIP_TEMPERATURE_C] = {"chip_temperature_c", SCOPE_NODE, TYPE_MEASURE,
                                  .help = "The chip's temperature"},
    [FIELD_FAILED_POWER_SUPPLIES] = {"failed_power_supplies", SCOPE_NODE, TYPE_NUMBER,
                                     .help = "Power supplies that are failed or unpowered"},
    [FIELD_FAILED_FANS] = {"failed_fans", SCOPE_NODE, TYPE_NUMBER, .help = "Fans that have failed"},
    [FIELD_UNANSWERED] = {"unanswered_requests", SCOPE_NODE, TYPE_NUMBER,
                          .help = "Management requests that it left unanswered"},
    [FIELD_SL_TO_VL] = {"sl_to_vl", SCOPE_NODE, TYPE_TEXT, .help = "The device's SL-to-VL map"},
    [FIELD_SM_STATE] = {"sm_state", SCOPE_NODE, TYPE_NUMBER,
                        .help = "The state of a subnet manager on it", .word = manager_state_word},
    [FIELD_SM_PRIORITY] = {"sm_priority", SCOPE_NODE, TYPE_NUMBER,
                           .help = "That manager's priority"},
    [FIELD_ADAPTIVE_ROUTING] = {"adaptive_routing", SCOPE_NODE, TYPE_NUMBER,
                                .help = "1 if adaptive routing is on"},
    [FIELD_FORWARDING_TABLE] = {"forwarding_table", SCOPE_NODE, TYPE_TEXT,
                                .help = "Two hex digits for each LID: its port, or ff"},
    [FIELD_DRIVER_NAME] = {"driver_name", SCOPE_NODE, TYPE_TEXT,
                           .help = "What its host calls an adapter"},
    [FIELD_HOST_ADAPTERS] = {"host_adapters", SCOPE_NODE, TYPE_NUMBER,
                             .help = "The adapters that its host lists"},
    [FIELD_HOST_ADAPTERS_UP] = {"host_adapters_up", SCOPE_NODE, TYPE_NUMBER,
                                .help = "Those of them that have a link"},
    [FIELD_RACK] = {"planned_rack", SCOPE_NODE, TYPE_IDENTITY,
                    .help = "The rack in which a design puts an adapter's host"},

    [FIELD_COLLECTED] = {"collected", SCOPE_NODE, TYPE_NUMBER,
                         .help = "1 if an Ethernet device's own output was read"},
    [FIELD_BUFFER_BYTES] = {"buffer_bytes", SCOPE_NODE, TYPE_NUMBER,
                            .help = "A switch's buffer pool for lossless classes"},
    [FIELD_HASH_SEED] = {"hash_seed", SCOPE_NODE, TYPE_NUMBER, .help = "A switch's ECMP hash seed"},
    [FIELD_TRAFFIC_CLASS] = {"traffic_class", SCOPE_NODE, TYPE_NUMBER,
                             .help = "The ToS byte of an adapter's RoCE packets"},
    [FIELD_GID_INDEX] = {"gid_index", SCOPE_NODE, TYPE_NUMBER,
                         .help = "The index of an adapter's IPv4 RoCE v2 GID"},
    [FIELD_CONFIGURED_GID_INDEX] = {"configured_gid_index", SCOPE_NODE, TYPE_NUMBER,
                                    .help = "NCCL_IB_GID_INDEX on its host"},
    [FIELD_DCQCN_PRIORITIES] = {"dcqcn_priorities", SCOPE_NODE, TYPE_NUMBER,
                                .help = "The priorities on which an adapter obeys CNPs, as bits"},

    [FIELD_PORT_LID] = {"port_lid", SCOPE_PORT, TYPE_NUMBER, .help = "An adapter port's LID"},
    [FIELD_INVALID_LID] = {"invalid_lid", SCOPE_PORT, TYPE_NUMBER,
                           .help = "What was read in place of a valid LID"},
    [FIELD_WIDTH] = {"width", SCOPE_PORT, TYPE_NUMBER, .help = "The link's lanes",
                     .owner = OF_LINK},
    [FIELD_SPEED] = {"speed", SCOPE_PORT, TYPE_NUMBER, .help = "The link's generation",
                     .owner = OF_LINK, .word = speed_word},
    [FIELD_FEC] = {"fec", SCOPE_PORT, TYPE_NUMBER, .help = "The link's error correction",
                   .owner = OF_LINK, .word = fec_word},
    [FIELD_LOGICAL_STATE] = {"logical_state", SCOPE_PORT, TYPE_NUMBER,
                             .help = "The port's logical state", .word = port_state_word},
    [FIELD_MTU_BYTES] = {"mtu_bytes", SCOPE_PORT, TYPE_NUMBER, .help = "The link's MTU",
                         .owner = OF_LINK},
    [FIELD_PKEYS] = {"pkeys", SCOPE_PORT, TYPE_TEXT, .help = "The partition keys, in hex"},
    [FIELD_PEER_NAME] = {"peer_name", SCOPE_PORT, TYPE_IDENTITY,
                         .help = "The far device, from a file that does not give its port"},
    [FIELD_STRAY_PLANES] = {"stray_planes", SCOPE_PORT, TYPE_NUMBER,
                            .help = "Planes of an XDR port that lead elsewhere"},
    [FIELD_POSSIBLE_WIDTH] = {"possible_width", SCOPE_PORT, TYPE_NUMBER,
                              .help = "The lanes that both ends allow, if the link has fewer"},
    [FIELD_POSSIBLE_SPEED] = {"possible_speed", SCOPE_PORT, TYPE_NUMBER,
                              .help = "The speed that both ends allow, if the link is slower",
                              .word = speed_word},
    [FIELD_LINK_STATUS] = {"link_status", SCOPE_PORT, TYPE_NUMBER,
                           .help = "The firmware's troubleshooting opcode; 0 for no issue"},
    [FIELD_LINK_ADVICE] = {"link_advice", SCOPE_PORT, TYPE_TEXT, .help = "Its recommendation"},

    [FIELD_IPV4] = {"ipv4", SCOPE_PORT, TYPE_NUMBER,
                    .help = "An adapter port's IPv4 address, as a number"},
    [FIELD_FRAME_BYTES] = {"frame_bytes", SCOPE_PORT, TYPE_NUMBER,
                           .help = "An Ethernet port's own MTU"},
    [FIELD_CONFIGURED_FEC] = {"configured_fec", SCOPE_PORT, TYPE_NUMBER,
                              .help = "The error correction that an Ethernet port is set to",
                              .word = fec_word},
    [FIELD_SESSION] = {"session", SCOPE_PORT, TYPE_NUMBER, .help = "The BGP session over the link",
                       .owner = OF_LINK, .word = session_word},
    [FIELD_TRUSTS_DSCP] = {"trusts_dscp", SCOPE_PORT, TYPE_NUMBER,
                           .help = "1 if it takes a packet's priority from DSCP, and 0 from PCP"},
    [FIELD_DSCP_MAP] = {"dscp_map", SCOPE_PORT, TYPE_TEXT,
                        .help = "64 digits: the priority of each DSCP"},
    [FIELD_PFC_PRIORITIES] = {"pfc_priorities", SCOPE_PORT, TYPE_NUMBER,
                              .help = "The priorities with PFC, as bits: 8 is priority 3"},
    [FIELD_HEADROOM_BYTES] = {"headroom_bytes", SCOPE_PORT, TYPE_NUMBER,
                              .help = "What it can still take once it has sent a pause"},
    [FIELD_PAUSE_ALPHA] = {"pause_alpha", SCOPE_PORT, TYPE_RATIO,
                           .help = "It pauses at this multiple of the pool's free bytes"},
    [FIELD_ECN_PRIORITIES] = {"ecn_priorities", SCOPE_PORT, TYPE_NUMBER,
                              .help = "The priorities that it marks with ECN, as bits"},
    [FIELD_ECN_MIN_BYTES] = {"ecn_min_bytes", SCOPE_PORT, TYPE_NUMBER,
                             .help = "The queue at which marking starts"},
    [FIELD_ECN_MAX_BYTES] = {"ecn_max_bytes", SCOPE_PORT, TYPE_NUMBER,
                             .help = "The queue past which every packet is marked"},
    [FIELD_ECN_MAX_PERCENT] = {"ecn_max_percent", SCOPE_PORT, TYPE_NUMBER,
                               .help = "The chance of a mark just under that"},
    [FIELD_WATCHDOG_MS] = {"watchdog_ms", SCOPE_PORT, TYPE_NUMBER,
                           .help = "The PFC watchdog's detection time; 0 if it is off"},
    [FIELD_CONFIGURED_CABLE_M] = {"configured_cable_m", SCOPE_PORT, TYPE_MEASURE,
                                  .help = "The cable length that the switch is told of"},
    [FIELD_CABLE_M] = {"cable_m", SCOPE_PORT, TYPE_MEASURE,
                       .help = "The cable's length, by itself or by the design", .owner = OF_LINK},

    [FIELD_PAUSES_SENT] = {"pauses_sent", SCOPE_PORT, TYPE_COUNTER, .help = "PFC frames sent"},
    [FIELD_PAUSES_RECEIVED] = {"pauses_received", SCOPE_PORT, TYPE_COUNTER,
                               .help = "PFC frames received"},
    [FIELD_PAUSED_US] = {"paused_us", SCOPE_PORT, TYPE_COUNTER,
                         .help = "Microseconds for which pauses have held it"},
    [FIELD_PAUSE_STORMS] =
        {"pause_storms", SCOPE_PORT, TYPE_COUNTER,
         .help = "Storms that a switch's watchdog caught, or that an adapter caused"},
    [FIELD_ECN_MARKS] = {"ecn_marks", SCOPE_PORT, TYPE_COUNTER,
                         .help = "Packets that a switch marked, or that reached an adapter marked"},
    [FIELD_CNPS_SENT] = {"cnps_sent", SCOPE_PORT, TYPE_COUNTER,
                         .help = "CNPs that an adapter sent"},
    [FIELD_CNPS_HANDLED] = {"cnps_handled", SCOPE_PORT, TYPE_COUNTER,
                            .help = "CNPs that it slowed down for"},
    [FIELD_CNPS_IGNORED] = {"cnps_ignored", SCOPE_PORT, TYPE_COUNTER,
                            .help = "CNPs that it ignored"},
    [FIELD_RCV_DISCARDS] = {"rcv_discards", SCOPE_PORT, TYPE_COUNTER,
                            .help = "Packets dropped on arrival"},
    [FIELD_OUT_OF_SEQUENCE] = {"out_of_sequence", SCOPE_PORT, TYPE_COUNTER,
                               .help = "RoCE packets that came out of sequence"},

    [FIELD_SYMBOL_ERRORS] = {"symbol_errors", SCOPE_PORT, TYPE_COUNTER,
                             .help = "SymbolErrorCounter", .legacy_bits = 16},
    [FIELD_LINK_RECOVERIES] = {"link_recoveries", SCOPE_PORT, TYPE_COUNTER,
                               .help = "LinkErrorRecoveryCounter", .legacy_bits = 8},
    [FIELD_LINK_DOWNED] = {"link_downed", SCOPE_PORT, TYPE_COUNTER,
                           .help = "LinkDownedCounter, which restarts of the far device also raise",
                           .legacy_bits = 8},
    [FIELD_RCV_ERRORS] = {"rcv_errors", SCOPE_PORT, TYPE_COUNTER, .help = "PortRcvErrors",
                          .legacy_bits = 16},
    [FIELD_XMIT_DISCARDS] = {"xmit_discards", SCOPE_PORT, TYPE_COUNTER, .help = "PortXmitDiscards",
                             .legacy_bits = 16},
    [FIELD_XMIT_WAIT] = {"xmit_wait", SCOPE_PORT, TYPE_COUNTER,
                         .help = "PortXmitWait: ticks in which it had data and could not send",
                         .legacy_bits = 32},
    [FIELD_XMIT_WORDS] = {"xmit_words", SCOPE_PORT, TYPE_COUNTER,
                          .help = "PortXmitData, in words of 4 bytes", .legacy_bits = 32},
    [FIELD_RCV_WORDS] = {"rcv_words", SCOPE_PORT, TYPE_COUNTER,
                         .help = "PortRcvData, in words of 4 bytes", .legacy_bits = 32},

    [FIELD_BER_WINDOW_S] = {"ber_window_s", SCOPE_PORT, TYPE_COUNTER,
                            .help = "Seconds since the physical-layer counters were cleared"},
    [FIELD_RAW_BER] = {"raw_ber", SCOPE_PORT, TYPE_RATIO,
                       .help = "The bit error ratio before FEC; 0 if none was seen"},
    [FIELD_EFFECTIVE_BER] = {"effective_ber", SCOPE_PORT, TYPE_RATIO,
                             .help = "The bit error ratio after FEC"},
    [FIELD_SYMBOL_BER] = {"symbol_ber", SCOPE_PORT, TYPE_RATIO,
                          .help = "The bit error ratio after retransmission"},
    [FIELD_EFFECTIVE_ERRORS] = {"effective_errors", SCOPE_PORT, TYPE_COUNTER,
                                .help = "Errors that FEC did not correct"},
    [FIELD_RAW_ERRORS] = {"raw_errors", SCOPE_LANE, TYPE_COUNTER,
                          .help = "The lane's bit errors before FEC"},
    [FIELD_LANE_RAW_BER] = {"lane_raw_ber", SCOPE_LANE, TYPE_RATIO,
                            .help = "The lane's bit error ratio before FEC"},

    [FIELD_MEDIUM] = {"medium", SCOPE_PORT, TYPE_NUMBER, .help = "What is in the cage",
                      .owner = OF_MODULE, .word = medium_word},
    [FIELD_MODULE_VENDOR] = {"module_vendor", SCOPE_PORT, TYPE_TEXT,
                             .help = "The module's or cable's vendor", .owner = OF_MODULE},
    [FIELD_MODULE_PART] = {"module_part", SCOPE_PORT, TYPE_TEXT, .help = "Its part number",
                           .owner = OF_MODULE},
    [FIELD_MODULE_SERIAL] = {"module_serial", SCOPE_PORT, TYPE_IDENTITY,
                             .help = "Its serial number", .owner = OF_MODULE},
    [FIELD_MODULE_DATE] = {"module_date", SCOPE_PORT, TYPE_TEXT,
                           .help = "When it was made, by its date code, as 2024-01-18",
                           .owner = OF_MODULE},
    [FIELD_MODULE_TEMPERATURE_C] = {"module_temperature_c", SCOPE_PORT, TYPE_MEASURE,
                                    .help = "The module's temperature", .owner = OF_MODULE},
    [FIELD_RX_POWER_ALARM_DBM] = {"rx_power_alarm_dbm", SCOPE_PORT, TYPE_MEASURE,
                                  .help = "The module's own low limit for received power",
                                  .owner = OF_MODULE},
    [FIELD_RX_POWER_DBM] = {"rx_power_dbm", SCOPE_LANE, TYPE_MEASURE,
                            .help = "The lane's received power"},
    [FIELD_TX_POWER_DBM] = {"tx_power_dbm", SCOPE_LANE, TYPE_MEASURE,
                            .help = "The lane's transmitted power"},
    [FIELD_BIAS_MA] = {"bias_ma", SCOPE_LANE, TYPE_MEASURE, .help = "The laser's bias current"},
};

const bool FIELD_IS_WIRING[FIELD_COUNT] = {[FIELD_WHOLE_FABRIC] = true,
                                           [FIELD_SWITCH_LID] = true,
                                           [FIELD_PORT_LID] = true,
                                           [FIELD_WIDTH] = true,
                                           [FIELD_SPEED] = true};
