/* The fabric manager's licence and its support contract, as the site file declares them. */
#include "inspector/checks/all.h"
#include "inspector/checks/needs.h"
#include "models/base/words.h"

/* The item to describe, or NULL: if the terms are not known, or are in order. */
static Item *judge_terms(const Survey *survey, Finding *finding, bool known, bool wrong)
{
    const Licence *licence = &survey->evidence->papers.site.licence;
    finding_require(finding, known, "the licence's terms, in the site file (--site)");
    return known && wrong
               ? finding_add(finding, *licence->product ? licence->product : "the licence")
               : NULL;
}

static void check_assignable(const Survey *survey, Finding *finding)
{
    const Licence *licence = &survey->evidence->papers.site.licence;
    Item *item = judge_terms(survey, finding, licence->assignable != ANSWER_UNKNOWN,
                             licence->assignable == ANSWER_NO);
    if (item)
        item_describe(item, "held by %s, and cannot be assigned",
                      *licence->holder ? licence->holder : "the borrower");
}

static void check_support(const Survey *survey, Finding *finding)
{
    Answer assignable = survey->evidence->papers.site.licence.support_assignable;
    Item *item =
        judge_terms(survey, finding, assignable != ANSWER_UNKNOWN, assignable == ANSWER_NO);
    if (item)
        item->detail = "its support contract cannot be assigned";
}

static void check_expiry(const Survey *survey, Finding *finding)
{
    Moment expires = survey->evidence->papers.site.licence.expires;
    Moment now = survey->snapshot->taken;
    bool has_term = expires != MOMENT_UNKNOWN && expires != LICENCE_PERPETUAL;
    if (!finding_require(finding, now != MOMENT_UNKNOWN || !has_term, NEEDS_DATE))
        return;
    Item *item =
        judge_terms(survey, finding, expires != MOMENT_UNKNOWN, now / DAY_S > expires / DAY_S);
    if (item)
        item_describe(item, "ran out on %s", moment_date(expires));
}

static unsigned count_nameless(const Topology *topology)
{
    unsigned count = 0;
    for (NodeId node = 0; node < topology->node_count; node++)
        count += topology->nodes[node].kind == NODE_ADAPTER && !topology->nodes[node].name.full;
    return count;
}

static void check_size(const Survey *survey, Finding *finding)
{
    uint32_t covered = survey->evidence->papers.site.licence.nodes;
    unsigned hosts = layout_count_machines(survey->layout);
    if (survey->comparison) /* a host that is down today needs its licence tomorrow */
        hosts = MAX(hosts, layout_count_machines(survey->comparison->layout));
    Item *item = judge_terms(survey, finding, covered > 0, covered < hosts);
    if (item) {
        item->value = hosts;
        item->limit = covered;
        item_describe(item, "covers %s, and there are %s", words_count(covered, "host"),
                      words_number(hosts));
    } else if (covered > 0 && !survey->whole && !survey->comparison) {
        finding_needs(finding, COVERAGE_PARTIAL,
                      "the whole topology or the design, to count the hosts");
    } else if (covered > 0 && covered < hosts + count_nameless(survey->topology)) {
        finding_needs(finding, COVERAGE_PARTIAL, "a name on each adapter, to count the hosts");
    }
}

static const char *recheck_licence_size(const Recheck *recheck, const Item *item)
{
    return recheck->survey->evidence->papers.site.licence.nodes < item->value
               ? "it still covers fewer hosts than there were then"
               : NULL;
}

static void allow_assignment(Site *site, const Item *item G_GNUC_UNUSED, Moment now G_GNUC_UNUSED)
{
    site->licence.assignable = ANSWER_YES;
}

static void allow_support(Site *site, const Item *item G_GNUC_UNUSED, Moment now G_GNUC_UNUSED)
{
    site->licence.support_assignable = ANSWER_YES;
}

static void renew(Site *site, const Item *item G_GNUC_UNUSED, Moment now)
{
    site->licence.expires = now + (Moment)365 * DAY_S;
}

static void enlarge(Site *site, const Item *item, Moment now G_GNUC_UNUSED)
{
    site->licence.nodes = (uint32_t)item->value;
}

const Check CHECK_LICENCE_NOT_ASSIGNABLE = {
    .id = "licence-not-assignable",
    .predicate = "licence not assignable",
    .run = check_assignable,
    .recheck = recheck_alive,
    .repair = {REPAIR_AMEND_CONTRACT, .amend = allow_assignment},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Read the licence's terms in the site file.",
             .always = "grep -E '^ +assignable' papers/site.yaml"},
    .question = QUESTION_LICENCE,
};

const Check CHECK_SUPPORT_NOT_ASSIGNABLE = {
    .id = "support-not-assignable",
    .predicate = "support not assignable",
    .run = check_support,
    .recheck = recheck_alive,
    .repair = {REPAIR_AMEND_CONTRACT, .amend = allow_support},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Read the support contract's terms in the site file.",
             .always = "grep -E 'support_assignable' papers/site.yaml"},
    .question = QUESTION_LICENCE,
};

const Check CHECK_LICENCE_EXPIRED = {
    .id = "licence-expired",
    .predicate = "licence expired",
    .run = check_expiry,
    .recheck = recheck_alive,
    .repair = {REPAIR_AMEND_CONTRACT, .amend = renew},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Read the licence's terms in the site file.",
             .always = "grep -E 'expires' papers/site.yaml"},
    .question = QUESTION_LICENCE,
};

const Check CHECK_LICENCE_TOO_SMALL = {
    .id = "licence-too-small",
    .predicate = "licence too small",
    .run = check_size,
    .recheck = recheck_licence_size,
    .repair = {REPAIR_AMEND_CONTRACT, .amend = enlarge},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare the licence with the number of hosts.",
             .always = "grep -E ' nodes' papers/site.yaml"},
    .question = QUESTION_LICENCE,
};
