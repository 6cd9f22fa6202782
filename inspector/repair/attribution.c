#include "inspector/repair/attribution.h"

#include "models/base/noise.h"

#include <gsl/gsl_sf_gamma.h>

enum { MOST_PLAYERS = 64, MOST_EXACT_PLAYERS = 7, SAMPLED_ORDERS = 24 };

/* The findings whose repair can change what the network carries. A set of them is a bit mask. */
typedef struct {
    const Planner *planner;
    Blame *players[MOST_PLAYERS];
    unsigned count;
} Game;

static double worth_GBps(const Game *game, uint64_t set)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    FOR_EACH_POINTER (const Step, step, game->planner->steps) {
        bool wanted = false;
        for (unsigned p = 0; step->moves_data && p < game->count; p++)
            wanted |= (set >> p & 1) && step_closes(step, game->players[p]->finding);
        if (wanted)
            g_ptr_array_add(steps, (gpointer)step);
    }
    return planner_GBps(game->planner, steps);
}

static void share_exactly(const Game *game)
{
    double worths[1 << MOST_EXACT_PLAYERS] = {0};
    for (unsigned set = 0; set < 1U << game->count; set++) {
        worths[set] = worth_GBps(game, set);
        unsigned size = __builtin_popcount(set);
        for (unsigned p = 0; p < game->count; p++)
            if (set >> p & 1)
                game->players[p]->lost_GBps += (worths[set] - worths[set ^ 1U << p]) /
                                               (size * gsl_sf_choose(game->count, size));
    }
}

static void share_by_sampling(const Game *game, double now_GBps)
{
    for (unsigned order = 0; order < SAMPLED_ORDERS; order++) {
        uint64_t set = 0;
        double last_GBps = now_GBps;
        for (unsigned turn = 0; turn < game->count; turn++) {
            unsigned p = 0;
            for (uint64_t skip = noise_key(noise_key(0, order), turn) % (game->count - turn);
                 (set >> p & 1) || skip-- > 0;)
                p++;
            set |= UINT64_C(1) << p;
            double next_GBps = worth_GBps(game, set);
            game->players[p]->lost_GBps += (next_GBps - last_GBps) / SAMPLED_ORDERS;
            last_GBps = next_GBps;
        }
    }
}

Attribution attribution_make(const Planner *planner)
{
    const GPtrArray *findings = planner->inspection->findings;
    Attribution result = {
        planner_GBps(planner, NULL), planner_GBps(planner, planner->steps),
        .blames = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Blame)), findings->len)};
    Game game = {.planner = planner};
    for (unsigned f = 0; f < findings->len; f++) {
        Blame *blame = &g_array_index(result.blames, Blame, f);
        *blame = (Blame){findings->pdata[f], NAN};
        bool plays = false;
        FOR_EACH_POINTER (const Step, step, planner->steps)
            if (step_closes(step, blame->finding)) {
                blame->lost_GBps = 0;
                plays |= step->moves_data;
            }
        if (plays && game.count < MOST_PLAYERS)
            game.players[game.count++] = blame;
    }
    result.sampled = game.count > MOST_EXACT_PLAYERS;
    if (result.sampled)
        share_by_sampling(&game, result.now_GBps);
    else
        share_exactly(&game);
    return result;
}
