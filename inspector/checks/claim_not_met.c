/* Whether a missed claim is a finding depends on what the other checks find, so this one has no
 * `run`: the inspection completes it after them. */
#include "inspector/findings/check.h"
#include "inspector/findings/claims.h"
#include "models/base/words.h"

const Check CHECK_CLAIM_NOT_MET = {
    .id = "claim-not-met", .noun = "design claim", .predicate = "not met"};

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

void claims_report(const GArray *claims, GPtrArray *findings)
{
    for (unsigned f = 0; f < findings->len; f++) {
        Finding *finding = findings->pdata[f];
        for (unsigned i = 0; finding->rule->check == &CHECK_CLAIM_NOT_MET && i < claims->len; i++)
            report(&g_array_index(claims, Claim, i), finding);
    }
}
