#include "inspector/collect/link_read.h"

#include "inspector/collect/attributes.h"
#include "inspector/collect/contact.h"
#include "models/base/words.h"
#include "models/link/ber.h"

typedef struct {
    Querier *querier;
    Snapshot *snapshot;
    LinkEnd *end;
} EndReader;

/* These registers take a switch's port by its InfiniBand number. An adapter's is local port 1. */
static bool ask(const EndReader *reader, unsigned id, size_t size, uint8_t *data)
{
    const Topology *topology = reader->snapshot->topology;
    PortId port = reader->end->port;
    bool is_switch = topology_owner(topology, port)->kind == NODE_SWITCH;
    data[REGISTER_LOCAL_PORT] = is_switch ? topology->ports[port].number : 1;
    data[REGISTER_PORT_FLAGS] = is_switch ? PORT_FLAG_IB_NUMBER : 0;
    collect_name_plane(reader->snapshot, port, id, data);
    return query_register(reader->querier, collect_lid(reader->snapshot, port), id, size, data);
}

static void read_state(const EndReader *reader)
{
    uint8_t info[IB_SMP_DATA_SIZE];
    PortId port = reader->end->port;
    ib_portid_t to = {.lid = (int)collect_lid(reader->snapshot, port)};
    reader->end->disabled = to.lid &&
                            query_subnet(reader->querier, &to, IB_ATTR_PORT_INFO,
                                         reader->snapshot->topology->ports[port].number, info) &&
                            attribute_field(info, IB_PORT_PHYS_STATE_F) == PHYS_STATE_DISABLED;
}

static void read_diagnosis(const EndReader *reader)
{
    uint8_t page[REGISTER_MAX_SIZE] = {[PDDR_PAGE] = PDDR_PAGE_TROUBLESHOOTING};
    if (!ask(reader, REGISTER_PDDR, PDDR_SIZE, page))
        return;
    reader->end->status_opcode = (int)wire_get(page, PDDR_STATUS_OPCODE, 2);
    g_autofree char *message =
        g_strndup((const char *)page + PDDR_STATUS_MESSAGE, PDDR_SIZE - PDDR_STATUS_MESSAGE);
    reader->end->recommendation = *message ? words_keep(message) : NULL;
}

static void read_module_limits(const EndReader *reader)
{
    uint8_t page[REGISTER_MAX_SIZE] = {
        [PDDR_FLAGS] = PDDR_FLAG_MICROWATTS, [PDDR_PAGE] = PDDR_PAGE_MODULE};
    if (snapshot_number(reader->snapshot, FIELD_MEDIUM, reader->end->port) != MEDIUM_OPTICAL ||
        !ask(reader, REGISTER_PDDR, PDDR_SIZE, page))
        return;
    reader->end->supply_mv = (double)wire_get(page, PDDR_SUPPLY, 2) / 10;
    reader->end->rx_high_alarm_dbm = dbm_from_microwatts(wire_get(page, PDDR_RX_POWER_LIMITS, 2));
}

static void read_lane_ratios(const EndReader *reader)
{
    uint8_t data[REGISTER_MAX_SIZE] = {[PPCNT_GROUP] = PPCNT_GROUP_PHYSICAL};
    if (!ask(reader, REGISTER_PPCNT, PPCNT_SIZE, data))
        return;
    reader->end->phy_symbol_errors = (double)wire_get(data, PPCNT_SYMBOL_ERRORS, 8);
    for (size_t lane = 0; lane < LANES; lane++) {
        const uint8_t *pair = data + PPCNT_LANE_BER + 2 * lane;
        if (pair[0] > 0) /* older firmware leaves these zero */
            snapshot_set_real(reader->snapshot, FIELD_LANE_RAW_BER,
                              lane_row(reader->end->port, lane),
                              ber_decode((DeviceBer){pair[0], pair[1] & 0xf}));
    }
}

static void read_histogram(const EndReader *reader)
{
    uint8_t ranges[REGISTER_MAX_SIZE] = {0};
    uint8_t counts[REGISTER_MAX_SIZE] = {[PPCNT_GROUP] = PPCNT_GROUP_HISTOGRAM};
    if (!ask(reader, REGISTER_PPHCR, PPHCR_SIZE, ranges) ||
        !ask(reader, REGISTER_PPCNT, PPCNT_SIZE, counts))
        return;
    reader->end->bin_count = MIN(ranges[PPHCR_BIN_COUNT], FEC_BINS);
    for (size_t bin = 0; bin < reader->end->bin_count; bin++) {
        uint64_t range = wire_get(ranges, PPHCR_BINS + 4 * bin, 4);
        reader->end->bins[bin] = (HistogramBin){range & 0xf, range >> 16 & 0xf,
                                                wire_get(counts, PPCNT_BINS + 8 * bin, 8)};
    }
}

static void read_end(Querier *querier, Snapshot *snapshot, LinkEnd *end)
{
    *end = (LinkEnd){.port = end->port,
                     .status_opcode = -1,
                     .supply_mv = NAN,
                     .rx_high_alarm_dbm = NAN,
                     .phy_symbol_errors = NAN};
    if (end->port == NO_ID)
        return;
    const EndReader reader = {querier, snapshot, end};
    const Port *port = &snapshot->topology->ports[end->port];
    read_state(&reader);
    collect_counters(querier, snapshot, port->node);
    collect_registers(querier, snapshot, port->node);
    end->answered = snapshot_known(snapshot, FIELD_MEDIUM, end->port) ||
                    snapshot_known(snapshot, FIELD_RAW_BER, end->port);
    if (!end->answered)
        return;
    read_diagnosis(&reader);
    read_module_limits(&reader);
    if (port->state == LINK_UP) {
        read_lane_ratios(&reader);
        read_histogram(&reader);
    }
}

LinkReading *collect_link(const char *name, const Papers *papers, const Access *access,
                          GError **error)
{
    bool plain = !access->ca && !access->port && !access->subnet_keys && !access->vendor_keys;
    g_auto(Contact) contact;
    if (!contact_open(&contact, plain ? NULL : access, error))
        return NULL;
    g_autoptr(LinkReading) reading = g_new0(LinkReading, 1);
    reading->snapshot = snapshot_ref(contact.snapshot);
    if (!link_find_ends(reading, name, papers, error))
        return NULL;
    for (unsigned plane = 0; plane < reading->plane_count; plane++)
        for (unsigned side = 0; side < LINK_ENDS; side++)
            read_end(contact.querier, reading->snapshot, &reading->ends[plane][side]);
    return g_steal_pointer(&reading);
}
