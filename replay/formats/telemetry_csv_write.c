/* UFM Telemetry's sheet, with those of its columns that telemetry_csv.c reads. */
#include "replay/formats/writers.h"

#include "models/fabric/wire.h"
#include "replay/io/table.h"

enum { CELL_SIZE = 32 };

static const struct {
    const char *name;
    Field field;
    unsigned lane;
} COLUMNS[] = {
    {"Total_Raw_BER", FIELD_RAW_BER, 0},
    {"Effective_BER", FIELD_EFFECTIVE_BER, 0},
    {"Symbol_BER", FIELD_SYMBOL_BER, 0},
    {"Raw_Errors_Lane_0", FIELD_RAW_ERRORS, 0},
    {"Raw_Errors_Lane_1", FIELD_RAW_ERRORS, 1},
    {"Raw_Errors_Lane_2", FIELD_RAW_ERRORS, 2},
    {"Raw_Errors_Lane_3", FIELD_RAW_ERRORS, 3},
    {"Effective_Errors", FIELD_EFFECTIVE_ERRORS, 0},
    {"Symbol_Errors", FIELD_SYMBOL_ERRORS, 0},
    {"Time_since_last_clear_Min", FIELD_BER_WINDOW_S, 0},
    {"FW_Version", FIELD_FIRMWARE, 0},
    {"Chip_Temp", FIELD_CHIP_TEMPERATURE_C, 0},
    {"Link_Down_IB", FIELD_LINK_DOWNED, 0},
    {"LinkErrorRecoveryCounter", FIELD_LINK_RECOVERIES, 0},
    {"PortRcvErrors", FIELD_RCV_ERRORS, 0},
    {"PortXmitDiscards", FIELD_XMIT_DISCARDS, 0},
    {"PortXmitWaitExtended", FIELD_XMIT_WAIT, 0},
    {"PortXmitDataExtended", FIELD_XMIT_WORDS, 0},
    {"PortRcvDataExtended", FIELD_RCV_WORDS, 0},
    {"Module_Temperature", FIELD_MODULE_TEMPERATURE_C, 0},
};

/* Returns NULL for an unknown reading, and otherwise its text, which may be in `buffer`. */
static const char *cell_of(const Snapshot *snapshot, size_t column, PortId port, char *buffer)
{
    Field field = COLUMNS[column].field;
    size_t row = FIELDS[field].scope == SCOPE_NODE   ? snapshot->topology->ports[port].node
                 : FIELDS[field].scope == SCOPE_LANE ? lane_row(port, COLUMNS[column].lane)
                                                     : port;
    if (!snapshot_known(snapshot, field, row))
        return NULL;
    if (FIELDS[field].type == TYPE_TEXT)
        return snapshot_text(snapshot, field, row);
    if (field == FIELD_BER_WINDOW_S)
        g_snprintf(buffer, CELL_SIZE, "%.2f", snapshot_real(snapshot, field, row) / MINUTE_S);
    else if (FIELDS[field].type == TYPE_COUNTER)
        g_snprintf(buffer, CELL_SIZE, "%" G_GUINT64_FORMAT, snapshot_number(snapshot, field, row));
    else
        g_snprintf(buffer, CELL_SIZE, "%g", snapshot_real(snapshot, field, row));
    return buffer;
}

void write_telemetry_csv(const Snapshot *snapshot, GString *out)
{
    const Topology *topology = snapshot->topology;
    const char *cells[G_N_ELEMENTS(COLUMNS)];
    char buffers[G_N_ELEMENTS(COLUMNS)][CELL_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        cells[i] = COLUMNS[i].name;
    g_string_append(out, "timestamp,Node_GUID,Port_GUID,Port_Number,Device_ID,phy_state,");
    csv_append_row(out, cells, G_N_ELEMENTS(cells));
    for (PortId port = 0; port < topology->port_count; port++) {
        const Port *end = &topology->ports[port];
        const Node *node = &topology->nodes[end->node];
        if (end->state == LINK_UNREAD || node->kind == NODE_AGGREGATION)
            continue;
        g_string_append_printf(out,
                               "%" G_GINT64_FORMAT ",0x%016" G_GINT64_MODIFIER
                               "x,0x%016" G_GINT64_MODIFIER "x,%u,%u,%d,",
                               snapshot->taken * G_USEC_PER_SEC, node->guid,
                               end->guid ? end->guid : node->guid, end->number, node->device_id,
                               end->state == LINK_UP ? PHYS_STATE_LINK_UP : PHYS_STATE_POLLING);
        for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
            cells[i] = cell_of(snapshot, i, port, buffers[i]);
        csv_append_row(out, cells, G_N_ELEMENTS(cells));
    }
}
