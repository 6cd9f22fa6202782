#include "inspector/findings/cases.h"

#include "inspector/findings/expression.h"
#include "inspector/findings/margins.h"
#include "inspector/sql/tables.h"
#include "models/base/words.h"

const SqlTable *cases_table(const Check *check)
{
    static const struct {
        const char *noun;
        const SqlTable *table;
    } TABLES[] = {{"link", &TABLE_LINKS},      {"cable", &TABLE_LINKS},
                  {"optic", &TABLE_MODULES},   {"switch", &TABLE_DEVICES},
                  {"adapter", &TABLE_DEVICES}, {"device", &TABLE_DEVICES}};
    const SqlTable *own = check->expression.table;
    if (own)
        return own == &TABLE_LANES ? &TABLE_PORTS : own;
    for (size_t i = 0; check->noun && i < G_N_ELEMENTS(TABLES); i++)
        if (g_str_equal(check->noun, TABLES[i].noun))
            return TABLES[i].table;
    return NULL;
}

/* The conditions, ready to be asked of the fabric and of its design, which has the dark links. */
typedef struct {
    const Survey *survey;
    const Rule *rule;
    const SqlTable *table;
    Database *databases[2];
    sqlite3_stmt *statements[2];
    Finding *runs[MOST_CASES + 1]; /* by case; the same as case 0 if it has no limits of its own */
    const Finding *run;            /* the one whose margins are being taken */
    GError *error;
} Sorter;

static void sorter_clear(Sorter *sorter)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sorter->databases); i++) {
        sqlite3_finalize(sorter->statements[i]);
        g_clear_pointer(&sorter->databases[i], database_close);
    }
    for (unsigned number = sorter->rule->case_count + 1; number-- > 0;) {
        Finding *run = sorter->runs[number];
        if (number > 0 && run == sorter->runs[0])
            continue;
        g_clear_pointer(&run->margins, g_hash_table_unref);
        finding_free(run);
    }
    g_clear_error(&sorter->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sorter, sorter_clear)

static void prepare(Sorter *sorter, bool in_design)
{
    g_autoptr(GString) select = g_string_new("SELECT 0");
    for (unsigned i = 0; i < sorter->rule->case_count; i++)
        g_string_append_printf(select, ", (%s\n)", sorter->rule->cases[i].when);
    g_string_append_printf(select, " FROM %s WHERE " ROW_COLUMN " = :" ROW_COLUMN,
                           sorter->table->name);
    sorter->databases[in_design] =
        database_open(in_design ? sorter->survey->design : sorter->survey, SQL_FOR_RULE);
    sorter->statements[in_design] =
        condition_prepare(sorter->databases[in_design], select->str, sorter->rule, &sorter->error);
}

static uint32_t row_of(const SqlTable *table, const Place *place)
{
    return table->kind == ROWS_DEVICES ? place->node
           : table->kind == ROWS_HOSTS ? place->layout->positions[place->node].host
           : table->kind == ROWS_LINKS && place->id != NO_ID
               ? sql_link_row(place->layout, place->id)
               : place->id;
}

/* The first case that holds there, or 0. `*unsure` gets a bit for each before it that may hold. */
static unsigned case_at(Sorter *sorter, const Place *place, unsigned *unsure)
{
    const Survey *survey = sorter->survey;
    bool in_design = survey->design && place->layout == survey->design->layout;
    bool placed = in_design || place->layout == survey->layout;
    *unsure = ~0U;
    if (placed && !sorter->databases[in_design])
        prepare(sorter, in_design);
    sqlite3_stmt *statement = sorter->statements[in_design];
    if (!placed || sorter->error)
        return 0;
    sqlite3_reset(statement);
    sqlite3_bind_int64(statement, sqlite3_bind_parameter_index(statement, ":" ROW_COLUMN),
                       row_of(sorter->table, place));
    if (!database_step(sorter->databases[in_design], statement, &sorter->error))
        return 0;
    *unsure = 0;
    for (unsigned number = 1; number <= sorter->rule->case_count; number++) {
        Answer holds = condition_answer(statement, (int)number);
        if (holds == ANSWER_YES)
            return number;
        *unsure |= (unsigned)(holds == ANSWER_UNKNOWN) << number;
    }
    return 0;
}

static bool is_judged_by_run(const Place *place, void *context)
{
    Sorter *sorter = context;
    unsigned unsure = 0;
    return sorter->runs[case_at(sorter, place, &unsure)] == sorter->run;
}

static bool has_subject(const Finding *finding, GHashTable **subjects, const char *subject)
{
    if (!*subjects) {
        *subjects = g_hash_table_new(NULL, NULL);
        FOR_EACH (const Item, item, finding->items)
            g_hash_table_add(*subjects, (gpointer)item->subject);
    }
    return g_hash_table_contains(*subjects, subject);
}

/* The first of the `unsure` cases that would weigh more in the verdict than this one; or 0. */
static unsigned graver_case(const Rule *rule, unsigned number, unsigned unsure)
{
    Rule taken = rule_in_case(rule, number);
    for (unsigned other = 1; !taken.fatal && other <= rule->case_count; other++) {
        Rule terms = rule_in_case(rule, other);
        if (unsure >> other & 1 && (terms.fatal || terms.severity < taken.severity))
            return other;
    }
    return 0;
}

/* What a stricter case would report, where nothing shows whether that case applies, is a gap. */
static void take_run(Sorter *sorter, unsigned number, Finding *finding)
{
    const Finding *run = sorter->run = sorter->runs[number];
    g_autoptr(GHashTable) reported = NULL;
    FOR_EACH_VALUE (Item, item, run->items) {
        unsigned unsure = 0;
        const Place *place = item.places;
        item.rule_case = case_at(sorter, place, &unsure);
        bool kept = sorter->runs[item.rule_case] == run;
        if (kept)
            g_array_append_val(finding->items, item);
        unsigned doubt =
            kept ? graver_case(sorter->rule, item.rule_case, unsure)
            : unsure >> number & 1 && !has_subject(sorter->runs[0], &reported, item.subject)
                ? number
                : 0;
        if (doubt && place->layout)
            g_array_append_val(finding->gaps,
                               ((Gap){NULL, place->layout, place->node, place->id,
                                      words_intern("it is not known whether %s",
                                                   sorter->rule->cases[doubt - 1].when)}));
    }
    FOR_EACH (const Gap, gap, run->gaps)
        if (is_judged_by_run(&(Place){.layout = gap->layout, .id = gap->port, .node = gap->node},
                             sorter))
            g_array_append_val(finding->gaps, *gap);
    FOR_EACH_POINTER (const char, note, run->notes)
        words_add_once(finding->notes, note);
    if (finding->margins)
        margins_take(finding->margins, run->margins, is_judged_by_run, sorter);
}

/* Some checks look their own limits up in the survey's rules. */
static Finding *run_in_case(const Survey *survey, const Finding *whole, unsigned number)
{
    Rule rule = rule_in_case(whole->rule, number);
    Rules rules = *survey->rules;
    g_autoptr(GArray) all = g_array_copy(rules.rules);
    rules.rules = all;
    Rule *listed = rules_find(&rules, rule.check);
    if (listed)
        *listed = rule;
    Survey in_case = *survey;
    in_case.rules = &rules;
    Finding *run = finding_new(&rule);
    run->margins = whole->margins ? margins_new() : NULL;
    rule.check->run(&in_case, run);
    run->rule = whole->rule;
    return run;
}

static bool gives_limits(const Rule *rule_case)
{
    for (unsigned i = 0; i < MOST_LIMITS; i++)
        if (rule_gives_limit(rule_case, i))
            return true;
    return false;
}

void cases_run(const Survey *survey, Finding *finding)
{
    const Rule *rule = finding->rule;
    if (rule->case_count == 0) {
        if (rule->check->run)
            rule->check->run(survey, finding);
        return;
    }
    g_auto(Sorter) sorter = {survey, rule, cases_table(rule->check),
                             .runs = {run_in_case(survey, finding, 0)}};
    for (unsigned number = 1; number <= rule->case_count; number++)
        sorter.runs[number] = gives_limits(&rule->cases[number - 1])
                                  ? run_in_case(survey, finding, number)
                                  : sorter.runs[0];
    rules_ran_well(survey->rules, &sorter.error);
    for (unsigned number = 0; number <= rule->case_count; number++)
        if (number == 0 || sorter.runs[number] != sorter.runs[0])
            take_run(&sorter, number, finding);
    finding->population = sorter.runs[0]->population;
    if (sorter.error)
        expression_fail(survey, finding, rule->cases[0].origin, sorter.error);
    else
        finding_needs(finding, sorter.runs[0]->coverage, sorter.runs[0]->needs);
}

void cases_note(Finding *finding)
{
    const Rule *rule = finding->rule;
    for (unsigned number = 1; number <= rule->case_count; number++) {
        unsigned count = 0;
        FOR_EACH (const Item, item, finding->items)
            count += item->rule_case == number;
        Rule terms = rule_in_case(rule, number);
        if (count > 0)
            finding_note(finding, "%s under the terms for %s: %s%s.",
                         words_count(count, rule->check->noun), rule->cases[number - 1].when,
                         terms.fatal ? "any fails the fabric" : SEVERITY_NAMES[terms.severity],
                         rule->cases[number - 1].band_count
                             ? words_intern(", %s", words_count(rule_deduction(&terms, count,
                                                                               finding->population),
                                                                "point"))
                             : "");
    }
}
