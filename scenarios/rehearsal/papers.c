/* What each missing paper costs is found by trial: a small faultless twin is inspected without it,
 * under the same rules. */
#include "scenarios/rehearsal/visit.h"

#include "models/base/words.h"
#include "scenarios/scenario/read.h"

#define FAULTLESS "fabric: {preset: %s, nodes: 4}\nduration: 30d\n"

/* Takes from `faultless` what `given` lacks of one paper, and names that; NULL if it lacks nothing.
 */
typedef const char *(*Withholder)(const Evidence *given, Evidence *faultless);

static const char *lack_design(const Evidence *given, Evidence *faultless)
{
    if (given->papers.design)
        return NULL;
    g_clear_pointer(&faultless->papers.design, snapshot_unref);
    return "the design: a cabling plan, or a dump from commissioning";
}

static const char *lack_schedule(const Evidence *given, Evidence *faultless)
{
    if (given->papers.schedule)
        return NULL;
    g_clear_pointer(&faultless->papers.schedule, g_array_unref);
    return "the collateral schedule, with serial numbers";
}

static bool lacks(bool absent, GPtrArray *names, const char *name)
{
    if (absent)
        g_ptr_array_add(names, (gpointer)name);
    return absent;
}

static const char *list_under(const char *paper, const GPtrArray *names)
{
    return names->len ? words_intern("%s: %s", paper, words_list(names, names->len)) : NULL;
}

static const char *lack_licence(const Evidence *given, Evidence *faultless)
{
    const Licence *has = &given->papers.site.licence;
    Licence *licence = &faultless->papers.site.licence;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    if (lacks(has->assignable == ANSWER_UNKNOWN, terms, "whether it can be assigned"))
        licence->assignable = ANSWER_UNKNOWN;
    if (lacks(has->support_assignable == ANSWER_UNKNOWN, terms, "whether its support can"))
        licence->support_assignable = ANSWER_UNKNOWN;
    if (lacks(has->expires == MOMENT_UNKNOWN, terms, "its expiry"))
        licence->expires = MOMENT_UNKNOWN;
    if (lacks(has->nodes == 0, terms, "its size"))
        licence->nodes = 0;
    return list_under("the fabric manager's licence", terms);
}

/* A package that is declared without one of its documents is a finding, and no open question. */
static const char *lack_takeover(const Evidence *given, Evidence *faultless)
{
    const Takeover *has = &given->papers.site.takeover;
    if (!has->declared) {
        faultless->papers.site.takeover = (Takeover){0};
        return "the takeover package: its documents' dates, and who holds it";
    }
    if (has->escrowed != ANSWER_UNKNOWN)
        return NULL;
    faultless->papers.site.takeover.escrowed = ANSWER_UNKNOWN;
    return "the takeover package: who holds it";
}

static const char *lack_claims(const Evidence *given, Evidence *faultless)
{
    const Claims *has = &given->papers.site.claims;
    g_autoptr(GPtrArray) claims = g_ptr_array_new();
    lacks(!has->tiers && has->oversubscription == 0 && has->bisection_Tbps == 0, claims,
          "the fabric's shape");
    lacks(has->bandwidth_count == 0, claims, "all-reduce bandwidth");
    if (lacks(!has->routing, claims, "routing"))
        faultless->papers.site.claims.routing = NULL;
    return list_under("the borrower's claims", claims);
}

static const char *lack_manager_files(const Evidence *given, Evidence *faultless)
{
    static const struct {
        const char *name;
        Field fields[4];
        unsigned count;
    } FILES[] = {{"opensm.conf",
                  {FIELD_ROUTING_ENGINES, FIELD_CONFIGURED_SM_PRIORITY, FIELD_CONFIGURED_LMC,
                   FIELD_CONFIGURED_SL_TO_VL},
                  4},
                 {"opensm.log", {FIELD_ACTIVE_ROUTING}, 1},
                 {"partitions.conf", {FIELD_PARTITIONS}, 1}};
    if (topology_is_ethernet(faultless->latest->topology))
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        bool has = false;
        for (unsigned f = 0; given->latest && f < FILES[i].count; f++)
            has |= snapshot_has(given->latest, FILES[i].fields[f]);
        if (lacks(!has, names, FILES[i].name))
            for (unsigned f = 0; f < FILES[i].count; f++)
                snapshot_forget_all(faultless->latest, FILES[i].fields[f]);
    }
    return list_under("the subnet manager's files", names);
}

/* With the day's own reading, a trend needs three earlier ones. */
static const char *lack_history(const Evidence *given, Evidence *faultless)
{
    enum { EARLIER_READINGS = 3 };
    if (given->snapshot_count >= EARLIER_READINGS &&
        snapshot_has(given->latest, FIELD_RX_POWER_DBM))
        return NULL;
    history_free(faultless->history);
    faultless->history = history_new();
    history_add(faultless->history, faultless->latest);
    return "earlier readings of the optics, from three or more days of the last month";
}

static const struct {
    const char *key;
    Withholder lack;
    const char *also;
} PAPERS[] = {
    {"design", lack_design, NULL},
    {"schedule", lack_schedule, NULL},
    {"licence", lack_licence, NULL},
    {"takeover", lack_takeover, NULL},
    {"manager-files", lack_manager_files, NULL},
    {"history", lack_history, NULL},
    {"claims", lack_claims, "What is not claimed cannot be found wanting."},
};

static Evidence *faultless_evidence(const Visit *visit, GError **error)
{
    const char *text = words_intern(FAULTLESS, visit_is_ethernet(visit) ? "h100-roce" : "h100-ndr");
    g_autoptr(Scenario) scenario = scenario_parse_text("a faultless twin", text, error);
    g_autoptr(Twin) twin = scenario ? scenario_build(scenario, error) : NULL;
    g_autoptr(Evidence) evidence = evidence_new();
    return twin && scenario_play(scenario, twin, evidence, error) ? g_steal_pointer(&evidence)
                                                                  : NULL;
}

static BestScore best_score_of(const Evidence *faultless, const Rules *rules)
{
    g_autoptr(Inspection) inspection = inspect(faultless, rules);
    BestScore best = {inspection->score, g_ptr_array_new()};
    FOR_EACH_POINTER (const Finding, finding, inspection->checked)
        if (finding->coverage != COVERAGE_FULL)
            g_ptr_array_add(best.unchecked, (gpointer)finding->rule->check->id);
    return best;
}

bool visit_weigh_papers(Visit *visit, const Rules *rules, GError **error)
{
    g_autoptr(Evidence) without_all = faultless_evidence(visit, error);
    for (size_t i = 0; without_all && i < G_N_ELEMENTS(PAPERS); i++) {
        MissingPaper paper = {.key = PAPERS[i].key,
                              .name = PAPERS[i].lack(visit->given, without_all),
                              .also = PAPERS[i].also};
        if (!paper.name)
            continue;
        g_autoptr(Evidence) without_one = faultless_evidence(visit, error);
        if (!without_one)
            return false;
        PAPERS[i].lack(visit->given, without_one);
        paper.best = best_score_of(without_one, rules);
        g_array_append_val(visit->missing, paper);
    }
    if (without_all)
        visit->best = best_score_of(without_all, rules);
    return without_all != NULL;
}
