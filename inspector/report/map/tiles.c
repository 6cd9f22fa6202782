#include "inspector/report/map/tiles.h"

#include "models/base/words.h"
#include "models/fabric/topology.h"

enum { MOST_ROWS = 40, MOST_COLUMNS = 40 };

Grid *grid_new(const char *title)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){.title = title,
                   .rows = g_array_new(FALSE, FALSE, sizeof(Heading)),
                   .columns = g_array_new(FALSE, FALSE, sizeof(Heading)),
                   .spots = g_array_new(FALSE, FALSE, sizeof(TileSpot))};
    return grid;
}

void grid_free(Grid *grid)
{
    g_array_unref(grid->rows);
    g_array_unref(grid->columns);
    g_array_unref(grid->spots);
    g_free(grid);
}

static int compare_spots(gconstpointer a, gconstpointer b)
{
    const TileSpot *x = a;
    const TileSpot *y = b;
    if (x->row != y->row)
        return x->row < y->row ? -1 : 1;
    return (x->column > y->column) - (x->column < y->column);
}

typedef struct {
    uint32_t first;
    uint32_t end;
} Range;

/* Where each heading that `used` marks lands in `kept`. */
static void keep_used(const GArray *headings, uint32_t *used, GArray *kept)
{
    for (unsigned i = 0; i < headings->len; i++)
        if (used[i]) {
            used[i] = kept->len;
            g_array_append_val(kept, g_array_index(headings, Heading, i));
        }
}

/* The part of a grid within two spans, without what is empty there. */
static Grid *part_of(const Grid *grid, Range rows, Range columns)
{
    Grid *part = grid_new(grid->title);
    part->summary = grid->summary;
    g_autofree uint32_t *new_rows = g_new0(uint32_t, grid->rows->len);
    g_autofree uint32_t *new_columns = g_new0(uint32_t, grid->columns->len);
    FOR_EACH_VALUE (TileSpot, spot, grid->spots) {
        if (spot.row >= rows.first && spot.row < rows.end && spot.column >= columns.first &&
            spot.column < columns.end) {
            new_rows[spot.row] = new_columns[spot.column] = true;
            g_array_append_val(part->spots, spot);
        }
    }
    keep_used(grid->rows, new_rows, part->rows);
    keep_used(grid->columns, new_columns, part->columns);
    FOR_EACH (TileSpot, spot, part->spots)
        *spot = (TileSpot){new_rows[spot->row], new_columns[spot->column], spot->link};
    return part;
}

/* The size of the fewest equal pieces. */
static unsigned piece_size(unsigned count, unsigned most)
{
    unsigned pieces = MAX((count + most - 1) / most, 1);
    return (count + pieces - 1) / pieces;
}

static const char *with_range(const char *title, const char *noun, Range range, unsigned count)
{
    return range.end - range.first == count
               ? title
               : words_intern("%s, %s %u–%u of %u", title, noun, range.first + 1, range.end, count);
}

void grid_cut(Grid *grid, const char *row_noun, const char *column_noun, GPtrArray *tiles)
{
    static const Range ALL = {0, NO_ID};
    g_array_sort(grid->spots, compare_spots);
    g_autoptr(Grid) used = part_of(grid, ALL, ALL);
    unsigned height = piece_size(used->rows->len, MOST_ROWS);
    for (unsigned top = 0; top < used->rows->len; top += height) {
        Range rows = {top, MIN(top + height, used->rows->len)};
        g_autoptr(Grid) band = part_of(used, rows, ALL);
        const char *title = with_range(grid->title, row_noun, rows, used->rows->len);
        unsigned width = piece_size(band->columns->len, MOST_COLUMNS);
        for (unsigned left = 0; left < band->columns->len; left += width) {
            Range columns = {left, MIN(left + width, band->columns->len)};
            Grid *tile = part_of(band, ALL, columns);
            tile->title = with_range(title, column_noun, columns, band->columns->len);
            g_ptr_array_add(tiles, tile);
        }
    }
}
