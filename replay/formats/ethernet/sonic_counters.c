/* COUNTERS_DB. It has the chip's own counts, which `sonic-clear` leaves as they are. */
#include "replay/formats/ethernet/sonic_tables.h"
#include "replay/io/scan.h"

static const struct {
    const char *start, *end; /* a priority stands between them, unless `end` is NULL */
    Field field;
} COUNTERS[] = {
    {"SAI_PORT_STAT_IF_IN_OCTETS", NULL, FIELD_RCV_WORDS},
    {"SAI_PORT_STAT_IF_OUT_OCTETS", NULL, FIELD_XMIT_WORDS},
    {"SAI_PORT_STAT_IF_IN_ERRORS", NULL, FIELD_RCV_ERRORS},
    {"SAI_PORT_STAT_IF_IN_DISCARDS", NULL, FIELD_RCV_DISCARDS},
    {"SAI_PORT_STAT_IF_OUT_DISCARDS", NULL, FIELD_XMIT_DISCARDS},
    {"SAI_PORT_STAT_IF_IN_FEC_NOT_CORRECTABLE_FRAMES", NULL, FIELD_EFFECTIVE_ERRORS},
    {"SAI_PORT_STAT_PFC_", "_TX_PKTS", FIELD_PAUSES_SENT},
    {"SAI_PORT_STAT_PFC_", "_RX_PKTS", FIELD_PAUSES_RECEIVED},
    {"SAI_PORT_STAT_PFC_", "_RX_PAUSE_DURATION_US", FIELD_PAUSED_US},
    {"SAI_QUEUE_STAT_WRED_ECN_MARKED_PACKETS", NULL, FIELD_ECN_MARKS},
    {"PFC_WD_QUEUE_STATS_DEADLOCK_DETECTED", NULL, FIELD_PAUSE_STORMS},
};

static void add_counter(PortRecord *port, const char *name, uint64_t value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++) {
        if (!g_str_has_prefix(name, COUNTERS[i].start))
            continue;
        const char *rest = name + strlen(COUNTERS[i].start);
        Field field = COUNTERS[i].field;
        if (COUNTERS[i].end ? *rest && g_str_equal(rest + 1, COUNTERS[i].end) : !*rest)
            readings_add(port->readings, field,
                         field == FIELD_RCV_WORDS || field == FIELD_XMIT_WORDS ? value / WORD_BYTES
                                                                               : value);
    }
}

static void add_counters(PortRecord *port, const json_t *tables, const char *object)
{
    uint64_t value = 0;
    if (!object)
        return;
    FOR_EACH_ROW (row, json_object_get(tables, "COUNTERS:"), object)
        if (parse_unsigned(json_string_value(row.fields), 10, &value))
            add_counter(port, row.key, value);
}

/* These ratios are of the last second or so, in which no error proves little. */
static void add_ratio(PortRecord *port, Field field, const char *text)
{
    double ratio = parse_real(text);
    if (ratio > 0 && ratio <= 1)
        readings_real(port->readings, field, 0, ratio);
}

void sonic_counters_add(Recording *recording, DeviceRecord *record, json_t *tables)
{
    FOR_EACH_ROW (row, tables, "COUNTERS_PORT_NAME_MAP") {
        const char *object = json_string_value(row.fields);
        recording_count(recording, "counted_ports", 1);
        if (!sonic_is_port(row.key))
            continue;
        PortRecord *port = record_port(record, row.key, NULL);
        add_counters(port, tables, object);
        port->counted_from_boot = true;
        port->has_corrected_bits =
            parse_unsigned(json_member(sonic_entry(tables, "COUNTERS:", object),
                                       "SAI_PORT_STAT_IF_IN_FEC_CORRECTED_BITS"),
                           10, &port->corrected_bits);
        const json_t *rates = sonic_entry(tables, "RATES:", object);
        add_ratio(port, FIELD_RAW_BER, json_member(rates, "FEC_PRE_BER"));
        add_ratio(port, FIELD_EFFECTIVE_BER, json_member(rates, "FEC_POST_BER"));
    }
    FOR_EACH_ROW (row, tables, "COUNTERS_QUEUE_NAME_MAP") {
        g_autofree char *name = g_strndup(row.key, strcspn(row.key, ":"));
        recording_count(recording, "queues", 1);
        if (sonic_is_port(name))
            add_counters(record_port(record, name, NULL), tables, json_string_value(row.fields));
    }
}
