/* Graphviz. Nodes carry positions, because dot is slow to lay out thousands of cables. */
#include "inspector/report/map/map.h"

#include "inspector/report/map/build.h"
#include "inspector/report/map/diagram.h"
#include "models/base/words.h"
#include "replay/export.h"

enum { LETTER_POINTS = 8, PADDING_POINTS = 32, LEAST_ROW_POINTS = 200 };

/* Graphviz reads backslash escapes and HTML entities even in a quoted string. */
static void write_attribute(GString *out, const char *name, const char *text)
{
    g_autofree char *printable = words_printable(text);
    g_string_append_printf(out, " %s=\"", name);
    for (const char *at = printable; *at; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
        if (*at == '&')
            g_string_append(out, "amp;");
    }
    g_string_append_c(out, '"');
}

static void end_with_state(GString *out, const Finding *finding, Presence presence)
{
    const char *remark = diagram_remark(finding, presence);
    if (remark) {
        write_attribute(out, "xlabel", remark);
        write_attribute(out, "color", diagram_colour(finding, presence));
        g_string_append(out,
                        presence == PRESENCE_SEEN ? " penwidth=3" : " penwidth=3 style=dashed");
    }
    g_string_append(out, "];\n");
}

static void write_nodes(GString *out, const Diagram *diagram)
{
    glong letters = 0;
    FOR_EACH (const Box, box, diagram->boxes) {
        g_autofree char *name = words_printable(box->name);
        letters = MAX(letters, g_utf8_strlen(name, -1));
    }
    double width = (double)diagram->widest * (double)(letters * LETTER_POINTS + PADDING_POINTS);
    double row_height = fmax(LEAST_ROW_POINTS, width / 12);
    for (unsigned i = 0; i < diagram->boxes->len; i++) {
        const Box *box = &g_array_index(diagram->boxes, Box, i);
        g_string_append_printf(out, "  n%u [pos=\"%.0f,%.0f\"", i, box->across * width,
                               (diagram->rows - box->row) * row_height);
        write_attribute(out, "label", box->name);
        end_with_state(out, box->finding, box->presence);
    }
}

void map_write_dot(GString *out, const Inspection *inspection)
{
    g_autoptr(MapModel) model = map_new(inspection);
    g_auto(Diagram) diagram = diagram_new(model, NULL);
    g_string_append_printf(out,
                           "// " DRAWING_MARK "\n"
                           "// For a picture: neato -n -Tsvg -O FILE\n"
                           "graph fabric {\n"
                           "  graph [label=\"%s\" rankdir=BT outputorder=edgesfirst];\n"
                           "  node [shape=box style=filled fillcolor=white fontname=Courier "
                           "fontsize=12];\n"
                           "  edge [color=\"%s\" fontsize=10];\n",
                           map_title(model), diagram_colour(NULL, PRESENCE_SEEN));
    write_nodes(out, &diagram);
    FOR_EACH (const Line, line, diagram.lines) {
        g_string_append_printf(out, "  n%u -- n%u [", line->boxes[0], line->boxes[1]);
        write_attribute(out, "from", map_end_label(model, line->link->ends[0]));
        write_attribute(out, "to", map_end_label(model, line->link->ends[1]));
        end_with_state(out, line->link->finding, line->link->presence);
    }
    g_string_append(out, "}\n");
}
