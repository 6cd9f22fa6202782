#include "inspector/checks/all.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/routing/credit_loops.h"

#define NEEDS_TABLES "every switch's forwarding table, from dump_fts"

enum { LINKS_LISTED = 16 };

/* These route so that no loop can form. */
static const char *const UP_THEN_DOWN[] = {"updn", "dnup", "ftree", "ar_updn", "ar_ftree", NULL};

/* These break loops by moving routes to other virtual lanes, which the tables do not show. */
static const char *const BY_LANES[] = {"lash", "dfsssp", "nue", "torus-2QoS", "dfp", "dfp2", NULL};

static void report(const Survey *survey, const GArray *loop, Finding *finding)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    Item *item = finding_add_port(finding, survey->layout, g_array_index(loop, LoopLink, 0).sender);
    FOR_EACH (const LoopLink, link, loop) {
        if (labels->len > 0)
            item_add_place(item, survey->layout, link->sender);
        g_ptr_array_add(labels, (gpointer)topology_port_label(survey->topology, link->sender));
    }
    item_describe(item,
                  "routes between hosts make each of these wait for the next, and the last "
                  "for the first: %s",
                  words_list(labels, LINKS_LISTED));
}

static void run(const Survey *survey, Finding *finding)
{
    const char *engine = snapshot_text(survey->snapshot, FIELD_ACTIVE_ROUTING, 0);
    const char *known = engine ? engine : "";
    g_autoptr(Tables) tables = tables_recorded(survey->snapshot);
    if (!tables) {
        finding_require(finding, words_index(known, UP_THEN_DOWN) >= 0, NEEDS_TABLES);
        return;
    }
    if (!finding_require(finding, words_index(known, BY_LANES) < 0,
                         "each route's virtual lane, which ibtwin does not read"))
        return;
    g_autoptr(GPtrArray) loops = credit_loops(survey->snapshot, tables);
    finding->population = loops->len;
    FOR_EACH_POINTER (const GArray, loop, loops)
        report(survey, loop, finding);
}

const Check CHECK_CREDIT_LOOP = {
    .id = "credit-loop",
    .applies = ON_INFINIBAND,
    .noun = "credit loop",
    .predicate = "in the forwarding tables",
    .run = run,
    .recheck = recheck_seen,
    .repair = {.kind = REPAIR_NONE,
               .why_not = "it goes once the lost or stray links are put right, or with an engine "
                          "that routes up and then down"},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look =
                 "Follow the forwarding tables between leaves that share no spine: a route that "
                 "goes down and then up again can close a loop.",
             .visit = "ibroute -G {guid} | tail",
             .section = "LINKS"},
    .traits = TRAIT_NOT_AWAITED,
};
