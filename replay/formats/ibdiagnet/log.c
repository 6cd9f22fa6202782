/* ibdiagnet2.log, or what ibdiagnet printed. Its errors are kept as they are. One about a link's
 * rate also says what the link runs at, and what it should.
 *
 *     -E- Link: gpu-1/mlx5_0/P1<-->leaf-1/U1/P3 - Unexpected actual link speed 25 (enable_speed1=
 *         "25 or 50", enable_speed2="25 or 50" therefore final speed should be 50) */
#include "replay/formats/ibdiagnet/error_line.h"

#include "models/base/words.h"
#include "replay/formats/ibdiagnet/values.h"
#include "replay/formats/readings.h"
#include "replay/formats/recording.h"
#include "replay/io/scan.h"

static const char SIGNATURE[] = "^(-E- (Link: |.* finished with errors)|"
                                "-I- (Discovering \\.\\.\\.|Stage +Warnings +Errors|"
                                "Start Fabric Discover))";

/* ibdiagnet rounds a lane's rate down: 25 for EDR. */
static Speed speed_named(Cursor cursor)
{
    if (scan_literal(&cursor, "FDR10"))
        return SPEED_FDR10;
    return lane_speed_parse(words_intern("%.17g", g_ascii_strtod(cursor, NULL)));
}

static PortId add_port(Topology *topology, GHashTable *nodes, const ErrorPlace *place)
{
    PortId port = reading_keyed_port(topology, nodes, GPOINTER_TO_SIZE(place->device),
                                     place->guid ? NODE_UNKNOWN : place->kind, place->number);
    NodeId node = topology->ports[port].node;
    if (place->guid)
        topology_set_guid(topology, node, place->guid);
    else
        topology_describe(topology, node, place->device);
    return port;
}

static void read_rate(const ErrorLine *error, GHashTable *nodes, Snapshot *snapshot)
{
    Cursor actual = error->message;
    bool of_speed = scan_past(&actual, "Unexpected actual link speed");
    Cursor due = error->message;
    if ((!of_speed && !scan_past(&actual, "Unexpected width, actual link width is")) ||
        !scan_past(&due, "should be") || error->place_count < 2 || !error->places[0].number ||
        !error->places[1].number)
        return;
    unsigned (*const named)(Cursor) = of_speed ? speed_named : reading_width;
    PortId near = add_port(snapshot->topology, nodes, &error->places[0]);
    PortId far = add_port(snapshot->topology, nodes, &error->places[1]);
    if (near == far || !named(actual) || !named(due))
        return;
    topology_connect(snapshot->topology, near, far);
    snapshot_set_rate(snapshot, near, of_speed ? 0 : named(actual), of_speed ? named(actual) : 0);
    snapshot_set_number(snapshot, of_speed ? FIELD_POSSIBLE_SPEED : FIELD_POSSIBLE_WIDTH, near,
                        named(due));
}

static bool read_log(const TextFile *file, Recording *recording, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) lines = g_string_new("\n");
    const char *heading = NULL; /* of a stage that failed, until one of its errors follows */
    for (unsigned i = 0; i <= file->line_count; i++) {
        Cursor line = i < file->line_count ? file->lines[i] : "";
        /* The log is free text, but a list of errors has nothing else in it. */
        if (*line && *line != '-' && i > 0 && g_str_has_prefix(file->lines[i - 1], "-E-"))
            recording_not_understood(recording, file, i);
        bool is_error = scan_literal(&line, "-E-") && scan_literal(&line, "") && *line;
        bool heads = is_error && g_str_has_suffix(line, "finished with errors");
        if (heading && (heads || i == file->line_count))
            g_string_append_printf(lines, "%s\n", heading);
        if (is_error)
            heading = heads ? line : NULL;
        if (!is_error || heads)
            continue;
        ErrorLine parsed = error_line_parse(line);
        read_rate(&parsed, nodes, recording->snapshot);
        g_string_append_printf(lines, "%s\n", line);
        recording_count(recording, "errors", 1);
    }
    snapshot_set_text(recording->snapshot, FIELD_TOOL_ERRORS, 0, lines->str);
    return true;
}

const Reader READER_IBDIAGNET_LOG = {"ibdiagnet log", SIGNATURE, read_log,
                                     .openings = {{.start = "Running version:"},
                                                  {.start = "Load Plugins from:"},
                                                  {.start = "-I- Discovering"}}};
