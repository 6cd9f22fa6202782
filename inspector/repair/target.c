#include "inspector/repair/target.h"

#include "models/base/words.h"
#include "replay/io/hostlist.h"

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
} TargetSearch;

static unsigned most_tests(const Planner *planner)
{
    return MAX(MOST_WORK_TO_SEARCH / planner->inspection->survey->topology->port_count,
               FEWEST_TESTS);
}

static void search_clear(TargetSearch *search)
{
    g_ptr_array_unref(search->candidates);
    g_free(search->costs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TargetSearch, search_clear)

static TargetSearch search_open(const Planner *planner, Goal goal, GPtrArray *given)
{
    TargetSearch search = {planner, given, g_ptr_array_new(),
                           .costs = g_new0(double, planner->steps->len + 1)};
    g_autoptr(GHashTable) already = steps_as_set(given);
    FOR_EACH_POINTER (const Step, step, planner->steps) {
        if (!step->moves_data || g_hash_table_contains(already, step))
            continue;
        search.costs[search.candidates->len] =
            isnan(goal.budget_hours) ? step->hours * goal.hourly_rate + step->parts : step->hours;
        g_ptr_array_add(search.candidates, (gpointer)step);
    }
    return search;
}

static GPtrArray *steps_of(const TargetSearch *search, const bool *taken)
{
    GPtrArray *steps = g_ptr_array_copy(search->given, NULL, NULL);
    for (unsigned i = 0; i < search->candidates->len; i++)
        if (taken[i])
            g_ptr_array_add(steps, search->candidates->pdata[i]);
    return steps;
}

static double search_GBps(const TargetSearch *search, const bool *taken)
{
    g_autoptr(GPtrArray) steps = steps_of(search, taken);
    return planner_GBps(search->planner, steps);
}

static bool reaches(const bool *taken, void *search)
{
    return search_GBps(search, taken) >= ((const TargetSearch *)search)->needed_GBps;
}

static Choice choice_of(TargetSearch *search)
{
    return (Choice){search->candidates->len, search->costs, reaches, search,
                    most_tests(search->planner)};
}

/* A repair can cost bandwidth, by moving a job's channels onto a worse path. So where it is quick,
 * every cheaper set is tried as well. */
static Optimality find_cheapest(TargetSearch *search, bool *taken)
{
    const Choice choice = choice_of(search);
    Optimality optimality = cheapest_set(&choice, taken);
    if (ldexp(search->planner->inspection->survey->topology->port_count, (int)choice.count) >
        MOST_WORK_TO_TRY_ALL)
        return optimality;
    cheapest_of_all(&choice, taken);
    return OPTIMALITY_CHEAPEST;
}

static bool is_affordable(const TargetSearch *search, const bool *taken, double budget_hours)
{
    g_autoptr(GPtrArray) steps = steps_of(search, taken);
    FOR_EACH_POINTER (const Step, step, steps)
        budget_hours -= step->hours;
    return !(budget_hours < -1e-9);
}

static double next_level_GBps(double now_GBps, double most_GBps)
{
    return fmin(now_GBps * LEAST_GAIN + 1e-6, most_GBps);
}

/* Climbs from one level of bandwidth to the next, for as long as the hours last. */
static Optimality climb(TargetSearch *search, double budget_hours, bool *taken)
{
    unsigned count = search->candidates->len;
    double wanted_GBps = search->needed_GBps;
    g_autofree bool *next = g_new0(bool, count + 1);
    Optimality optimality = OPTIMALITY_CHEAPEST;
    memset(taken, false, count);
    double now_GBps = search_GBps(search, taken);
    while (now_GBps < wanted_GBps) {
        search->needed_GBps = next_level_GBps(now_GBps, wanted_GBps);
        Optimality of_level = find_cheapest(search, next);
        optimality = MIN(optimality, of_level);
        if (!is_affordable(search, next, budget_hours))
            break;
        memcpy(taken, next, count);
        now_GBps = search_GBps(search, taken);
    }
    return optimality;
}

/* Moves the taken candidates to the given steps: each time, the fewest that gain anything. */
static void append_in_order(TargetSearch *search, bool *taken)
{
    unsigned count = search->candidates->len;
    const Choice choice = choice_of(search);
    double final_GBps = search_GBps(search, taken);
    g_autofree bool *next = g_new0(bool, count + 1);
    while (memchr(taken, true, count)) {
        memcpy(next, taken, count);
        search->needed_GBps =
            next_level_GBps(planner_GBps(search->planner, search->given), final_GBps);
        if (search->needed_GBps < final_GBps)
            cheapest_trim(&choice, next);
        for (unsigned i = 0; i < count; i++)
            if (next[i]) {
                g_ptr_array_add(search->given, search->candidates->pdata[i]);
                taken[i] = false;
            }
    }
}

TargetResult target_pursue(const Planner *planner, Goal goal, GPtrArray *steps)
{
    g_auto(TargetSearch) search = search_open(planner, goal, steps);
    g_autofree bool *taken = g_new0(bool, search.candidates->len + 1);
    memset(taken, true, search.candidates->len);
    TargetResult reached = {.reachable_GBps = search_GBps(&search, taken)};
    search.needed_GBps = goal.share * planner_design_GBps(planner, planner->nodes);
    if (!(search.needed_GBps <= reached.reachable_GBps))
        search.needed_GBps = reached.reachable_GBps / LEAST_GAIN;
    reached.optimality = find_cheapest(&search, taken);
    if (!is_affordable(&search, taken, goal.budget_hours))
        reached.optimality = climb(&search, goal.budget_hours, taken);
    append_in_order(&search, taken);
    return reached;
}

typedef struct {
    const RepairedFabric *fabric;
    GArray *suspects; /* positions among the fabric's hosts, ascending */
    double needed_GBps;
} Draining;

/* Hosts that lack an adapter, or have one that drops or is slower than the best, either way. */
static GArray *weak_hosts(const RepairedFabric *fabric)
{
    unsigned count = fabric->fabric.hosts->len;
    g_autofree double *strengths = repaired_host_strengths(fabric);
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
    GArray *hosts = g_array_copy(draining->fabric->fabric.hosts);
    for (unsigned i = draining->suspects->len; i-- > 0;)
        if (drained[i])
            g_array_remove_index(hosts, g_array_index(draining->suspects, unsigned, i));
    return hosts;
}

static double drained_GBps(const Draining *draining, const bool *drained)
{
    g_autoptr(GArray) hosts = hosts_left(draining, drained);
    return repaired_yield(draining->fabric, hosts, hosts->len).busbw_GBps;
}

static bool drains_enough(const bool *drained, void *draining)
{
    return drained_GBps(draining, drained) >= ((const Draining *)draining)->needed_GBps;
}

Drain target_drain(const RepairedFabric *as_it_is, double share)
{
    const JobFabric *fabric = &as_it_is->fabric;
    g_autoptr(GArray) suspects = weak_hosts(as_it_is);
    g_autofree bool *drained = g_new0(bool, suspects->len + 1);
    g_autofree double *costs = g_new0(double, suspects->len + 1);
    memset(drained, true, suspects->len);
    Draining draining = {as_it_is, .suspects = suspects};
    draining.needed_GBps =
        fmin(share * planner_design_GBps(as_it_is->planner, fabric->hosts->len - suspects->len),
             drained_GBps(&draining, drained) / LEAST_GAIN);
    cheapest_trim(
        &(Choice){suspects->len, costs, drains_enough, &draining, most_tests(as_it_is->planner)},
        drained);

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) racks = g_ptr_array_new();
    for (unsigned i = 0; i < suspects->len; i++) {
        uint32_t host =
            g_array_index(fabric->hosts, uint32_t, g_array_index(suspects, unsigned, i));
        if (drained[i])
            g_ptr_array_add(names, (gpointer)fabric->layout->hosts[host].name);
        if (drained[i] && platform_has_racks(as_it_is->planner->job_model.platform))
            words_add_once(racks, fabric->layout->hosts[host].rack);
    }
    GArray *rest = hosts_left(&draining, drained);
    return (Drain){names->len ? hostlist_compress(names) : NULL,
                   names->len,
                   rest,
                   drained_GBps(&draining, drained),
                   planner_design_GBps(as_it_is->planner, rest->len),
                   racks->len ? words_intern("rack%s %s", racks->len > 1 ? "s" : "",
                                             words_list(racks, racks->len))
                              : NULL};
}
