#include "tests/support/format_1.h"

static GString *listing;

void list(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    listing = listing ? listing : g_string_new(NULL);
    g_string_append_printf(listing, "%s\n", words_intern_va(format, args));
    va_end(args);
}

const char *format_1_path(const char *name)
{
    return words_intern("%s/format-1/%s", g_getenv("IBTWIN_FIXTURES"), name);
}

const char *or_none(const char *text)
{
    return text ? text : "(none)";
}

const char *all_of(const GPtrArray *texts)
{
    return texts ? words_list(texts, texts->len) : "(none)";
}

static const char *answer(Answer given)
{
    return given == ANSWER_YES ? "yes" : given == ANSWER_NO ? "no" : "unknown";
}

void assert_listed_as(const char *name)
{
    g_autoptr(TextFile) expected = text_file_open(format_1_path(name), NULL);
    g_autoptr(TextFile) actual = text_of(listing->str);
    g_string_truncate(listing, 0);
    REQUIRE(expected);
    for (unsigned i = 0; i < MIN(expected->line_count, actual->line_count); i++)
        assert_string_equal(actual->lines[i], expected->lines[i]);
    assert_int_equal(actual->line_count, expected->line_count);
}

static void list_loan(const LoanRecord *loan)
{
    list("monitored from %s", moment_iso8601(loan->from));
    FOR_EACH_OF (ChangeWindow, it, loan->change_windows)
        list("window %s to %s: %s: %s", moment_iso8601(it->from), moment_iso8601(it->to),
             or_none(it->devices), or_none(it->reason));
    FOR_EACH_OF (SerialReport, it, loan->serial_reports)
        list("serial %s for %s, %s", it->serial, or_none(it->replaces),
             moment_iso8601(it->reported));
    FOR_EACH_OF (DriftExplanation, it, loan->explanations)
        list("seen %s, explained %s: %s", moment_iso8601(it->seen), moment_iso8601(it->given),
             it->reason);
    FOR_EACH_OF (Refresh, it, loan->refreshes)
        list("refreshed %s %s", DOCUMENT_NAMES[it->document], moment_iso8601(it->date));
    FOR_EACH_OF (Moment, it, loan->holidays)
        list("holiday %s", moment_iso8601(*it));
}

void list_bandwidth(const BandwidthClaim *claims, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        list("all-reduce on %u GPUs: %g GB/s", claims[i].gpus, claims[i].busbw_GBps);
}

void list_site(const Site *site)
{
    const Claims *claims = &site->claims;
    const Licence *licence = &site->licence;
    list("site %s, platform %s", or_none(site->name), or_none(site->platform));
    list_bandwidth(claims->bandwidth, claims->bandwidth_count);
    list("claims %u tiers, %g:1, %g Tb/s, rails %s, SHARP %s, routing %s, master %s", claims->tiers,
         claims->oversubscription, claims->bisection_Tbps, answer(claims->rail_optimized),
         answer(claims->sharp), or_none(claims->routing), or_none(claims->master));
    list("licence %d: '%s' of '%s', assignable %s, support %s, until %s, for %s", licence->declared,
         licence->product, licence->holder, answer(licence->assignable),
         answer(licence->support_assignable),
         licence->expires == LICENCE_PERPETUAL ? "never" : moment_iso8601(licence->expires),
         licence->nodes == LICENCE_UNLIMITED ? "unlimited" : words_number(licence->nodes));
    list("takeover %d, escrowed %s", site->takeover.declared, answer(site->takeover.escrowed));
    for (Document document = 0; document <= DOCUMENT_RUNBOOKS; document++)
        list("updated %s %s", DOCUMENT_NAMES[document],
             moment_iso8601(site->takeover.updated[document]));
    list("closing at %g of design", site->closing.bandwidth_share);
    for (unsigned i = 0; i < length_of(site->closing.rules); i++)
        list("closing fixes %s", g_array_index(site->closing.rules, const char *, i));
    list_loan(&site->loan);
    FOR_EACH_OF (Exclusion, it, site->exclusions)
        list("excluded %s: %s", it->devices, it->reason);
    FOR_EACH_OF (Waiver, it, site->waivers)
        list("waived %s at %s by %s until %s: %s", it->rule, or_none(it->subject), it->author,
             moment_iso8601(it->expires), it->reason);
    FOR_EACH_OF (ManualFinding, it, site->manual_findings)
        list("finding %s (%s) by %s: %s, %s, %u", it->title, or_none(it->detail), it->author,
             LAYER_NAMES[it->layer], SEVERITY_NAMES[it->severity], it->points);
}
