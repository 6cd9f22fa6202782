#include "replay/formats/ethernet/host_counters.h"

#include <string.h>

/* From Linux's Documentation/networking/device_drivers/ethernet/mellanox/mlx5/counters.rst. A "?"
 * is a priority or a lane. */
static const struct {
    const char *name;
    Field field;
    bool summed; /* over priorities. Otherwise, of two that count the same, the larger stands */
} COUNTERS[] = {
    {"rx_prio?_pause", FIELD_PAUSES_RECEIVED, true},
    {"tx_prio?_pause", FIELD_PAUSES_SENT, true},
    {"rx_prio?_pause_duration", FIELD_PAUSED_US, true},
    {"tx_pause_storm_warning_events", FIELD_PAUSE_STORMS, false},
    {"tx_pause_storm_error_events", FIELD_PAUSE_STORMS, false},
    {"rx_discards_phy", FIELD_RCV_DISCARDS, false},
    {"tx_discards_phy", FIELD_XMIT_DISCARDS, false},
    {"rx_crc_errors_phy", FIELD_RCV_ERRORS, false},
    {"link_down_events_phy", FIELD_LINK_DOWNED, false},
    {"rx_bytes_phy", FIELD_RCV_WORDS, false},
    {"tx_bytes_phy", FIELD_XMIT_WORDS, false},
    {"rx_pcs_symbol_err_phy", FIELD_EFFECTIVE_ERRORS, false},
    {"rx_err_lane_?_phy", FIELD_RAW_ERRORS, false},
    {"np_ecn_marked_roce_packets", FIELD_ECN_MARKS, false},
    {"np_cnp_sent", FIELD_CNPS_SENT, false},
    {"rp_cnp_handled", FIELD_CNPS_HANDLED, false},
    {"rp_cnp_ignored", FIELD_CNPS_IGNORED, false},
    {"out_of_sequence", FIELD_OUT_OF_SEQUENCE, false},
};

/* An adapter lists thousands of counters, so this compiles nothing. */
static bool fits(const char *pattern, const char *name, unsigned *digit)
{
    for (; *pattern; pattern++, name++) {
        if (*pattern == '?' && g_ascii_isdigit(*name))
            *digit = (unsigned)g_ascii_digit_value(*name);
        else if (*pattern != *name)
            return false;
    }
    return !*name;
}

void host_counter_add(PortRecord *port, const char *name, uint64_t value)
{
    if (g_str_equal(name, "rx_bits_phy"))
        port->bits = value;
    if (g_str_equal(name, "rx_corrected_bits_phy")) {
        port->corrected_bits = value;
        port->has_corrected_bits = true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++) {
        unsigned digit = 0;
        Field field = COUNTERS[i].field;
        if (!fits(COUNTERS[i].name, name, &digit))
            continue;
        bool in_bytes = field == FIELD_RCV_WORDS || field == FIELD_XMIT_WORDS;
        Reading reading = {field, digit, .number = in_bytes ? value / WORD_BYTES : value};
        if (COUNTERS[i].summed)
            readings_add(port->readings, field, value);
        else
            g_array_append_val(port->readings, reading);
    }
}
