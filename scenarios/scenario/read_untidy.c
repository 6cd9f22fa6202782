/* A scenario's `untidy` and `evidence`. */
#include "scenarios/scenario/scenario.h"

#include "models/base/words.h"

void scenario_read_untidy(Yaml value, Scenario *scenario)
{
    g_autoptr(GArray) names = yaml_list(value);
    static const char *const FLAGS[] = {"true", "false", "yes", "no", "on", "off", NULL};
    if (names->len == 1 && words_index(yaml_text(yaml_at(names, 0), ""), FLAGS) >= 0) {
        scenario->all_untidy = yaml_flag(yaml_at(names, 0), false);
        return;
    }
    FOR_EACH_VALUE (Yaml, name, names) {
        UntidyKind kind = yaml_choice(name, UNTIDY_NAMES, UNTIDY_OLD_COUNTERS);
        Untidiness designs = scenario->untidy & UNTIDY_DESIGNS & ~UNTIDY_BIT(kind);
        if (scenario->recorded && untidy_has(UNTIDY_BUILDS, kind))
            yaml_fail(name,
                      "'%s' changes how a preset is built, and a recorded fabric stays as it is",
                      UNTIDY_NAMES[kind]);
        if (designs && untidy_has(UNTIDY_DESIGNS, kind))
            yaml_fail(name, "there is one design, so '%s' cannot go with '%s'", UNTIDY_NAMES[kind],
                      untidy_words(designs));
        scenario->untidy |= UNTIDY_BIT(kind);
    }
}

EvidencePath scenario_read_path(Yaml value)
{
    g_autoptr(GArray) names = yaml_list(value);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)TOOL_NAMES);
    for (PathKind kind = 0; names->len == 1 && kind < PATH_KINDS; kind++)
        g_strv_builder_add(builder, PATH_NAMES[kind]);
    g_auto(GStrv) choices = g_strv_builder_end(builder);
    EvidencePath path = {names->len ? PATH_SAVED : PATH_MADS, 0};
    FOR_EACH_VALUE (Yaml, name, names) {
        int choice = yaml_choice(name, (const char *const *)choices, 0);
        path.kind = choice < TOOL_KINDS ? PATH_SAVED : choice - TOOL_KINDS;
        path.tools |= choice < TOOL_KINDS ? 1U << choice : (1U << TOOL_KINDS) - 1;
    }
    return path;
}
