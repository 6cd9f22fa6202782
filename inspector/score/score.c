#include "inspector/score/score.h"

#include "inspector/findings/check.h"
#include "models/base/words.h"

const char *const RESULT_NAMES[] = {"pass", "pass-with-conditions", "incomplete",
                                    "fail", "not-assessed",         NULL};

/* What a set of findings adds up to. */
typedef struct {
    unsigned lost;
    unsigned at_risk; /* the further points that checks without all their evidence could cost */
    unsigned inferred_lost; /* of `lost`, by findings that are inferred */
    unsigned high;
    unsigned inferred_high;
    unsigned required;
    unsigned required_made; /* in full or in part */
    unsigned unfinished;    /* required checks that were not made in full */
    bool blind; /* something was not read behind which a high finding, or a required one, may lie */
} Losses;

static void account_for(Losses *losses, const Finding *finding)
{
    const Rule *rule = finding->rule;
    bool open = finding->coverage != COVERAGE_FULL || finding->gaps->len > 0;
    size_t unknown =
        finding->coverage == COVERAGE_FULL ? finding->gaps->len : MAX(finding->population, 1);
    bool awaited = !finding_has_trait(finding, TRAIT_NOT_AWAITED);
    losses->lost += finding->points;
    if (open && awaited)
        losses->at_risk +=
            MAX(rule_deduction(rule, finding->items->len + unknown, finding->population),
                finding->points) -
            finding->points;
    losses->high += rule->severity == SEVERITY_HIGH && finding->items->len > 0;
    losses->inferred_lost += finding_is_inferred(finding) ? finding->points : 0;
    losses->inferred_high += rule->severity == SEVERITY_HIGH && finding_is_inferred(finding);
    losses->blind |= open && (rule->required || (awaited && rule->severity == SEVERITY_HIGH));
    losses->required += rule->required;
    losses->required_made += rule->required && finding->coverage != COVERAGE_NONE;
    losses->unfinished += rule->required && finding->coverage != COVERAGE_FULL;
}

static unsigned points_left(unsigned lost)
{
    return LAYER_POINTS - MIN(lost, LAYER_POINTS);
}

static Result layer_result(const Rules *rules, const Losses *losses)
{
    unsigned score = points_left(losses->lost);
    if (losses->required > 0 && losses->required_made == 0 && losses->lost == 0)
        return RESULT_NOT_ASSESSED;
    if (score < rules->layer.conditions)
        return RESULT_FAIL;
    if (losses->unfinished > 0)
        return RESULT_INCOMPLETE;
    return score < rules->layer.pass || losses->high || losses->blind ? RESULT_CONDITIONS
                                                                      : RESULT_PASS;
}

/* The best and the worst that the whole fabric could score, given what is not known. */
typedef struct {
    unsigned best;
    unsigned worst;
    int wrecked; /* a layer, or -1 */
    bool may_be_wrecked;
} ScoreRange;

static ScoreRange range_of(const Rules *rules, const Losses *by_layer)
{
    ScoreRange range = {.wrecked = -1};
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const Losses *losses = &by_layer[layer];
        unsigned worst = points_left(losses->lost + losses->at_risk);
        range.best += points_left(losses->lost);
        range.worst += worst;
        range.may_be_wrecked |= worst < rules->wrecked_layer;
        if (range.wrecked < 0 && points_left(losses->lost) < rules->wrecked_layer)
            range.wrecked = (int)layer;
    }
    return range;
}

/* A verdict that would be another without the inferred findings must say so. */
static const char *reason_to_fail(const Rules *rules, const Losses *by_layer, const Losses *all,
                                  ScoreRange range)
{
    static const char *const INFERRED = ", by findings that are inferred";
    if (range.wrecked >= 0) {
        const Losses *losses = &by_layer[range.wrecked];
        bool guessed = points_left(losses->lost - losses->inferred_lost) >= rules->wrecked_layer;
        return words_intern("the %s layer is under %u points%s", LAYER_NAMES[range.wrecked],
                            rules->wrecked_layer, guessed ? INFERRED : "");
    }
    if (range.best < rules->total.conditions)
        return words_intern("the total %s %u%s", all->unfinished ? "cannot reach" : "is under",
                            rules->total.conditions,
                            range.best + all->inferred_lost >= rules->total.conditions ? INFERRED
                                                                                       : "");
    return NULL;
}

static const char *reason_for_conditions(const Rules *rules, const Losses *all, ScoreRange range)
{
    if (all->high)
        return words_intern("%s to close%s", words_count(all->high, "high finding"),
                            all->inferred_high ? words_intern(", %u inferred", all->inferred_high)
                                               : "");
    if (range.best < rules->total.pass)
        return words_intern("the total is under %u", rules->total.pass);
    if (all->blind)
        return "some of the fabric could not be verified";
    if (range.worst < rules->total.pass || range.may_be_wrecked)
        return "the checks that lack evidence could cost it the pass";
    return NULL;
}

Score score_findings(const Rules *rules, const GPtrArray *findings)
{
    Losses by_layer[LAYER_COUNT] = {0};
    Losses all = {0};
    FOR_EACH_POINTER (const Finding, finding, findings) {
        account_for(&by_layer[finding->rule->layer], finding);
        account_for(&all, finding);
    }
    Score score = {0};
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        score.layers[layer] =
            (LayerScore){layer_result(rules, &by_layer[layer]), points_left(by_layer[layer].lost)};
        if (score.layers[layer].result != RESULT_NOT_ASSESSED) {
            score.total += score.layers[layer].score;
            score.out_of += LAYER_POINTS;
        }
    }
    ScoreRange range = range_of(rules, by_layer);
    score.result = RESULT_FAIL;
    score.reason = reason_to_fail(rules, by_layer, &all, range);
    if (!score.reason && all.unfinished) {
        score.result = RESULT_INCOMPLETE;
        score.reason =
            words_intern("no full evidence for %s", words_count(all.unfinished, "required check"));
    } else if (!score.reason) {
        score.reason = reason_for_conditions(rules, &all, range);
        score.result = score.reason ? RESULT_CONDITIONS : RESULT_PASS;
    }
    return score;
}
