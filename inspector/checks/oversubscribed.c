/* A ratio that the site file declares is claim-not-met's to judge. A cabling plan declares none. */
#include "inspector/checks/all.h"
#include "inspector/checks/needs.h"
#include "inspector/findings/margins.h"

enum { MAX_RATIO };

#define SUBJECT "the fabric"

static void run(const Survey *survey, Finding *finding)
{
    finding->population = 1;
    if (survey->evidence->papers.site.claims.oversubscription > 0)
        return;
    if (!finding_require(finding, survey->whole, NEEDS_WHOLE_TOPOLOGY(survey)))
        return;
    /* Where the design is sound, it is lost or slow links that make the fabric thin. */
    double ratio = survey->oversubscription.worst_unit;
    bool planned = survey_trunks_are_planned(survey);
    Margin reading =
        margin_at_most("oversubscription",
                       planned ? fmin(ratio, survey->design->oversubscription.worst_unit) : ratio,
                       finding->rule->limits[MAX_RATIO]);
    margins_named(finding, SUBJECT, reading);
    if (!reading.beyond)
        return;
    Item *item = finding_add(finding, SUBJECT);
    item->inferred = !planned;
    item->value = reading.value;
    item->limit = reading.limit;
    item_describe(item, "is oversubscribed %s%s, and no claim declares that",
                  oversubscription_words(reading.value), planned ? " by design" : "");
}

const Check CHECK_OVERSUBSCRIBED = {
    .id = "oversubscribed",
    .predicate = "undeclared oversubscription",
    .limits = {{"max_ratio", .least = 1, .most = 1000}},
    .run = run,
    .recheck = recheck_alive,
    .repair = {.why_not = "it takes more uplinks, or a claim that declares the ratio"},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint =
        {.look =
             "Count each leaf's hosts and uplinks, and see whether the site file declares a ratio.",
         .always = "cat papers/site.yaml"},
};
