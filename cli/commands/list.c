#include "cli/common/command.h"

#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/scenario/json_fields.h"
#include "scenarios/scenario/read.h"

enum { NAME_COLUMN = 2, DETAIL_COLUMN = 6, TEXT_COLUMN = 30 };

/* Each topic is a JSON array of entries with a name and a summary, which the text is made from. */
static json_t *entry(json_t *list, const char *name, const char *summary)
{
    json_t *added = json_pack("{ss ss}", "name", name, "summary", summary);
    json_array_append_new(list, added);
    return added;
}

static void list_scenarios(json_t *list)
{
    for (const EmbeddedFile *shipped = LIBRARY_SCENARIOS; shipped->name; shipped++) {
        g_autoptr(TextFile) file =
            text_file_new(shipped->name, shipped->text, strlen(shipped->text), NULL);
        g_autoptr(Scenario) scenario = scenario_parse(file, NULL);
        entry(list, shipped->name, scenario ? scenario->description : "");
    }
}

static void list_presets(json_t *list)
{
    for (const Preset *preset = PRESETS; preset->name; preset++)
        entry(list, preset->name, preset->summary);
}

static const char *default_words(const Parameter *parameter)
{
    switch (parameter->type) {
    case PARAMETER_DURATION:
        return (int64_t)parameter->fallback % DAY_S
                   ? words_intern("%gh", parameter->fallback / HOUR_S)
                   : words_intern("%gd", parameter->fallback / DAY_S);
    case PARAMETER_CHOICE:
        return parameter->choices[(size_t)parameter->fallback];
    case PARAMETER_TEXT:
    case PARAMETER_DATE:
    case PARAMETER_VERSION:
        return "unchanged";
    case PARAMETER_PAIR:
        return words_intern("[%g, %g]", parameter->fallback, parameter->fallback + 1);
    default:
        return words_intern("%g", parameter->fallback);
    }
}

static const char *help_words(const Parameter *parameter)
{
    g_autofree char *choices =
        parameter->choices ? g_strjoinv(", ", (char **)parameter->choices) : NULL;
    return choices ? words_intern("%s: %s", parameter->help, choices) : parameter->help;
}

static void list_faults(json_t *list)
{
    for (size_t i = 0; fault_kind_at(i); i++) {
        const FaultKind *kind = fault_kind_at(i);
        json_t *parameters = json_array();
        for (const Parameter *p = kind->parameters;
             p < kind->parameters + EVENT_ARGUMENTS && p->name; p++)
            json_object_set_new(entry(parameters, p->name, help_words(p)), "default",
                                json_string(default_words(p)));
        const char *found = kind->found_as     ? words_intern("found as %s", kind->found_as)
                            : kind->fails_gate ? words_intern("fails the gate %s", kind->fails_gate)
                                               : "for your own rules to find";
        const char *only_on = applies_name(kind->applies);
        const char *summary =
            words_intern("%s. Hits %s%s%s; %s.", kind->summary, TARGET_WORDS[kind->target],
                         only_on ? ", on " : "", only_on ? only_on : "", found);
        json_object_update_new(entry(list, kind->name, summary),
                               json_pack("{ss? ss? ss? so}", "found_as", kind->found_as,
                                         "fails_gate", kind->fails_gate, "only_on", only_on,
                                         "parameters", parameters));
    }
}

static void list_rules(json_t *list)
{
    g_autoptr(Rules) rules = rules_load(NULL, NULL);
    FOR_EACH (const Rule, rule, rules->rules)
        entry(list, rule->check->id,
              words_intern("%s, %s: %s%s%s", LAYER_NAMES[rule->layer],
                           SEVERITY_NAMES[rule->severity],
                           rule->check->noun ? rule->check->noun : "", rule->check->noun ? " " : "",
                           rule->check->predicate));
}

static const char *const TOPICS[] = {"scenarios", "presets", "faults", "rules", NULL};
static void (*const LISTERS[])(json_t *) = {list_scenarios, list_presets, list_faults, list_rules};

static void write_entry(Page *page, const json_t *listed)
{
    page_tab(page, NAME_COLUMN);
    page_write(page, INK_PLAIN, "%s", json_text_at(listed, "name"));
    page_paragraph(page, TEXT_COLUMN, INK_PLAIN, "%s", json_text_at(listed, "summary"));
    const json_t *parameters = json_object_get(listed, "parameters");
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *parameter = json_array_get(parameters, i);
        page_tab(page, DETAIL_COLUMN);
        page_write(page, INK_DIM, "%s: %s", json_text_at(parameter, "name"),
                   json_text_at(parameter, "default"));
        page_paragraph(page, TEXT_COLUMN, INK_DIM, "%s", json_text_at(parameter, "summary"));
    }
}

static void write_topics(Page *page, const json_t *topics)
{
    for (const char *const *topic = TOPICS; *topic; topic++) {
        const json_t *list = json_object_get(topics, *topic);
        if (list && page->out->len > 0)
            page_newline(page);
        if (list)
            page_paragraph(page, 0, INK_BOLD, "%c%s", g_ascii_toupper(**topic), *topic + 1);
        for (size_t i = 0; i < json_array_size(list); i++)
            write_entry(page, json_array_get(list, i));
    }
}

static int run(const Options *options, Output *output, GError **error)
{
    char **wanted = options->source.files.paths;
    for (char **topic = wanted; topic && *topic; topic++)
        if (!g_strv_contains(TOPICS, *topic))
            return error_set(error, "cannot list '%s': %s", *topic, words_suggest(*topic, TOPICS));
    g_autoptr(json_t) topics = json_pack("{si}", "schema", JSON_SCHEMA);
    for (size_t i = 0; TOPICS[i]; i++) {
        if (wanted && !g_strv_contains((const char *const *)wanted, TOPICS[i]))
            continue;
        json_object_set_new(topics, TOPICS[i], json_array());
        LISTERS[i](json_object_get(topics, TOPICS[i]));
    }
    if (options->json)
        output->json = json_incref(topics);
    else
        write_topics(&output->page, topics);
    return EXIT_DONE;
}

const Command COMMAND_LIST = {
    .name = "list",
    .arguments = "[scenarios|presets|faults|rules]...",
    .summary = "Show the scenarios, presets, fault kinds and rules that ship",
    .takes = TAKES_JSON,
    .run = run,
};
