#include "inspector/report/map/grids.h"

#include "inspector/report/map/tiles.h"
#include "models/base/words.h"
#include "models/fabric/graph.h"

static const MapDevice *end_device(const MapModel *model, uint32_t link, unsigned end)
{
    uint32_t device = map_link(model, link)->ends[end].device;
    return device == NO_ID ? NULL : map_device(model, device);
}

static bool is_on_rail(const MapModel *model, uint32_t link)
{
    const MapDevice *lower = end_device(model, link, 0);
    return lower->kind == NODE_ADAPTER && lower->position.unit && lower->position.rail != NO_RAIL;
}

/* The lower of the two tiers that the link joins, if they are switches a tier apart; else 0. */
static unsigned uplink_tier(const MapModel *model, uint32_t link)
{
    const MapDevice *upper = end_device(model, link, 1);
    unsigned tier = end_device(model, link, 0)->position.tier;
    return upper && upper->position.tier == tier + 1 ? tier : 0;
}

static void add_heading(GArray *headings, const char *label, uint32_t device)
{
    Heading heading = {label, device};
    g_array_append_val(headings, heading);
}

static void add_spot(Grid *grid, uint32_t row, uint32_t column, uint32_t link)
{
    TileSpot spot = {row, column, link};
    g_array_append_val(grid->spots, spot);
}

static void chapter_free(gpointer chapter)
{
    g_ptr_array_unref(((Chapter *)chapter)->grids);
    g_free(chapter);
}

/* Returns its grids. */
static GPtrArray *add_chapter(GPtrArray *chapters, const char *title, const char *key)
{
    Chapter *chapter = g_new(Chapter, 1);
    *chapter = (Chapter){title, key, g_ptr_array_new_with_free_func((GDestroyNotify)grid_free)};
    g_ptr_array_add(chapters, chapter);
    return chapter->grids;
}

/* The unit's leaf with the most severe finding, or NO_ID if none has one. */
static uint32_t worst_leaf(const MapModel *model, unsigned unit)
{
    uint32_t leaf = NO_ID;
    const Finding *worst = NULL;
    for (uint32_t index = 0; index < model->devices->len; index++) {
        const MapDevice *device = map_device(model, index);
        if (device->position.unit == unit && worse_finding(worst, device->finding) != worst) {
            worst = device->finding;
            leaf = index;
        }
    }
    return leaf;
}

static void arrange_overview(const MapModel *model, GPtrArray *tiles)
{
    const Layout *layout = model->layout;
    g_autoptr(Grid) grid = grid_new("By rail");
    grid->summary = true;
    for (unsigned rail = 0; rail < layout->rails; rail++)
        add_heading(grid->rows, words_intern("rail %u", rail), NO_ID);
    add_heading(grid->rows, "uplinks", NO_ID);
    for (unsigned unit = 1; unit <= layout->units; unit++)
        add_heading(grid->columns, words_intern("unit %u", unit), worst_leaf(model, unit));
    for (uint32_t link = 0; link < model->links->len; link++) {
        Position lower = end_device(model, link, 0)->position;
        if (is_on_rail(model, link))
            add_spot(grid, lower.rail, lower.unit - 1, link);
        else if (lower.unit && uplink_tier(model, link) == 1)
            add_spot(grid, layout->rails, lower.unit - 1, link);
    }
    grid_cut(grid, "rails", "units", tiles);
}

static void arrange_unit(const MapModel *model, unsigned unit, GPtrArray *tiles)
{
    const Layout *layout = model->layout;
    g_autoptr(Grid) grid = grid_new(words_intern("Unit %u", unit));
    for (uint32_t host = 0; host < layout->host_count; host++)
        add_heading(grid->rows, layout->hosts[host].name, NO_ID);
    for (unsigned rail = 0; rail < layout->rails; rail++) {
        uint32_t leaf = map_device_of(model, layout->topology, layout_leaf(layout, unit, rail));
        add_heading(grid->columns,
                    leaf == NO_ID
                        ? words_intern("rail %u", rail)
                        : words_intern("rail %u: %s", rail, map_device(model, leaf)->name),
                    leaf);
    }
    for (uint32_t link = 0; link < model->links->len; link++) {
        Position lower = end_device(model, link, 0)->position;
        if (lower.unit == unit && is_on_rail(model, link))
            add_spot(grid, lower.host, lower.rail, link);
    }
    grid_cut(grid, "hosts", "rails", tiles);
}

/* Every device as a heading, by tier, unit, rail and name. */
typedef struct {
    GArray *headings;
    uint32_t *ranks; /* by device */
} DeviceOrder;

static DeviceOrder order_devices(const MapModel *model)
{
    uint32_t count = model->devices->len;

    DeviceOrder order = {g_array_new(FALSE, FALSE, sizeof(Heading)), g_new(uint32_t, count)};
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t device = g_array_index(model->order, uint32_t, rank);
        order.ranks[device] = rank;
        add_heading(order.headings, map_device(model, device)->name, device);
    }
    return order;
}

static void share_headings(GArray **axis, const DeviceOrder *order)
{
    g_array_unref(*axis);
    *axis = g_array_ref(order->headings);
}

static int compare_first_rows(gconstpointer a, gconstpointer b)
{
    uint32_t x = g_array_index((*(Grid *const *)a)->spots, TileSpot, 0).row;
    uint32_t y = g_array_index((*(Grid *const *)b)->spots, TileSpot, 0).row;
    return (x > y) - (x < y);
}

/* Switches that these links do not join, such as two pods, are groups with a grid each. */
static void arrange_uplinks(const MapModel *model, const DeviceOrder *order, unsigned tier,
                            GPtrArray *tiles)
{
    g_auto(Edges) edges;
    edges_init(&edges, model->devices->len);
    for (uint32_t link = 0; link < model->links->len; link++)
        if (uplink_tier(model, link) == tier)
            edges_add(&edges, map_link(model, link)->ends[0].device,
                      map_link(model, link)->ends[1].device);
    g_autofree uint32_t *components = edges_components(&edges);
    g_autofree Grid **of_component = g_new0(Grid *, model->devices->len);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)grid_free);
    for (uint32_t link = 0; link < model->links->len; link++) {
        if (uplink_tier(model, link) != tier)
            continue;
        const MapEnd *ends = map_link(model, link)->ends;
        Grid **grid = &of_component[components[ends[0].device]];
        if (!*grid) {
            *grid = grid_new("Uplinks");
            share_headings(&(*grid)->rows, order);
            share_headings(&(*grid)->columns, order);
            g_ptr_array_add(groups, *grid);
        }
        add_spot(*grid, order->ranks[ends[0].device], order->ranks[ends[1].device], link);
    }
    g_ptr_array_sort(groups, compare_first_rows);
    for (unsigned i = 0; i < groups->len; i++) {
        Grid *grid = groups->pdata[i];
        if (groups->len > 1)
            grid->title = words_intern("Group %u", i + 1);
        grid_cut(grid, tier_name(tier), tier_name(tier + 1), tiles);
    }
}

/* The links that fit no other grid, by device and port. */
static void arrange_rest(const MapModel *model, const DeviceOrder *order, GPtrArray *tiles)
{
    g_autoptr(Grid) grid = grid_new("By port");
    share_headings(&grid->rows, order);
    for (unsigned number = 0; number <= MAX_PORT_NUMBER; number++)
        add_heading(grid->columns, words_intern("port %u", number), NO_ID);
    for (uint32_t link = 0; link < model->links->len; link++) {
        if (is_on_rail(model, link) || uplink_tier(model, link))
            continue;
        const MapEnd *ends = map_link(model, link)->ends;
        bool from_above =
            ends[1].device != NO_ID && end_device(model, link, 0)->kind != NODE_SWITCH;
        add_spot(grid, order->ranks[ends[from_above].device], ends[from_above].number, link);
    }
    grid_cut(grid, "devices", "columns", tiles);
}

GPtrArray *grids_arrange(const MapModel *model)
{
    GPtrArray *chapters = g_ptr_array_new_with_free_func(chapter_free);
    if (model->layout->units > 1)
        arrange_overview(
            model,
            add_chapter(chapters, "Overview",
                        "A cell is all of a unit's host links on one rail, or all its uplinks, and "
                        "bears their gravest finding. A unit's name bears that of its leaves."));
    GPtrArray *units = add_chapter(chapters, "Hosts to leaves",
                                   "A row is a host, and a column is a rail with its leaf.");
    for (unsigned unit = 1; unit <= model->layout->units; unit++)
        arrange_unit(model, unit, units);
    DeviceOrder order = order_devices(model);
    unsigned tiers = 0;
    FOR_EACH (const MapDevice, device, model->devices)
        tiers = MAX(tiers, device->position.tier);
    for (unsigned tier = 1; tier < tiers; tier++) {
        const char *lower = tier_name(tier);
        const char *upper = tier_name(tier + 1);
        arrange_uplinks(
            model, &order, tier,
            add_chapter(chapters,
                        words_intern("%c%s to %s", g_ascii_toupper(lower[0]), lower + 1, upper),
                        words_intern("Rows are %s, and columns are %s.", lower, upper)));
    }
    arrange_rest(
        model, &order,
        add_chapter(chapters, "Other links",
                    "Links that are on no rail and are no uplink, such as those of storage "
                    "or unnamed hosts. A row is a device, and a column is its port."));
    g_array_unref(order.headings);
    g_free(order.ranks);
    for (unsigned i = chapters->len; i-- > 0;)
        if (((Chapter *)chapters->pdata[i])->grids->len == 0)
            g_ptr_array_remove_index(chapters, i);
    return chapters;
}
