/* The performance agent's PortCounters (attribute 0x12), which stick when full, and its 64-bit
 * PortCountersExtended (0x1D). ClassPortInfo says which of the latter a device has: bit 9 or 10 of
 * CapabilityMask for data, and bit 1 of CapabilityMask2 for errors. */
#include "inspector/collect/stages.h"

static const struct {
    Field field;
    enum MAD_FIELDS legacy;
    enum MAD_FIELDS extended;
    bool counts_data; /* the other extended counters need a capability of their own */
} COUNTERS[] = {
    {FIELD_SYMBOL_ERRORS, IB_PC_ERR_SYM_F, IB_PC_EXT_ERR_SYM_F, false},
    {FIELD_LINK_RECOVERIES, IB_PC_LINK_RECOVERS_F, IB_PC_EXT_LINK_RECOVERS_F, false},
    {FIELD_LINK_DOWNED, IB_PC_LINK_DOWNED_F, IB_PC_EXT_LINK_DOWNED_F, false},
    {FIELD_RCV_ERRORS, IB_PC_ERR_RCV_F, IB_PC_EXT_ERR_RCV_F, false},
    {FIELD_XMIT_DISCARDS, IB_PC_XMT_DISCARDS_F, IB_PC_EXT_XMT_DISCARDS_F, false},
    {FIELD_XMIT_WAIT, IB_PC_XMT_WAIT_F, IB_PC_EXT_XMT_WAIT_F, false},
    {FIELD_XMIT_WORDS, IB_PC_XMT_BYTES_F, IB_PC_EXT_XMT_BYTES_F, true},
    {FIELD_RCV_WORDS, IB_PC_RCV_BYTES_F, IB_PC_EXT_RCV_BYTES_F, true},
};

typedef struct {
    bool known;
    bool extended_data;
    bool extended_errors;
} Capabilities;

static Capabilities ask_capabilities(Querier *querier, unsigned lid, unsigned port_number)
{
    uint8_t data[IB_PC_DATA_SZ];
    if (!query_performance(querier, lid, CLASS_PORT_INFO, port_number, data))
        return (Capabilities){0};
    return (Capabilities){.known = true,
                          .extended_data = mad_get_field(data, 0, IB_CPI_CAPMASK_F) &
                                           (PMA_CAP_EXTENDED | PMA_CAP_EXTENDED_NO_IETF),
                          .extended_errors =
                              mad_get_field(data, 0, IB_CPI_CAPMASK2_F) & PMA_CAP2_EXTENDED_ERRORS};
}

/* Real devices can show a full legacy counter beside an extended one of zero: keep the larger. */
static void read_port(Querier *querier, Snapshot *snapshot, PortId port, Capabilities can)
{
    unsigned lid = collect_lid(snapshot, port);
    unsigned number = snapshot->topology->ports[port].number;
    uint8_t legacy[IB_PC_DATA_SZ];
    uint8_t extended[IB_PC_DATA_SZ];
    if (!query_performance(querier, lid, IB_GSI_PORT_COUNTERS, number, legacy))
        return;
    bool has_extended = can.extended_data &&
                        query_performance(querier, lid, IB_GSI_PORT_COUNTERS_EXT, number, extended);
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++) {
        uint64_t value = mad_get_field(legacy, 0, COUNTERS[i].legacy);
        if (has_extended && (COUNTERS[i].counts_data || can.extended_errors))
            value = MAX(value, mad_get_field64(extended, 0, COUNTERS[i].extended));
        snapshot_set_number(snapshot, COUNTERS[i].field, port, value);
    }
}

void collect_counters(Querier *querier, Snapshot *snapshot, NodeId node)
{
    const Topology *topology = snapshot->topology;
    Capabilities can = {0};
    FOR_EACH_PORT (port, topology, node) {
        if (!collect_wants_port(topology, port) || collect_lid(snapshot, port) == 0)
            continue;
        if (!can.known)
            can = ask_capabilities(querier, collect_lid(snapshot, port),
                                   topology->ports[port].number);
        if (!can.known)
            return;
        read_port(querier, snapshot, port, can);
    }
}
