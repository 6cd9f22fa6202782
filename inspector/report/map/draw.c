#include "inspector/report/map/draw.h"

#include "inspector/report/html/writer.h"
#include "inspector/report/map/marks.h"
#include "models/base/tally.h"
#include "models/base/words.h"

/* Labels are in a fixed-width face, so that their widths are known here. */
static const double LETTER_PX = 6.1;
enum { LONGEST_LABEL = 36, KEPT_HEAD = 14, GUTTER_PX = CELL_PX + 2 };

/* A long name loses its middle: its ends are what tell it from others. Free it with g_free. */
static char *shown_label(const char *label)
{
    g_autofree char *text = words_printable(label);
    glong length = g_utf8_strlen(text, -1);
    if (length <= LONGEST_LABEL)
        return g_steal_pointer(&text);
    return g_strdup_printf("%.*s…%s", (int)(g_utf8_offset_to_pointer(text, KEPT_HEAD) - text), text,
                           g_utf8_offset_to_pointer(text, length - LONGEST_LABEL + KEPT_HEAD + 1));
}

static int margin_px(const GArray *headings)
{
    unsigned most = 0;
    FOR_EACH (const Heading, heading, headings) {
        g_autofree char *label = shown_label(heading->label);
        unsigned letters = 0;
        for (const char *at = label; *at; at = g_utf8_next_char(at))
            letters += 1 + g_unichar_iswide(g_utf8_get_char(at));
        most = MAX(most, letters);
    }
    return (int)ceil(most * LETTER_PX) + GUTTER_PX + 3;
}

Bounds grid_bounds(const Grid *grid)
{
    int left = margin_px(grid->rows);
    int top = margin_px(grid->columns);
    /* The extra pixels are for the outline of a cell that is lit. */
    return (Bounds){-left, -top, left + CELL_PX * (int)grid->columns->len + 3,
                    top + CELL_PX * (int)grid->rows->len + 3};
}

typedef struct {
    TileSpot first;
    unsigned count;
    Mark mark;
} Bundle;

static GArray *bundles_of(const MapModel *model, const Grid *grid)
{
    GArray *bundles = g_array_new(FALSE, FALSE, sizeof(Bundle));
    const TileSpot *spots = (const TileSpot *)grid->spots->data;
    for (unsigned first = 0, end = 0; first < grid->spots->len; first = end) {
        const Finding *finding = NULL;
        Presence presence = PRESENCE_SEEN;
        for (; end < grid->spots->len && spots[end].row == spots[first].row &&
               spots[end].column == spots[first].column;
             end++) {
            const MapLink *link = map_link(model, spots[end].link);
            finding = worse_finding(finding, link->finding);
            if (link->presence != PRESENCE_SEEN && presence != PRESENCE_ABSENT)
                presence = link->presence;
        }
        Bundle bundle = {spots[first], end - first, mark_for(finding, presence)};
        g_array_append_val(bundles, bundle);
    }
    return bundles;
}

static Winner usual_size(const GArray *bundles)
{
    g_autoptr(Tally) tally = tally_new();
    FOR_EACH (const Bundle, bundle, bundles)
        tally_add(tally, bundle->count);
    return tally_close(tally);
}

const char *grid_caption(const MapModel *model, const Grid *grid)
{
    g_autoptr(GArray) bundles = bundles_of(model, grid);
    Winner usual = usual_size(bundles);
    unsigned down = 0;
    FOR_EACH (const TileSpot, spot, grid->spots)
        down += map_link(model, spot->link)->presence == PRESENCE_ABSENT;
    const char *links = words_count(grid->spots->len, "link");
    if (down > 0)
        links = words_intern("%s (%s down)", links, words_number(down));
    if (grid->summary || bundles->len == grid->spots->len)
        return links;
    return words_intern("%s, %u a cell%s", links, (unsigned)usual.value,
                        usual.votes < usual.cast ? " unless numbered" : "");
}

static const Finding *heading_finding(const MapModel *model, const GArray *headings, unsigned index)
{
    uint32_t device = g_array_index(headings, Heading, index).device;
    return device == NO_ID ? NULL : map_device(model, device)->finding;
}

bool grid_is_marked(const MapModel *model, const Grid *grid)
{
    bool marked = false;
    FOR_EACH (const TileSpot, spot, grid->spots) {
        const MapLink *link = map_link(model, spot->link);
        marked |= link->finding || link->presence != PRESENCE_SEEN;
    }
    for (unsigned i = 0; i < grid->rows->len; i++)
        marked |= heading_finding(model, grid->rows, i) != NULL;
    for (unsigned i = 0; i < grid->columns->len; i++)
        marked |= heading_finding(model, grid->columns, i) != NULL;
    return marked;
}

static void draw_headings(GString *out, const MapModel *model, const GArray *headings, bool across)
{
    g_string_append(out, across ? "<g transform=\"rotate(-90)\">" : "<g text-anchor=\"end\">");
    for (unsigned i = 0; i < headings->len; i++) {
        g_autofree char *label = shown_label(g_array_index(headings, Heading, i).label);
        int gap = heading_finding(model, headings, i) ? GUTTER_PX + 3 : 4;
        html_write(out, "<text x=\"%d\" y=\"%u\">%s</text>", across ? gap : -gap, i * CELL_PX + 10,
                   label);
    }
    g_string_append(out, "</g>");
    for (unsigned i = 0; i < headings->len; i++) {
        const Finding *finding = heading_finding(model, headings, i);
        int along = (int)i * CELL_PX;
        if (finding)
            mark_write(out, mark_for(finding, PRESENCE_SEEN), across ? along : -GUTTER_PX,
                       across ? -GUTTER_PX : along);
    }
}

static bool is_sound(const Bundle *bundle)
{
    return bundle->mark.path == MARK_SOUND.path;
}

/* A run of sound cells is one dashed line, which keeps a large fabric's page small. */
static void draw_sound_cells(GString *out, const GArray *bundles)
{
    const Bundle *all = (const Bundle *)bundles->data;
    html_write(out, "<path stroke=\"%s\" stroke-width=\"%d\" stroke-dasharray=\"%d 2\" d=\"M0 0",
               MARK_SOUND.colour, CELL_PX - 2, CELL_PX - 2);
    for (unsigned first = 0, end = 0; first < bundles->len; first = MAX(end, first + 1)) {
        TileSpot start = all[first].first;
        end = first;
        while (end < bundles->len && is_sound(&all[end]) && all[end].first.row == start.row &&
               all[end].first.column == start.column + end - first)
            end++;
        if (end > first)
            html_write(out, "M%u %gh%u", start.column * CELL_PX + 1, (start.row + 0.5) * CELL_PX,
                       (end - first) * CELL_PX - 2);
    }
    g_string_append(out, "\"/>");
}

void grid_draw(GString *out, const MapModel *model, const Grid *grid)
{
    g_autoptr(GArray) bundles = bundles_of(model, grid);
    unsigned usual = usual_size(bundles).value;
    g_string_append(out, "<g font-family=\"Menlo,Consolas,'DejaVu Sans Mono',monospace\" "
                         "font-size=\"10\" fill=\"#1b2430\">");
    draw_headings(out, model, grid->rows, false);
    draw_headings(out, model, grid->columns, true);
    draw_sound_cells(out, bundles);
    FOR_EACH (const Bundle, bundle, bundles) {
        int x = (int)bundle->first.column * CELL_PX;
        int y = (int)bundle->first.row * CELL_PX;
        if (!is_sound(bundle))
            mark_write(out, bundle->mark, x, y);
        else if (!grid->summary && bundle->count != usual)
            html_write(out,
                       "<text x=\"%g\" y=\"%d\" font-size=\"%d\" text-anchor=\"middle\">%u</text>",
                       x + CELL_PX / 2.0, y + 10, bundle->count < 100 ? 9 : 6, bundle->count);
    }
    g_string_append(out, "</g>");
}
