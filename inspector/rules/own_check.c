#include "inspector/rules/own_check.h"

#include "inspector/findings/expression.h"
#include "inspector/sql/tables.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

static const SqlTable *read_table(Yaml value)
{
    static const SqlTable *const TABLES[] = {EVIDENCE_TABLES};
    const char *names[G_N_ELEMENTS(TABLES) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES) && TABLES[i]->kind != ROWS_OTHER; i++)
        names[i] = TABLES[i]->name;
    int index = yaml_choice(value, names, -1);
    return index < 0 ? NULL : TABLES[index];
}

/* Where rules are named, as in `--only` and `plan --fix`, these words mean something else. */
static void check_id(Yaml entry)
{
    static const char *const TAKEN[] = {"all", "closing", "manual", NULL};
    if (!scan_matches(entry.key, "^[a-z][a-z0-9_-]{0,47}$"))
        yaml_fail(entry, "a rule's name is up to 48 small letters, digits and hyphens, not '%s'",
                  entry.key);
    if (words_index(entry.key, TAKEN) >= 0 || words_index(entry.key, LAYER_NAMES) >= 0 ||
        words_index(entry.key, SEVERITY_NAMES) >= 0 || scan_matches(entry.key, "^f-\\d+$"))
        yaml_fail(entry, "'%s' cannot be a rule's name, since commands give it another meaning",
                  entry.key);
}

static void read_limit_names(Yaml mapping, Check *check)
{
    g_autoptr(GArray) entries = yaml_entries(mapping);
    if (entries->len > MOST_LIMITS)
        yaml_fail(mapping, "a rule has at most %d limits", MOST_LIMITS);
    for (unsigned i = 0; i < MIN(entries->len, MOST_LIMITS); i++) {
        Yaml entry = yaml_at(entries, i);
        if (!scan_matches(entry.key, "^[A-Za-z]\\w{0,47}$"))
            yaml_fail(entry, "a limit's name is letters, digits and underscores, not '%s'",
                      entry.key);
        check->limits[i] = (Limit){words_keep(entry.key), -1e18, 1e18,
                                   .is_text = isnan(parse_real(yaml_text(entry, "")))};
    }
}

static CheckRepair read_repair(Yaml value, const SqlTable *table)
{
    /* The first are done at a port, and the rest at a device. */
    enum { PORT_ACTS = 4 };
    static const char *const ACTS[] = {
        "replace-module",  "mend-link",   "clean-link",           "configure-port",
        "update-firmware", "replace-fan", "replace-power-supply", "restore-airflow",
        "restore-switch",  NULL};
    int act = yaml_choice(value, ACTS, -1);
    if (act < 0)
        return (CheckRepair){.why_not = "its rule names no repair"};
    if (table->kind == ROWS_HOSTS)
        yaml_fail(value, "a repair is done at a device or a port, so write the rule for those");
    else if (act < PORT_ACTS && table->kind == ROWS_DEVICES)
        yaml_fail(value, "'%s' is done at a port, and this rule is for devices", ACTS[act]);
    return (CheckRepair){REPAIR_BY_ACT, .act = ACTS[act]};
}

const Check *own_check_read(Yaml entry, RulesStore *store)
{
    check_id(entry);
    const SqlTable *table = read_table(yaml_require(entry, "for"));
    if (!table)
        return NULL;
    Yaml where = yaml_require(entry, "where");
    Check *check = g_new(Check, 1);
    g_ptr_array_add(store->blocks, check);
    *check =
        (Check){.id = words_keep(entry.key),
                .noun = table->noun,
                .predicate = yaml_text(yaml_get(entry, "summary"),
                                       words_intern("against the rule %s", entry.key)),
                .run = expression_run,
                .expression = {table, yaml_text(yaml_get(entry, "only"), NULL),
                               yaml_text(where, ""), yaml_text(yaml_get(entry, "message"), NULL),
                               yaml_text(yaml_get(entry, "needs"), NULL), yaml_origin(where)},
                .recheck = recheck_alive,
                .repair = read_repair(yaml_get(entry, "repair"), table),
                .gate = FAILS_NO_GATE,
                .hint = {.look = "Read what the rule's condition names."},
                .traits = TRAIT_OWN};
    read_limit_names(yaml_get(entry, "limits"), check);
    return check;
}
