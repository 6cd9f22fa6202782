/* The whole period on one screen. Where a mark stands for several days, the worst of them shows. */
#include "inspector/report/monitor/monitor.h"

#include "inspector/report/html/plot.h"
#include "inspector/report/html/writer.h"
#include "models/base/words.h"

enum {
    TITLE_COLUMN = 2,
    STATUS_COLUMN = 30,
    MARKS_COLUMN = 44,
    FEWEST_MARKS = 24,
    MOST_MARKS = 62,
    MOST_DRAWN_MARKS = 400,
    ROW_PX = 38,
    BAR_PX = 12
};

typedef enum { MARK_NONE, MARK_WITHIN, MARK_BEYOND, MARK_GAP, MARK_BREACH } Mark;

static const struct {
    char sign;
    Ink ink;
} MARKS[] = {{' ', INK_PLAIN}, {'.', INK_GOOD}, {'+', INK_WARN}, {'?', INK_WARN}, {'#', INK_BAD}};

typedef struct {
    Moment first_day;
    int64_t step_s;
    unsigned length;
    Mark marks[MOST_DRAWN_MARKS];
} Row;

/* Both ends count. */
static void mark(Row *row, Moment from, Moment to, Mark with)
{
    for (int64_t i = MAX(from - row->first_day, 0) / row->step_s;
         i <= (to - row->first_day) / row->step_s && i < row->length; i++)
        row->marks[i] = MAX(row->marks[i], with);
}

/* A reading stands until the next one, if that is within `reach_s`. */
static void mark_series(Row *row, const GArray *series, int64_t reach_s)
{
    for (unsigned i = 0; i < series->len; i++) {
        const MetricPoint *point = point_at(series, i);
        Moment next = i + 1 < series->len ? day_of(point[1].taken) - 1 : point->taken;
        if (point->state != POINT_UNKNOWN)
            mark(row, point->taken,
                 next - point->taken <= reach_s ? MAX(next, point->taken) : point->taken,
                 point->state == POINT_BEYOND ? MARK_BEYOND : MARK_WITHIN);
    }
}

static void mark_covenant(Row *row, const Covenant *covenant, Moment end)
{
    mark_series(row, covenant->series, covenant->max_gap_s == INT64_MAX ? 0 : covenant->max_gap_s);
    FOR_EACH (const CovenantGap, gap, covenant->gaps) {
        bool from_reading = row->marks[(gap->from - row->first_day) / row->step_s] != MARK_NONE;
        Moment first = MIN(day_of(gap->from) + (from_reading ? DAY_S : 0), gap->to);
        mark(row, first, gap->to == end ? end : MAX(day_of(gap->to) - 1, first), MARK_GAP);
    }
    FOR_EACH_POINTER (const Episode, episode, covenant->episodes) {
        Moment last = episode->ended ? day_of(episode->ended) - 1
                                     : MAX(covenant->last_read, episode->tripped);
        if (episode->kind == EPISODE_BREACH)
            mark(row, episode->tripped, MAX(last, episode->tripped), MARK_BREACH);
    }
}

static void write_row(Page *page, const char *title, Ink ink, const char *status, const Row *row)
{
    page_tab(page, TITLE_COLUMN);
    page_write(page, INK_PLAIN, "%s", title);
    page_tab(page, STATUS_COLUMN);
    page_write(page, ink, "%s", status);
    unsigned length = row->length;
    while (length > 0 && row->marks[length - 1] == MARK_NONE)
        length--;
    if (length > 0)
        page_tab(page, MARKS_COLUMN);
    for (unsigned i = 0; i < length; i++)
        page_write(page, MARKS[row->marks[i]].ink, "%c", MARKS[row->marks[i]].sign);
    page_newline(page);
}

static const char *const STATUSES[] = {"kept", "incomplete", "not assessed", "BREACHED"};
static const Ink INKS[] = {INK_GOOD, INK_WARN, INK_WARN, INK_BAD};

static unsigned count_open_breaches(const Covenant *covenant)
{
    unsigned count = 0;
    FOR_EACH_POINTER (const Episode, episode, covenant->episodes)
        count += episode->kind == EPISODE_BREACH && episode->ended == MOMENT_UNKNOWN;
    return count;
}

static bool all_breaches_ended(const Covenant *covenant)
{
    return covenant->status == COVENANT_BREACHED && count_open_breaches(covenant) == 0;
}

static const char *standing_words(const Covenant *covenant)
{
    return all_breaches_ended(covenant) ? "breach ended" : STATUSES[covenant->status];
}

static Ink standing_ink(const Covenant *covenant)
{
    return all_breaches_ended(covenant) ? INK_WARN : INKS[covenant->status];
}

static Row blank_row(const Monitoring *monitoring, int64_t room)
{
    int64_t days = (day_of(monitoring->to) - day_of(monitoring->from)) / DAY_S + 1;
    int64_t step = (days + room - 1) / room;
    return (Row){.first_day = day_of(monitoring->from),
                 .step_s = step * DAY_S,
                 .length = (days + step - 1) / step};
}

void monitor_timeline(Page *page, const Monitoring *monitoring)
{
    const Row blank =
        blank_row(monitoring, CLAMP((int64_t)page->width - MARKS_COLUMN, FEWEST_MARKS, MOST_MARKS));
    page_newline(page);
    page_tab(page, MARKS_COLUMN);
    page_write(page, INK_DIM, "%s", moment_date(monitoring->from));
    unsigned date_width = strlen(moment_date(monitoring->to));
    if (blank.length > 2 * date_width) {
        page_tab(page, MARKS_COLUMN + blank.length - date_width);
        page_write(page, INK_DIM, "%s", moment_date(monitoring->to));
    }
    page_newline(page);
    for (CovenantId id = 0; id < COVENANT_COUNT; id++) {
        const Covenant *covenant = &monitoring->covenants[id];
        Row row = blank;
        mark_covenant(&row, covenant, monitoring->to);
        write_row(page, covenant->title, standing_ink(covenant), standing_words(covenant), &row);
    }
    Row row = blank;
    mark_series(&row, monitoring->modelled, (int64_t)monitoring->rules->covenants.max_gap_s);
    write_row(page, "Modelled bandwidth", INK_WARN, monitoring->warnings->len ? "warning" : "",
              &row);
    page_paragraph(page, TITLE_COLUMN, INK_DIM,
                   "Each mark is %s: . within the limit, + beyond it, # in breach, ? a gap.",
                   words_count(blank.step_s / DAY_S, "day"));
}

/* The worse a mark, the taller its bar, so that it reads without colour. */
static void draw_bar(GString *out, Mark with, double from_percent, double percent, unsigned middle)
{
    static const char *const CLASSES[] = {"", "within", "beyond", "gap", "breach"};
    static const unsigned HEIGHTS[] = {0, BAR_PX / 4, 2 * BAR_PX / 3, 2 * BAR_PX / 3, BAR_PX + 2};
    html_write(out, "<rect class=\"%s\" x=\"%.2f%%\" width=\"%.2f%%\" y=\"%u\" height=\"%u\"/>",
               CLASSES[with], from_percent, percent, middle - HEIGHTS[with] / 2, HEIGHTS[with]);
}

static void draw_row(GString *out, unsigned index, const char *title, const Row *row)
{
    html_write(out, "\n<text class=\"row\" y=\"%u\">%s</text>", index * ROW_PX + BAR_PX, title);
    for (unsigned first = 0, end = 0; first < row->length; first = end) {
        while (end < row->length && row->marks[end] == row->marks[first])
            end++;
        if (row->marks[first] != MARK_NONE)
            draw_bar(out, row->marks[first], 100.0 * first / row->length,
                     100.0 * (end - first) / row->length, index * ROW_PX + 2 * BAR_PX + 1);
    }
}

static void draw_timeline(GString *out, const Monitoring *monitoring)
{
    static const char *const KEY[] = {NULL, "Within the limit", "Beyond it",
                                      "A gap in the evidence", "In breach"};
    const Row blank = blank_row(monitoring, MOST_DRAWN_MARKS);
    Axis dates = axis_fit(SCALE_DATES, (double)blank.first_day,
                          (double)(blank.first_day + blank.length * blank.step_s - 1));
    unsigned height = (COVENANT_COUNT + 1) * ROW_PX;
    html_write(out,
               "<figure class=\"plot timeline\"><figcaption>Each covenant through the "
               "period</figcaption>\n<div class=\"frame\"><svg width=\"100%%\" height=\"%u\" "
               "role=\"img\" aria-label=\"Timeline of the covenants\">",
               height);
    plot_write_x_ticks(out, &dates, height);
    for (CovenantId id = 0; id < COVENANT_COUNT; id++) {
        Row row = blank;
        mark_covenant(&row, &monitoring->covenants[id], monitoring->to);
        draw_row(out, id, monitoring->covenants[id].title, &row);
    }
    Row row = blank;
    mark_series(&row, monitoring->modelled, (int64_t)monitoring->rules->covenants.max_gap_s);
    draw_row(out, COVENANT_COUNT, "Modelled bandwidth (no covenant)", &row);
    html_write(out, "</svg></div>\n<p class=\"x\">%s</p><ul class=\"key\">",
               plot_dates_label(&dates));
    for (Mark with = MARK_WITHIN; with <= MARK_BREACH; with++) {
        html_write(out, "<li><svg width=\"28\" height=\"%d\">", BAR_PX);
        draw_bar(out, with, 0, 100, BAR_PX / 2 + 1);
        html_write(out, "</svg>%s</li>", KEY[with]);
    }
    html_write(out, "</ul></figure>\n");
}

void monitor_timeline_doc(Doc *doc, const Monitoring *monitoring)
{
    draw_timeline(doc_drawing(doc), monitoring);
    doc_table(doc, "Covenant|Trigger|Standing|>Open breaches|>Ended breaches");
    for (const Covenant *covenant = monitoring->covenants;
         covenant < monitoring->covenants + COVENANT_COUNT; covenant++) {
        doc_cell(doc, INK_BOLD, "%s", covenant->title);
        doc_cell(doc, INK_PLAIN, "%s", covenant->trigger);
        doc_cell(doc, standing_ink(covenant), "%s", standing_words(covenant));
        doc_cell(doc, INK_PLAIN, "%u", count_open_breaches(covenant));
        doc_cell(doc, INK_PLAIN, "%u",
                 covenant_count(covenant, EPISODE_BREACH) - count_open_breaches(covenant));
    }
}
