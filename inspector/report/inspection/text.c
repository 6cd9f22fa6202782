#include "inspector/report/inspection/text.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "inspector/report/inspection/basis.h"
#include "inspector/report/inspection/incidents.h"
#include "inspector/report/inspection/measured.h"
#include "inspector/report/inspection/since.h"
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

const char *const LAYER_TITLES[] = {"Inventory", "Cabling", "Link health", "Configuration",
                                    "Takeover"};

/* A terminal has the names that findings and rules files use. */
void report_layers_table(Page *page, const Inspection *inspection)
{
    Doc *table = page_table(page, "Layer|>Score|Result|Reason");
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const LayerScore *score = &inspection->score.layers[layer];
        DOC_CELLS(table, page->doc ? LAYER_TITLES[layer] : LAYER_NAMES[layer],
                  score->result == RESULT_NOT_ASSESSED ? DOC_DASH : phrase_layer_points(score));
        doc_cell(table, result_ink(score->result), "%s", phrase_result(score->result));
        DOC_CELLS(table, phrase_layer(inspection, layer));
    }
    page_end_table(page, INDENT, table);
}

void report_text_claims(Page *page, const Inspection *inspection)
{
    static const struct {
        Ink ink;
        const char *words;
    } STANDINGS[] = {[CLAIM_CONFIRMED] = {INK_GOOD, "confirmed"},
                     [CLAIM_NOT_MET] = {INK_BAD, "not met"},
                     [CLAIM_EXPLAINED] = {INK_WARN, "explained"},
                     [CLAIM_NOT_VERIFIED] = {INK_DIM, "not verified"}};
    if (inspection->claims->len == 0)
        return;
    page_heading(page, page->doc ? "The borrower's claims" : "Design claims");
    Doc *table = page_table(page, "Claim|Claimed|Standing|Found");
    FOR_EACH (const Claim, claim, inspection->claims) {
        DOC_CELLS(table, claim->name, claim->claimed);
        doc_cell(table, STANDINGS[claim->status].ink, "%s", STANDINGS[claim->status].words);
        doc_cell(table, INK_PLAIN, "%s%s%s", claim->found ? claim->found : "",
                 claim->found && claim->remark ? "; " : "", claim->remark ? claim->remark : "");
    }
    page_end_table(page, INDENT, table);
}

void report_text_items(Page *page, const Finding *finding, unsigned most)
{
    bool all_inferred = finding_is_inferred(finding);
    g_autoptr(Listing) items = listing_new();
    FOR_EACH (const Item, item, finding->items)
        listing_add(items,
                    item->inferred && !all_inferred ? words_intern("%s (inferred)", item->subject)
                                                    : item->subject,
                    item->detail ? item->detail : "",
                    item->suspect ? words_intern("Suspect %s.", item->suspect) : NULL);
    listing_write(page, FINDING_INDENT, items, most);
}

static void write_finding(Page *page, const Finding *finding, bool every_item)
{
    static const Ink INKS[] = {INK_BAD, INK_WARN, INK_BOLD};
    const Rule *rule = finding->rule;
    page_tab(page, INDENT);
    page_write(page, INK_BOLD, "%s  ", finding_label(finding));
    page_write(page, INKS[finding_severity(finding)],
               "%s: ", SEVERITY_NAMES[finding_severity(finding)]);
    page_write(page, INK_BOLD, "%s", phrase_finding(finding));
    page_paragraph(page, FINDING_INDENT, INK_DIM, "[%s, %s -%u]", rule->check->id,
                   LAYER_NAMES[rule->layer], finding->points);
    FOR_EACH_POINTER (const char, note, finding->notes)
        page_paragraph(page, FINDING_INDENT, INK_PLAIN, "%s", note);
    report_text_items(page, finding, every_item ? LIST_ALL : ITEMS_LISTED);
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

static void write_alltoall_table(Page *page, const Inspection *inspection)
{
    Doc *table = NULL;
    for (unsigned i = 0; i < inspection_benchmark_count(inspection); i++) {
        const Benchmark *run = inspection_benchmark_at(inspection, i);
        if (run->alltoall_design_GBps == 0)
            continue;
        if (!table) {
            page_newline(page);
            page_paragraph(
                page, INDENT, INK_PLAIN,
                topology_is_ethernet(inspection->survey->topology)
                    ? "An all-reduce sends few flows over the spines. An alltoall of the same size "
                      "shows what ECMP's hashing costs:"
                    : "Across racks an all-reduce leaves most adapters idle. An alltoall of "
                      "the same size loads them all:");
            table = page_table(
                page, ">GPUs|>Modelled (GB/s)|>Design (GB/s)|>Share of design|What limits it");
        }
        DOC_CELLS(table, words_number(run->gpus));
        doc_number_cell(table, run->alltoall.busbw_GBps);
        share_cells(table, availability_apply(run->availability, run->alltoall.busbw_GBps),
                    run->alltoall_design_GBps);
        DOC_CELLS(table, run->alltoall.limit);
    }
    if (table)
        page_end_table(page, INDENT, table);
}

void report_benchmarks_table(Page *page, const Inspection *inspection)
{
    Doc *table = page_table(
        page, ">GPUs|>Modelled (GB/s)|>Design (GB/s)|>Share of design|Runs as|What limits it");
    for (unsigned i = 0; i < inspection_benchmark_count(inspection); i++) {
        const Benchmark *run = inspection_benchmark_at(inspection, i);
        DOC_CELLS(table, words_number(run->gpus));
        doc_number_cell(table, run->model.busbw_GBps);
        share_cells(table, benchmark_sustained_GBps(run), run->design_GBps);
        DOC_CELLS(table, run->model.channels > 0
                             ? words_intern("%s x%u", run->model.algorithm, run->model.channels)
                         : run->model.busbw_GBps > 0 ? run->model.algorithm
                                                     : DOC_DASH);
        doc_cell(table, INK_PLAIN, "%s%s", run->model.limit, phrase_drops(run));
    }
    page_end_table(page, INDENT, table);
    write_alltoall_table(page, inspection);
}

static void write_benchmarks(Page *page, const Inspection *inspection)
{
    if (inspection_benchmark_count(inspection) == 0)
        return;
    page_heading(page, "All-reduce of 8 GiB, bus bandwidth");
    report_benchmarks_table(page, inspection);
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
    if (!every_item)
        return;
    listing_sentences(page, 2 * INDENT, unverified->devices, LIST_ALL);
    listing_sentences(page, 2 * INDENT, unverified->ports, LIST_ALL);
}

void report_text_notes(Page *page, const Inspection *inspection, bool every_item)
{
    const Rules *rules = inspection->survey->rules;
    page_heading(page, "Notes");
    write_unverified(page, &inspection->unverified, every_item);
    listing_sentences(page, INDENT, inspection->notes, LIST_ALL);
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
    page_heading(page, "Layers");
    report_layers_table(page, inspection);
    const char *weights = score_weights_words(inspection->survey->rules);
    if (weights)
        page_paragraph(page, INDENT, INK_DIM, "%s", weights);
    write_findings(page, inspection, every_item);
    incidents_text(page, inspection->survey->evidence, every_item);
    report_text_claims(page, inspection);
    write_benchmarks(page, inspection);
    measured_text(page, inspection->measured);
    report_text_shortfalls(page, inspection, every_item);
    report_text_judgement(page, inspection);
    report_text_files(page, inspection->survey->evidence, every_item);
    report_text_notes(page, inspection, every_item);
}
