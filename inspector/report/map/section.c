/* The map as a section of a page. It is whole without a script; map.js adds what can be chosen. */
#include "inspector/report/map/map.h"

#include "inspector/report/html/writer.h"
#include "inspector/report/map/build.h"
#include "inspector/report/map/data.h"
#include "inspector/report/map/draw.h"
#include "inspector/report/map/marks.h"
#include "models/base/words.h"

/* A chapter with more grids than the first folds away those with nothing marked, but for a few
 * that show its pattern. */
enum { MOST_UNFOLDED = 12, SAMPLES = 2 };

static void write_legend(GString *out, const MapModel *model)
{
    g_autoptr(GArray) legend = marks_legend(model);
    html_write(out, "<ul class=\"map-legend\">\n");
    FOR_EACH (const LegendEntry, entry, legend) {
        html_write(out, "<li><svg width=\"%d\" height=\"%d\" aria-hidden=\"true\">", CELL_PX,
                   CELL_PX);
        mark_write(out, entry->mark, 0, 0);
        if (entry->finding)
            html_write(out, "</svg><button type=\"button\" data-finding=\"%s\">%s</button></li>\n",
                       finding_label(entry->finding), entry->text);
        else
            html_write(out, "</svg><span>%s</span></li>\n", entry->text);
    }
    html_write(out, "</ul>\n<p class=\"map-note\">%s</p>\n", MARKS_KEY);
}

/* On a wide page, a small overview is enlarged, and a grid shrinks a little to sit two abreast. */
static int shown_width(const Grid *grid, int width)
{
    enum { HALF_PAGE_PX = 480 };
    if (width > HALF_PAGE_PX * 6 / 5)
        return width;
    return MIN(grid->summary ? width * 3 / 2 : width, HALF_PAGE_PX);
}

static void write_grid(GString *out, const MapModel *model, const Grid *grid, unsigned number)
{
    Bounds bounds = grid_bounds(grid);
    int width = shown_width(grid, bounds.width);
    const char *caption = grid_caption(model, grid);
    html_write(out, "<figure style=\"width:%dpx\"><figcaption><b>%s</b> %s</figcaption>", width,
               grid->title, caption);
    html_write(out,
               "<svg data-grid=\"%u\" role=\"img\" aria-label=\"%s: %s\" width=\"%d\" "
               "viewBox=\"%d %d %d %d\">",
               number, grid->title, caption, width, bounds.left, bounds.top, bounds.width,
               bounds.height);
    grid_draw(out, model, grid);
    html_write(out, "</svg></figure>\n");
}

/* `first` is the number of its first grid among all, by which the script knows it. */
static void write_chapter(GString *out, const MapModel *model, const Chapter *chapter,
                          unsigned first)
{
    g_autoptr(GString) folded = g_string_new(NULL);
    unsigned folded_count = 0;
    html_write(out, "<h3>%s</h3>\n<p class=\"map-note\">%s</p>\n<div class=\"map-grids\">\n",
               chapter->title, chapter->key);
    for (unsigned i = 0; i < chapter->grids->len; i++) {
        const Grid *grid = chapter->grids->pdata[i];
        bool folds =
            chapter->grids->len > MOST_UNFOLDED && i >= SAMPLES && !grid_is_marked(model, grid);
        write_grid(folds ? folded : out, model, grid, first + i);
        folded_count += folds;
    }
    html_write(out, "</div>\n");
    if (folded_count == 0)
        return;
    html_write(out,
               "<details class=\"map-more\"><summary>%s with nothing marked, printed only if "
               "unfolded</summary>\n<div class=\"map-grids\">\n",
               words_count(folded_count, "more grid"));
    g_string_append(out, folded->str);
    html_write(out, "</div></details>\n");
}

static void write_map(GString *out, const MapModel *model)
{
    g_autoptr(GPtrArray) chapters = grids_arrange(model);

    html_write(out, "<script type=\"application/octet-stream\" id=\"map-data\">");
    const char *omission = map_data_write(out, model, chapters);
    html_write(out,
               "</script>\n<p>Each cell is a link, or the links between two switches. Units, "
               "rails and tiers are worked out from %s.</p>\n",
               model->layout == model->inspection->survey->layout ? "the cabling as it was found"
                                                                  : "the design");
    write_legend(out, model);
    html_write(
        out,
        "<div class=\"map-controls\" hidden><label>Search <input type=\"search\" "
        "id=\"map-search\" placeholder=\"host, switch, port, GUID or serial\"></label>\n"
        "<p class=\"map-note\">Choose a finding to light its links, or a cell to see "
        "its link. In a grid, the arrow keys move and Escape clears the selection. %s</p></div>\n",
        omission);
    for (unsigned i = 0, first = 0; i < chapters->len; i++) {
        const Chapter *chapter = chapters->pdata[i];
        write_chapter(out, model, chapter, first);
        first += chapter->grids->len;
    }
    html_write(out, "<aside id=\"map-panel\" aria-label=\"What is chosen on the map\" "
                    "tabindex=\"-1\" hidden><header><b role=\"status\"></b><button "
                    "type=\"button\">Close</button></header><div></div></aside>\n");
}

void map_write_html(GString *out, const Inspection *inspection)
{
    g_autoptr(MapModel) model = map_new(inspection);
    html_write(out, "<section id=\"map\">\n<h2>Fabric map</h2>\n");
    if (model->links->len > 0)
        write_map(out, model);
    else
        html_write(out, "<p>The evidence holds no links to draw.</p>\n");
    html_write(out, "</section>\n");
}
