#include "inspector/report/inspection/text.h"

#include "inspector/report/inspection/measured.h"
#include "inspector/report/inspection/since.h"
#include "inspector/report/inspection/text_parts.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { ITEMS_LISTED = 4, INDENT = 2, FINDING_INDENT = 8 };

Ink result_ink(Result result)
{
    static const Ink INKS[] = {[RESULT_PASS] = INK_GOOD,
                               [RESULT_CONDITIONS] = INK_WARN,
                               [RESULT_INCOMPLETE] = INK_WARN,
                               [RESULT_FAIL] = INK_BAD,
                               [RESULT_NOT_ASSESSED] = INK_DIM};
    return INKS[result];
}

static void write_verdict(Page *page, const Inspection *inspection, const char *title)
{
    const Score *score = &inspection->score;
    g_autofree char *verdict =
        g_ascii_strup(inspection->scope ? "no verdict" : phrase_result(score->result), -1);
    page_write(page, INK_BOLD, "%s: ", title);
    page_write(page, result_ink(score->result), "%s%s", verdict, score->out_of ? "," : "");
    if (score->out_of)
        page_write(page, result_ink(score->result), " %s", phrase_points(score));
    page_paragraph(page, 0, INK_PLAIN, "%s",
                   score->reason ? words_intern("(%s)", score->reason) : "");
    if (!judgement_is_empty(&inspection->judgement))
        page_paragraph(page, 0, INK_BOLD, "Without the inspector's judgement: %s.",
                       phrase_score(&inspection->unjudged_score));
    page_paragraph(page, 0, INK_PLAIN, "%s", phrase_fabric(inspection));
    page_paragraph(page, 0, INK_PLAIN, "%s", phrase_evidence(inspection));
}

static void write_layers(Page *page, const Inspection *inspection)
{
    page_heading(page, "Layers");
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const LayerScore *score = &inspection->score.layers[layer];
        page_tab(page, INDENT);
        page_write(page, INK_PLAIN, "%-13s %10s", LAYER_NAMES[layer], phrase_layer_points(score));
        page_tab(page, 28);
        page_write(page, result_ink(score->result), "%s", phrase_result(score->result));
        page_paragraph(page, 50, INK_PLAIN, "%s", phrase_layer(inspection, layer));
    }
}

static void write_items(Page *page, const Finding *finding, bool every_item)
{
    unsigned count = finding->items->len;
    unsigned listed = every_item || count <= ITEMS_LISTED + 1 ? count : ITEMS_LISTED;
    bool all_inferred = finding_is_inferred(finding);
    for (unsigned i = 0; i < listed; i++) {
        const Item *item = finding_item(finding, i);
        const char *mark = item->inferred && !all_inferred ? " (inferred)" : "";
        page_tab(page, FINDING_INDENT);
        page_write(page, INK_PLAIN, "- %s%s:", item->subject, mark);
        if (page->column + 1 + strlen(item->detail) > page->width)
            page_newline(page);
        page_paragraph(page, FINDING_INDENT + 4, INK_PLAIN, "%s", item->detail);
        if (item->suspect)
            page_paragraph(page, FINDING_INDENT + 4, INK_PLAIN, "Suspect %s.", item->suspect);
    }
    if (listed < count)
        page_paragraph(page, FINDING_INDENT, INK_DIM, "- and %s more (--all lists them)",
                       words_number(count - listed));
}

static void write_finding(Page *page, const Finding *finding, bool every_item)
{
    static const Ink INKS[] = {INK_BAD, INK_WARN, INK_BOLD};
    const Rule *rule = finding->rule;
    page_tab(page, INDENT);
    page_write(page, INK_BOLD, "%s  ", finding_label(finding));
    page_write(page, INKS[rule->severity], "%s: ", SEVERITY_NAMES[rule->severity]);
    page_write(page, INK_BOLD, "%s", phrase_finding(finding));
    page_paragraph(page, FINDING_INDENT, INK_DIM, "[%s, %s -%u]", rule->check->id,
                   LAYER_NAMES[rule->layer], finding->points);
    FOR_EACH_POINTER (const char, note, finding->notes)
        page_paragraph(page, FINDING_INDENT, INK_PLAIN, "%s", note);
    write_items(page, finding, every_item);
    if (!rule->why)
        return;
    page_paragraph(page, FINDING_INDENT, INK_DIM, "Why: %s", rule->why);
    page_paragraph(page, FINDING_INDENT, INK_DIM, "Fix: %s", rule->fix);
}

static void write_findings(Page *page, const Inspection *inspection, bool every_item)
{
    page_heading(page, "Findings");
    if (inspection->findings->len == 0)
        page_paragraph(page, INDENT, INK_PLAIN, "None.");
    for (unsigned i = 0; i < inspection->findings->len; i++) {
        if (i > 0)
            page_newline(page);
        write_finding(page, inspection->findings->pdata[i], every_item);
    }
}

static void write_benchmark(Page *page, const Benchmark *run)
{
    page_write(page, INK_PLAIN, "%8s %7.1f", words_number(run->gpus), run->model.busbw_GBps);
    page_write(page, INK_PLAIN, " %7.1f %6.1f%%", run->design_GBps,
               percent_of(benchmark_sustained_GBps(run), run->design_GBps));
    page_tab(page, 35);
    if (run->model.channels > 0)
        page_write(page, INK_PLAIN, "%s x%u", run->model.algorithm, run->model.channels);
    page_paragraph(page, 49, INK_PLAIN, "%s%s", run->model.limit, phrase_drops(run));
}

static void write_benchmarks(Page *page, const Inspection *inspection)
{
    if (inspection_benchmark_count(inspection) == 0)
        return;
    page_heading(page, "All-reduce of 8 GiB, bus bandwidth");
    page_write(page, INK_DIM, "%8s %7s %7s %7s   %-13s %s", "GPUs", "GB/s", "design", "share",
               "runs as", "limit");
    page_newline(page);
    for (unsigned i = 0; i < inspection_benchmark_count(inspection); i++)
        write_benchmark(page, inspection_benchmark_at(inspection, i));
    page_paragraph(page, INDENT, INK_DIM, "%s %s", inspection->benchmarks.premise,
                   inspection->benchmarks.design_words);
}

/* Checks that lack the same thing share a line. */
void report_text_shortfalls(Page *page, const Inspection *inspection, bool every_item)
{
    const GPtrArray *checked = inspection->checked;
    g_autofree const char **shortfalls = g_new(const char *, checked->len);
    for (unsigned i = 0; i < checked->len; i++)
        shortfalls[i] = phrase_shortfall(checked->pdata[i]);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < checked->len; i++) {
        const char *shortfall = shortfalls[i];
        if (!shortfall || !g_hash_table_add(written, (gpointer)shortfall))
            continue;
        if (g_hash_table_size(written) == 1)
            page_heading(page, "Not assessed, or not in full");
        g_autoptr(GPtrArray) rules = g_ptr_array_new();
        for (unsigned j = i; j < checked->len; j++)
            if (shortfalls[j] == shortfall)
                g_ptr_array_add(rules,
                                (gpointer)((const Finding *)checked->pdata[j])->rule->check->id);
        page_bullet(page, INDENT, words_intern("%s: %s", words_list(rules, rules->len), shortfall));
        const Finding *finding = checked->pdata[i];
        for (unsigned g = 0; finding->coverage != COVERAGE_NONE && g < finding->gaps->len; g++)
            if (every_item || finding->gaps->len <= ITEMS_LISTED)
                page_bullet(page, 2 * INDENT, gap_label(finding_gap_at(finding, g)));
    }
}

static void write_unverified(Page *page, const Unverified *unverified, bool every_item)
{
    const char *words = unverified_words(unverified);
    if (words)
        page_bullet(page, INDENT, words);
    const GPtrArray *lists[] = {unverified->devices, unverified->ports};
    for (size_t l = 0; every_item && l < G_N_ELEMENTS(lists); l++)
        for (unsigned i = 0; i < lists[l]->len; i++)
            page_bullet(page, 2 * INDENT, lists[l]->pdata[i]);
}

void report_text_notes(Page *page, const Inspection *inspection, bool every_item)
{
    const Rules *rules = inspection->survey->rules;
    page_heading(page, "Notes");
    write_unverified(page, &inspection->unverified, every_item);
    for (unsigned i = 0; i < inspection->notes->len; i++)
        page_bullet(page, INDENT, inspection->notes->pdata[i]);
    FOR_EACH_POINTER (const Finding, finding, inspection->checked)
        for (unsigned n = 0; finding->items->len == 0 && n < finding->notes->len; n++)
            page_bullet(page, INDENT,
                        words_intern("%s: %s", finding->rule->check->id,
                                     (const char *)finding->notes->pdata[n]));
    if (inspection->benchmarks.premise && inspection_benchmark_count(inspection) == 0)
        page_bullet(page, INDENT, inspection->benchmarks.premise);
    page_bullet(page, INDENT,
                words_intern("Scored by the rules %s.", phrase_rules(rules->name, rules->sha256)));
}

void report_text(Page *page, const Inspection *inspection, const char *title, bool every_item)
{
    write_verdict(page, inspection, title);
    since_text(page, inspection, every_item);
    if (snapshot_is_cut_off(inspection->survey->snapshot))
        return;
    write_layers(page, inspection);
    write_findings(page, inspection, every_item);
    report_text_claims(page, inspection);
    write_benchmarks(page, inspection);
    measured_text(page, inspection->measured);
    report_text_shortfalls(page, inspection, every_item);
    report_text_judgement(page, inspection);
    report_text_files(page, inspection->survey->evidence, every_item);
    report_text_notes(page, inspection, every_item);
}
