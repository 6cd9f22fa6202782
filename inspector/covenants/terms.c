/* Each covenant's terms, and the words in which a lender would state them. */
#include "inspector/covenants/covenant.h"

#include "models/base/words.h"

const char *const COVENANT_NAMES[] = {"design-match",   "dark-or-narrow",      "bit-errors",
                                      "serial-changes", "configuration-drift", "takeover-age",
                                      "benchmark-run",  "benchmark-result",    NULL};
const char *const COVENANT_STATUS_NAMES[] = {"kept", "incomplete", "not-assessed", "breached",
                                             NULL};

static const char *exact_span(double span_s)
{
    uint64_t whole_s = (uint64_t)span_s;
    return whole_s % DAY_S == 0 ? words_count(whole_s / DAY_S, "day")
                                : words_intern("%g hours", span_s / HOUR_S);
}

static Covenant on_links(const char *title, bool is_floor, CovenantTerms terms, const char *action)
{
    return (Covenant){.title = title,
                      .unit = "share",
                      .is_floor = is_floor,
                      .terms = terms,
                      .action = action,
                      .trigger =
                          words_intern("%s %.10g%% of links%s%s", is_floor ? "below" : "more than",
                                       100 * terms.limit, terms.hold_s > 0 ? " for " : "",
                                       terms.hold_s > 0 ? exact_span(terms.hold_s) : "")};
}

static Covenant described(CovenantId id, const CovenantLimits *limits)
{
    const char *plan = "A remediation plan from the borrower";
    const Covenant covenants[COVENANT_COUNT] = {
        [COVENANT_DESIGN_MATCH] =
            on_links("Links matching design", true, limits->design_match, plan),
        [COVENANT_DARK_OR_NARROW] =
            on_links("Links dark or narrow", false, limits->dark_or_narrow, plan),
        [COVENANT_BIT_ERRORS] = on_links("Links over the error limit", false, limits->bit_errors,
                                         "A watch list, and a report on replacing the optics"),
        [COVENANT_SERIALS] = {.title = "Serial changes",
                              .unit = "serials",
                              .terms = limits->serials,
                              .trigger = "any unreported change of a switch's or an optic's serial",
                              .action = "An update of the collateral schedule"},
        [COVENANT_DRIFT] = {.title = "Configuration drift",
                            .unit = "changes",
                            .trigger = "any change outside an approved change window",
                            .action = "An explanation from the borrower"},
        [COVENANT_TAKEOVER] = {.title = "Takeover package age",
                               .unit = "days",
                               .terms = limits->takeover,
                               .trigger = words_intern("older than %s",
                                                       exact_span(limits->takeover.limit * DAY_S)),
                               .action = "A refreshed package, in escrow"},
        [COVENANT_RUN] = {.title = "Benchmark run on time",
                          .unit = "days",
                          .terms = limits->run,
                          .trigger = words_intern(
                              "no full-cluster run for %s, or within %s of a passive trigger",
                              words_count((uint64_t)limits->run_every_months, "month"),
                              exact_span(limits->run_after_trigger_s)),
                          .action = "A full-cluster all-reduce, with its dated log"},
        [COVENANT_RESULT] = {.title = "Benchmark result",
                             .unit = "share",
                             .is_floor = true,
                             .terms = limits->result,
                             .trigger = words_intern("below %.10g%% of design",
                                                     100 * limits->result.limit),
                             .action = "A review by the lender"},
    };
    return covenants[id];
}

static void episode_free(gpointer episode)
{
    g_ptr_array_unref(((Episode *)episode)->evidence);
    g_free(episode);
}

void covenant_open(Covenant *covenant, CovenantId id, const CovenantLimits *limits, Moment from)
{
    *covenant = described(id, limits);
    covenant->name = COVENANT_NAMES[id];
    /* Papers speak for each day, and a result stands until the next. */
    covenant->max_gap_s = id == COVENANT_RESULT     ? INT64_MAX
                          : id >= COVENANT_TAKEOVER ? DAY_S
                                                    : (int64_t)limits->max_gap_s;
    covenant->series = g_array_new(FALSE, FALSE, sizeof(MetricPoint));
    covenant->gaps = g_array_new(FALSE, FALSE, sizeof(CovenantGap));
    covenant->episodes = g_ptr_array_new_with_free_func(episode_free);
    covenant->last_read = covenant->last_within = from;
}

void covenant_clear(Covenant *covenant)
{
    g_array_unref(covenant->series);
    g_array_unref(covenant->gaps);
    g_ptr_array_unref(covenant->episodes);
}
