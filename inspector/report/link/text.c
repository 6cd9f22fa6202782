#include "inspector/report/link/link.h"

#include "inspector/collect/stages.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/link/ber.h"
#include "models/link/optics.h"

#include <inttypes.h>

enum { LABEL_WIDTH = 32 };

typedef struct {
    Page *page;
    const Snapshot *snapshot;
    const LinkEnd *end;
    PortId port;
} Sheet;

const char *link_state(const Snapshot *snapshot, const LinkEnd *end)
{
    static const char *const LOGICAL[] = {NULL, "Down", "Initializing", "Armed", "Active"};
    uint64_t logical = snapshot_number(snapshot, FIELD_LOGICAL_STATE, end->port);
    if (snapshot->topology->ports[end->port].state == LINK_DOWN)
        return "Down";
    return logical < G_N_ELEMENTS(LOGICAL) ? LOGICAL[logical] : NULL;
}

const char *link_physical_state(const Snapshot *snapshot, const LinkEnd *end)
{
    static const char *const NAMES[] = {[LINK_DOWN] = "Polling", [LINK_UP] = "LinkUp"};
    return end->disabled ? "Disabled" : NAMES[snapshot->topology->ports[end->port].state];
}

const char *link_fec(const Snapshot *snapshot, PortId port)
{
    unsigned opcode = snapshot_number(snapshot, FIELD_FEC, port);
    if (!snapshot_known(snapshot, FIELD_FEC, port))
        return NULL;
    if (opcode == FEC_NONE)
        return "No FEC";
    return fec_code(opcode) ? fec_code(opcode)->name : words_intern("opcode %u", opcode);
}

const char *link_gap(const LinkReading *reading, unsigned plane, unsigned side)
{
    const Topology *topology = reading->snapshot->topology;
    const LinkEnd *end = &reading->ends[plane][side];
    if (end->port == NO_ID && reading->planned)
        return words_intern("the design has %s there, which cannot be seen", reading->planned);
    if (end->port == NO_ID)
        return topology->ports[reading->ends[plane][!side].port].state == LINK_UP
                   ? "the link is up, and the device there does not answer"
                   : "not known, since the link is down";
    if (end->answered)
        return NULL;
    if (!collect_wants_port(topology, end->port))
        return "the link to an aggregation node lies inside the switch, and has no module";
    return collect_lid(reading->snapshot, end->port)
               ? "the device did not give its registers"
               : "its registers cannot be reached until a subnet manager makes the port active";
}

unsigned link_lanes(const Snapshot *snapshot, Field field, PortId port)
{
    unsigned width = snapshot_number(snapshot, FIELD_WIDTH, port);
    return FIELDS[field].type != TYPE_MEASURE && width > 0 ? MIN(width, LANES) : LANES;
}

static void row_in(const Sheet *sheet, Ink ink, const char *label, const char *value)
{
    page_write(sheet->page, INK_PLAIN, "%-*s: ", LABEL_WIDTH, label);
    page_write(sheet->page, ink, "%s", value ? value : "N/A");
    page_newline(sheet->page);
}

static void row(const Sheet *sheet, const char *label, const char *value)
{
    row_in(sheet, INK_PLAIN, label, value);
}

static void section(const Sheet *sheet, const char *title)
{
    g_autofree char *rule = g_strnfill(strlen(title), '-');
    page_heading(sheet->page, title);
    page_paragraph(sheet->page, 0, INK_PLAIN, "%s", rule);
}

static const char *figure(double value, int decimals)
{
    return isnan(value) ? NULL : words_intern("%.*f", decimals, value);
}

static const char *cell(const Snapshot *snapshot, Field field, size_t at)
{
    if (!snapshot_known(snapshot, field, at))
        return NULL;
    DeviceBer ber;
    switch (FIELDS[field].type) {
    case TYPE_MEASURE:
        return figure(snapshot_real(snapshot, field, at),
                      FIELDS[field].scope == SCOPE_LANE ? 3 : 1);
    case TYPE_RATIO:
        ber = ber_encode(snapshot_real(snapshot, field, at));
        return words_intern("%uE-%u", ber.coefficient, ber.magnitude);
    case TYPE_NUMBER:
    case TYPE_COUNTER:
        return words_intern("%" PRIu64, snapshot_number(snapshot, field, at));
    default:
        return snapshot_text(snapshot, field, at);
    }
}

/* A port's reading, or its lanes' with commas between them. */
static const char *value_of(const Sheet *sheet, Field field)
{
    if (FIELDS[field].scope != SCOPE_LANE)
        return cell(sheet->snapshot, field, sheet->port);
    const char *list = cell(sheet->snapshot, field, lane_row(sheet->port, 0));
    for (unsigned lane = 1; list && lane < link_lanes(sheet->snapshot, field, sheet->port);
         lane++) {
        const char *next = cell(sheet->snapshot, field, lane_row(sheet->port, lane));
        list = words_intern("%s,%s", list, next ? next : "N/A");
    }
    return list;
}

static void field_row(const Sheet *sheet, const char *label, Field field)
{
    row(sheet, label, value_of(sheet, field));
}

static void write_identity(const Sheet *sheet)
{
    const Topology *topology = sheet->snapshot->topology;
    const Node *owner = topology_owner(topology, sheet->port);
    unsigned lid = snapshot_lid(sheet->snapshot, sheet->port);
    unsigned number = topology->ports[sheet->port].number;
    if (topology_is_ethernet(topology))
        return;
    row(sheet, "Node GUID", words_intern("0x%016" PRIx64, owner->guid));
    row(sheet, "LID", lid ? words_intern("%u", lid) : NULL);
    const char *port = owner->kind == NODE_SWITCH
                           ? words_intern(" -p %s", device_mlxlink_label(owner, number))
                       : number > 1 ? words_intern(" -p %u", number)
                                    : "";
    if (lid)
        row(sheet, "With NVIDIA's tool",
            words_intern("mlxlink -d lid-%u%s -m -c  # port %u", lid, port, number));
}

static void write_operation(const Sheet *sheet)
{
    const Snapshot *snapshot = sheet->snapshot;
    const LinkEnd *end = sheet->end;
    bool up = snapshot->topology->ports[sheet->port].state == LINK_UP;
    Speed speed = snapshot_number(snapshot, FIELD_SPEED, sheet->port);
    unsigned width = snapshot_number(snapshot, FIELD_WIDTH, sheet->port);
    section(sheet, "Operational Info");
    row_in(sheet, up ? INK_GOOD : INK_BAD, "State", link_state(snapshot, end));
    row(sheet, "Physical state", link_physical_state(snapshot, end));
    row(sheet, "Speed",
        !speed ? NULL
        : topology_is_ethernet(snapshot->topology)
            ? topology_rate_label(snapshot->topology, width, speed)
            : words_intern("IB-%s", speed_name(speed)));
    row(sheet, "Width", width ? words_intern("%ux", width) : NULL);
    row(sheet, "FEC", link_fec(snapshot, sheet->port));
    row(sheet, "Status Opcode", figure(end->status_opcode < 0 ? NAN : end->status_opcode, 0));
    row(sheet, "Recommendation", end->recommendation);
    row(sheet, "Firmware Version",
        snapshot_text(snapshot, FIELD_FIRMWARE, snapshot->topology->ports[sheet->port].node));
}

static void write_module(const Sheet *sheet)
{
    static const char *const TYPES[] = {[MEDIUM_OPTICAL] = "Optical Module",
                                        [MEDIUM_COPPER] = "Copper cable",
                                        [MEDIUM_EMPTY] = "Cable unplugged"};
    Medium medium = snapshot_number(sheet->snapshot, FIELD_MEDIUM, sheet->port);
    section(sheet, "Module Info");
    row(sheet, "Cable Type", TYPES[medium]);
    field_row(sheet, "Vendor Name", FIELD_MODULE_VENDOR);
    field_row(sheet, "Vendor Part Number", FIELD_MODULE_PART);
    field_row(sheet, "Vendor Serial Number", FIELD_MODULE_SERIAL);
    field_row(sheet, "Made On", FIELD_MODULE_DATE);
    field_row(sheet, "Temperature [C]", FIELD_MODULE_TEMPERATURE_C);
    row(sheet, "Voltage [mV]", figure(sheet->end->supply_mv, 1));
    field_row(sheet, "Bias Current [mA]", FIELD_BIAS_MA);
    const char *received = value_of(sheet, FIELD_RX_POWER_DBM);
    const char *low =
        figure(snapshot_real(sheet->snapshot, FIELD_RX_POWER_ALARM_DBM, sheet->port), 3);
    const char *high = figure(sheet->end->rx_high_alarm_dbm, 3);
    row(sheet, "Rx Power Current [dBm]",
        received && low && high ? words_intern("%s [%s..%s]", received, low, high) : received);
    field_row(sheet, "Tx Power Current [dBm]", FIELD_TX_POWER_DBM);
}

static void write_counters(const Sheet *sheet)
{
    double window_s = snapshot_real(sheet->snapshot, FIELD_BER_WINDOW_S, sheet->port);
    section(sheet, "Physical Counters and BER Info");
    row(sheet, "Time Since Last Clear [Min]", figure(window_s / MINUTE_S, 1));
    row(sheet, "Symbol Errors", figure(sheet->end->phy_symbol_errors, 0));
    field_row(sheet, "Symbol BER", FIELD_SYMBOL_BER);
    field_row(sheet, "Effective Physical Errors", FIELD_EFFECTIVE_ERRORS);
    field_row(sheet, "Effective Physical BER", FIELD_EFFECTIVE_BER);
    field_row(sheet, "Raw Physical BER", FIELD_RAW_BER);
    field_row(sheet, "Raw Physical BER Per Lane", FIELD_LANE_RAW_BER);
    field_row(sheet, "Raw Physical Errors Per Lane", FIELD_RAW_ERRORS);
    field_row(sheet, "Link Down Counter", FIELD_LINK_DOWNED);
    field_row(sheet, "Link Error Recovery Counter", FIELD_LINK_RECOVERIES);
}

static void write_histogram(const Sheet *sheet)
{
    if (sheet->end->bin_count > 0)
        section(sheet, "Histogram of FEC Errors");
    for (unsigned i = 0; i < sheet->end->bin_count; i++) {
        const HistogramBin *bin = &sheet->end->bins[i];
        row(sheet,
            bin->most > bin->fewest
                ? words_intern("Bin %u [%u-%u symbols corrected]", i, bin->fewest, bin->most)
                : words_intern("Bin %u [%s corrected]", i, words_count(bin->fewest, "symbol")),
            words_intern("%" PRIu64, bin->codewords));
    }
}

static void write_end(Page *page, const LinkReading *reading, unsigned plane, unsigned side)
{
    const LinkEnd *end = &reading->ends[plane][side];
    const Sheet sheet = {page, reading->snapshot, end, end->port};
    const char *gap = link_gap(reading, plane, side);
    const char *title = side == NEAR_END           ? "Near end"
                        : reading->far_from_design ? "Far end, by the design"
                                                   : "Far end";
    if (reading->plane_count > 1)
        title = words_intern("%s, plane %u", title, plane + 1);
    if (page->out->len > 0)
        page_newline(page);
    if (end->port == NO_ID) {
        row_in(&sheet, INK_WARN, title, gap);
        return;
    }
    row_in(&sheet, INK_BOLD, title, topology_port_label(reading->snapshot->topology, end->port));
    write_identity(&sheet);
    if (gap)
        row_in(&sheet, INK_WARN, "Not read", gap);
    write_operation(&sheet);
    write_module(&sheet);
    write_counters(&sheet);
    write_histogram(&sheet);
}

void link_text(Page *page, const LinkReading *reading)
{
    for (unsigned plane = 0; plane < reading->plane_count; plane++)
        for (unsigned side = 0; side < LINK_ENDS; side++)
            write_end(page, reading, plane, side);
}
