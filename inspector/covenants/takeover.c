/* The age of the takeover package, day by day. A document's last date says nothing of the days
 * before it, which are a gap unless the site file lists the earlier refreshes. */
#include "inspector/covenants/watch.h"

#include "inspector/survey/lists.h"
#include "models/base/words.h"

/* Of the version that was the newest on `day`; MOMENT_UNKNOWN if none is known. */
static Moment version_on(const Site *site, Document document, Moment day)
{
    Moment last = day_of(site->takeover.updated[document]);
    Moment version = last <= day ? last : MOMENT_UNKNOWN;
    FOR_EACH (const Refresh, refresh, or_empty(site->loan.refreshes))
        if (refresh->document == document && day_of(refresh->date) <= day)
            version = MAX(version, day_of(refresh->date));
    return version;
}

static const char *why_unknown(const Takeover *takeover, Document document)
{
    if (!takeover->declared)
        return "it takes the takeover package's dates, in the site file (--site)";
    if (takeover->updated[document] == MOMENT_UNKNOWN)
        return words_intern("the package has no date for its %s", DOCUMENT_NAMES[document]);
    return "the site file gives only later refreshes; list the earlier ones in "
           "monitoring.takeover_refreshes";
}

static void observe_day(const Site *site, Covenant *covenant, Moment day)
{
    g_autoptr(GPtrArray) evidence = g_ptr_array_new();
    double limit = covenant->terms.limit;
    Observation seen = {{day, POINT_WITHIN, 0, limit}, .evidence = evidence};
    for (Document document = 0; document < DOCUMENT_COUNT; document++) {
        Moment version = version_on(site, document, day);
        if (version == MOMENT_UNKNOWN) {
            seen.point.state = POINT_UNKNOWN;
            seen.summary = why_unknown(&site->takeover, document);
            continue;
        }
        double age = (double)(day - version) / DAY_S;
        seen.point.value = fmax(seen.point.value, age);
        if (age > limit)
            sentences_add(evidence, "%s: last refreshed on %s", DOCUMENT_NAMES[document],
                          moment_date(version));
    }
    if (evidence->len > 0) {
        seen.point.state = POINT_BEYOND;
        seen.summary =
            words_intern("The package is %s old", words_count((uint64_t)seen.point.value, "day"));
    }
    covenant->next_due = seen.point.state == POINT_WITHIN
                             ? day + (Moment)(limit - seen.point.value) * DAY_S
                             : MOMENT_UNKNOWN;
    covenant_observe(covenant, &seen);
}

void takeover_judge(Watch *watch)
{
    Monitoring *result = watch->result;
    const Site *site = &watch->known->papers.site;
    for (Moment day = day_of(result->from); day <= result->to; day += DAY_S)
        observe_day(site, &result->covenants[COVENANT_TAKEOVER], day);
    if (site->takeover.escrowed == ANSWER_NO)
        words_add_once(result->notes, "The takeover package is not in escrow.");
}
