/* SONiC's minigraph.xml, whose DeviceLinkBase elements are the cables. */
#include "replay/designs/designs.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/designs/named_cables.h"
#include "replay/formats/ethernet/notation.h"
#include "replay/io/scan.h"

#include <libxml/parser.h>

bool design_minigraph_recognise(const TextFile *file)
{
    return text_file_opens_with(file, "^\\h*<DeviceMiniGraph\\b");
}

static xmlNode *child_named(xmlNode *parent, const char *name)
{
    xmlNode *child = parent ? xmlFirstElementChild(parent) : NULL;
    while (child && !g_str_equal(child->name, name))
        child = xmlNextElementSibling(child);
    return child;
}

/* Interned; NULL if it is absent or empty. */
static const char *text_in(xmlNode *parent, const char *name)
{
    const xmlNode *child = child_named(parent, name);
    const xmlNode *text = child ? child->children : NULL;
    return text && text->type == XML_TEXT_NODE
               ? scan_group((const char *)text->content, "(\\S(?:.*\\S)?)")
               : NULL;
}

static bool take_link(xmlNode *link, GArray *cables, Recording *recording)
{
    recording_count(recording, "edges", 1);
    if (g_strcmp0(text_in(link, "ElementType"), "DeviceInterfaceLink") != 0) {
        recording_count(recording, "rows_of_other_networks", 1);
        return true;
    }
    LaneRate rate = ethernet_lane_rate(parse_unsigned_or_0(text_in(link, "Bandwidth"), 10), 0);
    DesignCable cable = {
        .line = (unsigned)xmlGetLineNo(link),
        .ends = {{.name = text_in(link, "StartDevice"), .port = text_in(link, "StartPort")},
                 {.name = text_in(link, "EndDevice"), .port = text_in(link, "EndPort")}},
        .width = rate.width,
        .speed = rate.speed};
    g_array_append_val(cables, cable);
    return cable.ends[0].name && cable.ends[0].port && cable.ends[1].name && cable.ends[1].port;
}

/* No document type is loaded, and no entity is replaced. */
bool design_minigraph_read(const TextFile *file, Recording *recording, GError **error)
{
    xmlDoc *document = xmlReadMemory(file->text, (int)file->length, NULL, "UTF-8",
                                     XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                                         XML_PARSE_BIG_LINES);
    if (!document)
        return error_at(error, file->path, 0, "the minigraph is cut off or not well-formed");
    g_autoptr(GArray) cables = g_array_new(FALSE, FALSE, sizeof(DesignCable));
    xmlNode *links =
        child_named(child_named(xmlDocGetRootElement(document), "PngDec"), "DeviceInterfaceLinks");
    xmlNode *link = links ? xmlFirstElementChild(links) : NULL;
    while (link && take_link(link, cables, recording))
        link = xmlNextElementSibling(link);
    bool whole = !link || error_at(error, file->path, (unsigned)xmlGetLineNo(link),
                                   "the link lacks a device or a port");
    xmlFreeDoc(document);
    g_auto(DesignBuilder) builder = design_builder_new(recording, file->path);
    g_autoptr(Panels) panels = panels_new();
    return whole && named_cables_sort_and_add(&builder, cables, panels, error);
}
