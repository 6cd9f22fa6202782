#include "inspector/rules/rules.h"

#include "inspector/checks/catalogue.h"
#include "inspector/rules/ber_limits.h"
#include "inspector/rules/entry.h"
#include "inspector/rules/terms.h"
#include "models/base/embedded.h"
#include "models/base/limits.h"
#include "models/base/words.h"

extern const EmbeddedFile SHIPPED_RULES[];

static const char SHIPPED_NAME[] = "standard";

/* YAML 1.1 tools rewrite `off` as `false`. */
static bool is_off(Yaml entry)
{
    if (yaml_is_mapping(entry))
        return false;
    if (words_index(yaml_text(entry, ""), (const char *const[]){"off", "false", NULL}) < 0)
        yaml_fail(entry, "'%s' must hold keys and values, as in {severity: low}, or be 'off'",
                  entry.key);
    return true;
}

static void drop_rule(Rules *rules, const Check *check)
{
    const Rule *inherited = rules_find(rules, check);
    if (inherited)
        g_array_remove_index(rules->rules, inherited - &g_array_index(rules->rules, Rule, 0));
}

static void merge_rule(Yaml entry, const Check *check, Rules *rules)
{
    Rule *inherited = rules_find(rules, check);
    Rule rule = {.check = check};
    if (is_off(entry)) {
        drop_rule(rules, check);
    } else if (inherited) {
        entry_read(entry, yaml_get, inherited, rules->store);
    } else {
        entry_read(entry, yaml_require, &rule, rules->store);
        g_array_append_val(rules->rules, rule);
    }
}

/* It takes the place of a shipped rule of its name, so that a file outlives new shipped rules. */
static void add_own_rule(Yaml entry, const Check *shipped, Rules *rules)
{
    if (shipped && !yaml_present(yaml_get(entry, "for")))
        yaml_fail(entry,
                  "'%s' is a shipped rule, which has no 'where'. To give some places other terms, "
                  "use 'cases'",
                  shipped->id);
    Rule rule = entry_read_own(entry, rules->store);
    if (!rule.check)
        return;
    if (rules_find(rules, rule.check))
        yaml_fail(entry, "'%s' is there twice", rule.check->id);
    drop_rule(rules, shipped);
    g_array_append_val(rules->rules, rule);
}

static void read_rules(Yaml mapping, Rules *rules)
{
    g_autoptr(GArray) entries = yaml_entries(mapping);
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    unsigned own = 0;
    FOR_EACH_VALUE (Yaml, entry, entries) {
        g_autoptr(GError) unknown = NULL;
        const Check *check = check_find(entry.key, NULL, &unknown);
        if (check && !g_hash_table_add(met, (gpointer)check))
            yaml_fail(entry, "'%s' is there twice", check->id);
        if (entry_is_own(entry) && ++own > MOST_OWN_RULES)
            yaml_fail(entry, "the file defines more rules than the limit of %d", MOST_OWN_RULES);
        else if (entry_is_own(entry))
            add_own_rule(entry, check, rules);
        else if (check)
            merge_rule(entry, check, rules);
        else
            yaml_fail(entry, "%s%s", unknown->message,
                      g_str_has_suffix(unknown->message, "?")
                          ? ""
                          : ". A rule of your own needs 'for' and 'where'");
    }
    for (LinkProtocol protocol = 0; protocol < G_N_ELEMENTS(rules->omitted); protocol++) {
        g_autoptr(GPtrArray) omitted = g_ptr_array_new();
        for (const Check *const *check = CHECKS; *check; check++)
            if (!g_hash_table_contains(met, *check) && !rules_find(rules, *check) &&
                applies_to((*check)->applies, protocol))
                g_ptr_array_add(omitted, (gpointer)(*check)->id);
        rules->omitted[protocol] = omitted->len ? words_list(omitted, omitted->len) : NULL;
    }
    if (rules->rules->len == 0)
        yaml_fail(mapping, "no rule is on, so every fabric would pass");
}

/* Either of the two may be inherited, so the error is at one that the file gives. */
static void keep_in_order(Yaml lower, unsigned low, Yaml upper, unsigned high)
{
    if (low > high)
        yaml_fail(yaml_present(lower) ? lower : upper,
                  "the lines are out of order: '%s' is %u, which is above '%s' at %u", lower.key,
                  low, upper.key, high);
}

static void read_pass_lines(Yaml mapping, Getter get, unsigned most, PassLines *lines)
{
    Yaml pass = get(mapping, "pass");
    Yaml conditions = get(mapping, "conditions");
    yaml_refuse_blanks(mapping);
    lines->pass = yaml_whole(pass, lines->pass, 0, most);
    lines->conditions = yaml_whole(conditions, lines->conditions, 0, most);
    keep_in_order(conditions, lines->conditions, pass, lines->pass);
}

static void read_lines(Yaml mapping, Getter get, Rules *rules)
{
    YAML_ALLOW(mapping, "total", "layer", "coverage", "bandwidth");
    Yaml total = get(mapping, "total");
    Yaml layer = get(mapping, "layer");
    yaml_refuse_blanks(mapping);
    YAML_ALLOW(total, "pass", "conditions");
    YAML_ALLOW(layer, "pass", "conditions", "wrecked");
    read_pass_lines(total, get, FULL_SCORE, &rules->total);
    read_pass_lines(layer, get, LAYER_POINTS, &rules->layer);
    Yaml wrecked = get(layer, "wrecked");
    rules->wrecked_layer = yaml_whole(wrecked, rules->wrecked_layer, 0, LAYER_POINTS);
    keep_in_order(wrecked, rules->wrecked_layer, yaml_get(layer, "conditions"),
                  rules->layer.conditions);
    rules->least_coverage = yaml_share(get(mapping, "coverage"), rules->least_coverage);
    rules->least_bandwidth = yaml_share(yaml_get(mapping, "bandwidth"), rules->least_bandwidth);
}

static void read_weights(Yaml mapping, Rules *rules)
{
    yaml_allow(mapping, LAYER_NAMES);
    yaml_refuse_blanks(mapping);
    unsigned sum = 0;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        rules->weights[layer] =
            yaml_whole(yaml_get(mapping, LAYER_NAMES[layer]), LAYER_POINTS, 1, FULL_SCORE);
        sum += rules->weights[layer];
    }
    if (sum != FULL_SCORE)
        yaml_fail(mapping,
                  "the weights add up to %u, and must to %d. A layer that is left out has %d", sum,
                  FULL_SCORE, LAYER_POINTS);
}

static void read_root(Yaml root, Getter get, Rules *rules)
{
    YAML_ALLOW(root, "format", "name", "extends", "lines", "weights", "rules", "ber_limits",
               "gates", "covenants");
    if (get == yaml_require && !yaml_present(yaml_get(root, "lines")))
        yaml_fail(root, "'lines' is missing. To change only a few values, add 'extends: %s'",
                  SHIPPED_NAME);
    rules->name = yaml_text(yaml_require(root, "name"), "");
    read_lines(get(root, "lines"), get, rules);
    read_weights(yaml_get(root, "weights"), rules);
    read_rules(get(root, "rules"), rules);
    ber_table_read(yaml_get(root, "ber_limits"), rules->ber_limits);
    terms_read(root, rules);
    Yaml high_ber = yaml_get(yaml_get(root, "rules"), CHECK_HIGH_BER.id);
    if (yaml_is_mapping(high_ber) && rules->ber_limits->len == 0)
        yaml_fail(high_ber, "'%s' has nothing to judge by: 'ber_limits' is missing",
                  CHECK_HIGH_BER.id);
}

static TextFile *shipped_file(void)
{
    const char *text = rules_shipped_text();
    return text_file_new("the shipped rules", text, strlen(text), NULL);
}

static void inherit(Yaml extends, Rules *rules)
{
    if (g_ascii_strcasecmp(yaml_text(extends, ""), SHIPPED_NAME) != 0)
        yaml_fail(extends,
                  "'extends' cannot be '%s': only the shipped rules, '%s', can be extended",
                  yaml_text(extends, ""), SHIPPED_NAME);
    g_autoptr(TextFile) file = shipped_file();
    g_autoptr(YamlFile) shipped = yaml_open(file, RULES_FORMAT, NULL);
    read_root(yaml_root(shipped), yaml_require, rules);
}

/* A file that stands alone need not repeat these. */
static void inherit_terms(Rules *rules)
{
    g_autoptr(TextFile) file = shipped_file();
    g_autoptr(YamlFile) shipped = yaml_open(file, RULES_FORMAT, NULL);
    terms_read(yaml_root(shipped), rules);
    rules->least_bandwidth =
        yaml_share(yaml_get(yaml_get(yaml_root(shipped), "lines"), "bandwidth"), 0);
}

Rules *rules_parse(const TextFile *file, GError **error)
{
    g_autoptr(YamlFile) yaml = yaml_open(file, RULES_FORMAT, error);
    if (!yaml)
        return NULL;
    g_autoptr(Rules) rules = g_new0(Rules, 1);
    rules->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    rules->ber_limits = g_array_new(FALSE, FALSE, sizeof(BerLimit));
    rules->store = g_rc_box_new0(RulesStore);
    rules->store->blocks = g_ptr_array_new_with_free_func(g_free);
    Yaml extends = yaml_get(yaml_root(yaml), "extends");
    bool inherits = yaml_present(extends);
    if (inherits)
        inherit(extends, rules);
    else if (!g_str_equal(file->text, rules_shipped_text()))
        inherit_terms(rules);
    read_root(yaml_root(yaml), inherits ? yaml_get : yaml_require, rules);
    g_autofree char *text = g_strconcat(inherits ? rules_shipped_text() : "", file->text, NULL);
    g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    rules->sha256 = words_keep(sha256);
    return yaml_finish(yaml, error) ? g_steal_pointer(&rules) : NULL;
}

const char *rules_shipped_text(void)
{
    return embedded_text(SHIPPED_RULES, SHIPPED_NAME);
}

Rules *rules_load(const char *path, GError **error)
{
    bool shipped = !path || g_str_equal(path, SHIPPED_NAME);
    g_autoptr(TextFile) file = shipped ? shipped_file() : text_file_open_yaml(path, error);
    return file ? rules_parse(file, error) : NULL;
}

static void store_clear(gpointer store)
{
    g_ptr_array_unref(((RulesStore *)store)->blocks);
    g_free(((RulesStore *)store)->failure);
}

void rules_free(Rules *rules)
{
    g_rc_box_release_full(rules->store, store_clear);
    g_array_unref(rules->rules);
    g_array_unref(rules->ber_limits);
    g_free(rules);
}

const char *rules_omission_words(const Rules *rules, LinkProtocol protocol)
{
    return rules->omitted[protocol]
               ? words_intern(
                     "The rules '%s' lack these shipped rules, which were not checked: %s. "
                     "Add them, or turn each off by name.",
                     rules->name, rules->omitted[protocol])
               : NULL;
}
