#include "inspector/report/map/diagram.h"

#include "inspector/report/map/marks.h"
#include "models/base/words.h"

static uint32_t add_box(Diagram *diagram, const MapModel *model, const MapDevice *device)
{
    Box box = {.name = device->name,
               .row = device->position.tier,
               .finding = device->finding,
               .presence = device->presence};
    if (device->position.host != NO_ID)
        box = (Box){.name = model->layout->hosts[device->position.host].name};
    g_array_append_val(diagram->boxes, box);
    return diagram->boxes->len - 1;
}

/* The boxes are in the order of their tiers, which `row` holds until now. */
static void spread_rows(Diagram *diagram)
{
    Box *boxes = (Box *)diagram->boxes->data;
    for (unsigned end = diagram->boxes->len, first = end; end > 0; end = first, diagram->rows++) {
        while (first > 0 && boxes[first - 1].row == boxes[end - 1].row)
            first--;
        for (unsigned i = first; i < end; i++) {
            boxes[i].row = diagram->rows;
            boxes[i].across = (i - first + 0.5) / (end - first);
        }
        diagram->widest = MAX(diagram->widest, end - first);
    }
}

/* `box_of` is true for each device to draw, and becomes its box. */
static void add_boxes(Diagram *diagram, const MapModel *model, uint32_t *box_of)
{
    g_autoptr(GHashTable) of_host = g_hash_table_new(NULL, NULL);
    for (uint32_t rank = 0; rank < model->devices->len; rank++) {
        uint32_t index = g_array_index(model->order, uint32_t, rank);
        if (!box_of[index])
            continue;
        const MapDevice *device = map_device(model, index);
        gpointer host = GUINT_TO_POINTER(device->position.host);
        gpointer box = NULL;
        if (device->position.host == NO_ID ||
            !g_hash_table_lookup_extended(of_host, host, NULL, &box))
            box = GUINT_TO_POINTER(add_box(diagram, model, device));
        g_hash_table_insert(of_host, host, box);
        box_of[index] = GPOINTER_TO_UINT(box);
    }
    spread_rows(diagram);
}

static const MapLink *link_at(const MapModel *model, const GArray *links, unsigned index)
{
    return map_link(model, links ? g_array_index(links, uint32_t, index) : index);
}

Diagram diagram_new(const MapModel *model, const GArray *links)
{
    Diagram diagram = {.boxes = g_array_new(FALSE, FALSE, sizeof(Box)),
                       .lines = g_array_new(FALSE, FALSE, sizeof(Line))};
    unsigned count = (links ? links : model->links)->len;
    g_autofree uint32_t *box_of = g_new0(uint32_t, model->devices->len);
    for (unsigned i = 0; i < count; i++) {
        const MapEnd *ends = link_at(model, links, i)->ends;
        for (const MapEnd *end = ends; end < ends + 2 && end->device != NO_ID; end++)
            box_of[end->device] = true;
    }
    add_boxes(&diagram, model, box_of);
    for (unsigned i = 0; i < count; i++) {
        const MapLink *link = link_at(model, links, i);
        if (link->ends[1].device == NO_ID)
            continue;
        Line line = {{box_of[link->ends[0].device], box_of[link->ends[1].device]}, link};
        g_array_append_val(diagram.lines, line);
    }
    return diagram;
}

void diagram_clear(Diagram *diagram)
{
    g_array_unref(diagram->boxes);
    g_array_unref(diagram->lines);
}

const char *diagram_remark(const Finding *finding, Presence presence)
{
    if (finding)
        return words_intern("%s %s", finding_label(finding), finding->rule->check->id);
    return presence == PRESENCE_SEEN ? NULL : presence == PRESENCE_ABSENT ? "down" : "not read";
}

const char *diagram_colour(const Finding *finding, Presence presence)
{
    return finding || presence != PRESENCE_SEEN ? mark_for(finding, presence).colour : "#9fb0bf";
}
