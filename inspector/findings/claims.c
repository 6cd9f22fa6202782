#include "inspector/findings/claims.h"

#include "inspector/findings/check.h"
#include "models/base/tally.h"
#include "models/base/words.h"
#include "models/fabric/graph.h"

const char *const CLAIM_STATUS_NAMES[] = {"confirmed", "not-met", "explained", "not-verified"};

/* Claims are rounded figures: 1.67:1 for 40 hosts on 24 uplinks. */
static const double RATIO_ROUNDING = 0.005;
static const double BISECTION_ROUNDING_TBPS = 0.05;

/* The findings that take links away from a fabric, or put them elsewhere. */
typedef struct {
    const char *rules; /* in words; NULL if there are none */
    double links;      /* the most that they can have cost */
} Damage;

typedef struct {
    const Survey *survey;
    const Comparison *design; /* NULL unless it covers the whole fabric, but for a few trunks */
    Damage damage;
} ClaimContext;

static Damage damage_of(const GPtrArray *findings)
{
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    double links = 0;
    FOR_EACH_POINTER (const Finding, finding, findings) {
        const Check *check = finding->rule->check;
        if (finding->items->len == 0 || !check->links_lost)
            continue;
        g_ptr_array_add(rules, (gpointer)check->id);
        FOR_EACH (const Item, item, finding->items)
            links += check->links_lost(item);
    }
    return (Damage){rules->len ? words_list(rules, rules->len) : NULL, links};
}

static void leave_open(Claim *claim, const char *why)
{
    claim->status = CLAIM_NOT_VERIFIED;
    claim->remark = why;
}

/* One cause, one finding: a miss is the claim's own fault only if no repair would meet it. */
static void judge_miss(const ClaimContext *context, Claim *claim, bool design_meets,
                       bool damage_may_do)
{
    const char *rules = context->damage.rules;
    unsigned strays = context->design ? context->design->uncovered_cables : 0;
    bool trusted = context->design && !strays && !context->survey->evidence->papers.design_as_built;
    claim->status = CLAIM_NOT_MET;
    if (design_meets && rules) {
        claim->status = CLAIM_EXPLAINED;
        claim->remark = words_intern("the design meets it; see %s", rules);
    } else if (design_meets && strays) { /* one can make a core pass for a spine */
        leave_open(claim,
                   words_intern("the design meets it, and does not cover %s between switches",
                                words_count(strays, "cable")));
    } else if (!trusted && rules && damage_may_do) {
        leave_open(claim,
                   words_intern("without the whole design, %s may be the only cause", rules));
    } else if (trusted && !design_meets) {
        claim->remark = "the design does not meet it either";
    }
}

static void verify_tiers(const ClaimContext *context, Claim *claim)
{
    unsigned tiers = context->survey->layout->tiers;
    claim->found_value = tiers;
    claim->found = words_count(tiers, "tier");
    if (tiers != claim->claimed_value)
        judge_miss(context, claim,
                   context->design && context->design->layout->tiers == claim->claimed_value,
                   false);
}

static double worst_ratio(Oversubscription measured)
{
    return fmax(measured.overall, measured.worst);
}

static void verify_oversubscription(const ClaimContext *context, Claim *claim)
{
    const Comparison *design = context->design;
    Oversubscription measured = context->survey->oversubscription;
    double most = claim->claimed_value * (1 + RATIO_ROUNDING);
    claim->found_value = worst_ratio(measured);
    if (isnan(claim->found_value)) {
        leave_open(claim, "no leaf has both hosts and uplinks");
        return;
    }
    claim->found = words_intern("%s at worst", oversubscription_words(claim->found_value));
    if (claim->found_value > most)
        judge_miss(
            context, claim,
            design && worst_ratio(oversubscription_measure(design->design, design->layout)) <= most,
            measured.overall <= most);
}

static double usual_link_gbps(const Survey *survey)
{
    g_autoptr(Tally) tally = tally_new();
    FOR_EACH_VALUE (PortId, port, survey->cables)
        tally_add(tally, (uint64_t)ceil(snapshot_link_gbps(survey->snapshot, port)));
    return (double)tally_close(tally).value;
}

static void verify_bisection(const ClaimContext *context, Claim *claim)
{
    const Comparison *design = context->design;
    double least = claim->claimed_value - BISECTION_ROUNDING_TBPS;
    double found = claim->found_value = context->survey->bisection.Tbps;
    if (isnan(found)) {
        leave_open(claim, "it needs the hosts, and the rate of every link");
        return;
    }
    claim->found = bisection_words(found);
    if (found >= least)
        return;
    double link_gbps = usual_link_gbps(context->survey);
    double designed =
        design ? bisection_measure(design->design, design->layout, link_gbps).Tbps : NAN;
    judge_miss(context, claim, designed >= least,
               found + context->damage.links * link_gbps / 1000 >= least);
    bool nonblocking = worst_ratio(context->survey->oversubscription) <= 1 + RATIO_ROUNDING;
    if (claim->status == CLAIM_NOT_MET && nonblocking &&
        fabs(2 * fmax(found, designed) - claim->claimed_value) <= BISECTION_ROUNDING_TBPS)
        claim->remark = "the claim seems to add both directions together";
}

static void verify_rails(const ClaimContext *context, Claim *claim)
{
    const Layout *layout = context->survey->layout;
    if (layout->units == 0 || layout->rails < 2) {
        leave_open(claim, "no host has several adapters under its name");
        return;
    }
    claim->found_value = layout->rail_optimized;
    claim->found = layout->rail_optimized ? "a leaf for each rail" : "rails share leaves";
    if (!layout->rail_optimized)
        judge_miss(context, claim, context->design && context->design->layout->rail_optimized,
                   false);
}

static bool has_aggregation_node(const Topology *topology, NodeId node)
{
    FOR_EACH_PORT (port, topology, node)
        if (topology->ports[port].peer != NO_ID && !topology_is_cabled(topology, port))
            return true;
    return false;
}

/* No cable can spoil this one. Only a source that read NodeInfo is sure to list such nodes. */
static void verify_sharp(const ClaimContext *context, Claim *claim)
{
    const Survey *survey = context->survey;
    unsigned able = 0;
    bool walked = false;
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        if (survey->topology->nodes[node].kind == NODE_SWITCH) {
            able += has_aggregation_node(survey->topology, node);
            walked |= survey->topology->nodes[node].vendor_id != 0;
        }
    if (able == 0 && !walked && !topology_is_ethernet(survey->topology)) {
        leave_open(claim, "this source may leave aggregation nodes out; ibnetdiscover does not");
        return;
    }
    claim->found_value = (double)able / survey->census.switches;
    claim->found = words_intern("an aggregation node on %s of %s", words_number(able),
                                words_count(survey->census.switches, "switch"));
    if (able < survey->census.switches)
        claim->status = CLAIM_NOT_MET;
    else
        claim->remark = "whether jobs use them does not show in the fabric";
}

static bool design_is_all_but_whole(const Survey *survey)
{
    if (!survey->comparison)
        return false;
    FOR_EACH_VALUE (PortId, port, survey->cables)
        if (!survey_is_planned(survey, port) && !topology_is_trunk(survey->topology, port))
            return false;
    return survey->comparison->uncovered_cables == 0 || survey_trunks_are_planned(survey);
}

GArray *claims_verify(const Survey *survey, const GPtrArray *findings)
{
    const Claims *made = &survey->evidence->papers.site.claims;
    const struct {
        const char *key;
        const char *name;
        double value; /* 0 if it is not claimed */
        const char *words;
        void (*verify)(const ClaimContext *context, Claim *claim);
    } rows[] = {
        {"tiers", "tiers", made->tiers, words_number(made->tiers), verify_tiers},
        {"oversubscription", "oversubscription", made->oversubscription,
         oversubscription_words(made->oversubscription), verify_oversubscription},
        {"bisection_Tbps", "bisection", made->bisection_Tbps, bisection_words(made->bisection_Tbps),
         verify_bisection},
        {"rail_optimized", "rail-optimized", made->rail_optimized == ANSWER_YES, "yes",
         verify_rails},
        {"sharp", "SHARP", made->sharp == ANSWER_YES, "yes", verify_sharp},
    };
    bool covered = design_is_all_but_whole(survey);
    const ClaimContext context = {survey, covered ? survey->comparison : NULL, damage_of(findings)};
    GArray *claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (rows[i].value == 0)
            continue;
        Claim claim = {rows[i].key,
                       rows[i].name,
                       CLAIM_CONFIRMED,
                       rows[i].words,
                       .claimed_value = rows[i].value,
                       .found_value = NAN};
        if (survey->whole)
            rows[i].verify(&context, &claim);
        else
            leave_open(&claim, "only part of the fabric was read");
        g_array_append_val(claims, claim);
    }
    return claims;
}
