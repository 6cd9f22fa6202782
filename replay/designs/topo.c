/* ibdm's topology file: a system's type and name, and then its cables.
 *
 *     MQM9700 leaf-1
 *         P1 -4x-100G-> HCA_12 gpu-1 mlx5_0/P1
 *
 * The inside of a chassis is described in other files (.ibnl), which are not read. */
#include "replay/designs/designs.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/designs/notation.h"
#include "replay/formats/ibdiagnet/values.h"

#include <string.h>

#define LINK_LINE                                                                                  \
    "^(\\S+)\\s+-(?:(\\d{1,2})x-)?(?:([\\w.]+?)G?-)?>\\s*(\\S+)\\s+(\\S+)\\s+(\\S+)(?:\\s+#.*)?$"

bool design_topo_recognise(const TextFile *file)
{
    return text_file_opens_with(
        file,
        "(?i)^[ \\t]*(\\w+/)*P\\d[\\d/]*[ \\t]+-([\\w.]+-)*>[ \\t]*\\S+[ \\t]+\\S+[ \\t]+\\S");
}

/* "P3", "U1/P3", a director's "L16/U2/P20", or a host's "mlx5_0/P1". */
static bool read_end(const char *type, const char *name, const char *port, DesignEnd *end)
{
    g_auto(GStrv) is_host = notation_match("^(MT\\d|HCA|MCX|ConnectX)", type);
    g_auto(GStrv) parts = notation_match("^(?:U(\\d+)/|([a-z]\\w*)/)?(P[\\d/]+)$", port);
    EndNotation notation = notation_of_end(name, parts ? parts[3] : port);
    *end = (DesignEnd){is_host ? NODE_ADAPTER : NODE_SWITCH, words_keep(name),
                       .number = notation.number};
    if (notation.chip)
        end->name = words_intern("%s/%s", name, notation.chip);
    else if (parts && *parts[1])
        end->name = words_intern(is_host ? "%s HCA-%s" : "%s/U%s", name, parts[1]);
    else if (parts && *parts[2] && is_host)
        end->name = words_intern("%s %s", name, parts[2]);
    else if (parts && *parts[2])
        return false;
    return end->number != 0;
}

static bool read_link(DesignBuilder *builder, char **system, char **link, unsigned line,
                      GError **error)
{
    unsigned width = g_ascii_strtoull(link[2], NULL, 10);
    DesignCable cable = {.line = line,
                         .width = width_to_code(width) ? width : 0,
                         .speed = lane_speed_parse(link[3])};
    const char *unread = !read_end(system[1], system[2], link[1], &cable.ends[0]) ? link[1]
                         : !read_end(link[4], link[5], link[6], &cable.ends[1])   ? link[6]
                                                                                  : NULL;
    if (unread)
        return error_at(error, builder->path, line,
                        "'%s' is not a port of a chip: write P3, U1/P3 or L16/U2/P20", unread);
    return design_builder_add(builder, &cable, error);
}

bool design_topo_read(const TextFile *file, Recording *recording, GError **error)
{
    g_auto(DesignBuilder) builder = design_builder_new(recording, file->path);
    g_auto(GStrv) system = NULL;
    for (unsigned i = 0; i < file->line_count; i++) {
        const char *line = file->lines[i];
        if (!*line || *line == '#')
            continue;
        g_auto(GStrv) link = notation_match(LINK_LINE, line);
        GStrv heading = notation_match("^([\\w.+-]+)\\s+(\\w[^\\s>]*)(?:\\s+(?:CFG|#).*)?$", line);
        if (heading) {
            g_strfreev(system);
            system = heading;
        } else if (link && system) {
            if (!read_link(&builder, system, link, text_file_line(file, i), error))
                return false;
        } else if (i + 1 == file->line_count && text_file_ends_abruptly(file)) {
            recording_note(recording, file->path, "the file is cut off within its last line.");
        } else {
            return error_at(error, file->path, text_file_line(file, i),
                            "this is neither 'TYPE NAME' nor, below one, 'PORT -> TYPE NAME PORT'");
        }
    }
    return true;
}
