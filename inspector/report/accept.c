#include "inspector/report/accept.h"

#include "inspector/repair/punch_list.h"
#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "inspector/report/inspection/json_parts.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "replay/io/table.h"

enum { INDENT = 2, SHOWN = 5, NAMES_SHOWN = 3 };

static const Ink INKS[] = {INK_GOOD, INK_WARN, INK_WARN, INK_BAD};
static const char *const STATUS_WORDS[] = {"pass", "not assessed", "blocked", "FAIL"};

const char *acceptance_verdict(const Acceptance *acceptance)
{
    GateStatus status = acceptance_status(acceptance);
    return status == STATUS_PASS           ? "accepted"
           : status == STATUS_NOT_ASSESSED ? "incomplete"
                                           : "not accepted";
}

static const char *tally_words(const GateTest *test)
{
    if (test->passed + test->defects->len + test->blocked->len == 0)
        return "nothing";
    return words_intern(
        "%s passed%s%s", words_count(test->passed, test->noun),
        test->defects->len ? words_intern(", %s", words_count(test->defects->len, "defect")) : "",
        test->blocked->len ? words_intern(", %s blocked", words_number(test->blocked->len)) : "");
}

static void write_gates(Page *page, const Acceptance *acceptance)
{
    page_heading(page, "Gates");
    Doc *table = page_table(page, "Gate and test|Result|Judged");
    for (GateId gate = 0; gate < GATE_COUNT; gate++) {
        if (!acceptance->tests[gate])
            continue;
        GateStatus status = gate_status(acceptance, gate);
        doc_cell(table, INK_BOLD, "%u. %s", gate + 1, GATE_NAMES[gate]);
        doc_cell(table, INKS[status], "%s", STATUS_WORDS[status]);
        DOC_CELLS(table, "");
        FOR_EACH_POINTER (const GateTest, test, acceptance->tests[gate]) {
            doc_cell(table, INK_PLAIN, "   %s", test->name);
            doc_cell(table, INKS[test_status(test)], "%s", STATUS_WORDS[test_status(test)]);
            DOC_CELLS(table, tally_words(test));
        }
    }
    page_end_table(page, INDENT, table);
}

static void write_remarks(Page *page, GateId gate, const GateTest *test, bool all)
{
    if (test->notes->len + test->lacks->len + test->blocked->len > 0)
        page_subheading(page, words_intern("Gate %u: %s", gate + 1, test->name));
    g_autoptr(Listing) lacks = listing_new();
    FOR_EACH_POINTER (const char, lack, test->lacks)
        listing_add(lacks, words_intern("Lacks: %s", lack), NULL, NULL);
    listing_sentences(page, 2 * INDENT, test->notes, all ? LIST_ALL : SHOWN);
    listing_write(page, 2 * INDENT, lacks, all ? LIST_ALL : SHOWN);
    if (test->blocked->len > 0)
        page_bullet(page, 2 * INDENT,
                    words_intern("Blocked: %s", words_list(test->blocked, all ? test->blocked->len
                                                                              : NAMES_SHOWN)));
}

/* Defects that call for the same action follow one another, so it is said once. */
static void write_defects(Page *page, GateId gate, const GateTest *test, bool all)
{
    g_autoptr(Listing) defects = listing_new();
    for (unsigned i = 0; i < test->defects->len; i++) {
        const Defect *defect = defect_at(test, i);
        listing_add(defects, defect->subject, defect->detail, NULL);
        if (i + 1 < test->defects->len && defect[1].action == defect->action)
            continue;
        page_subheading(page, words_intern("Gate %u: %s", gate + 1, defect->action));
        listing_write(page, 2 * INDENT, defects, all ? LIST_ALL : SHOWN);
        g_array_set_size(defects, 0);
    }
}

static void write_each_test(Page *page, const Acceptance *acceptance, bool all,
                            void (*write)(Page *, GateId, const GateTest *, bool))
{
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        for (unsigned i = 0; acceptance->tests[gate] && i < acceptance->tests[gate]->len; i++)
            write(page, gate, acceptance->tests[gate]->pdata[i], all);
}

static void write_sections(Page *page, const Acceptance *acceptance, bool all)
{
    write_gates(page, acceptance);
    page_heading(page, acceptance_status(acceptance) == STATUS_FAIL ? "Punch list"
                                                                    : "The punch list is empty.");
    write_each_test(page, acceptance, all, write_defects);
    page_heading(page, "What was measured, and what is lacking");
    write_each_test(page, acceptance, all, write_remarks);
    page_newline(page);
    FOR_EACH (const SourceFile, file, acceptance->evidence->files)
        if (file->skipped)
            page_paragraph(page, 0, INK_DIM, "Skipped %s: %s", file->path, file->skipped);
    page_paragraph(page, 0, INK_DIM, "Judged by the rules %s.",
                   phrase_rules(acceptance->rules->name, acceptance->rules->sha256));
}

void acceptance_text(Page *page, const Acceptance *acceptance, const char *title, bool all)
{
    g_autofree char *verdict = g_ascii_strup(acceptance_verdict(acceptance), -1);
    page_paragraph(page, 0, INKS[acceptance_status(acceptance)], "%s: %s", title, verdict);
    if (acceptance->inspection)
        page_paragraph(page, 0, INK_PLAIN, "%s %s", phrase_fabric(acceptance->inspection),
                       phrase_evidence(acceptance->inspection));
    write_sections(page, acceptance, all);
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
    Page page = doc_page(doc, BLOCK_SECTION);
    write_sections(&page, acceptance, all);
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
                           defect->rack ? defect->rack : punch_list_rack(defect->device),
                           defect->subject, defect->detail, defect->action);
        }
}
