/* draw.io: a page of the switches, one for each unit, and one of the other hosts. Labels are plain
 * text, and ports are data attributes, which it shows as text where a tooltip would be HTML. */
#include "inspector/report/map/map.h"

#include "inspector/report/html/writer.h"
#include "inspector/report/map/build.h"
#include "inspector/report/map/diagram.h"
#include "models/base/words.h"
#include "replay/export.h"

enum { BOX_WIDTH = 24, BOX_HEIGHT = 220, PITCH = 34, ROW_HEIGHT = 620, MARGIN = 60 };

static void write_style(GString *out, const Finding *finding, Presence presence)
{
    html_write(out, "html=0;strokeColor=%s;%s%s", diagram_colour(finding, presence),
               diagram_remark(finding, presence) ? "strokeWidth=3;" : "",
               presence == PRESENCE_SEEN ? "" : "dashed=1;");
}

static void write_box(GString *out, const Diagram *diagram, unsigned index)
{
    const Box *box = &g_array_index(diagram->boxes, Box, index);
    const char *remark = diagram_remark(box->finding, box->presence);
    html_write(out, "<mxCell id=\"n%u\" value=\"%s%s%s\" style=\"horizontal=0;fontSize=10;", index,
               box->name, remark ? ": " : "", remark);
    write_style(out, box->finding, box->presence);
    html_write(out,
               "\" vertex=\"1\" parent=\"1\"><mxGeometry x=\"%.0f\" y=\"%u\" width=\"%d\" "
               "height=\"%d\" as=\"geometry\"/></mxCell>\n",
               MARGIN + box->across * diagram->widest * PITCH, MARGIN + box->row * ROW_HEIGHT,
               BOX_WIDTH, BOX_HEIGHT);
}

static void write_line(GString *out, const MapModel *model, const Diagram *diagram, unsigned index)
{
    const Line *line = &g_array_index(diagram->lines, Line, index);
    const MapLink *link = line->link;
    html_write(out,
               "<object id=\"e%u\" label=\"%s\" from=\"%s\" to=\"%s\"><mxCell "
               "style=\"endArrow=none;exitX=.5;exitY=0;entryX=.5;entryY=1;",
               index, diagram_remark(link->finding, link->presence),
               map_end_label(model, link->ends[0]), map_end_label(model, link->ends[1]));
    write_style(out, link->finding, link->presence);
    html_write(out,
               "\" edge=\"1\" parent=\"1\" source=\"n%u\" target=\"n%u\"><mxGeometry "
               "relative=\"1\" as=\"geometry\"/></mxCell></object>\n",
               line->boxes[0], line->boxes[1]);
}

static void write_page(GString *out, const MapModel *model, const GArray *links, unsigned page,
                       const char *name)
{
    g_auto(Diagram) diagram = diagram_new(model, links);
    html_write(out,
               "<diagram id=\"page%u\" name=\"%s\"><mxGraphModel page=\"0\"><root>\n"
               "<mxCell id=\"0\"/><mxCell id=\"1\" parent=\"0\"/>\n"
               "<mxCell id=\"title\" value=\"%s: %s\" style=\"text;html=0;fontSize=18;\" "
               "vertex=\"1\" parent=\"1\"><mxGeometry x=\"%d\" width=\"600\" height=\"30\" "
               "as=\"geometry\"/></mxCell>\n",
               page, name, map_title(model), name, MARGIN);
    for (unsigned i = 0; i < diagram.boxes->len; i++)
        write_box(out, &diagram, i);
    /* Faults come last, and so lie on top. */
    for (int faults = 0; faults <= 1; faults++)
        for (unsigned i = 0; i < diagram.lines->len; i++)
            if ((g_array_index(diagram.lines, Line, i).link->finding != NULL) == faults)
                write_line(out, model, &diagram, i);
    html_write(out, "</root></mxGraphModel></diagram>\n");
}

static unsigned page_of(const MapModel *model, uint32_t link)
{
    const MapDevice *lower = map_device(model, map_link(model, link)->ends[0].device);
    if (lower->kind == NODE_SWITCH)
        return 0;
    return lower->position.unit ? lower->position.unit : model->layout->units + 1;
}

void map_write_drawio(GString *out, const Inspection *inspection)
{
    g_autoptr(MapModel) model = map_new(inspection);
    unsigned last = model->layout->units + 1;
    html_write(out, "<mxfile host=\"ibtwin\"><!-- " DRAWING_MARK " -->\n");
    for (unsigned page = 0; page <= last; page++) {
        g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        for (uint32_t link = 0; link < model->links->len; link++)
            if (page_of(model, link) == page)
                g_array_append_val(links, link);
        if (links->len > 0)
            write_page(out, model, links, page,
                       page == 0      ? "Switches"
                       : page == last ? "Other hosts"
                                      : words_intern("Unit %u", page));
    }
    html_write(out, "</mxfile>\n");
}
