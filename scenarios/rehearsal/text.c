#include "scenarios/rehearsal/report.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { INDENT = 2, LISTED = 5 };

/* Rounded up, since each is a time to allow. */
static const char *duration(double span_s)
{
    if (span_s < 2 * MINUTE_S)
        return words_intern("%.0f s", ceil(span_s));
    double minutes = ceil(span_s / MINUTE_S);
    if (span_s >= 3 * DAY_S)
        return words_intern("%.0f days", ceil(span_s / DAY_S));
    if (minutes < 60)
        return words_intern("%.0f min", minutes);
    return fmod(minutes, 60) == 0
               ? words_intern("%.0f h", minutes / 60)
               : words_intern("%.0f h %.0f min", floor(minutes / 60), fmod(minutes, 60));
}

static const char *window_words(const Window *window)
{
    if (isnan(window->needed_s))
        return "the benchmarks not timed";
    return words_intern("the benchmarks %s the window of %s",
                        window->needed_s <= window->allowed_s ? "fit" : "DO NOT FIT",
                        duration(window->allowed_s));
}

static void write_summary(Page *page, const Visit *visit)
{
    page_paragraph(page, 0, INK_BOLD, "%s: %s, %s missing, and %s", visit->title,
                   words_count(visit->contradictions->len, "contradiction"),
                   words_count(visit->missing->len, "paper"), window_words(&visit->window));
    if (visit->inspection)
        page_paragraph(page, 0, INK_PLAIN, "According to %s: %s",
                       visit->given->papers.design ? "the design" : "the recording",
                       phrase_fabric(visit->inspection));
}

static void write_remarks(Page *page, const GArray *remarks, bool all)
{
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    FOR_EACH (const Remark, remark, remarks)
        words_add_once(kinds, remark->kind);
    FOR_EACH_POINTER (const char, kind, kinds) {
        g_autoptr(Listing) listing = listing_new();
        FOR_EACH (const Remark, remark, remarks)
            if (remark->kind == kind)
                listing_add(listing, words_intern("%s [%s]", remark->text, kind), NULL, NULL);
        listing_write(page, INDENT, listing, all ? LIST_ALL : LISTED);
    }
}

static void write_contradictions(Page *page, const Visit *visit, bool all)
{
    page_heading(page, "Contradictions");
    write_remarks(page, visit->contradictions, all);
    if (!visit->given->papers.design)
        page_paragraph(page, INDENT, INK_PLAIN, "There is no design to check.");
    else if (visit->contradictions->len == 0)
        page_paragraph(page, INDENT, INK_GOOD, "None found.");
    if (visit->foreseen->len > 0)
        page_heading(page, "Findings that the papers already show");
    write_remarks(page, visit->foreseen, all);
}

static const char *best_score_words(const Score *score)
{
    return words_intern("%s, %u/%u", phrase_result(score->result), score->total, score->out_of);
}

static void write_missing(Page *page, const Visit *visit)
{
    page_heading(page, "Papers still missing");
    FOR_EACH (const MissingPaper, paper, visit->missing) {
        const GPtrArray *unchecked = paper->best.unchecked;
        page_bullet(page, INDENT, paper->name);
        page_paragraph(
            page, 2 * INDENT, paper->best.score.result == RESULT_PASS ? INK_DIM : INK_WARN,
            "The best verdict without it: %s.%s%s%s", best_score_words(&paper->best.score),
            unchecked->len
                ? words_intern(" Not checked in full: %s.", words_list(unchecked, unchecked->len))
                : "",
            paper->also ? " " : "", paper->also ? paper->also : "");
    }
    if (visit->missing->len == 0)
        page_paragraph(page, INDENT, INK_GOOD, "None.");
    if (visit->missing->len > 1)
        page_paragraph(page, INDENT, INK_BOLD, "The best verdict if all of them stay missing: %s.",
                       best_score_words(&visit->best.score));
}

static void write_access(Page *page, const Visit *visit)
{
    page_heading(page, "Access and commands");
    FOR_EACH (const AccessNeed, need, visit->access) {
        page_bullet(page, INDENT, words_intern("%s. %s", need->purpose, need->needs));
        FOR_EACH_POINTER (const char, command, need->commands)
            page_line(page, 3 * INDENT, INK_BOLD, "%s", command);
    }
}

static void write_queries(Page *page, const Queries *queries)
{
    page_heading(page, "Queries");
    page_paragraph(
        page, INDENT, INK_PLAIN,
        "One collection sends about %s, and none changes anything: %s to discover, %s for the "
        "configuration, %s for counters, and %s for firmware, optics and BER.",
        words_number(queries->total), words_number(queries->discovery),
        words_number(queries->configuration), words_number(queries->counters),
        words_number(queries->registers));
    page_paragraph(
        page, INDENT, INK_PLAIN,
        "That takes %s at the limit of %s a second. Allow %s, which assumes %g ms for an answer "
        "and %g ms for a register. A kit that has only mlxlink needs %s for %s, assuming %g s "
        "each.",
        duration(queries->least_s), words_number(USUAL_MAD_RATE), duration(queries->slow_s),
        ASSUMED.answer_s * 1000, ASSUMED.register_s * 1000,
        duration((double)queries->link_ends * ASSUMED.mlxlink_s),
        words_count(queries->link_ends, "port"), ASSUMED.mlxlink_s);
}

static void write_soaks(Page *page, const Visit *visit)
{
    page_heading(page, "Soak");
    Doc *table = page_table(page, "Links|BER|Under|Time without an error");
    FOR_EACH (const Soak, soak, visit->soaks)
        DOC_CELLS(table,
                  words_intern("%s %s", words_number(soak->links),
                               visit_rate_words(visit, soak->speed, soak->width)),
                  soak->claim, words_intern("%g", soak->ber), duration(soak->soak_s));
    page_end_table(page, INDENT, table);
    page_paragraph(
        page, INDENT, INK_PLAIN,
        "A link that runs this long without an error is under that BER with 95%% confidence. The "
        "BER is the strictest limit that the rules have for its speed. All links soak at once and "
        "in service, so the soak needs no maintenance window. Ask that no counter be cleared and "
        "no switch restarted: either restarts the soak.");
}

static void write_window(Page *page, const Visit *visit)
{
    const Window *window = &visit->window;
    page_heading(page, "Maintenance window");
    if (window->planned->len > 0) {
        Doc *table = page_table(page, "Benchmark|>GPUs|>Runs|>Claimed|>Modelled|>Sweep|>In all");
        FOR_EACH (const WindowRun, run, window->planned)
            DOC_CELLS(table,
                      words_intern("%s%s", COLLECTIVE_NAMES[run->collective],
                                   run->each_unit ? ", unit by unit" : ""),
                      words_number(run->gpus), words_number(run->runs),
                      isnan(run->claimed_GBps) ? DOC_DASH
                                               : words_intern("%.0f GB/s", run->claimed_GBps),
                      words_intern("%.0f GB/s", run->busbw_GBps), duration(run->sweep_s),
                      duration(run->total_s));
        page_end_table(page, INDENT, table);
        page_paragraph(page, INDENT, window->needed_s <= window->allowed_s ? INK_GOOD : INK_BAD,
                       "%s is needed of %s; %s if the fabric gives half the modelled bandwidth.",
                       duration(window->needed_s), duration(window->allowed_s),
                       duration(window->degraded_s));
        page_paragraph(page, INDENT, INK_PLAIN,
                       "That includes two collections, and assumes %s to drain the cluster, as "
                       "long to hand it back, %s to launch each run, and no run that fails.",
                       duration(ASSUMED.drain_s), duration(ASSUMED.launch_s));
    }
    page_paragraph(page, INDENT, INK_DIM, "%s", window->premise);
}

void visit_text(Page *page, const Visit *visit, bool all)
{
    write_summary(page, visit);
    write_contradictions(page, visit, all);
    write_missing(page, visit);
    write_access(page, visit);
    if (visit->inspection && !visit_is_ethernet(visit))
        write_queries(page, &visit->queries);
    if (visit->inspection)
        write_soaks(page, visit);
    write_window(page, visit);
    listing_section(page, "Notes", visit->notes, LIST_ALL);
}
