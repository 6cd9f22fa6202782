/* show_gids, which also says which interface each RDMA device has.
 *
 *     mlx5_0  1  3  0000:0000:0000:0000:0000:ffff:0a0a:0a01  10.10.10.1  v2  eth0
 */
#include "replay/formats/ethernet/output.h"
#include "replay/io/scan.h"

typedef struct {
    Recording *recording;
    DeviceRecord *record;
} Parser;

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    static const char ROW[] =
        "^(\\S+)\\s+\\d+\\s+(\\d+)\\s+[[:xdigit:]:]{39}\\s+([\\d.]*)\\s*v([12])"
        "(?:\\s+(\\S+?)(?:\\.\\d+)?)?$";
    enum { DEVICE = 1, INDEX, ADDRESS, VERSION, INTERFACE, MOST_INDICES = 64 };
    const Parser *parser = context;
    g_autoptr(GMatchInfo) match = NULL;
    if (scan_matches(file->lines[index], "^(#|DEV\\s|---|n_gids_found=)"))
        return LINE_TAKEN;
    if (lines_stop_within(file, index))
        return LINE_BROKEN;
    if (!g_regex_match(scan_regex(ROW), file->lines[index], 0, &match))
        return LINE_UNKNOWN;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    const char *interface = g_strv_length(groups) > INTERFACE ? groups[INTERFACE] : NULL;
    unsigned before = parser->record->ports->len;
    PortRecord *port = record_port(parser->record, interface, groups[DEVICE]);
    recording_count(parser->recording, "gids", 1);
    recording_count(parser->recording, "ports", parser->record->ports->len - before);
    uint64_t place = parse_unsigned_or_0(groups[INDEX], 10);
    if (*groups[VERSION] == '2' && ipv4_parse(groups[ADDRESS]) && place < MOST_INDICES) {
        port->gid_indices |= UINT64_C(1) << place;
        readings_number(port->readings, FIELD_IPV4, ipv4_parse(groups[ADDRESS]));
        parser->record->tells = TELLS_STATE;
    }
    return LINE_TAKEN;
}

static bool read_gids(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {recording, output_record(file, recording, NODE_ADAPTER, TELLS_LITTLE)};
    return lines_read(file, recording, "a row of show_gids", take_line, &parser, error) !=
           LINES_FAILED;
}

const Reader READER_SHOW_GIDS = {"show_gids", "^DEV\\s+PORT\\s+INDEX\\s+GID\\s", read_gids,
                                 .gathers = true, .unquoted = true};
