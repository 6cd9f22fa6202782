/* A name that ends in _ext is a node of mstflint's register_access_table.adb. */
#include "inspector/collect/link_read.h"

#include "inspector/collect/attributes.h"
#include "inspector/collect/contact.h"
#include "models/base/words.h"
#include "models/link/ber.h"

static void read_state(const PortAddress *address, LinkEnd *end)
{
    uint8_t info[IB_SMP_DATA_SIZE];
    unsigned number = address->snapshot->topology->ports[address->port].number;
    ib_portid_t to = {.lid = (int)address->lid};
    end->disabled = to.lid &&
                    query_subnet(address->querier, &to, IB_ATTR_PORT_INFO, number, info) &&
                    attribute_field(info, IB_PORT_PHYS_STATE_F) == PHYS_STATE_DISABLED;
}

/* PDDR's troubleshooting page: pddr_troubleshooting_page_ext. */
static void read_diagnosis(const PortAddress *address, LinkEnd *end)
{
    uint8_t page[REGISTER_MAX_SIZE] = {[PDDR_PAGE] = PDDR_PAGE_TROUBLESHOOTING};
    if (!collect_port_register(address, REGISTER_PDDR, PDDR_SIZE, page))
        return;
    end->status_opcode = (int)wire_get(page, PDDR_STATUS_OPCODE, 2);
    g_autofree char *message =
        g_strndup((const char *)page + PDDR_STATUS_MESSAGE, PDDR_SIZE - PDDR_STATUS_MESSAGE);
    end->recommendation = *message ? words_keep(message) : NULL;
}

/* PDDR's module page: pddr_module_info_ext. The supply is in steps of 100 uV. */
static void read_module_limits(const PortAddress *address, LinkEnd *end)
{
    uint8_t page[REGISTER_MAX_SIZE] = {
        [PDDR_FLAGS] = PDDR_FLAG_MICROWATTS, [PDDR_PAGE] = PDDR_PAGE_MODULE};
    if (snapshot_number(address->snapshot, FIELD_MEDIUM, address->port) != MEDIUM_OPTICAL ||
        !collect_port_register(address, REGISTER_PDDR, PDDR_SIZE, page))
        return;
    end->supply_mv = (double)wire_get(page, PDDR_SUPPLY, 2) / 10;
    end->rx_high_alarm_dbm = dbm_from_microwatts(wire_get(page, PDDR_RX_POWER_LIMITS, 2));
}

/* PPCNT group 0x16: phys_layer_stat_cntrs_ext. */
static void read_lane_ratios(const PortAddress *address, LinkEnd *end)
{
    uint8_t data[REGISTER_MAX_SIZE] = {[PPCNT_GROUP] = PPCNT_GROUP_PHYSICAL};
    if (!collect_port_register(address, REGISTER_PPCNT, PPCNT_SIZE, data))
        return;
    end->phy_symbol_errors = (double)wire_get(data, PPCNT_SYMBOL_ERRORS, 8);
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t at = PPCNT_LANE_BER + 2 * lane;
        if (data[at] > 0) /* older firmware leaves these zero */
            snapshot_set_real(address->snapshot, FIELD_LANE_RAW_BER, lane_row(address->port, lane),
                              collect_decode_ber(data, at));
    }
}

/* PPHCR gives the bins' ranges (pphcr_bin_range_ext), and PPCNT group 0x23 their counts
 * (ppcnt_rs_fec_histograms_counters_ext). */
static void read_histogram(const PortAddress *address, LinkEnd *end)
{
    uint8_t ranges[REGISTER_MAX_SIZE] = {0};
    uint8_t counts[REGISTER_MAX_SIZE] = {[PPCNT_GROUP] = PPCNT_GROUP_HISTOGRAM};
    if (!collect_port_register(address, REGISTER_PPHCR, PPHCR_SIZE, ranges) ||
        !collect_port_register(address, REGISTER_PPCNT, PPCNT_SIZE, counts))
        return;
    end->bin_count = MIN(ranges[PPHCR_BIN_COUNT], FEC_BINS);
    for (size_t bin = 0; bin < end->bin_count; bin++) {
        uint64_t range = wire_get(ranges, PPHCR_BINS + 4 * bin, 4);
        end->bins[bin] = (HistogramBin){range & 0xf, range >> 16 & 0xf,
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
    const Port *port = &snapshot->topology->ports[end->port];
    /* A switch's port goes by its InfiniBand number here. An adapter's is local port 1. */
    bool is_switch = snapshot->topology->nodes[port->node].kind == NODE_SWITCH;
    const PortAddress address = {querier,
                                 snapshot,
                                 end->port,
                                 collect_lid(snapshot, end->port),
                                 is_switch ? port->number : 1,
                                 is_switch ? PORT_FLAG_IB_NUMBER : 0};
    read_state(&address, end);
    collect_counters(querier, snapshot, port->node);
    collect_registers(querier, snapshot, port->node);
    end->answered = snapshot_known(snapshot, FIELD_MEDIUM, end->port) ||
                    snapshot_known(snapshot, FIELD_RAW_BER, end->port);
    if (!end->answered)
        return;
    read_diagnosis(&address, end);
    read_module_limits(&address, end);
    if (port->state == LINK_UP) {
        read_lane_ratios(&address, end);
        read_histogram(&address, end);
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
