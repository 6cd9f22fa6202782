/* The topology.dot of Cumulus Linux's Prescriptive Topology Manager.
 *
 *     graph G { "leaf-1":"swp1" -- "spine-1":"swp41" }
 */
#include "replay/designs/designs.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/designs/named_cables.h"
#include "replay/io/scan.h"

#include <cgraph.h>

bool design_dot_recognise(const TextFile *file)
{
    return text_file_opens_with(file, "^\\h*(strict\\s+)?(di)?graph\\b[^{};]*\\{") &&
           text_file_opens_with(file,
                                "[\\w\"]\\h*:\\h*\"?[\\w/.-]+\"?\\s*-[->]\\s*\"?[\\w.-]+\"?\\h*:");
}

static unsigned error_line;

/* Its messages quote the file, so only the line is kept. */
static int keep_line(char *message)
{
    if (!error_line)
        error_line = parse_unsigned_or_0(scan_group(message, "line (\\d{1,9})"), 10);
    return 0;
}

static Agraph_t *parse(const TextFile *file)
{
    error_line = 0;
    agusererrf before = agseterrf(keep_line);
    agreadline(1);
    Agraph_t *graph = agmemread(file->text);
    agseterrf(before);
    if (agreseterrors() >= AGERR && graph) {
        agclose(graph);
        return NULL;
    }
    return graph;
}

static DesignEnd end_of(Agedge_t *edge, Agnode_t *node, char *attribute)
{
    const char *port = agget(edge, attribute);
    return (DesignEnd){.name = words_keep(agnameof(node)),
                       .port = port && *port ? words_keep(port) : NULL};
}

bool design_dot_read(const TextFile *file, Recording *recording, GError **error)
{
    Agraph_t *graph = parse(file);
    if (!graph)
        return error_at(error, file->path, MIN(error_line, file->line_count),
                        "this is not Graphviz's dot, or it is cut off");
    g_autoptr(GArray) cables = g_array_new(FALSE, FALSE, sizeof(DesignCable));
    unsigned portless = 0;
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node))
        for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge)) {
            DesignCable cable = {.ends = {end_of(edge, agtail(edge), (char[]){"tailport"}),
                                          end_of(edge, aghead(edge), (char[]){"headport"})}};
            portless += !cable.ends[0].port || !cable.ends[1].port;
            if (cable.ends[0].port && cable.ends[1].port)
                g_array_append_val(cables, cable);
        }
    recording_count(recording, "edges", (unsigned)agnedges(graph));
    agclose(graph);
    if (portless > 0)
        recording_note(recording, file->path, "left out %s without a port at both ends.",
                       words_count(portless, "edge"));
    g_auto(DesignBuilder) builder = design_builder_new(recording, file->path);
    g_autoptr(Panels) panels = panels_new();
    return named_cables_sort_and_add(&builder, cables, panels, error);
}
