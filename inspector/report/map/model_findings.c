/* Puts each item of each finding on the links that it is about. */
#include "inspector/report/map/model.h"

#include "inspector/checks/cabling.h"
#include "inspector/report/map/map.h"

static bool is_placed(const Item *item)
{
    return item->place_count > 0 && item->places[0].layout;
}

bool map_shows(const Finding *finding)
{
    FOR_EACH (const Item, item, finding->items)
        if (is_placed(item) || (item->inferred && finding->rule->check->noun))
            return true;
    return false;
}

/* The subjects of items that name something which is in no topology, each with NO_ID. */
static GHashTable *unplaced_subjects(const GPtrArray *findings)
{
    GHashTable *subjects = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (const Finding, finding, findings)
        FOR_EACH (const Item, item, finding->items)
            if (!is_placed(item))
                g_hash_table_insert(subjects, (gpointer)item->subject, GUINT_TO_POINTER(NO_ID));
    return subjects;
}

static uint32_t implied_device(MapModel *model, GHashTable *subjects, const char *name,
                               Position position)
{
    gpointer known = NULL;
    bool named = g_hash_table_lookup_extended(subjects, name, NULL, &known);
    if (named && GPOINTER_TO_UINT(known) != NO_ID)
        return GPOINTER_TO_UINT(known);
    uint32_t device =
        map_add_device(model, (MapDevice){.name = name,
                                          .kind = position.tier ? NODE_SWITCH : NODE_ADAPTER,
                                          .presence = PRESENCE_ABSENT,
                                          .position = position});
    if (named)
        g_hash_table_insert(subjects, (gpointer)name, GUINT_TO_POINTER(device));
    return device;
}

/* A gap in a host's rails is drawn as a dark link only if a finding says that it is one. */
static void add_implied_link(MapModel *model, GHashTable *subjects, uint32_t index, unsigned rail)
{
    const Layout *layout = model->layout;
    const Host *host = &layout->hosts[index];
    const char *name = layout_adapter_name(host, rail);
    const char *lost_leaf = cabling_leaf_name(host->unit, rail);
    uint32_t leaf = map_device_of(model, layout->topology, layout_leaf(layout, host->unit, rail));
    if (g_hash_table_contains(subjects, lost_leaf))
        leaf = implied_device(model, subjects, lost_leaf,
                              (Position){1, host->unit, (int)rail, NO_ID, 0});
    else if (!g_hash_table_contains(subjects, name))
        return;
    uint32_t adapter =
        implied_device(model, subjects, name, (Position){0, host->unit, (int)rail, index, 0});
    map_add_link(model, (MapEnd){adapter, 1, NO_ID}, (MapEnd){leaf, 0, NO_ID}, PRESENCE_ABSENT);
}

static void add_implied_links(MapModel *model, GHashTable *subjects)
{
    const Layout *layout = model->layout;
    for (uint32_t index = 0; index < layout->host_count; index++) {
        const Host *host = &layout->hosts[index];
        for (unsigned rail = 0; host->compute && host->unit && rail < layout->rails; rail++)
            if (host->adapters[rail] == NO_ID)
                add_implied_link(model, subjects, index, rail);
    }
}

static void touch_link(MapModel *model, MapItem *placed, uint32_t index, bool marked)
{
    MapLink *link = map_link(model, index);
    if (marked)
        link->finding = worse_finding(link->finding, placed->finding);
    FOR_EACH_VALUE (uint32_t, listed, placed->links)
        if (listed == index)
            return;
    g_array_append_val(placed->links, index);
}

/* A switch that works is marked beside its name, and not on each of its links. */
static void touch_device(MapModel *model, MapItem *placed, uint32_t index)
{
    MapDevice *device = map_device(model, index);
    bool is_switch = device->kind == NODE_SWITCH;
    if (is_switch)
        device->finding = worse_finding(device->finding, placed->finding);
    if (is_switch && placed->device == NO_ID)
        placed->device = index;
    FOR_EACH_VALUE (uint32_t, link, device->links)
        touch_link(model, placed, link, !is_switch || device->presence != PRESENCE_SEEN);
}

/* A port that is down has no link yet, and is given one so that its finding can be seen. */
static uint32_t link_of_port(MapModel *model, const Place *place, uint32_t device)
{
    uint32_t link = map_link_at(model, device, place->port);
    if (link != NO_ID)
        return link;
    const Topology *topology = place->layout->topology;
    bool of_fabric = topology == model->inspection->survey->topology;
    if (!of_fabric && topology_is_cabled(topology, place->id))
        return map_add_planned_link(model, place->id, PRESENCE_ABSENT);
    return map_add_link(model, (MapEnd){device, place->port, of_fabric ? place->id : NO_ID},
                        (MapEnd){NO_ID, 0, NO_ID}, PRESENCE_ABSENT);
}

static void place_item(MapModel *model, GHashTable *subjects, const Finding *finding,
                       const Item *item)
{
    MapItem placed = {finding, item, g_array_new(FALSE, FALSE, sizeof(uint32_t)), NO_ID};
    for (const Place *place = item->places; place < item->places + item->place_count; place++) {
        if (!place->layout)
            continue;
        uint32_t device = map_device_of(model, place->layout->topology, place->node);
        if (place->id == NO_ID)
            touch_device(model, &placed, device);
        else
            touch_link(model, &placed, link_of_port(model, place, device), true);
    }
    if (!is_placed(item)) {
        uint32_t implied = GPOINTER_TO_UINT(g_hash_table_lookup(subjects, item->subject));
        if (implied != NO_ID)
            touch_device(model, &placed, implied);
    }
    if (placed.links->len > 0)
        g_array_append_val(model->items, placed);
    else
        g_array_unref(placed.links);
}

void map_place_findings(MapModel *model)
{
    const GPtrArray *findings = model->inspection->findings;
    g_autoptr(GHashTable) subjects = unplaced_subjects(findings);
    add_implied_links(model, subjects);
    FOR_EACH_POINTER (const Finding, finding, findings)
        FOR_EACH (const Item, item, finding->items)
            place_item(model, subjects, finding, item);
}
