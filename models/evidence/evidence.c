#include "models/evidence/evidence.h"

#include "models/base/words.h"
#include "models/evidence/merge.h"

Evidence *evidence_new(void)
{
    Evidence *evidence = g_new0(Evidence, 1);
    evidence->history = history_new();
    evidence->measurements = measurements_new();
    evidence->probes = g_array_new(FALSE, FALSE, sizeof(Probe));
    evidence->notes = g_ptr_array_new();
    evidence->files = g_array_new(FALSE, FALSE, sizeof(SourceFile));
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    g_clear_pointer(&evidence->latest, snapshot_unref);
    history_free(evidence->history);
    papers_clear(&evidence->papers);
    g_ptr_array_unref(evidence->measurements);
    g_array_unref(evidence->probes);
    g_ptr_array_unref(evidence->notes);
    g_array_unref(evidence->files);
    g_free(evidence);
}

static bool is_recent(const Evidence *evidence, Field field, Moment now)
{
    return evidence->latest && snapshot_has(evidence->latest, field) &&
           now - evidence->field_taken[field] <= (Moment)HISTORY_DAYS * DAY_S;
}

/* A snapshot that is no walk of the fabric is laid over the last one that was. */
static Snapshot *with_earlier_wiring(const Evidence *evidence, Snapshot *snapshot)
{
    if (snapshot_has(snapshot, FIELD_WHOLE_FABRIC) ||
        !is_recent(evidence, FIELD_WHOLE_FABRIC, snapshot->taken))
        return snapshot_ref(snapshot);
    Snapshot *wired = snapshot_copy(snapshot);
    snapshot_merge(wired, evidence->latest,
                   &(MergeOptions){.wiring = true, .fields = FIELD_IS_WIRING});
    return wired;
}

/* Whether what the snapshot does have says that an earlier reading may no longer hold. */
static bool is_outdated(const Snapshot *snapshot, Field field)
{
    if (field == FIELD_SM_STATE || field == FIELD_SM_PRIORITY)
        return snapshot_has(snapshot, FIELD_MANAGERS_LISTED);
    if (field == FIELD_INVALID_LID)
        return snapshot_has(snapshot, FIELD_PORT_LID);
    if (field == FIELD_LINK_ADVICE)
        return snapshot_has(snapshot, FIELD_LINK_STATUS);
    return field == FIELD_ADAPTIVE_ROUTING && snapshot_has(snapshot, FIELD_ACTIVE_ROUTING);
}

static Snapshot *with_earlier_readings(const Evidence *evidence, Snapshot *snapshot)
{
    bool lacking[FIELD_COUNT];
    bool any = false;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        lacking[field] = !is_outdated(snapshot, field) && !snapshot_has(snapshot, field) &&
                         is_recent(evidence, field, snapshot->taken);
        any |= lacking[field];
    }
    if (!any)
        return snapshot_ref(snapshot);
    Snapshot *filled = snapshot_copy(snapshot);
    snapshot_merge(filled, evidence->latest, &(MergeOptions){.fields = lacking});
    return filled;
}

static bool is_too_late(const Evidence *evidence, Moment taken)
{
    const When *until = evidence->until;
    if (until && until->date != MOMENT_UNKNOWN)
        return taken > until->date + (until->date % DAY_S == 0 ? DAY_S - 1 : 0);
    return until && evidence->latest && taken > evidence->first_taken + until->elapsed_s;
}

static Snapshot *without_withheld(const Evidence *evidence, Snapshot *snapshot)
{
    if (!memchr(evidence->withheld, true, sizeof evidence->withheld))
        return snapshot_ref(snapshot);
    Snapshot *less = snapshot_copy(snapshot);
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (evidence->withheld[field])
            snapshot_forget_all(less, field);
    return less;
}

static void count_snapshot(Evidence *evidence, const Snapshot *snapshot)
{
    if (evidence->snapshot_count++ == 0)
        evidence->first_taken = snapshot->taken;
}

void evidence_add(Evidence *evidence, Snapshot *offered)
{
    if (is_too_late(evidence, offered->taken))
        return;
    g_autoptr(Snapshot) snapshot = without_withheld(evidence, offered);
    if (evidence->latest && snapshot->taken < evidence->latest->taken) {
        evidence_note(evidence, "A snapshot (%s) was left out: it came after a newer one.",
                      moment_date(snapshot->taken));
        return;
    }
    if (evidence->tap)
        evidence->tap(snapshot, evidence->tap_context);
    g_autoptr(Snapshot) wired = with_earlier_wiring(evidence, snapshot);
    history_add(evidence->history, wired);
    Snapshot *filled = with_earlier_readings(evidence, wired);
    g_clear_pointer(&evidence->latest, snapshot_unref);
    evidence->latest = filled;
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (snapshot_has(snapshot, field))
            evidence->field_taken[field] = snapshot->taken;
    count_snapshot(evidence, snapshot);
}

void evidence_add_past(Evidence *evidence, Snapshot *offered)
{
    g_autoptr(Snapshot) snapshot = without_withheld(evidence, offered);
    history_add(evidence->history, snapshot);
    count_snapshot(evidence, snapshot);
}

/* No two runs take the very same times. */
static gboolean is_same_run(gconstpointer a, gconstpointer b)
{
    const Measurement *x = a;
    const Measurement *y = b;
    return x->path == y->path && x->collective == y->collective && x->ranks == y->ranks &&
           x->taken == y->taken && x->rows->len == y->rows->len &&
           memcmp(x->rows->data, y->rows->data, x->rows->len * sizeof(MeasuredRow)) == 0;
}

void evidence_add_measurement(Evidence *evidence, const Measurement *measurement)
{
    if (!measurement->modelled &&
        !g_ptr_array_find_with_equal_func(evidence->measurements, measurement, is_same_run, NULL))
        g_ptr_array_add(evidence->measurements, measurement_copy(measurement));
}

void evidence_note(Evidence *evidence, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    words_add_once(evidence->notes, words_intern_va(format, args));
    va_end(args);
}
