/* Whether a missed claim is a finding depends on what the other checks find, so this one has no
 * `run`: the inspection completes it after them. */
#include "inspector/checks/all.h"
#include "inspector/findings/claims.h"
#include "models/base/words.h"

static const char *recheck_claim(const Recheck *recheck, const Item *item)
{
    FOR_EACH (const Claim, claim, recheck->claims) {
        if (!g_str_equal(claim->name, item->subject))
            continue;
        if (fabs(claim->claimed_value - item->limit) > 1e-6 * item->limit)
            return "the claim has been changed";
        return claim->status == CLAIM_CONFIRMED ? NULL : "the claim is still not confirmed";
    }
    return "the claim is no longer made";
}

const Check CHECK_CLAIM_NOT_MET = {
    .id = "claim-not-met",
    .noun = "design claim",
    .predicate = "not met",
    .recheck = recheck_claim,
    .repair = {.why_not = "it takes a new build or a new claim, and no repair"},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint =
        {.look =
             "Count each leaf's hosts and uplinks, and hold the site file's claims against them.",
         .always = "grep -E 'tiers|oversubscription|bisection|rail_optimized|sharp' "
                   "papers/site.yaml; echo $(grep -c 'switch,.*switch,' papers/cabling-plan.csv) "
                   "uplinks, $(grep -c adapter, papers/cabling-plan.csv) host links"},
};

static void report(const Claim *claim, Finding *finding)
{
    finding->population++;
    if (claim->status == CLAIM_NOT_VERIFIED)
        finding_named_gap(finding, claim->name, claim->remark);
    if (claim->status != CLAIM_NOT_MET)
        return;
    Item *item = finding_add(finding, claim->name);
    item->value = claim->found_value;
    item->limit = claim->claimed_value;
    item_describe(item, "%s, against a claim of %s%s", claim->found, claim->claimed,
                  claim->remark ? words_intern("; %s", claim->remark) : "");
}

void claims_report(const GArray *claims, Finding *finding)
{
    if (finding->rule->check == &CHECK_CLAIM_NOT_MET)
        FOR_EACH (const Claim, claim, claims)
            report(claim, finding);
}
