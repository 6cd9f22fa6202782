#include "scenarios/drill/clues.h"

#include "models/base/words.h"
#include "scenarios/live/exec.h"
#include "scenarios/paths/environment.h"
#include "scenarios/paths/scratch.h"
#include "twin/sm/daemon.h"

struct ClueShell {
    const Solution *solution;
    Scratch *folder;
    GStrv environment;
};

static unsigned level_reached(const Drill *drill, const char *rule)
{
    unsigned level = 0;
    FOR_EACH (const Hint, hint, drill->hints)
        level += hint->rule == rule;
    return level;
}

bool hint_take(Drill *drill, const Solution *solution, const GPtrArray *reported)
{
    const GPtrArray *findings = solution->inspection->findings;
    Hint hint = {words_keep(""), 1};
    bool any_left = false;
    for (unsigned i = findings->len; i-- > 0;) {
        const char *rule = words_keep(((const Finding *)findings->pdata[i])->rule->check->id);
        if (g_ptr_array_find((GPtrArray *)reported, rule, NULL))
            continue;
        any_left = true;
        if (level_reached(drill, rule) < HINT_LEVELS)
            hint = (Hint){rule, level_reached(drill, rule) + 1};
    }
    if (!*hint.rule && (any_left || level_reached(drill, hint.rule) > 0))
        return false;
    g_array_append_val(drill->hints, hint);
    return true;
}

/* Tools list a switch's ports even when they are down, so that is the end to show. */
static const Place *switch_end(const Item *item)
{
    for (unsigned i = 0; i < item->place_count; i++)
        if (item->places[i].on_switch)
            return &item->places[i];
    return item->places;
}

const char *hint_words(const Hint *hint, const Solution *solution)
{
    const Finding *finding = inspection_find(solution->inspection, hint->rule);
    if (!finding || finding->items->len == 0)
        return "No rule is broken that your answer lacks. Check its ports, and ask whether the "
               "evidence covers everything.";
    if (hint->level == 1)
        return words_intern("Something is wrong in the %s layer.",
                            LAYER_NAMES[finding->rule->layer]);
    if (hint->level == 2)
        return finding->rule->check->hint.look;
    const Item *item = finding_item(finding, 0);
    if (item->place_count == 0)
        return words_intern("Think of this: %s", finding->rule->why);
    const Place *place = switch_end(item);
    if (place->port)
        return words_intern("Start with %s.", place->device);
    return place->unit ? words_intern("Start in unit %u.", place->unit)
                       : "Start outside the units.";
}

ClueShell *clues_open(const Solution *solution, GError **error)
{
    g_autoptr(ClueShell) clues = g_new0(ClueShell, 1);
    clues->solution = solution;
    clues->environment = sm_daemon_start(solution->twin, error)
                             ? environment_for_twin(solution->twin, "", error)
                             : NULL;
    clues->folder = clues->environment ? scratch_new(g_get_tmp_dir(), error) : NULL;
    return clues->folder && drill_write_material(clues->folder->path, solution, error)
               ? g_steal_pointer(&clues)
               : NULL;
}

void clues_close(ClueShell *clues)
{
    g_clear_pointer(&clues->folder, scratch_free);
    g_strfreev(clues->environment);
    g_free(clues);
}

static const char *template_for(const CheckHint *hint, bool files_only, const Place *place)
{
    const char *own = files_only ? hint->files : hint->visit;
    own = own ? own : hint->always;
    if (own)
        return own;
    const char *rows = !place ? "," : place->port ? "^{guid},[^,]*,{port}," : "{guid}";
    return words_intern("%ssed -n '/^START_%s$/,/^END_/p' %s/fabric.db_csv | grep -e Node -e '%s'",
                        files_only ? "" : "ibtwin export -o today >/dev/null; ", hint->section,
                        files_only ? "evidence" : "today", rows);
}

static gboolean fill_in(const GMatchInfo *match, GString *out, gpointer values)
{
    g_autofree char *key = g_match_info_fetch(match, 0);
    for (const char *const *pair = values; *pair; pair += 2)
        if (g_str_equal(pair[0], key))
            g_string_append(out, pair[1]);
    return FALSE;
}

/* In one pass, so that a name which looks like a blank stays a name. */
static const char *command_for(const Finding *finding, const Item *item, bool files_only)
{
    const Place *place = item->place_count ? item->places : NULL;
    const Place *end = place ? switch_end(item) : item->places;
    const Place *first = item->places;
    const char *values[] = {"{guid}",
                            words_intern("0x%016" G_GINT64_MODIFIER "x", first->guid),
                            "{port}",
                            words_intern("%u", first->port),
                            "{switch}",
                            words_intern("0x%016" G_GINT64_MODIFIER "x", end->guid),
                            "{switch_port}",
                            words_intern("%u", end->port),
                            "{device}",
                            words_for_shell(place ? place->device : ""),
                            "{switch_name}",
                            words_for_shell(place ? end->device : ""),
                            "{label}",
                            words_for_shell(place ? place->label : ""),
                            "{subject}",
                            words_for_shell(item->subject),
                            NULL};
    g_autoptr(GRegex) blank = g_regex_new("\\{[a-z_]+\\}", 0, 0, NULL);
    g_autofree char *command =
        g_regex_replace_eval(blank, template_for(&finding->rule->check->hint, files_only, place),
                             -1, 0, 0, fill_in, values, NULL);
    return words_keep(command);
}

Clue clue_for(const ClueShell *clues, const Finding *finding, const Item *item)
{
    Clue clue = {command_for(finding, item, clues->solution->scenario->drill.files_only), ""};
    char *shell[] = {(char *)"/bin/sh", (char *)"-c", (char *)clue.command, NULL};
    g_autofree char *printed = NULL;
    if (g_spawn_sync(clues->folder->path, shell, clues->environment, G_SPAWN_STDERR_TO_DEV_NULL,
                     scratch_lend, clues->folder, &printed, NULL, NULL, NULL))
        clue.lines = words_keep(g_strchomp(printed));
    return clue;
}
