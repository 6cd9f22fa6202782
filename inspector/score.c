#include "inspector/score.h"

#include "inspector/checks/check.h"
#include "models/base/words.h"

const char *const RESULT_NAMES[] = {"pass", "pass-with-conditions", "incomplete",
                                    "fail", "not-assessed",         NULL};

/* What a set of findings adds up to. */
typedef struct {
    unsigned lost;
    unsigned at_risk; /* the further points that checks without all their evidence could cost */
    unsigned inferred_lost; /* of those, by findings that are inferred */
    unsigned high;
    unsigned inferred_high;
    unsigned required;
    unsigned required_made; /* in full or in part */
    unsigned required_whole;
    bool blind; /* something was not read behind which a high finding, or a required one, may lie */
} Account;

static void account_for(Account *account, const Finding *finding)
{
    const Rule *rule = finding->rule;
    bool open = finding->coverage != COVERAGE_FULL || finding->gaps->len > 0;
    size_t unknown =
        finding->coverage == COVERAGE_FULL ? finding->gaps->len : MAX(finding->population, 1);
    account->lost += finding->points;
    if (open)
        account->at_risk +=
            MAX(rule_deduction(rule, finding->items->len + unknown, finding->population),
                finding->points) -
            finding->points;
    account->high += rule->severity == SEVERITY_HIGH && finding->items->len > 0;
    account->inferred_lost += finding_is_inferred(finding) ? finding->points : 0;
    account->inferred_high += rule->severity == SEVERITY_HIGH && finding_is_inferred(finding);
    account->blind |= open && (rule->required || rule->severity == SEVERITY_HIGH);
    account->required += rule->required;
    account->required_made += rule->required && finding->coverage != COVERAGE_NONE;
    account->required_whole += rule->required && finding->coverage == COVERAGE_FULL;
}

static unsigned points_left(unsigned lost)
{
    return LAYER_POINTS - MIN(lost, LAYER_POINTS);
}

static Result layer_result(const Rules *rules, const Account *account)
{
    unsigned score = points_left(account->lost);
    if (account->required > 0 && account->required_made == 0 && account->lost == 0)
        return RESULT_NOT_ASSESSED;
    if (score < rules->layer.conditions)
        return RESULT_FAIL;
    if (account->required_whole < account->required)
        return RESULT_INCOMPLETE;
    return score < rules->layer.pass || account->high || account->blind ? RESULT_CONDITIONS
                                                                        : RESULT_PASS;
}

/* The best and the worst that the whole fabric could score, given what is not known. */
typedef struct {
    unsigned best;
    unsigned worst;
    unsigned inferred_lost;
    unsigned high;
    unsigned inferred_high;
    unsigned unfinished; /* required checks that were not made in full */
    bool blind;
    int wrecked; /* a layer, or -1 */
    bool may_be_wrecked;
} Outlook;

static Outlook outlook_of(const Rules *rules, const Account *accounts)
{
    Outlook outlook = {.wrecked = -1};
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const Account *account = &accounts[layer];
        unsigned worst = points_left(account->lost + account->at_risk);
        outlook.best += points_left(account->lost);
        outlook.worst += worst;
        outlook.high += account->high;
        outlook.inferred_high += account->inferred_high;
        outlook.inferred_lost += account->inferred_lost;
        outlook.unfinished += account->required - account->required_whole;
        outlook.blind |= account->blind;
        outlook.may_be_wrecked |= worst < rules->wrecked_layer;
        if (outlook.wrecked < 0 && points_left(account->lost) < rules->wrecked_layer)
            outlook.wrecked = (int)layer;
    }
    return outlook;
}

/* A verdict that would be another without the inferred findings must say so. */
static const char *reason_to_fail(const Rules *rules, const Account *accounts, Outlook outlook)
{
    static const char *const INFERRED = ", by findings that are inferred";
    if (outlook.wrecked >= 0) {
        const Account *account = &accounts[outlook.wrecked];
        bool guessed = points_left(account->lost - account->inferred_lost) >= rules->wrecked_layer;
        return words_intern("the %s layer is under %u points%s", LAYER_NAMES[outlook.wrecked],
                            rules->wrecked_layer, guessed ? INFERRED : "");
    }
    if (outlook.best < rules->total.conditions)
        return words_intern(
            "the total %s %u%s", outlook.unfinished ? "cannot reach" : "is under",
            rules->total.conditions,
            outlook.best + outlook.inferred_lost >= rules->total.conditions ? INFERRED : "");
    return NULL;
}

static const char *reason_for_conditions(const Rules *rules, Outlook outlook)
{
    if (outlook.high)
        return words_intern(
            "%s to close%s", words_count(outlook.high, "high finding"),
            outlook.inferred_high ? words_intern(", %u inferred", outlook.inferred_high) : "");
    if (outlook.best < rules->total.pass)
        return words_intern("the total is under %u", rules->total.pass);
    if (outlook.blind)
        return "some of the fabric could not be verified";
    if (outlook.worst < rules->total.pass || outlook.may_be_wrecked)
        return "the checks that lack evidence could cost it the pass";
    return NULL;
}

Score score_findings(const Rules *rules, const GPtrArray *findings)
{
    Account accounts[LAYER_COUNT] = {0};
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        account_for(&accounts[finding->rule->layer], finding);
    }
    Score score = {0};
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        score.layers[layer] =
            (LayerScore){layer_result(rules, &accounts[layer]), points_left(accounts[layer].lost)};
        if (score.layers[layer].result != RESULT_NOT_ASSESSED) {
            score.total += score.layers[layer].score;
            score.out_of += LAYER_POINTS;
        }
    }
    Outlook outlook = outlook_of(rules, accounts);
    score.result = RESULT_FAIL;
    score.reason = reason_to_fail(rules, accounts, outlook);
    if (!score.reason && outlook.unfinished) {
        score.result = RESULT_INCOMPLETE;
        score.reason = words_intern("no full evidence for %s",
                                    words_count(outlook.unfinished, "required check"));
    } else if (!score.reason) {
        score.reason = reason_for_conditions(rules, outlook);
        score.result = score.reason ? RESULT_CONDITIONS : RESULT_PASS;
    }
    return score;
}
