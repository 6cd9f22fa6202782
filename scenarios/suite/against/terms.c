#include "scenarios/suite/against/terms.h"

#include "inspector/gates/judge.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "scenarios/commissioning/commissioning.h"
#include "scenarios/source/covenants.h"

typedef struct {
    const SourceRequest *request;
    const Source *source;
    const RulesDiff *diff;
    GPtrArray *notes;
    GArray *shifts;
} TermComparison;

/* How each gate, or each covenant, stands under the rules, in interned words. NULL on an error. */
typedef GPtrArray *(*Judge)(const TermComparison *comparison, const Rules *rules, GError **error);

typedef struct {
    const char *kind;
    ChangeKind change;
    const char *const *names;
    Judge judge;
} Section;

static const char *gate_words(const Acceptance *acceptance, GateId gate)
{
    const GPtrArray *tests = acceptance->tests[gate];
    unsigned defects = 0;
    FOR_EACH_POINTER (const GateTest, test, tests)
        defects += test->defects->len;
    const char *status = GATE_STATUS_NAMES[gate_status(acceptance, gate)];
    return defects ? words_intern("%s, %s", status, words_count(defects, "defect"))
                   : words_keep(status);
}

/* A twin's tests last as long as the rules ask, so it is commissioned afresh for each. */
static GPtrArray *judge_gates(const TermComparison *comparison, const Rules *rules, GError **error)
{
    g_autoptr(GPtrArray) logbook = logbook_new();
    g_autoptr(Source) source = commissioning_open(comparison->request, rules, logbook, error);
    if (!source)
        return NULL;
    g_autoptr(Acceptance) acceptance =
        acceptance_judge(source->evidence, logbook, rules, GATE_COUNT);
    GPtrArray *standings = g_ptr_array_new();
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        g_ptr_array_add(standings, (gpointer)gate_words(acceptance, gate));
    return standings;
}

static const char *covenant_words(const Covenant *covenant)
{
    g_autoptr(GPtrArray) breaches = g_ptr_array_new();
    FOR_EACH_POINTER (const Episode, episode, covenant->episodes) {
        const char *due = episode->due ? words_intern(" (due %s)", moment_date(episode->due)) : "";
        if (episode->kind == EPISODE_BREACH)
            g_ptr_array_add(breaches,
                            (gpointer)words_intern("%s%s", moment_date(episode->tripped), due));
    }
    const char *status = COVENANT_STATUS_NAMES[covenant->status];
    return breaches->len ? words_intern("%s on %s", status, words_list(breaches, breaches->len))
                         : words_keep(status);
}

static GPtrArray *judge_covenants(const TermComparison *comparison, const Rules *rules,
                                  GError **error)
{
    g_autoptr(Monitoring) monitoring =
        covenants_monitor(comparison->request, comparison->source, rules, MOMENT_UNKNOWN, error);
    GPtrArray *standings = monitoring ? g_ptr_array_new() : NULL;
    for (CovenantId id = 0; monitoring && id < COVENANT_COUNT; id++)
        g_ptr_array_add(standings, (gpointer)covenant_words(&monitoring->covenants[id]));
    return standings;
}

/* Names the change as a cause of each shift, from `first` on, that it brings about by itself. */
static void try_change(const TermComparison *comparison, const Section *section, unsigned change,
                       unsigned first)
{
    g_autofree bool *made = g_new0(bool, comparison->diff->changes->len);
    made[change] = true;
    g_autoptr(Rules) blend = rules_diff_blend(comparison->diff, made);
    g_autoptr(GPtrArray) standings = section->judge(comparison, blend, NULL);
    for (unsigned i = first; standings && i < comparison->shifts->len; i++) {
        TermShift *shift = &g_array_index(comparison->shifts, TermShift, i);
        if (standings->pdata[words_index(shift->name, section->names)] != shift->before)
            g_array_append_val(shift->causes, change);
    }
}

static bool has_change(const RulesDiff *diff, ChangeKind kind)
{
    FOR_EACH (const RulesChange, change, diff->changes)
        if (change->kind == kind)
            return true;
    return false;
}

/* Trying a change plays the source again, so the other section's limits are not tried. */
static bool could_move(const Section *section, ChangeKind kind)
{
    return kind == section->change ||
           (kind != CHANGE_WORDS && kind != CHANGE_GATE && kind != CHANGE_COVENANT);
}

static void compare_section(const TermComparison *comparison, const Section *section)
{
    const RulesDiff *diff = comparison->diff;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) before = section->judge(comparison, diff->old, &error);
    g_autoptr(GPtrArray) after = before ? section->judge(comparison, diff->new, &error) : NULL;
    if (!after) {
        words_add_once(comparison->notes, words_intern("The %ss were not compared: %s",
                                                       section->kind, error_words(error)));
        return;
    }
    unsigned first = comparison->shifts->len;
    for (unsigned i = 0; i < after->len; i++)
        if (before->pdata[i] != after->pdata[i]) {
            TermShift shift = {section->kind, section->names[i], before->pdata[i], after->pdata[i],
                               g_array_new(FALSE, FALSE, sizeof(unsigned))};
            g_array_append_val(comparison->shifts, shift);
        }
    for (unsigned i = 0; comparison->shifts->len > first && i < diff->changes->len; i++)
        if (could_move(section, rules_change_at(diff, i)->kind))
            try_change(comparison, section, i, first);
}

static void shift_clear(gpointer shift)
{
    g_array_unref(((TermShift *)shift)->causes);
}

GArray *terms_shifts(const SourceRequest *request, const Source *source, const RulesDiff *diff,
                     GPtrArray *notes)
{
    static const Section SECTIONS[] = {
        {"gate", CHANGE_GATE, GATE_NAMES, judge_gates},
        {"covenant", CHANGE_COVENANT, COVENANT_NAMES, judge_covenants}};
    TermComparison comparison = {request, source, diff, notes,
                                 g_array_new(FALSE, FALSE, sizeof(TermShift))};
    g_array_set_clear_func(comparison.shifts, shift_clear);
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++)
        if (has_change(diff, SECTIONS[i].change))
            compare_section(&comparison, &SECTIONS[i]);
    return comparison.shifts;
}
