/* mlnx_qos: what an adapter trusts, its DSCP map and its lossless priorities.
 *
 *     Priority trust state: dscp
 *         prio:3 dscp:26,31,30,29,28,27,25,24,
 *         enabled     0   0   0   1   0   0   0   0
 */
#include "models/evidence/traffic_class.h"
#include "replay/formats/ethernet/output.h"
#include "replay/io/scan.h"

typedef struct {
    PortRecord *port;
    uint8_t priorities[DSCP_VALUES];
    uint64_t mapped; /* one bit for each DSCP */
} Parser;

static bool take_dscps(Parser *parser, Cursor line)
{
    uint64_t priority = 0;
    uint64_t dscp = 0;
    if (!scan_unsigned(&line, 10, &priority) || priority >= ETHERNET_PRIORITIES ||
        !scan_literal(&line, "dscp:"))
        return false;
    while (scan_unsigned(&line, 10, &dscp) && dscp < DSCP_VALUES && scan_literal(&line, ",")) {
        parser->priorities[dscp] = priority;
        parser->mapped |= UINT64_C(1) << dscp;
    }
    return !*line;
}

static bool take_lossless(const Parser *parser, Cursor line)
{
    uint64_t set = 0;
    for (unsigned priority = 0; priority < ETHERNET_PRIORITIES; priority++) {
        uint64_t enabled = 0;
        if (!scan_unsigned(&line, 10, &enabled) || enabled > 1)
            return false;
        set |= enabled << priority;
    }
    readings_number(parser->port->readings, FIELD_PFC_PRIORITIES, set);
    return true;
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    Cursor line = file->lines[index];
    if (scan_literal(&line, "prio:"))
        return line_whole_if(take_dscps(parser, line));
    if (scan_literal(&line, "enabled"))
        return line_whole_if(take_lossless(parser, line));
    if (!scan_literal(&line, "Priority trust state:"))
        return line_known_if(
            scan_matches(line, "^(#|DCBX mode|dscp2prio|default priority|Receive buffer|Cable len|"
                               "PFC configuration|priority|buffer|tc: )"));
    bool by_dscp = scan_literal(&line, "dscp");
    if (!by_dscp && !scan_literal(&line, "pcp"))
        return LINE_BROKEN;
    readings_number(parser->port->readings, FIELD_TRUSTS_DSCP, by_dscp);
    return LINE_TAKEN;
}

static bool read_settings(const TextFile *file, Recording *recording, GError **error)
{
    DeviceRecord *record = output_record(file, recording, NODE_ADAPTER, TELLS_STATE);
    Parser parser = {.port = output_port(file, recording, record)};
    if (lines_read(file, recording, "a line as mlnx_qos prints it", take_line, &parser, error) ==
        LINES_FAILED)
        return false;
    recording_count(recording, "dscp_values", (unsigned)__builtin_popcountll(parser.mapped));
    if (parser.mapped == UINT64_MAX)
        readings_parse(parser.port->readings, FIELD_DSCP_MAP, dscp_map_text(parser.priorities));
    return true;
}

const Reader READER_MLNX_QOS = {
    "mlnx_qos",       "^Priority trust state: |^PFC configuration:", read_settings, .gathers = true,
    .unquoted = true, .openings = {{"DCBX mode: ", .once = true}}};
