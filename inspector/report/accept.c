#include "inspector/report/accept.h"

#include "inspector/repair/punch_list.h"
#include "inspector/report/inspection/json_parts.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "replay/io/table.h"

enum { INDENT = 2, STATUS_COLUMN = 44, FIGURES_COLUMN = 58, SHOWN = 5, NAMES_SHOWN = 3 };

static const Ink INKS[] = {INK_GOOD, INK_WARN, INK_WARN, INK_BAD};
static const char *const STATUS_WORDS[] = {"pass", "not assessed", "blocked", "FAIL"};

const char *acceptance_verdict(const Acceptance *acceptance)
{
    GateStatus status = acceptance_status(acceptance);
    return status == STATUS_PASS           ? "accepted"
           : status == STATUS_NOT_ASSESSED ? "incomplete"
                                           : "not accepted";
}

static void list_sentences(Page *page, const char *prefix, const GPtrArray *sentences, bool all)
{
    unsigned shown = all ? sentences->len : MIN(sentences->len, SHOWN);
    for (unsigned i = 0; i < shown; i++)
        page_paragraph(page, 3 * INDENT, INK_DIM, "%s%s", prefix,
                       (const char *)sentences->pdata[i]);
    if (shown < sentences->len)
        page_paragraph(page, 3 * INDENT, INK_DIM, "and %u more", sentences->len - shown);
}

/* NULL if it judged nothing. */
static const char *tally_words(const GateTest *test)
{
    if (test->passed + test->defects->len + test->blocked->len == 0)
        return NULL;
    return words_intern(
        "%s passed%s%s", words_count(test->passed, test->noun),
        test->defects->len ? words_intern(", %s", words_count(test->defects->len, "defect")) : "",
        test->blocked->len ? words_intern(", %s blocked", words_number(test->blocked->len)) : "");
}

static void remarks_text(Page *page, const GateTest *test, bool all)
{
    list_sentences(page, "", test->notes, all);
    list_sentences(page, "Lacks: ", test->lacks, all);
    if (test->blocked->len > 0)
        page_paragraph(page, 3 * INDENT, INK_DIM, "Blocked: %s",
                       words_list(test->blocked, all ? test->blocked->len : NAMES_SHOWN));
}

static void test_text(Page *page, const GateTest *test, bool all)
{
    GateStatus status = test_status(test);
    page_tab(page, 2 * INDENT);
    page_write(page, INK_PLAIN, "%s", test->name);
    page_tab(page, STATUS_COLUMN);
    page_write(page, INKS[status], "%s", STATUS_WORDS[status]);
    if (tally_words(test)) {
        page_tab(page, FIGURES_COLUMN);
        page_write(page, INK_PLAIN, "%s", tally_words(test));
    }
    page_newline(page);
    remarks_text(page, test, all);
}

/* Defects that call for the same action follow one another, so it is said once. */
static void defects_text(Page *page, GateId gate, const GateTest *test, bool all)
{
    for (unsigned i = 0, run = 0; i < test->defects->len; i++, run++) {
        const Defect *defect = defect_at(test, i);
        if (i == 0 || defect->action != defect[-1].action) {
            page_paragraph(page, INDENT, INK_BOLD, "Gate %u: %s", gate + 1, defect->action);
            run = 0;
        }
        if (all || run < SHOWN)
            page_bullet(page, 2 * INDENT, words_intern("%s: %s", defect->subject, defect->detail));
        else if (i + 1 == test->defects->len || defect[1].action != defect->action)
            page_paragraph(page, 2 * INDENT, INK_DIM, "and %u more, which --all shows",
                           run + 1 - SHOWN);
    }
}

static void punch_list_text(Page *page, const Acceptance *acceptance, bool all)
{
    page_heading(page, acceptance_status(acceptance) == STATUS_FAIL ? "Punch list"
                                                                    : "The punch list is empty.");
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        for (unsigned i = 0; acceptance->tests[gate] && i < acceptance->tests[gate]->len; i++)
            defects_text(page, gate, acceptance->tests[gate]->pdata[i], all);
    page_newline(page);
    FOR_EACH (const SourceFile, file, acceptance->evidence->files)
        if (file->skipped)
            page_paragraph(page, 0, INK_DIM, "Skipped %s: %s", file->path, file->skipped);
    page_paragraph(page, 0, INK_DIM, "Judged by the rules %s.",
                   phrase_rules(acceptance->rules->name, acceptance->rules->sha256));
}

void acceptance_text(Page *page, const Acceptance *acceptance, const char *title, bool all)
{
    GateStatus status = acceptance_status(acceptance);
    g_autofree char *verdict = g_ascii_strup(acceptance_verdict(acceptance), -1);
    page_paragraph(page, 0, INKS[status], "%s: %s", title, verdict);
    if (acceptance->inspection)
        page_paragraph(page, 0, INK_PLAIN, "%s %s", phrase_fabric(acceptance->inspection),
                       phrase_evidence(acceptance->inspection));
    for (GateId gate = 0; gate < GATE_COUNT; gate++) {
        if (!acceptance->tests[gate])
            continue;
        page_newline(page);
        page_write(page, INK_BOLD, "%u. %s: ", gate + 1, GATE_NAMES[gate]);
        page_write(page, INKS[gate_status(acceptance, gate)], "%s",
                   STATUS_WORDS[gate_status(acceptance, gate)]);
        page_newline(page);
        for (unsigned i = 0; i < acceptance->tests[gate]->len; i++)
            test_text(page, acceptance->tests[gate]->pdata[i], all);
    }
    punch_list_text(page, acceptance, all);
}

static void gate_doc(Doc *doc, GateId gate, const GPtrArray *tests, bool all)
{
    Page page = doc_page(doc, BLOCK_HEADING);
    FOR_EACH_POINTER (const GateTest, test, tests) {
        if (test->notes->len + test->lacks->len + test->blocked->len > 0)
            doc_heading(doc, "Gate %u: %s", gate + 1, test->name);
        remarks_text(&page, test, all);
    }
}

Doc *acceptance_doc(const Acceptance *acceptance, const char *title, bool all)
{
    const Inspection *inspection = acceptance->inspection;
    Doc *doc =
        doc_new("Commissioning report", title,
                inspection ? phrase_evidence(inspection) : "There is no recording of the fabric.",
                acceptance->evidence->simulated);
    unsigned counts[STATUS_FAIL + 1] = {0};
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        if (acceptance->tests[gate])
            counts[gate_status(acceptance, gate)]++;
    doc_add(doc, BLOCK_LEAD, INK_PLAIN, "Verdict: %s.", acceptance_verdict(acceptance));
    if (inspection)
        doc_paragraph(doc, "%s", phrase_fabric(inspection));
    static const char *const LABELS[] = {"Passed", "Not assessed", "Blocked", "Failed"};
    for (GateStatus status = 0; status <= STATUS_FAIL; status++)
        doc_figure(doc, counts[status] ? INKS[status] : INK_PLAIN, LABELS[status],
                   words_number(counts[status]), counts[status] == 1 ? "gate" : "gates");
    doc_section(doc, "Gates");
    doc_table(doc, "Gate|Test|Result|Judged");
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        for (unsigned i = 0; acceptance->tests[gate] && i < acceptance->tests[gate]->len; i++) {
            const GateTest *test = acceptance->tests[gate]->pdata[i];
            doc_cell(doc, i ? INK_DIM : INK_BOLD, "%u. %s", gate + 1, GATE_NAMES[gate]);
            doc_cell(doc, INK_PLAIN, "%s", test->name);
            doc_cell(doc, INKS[test_status(test)], "%s", STATUS_WORDS[test_status(test)]);
            doc_cell(doc, INK_PLAIN, "%s", tally_words(test) ? tally_words(test) : "nothing");
        }
    Page page = doc_page(doc, BLOCK_SECTION);
    punch_list_text(&page, acceptance, all);
    doc_section(doc, "What was measured, and what is lacking");
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        if (acceptance->tests[gate])
            gate_doc(doc, gate, acceptance->tests[gate], all);
    return doc;
}

static json_t *test_json(const GateTest *test)
{
    json_t *defects = json_array();
    FOR_EACH (const Defect, defect, test->defects)
        json_array_append_new(
            defects, json_pack("{so so so so}", "subject", json_text(defect->subject), "detail",
                               json_text(defect->detail), "action", json_text(defect->action),
                               "device", json_text(defect->device)));
    return json_pack("{ss ss ss si so so so so}", "name", test->name, "status",
                     GATE_STATUS_NAMES[test_status(test)], "noun", test->noun, "passed",
                     test->passed, "defects", defects, "blocked", json_texts(test->blocked),
                     "lacks", json_texts(test->lacks), "notes", json_texts(test->notes));
}

json_t *acceptance_json(const Acceptance *acceptance, const char *title)
{
    json_t *gates = json_array();
    for (GateId gate = 0; gate < GATE_COUNT; gate++) {
        if (!acceptance->tests[gate])
            continue;
        json_t *tests = json_array();
        FOR_EACH_POINTER (const GateTest, test, acceptance->tests[gate])
            json_array_append_new(tests, test_json(test));
        json_array_append_new(
            gates, json_pack("{si ss ss so}", "number", gate + 1, "id", GATE_NAMES[gate], "status",
                             GATE_STATUS_NAMES[gate_status(acceptance, gate)], "tests", tests));
    }
    const Evidence *evidence = acceptance->evidence;
    return json_pack("{si so s{sb so} so ss so}", "schema", JSON_SCHEMA, "name", json_text(title),
                     "evidence", "simulated", evidence->simulated, "taken",
                     json_moment(evidence->latest ? evidence->latest->taken : MOMENT_UNKNOWN),
                     "rules", rules_json(acceptance->rules->name, acceptance->rules->sha256),
                     "verdict", acceptance_verdict(acceptance), "gates", gates);
}

void acceptance_punch_list(const Acceptance *acceptance, GString *out)
{
    CSV_APPEND(out, "gate", "test", "device", "rack", "subject", "defect", "action");
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        for (unsigned t = 0; acceptance->tests[gate] && t < acceptance->tests[gate]->len; t++) {
            const GateTest *test = acceptance->tests[gate]->pdata[t];
            FOR_EACH (const Defect, defect, test->defects)
                CSV_APPEND(out, GATE_NAMES[gate], test->name, defect->device,
                           punch_list_rack(defect->device), defect->subject, defect->detail,
                           defect->action);
        }
}
