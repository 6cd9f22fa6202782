#include "tests/accuracy/plot.h"

#include "models/base/each.h"
#include "models/nccl/predict.h"
#include "tests/accuracy/curves.h"

#include <math.h>

enum { COLUMNS = 3, CELL_WIDTH = 330, CELL_HEIGHT = 260, TOP = 40, MOST_SERIES = 4 };
enum { LEFT = 50, ABOVE = 26, WIDTH = 262, HEIGHT = 200, LAST_DOUBLING = 34 };

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const char *const COLOURS[MOST_SERIES] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7"};

typedef struct {
    const char *title;
    double most_GBps; /* 0 for a panel of small sizes' times */
    struct {
        const char *curve, *label;
    } series[MOST_SERIES];
} Panel;

static const Panel PANELS[] = {
    {"all_reduce, 2 nodes",
     800,
     {{"b200-ib-2n-lambda-dstack", "B200"},
      {"h100-ib-2n-i309a", "H100"},
      {"a100-ib-2n-azure-info-lines", "A100"}}},
    {"all_reduce, NVLSTree, H100",
     400,
     {{"digitised-gtc24-4n", "4 nodes"},
      {"digitised-gtc24-16n", "16 nodes"},
      {"digitised-gtc24-128n", "128 nodes"},
      {"digitised-gtc24-1024n", "1,024 nodes"}}},
    {"One node",
     600,
     {{"h100-1n-nvidia-dgxc", "H100 all_reduce"},
      {"h100-1n-xxrjun:alltoall", "H100 alltoall"},
      {"a100-1n-superbench-allgather", "A100 all_gather"}}},
    {"all_gather, 10 H100 nodes (xxrjun)",
     400,
     {{"h100-10n-g8-xxrjun:all_gather", "8 GPUs a node"},
      {"h100-10n-g4-xxrjun:all_gather", "4"},
      {"h100-10n-g2-xxrjun:all_gather", "2"},
      {"h100-10n-g1-xxrjun:all_gather", "1"}}},
    {"all_reduce, 16 B200 nodes (Together)",
     400,
     {{"together-b200-md1-all_reduce-ring-16n", "Ring"},
      {"together-b200-md1-all_reduce-nvlstree-16n", "NVLSTree"},
      {"together-b200-md1-all_reduce-tree-16n", "Tree"}}},
    {"all_reduce, small sizes",
     0,
     {{"h100-ib-4n-i309a", "H100, 4 nodes"},
      {"a100-ib-2n-azure-info-lines", "A100, 2 nodes"},
      {"h100-1n-nvidia-dgxc", "H100, one node"}}},
};

static int first_doubling(const Panel *panel)
{
    return panel->most_GBps > 0 ? 18 : 3;
}

static int last_doubling(const Panel *panel)
{
    return panel->most_GBps > 0 ? LAST_DOUBLING : 24;
}

static double x_of(const Panel *panel, double bytes)
{
    return WIDTH * (log2(bytes) - first_doubling(panel)) /
           (last_doubling(panel) - first_doubling(panel));
}

/* Times run from 10 to 1,000 microseconds. */
static double y_of(const Panel *panel, const Point *point, double time_s)
{
    return HEIGHT * (1 - (panel->most_GBps > 0 ? point_busbw_GBps(point, time_s) / panel->most_GBps
                                               : log10(time_s / 10e-6) / 2));
}

static void draw_axes(const Panel *panel, GString *out)
{
    bool times = panel->most_GBps == 0;
    g_string_append_printf(out, "<text y='-10' font-weight='bold'>%s</text>\n", panel->title);
    g_string_append_printf(out,
                           "<text transform='translate(-36 %d) rotate(-90)' "
                           "text-anchor='middle'>%s</text>\n",
                           HEIGHT / 2, times ? "time, µs" : "bus bandwidth, GB/s");
    int steps = times ? 2 : 4;
    for (int step = 0; step <= steps; step++) {
        int y = HEIGHT - HEIGHT * step / steps;
        g_string_append_printf(out,
                               "<path d='M0 %dh%d' stroke='#ddd'/>"
                               "<text x='-5' y='%d' text-anchor='end'>%g</text>\n",
                               y, WIDTH, y + 4,
                               times ? pow(10, step + 1) : panel->most_GBps * step / steps);
    }
    const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    for (int doubling = times ? 5 : 20; doubling <= last_doubling(panel);
         doubling += times ? 5 : 4) {
        double x = x_of(panel, exp2(doubling));
        g_string_append_printf(out,
                               "<path d='M%.1f 0v%d' stroke='#ddd'/>"
                               "<text x='%.1f' y='%d' text-anchor='middle'>%d %s</text>\n",
                               x, HEIGHT, x, HEIGHT + 15, 1 << doubling % 10, units[doubling / 10]);
    }
}

static void draw_model(const Panel *panel, Point point, GString *out)
{
    g_string_append(out, "<polyline fill='none' stroke='currentColor' stroke-width='1.5' points='");
    for (int doubling = first_doubling(panel); doubling <= last_doubling(panel); doubling++) {
        point.bytes = exp2(doubling);
        g_string_append_printf(out, "%.1f,%.1f ", x_of(panel, point.bytes),
                               y_of(panel, &point, predictor_at(&point.job, point.bytes).time_s));
    }
    g_string_append(out, "'/>\n");
}

static void draw_series(const Panel *panel, unsigned index, const GArray *points, GString *out)
{
    g_string_append_printf(out, "<g color='%s' fill='currentColor'><text x='6' y='%u'>%s</text>\n",
                           COLOURS[index], 14 + 13 * index, panel->series[index].label);
    const Point *last = NULL;
    FOR_EACH (const Point, point, points) {
        double x = x_of(panel, point->bytes);
        if (!g_str_equal(point->curve, panel->series[index].curve) || x < 0 || x > WIDTH)
            continue;
        g_string_append_printf(out, "<circle cx='%.1f' cy='%.1f' r='2.5'/>\n", x,
                               y_of(panel, point, point->time_s));
        last = point;
    }
    if (last)
        draw_model(panel, *last, out);
    g_string_append(out, "</g>\n");
}

void plot_svg(const GArray *points, GString *out)
{
    size_t rows = G_N_ELEMENTS(PANELS) / COLUMNS;
    g_string_append_printf(
        out,
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %zu' "
        "font-family='sans-serif' font-size='11'>\n"
        "<rect width='100%%' height='100%%' fill='white'/>\n"
        "<text x='%d' y='24' font-size='14'>Measured (dots) and modelled (lines), "
        "with no site parameters</text>\n",
        COLUMNS * CELL_WIDTH, TOP + rows * CELL_HEIGHT, LEFT);
    for (unsigned i = 0; i < G_N_ELEMENTS(PANELS); i++) {
        g_string_append_printf(out, "<g transform='translate(%u %u)'>\n",
                               LEFT + i % COLUMNS * CELL_WIDTH,
                               TOP + ABOVE + i / COLUMNS * CELL_HEIGHT);
        draw_axes(&PANELS[i], out);
        for (unsigned series = 0; series < MOST_SERIES && PANELS[i].series[series].curve; series++)
            draw_series(&PANELS[i], series, points, out);
        g_string_append(out, "</g>\n");
    }
    g_string_append(out, "</svg>\n");
}
