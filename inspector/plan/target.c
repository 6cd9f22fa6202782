#include "inspector/plan/target.h"

#include "replay/text/hostlist.h"

#include <string.h>

/* Each set that is tried takes a model of the whole fabric, so work is counted in sets times ports.
 * The first is about a second's. The second keeps a search's time in proportion to the fabric. */
enum { MOST_WORK_TO_TRY_ALL = 1 << 21, MOST_WORK_TO_SEARCH = 1 << 23, FEWEST_TESTS = 64 };

/* A smaller gain is not worth a technician's walk. */
static const double LEAST_GAIN = 1.002;

typedef struct {
    const Planner *planner;
    GPtrArray *given;
    GPtrArray *candidates;
    double *costs;
    double needed_GBps;
} Quest;

static unsigned most_tests(const Planner *planner)
{
    return MAX(MOST_WORK_TO_SEARCH / planner->inspection->survey->topology->port_count,
               FEWEST_TESTS);
}

static void quest_clear(Quest *quest)
{
    g_ptr_array_unref(quest->candidates);
    g_free(quest->costs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Quest, quest_clear)

static Quest quest_open(const Planner *planner, Goal goal, GPtrArray *given)
{
    Quest quest = {planner, given, g_ptr_array_new(),
                   .costs = g_new0(double, planner->steps->len + 1)};
    g_autoptr(GHashTable) already = steps_as_set(given);
    for (unsigned i = 0; i < planner->steps->len; i++) {
        const Step *step = step_at(planner->steps, i);
        if (!step->moves_data || g_hash_table_contains(already, step))
            continue;
        quest.costs[quest.candidates->len] =
            isnan(goal.budget_hours) ? step->hours * goal.hourly_rate + step->parts : step->hours;
        g_ptr_array_add(quest.candidates, (gpointer)step);
    }
    return quest;
}

static GPtrArray *steps_of(const Quest *quest, const bool *taken)
{
    GPtrArray *steps = g_ptr_array_copy(quest->given, NULL, NULL);
    for (unsigned i = 0; i < quest->candidates->len; i++)
        if (taken[i])
            g_ptr_array_add(steps, quest->candidates->pdata[i]);
    return steps;
}

static double quest_GBps(const Quest *quest, const bool *taken)
{
    g_autoptr(GPtrArray) steps = steps_of(quest, taken);
    return planner_GBps(quest->planner, steps);
}

static bool reaches(const bool *taken, void *quest)
{
    return quest_GBps(quest, taken) >= ((const Quest *)quest)->needed_GBps;
}

static Choice choice_of(Quest *quest)
{
    return (Choice){quest->candidates->len, quest->costs, reaches, quest,
                    most_tests(quest->planner)};
}

/* A repair can cost bandwidth, by moving a job's channels onto a worse path. So where it is quick,
 * every cheaper set is tried as well. */
static Thrift find_cheapest(Quest *quest, bool *taken)
{
    const Choice choice = choice_of(quest);
    Thrift thrift = cheapest_set(&choice, taken);
    if (ldexp(quest->planner->inspection->survey->topology->port_count, (int)choice.count) >
        MOST_WORK_TO_TRY_ALL)
        return thrift;
    cheapest_of_all(&choice, taken);
    return THRIFT_CHEAPEST;
}

static bool is_affordable(const Quest *quest, const bool *taken, double budget_hours)
{
    g_autoptr(GPtrArray) steps = steps_of(quest, taken);
    for (unsigned i = 0; i < steps->len; i++)
        budget_hours -= step_at(steps, i)->hours;
    return !(budget_hours < -1e-9);
}

static double next_level_GBps(double now_GBps, double most_GBps)
{
    return fmin(now_GBps * LEAST_GAIN + 1e-6, most_GBps);
}

/* Climbs from one level of bandwidth to the next, for as long as the hours last. */
static Thrift climb(Quest *quest, double budget_hours, bool *taken)
{
    unsigned count = quest->candidates->len;
    double wanted_GBps = quest->needed_GBps;
    g_autofree bool *next = g_new0(bool, count + 1);
    Thrift thrift = THRIFT_CHEAPEST;
    memset(taken, false, count);
    double now_GBps = quest_GBps(quest, taken);
    while (now_GBps < wanted_GBps) {
        quest->needed_GBps = next_level_GBps(now_GBps, wanted_GBps);
        Thrift found = find_cheapest(quest, next);
        thrift = MIN(thrift, found);
        if (!is_affordable(quest, next, budget_hours))
            break;
        memcpy(taken, next, count);
        now_GBps = quest_GBps(quest, taken);
    }
    return thrift;
}

/* Moves the taken candidates to the given steps: each time, the fewest that gain anything. */
static void append_in_order(Quest *quest, bool *taken)
{
    unsigned count = quest->candidates->len;
    const Choice choice = choice_of(quest);
    double final_GBps = quest_GBps(quest, taken);
    g_autofree bool *next = g_new0(bool, count + 1);
    while (memchr(taken, true, count)) {
        memcpy(next, taken, count);
        quest->needed_GBps =
            next_level_GBps(planner_GBps(quest->planner, quest->given), final_GBps);
        if (quest->needed_GBps < final_GBps)
            cheapest_trim(&choice, next);
        for (unsigned i = 0; i < count; i++)
            if (next[i]) {
                g_ptr_array_add(quest->given, quest->candidates->pdata[i]);
                taken[i] = false;
            }
    }
}

Pursuit target_pursue(const Planner *planner, Goal goal, GPtrArray *steps)
{
    g_auto(Quest) quest = quest_open(planner, goal, steps);
    g_autofree bool *taken = g_new0(bool, quest.candidates->len + 1);
    memset(taken, true, quest.candidates->len);
    Pursuit pursuit = {.reachable_GBps = quest_GBps(&quest, taken)};
    quest.needed_GBps = goal.share * planner_design_GBps(planner, planner->nodes);
    if (!(quest.needed_GBps <= pursuit.reachable_GBps))
        quest.needed_GBps = pursuit.reachable_GBps / LEAST_GAIN;
    pursuit.thrift = find_cheapest(&quest, taken);
    if (!is_affordable(&quest, taken, goal.budget_hours))
        pursuit.thrift = climb(&quest, goal.budget_hours, taken);
    append_in_order(&quest, taken);
    return pursuit;
}

typedef struct {
    const Mended *fabric;
    GArray *suspects; /* positions among the fabric's hosts, ascending */
    double needed_GBps;
} Draining;

/* Hosts that lack an adapter, or have one that drops or is slower than the best, either way. */
static GArray *weak_hosts(const Mended *fabric)
{
    unsigned count = fabric->stage.hosts->len;
    g_autofree double *strengths = mended_host_strengths(fabric);
    double best = 0;
    for (unsigned n = 0; n < count; n++)
        best = fmax(best, strengths[n]);
    GArray *weak = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned n = 0; n < count; n++)
        if (strengths[n] * LEAST_GAIN < best)
            g_array_append_val(weak, n);
    return weak;
}

static GArray *hosts_left(const Draining *draining, const bool *drained)
{
    GArray *hosts = g_array_copy(draining->fabric->stage.hosts);
    for (unsigned i = draining->suspects->len; i-- > 0;)
        if (drained[i])
            g_array_remove_index(hosts, g_array_index(draining->suspects, unsigned, i));
    return hosts;
}

static double drained_GBps(const Draining *draining, const bool *drained)
{
    g_autoptr(GArray) hosts = hosts_left(draining, drained);
    return mended_yield(draining->fabric, hosts, hosts->len).busbw_GBps;
}

static bool drains_enough(const bool *drained, void *draining)
{
    return drained_GBps(draining, drained) >= ((const Draining *)draining)->needed_GBps;
}

Drain target_drain(const Mended *as_it_is, double share)
{
    const Stage *stage = &as_it_is->stage;
    g_autoptr(GArray) suspects = weak_hosts(as_it_is);
    g_autofree bool *drained = g_new0(bool, suspects->len + 1);
    g_autofree double *costs = g_new0(double, suspects->len + 1);
    memset(drained, true, suspects->len);
    Draining draining = {as_it_is, .suspects = suspects};
    draining.needed_GBps =
        fmin(share * planner_design_GBps(as_it_is->planner, stage->hosts->len - suspects->len),
             drained_GBps(&draining, drained) / LEAST_GAIN);
    cheapest_trim(
        &(Choice){suspects->len, costs, drains_enough, &draining, most_tests(as_it_is->planner)},
        drained);

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < suspects->len; i++) {
        uint32_t host = g_array_index(stage->hosts, uint32_t, g_array_index(suspects, unsigned, i));
        if (drained[i])
            g_ptr_array_add(names, (gpointer)stage->layout->hosts[host].name);
    }
    GArray *rest = hosts_left(&draining, drained);
    return (Drain){names->len ? hostlist_compress(names) : NULL, names->len, rest,
                   drained_GBps(&draining, drained),
                   planner_design_GBps(as_it_is->planner, rest->len)};
}
