#include "inspector/report/monitor/monitor.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/html/plot.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { INDENT = 2, DETAIL_INDENT = 4, LINES_SHOWN = 5 };

typedef struct {
    Page *page;
    const Monitoring *monitoring;
    unsigned most; /* lines of any one list */
} Report;

static void write_verdict(Page *page, const Monitoring *monitoring, const char *title)
{
    unsigned breaches = monitoring_count(monitoring, EPISODE_BREACH);
    unsigned open = 0;
    unsigned doubtful = 0;
    for (const Covenant *covenant = monitoring->covenants;
         covenant < monitoring->covenants + COVENANT_COUNT; covenant++) {
        doubtful +=
            covenant->status == COVENANT_INCOMPLETE || covenant->status == COVENANT_NOT_ASSESSED;
        FOR_EACH_POINTER (const Episode, episode, covenant->episodes)
            open += episode->kind == EPISODE_BREACH && !episode->ended;
    }
    if (breaches > 0)
        page_paragraph(page, 0, INK_BAD, "%s: %s OF COVENANT, %s still open", title,
                       breaches == 1 ? "1 BREACH"
                                     : words_intern("%s BREACHES", words_number(breaches)),
                       open ? words_number(open) : "none");
    else if (doubtful > 0)
        page_paragraph(page, 0, INK_WARN, "%s: NO BREACH PROVEN, but evidence is lacking for %s",
                       title, words_count(doubtful, "covenant"));
    else
        page_paragraph(page, 0, INK_GOOD, "%s: ALL COVENANTS KEPT", title);
}

static const char *basis_words(const Monitoring *monitoring)
{
    return words_intern("%s from %s to %s, in %s. Rules %s.",
                        monitoring->simulated ? "Simulated evidence" : "Evidence",
                        moment_date(monitoring->from), moment_date(monitoring->to),
                        words_count(monitoring->snapshots, "snapshot"),
                        phrase_rules(monitoring->rules->name, monitoring->rules->sha256));
}

static const char *course_words(const Episode *episode)
{
    const char *end =
        !episode->ended
            ? "not seen to end"
            : words_intern("ended %s%s", moment_date(episode->ended),
                           episode->ending ? words_intern(" (%s)", episode->ending) : "");
    const char *start = moment_date(episode->started);
    if (episode->first_seen != episode->started)
        start = words_intern("%s (first seen %s, before a gap)", start,
                             moment_date(episode->first_seen));
    if (episode->kind == EPISODE_BREACH)
        return words_intern("Started %s, tripped %s, %s.", start, moment_date(episode->tripped),
                            end);
    if (episode->kind == EPISODE_PENDING)
        return words_intern("Started %s, and trips on %s unless it is repaired.", start,
                            moment_date(episode->tripped));
    return words_intern(
        "Seen %s, %s. The evidence has a gap, so it is not known whether this was a breach.", start,
        end);
}

typedef struct {
    const Covenant *covenant;
    const Episode *episode;
} Entry;

static int compare_entries(gconstpointer a, gconstpointer b)
{
    Moment x = day_of(((const Entry *)a)->episode->tripped);
    Moment y = day_of(((const Entry *)b)->episode->tripped);
    return (x > y) - (x < y);
}

static GArray *entries_of(const Monitoring *monitoring, EpisodeKind kind)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (CovenantId id = 0; id < COVENANT_COUNT; id++)
        FOR_EACH_POINTER (const Episode, episode, monitoring->covenants[id].episodes)
            if (episode->kind == kind)
                g_array_append_val(entries, ((Entry){&monitoring->covenants[id], episode}));
    g_array_sort(entries, compare_entries);
    return entries;
}

static void write_episodes(const Report *report, EpisodeKind kind, const char *heading)
{
    Page *page = report->page;
    g_autoptr(GArray) entries = entries_of(report->monitoring, kind);
    for (unsigned i = 0; i < entries->len; i++) {
        const Covenant *covenant = g_array_index(entries, Entry, i).covenant;
        const Episode *episode = g_array_index(entries, Entry, i).episode;
        if (i == 0)
            page_heading(page, heading);
        else
            page_newline(page);
        page_paragraph(page, INDENT, kind == EPISODE_BREACH ? INK_BAD : INK_WARN, "%s: %s",
                       covenant->title, covenant->trigger);
        page_paragraph(page, DETAIL_INDENT, INK_PLAIN, "%s", course_words(episode));
        if (kind == EPISODE_BREACH)
            page_paragraph(page, DETAIL_INDENT, INK_BOLD, "%s: due %s.", covenant->action,
                           moment_date(episode->due));
        page_paragraph(page, DETAIL_INDENT, INK_PLAIN, "%s%s", episode->summary,
                       episode->evidence->len ? ":" : ".");
        listing_sentences(page, DETAIL_INDENT, episode->evidence, report->most);
    }
}

static const char *days_words(Moment from, Moment to)
{
    return day_of(from) == day_of(to)
               ? moment_date(from)
               : words_intern("%s to %s", moment_date(from), moment_date(to));
}

static void write_repaired(const Report *report)
{
    g_autoptr(GArray) entries = entries_of(report->monitoring, EPISODE_REPAIRED);
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    FOR_EACH (const Entry, entry, entries) {
        const Episode *episode = entry->episode;
        g_ptr_array_add(lines, (gpointer)words_intern("%s: %s.",
                                                      days_words(episode->started, episode->ended),
                                                      episode->summary));
    }
    listing_section(report->page, "Repaired before becoming a breach", lines, report->most);
}

static void write_warnings(const Report *report)
{
    const Monitoring *monitoring = report->monitoring;
    if (monitoring->warnings->len == 0)
        return;
    page_heading(report->page, "Warning");
    page_paragraph(report->page, INDENT, INK_WARN,
                   "Modelled all-reduce bandwidth on %s was below %.10g%% of %s, %.1f GB/s, though "
                   "no covenant on links had tripped:",
                   words_count(monitoring->design.gpus, "GPU"),
                   100 * monitoring->rules->covenants.least_modelled,
                   design_figure_origin(monitoring->design), monitoring->design.busbw_GBps);
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    FOR_EACH (const BandwidthWarning, warning, monitoring->warnings)
        g_ptr_array_add(lines, (gpointer)words_intern("%s: down to %.1f%%%s%s.",
                                                      days_words(warning->from, warning->to),
                                                      percent_of(warning->lowest_share, 1),
                                                      warning->limit ? ". The limit: " : "",
                                                      warning->limit ? warning->limit : ""));
    listing_sentences(report->page, INDENT, lines, report->most);
}

/* A missing snapshot is the same gap in several covenants, and is told once. */
static void write_gaps(const Report *report)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    g_autoptr(GHashTable) hit =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (CovenantId id = 0; id < COVENANT_COUNT; id++) {
        const Covenant *covenant = &report->monitoring->covenants[id];
        FOR_EACH (const CovenantGap, gap, covenant->gaps) {
            gpointer line =
                (gpointer)words_intern("%s: %s", days_words(gap->from, gap->to), gap->reason);
            if (!g_hash_table_contains(hit, line)) {
                g_hash_table_insert(hit, line, g_ptr_array_new());
                g_ptr_array_add(lines, line);
            }
            words_add_once(g_hash_table_lookup(hit, line), covenant->name);
        }
    }
    g_ptr_array_sort(lines, words_compare_indirect);
    for (unsigned i = 0; i < lines->len; i++) {
        const char *gap = lines->pdata[i];
        lines->pdata[i] = (gpointer)words_intern(
            "%s. This affects %s.", gap, words_list(g_hash_table_lookup(hit, gap), COVENANT_COUNT));
    }
    listing_section(report->page, "Gaps in the evidence", lines,
                    MAX(report->most, 2 * COVENANT_COUNT));
}

static void write_next(const Report *report)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (CovenantId id = 0; id < COVENANT_COUNT; id++) {
        const Covenant *covenant = &report->monitoring->covenants[id];
        if (covenant->next_due)
            g_ptr_array_add(lines, (gpointer)words_intern("%s: by %s.", covenant->action,
                                                          moment_date(covenant->next_due)));
    }
    listing_section(report->page, "Coming up", lines, report->most);
}

static void write_events(Page *page, const Monitoring *monitoring, bool all)
{
    const Report report = {page, monitoring, all ? LIST_ALL : LINES_SHOWN};
    write_episodes(&report, EPISODE_BREACH, "Breaches");
    write_episodes(&report, EPISODE_UNPROVEN, "Possible breaches");
    write_episodes(&report, EPISODE_PENDING, "Beyond the limit, and not yet a breach");
    write_warnings(&report);
    write_gaps(&report);
    write_repaired(&report);
    write_next(&report);
    listing_section(page, "Notes", monitoring->notes, LIST_ALL);
}

void monitor_text(Page *page, const Monitoring *monitoring, const char *title, bool all)
{
    write_verdict(page, monitoring, title);
    page_paragraph(page, 0, INK_PLAIN, "%s", basis_words(monitoring));
    monitor_timeline(page, monitoring);
    write_events(page, monitoring, all);
}

static bool is_share(const Covenant *covenant)
{
    return g_str_equal(covenant->unit, "share");
}

const char *monitor_value_words(const Covenant *covenant, double value)
{
    if (!is_share(covenant))
        return words_intern("%.0f %s", value, covenant->unit);
    /* Rounded to the worse side, so that one bad link among many still shows. */
    double hundredths = covenant->is_floor ? floor(1e4 * value + 1e-9) : ceil(1e4 * value - 1e-9);
    return words_intern("%g%%", fabs(hundredths) / 100);
}

/* The line breaks where the evidence does. */
static void plot_shares(Doc *doc, const char *title, const char *label, Pen pen,
                        const GArray *series, int64_t max_gap_s)
{
    Plot plot = {.title = title, .y_label = label, .x_scale = SCALE_DATES, .y_scale = SCALE_LINEAR};
    plot_line(&plot, pen, pen == PEN_MEASURED ? "Each run" : "At each snapshot");
    double limit = NAN;
    for (unsigned i = 0; i < series->len; i++) {
        const MetricPoint *point = point_at(series, i);
        if (i > 0 && point->taken - point[-1].taken > max_gap_s)
            plot_point(&plot, NAN, NAN);
        plot_point(&plot, (double)point->taken, 100 * point->value);
        limit = point->state == POINT_UNKNOWN ? limit : point->limit;
    }
    plot_limit(&plot, 100 * limit, words_intern("Limit, %.10g%%", 100 * limit));
    plot_finish(&plot, doc);
}

Doc *monitor_doc(const Monitoring *monitoring, const char *title, bool all)
{
    Doc *doc = doc_new("Covenant report", title, basis_words(monitoring), monitoring->simulated);
    Page page = doc_page(doc, BLOCK_SECTION);
    int64_t max_gap_s = (int64_t)monitoring->rules->covenants.max_gap_s;
    write_verdict(&page, monitoring, "Result");
    doc_section(doc, "Covenants");
    monitor_timeline_doc(doc, monitoring);
    for (const Covenant *covenant = monitoring->covenants;
         covenant < monitoring->covenants + COVENANT_COUNT; covenant++) {
        bool of_runs = covenant == &monitoring->covenants[COVENANT_RESULT];
        if (is_share(covenant))
            plot_shares(doc, covenant->title,
                        of_runs ? "Share of design (%)" : "Share of links (%)",
                        of_runs ? PEN_MEASURED : PEN_MODEL, covenant->series, max_gap_s);
    }
    plot_shares(doc, "Modelled bandwidth (no covenant)", "Share of design (%)", PEN_MODEL,
                monitoring->modelled, max_gap_s);
    write_events(&page, monitoring, all);
    return doc;
}
