#include "inspector/checks/counters.h"

#include "inspector/checks/all.h"
#include "inspector/findings/margins.h"
#include "models/base/words.h"

enum { MAX_PER_HOUR, MIN_ERRORS, PEER_FACTOR };

/* ibqueryerrors lists only the ports that have errors, and those are no measure of the usual. */
static bool most_peers_are_known(const Survey *survey, Field field, PortId port)
{
    int balance = 0;
    FOR_EACH_PORT (other, survey->topology, survey->topology->ports[port].node)
        if (other != port && topology_is_cabled(survey->topology, other))
            balance += snapshot_known(survey->snapshot, field, other) ? 1 : -1;
    return balance >= 0;
}

static EndVerdict judge_counter(const Survey *survey, PortId port, Field field, const char *noun,
                                Finding *finding)
{
    const double *limits = finding->rule->limits;
    if (!snapshot_known(survey->snapshot, field, port))
        return (EndVerdict){.excess = NAN};
    uint64_t count = snapshot_number(survey->snapshot, field, port);
    EndVerdict verdict = {.value = (double)count, .limit = limits[MIN_ERRORS]};
    if (verdict.value <= verdict.limit && !finding->margins)
        return verdict;
    double uptime_s = counters_uptime_s(survey, port);
    double peers = most_peers_are_known(survey, field, port)
                       ? counters_peers_median(survey, field, port)
                       : NAN;
    /* A full counter hides the true rate, so no length of time excuses it. */
    if (!field_is_saturated(field, count))
        verdict.limit =
            fmax(verdict.limit, isnan(uptime_s) ? peers * limits[PEER_FACTOR]
                                                : uptime_s / HOUR_S * limits[MAX_PER_HOUR]);
    margins_at_port(finding, survey->layout, port,
                    margin_at_most(noun, verdict.value, verdict.limit));
    verdict.excess = verdict.value / verdict.limit;
    verdict.detail =
        words_intern("has %s %s%s", counters_words(field, count), noun,
                     isnan(uptime_s) ? ", over an unknown time"
                                     : words_intern(" in %s", span_words((int64_t)uptime_s)));
    return verdict;
}

static EndVerdict judge_end(const Survey *survey, PortId port, Finding *finding)
{
    EndVerdict symbols = judge_counter(survey, port, FIELD_SYMBOL_ERRORS, "symbol errors", finding);
    EndVerdict packets = judge_counter(survey, port, FIELD_RCV_ERRORS, "receive errors", finding);
    EndVerdict worse = packets.excess > symbols.excess || isnan(symbols.excess) ? packets : symbols;
    /* One counter can fail a link, and it takes both to pass it. Ethernet has only the second. */
    bool lacks_symbols = isnan(symbols.excess) && !topology_is_ethernet(survey->topology);
    if (!(worse.excess > 1) && (lacks_symbols || isnan(packets.excess)))
        worse.excess = NAN;
    return worse;
}

static void run(const Survey *survey, Finding *finding)
{
    bool symbols = snapshot_has(survey->snapshot, FIELD_SYMBOL_ERRORS);
    counters_judge_links(survey, symbols ? FIELD_SYMBOL_ERRORS : FIELD_RCV_ERRORS, judge_end,
                         finding);
    unsigned full = 0;
    for (PortId port = 0; port < survey->topology->port_count; port++)
        full += field_is_saturated(FIELD_SYMBOL_ERRORS,
                                   snapshot_number(survey->snapshot, FIELD_SYMBOL_ERRORS, port));
    if (full > 0)
        finding_note(finding, "Saturated at 65,535, so the true count is not known: %s.",
                     words_count(full, "symbol-error counter"));
}

const Check CHECK_LINK_ERRORS = {
    .id = "link-errors",
    .noun = "link",
    .predicate = "with many errors",
    .limits = {{"max_per_hour", .least = 0, .most = UNBOUNDED},
               {"min_errors", .least = 0, .most = UNBOUNDED},
               {"peer_factor", .least = 1, .most = UNBOUNDED}},
    .explained_by = {&CHECK_WEAK_LANE, &CHECK_LIGHT_LOSS, &CHECK_OVERHEATING, &CHECK_HIGH_BER,
                     &CHECK_WRONG_FEC},
    .run = run,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_RESEAT_LINK},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "Read the error counters, with ibqueryerrors or in the database, and set them "
                     "against the uptime.",
             .visit = "perfquery -G {guid} {port} | grep -e '^#' -e SymbolError -e PortRcvErrors",
             .section = "PM_INFO"},
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_PLOTS_ERRORS,
};
