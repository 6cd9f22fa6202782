/* lldpd's neighbours: as text, as `-f json`, and as `-f json0`, which is also what Cumulus 4's
 * `net show lldp json` prints.
 *
 *     Interface:    eth0, via: LLDP, RID: 1, Time: 0 day, 01:22:55
 *         SysName:      leaf-1
 *         PortID:       ifname swp4s1
 *         TLV:          OUI: 00,80,C2, SubType: 11, Len: 2 08,08
 */
#include "models/base/words.h"
#include "replay/formats/ethernet/neighbours.h"
#include "replay/io/scan.h"
#include "replay/io/terminal.h"

typedef struct {
    Recording *recording;
    const TextFile *file;
    DeviceRecord *record;
    NeighbourTexts texts; /* of the neighbour being read */
    int pfc_priorities;
    bool in_description;
} Parser;

/* IEEE 802.1Qaz: ETS is subtypes 9 and 10, PFC 11, and the applications' priorities 12. */
static void take_tlv(Parser *parser, const char *oui, const char *subtype, const char *bytes)
{
    enum { ETS = 9, PFC = 11, APPLICATIONS = 12 };
    uint64_t kind = parse_unsigned_or_0(subtype, 10);
    if (!oui || g_ascii_strcasecmp(oui, "00,80,C2") != 0 || kind < ETS || kind > APPLICATIONS)
        return;
    uint64_t enabled = 0;
    recording_count(parser->recording, "dcbx_tlvs", 1);
    if (kind == PFC && parse_unsigned(scan_group(bytes, "^\\w\\w,(\\w\\w)$"), 16, &enabled))
        parser->pfc_priorities = (int)enabled;
    if (kind == APPLICATIONS) /* RoCE v2 is UDP port 0x12b7 */
        recording_count(parser->recording, "roce_applications",
                        scan_matches(bytes, "(?i)^\\w\\w(,\\w\\w,\\w\\w,\\w\\w)*,\\w[34],12,B7"));
}

static void end_neighbour(Parser *parser)
{
    Neighbour *neighbour = neighbour_add(parser->recording, parser->record, parser->texts);
    if (neighbour)
        neighbour->pfc_priorities = parser->pfc_priorities;
    parser->texts = (NeighbourTexts){0};
    parser->pfc_priorities = -1;
}

static Parser parser_new(const TextFile *file, Recording *recording)
{
    DeviceRecord *record = output_record(file, recording, NODE_UNKNOWN, TELLS_STATE);
    record->lists_neighbours = true;
    return (Parser){recording, file, record, .pfc_priorities = -1};
}

/* "ifname swp4s1" */
static const char *after_type(const char *value)
{
    return words_keep(strchr(value, ' ') ? strchr(value, ' ') + 1 : NULL);
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    const char *line = file->lines[index];
    const char *value = NULL;
    g_autofree char *key = line_split(line, ':', &value);
    if (terminal_rule(line) || *line == '#')
        return LINE_TAKEN;
    if (lines_stop_within(file, index))
        return LINE_BROKEN;
    if (!line_is_key(key)) /* a description may take several lines */
        return line_known_if(parser->in_description);
    parser->in_description = g_str_equal(key, "SysDescr") ||
                             (parser->in_description && !scan_matches(key, "^(Mgmt|Cap|Port)"));
    if (g_str_equal(key, "Interface")) {
        end_neighbour(parser);
        parser->texts.local_port = scan_group(value, "^([^\\s,]+), via: ");
        parser->in_description = false;
        return line_whole_if(parser->texts.local_port);
    }
    if (g_str_equal(key, "ChassisID"))
        parser->texts.chassis_id = after_type(value);
    else if (g_str_equal(key, "SysName"))
        parser->texts.name = value;
    else if (g_str_equal(key, "PortID"))
        parser->texts.port_id = after_type(value);
    else if (g_str_equal(key, "PortDescr"))
        parser->texts.port_description = value;
    else if (g_str_equal(key, "TLV"))
        take_tlv(parser, scan_group(value, "OUI: (\\S+),"), scan_group(value, "SubType: (\\d+)"),
                 scan_group(value, "Len: \\d+ (\\S+)"));
    return LINE_TAKEN;
}

static bool read_text(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = parser_new(file, recording);
    LinesEnd end =
        lines_read(file, recording, "a line as lldpctl prints it", take_line, &parser, error);
    if (end == LINES_READ)
        end_neighbour(&parser);
    /* A rule ends each neighbour, so without one the rest of the list is lost. */
    unsigned last = file->line_count;
    while (last > 1 && (!*file->lines[last - 1] || *file->lines[last - 1] == '#'))
        last--;
    parser.record->lists_neighbours = end == LINES_READ && terminal_rule(file->lines[last - 1]);
    return end != LINES_FAILED;
}

/* Plain JSON has a bare value where a list would have one element. json0 always has the list. */
static size_t count_of(const json_t *json)
{
    return json_is_array(json) ? json_array_size(json) : json != NULL;
}

static json_t *element(json_t *json, size_t index)
{
    return json_is_array(json) ? json_array_get(json, index) : json;
}

static json_t *child(json_t *json, const char *key)
{
    return json_object_get(element(json, 0), key);
}

static const char *value_of(json_t *json)
{
    return json_string_value(json_is_string(json) ? json : child(json, "value"));
}

/* Plain JSON puts an element that has a name under that name. `own` is a key that it has. */
static json_t *unwrap(json_t *json, const char *own, const char **name)
{
    void *only = json_object_size(json) == 1 ? json_object_iter(json) : NULL;
    if (only && json_object_get(json_object_iter_value(only), own)) {
        *name = json_object_iter_key(only);
        return json_object_iter_value(only);
    }
    *name = value_of(json_object_get(json, "name"));
    return json;
}

static void take_interface(Parser *parser, json_t *listed)
{
    NeighbourTexts *texts = &parser->texts;
    json_t *interface = unwrap(listed, "chassis", &texts->local_port);
    json_t *chassis = unwrap(element(child(interface, "chassis"), 0), "id", &texts->name);
    texts->chassis_id = value_of(child(chassis, "id"));
    texts->port_id = value_of(child(child(interface, "port"), "id"));
    texts->port_description = value_of(child(child(interface, "port"), "descr"));
    json_t *tlvs = child(child(interface, "unknown-tlvs"), "unknown-tlv");
    for (size_t i = 0; i < count_of(tlvs); i++) {
        const json_t *tlv = element(tlvs, i);
        take_tlv(parser, json_member(tlv, "oui"), json_member(tlv, "subtype"),
                 json_member(tlv, "value"));
    }
    if (!texts->local_port)
        unread_add(&parser->recording->unread, text_file_line(parser->file, 0), NULL);
    end_neighbour(parser);
}

static void take_json(json_t *json, void *context)
{
    Parser *parser = context;
    json_t *interfaces = child(json_object_get(json, "lldp"), "interface");
    for (size_t i = 0; i < count_of(interfaces); i++)
        take_interface(parser, element(interfaces, i));
    json_t *wrapped = json_object_get(json, "lldp_loc_chassis");
    const char *name = NULL;
    json_t *own =
        unwrap(element(child(child(wrapped ? wrapped : json, "local-chassis"), "chassis"), 0), "id",
               &name);
    if (name) {
        parser->record->name = words_keep(name);
        parser->record->mac = mac_parse(value_of(child(own, "id")));
    }
}

static bool read_json(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = parser_new(file, recording);
    return output_each_json(file, recording, take_json, &parser, error);
}

const Reader READER_LLDPCTL = {"lldpctl", "^LLDP neighbors:|^Interface: +\\S+, via: ", read_text,
                               .gathers = true, .unquoted = true};
const Reader READER_LLDPCTL_JSON = {"lldpctl JSON",
                                    "^\\h*\\{\\s*\"(lldp|lldp_loc_chassis)\"\\s*:\\s*[\\[{]",
                                    read_json, .gathers = true, .unquoted = true};
