#include "inspector/repair/selection.h"

#include "inspector/findings/item_filter.h"
#include "inspector/reverify/since.h"
#include "inspector/survey/lists.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/text_file.h"

#include <string.h>

typedef struct {
    const char *text;
    const Closing *closing;
    ItemFilter place;
} Name;

static bool is_called(const Name *name, const char *text)
{
    return text && g_ascii_strcasecmp(name->text, text) == 0;
}

static bool names_finding(const Name *name, const Finding *finding)
{
    const char *rule = finding->rule->check->id;

    return is_called(name, "all") || is_called(name, rule) ||
           (is_called(name, "closing") && closing_has_rule(name->closing, rule)) ||
           is_called(name, SEVERITY_NAMES[finding_severity(finding)]) ||
           (finding->number && is_called(name, finding_label(finding)));
}

static bool names_step(const Name *name, const Step *step)
{
    FOR_EACH (const FindingItem, closed, step->closes) {
        const Item *item = closed->item;
        if (names_finding(name, closed->finding) || item_filter_fits(&name->place, item))
            return true;
        for (const Place *place = item->places; place < item->places + item->place_count; place++)
            if (is_called(name, place->device) || is_called(name, place->host))
                return true;
    }
    return false;
}

/* A rule with nothing to fix is no mistake, so that one list can serve every inspection. */
static bool explain_nothing(const Planner *planner, const Name *name, GError **error)
{
    const GPtrArray *checked = planner->inspection->checked;
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(checked->len, NULL, TRUE);
    bool is_known = is_called(name, "all") || words_index(name->text, SEVERITY_NAMES) >= 0;
    FOR_EACH_POINTER (const Finding, finding, checked) {
        is_known |= names_finding(name, finding);
        if (finding->number)
            g_ptr_array_add(known, (gpointer)finding->rule->check->id);
    }
    if (is_known) {
        sentences_add_once(planner->notes, "There is no step to take for '%s'.", name->text);
        return true;
    }
    if (is_called(name, "closing"))
        return error_set(error, "the site file declares no closing package");
    if (item_filter_is_known(&name->place) || known->len == 0)
        return error_set(error, "no finding names '%s'", name->text);
    return error_set(error, "'%s' is no rule, finding, port or file here: %s", name->text,
                     words_suggest(name->text, (const char *const *)known->pdata));
}

bool selection_add(const Planner *planner, const char *text, GPtrArray *chosen, GError **error)
{
    const Survey *survey = planner->inspection->survey;
    const Name name = {text, &survey->evidence->papers.site.closing, item_filter_of(survey, text)};
    bool named = false;
    g_autoptr(GHashTable) already = steps_as_set(chosen);
    FOR_EACH_POINTER (Step, step, planner->steps) {
        if (!names_step(&name, step))
            continue;
        named = true;
        if (!g_hash_table_contains(already, step))
            g_ptr_array_add(chosen, step);
    }
    return named || explain_nothing(planner, &name, error);
}

bool selection_add_names(const Planner *planner, const char *list, GPtrArray *chosen,
                         GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++)
        if (*g_strstrip(*name) && !selection_add(planner, *name, chosen, error))
            return false;
    return true;
}

bool selection_add_list(const Planner *planner, const char *list_or_path, GPtrArray *chosen,
                        GError **error)
{
    if (!g_file_test(list_or_path, G_FILE_TEST_EXISTS) ||
        g_file_test(list_or_path, G_FILE_TEST_IS_DIR))
        return selection_add_names(planner, list_or_path, chosen, error);
    g_autoptr(TextFile) file = text_file_open(list_or_path, error);
    for (unsigned i = 0; file && i < file->line_count; i++) {
        g_autofree char *line = g_strndup(file->lines[i], strcspn(file->lines[i], "#"));
        g_autoptr(GError) cause = NULL;
        if (!selection_add_names(planner, line, chosen, &cause))
            return error_at(error, list_or_path, i + 1, "%s", error_words(cause));
    }
    return file != NULL;
}
