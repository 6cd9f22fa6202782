/* The grids on one sheet of SVG. */
#include "inspector/report/map/map.h"

#include "inspector/report/html/writer.h"
#include "inspector/report/map/build.h"
#include "inspector/report/map/draw.h"
#include "inspector/report/map/marks.h"
#include "inspector/score/phrases.h"
#include "replay/export.h"

enum { SHEET_PX = 1600, MARGIN_PX = 24, LINE_PX = 18, CAPTION_LETTER_PX = 8 };

/* Each writes below `y`, and returns where it ends. */
static int write_line(GString *out, int y, int size, const char *text)
{
    y += size + 8;
    html_write(out, "<text x=\"%d\" y=\"%d\" font-size=\"%d\">%s</text>\n", MARGIN_PX, y, size,
               text);
    return y;
}

static int write_legend(GString *out, int y, const MapModel *model)
{
    g_autoptr(GArray) legend = marks_legend(model);
    FOR_EACH (const LegendEntry, entry, legend) {
        y += LINE_PX;
        mark_write(out, entry->mark, MARGIN_PX, y - 11);
        html_write(out, "<text x=\"%d\" y=\"%d\">%s</text>\n", MARGIN_PX + LINE_PX, y, entry->text);
    }
    return write_line(out, y, 12, MARKS_KEY);
}

static int write_chapter(GString *out, int y, const MapModel *model, const Chapter *chapter)
{
    y = write_line(out, y + LINE_PX, 16, chapter->title);
    y = write_line(out, y, 12, chapter->key);
    int x = MARGIN_PX;
    int bottom = y;
    FOR_EACH_POINTER (const Grid, grid, chapter->grids) {
        const char *caption = grid_caption(model, grid);
        Bounds bounds = grid_bounds(grid);
        int letters = (int)MAX(g_utf8_strlen(grid->title, -1), g_utf8_strlen(caption, -1));
        int width = MAX(bounds.width, letters * CAPTION_LETTER_PX);
        if (x + width > SHEET_PX - MARGIN_PX) {
            x = MARGIN_PX;
            y = bottom;
        }
        int top = y + 3 * LINE_PX;
        html_write(out, "<text x=\"%d\" y=\"%d\" font-weight=\"bold\">%s</text>", x, top - 24,
                   grid->title);
        html_write(out, "<text x=\"%d\" y=\"%d\">%s</text>", x, top - 8, caption);
        html_write(out, "<g transform=\"translate(%d %d)\">", x - bounds.left, top - bounds.top);
        grid_draw(out, model, grid);
        html_write(out, "</g>\n");
        x += width + MARGIN_PX;
        bottom = MAX(bottom, top + bounds.height);
    }
    return bottom;
}

void map_write_svg(GString *out, const Inspection *inspection)
{
    g_autoptr(MapModel) model = map_new(inspection);
    g_autoptr(GPtrArray) chapters = grids_arrange(model);
    g_autoptr(GString) body = g_string_new(NULL);
    int y = write_line(body, 8, 22, map_title(model));
    g_auto(GStrv) sentences =
        g_regex_split_simple("(?<=\\.) ", phrase_fabric(inspection), G_REGEX_RAW, 0);
    for (char **sentence = sentences; *sentence; sentence++)
        y = write_line(body, y, 13, *sentence);
    y = write_legend(body, y + 8, model);
    FOR_EACH_POINTER (const Chapter, chapter, chapters)
        y = write_chapter(body, y, model, chapter);
    html_write(out,
               "<!-- " DRAWING_MARK " -->\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" "
               "height=\"%d\" viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\">\n"
               "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
               SHEET_PX, y + MARGIN_PX, SHEET_PX, y + MARGIN_PX);
    g_string_append(out, body->str);
    html_write(out, "</svg>\n");
}
