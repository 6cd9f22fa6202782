#include "scenarios/suite/update.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/yaml_edit.h"
#include "scenarios/scenario/read.h"

static bool edit(GString *text, const Outcome *outcome, GError **error)
{
    g_auto(GStrv) keys = g_strsplit(words_intern("expect\n%s", outcome->keys), "\n", -1);
    g_auto(GStrv) elements = g_strsplit(outcome->value, "\n", -1);
    return outcome->is_list ? yaml_edit_list(text, keys, elements, error)
                            : yaml_edit_set(text, keys, outcome->value, error);
}

/* Expectations that no inspection meets, so that each comes back with its value. */
static GArray *first_outcomes(const Scenario *scenario, const Inspection *inspection)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(ExpectedFinding));
    Expectations unmeetable = scenario->expectations;
    unmeetable.total = G_MAXINT;
    unmeetable.verdict = RESULT_NOT_ASSESSED;
    unmeetable.findings = none;
    GArray *outcomes = expectations_check(&unmeetable, inspection, NULL, NULL);
    if (inspection->findings->len == 0)
        g_array_append_val(outcomes, ((Outcome){.keys = "findings", .value = "{}"}));
    return outcomes;
}

static bool edit_all(GString *text, const char *path, const GArray *outcomes, bool *changed,
                     GError **error)
{
    FOR_EACH (const Outcome, outcome, outcomes) {
        if (outcome->met || !outcome->keys)
            continue;
        if (!edit(text, outcome, error))
            return false;
        *changed = true;
    }
    g_autoptr(TextFile) file = text_file_new(path, text->str, text->len, error);
    g_autoptr(Scenario) reread = file ? scenario_parse(file, error) : NULL;
    return reread != NULL;
}

bool update_expectations(const Scenario *scenario, const Inspection *inspection,
                         const GArray *outcomes, bool *changed, GError **error)
{
    *changed = false;
    if (outcomes->len > 0 && outcomes_all_met(outcomes))
        return true;
    if (!g_file_test(scenario->path, G_FILE_TEST_IS_REGULAR))
        return error_at(error, scenario->path, 0,
                        "is built in, so it cannot be updated; copy its file");
    g_autoptr(GBytes) bytes = file_read(scenario->path, error);
    if (!bytes)
        return false;
    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    g_autoptr(GArray) first = outcomes->len == 0 ? first_outcomes(scenario, inspection) : NULL;
    g_autoptr(GError) cause = NULL;
    if (!edit_all(text, scenario->path, first ? first : outcomes, changed, &cause))
        return error_at(error, scenario->path, 0, "was not updated: %s", error_words(cause));
    return !*changed || file_write(scenario->path, text, error);
}
