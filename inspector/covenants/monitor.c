#include "inspector/covenants/watch.h"

#include "inspector/covenants/monitor.h"
#include "inspector/survey/lists.h"
#include "models/base/error.h"
#include "models/base/words.h"

enum { LONGEST_YEARS = 30 };

static GArray *shared(GArray *array)
{
    return array ? g_array_ref(array) : NULL;
}

Watch *watch_new(const Evidence *known, const Rules *rules, Moment until)
{
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){.known = known,
                     .alltoall_share = NAN,
                     .rules = rules,
                     .until = until,
                     .evidence = evidence_new(),
                     .memory = memory_new(),
                     .serials = serials_new(&known->papers),
                     .drift = drift_new()};
    const Papers *papers = &known->papers;
    /* Of the inspector's judgement only the scope holds: a waiver sets aside points, not terms. */
    watch->evidence->papers =
        (Papers){.design = papers->design ? snapshot_ref(papers->design) : NULL,
                 .design_as_built = papers->design_as_built,
                 .pins = shared(papers->pins),
                 .site = {.platform = papers->site.platform,
                          .claims = papers->site.claims,
                          .exclusions = shared(papers->site.exclusions)},
                 .platform = papers->platform};
    FOR_EACH_POINTER (const Measurement, log, known->measurements)
        evidence_add_measurement(watch->evidence, log);
    return watch;
}

void watch_free(Watch *watch)
{
    g_clear_pointer(&watch->result, monitoring_free);
    g_clear_pointer(&watch->survey, survey_free);
    link_count_clear(&watch->off_design);
    link_count_clear(&watch->dark_or_narrow);
    serials_free(watch->serials);
    drift_free(watch->drift);
    memory_free(watch->memory);
    evidence_free(watch->evidence);
    g_free(watch);
}

static Monitoring *monitoring_new(const Watch *watch, Moment first)
{
    Monitoring *result = g_new(Monitoring, 1);
    *result = (Monitoring){.rules = watch->rules,
                           .simulated = watch->known->simulated,
                           .from = watch_loan(watch)->from ? watch_loan(watch)->from : first,
                           .design = {.busbw_GBps = NAN},
                           .modelled = g_array_new(FALSE, FALSE, sizeof(MetricPoint)),
                           .warnings = g_array_new(FALSE, FALSE, sizeof(BandwidthWarning)),
                           .notes = g_ptr_array_copy(watch->known->notes, NULL, NULL)};
    for (CovenantId id = 0; id < COVENANT_COUNT; id++)
        covenant_open(&result->covenants[id], id, &watch->rules->covenants, result->from);
    return result;
}

static bool same_column(const Snapshot *a, const Snapshot *b, Field field)
{
    for (size_t row = 0, rows = snapshot_rows(a, field); row < rows; row++)
        if (snapshot_known(a, field, row) != snapshot_known(b, field, row) ||
            snapshot_number(a, field, row) != snapshot_number(b, field, row))
            return false;
    return true;
}

/* Whether the cabling checks and the bandwidth model would make the same of both. */
static bool same_wiring(const Snapshot *a, const Snapshot *b)
{
    static const Field WIRING[] = {
        FIELD_WHOLE_FABRIC,     FIELD_WIDTH,          FIELD_SPEED,
        FIELD_LOGICAL_STATE,    FIELD_STRAY_PLANES,   FIELD_MEDIUM,
        FIELD_ROUTING_ENGINES,  FIELD_ACTIVE_ROUTING, FIELD_ADAPTIVE_ROUTING,
        FIELD_FORWARDING_TABLE, FIELD_SWITCH_LID,     FIELD_PORT_LID};
    bool same = a && a->topology == b->topology;
    for (size_t i = 0; same && i < G_N_ELEMENTS(WIRING); i++)
        same = same_column(a, b, WIRING[i]);
    return same;
}

static void follow_wiring(Watch *watch, Snapshot *snapshot)
{
    Evidence *evidence = watch->evidence;
    g_autoptr(Snapshot) last = evidence->latest ? snapshot_ref(evidence->latest) : NULL;
    evidence_add(evidence, snapshot);
    if (same_wiring(last, evidence->latest)) {
        watch->survey->snapshot = evidence->latest;
        return;
    }
    g_clear_pointer(&watch->survey, survey_free);
    watch->survey = survey_new(evidence, watch->rules);
    if (watch->survey->misfit)
        words_add_once(
            watch->result->notes,
            "On some days the design did not seem to be this fabric's, and was set aside.");
    links_recount(watch);
    bandwidth_remodel(watch);
}

void watch_add(Snapshot *snapshot, void *context)
{
    Watch *watch = context;
    Moment taken = snapshot->taken;
    watch->undated += taken == MOMENT_UNKNOWN;
    if (taken == MOMENT_UNKNOWN || taken < watch_loan(watch)->from ||
        (watch->until && day_of(taken) > watch->until))
        return;
    if (!watch->result)
        watch->result = monitoring_new(watch, taken);
    watch->result->snapshots++;
    watch->result->to = taken;
    follow_wiring(watch, snapshot);
    links_observe(watch, snapshot);
    bandwidth_observe(watch, snapshot);
    memory_turn_to(watch->memory, snapshot->topology);
    serials_observe(watch, snapshot);
    drift_observe(watch, snapshot);
}

static Moment period_end(const Watch *watch)
{
    Moment end = MAX(watch->result->to, watch->until);
    for (unsigned i = 0; !watch->until && i < watch->known->measurements->len; i++)
        end = MAX(end, ((const Measurement *)watch->known->measurements->pdata[i])->taken);
    return end;
}

static void explain_empty_period(const Watch *watch, GError **error)
{
    const Evidence *known = watch->known;
    if (!known->latest || known->latest->taken == MOMENT_UNKNOWN)
        error_set(error, "covenants are judged over time, and these files hold no dated recording "
                         "of a fabric: `ibtwin collect` keeps one in a trace");
    else
        error_set(error, "no snapshot is from the days to judge (%s to %s): the last is of %s",
                  watch_loan(watch)->from ? moment_date(watch_loan(watch)->from) : "the first",
                  watch->until ? moment_date(watch->until) : "the last",
                  moment_date(known->latest->taken));
}

Monitoring *watch_finish(Watch *watch, GError **error)
{
    Monitoring *result = watch->result;
    if (!result) {
        explain_empty_period(watch, error);
        return NULL;
    }
    result->to = period_end(watch);
    if (result->to - result->from > (Moment)LONGEST_YEARS * YEAR_S) {
        error_set(error, "the days to judge, %s to %s, are past the limit of %d years",
                  moment_date(result->from), moment_date(result->to), LONGEST_YEARS);
        return NULL;
    }
    serials_finish(watch);
    drift_finish(watch);
    takeover_judge(watch);
    benchmark_judge(watch);
    for (CovenantId id = 0; id < COVENANT_COUNT; id++)
        covenant_close(&result->covenants[id], result->to);
    const Site *site = &watch->known->papers.site;
    if (watch->undated > 0)
        sentences_add_once(result->notes, "Left out for want of a date: %s.",
                           words_count(watch->undated, "snapshot"));
    if (length_of(site->waivers) > 0)
        words_add_once(result->notes, "The site file's waivers do not apply to covenants.");
    FOR_EACH (const Exclusion, exclusion, or_empty(site->exclusions))
        sentences_add_once(result->notes, "Out of scope by the site file: %s.", exclusion->devices);
    return g_steal_pointer(&watch->result);
}
