#include "scenarios/suite/against/words.h"

#include "inspector/report/doc/markdown.h"
#include "models/base/words.h"

/* GitHub refuses a comment of more than 65,536 characters. */
enum { MOST_BYTES = 60000, FEWEST_ROWS = 4 };

typedef struct {
    GString *out;
    size_t most_rows;    /* of a finding's crossings, or its items */
    size_t most_entries; /* of any other list */
} Sheet;

static void write_rest(const Sheet *sheet, size_t count, size_t most)
{
    if (count > most)
        g_string_append_printf(sheet->out, "\nAnd %s more, which `--all` lists.\n",
                               words_number(count - most));
}

static void write_changes(const Sheet *sheet, const json_t *changes)
{
    g_string_append(sheet->out,
                    json_array_size(changes) ? "\n" : "\nThe two have the same values.\n");
    for (size_t i = 0; i < MIN(json_array_size(changes), sheet->most_entries); i++)
        g_string_append_printf(sheet->out, "- %s\n",
                               markdown_code(against_change(json_array_get(changes, i))));
    write_rest(sheet, json_array_size(changes), sheet->most_entries);
}

static bool verdict_moves(const json_t *source)
{
    return !g_str_equal(against_string(json_object_get(source, "old"), "result"),
                        against_string(json_object_get(source, "new"), "result"));
}

static int verdicts_first(gconstpointer a, gconstpointer b)
{
    return verdict_moves(*(json_t *const *)b) - verdict_moves(*(json_t *const *)a);
}

static void write_overview(const Sheet *sheet, const GPtrArray *changed)
{
    g_string_append(sheet->out, "\n| Source | Old | New | Because of |\n|---|---|---|---|\n");
    for (size_t i = 0; i < MIN(changed->len, sheet->most_entries); i++) {
        const json_t *source = changed->pdata[i];
        const char *bold = verdict_moves(source) ? "**" : "";
        g_string_append_printf(sheet->out, "| %s | %s | %s%s%s | ",
                               markdown_cell(against_string(source, "path")),
                               against_score(json_object_get(source, "old")), bold,
                               against_score(json_object_get(source, "new")), bold);
        g_autoptr(GPtrArray) causes = against_causes(source);
        for (unsigned c = 0; c < causes->len; c++)
            g_string_append_printf(sheet->out, "%s%s", c ? "<br>" : "",
                                   markdown_cell(causes->pdata[c]));
        g_string_append(sheet->out, " |\n");
    }
    write_rest(sheet, changed->len, sheet->most_entries);
}

static void write_crossings(const Sheet *sheet, const json_t *crossings)
{
    if (json_array_size(crossings) > 0)
        g_string_append(sheet->out, "\n| Now | Where | Reading | Value | Old limit | New limit |\n"
                                    "|---|---|---|--:|--:|--:|\n");
    for (size_t i = 0; i < MIN(json_array_size(crossings), sheet->most_rows); i++) {
        const json_t *crossing = json_array_get(crossings, i);
        CrossingWords words = against_crossing(crossing);
        g_string_append_printf(
            sheet->out, "| %s | %s | %s | %s | %s | %s |\n", against_string(crossing, "now"),
            markdown_cell(against_string(crossing, "label")), against_string(crossing, "quantity"),
            words.value, words.old_limit, words.new_limit);
    }
    write_rest(sheet, json_array_size(crossings), sheet->most_rows);
}

static void write_items(const Sheet *sheet, const json_t *finding, const char *which)
{
    g_autoptr(GPtrArray) items = against_other_items(finding, which);
    for (size_t i = 0; i < MIN(items->len, sheet->most_rows); i++)
        g_string_append_printf(sheet->out, "%s- %s %s: %s\n", i ? "" : "\n", which,
                               markdown_code(against_string(items->pdata[i], "subject")),
                               markdown_code(against_string(items->pdata[i], "detail")));
    write_rest(sheet, items->len, sheet->most_rows);
}

static void write_details(const Sheet *sheet, const json_t *source)
{
    g_string_append_printf(sheet->out, "\n#### %s\n",
                           markdown_code(against_string(source, "path")));
    if (against_layers(source))
        g_string_append_printf(sheet->out, "\nLayers: %s.\n", against_layers(source));
    const json_t *findings = json_object_get(source, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        g_string_append_printf(sheet->out, "\n**%s**: %s.\n", against_string(finding, "rule"),
                               against_finding(finding));
        write_crossings(sheet, json_object_get(finding, "crossings"));
        write_items(sheet, finding, "added");
        write_items(sheet, finding, "removed");
    }
    const json_t *terms = json_object_get(source, "terms");
    for (size_t i = 0; i < json_array_size(terms); i++)
        g_string_append_printf(sheet->out, "%s- %s\n", i ? "" : "\n",
                               against_term(json_array_get(terms, i)));
}

static void write_troubles(const Sheet *sheet, const json_t *sources)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *source = json_array_get(sources, i);
        const json_t *notes = json_object_get(source, "notes");
        bool failed = against_is(source, "failed");
        for (size_t n = 0; n < (failed ? 1 : json_array_size(notes)); n++) {
            const char *trouble = failed ? against_string(source, "error")
                                         : json_string_value(json_array_get(notes, n));
            if (count++ < sheet->most_entries)
                g_string_append_printf(sheet->out, "%s- %s %s: %s\n",
                                       count == 1 ? "\n### Not compared in full\n\n" : "",
                                       markdown_code(against_string(source, "path")),
                                       failed ? "**not at all**" : "in part",
                                       markdown_code(trouble));
        }
    }
    write_rest(sheet, count, sheet->most_entries);
}

static void write_report(const Sheet *sheet, const json_t *report)
{
    g_string_printf(sheet->out, "## Scoring rules\n\n**%s**\n\nRules %s against %s.\n",
                    against_summary(report), markdown_code(against_rules(report, "rules")),
                    markdown_code(against_rules(report, "against")));
    write_changes(sheet, json_object_get(report, "changes"));
    const json_t *sources = json_object_get(report, "sources");
    write_troubles(sheet, sources);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(sources); i++)
        if (against_is(json_array_get(sources, i), "changed"))
            g_ptr_array_add(changed, json_array_get(sources, i));
    if (changed->len == 0)
        return;
    g_ptr_array_sort(changed, verdicts_first);
    g_string_append(sheet->out, "\n### What changes\n");
    write_overview(sheet, changed);
    g_string_append(sheet->out, "\n<details><summary>Findings and ports</summary>\n");
    for (size_t i = 0; i < MIN(changed->len, sheet->most_entries); i++)
        write_details(sheet, changed->pdata[i]);
    g_string_append(sheet->out, "\n</details>\n");
}

GString *against_markdown(const json_t *report, bool whole)
{
    Sheet sheet = {g_string_new(NULL), SIZE_MAX, SIZE_MAX};
    write_report(&sheet, report);
    while (!whole && sheet.out->len > MOST_BYTES && sheet.most_entries > 0) {
        size_t *most = sheet.most_rows > FEWEST_ROWS ? &sheet.most_rows : &sheet.most_entries;
        *most = MIN(*most, 1024) * 3 / 4;
        write_report(&sheet, report);
    }
    return sheet.out;
}
