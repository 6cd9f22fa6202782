/* Targets for what users type. */
#include "inspector/collect/keys.h"
#include "inspector/repair/costs.h"
#include "inspector/rules/rules.h"
#include "models/base/words.h"
#include "models/fabric/lookup.h"
#include "models/nccl/predict.h"
#include "replay/io/hostlist.h"
#include "replay/io/scan.h"
#include "replay/io/yaml_edit.h"
#include "replay/site/platform_file.h"
#include "replay/site/site.h"
#include "scenarios/scenario/read.h"
#include "scenarios/suite/mutants.h"
#include "tests/fuzz/uses.h"

enum { ANY_FORMAT = 1000, PLAYED_NODES = 2, PLAYED_DAYS = 40 };

/* A made-up path could be any file on this machine. */
static bool names_files(const TextFile *text)
{
    g_autoptr(YamlFile) yaml = yaml_open(text, ANY_FORMAT, NULL);
    return yaml && yaml_present(yaml_get(yaml_get(yaml_root(yaml), "fabric"), "from"));
}

/* The faults are planted in a twin of a size that is quick to build. */
bool fuzz_scenario(const Input *input, GError **error)
{
    if (names_files(input->text))
        return NOT_RECOGNISED(error);
    g_autoptr(Scenario) scenario = scenario_parse(input->text, error);
    if (!scenario || !scenario->fabric.preset)
        return scenario != NULL;
    scenario->fabric = (FatTree){.preset = scenario->fabric.preset, .nodes = PLAYED_NODES};
    g_autoptr(Twin) twin = scenario_build(scenario, NULL);
    if (!twin || !input->thorough || scenario->duration_s > (int64_t)PLAYED_DAYS * DAY_S)
        return true;
    g_autoptr(Evidence) evidence = evidence_new();
    scenario->withheld.kinds[WITHHELD_HISTORY] = true;
    if (scenario_play(scenario, twin, evidence, NULL))
        use_evidence(&(Input){0}, evidence, NULL);
    return true;
}

bool fuzz_rules(const Input *input, GError **error)
{
    g_autoptr(Rules) rules = rules_parse(input->text, error);
    if (rules)
        use_evidence(input, sample()->evidence, rules);
    return rules != NULL;
}

/* A trace keeps the site as site_write puts it, so that must be read back. */
bool fuzz_site(const Input *input, GError **error)
{
    g_autoptr(Evidence) evidence = sample_evidence();
    if (!site_read(input->text, &evidence->papers.site, error))
        return false;
    use_evidence(input, evidence, NULL);
    g_autoptr(GString) written = g_string_new(NULL);
    site_write(&evidence->papers.site, written);
    g_autoptr(TextFile) text = text_file_new("written", written->str, written->len, error);
    Site again = {0};
    if (!text || (written->len > 0 && !site_read(text, &again, error)))
        g_error("%s\n%s", (*error)->message, written->str);
    site_clear(&again);
    return true;
}

bool fuzz_platform(const Input *input, GError **error)
{
    Platform platform;
    if (!platform_read(input->text, &platform, error))
        return false;
    for (Collective collective = 0; collective < COLLECTIVE_COUNT; collective++) {
        Predictor job = predictor_ideal(&platform, USUAL_SETTINGS, collective, 4, 8);
        g_assert(predictor_at(&job, 1e9).time_s > 0);
    }
    return true;
}

bool fuzz_costs(const Input *input, GError **error)
{
    g_autoptr(Costs) costs = costs_load(scratch_file("input", input->bytes), error);
    return costs != NULL;
}

bool fuzz_equivalents(const Input *input, GError **error)
{
    static GArray *mutants;
    if (!mutants)
        mutants = mutants_of(sample()->rules);
    FOR_EACH (Mutant, mutant, mutants)
        mutant->excuse = NULL;
    return mutants_excuse(mutants, input->text, error);
}

/* Whatever an edit does not refuse must leave YAML that has the new value. */
bool fuzz_yaml_edit(const Input *input, GError **error)
{
    g_auto(GStrv) count = g_strsplit("expect findings dark", " ", -1);
    g_auto(GStrv) list = g_strsplit("expect ports miswired", " ", -1);
    g_auto(GStrv) elements = g_strsplit("leaf-1 port 2,a: #b", ",", -1);
    g_autoptr(YamlFile) before = yaml_open(input->text, ANY_FORMAT, error);
    g_autoptr(GString) text = g_string_new(input->text->text);
    if (!before || !yaml_edit_set(text, count, "7", error))
        return false;
    bool listed = yaml_edit_list(text, list, elements, NULL);
    g_autoptr(TextFile) edited = text_file_new("edited", text->str, text->len, NULL);
    g_autoptr(YamlFile) after = yaml_open(edited, ANY_FORMAT, NULL);
    if (!after)
        g_error("the edit left no YAML:\n%s", text->str);
    Yaml expect = yaml_get(yaml_root(after), "expect");
    g_autoptr(GArray) ports = yaml_list(yaml_get(yaml_get(expect, "ports"), "miswired"));
    if (yaml_whole(yaml_get(yaml_get(expect, "findings"), "dark"), 0, 0, 7) != 7 ||
        (listed && ports->len != g_strv_length(elements)))
        g_error("the edit went astray:\n%s", text->str);
    return true;
}

bool fuzz_keys(const Input *input, GError **error)
{
    g_autoptr(Keys) keys =
        keys_read((char *[]){(char *)scratch_file("input", input->bytes), NULL}, error);
    uint64_t tries[MOST_KEYS_TRIED];
    g_assert(keys_beyond(keys, 1, 1, tries) <= MOST_KEYS_TRIED);
    return keys && keys_serve_discovery(keys, error);
}

bool fuzz_hosts(const Input *input, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (!hostlist_read(input->text, names, error))
        return false;
    hostlist_compress(names);
    return true;
}

/* Each line as the value of an option. */
bool fuzz_values(const Input *input, GError **error G_GNUC_UNUSED)
{
    for (unsigned i = 0; i < input->text->line_count; i++) {
        const char *value = input->text->lines[i];
        parse_sheet_count(value, &(uint64_t){0});
        parse_size(value);
        g_assert(!(parse_duration_s(value) < 0));
        g_assert(port_number_parse(value) <= MAX_PORT_NUMBER);
        if (parse_moment(value) != MOMENT_UNKNOWN)
            moment_date(parse_moment(value));
        topology_lookup_port(sample()->evidence->latest->topology, value, &(PortId){0}, NULL);
    }
    return true;
}
