/* The three covenants on a share of the links. They count what the inspection's own checks find. */
#include "inspector/covenants/watch.h"

#include "inspector/checks/all.h"
#include "inspector/checks/high_ber.h"
#include "inspector/checks/needs.h"
#include "inspector/score/judgement.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"

#define NEEDS_DESIGN "it takes the design (--design)"

/* So that 1 of 200 is not more than 0.5%. */
static const double ROUNDING = 1e-12;

/* The rules file may switch a rule off for the score, which leaves the covenant as it is. */
static void count_check(const Watch *watch, const Check *check, LinkCount *count)
{
    const Rule rule = {.check = check};
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
    Finding *finding = finding_new(&rule);
    g_ptr_array_add(findings, finding);
    check->run(watch->survey, finding);
    Judgement scope = judgement_apply(watch->survey, findings);
    judgement_clear(&scope);
    count->bad += finding->items->len;
    count->unread += finding->needs ? watch->links : finding->gaps->len;
    if (finding->needs && !count->needs)
        count->needs = words_intern("it takes %s", finding->needs);
    for (unsigned i = 0; count->evidence && i < finding->items->len; i++) {
        const Item *item = finding_item(finding, i);
        sentences_add(count->evidence, "%s: %s", item->subject,
                      item->detail ? item->detail : check->predicate);
    }
}

/* An inspection folds these into one finding for the switch. Here each is a dark link. */
static void list_lost_with_switches(const Survey *survey, Finding *finding)
{
    if (!survey->design)
        return;
    FOR_EACH_VALUE (PortId, port, survey->design->cables)
        if (survey->comparison->cable_fates[port] == FATE_MISSING)
            finding_add_link(finding, survey->design->layout, port)->detail =
                "down, with a switch that is missing";
}

/* As gaps, so that exclusions take theirs out. */
static void list_all(const Survey *survey, Finding *finding)
{
    if (survey->design)
        FOR_EACH_VALUE (PortId, port, survey->design->cables)
            finding_gap(finding, survey->design->layout, port, "");
    FOR_EACH_VALUE (PortId, port, survey->cables)
        if (!survey_is_planned(survey, port))
            finding_gap(finding, survey->layout, port, "");
}

void link_count_clear(LinkCount *count)
{
    g_clear_pointer(&count->evidence, g_ptr_array_unref);
}

void links_recount(Watch *watch)
{
    LinkCount all = {0};
    count_check(watch, &(Check){CHECK_DARK.id, .run = list_all}, &all);
    watch->links = all.unread;

    LinkCount *down = &watch->dark_or_narrow;
    LinkCount *off = &watch->off_design;
    link_count_clear(down);
    link_count_clear(off);
    *down = (LinkCount){.evidence = g_ptr_array_new(),
                        .needs = watch->survey->comparison ? NULL : NEEDS_DESIGN};
    count_check(watch, &CHECK_DARK, down);
    count_check(watch, &(Check){CHECK_DARK.id, .run = list_lost_with_switches}, down);
    *off = *down;
    off->evidence = g_ptr_array_copy(down->evidence, NULL, NULL);
    count_check(watch, &CHECK_MISWIRED, off);
    count_check(watch, &CHECK_EXTRA_CABLE, off);
    off->unread = down->unread; /* all three lack the same links */
    count_check(watch, &CHECK_REDUCED_WIDTH, down);
}

/* Unread links might be good or bad, so a verdict must hold either way. */
static void observe(const Watch *watch, CovenantId id, Moment taken, const LinkCount *count,
                    const char *predicate)
{
    Covenant *covenant = &watch->result->covenants[id];
    double links = (double)watch->links;
    double limit = covenant->terms.limit;
    double allowed = links * ((covenant->is_floor ? 1 - limit : limit) + ROUNDING);
    double share = fmin((double)count->bad / links, 1);
    Observation seen = {{taken, POINT_UNKNOWN, covenant->is_floor ? 1 - share : share, limit},
                        .evidence = count->evidence};
    /* Without these, the links that were seen may be any part of the fabric. */
    bool sized = watch->links > 0 && (watch->survey->comparison || watch->survey->whole);
    if (sized && (double)count->bad > allowed) {
        seen.point.state = POINT_BEYOND;
        seen.summary = words_intern("%s of %s (%.2f%%) %s", words_number(count->bad),
                                    words_count(watch->links, "link"), 100 * share, predicate);
    } else if (sized && (double)(count->bad + count->unread) <= allowed) {
        seen.point.state = POINT_WITHIN;
    } else {
        seen.summary = count->needs ? count->needs
                       : sized ? "too many links were not read, are not in the design, or have "
                                 "counters too young to tell"
                               : "it takes the whole topology, or the design";
    }
    covenant_observe(covenant, &seen);
}

void links_observe(Watch *watch, const Snapshot *snapshot)
{
    const LinkCount unwalked = {.unread = watch->links,
                                .needs = "it takes the topology with link rates"};
    bool walked = snapshot_has(snapshot, FIELD_WHOLE_FABRIC);
    observe(watch, COVENANT_DESIGN_MATCH, snapshot->taken, walked ? &watch->off_design : &unwalked,
            "not as designed");
    observe(watch, COVENANT_DARK_OR_NARROW, snapshot->taken,
            walked && snapshot_has(snapshot, FIELD_WIDTH) ? &watch->dark_or_narrow : &unwalked,
            "dark or at reduced width");

    LinkCount noisy = {.evidence = g_ptr_array_new()};
    if (high_ber_has_ratios(snapshot)) {
        count_check(watch, &CHECK_HIGH_BER, &noisy);
        /* The check knows nothing of links that a partial walk did not reach. */
        noisy.unread += watch->survey->whole ? 0 : watch->off_design.unread;
    } else {
        noisy.unread = watch->links;
        noisy.needs = words_intern("it takes %s", NEEDS_ERROR_RATIOS(watch->survey));
    }
    observe(watch, COVENANT_BIT_ERRORS, snapshot->taken, &noisy, "over the error limit");
    link_count_clear(&noisy);
}
