/* A link flaps when it has gone down more often than restarts explain. */
#include "inspector/checks/counters.h"

#include "inspector/checks/all.h"
#include "inspector/checks/drops.h"
#include "inspector/findings/margins.h"
#include "models/base/count.h"
#include "models/base/words.h"

enum { MAX_DOWNS, PER_DAYS };

static EndVerdict judge_downs(const Survey *survey, PortId port, DropsReader read, Finding *finding)
{
    const double *limits = finding->rule->limits;
    Drops own = read(survey, port);
    double periods = fmax(own.span_s / (limits[PER_DAYS] * DAY_S), 1);
    EndVerdict verdict = {.value = own.count, .limit = limits[MAX_DOWNS] * periods};
    if (isnan(verdict.value) || (verdict.value <= verdict.limit && !finding->margins))
        return verdict;
    double usual = drops_by_restarts(survey, port, read, own);
    uint64_t downs = count_from_real(own.count);
    bool full = field_is_saturated(FIELD_LINK_DOWNED, downs);
    verdict.limit = full ? limits[MAX_DOWNS] : verdict.limit + fmax(usual, 0);
    margins_at_port(finding, survey->layout, port,
                    margin_at_most(read == drops_in_lifetime ? "link drops" : "recent link drops",
                                   verdict.value, verdict.limit));
    verdict.excess = verdict.value / verdict.limit;
    /* What restarts would explain is a guess where the far end is not known. */
    if (verdict.excess <= 1 && usual > 0 && survey->census.links > 0 &&
        survey->topology->ports[port].peer == NO_ID)
        verdict.excess = NAN;
    verdict.detail = words_intern(
        "went down %s times%s%s", counters_words(FIELD_LINK_DOWNED, downs),
        isnan(own.span_s) ? "" : words_intern(" in %s", span_words((int64_t)own.span_s)),
        usual > 0 ? words_intern(" (restarts would explain %.0f)", usual) : "");
    return verdict;
}

static EndVerdict judge_end(const Survey *survey, PortId port, Finding *finding)
{
    if (!snapshot_known(survey->snapshot, FIELD_LINK_DOWNED, port))
        return (EndVerdict){.excess = NAN};
    EndVerdict lifetime = judge_downs(survey, port, drops_in_lifetime, finding);
    bool settled = !(lifetime.excess <= 1) || lifetime.value <= finding->rule->limits[MAX_DOWNS];
    return settled && !finding->margins ? lifetime
                                        : judge_downs(survey, port, drops_in_history, finding);
}

static void run(const Survey *survey, Finding *finding)
{
    counters_judge_links(survey, FIELD_LINK_DOWNED, judge_end, finding);
}

const Check CHECK_FLAPPING = {
    .id = "flapping",
    .noun = "link",
    .predicate = "flapping",
    .limits = {{"max_downs", .least = 0, .most = UNBOUNDED},
               {"per_days", .least = 1, .most = 3660}},
    .explained_by = {&CHECK_WEAK_LANE, &CHECK_LIGHT_LOSS, &CHECK_OVERHEATING, &CHECK_HIGH_BER},
    .run = run,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_RESEAT_LINK},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "A link that is up now may have been down all week. Run ibqueryerrors, or "
                     "read LinkDownedCounter.",
             .visit = "perfquery -G {switch} {switch_port} | grep -e '^#' -e LinkDowned",
             .section = "PM_INFO"},
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_PLOTS_ERRORS,
};
