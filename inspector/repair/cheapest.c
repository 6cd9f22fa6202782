#include "inspector/repair/cheapest.h"

#include "models/base/each.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { MOST_TESTS = 600, MOST_BRANCHES = 200000 };

static const double SAME_COST = 1e-9;

typedef struct {
    const Choice *choice;
    unsigned tests, branches;
    unsigned grain;   /* a run no longer than this is not halved */
    GPtrArray *cores; /* each a GArray of indices, cheapest first */
    bool *best;       /* the cheapest set so far that touches every core */
    double best_cost;
} Search;

static int compare_costs(gconstpointer a, gconstpointer b, gpointer costs)
{
    double x = ((const double *)costs)[*(const unsigned *)a];
    double y = ((const double *)costs)[*(const unsigned *)b];
    return (x > y) - (x < y);
}

/* Those that are taken, or those that are not; cheapest first. */
static GArray *members(const Search *search, const bool *taken, bool wanted)
{
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned i = 0; i < search->choice->count; i++)
        if (taken[i] == wanted)
            g_array_append_val(indices, i);
    g_array_sort_with_data(indices, compare_costs, (gpointer)search->choice->costs);
    return indices;
}

static bool test(Search *search, const bool *taken)
{
    search->tests++;
    return search->choice->passes(taken, search->choice->context);
}

/* Takes what it can of a run while the set still fails, or drops what it can while it still passes.
 * Whole runs are tried first, since most things make no difference, unless that is known to be
 * hopeless. Returns whether the whole run went. */
static bool flip(Search *search, bool *taken, const unsigned *run, unsigned length, bool take,
                 bool hopeless)
{
    for (unsigned i = 0; i < length; i++)
        taken[run[i]] = take;
    if (length == 0 || (!hopeless && test(search, taken) != take))
        return true;
    for (unsigned i = 0; i < length; i++)
        taken[run[i]] = !take;
    unsigned half = length / 2;
    if (length > search->grain) {
        bool whole = flip(search, taken, take ? run : run + length - half, half, take, false);
        flip(search, taken, take ? run + half : run, length - half, take, whole);
    }
    return false;
}

/* Halving down to runs of this length takes about most_tests, at worst. */
static unsigned grain_for(const Choice *choice, unsigned length)
{
    return MAX((2 * length + choice->most_tests - 1) / choice->most_tests, 1);
}

/* Grows a set that fails, and keeps what it then leaves out. */
static void add_core(Search *search, bool *failing)
{
    g_autoptr(GArray) others = members(search, failing, false);
    search->grain = grain_for(search->choice, others->len);
    flip(search, failing, (const void *)others->data, others->len, true, false);
    g_ptr_array_add(search->cores, members(search, failing, false));
}

static bool touches(const GArray *core, const bool *taken)
{
    FOR_EACH_VALUE (unsigned, member, core)
        if (taken[member])
            return true;
    return false;
}

static void cover_cores(Search *search, bool *taken, unsigned from, double cost)
{
    if (cost > search->best_cost - SAME_COST || ++search->branches > MOST_BRANCHES)
        return;
    while (from < search->cores->len && touches(search->cores->pdata[from], taken))
        from++;
    if (from == search->cores->len) {
        memcpy(search->best, taken, search->choice->count);
        search->best_cost = cost;
        return;
    }
    const GArray *core = search->cores->pdata[from];
    FOR_EACH_VALUE (unsigned, member, core) {
        taken[member] = true;
        cover_cores(search, taken, from + 1, cost + search->choice->costs[member]);
        taken[member] = false;
    }
}

/* Most cores are one thing that nothing can stand in for, and these are quick to find. */
static void find_essentials(Search *search, const bool *passing)
{
    g_autofree bool *all_but = g_new(bool, search->choice->count + 1);
    for (unsigned i = 0; i < search->choice->count; i++) {
        memset(all_but, true, search->choice->count);
        all_but[i] = false;
        if (passing[i] && !test(search, all_but))
            g_ptr_array_add(search->cores, members(search, all_but, false));
    }
}

/* What a coarse pass leaves may be few enough for a finer one. */
Optimality cheapest_trim(const Choice *choice, bool *taken)
{
    for (Search search = {choice, .grain = G_MAXUINT}; search.grain > 1;) {
        g_autoptr(GArray) kept = members(&search, taken, true);
        if (grain_for(choice, kept->len) == search.grain)
            return OPTIMALITY_ROUGH;
        search.grain = grain_for(choice, kept->len);
        flip(&search, taken, (const void *)kept->data, kept->len, false, false);
    }
    return OPTIMALITY_MINIMAL;
}

static double cost_of(const Choice *choice, const bool *taken)
{
    double cost = 0;
    for (unsigned i = 0; i < choice->count; i++)
        cost += taken[i] * choice->costs[i];
    return cost;
}

void cheapest_of_all(const Choice *choice, bool *taken)
{
    g_autofree bool *tried = g_new0(bool, choice->count + 1);
    for (guint64 set = 0; set >> choice->count == 0; set++) {
        for (unsigned i = 0; i < choice->count; i++)
            tried[i] = set >> i & 1;
        if (cost_of(choice, tried) < cost_of(choice, taken) - SAME_COST &&
            choice->passes(tried, choice->context))
            memcpy(taken, tried, choice->count);
    }
}

Optimality cheapest_set(const Choice *choice, bool *taken)
{
    memset(taken, true, choice->count);
    if (cheapest_trim(choice, taken) == OPTIMALITY_ROUGH)
        return OPTIMALITY_ROUGH;
    double cost = cost_of(choice, taken);
    g_autoptr(GPtrArray) cores = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree bool *best = g_new0(bool, choice->count + 1);
    g_autofree bool *none = g_new0(bool, choice->count + 1);
    Search search = {choice, .cores = cores, .best = best};
    find_essentials(&search, taken);
    while (search.tests < MIN(MOST_TESTS, choice->most_tests)) {
        search.best_cost = cost;
        search.branches = 0;
        cover_cores(&search, none, 0, 0);
        if (search.branches > MOST_BRANCHES)
            break;
        if (search.best_cost == cost)
            return OPTIMALITY_CHEAPEST;
        if (test(&search, best)) {
            memcpy(taken, best, choice->count);
            return OPTIMALITY_CHEAPEST;
        }
        add_core(&search, best);
    }
    return OPTIMALITY_MINIMAL;
}
