/* The marks, and how each fault gave itself away. */
#include "cli/commands/drill/drill.h"

#include "inspector/findings/summary.h"
#include "inspector/report/inspection/json_parts.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/drill/clues.h"
#include "scenarios/oracle/ledger.h"

enum { ITEMS_SHOWN = 2, NAMES_SHOWN = 4, INDENT = 2, CLUE_INDENT = 6 };

static const char *standing_of(const Entry *entry)
{
    return !entry->finding ? "invented" : entry->reported ? "found" : "missed";
}

/* What was missed comes first, since there is most to learn from it. */
static GPtrArray *items_to_show(const Entry *entry, bool all)
{
    GPtrArray *items = g_ptr_array_copy(entry->missed, NULL, NULL);
    for (unsigned i = 0; entry->finding && i < entry->finding->items->len; i++)
        if (!g_ptr_array_find(entry->missed, finding_item(entry->finding, i), NULL))
            g_ptr_array_add(items, (gpointer)finding_item(entry->finding, i));
    g_ptr_array_set_size(items, (int)MIN(items->len, all ? items->len : ITEMS_SHOWN));
    return items;
}

static GPtrArray *missed_subjects(const Entry *entry)
{
    GPtrArray *subjects = g_ptr_array_new();
    FOR_EACH_POINTER (const Item, item, entry->missed)
        g_ptr_array_add(subjects, (gpointer)item->places[0].label);
    return subjects;
}

static bool is_in_a_finding(const Inspection *inspection, const Planted *planted,
                            const GPtrArray *places)
{
    const char *rule = planted->kind->found_as;
    const Finding *finding = rule ? inspection_find(inspection, rule) : NULL;
    for (unsigned i = 0; finding && i < finding->items->len; i++) {
        const Item *item = finding_item(finding, i);
        for (unsigned p = 0; p < item->place_count; p++)
            if (g_ptr_array_find((GPtrArray *)places, item->places[p].label, NULL))
                return true;
        if (item->place_count == 0)
            return true;
    }
    return false;
}

static GPtrArray *red_herrings(const Solution *solution)
{
    const Twin *twin = solution->twin;
    GPtrArray *sentences = g_ptr_array_new();
    FOR_EACH (const Planted, planted, twin->ledger) {
        g_autoptr(GPtrArray) places = ledger_places(twin, planted);
        bool active = planted_is_active(planted, twin->state->now_s);
        if (!active || !is_in_a_finding(solution->inspection, planted, places))
            words_add_once(
                sentences,
                words_intern(
                    "%s (at %s). %s.", planted->kind->summary, (const char *)places->pdata[0],
                    active
                        ? "The evidence shows it past no limit, or only as part of a finding above"
                        : "It was repaired before you came"));
    }
    return sentences;
}

static void clue_text(Page *page, const ClueShell *clues, const Finding *finding, const Item *item)
{
    Clue clue = clue_for(clues, finding, item);
    page_bullet(page, INDENT,
                item->detail ? words_intern("%s: %s", item->subject, item->detail) : item->subject);
    page_tab(page, CLUE_INDENT);
    page_write(page, INK_DIM, "$ %s", clue.command);
    page_newline(page);
    g_auto(GStrv) lines =
        g_strsplit(*clue.lines ? clue.lines : "(nothing: is the tool installed?)", "\n", -1);
    for (char **line = lines; *line; line++) {
        page_tab(page, CLUE_INDENT);
        page_write(page, INK_PLAIN, "%s", g_strdelimit(*line, "\t", ' '));
        page_newline(page);
    }
}

static void entry_text(Page *page, const ClueShell *clues, const Entry *entry, bool all)
{
    const Finding *finding = entry->finding;
    page_newline(page);
    if (page->doc)
        page_heading(page, entry->rule);
    if (!finding) {
        page_paragraph(page, 0, INK_BAD, "Invented: %s. The evidence does not break that rule.",
                       entry->rule);
        return;
    }
    page_paragraph(page, 0, entry->reported ? INK_GOOD : INK_BAD, "%s: %s (%s, %s)",
                   entry->reported ? "Found" : "Missed", finding_summary(finding), entry->rule,
                   SEVERITY_NAMES[finding_severity(finding)]);
    g_autoptr(GPtrArray) missed = missed_subjects(entry);
    if (entry->reported && entry->severity != (int)finding_severity(finding))
        page_paragraph(page, INDENT, INK_WARN, "You called it %s.",
                       SEVERITY_NAMES[entry->severity]);
    if (entry->reported && missed->len > 0)
        page_paragraph(page, INDENT, INK_WARN, "You left out %s.",
                       words_list(missed, all ? missed->len : NAMES_SHOWN));
    if (entry->wrong->len > 0)
        page_paragraph(page, INDENT, INK_WARN, "It is not at %s.",
                       words_list(entry->wrong, all ? entry->wrong->len : NAMES_SHOWN));
    page_paragraph(page, INDENT, INK_PLAIN, "%s", finding->rule->why);
    g_autoptr(GPtrArray) items = items_to_show(entry, all);
    FOR_EACH_POINTER (const Item, item, items)
        clue_text(page, clues, finding, item);
    if (items->len < finding->items->len)
        page_paragraph(page, INDENT, INK_DIM,
                       "and %u more, which 'ibtwin drill debrief --all' shows",
                       finding->items->len - items->len);
}

static void debrief_text(Page *page, const ClueShell *clues, const Solution *solution,
                         const Grade *grade, bool all)
{
    const Score *score = &solution->inspection->score;
    page_paragraph(
        page, 0, grade->marks >= PASS_MARK ? INK_GOOD : INK_BAD, "%s: %u marks of 100, %s",
        page->doc ? "Result" : solution->scenario->drill.title, grade->marks,
        grade->marks >= PASS_MARK ? "passed"
                                  : words_intern("under the pass mark of %d", PASS_MARK));
    page_paragraph(page, 0, INK_PLAIN,
                   "Findings: %u found, %u missed, %u invented. Ports: %u left out, %u wrong. "
                   "Severities: %u wrong.",
                   grade->found, grade->missed, grade->invented, grade->missed_ports,
                   grade->wrong_ports, grade->wrong_severities);
    if (grade->hint_cost > 0)
        page_paragraph(page, 0, INK_PLAIN, "Hints cost %u marks.", grade->hint_cost);
    page_paragraph(page, 0, INK_PLAIN, "The verdict is %s%s. %s", phrase_score(score),
                   score->reason ? words_intern(" (%s)", score->reason) : "",
                   grade->right_verdict
                       ? "You said the same."
                       : words_intern("You said %s.", phrase_result(grade->verdict)));
    for (unsigned i = 0;
         score->result == RESULT_INCOMPLETE && i < solution->inspection->checked->len; i++) {
        const Finding *check = solution->inspection->checked->pdata[i];
        if (check->rule->required && check->coverage != COVERAGE_FULL)
            page_bullet(page, INDENT,
                        words_intern("%s: %s", check->rule->check->id, phrase_shortfall(check)));
    }
    FOR_EACH (const Entry, entry, grade->entries)
        entry_text(page, clues, entry, all);
    g_autoptr(GPtrArray) herrings = red_herrings(solution);
    output_list(page, "There, but no finding", herrings);
}

static Doc *debrief_doc(const ClueShell *clues, const Drill *drill, const Solution *solution,
                        const Grade *grade, bool all)
{
    Doc *doc = doc_new("Drill debrief", solution->scenario->drill.title,
                       words_intern("For %s.", drill->trainee), true);
    doc_figure(doc, grade->marks >= PASS_MARK ? INK_GOOD : INK_BAD, "Marks",
               words_intern("%u/100", grade->marks), words_intern("%d to pass", PASS_MARK));
    doc_figure(doc, INK_PLAIN, "Found", words_number(grade->found),
               words_intern("of %s", words_count(grade->found + grade->missed, "finding")));
    doc_figure(doc, grade->invented ? INK_WARN : INK_PLAIN, "Invented",
               words_number(grade->invented), "with no evidence");
    Page page = doc_page(doc, BLOCK_SECTION);
    debrief_text(&page, clues, solution, grade, all);
    return doc;
}

static json_t *entry_json(const ClueShell *shell, const Entry *entry, bool all)
{
    json_t *clues = json_array();
    g_autoptr(GPtrArray) items = items_to_show(entry, all);
    FOR_EACH_POINTER (const Item, item, items) {
        Clue clue = clue_for(shell, entry->finding, item);
        json_array_append_new(clues,
                              json_pack("{so so so}", "item", item_json(item), "command",
                                        json_text(clue.command), "lines", json_text(clue.lines)));
    }
    g_autoptr(GPtrArray) missed = missed_subjects(entry);
    return json_pack("{ss ss ss? ss? so so so}", "rule", entry->rule, "standing",
                     standing_of(entry), "severity",
                     entry->finding ? SEVERITY_NAMES[finding_severity(entry->finding)] : NULL,
                     "reported_severity", entry->reported ? SEVERITY_NAMES[entry->severity] : NULL,
                     "missed_ports", json_texts(missed), "wrong_ports", json_texts(entry->wrong),
                     "clues", clues);
}

static json_t *debrief_json(const ClueShell *clues, const Drill *drill, const Solution *solution,
                            const Grade *grade, bool all)
{
    json_t *entries = json_array();
    FOR_EACH (const Entry, entry, grade->entries)
        json_array_append_new(entries, entry_json(clues, entry, all));
    g_autoptr(GPtrArray) herrings = red_herrings(solution);
    return json_pack(
        "{si so so si sb si si si si si si si ss ss so so}", "schema", JSON_SCHEMA, "title",
        json_text(solution->scenario->drill.title), "trainee", json_text(drill->trainee), "marks",
        grade->marks, "passed", grade->marks >= PASS_MARK, "found", grade->found, "missed",
        grade->missed, "invented", grade->invented, "missed_ports", grade->missed_ports,
        "wrong_ports", grade->wrong_ports, "wrong_severities", grade->wrong_severities, "hint_cost",
        grade->hint_cost, "verdict", RESULT_NAMES[solution->inspection->score.result],
        "reported_verdict", RESULT_NAMES[grade->verdict], "findings", entries, "red_herrings",
        json_texts(herrings));
}

bool debrief_deliver(const Options *options, const Drill *drill, const Solution *solution,
                     const Grade *grade, Output *output, GError **error)
{
    g_autoptr(ClueShell) clues = clues_open(solution, error);
    if (!clues)
        return false;
    if (output_wants_doc(options) &&
        !output_doc(options, debrief_doc(clues, drill, solution, grade, options->all), error))
        return false;
    if (options->json)
        output->json = debrief_json(clues, drill, solution, grade, options->all);
    else
        debrief_text(&output->page, clues, solution, grade, options->all);
    return true;
}
