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
    bool blind; /* something was not read behind which may lie a finding that is high, required or a
                   firm's own */
    const Finding *fatal; /* the first that fails the fabric, or NULL */
} Losses;

static bool may_be_high(const Rule *rule)
{
    bool high = rule->severity == SEVERITY_HIGH;
    for (unsigned i = 0; i < rule->case_count; i++)
        high |= rule->cases[i].gives_severity && rule->cases[i].severity == SEVERITY_HIGH;
    return high;
}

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
            MAX(finding_deduction(finding, unknown), finding->points) - finding->points;
    bool high = finding_severity(finding) == SEVERITY_HIGH;
    losses->high += high && finding->items->len > 0;
    losses->fatal = !losses->fatal && finding_is_fatal(finding) ? finding : losses->fatal;
    losses->inferred_lost += finding_is_inferred(finding) ? finding->points : 0;
    losses->inferred_high += high && finding_is_inferred(finding);
    losses->blind |= open && (rule->required || finding_has_trait(finding, TRAIT_OWN) ||
                              (awaited && may_be_high(rule)));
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
    if (losses->required > 0 && losses->required_made == 0 && losses->lost == 0 && !losses->fatal)
        return RESULT_NOT_ASSESSED;
    if (score < rules->layer.conditions || losses->fatal)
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
    unsigned uninferred; /* the best without the findings that are inferred */
    int wrecked;         /* a layer, or -1 */
    bool may_be_wrecked;
} ScoreRange;

static ScoreRange range_of(const Rules *rules, const Losses *by_layer)
{
    ScoreRange range = {.wrecked = -1};
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const Losses *losses = &by_layer[layer];
        unsigned worst = points_left(losses->lost + losses->at_risk);
        range.best += points_left(losses->lost) * rules->weights[layer];
        range.worst += worst * rules->weights[layer];
        range.uninferred +=
            points_left(losses->lost - losses->inferred_lost) * rules->weights[layer];
        range.may_be_wrecked |= worst < rules->wrecked_layer;
        if (range.wrecked < 0 && points_left(losses->lost) < rules->wrecked_layer)
            range.wrecked = (int)layer;
    }
    range.best /= LAYER_POINTS;
    range.worst /= LAYER_POINTS;
    range.uninferred /= LAYER_POINTS;
    return range;
}

/* A verdict that would be another without the inferred findings must say so. */
static const char *reason_to_fail(const Rules *rules, const Losses *by_layer, const Losses *all,
                                  ScoreRange range)
{
    static const char *const INFERRED = ", by findings that are inferred";
    if (all->fatal)
        return words_intern("any finding of %s fails the fabric%s", all->fatal->rule->check->id,
                            finding_is_inferred(all->fatal) ? INFERRED : "");
    if (range.wrecked >= 0) {
        const Losses *losses = &by_layer[range.wrecked];
        bool guessed = points_left(losses->lost - losses->inferred_lost) >= rules->wrecked_layer;
        return words_intern("the %s layer is under %u points%s", LAYER_NAMES[range.wrecked],
                            rules->wrecked_layer, guessed ? INFERRED : "");
    }
    if (range.best < rules->total.conditions)
        return words_intern("the total %s %u%s", all->unfinished ? "cannot reach" : "is under",
                            rules->total.conditions,
                            range.uninferred >= rules->total.conditions ? INFERRED : "");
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

void score_add_up(Score *score)
{
    score->total = score->out_of = 0;
    for (const LayerScore *layer = score->layers; layer < score->layers + LAYER_COUNT; layer++)
        if (layer->result != RESULT_NOT_ASSESSED) {
            score->total += layer->score * layer->weight;
            score->out_of += layer->weight;
        }
    score->total /= LAYER_POINTS;
}

const char *score_weights_words(const Rules *rules)
{
    g_autoptr(GPtrArray) weights = g_ptr_array_new();
    bool equal = true;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        equal &= rules->weights[layer] == LAYER_POINTS;
        g_ptr_array_add(weights,
                        (gpointer)words_intern("%s %u", LAYER_NAMES[layer], rules->weights[layer]));
    }
    return equal ? NULL
                 : words_intern("In the total, which is rounded down, the layers are worth: %s. A "
                                "finding's points are of its layer's %d.",
                                words_list(weights, weights->len), LAYER_POINTS);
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
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        score.layers[layer] =
            (LayerScore){layer_result(rules, &by_layer[layer]), points_left(by_layer[layer].lost),
                         rules->weights[layer]};
    score_add_up(&score);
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
