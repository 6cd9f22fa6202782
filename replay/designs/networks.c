#include "replay/designs/networks.h"

#include "replay/designs/notation.h"
#include "replay/formats/ethernet/notation.h"
#include "replay/io/scan.h"

/* Ethernet's come last, from the least likely to be a GPU fabric to the most. */
typedef enum {
    ROW_OTHER,
    ROW_UNSAID,
    ROW_INFINIBAND,
    ROW_SLOW_ETHERNET,
    ROW_ETHERNET,
    ROW_ROCE,
    ROW_NETWORKS
} RowNetwork;

static RowNetwork network_of(const Row *row, const SheetColumns *columns)
{
    const char *protocol = row_cell(row, columns->cable[CABLE_PROTOCOL]);
    const char *speed = row_cell(row, columns->cable[CABLE_SPEED]);
    const char *ports[] = {row_cell(row, columns->ends[0][END_PORT]),
                           row_cell(row, columns->ends[1][END_PORT])};
    if (scan_matches(protocol, "(?i)^roce"))
        return ROW_ROCE;
    bool stated = scan_matches(protocol, "(?i)^eth");
    if ((!stated && notation_is_other_network(protocol)) || (!ports[0] && !ports[1]))
        return ROW_OTHER;
    if (!stated && (scan_matches(protocol, "(?i)^(ib|infiniband)") ||
                    scan_matches(speed, "(?i)(?<![a-wyz])[SDQFEHNX]DR")))
        return ROW_INFINIBAND;
    if (!stated && !scan_matches(speed, "(?i)\\d ?(Gb?E|GigE|GBASE)") &&
        ethernet_port_kind(ports[0]) != NODE_SWITCH && ethernet_port_kind(ports[1]) != NODE_SWITCH)
        return ROW_UNSAID;
    return scan_matches(speed, "(?i)^10? ?G") ? ROW_SLOW_ETHERNET : ROW_ETHERNET;
}

LinkProtocol sheet_protocol(const Table *table, const SheetColumns *columns)
{
    unsigned rows[ROW_NETWORKS] = {0};
    for (unsigned i = columns->first; i < table->rows->len; i++)
        rows[network_of(table_row(table, i), columns)]++;
    /* Where a column marks some rows as Ethernet, those that it leaves blank are the fabric. */
    bool marks = columns->cable[CABLE_PROTOCOL] != NO_COLUMN && rows[ROW_ROCE] == 0;
    unsigned ethernet = rows[ROW_ETHERNET] + rows[ROW_ROCE];
    bool prevails = rows[ROW_UNSAID] == 0 ? ethernet + rows[ROW_SLOW_ETHERNET] > 0
                                          : !marks && ethernet > rows[ROW_UNSAID];
    return prevails && rows[ROW_INFINIBAND] == 0 ? PROTOCOL_ETHERNET : PROTOCOL_INFINIBAND;
}

bool sheet_is_silent(const Table *table, const SheetColumns *columns)
{
    for (unsigned i = columns->first; i < table->rows->len; i++)
        if (network_of(table_row(table, i), columns) > ROW_UNSAID)
            return false;
    return true;
}

bool *sheet_other_networks(const Table *table, const SheetColumns *columns, LinkProtocol protocol)
{
    g_autofree RowNetwork *networks = g_new0(RowNetwork, table->rows->len);
    RowNetwork likeliest = ROW_OTHER;
    for (unsigned i = columns->first; i < table->rows->len; i++) {
        networks[i] = network_of(table_row(table, i), columns);
        likeliest = MAX(likeliest, networks[i]);
    }
    bool *others = g_new0(bool, table->rows->len);
    for (unsigned i = columns->first; i < table->rows->len; i++)
        others[i] = networks[i] >= ROW_SLOW_ETHERNET
                        ? protocol != PROTOCOL_ETHERNET || networks[i] != likeliest
                        : notation_is_other_network(
                              row_cell(table_row(table, i), columns->cable[CABLE_PROTOCOL]));
    return others;
}
