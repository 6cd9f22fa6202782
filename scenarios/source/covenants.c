#include "scenarios/source/covenants.h"

#include "models/base/error.h"
#include "models/base/words.h"

static void add_to_each(Snapshot *snapshot, void *context)
{
    GPtrArray *watches = context;
    FOR_EACH_POINTER (Watch, watch, watches)
        watch_add(snapshot, watch);
}

bool covenants_watch(const SourceRequest *request, const Source *source, GPtrArray *watches,
                     GError **error)
{
    SourceRequest again = {
        .files = request->files, .seed = request->seed, .tap = add_to_each, .tap_context = watches};
    g_autoptr(Source) second = source_open(&again, error);
    if (!second)
        g_prefix_error(error,
                       "covenants read a source twice, so it cannot be a pipe; the second time: ");
    if (second && !source->twin &&
        second->evidence->snapshot_count != source->evidence->snapshot_count)
        return error_set(
            error, "the source changed between the two readings that covenants take; try again");
    return second != NULL;
}

Monitoring *covenants_monitor(const SourceRequest *request, const Source *source,
                              const Rules *rules, Moment until, GError **error)
{
    g_autoptr(Watch) watch = watch_new(source->evidence, rules, until);
    g_autoptr(GPtrArray) watches = g_ptr_array_new();
    g_ptr_array_add(watches, watch);
    return covenants_watch(request, source, watches, error) ? watch_finish(watch, error) : NULL;
}

/* Days are told as the scenario tells them: as dates, or from `start` if that is given. */
static const char *days_words(const GArray *days, Moment start, const char *separator)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (unsigned i = 0; i < days->len; i++) {
        Moment day = day_of(g_array_index(days, Moment, i));
        g_string_append_printf(words, "%s%s", i ? separator : "",
                               start ? words_intern("%dd", (int)((day - day_of(start)) / DAY_S))
                                     : moment_date(day));
    }
    return words_keep(words->str);
}

/* `expected` is NULL for a covenant that the scenario does not name. */
static Outcome outcome_of(const Covenant *covenant, const ExpectedCovenant *expected, Moment start)
{
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(Moment));
    g_autoptr(GArray) trips = g_array_new(FALSE, FALSE, sizeof(Moment));
    Moment told_from = MOMENT_UNKNOWN;
    for (unsigned i = 0; expected && i < expected->trips->len; i++) {
        When when = g_array_index(expected->trips, When, i);
        Moment day = when.date ? when.date : start + when.elapsed_s;
        told_from = when.date ? told_from : start;
        g_array_append_val(wanted, day);
    }
    FOR_EACH_POINTER (const Episode, episode, covenant->episodes)
        if (episode->kind == EPISODE_BREACH)
            g_array_append_val(trips, episode->tripped);
    const char *status = COVENANT_STATUS_NAMES[covenant->status];
    Outcome outcome = {.what = words_intern("covenant %s", covenant->name),
                       .expected = !expected     ? "no breach"
                                   : wanted->len ? days_words(wanted, told_from, ", ")
                                                 : COVENANT_STATUS_NAMES[expected->status],
                       .actual = trips->len ? days_words(trips, told_from, ", ") : status,
                       .keys = words_intern("covenants\n%s", covenant->name),
                       .value = trips->len ? days_words(trips, told_from, "\n") : status,
                       .is_list = trips->len > 1};
    outcome.met = g_str_equal(outcome.expected, outcome.actual);
    return outcome;
}

void covenants_compare(const Source *source, const Monitoring *monitoring, GArray *outcomes)
{
    const GPtrArray *all = source->scenario->expectations.covenants;
    Moment start = source->twin ? source->scenario->start : source->evidence->first_taken;
    unsigned next = 0;
    for (CovenantId id = 0; id < COVENANT_COUNT; id++) {
        const ExpectedCovenant *expected =
            next < all->len && ((const ExpectedCovenant *)all->pdata[next])->id == id
                ? all->pdata[next++]
                : NULL;
        Outcome outcome = outcome_of(&monitoring->covenants[id], expected, start);
        if (expected || monitoring->covenants[id].status == COVENANT_BREACHED)
            g_array_append_val(outcomes, outcome);
    }
    if (all->len == 0 && monitoring_count(monitoring, EPISODE_BREACH) == 0)
        g_array_append_val(
            outcomes,
            ((Outcome){
                .what = "breaches of covenant", .expected = "0", .actual = "0", .met = true}));
}

bool covenants_check(const SourceRequest *request, const Source *source, const Rules *rules,
                     GArray *outcomes, GError **error)
{
    if (!source->scenario->expectations.covenants)
        return true;
    g_autoptr(Monitoring) monitoring =
        covenants_monitor(request, source, rules, MOMENT_UNKNOWN, error);
    if (monitoring)
        covenants_compare(source, monitoring, outcomes);
    return monitoring != NULL;
}
