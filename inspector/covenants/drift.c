/* Changes of configuration, against the approved change windows. */
#include "inspector/covenants/watch.h"

#include "inspector/diff/diff.h"
#include "inspector/score/judgement.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"
#include "models/fabric/applies.h"
#include "models/fabric/labels.h"
#include "models/link/fec.h"

/* What somebody sets. Which manager leads, and which engine it fell back on, follow from failures.
 */
static const struct {
    Field field;
    Applies applies;
    const char *words;
} SETTINGS[] = {
    {FIELD_ROUTING_ENGINES, ON_INFINIBAND, "routing engine"},
    {FIELD_CONFIGURED_SM_PRIORITY, ON_INFINIBAND, "configured manager priority"},
    {FIELD_CONFIGURED_LMC, ON_INFINIBAND, "LMC"},
    {FIELD_CONFIGURED_SL_TO_VL, ON_INFINIBAND, "configured SL-to-VL map"},
    {FIELD_PARTITIONS, ON_INFINIBAND, "partitions"},
    {FIELD_FIRMWARE, ON_ANY_FABRIC, "firmware"},
    {FIELD_SL_TO_VL, ON_INFINIBAND, "SL-to-VL map"},
    {FIELD_SM_PRIORITY, ON_INFINIBAND, "manager priority"},
    {FIELD_ADAPTIVE_ROUTING, ON_ANY_FABRIC, "adaptive routing"},
    {FIELD_FEC, ON_ANY_FABRIC, "FEC"},
    {FIELD_MTU_BYTES, ON_INFINIBAND, "MTU"},
    {FIELD_PKEYS, ON_INFINIBAND, "partition keys"},
    {FIELD_FRAME_BYTES, ON_ETHERNET, "MTU"},
    {FIELD_CONFIGURED_FEC, ON_ETHERNET, "configured FEC"},
    {FIELD_TRUSTS_DSCP, ON_ETHERNET, "trust in DSCP"},
    {FIELD_DSCP_MAP, ON_ETHERNET, "DSCP map"},
    {FIELD_PFC_PRIORITIES, ON_ETHERNET, "PFC priorities"},
    {FIELD_HEADROOM_BYTES, ON_ETHERNET, "headroom"},
    {FIELD_ECN_PRIORITIES, ON_ETHERNET, "ECN priorities"},
    {FIELD_ECN_MIN_BYTES, ON_ETHERNET, "lower ECN threshold"},
    {FIELD_ECN_MAX_BYTES, ON_ETHERNET, "upper ECN threshold"},
    {FIELD_WATCHDOG_MS, ON_ETHERNET, "PFC watchdog"},
    {FIELD_HASH_SEED, ON_ETHERNET, "ECMP seed"},
    {FIELD_TRAFFIC_CLASS, ON_ETHERNET, "traffic class"},
    {FIELD_GID_INDEX, ON_ETHERNET, "GID index"},
    {FIELD_DCQCN_PRIORITIES, ON_ETHERNET, "DCQCN priorities"},
};

enum { SETTING_COUNT = G_N_ELEMENTS(SETTINGS) };

/* A setting that was changed with no approval, and has not been put back. */
typedef struct {
    Cell approved;
    Episode *episode;
} UnapprovedChange;

struct DriftWatch {
    GHashTable *unapproved;  /* a Memo to its UnapprovedChange */
    GHashTable *outstanding; /* an Episode to how many of its changes have not been put back */
    bool ever_read[SETTING_COUNT];
    LinkProtocol protocol;
    unsigned approved;
    Episode *newest[EPISODE_UNPROVEN + 1]; /* of this snapshot, by kind; or NULL */
};

DriftWatch *drift_new(void)
{
    DriftWatch *drift = g_new0(DriftWatch, 1);
    drift->unapproved = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    drift->outstanding = g_hash_table_new(NULL, NULL);
    return drift;
}

void drift_free(DriftWatch *drift)
{
    g_hash_table_unref(drift->unapproved);
    g_hash_table_unref(drift->outstanding);
    g_free(drift);
}

static const char *value_words(Field field, Cell cell)
{
    if ((field == FIELD_FEC || field == FIELD_CONFIGURED_FEC) && fec_code(cell.number))
        return fec_code(cell.number)->name;
    if (!diff_is_text(field))
        return words_number(cell.number);
    g_autofree char *line = g_strdelimit(g_strchomp(g_strdup(cell.text)), "\n", ';');
    return words_keep(line);
}

typedef enum { OUTSIDE_WINDOWS, PERHAPS_IN_WINDOW, IN_WINDOW } Approval;

/* A change was made some time between two readings. If they are no gap apart, the borrower has the
 * benefit of the doubt. `device` is NULL for the subnet. */
static Approval approval(const Watch *watch, const char *device, Moment before, Moment now)
{
    Approval best = OUTSIDE_WINDOWS;
    FOR_EACH (const ChangeWindow, window, or_empty(watch_loan(watch)->change_windows)) {
        if (window->to < before || window->from > now ||
            (window->devices && !(device && judgement_matches_device(window->devices, device))))
            continue;
        int64_t outside_s = MAX(window->from - before, 0) + MAX(now - window->to, 0);
        best = MAX(best, (double)outside_s > watch->rules->covenants.max_gap_s ? PERHAPS_IN_WINDOW
                                                                               : IN_WINDOW);
    }
    return best;
}

static bool is_business_day(const LoanRecord *loan, Moment day)
{
    FOR_EACH_VALUE (Moment, holiday, or_empty(loan->holidays))
        if (day_of(holiday) == day)
            return false;
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(day);
    return !date || g_date_time_get_day_of_week(date) <= G_DATE_FRIDAY;
}

static Episode *episode_for(Watch *watch, EpisodeKind kind, Moment now)
{
    Episode **episode = &watch->drift->newest[kind];
    if (*episode)
        return *episode;
    *episode = covenant_add_episode(&watch->result->covenants[COVENANT_DRIFT], kind, now);
    for (unsigned left = (unsigned)watch->rules->covenants.drift_business_days;
         kind == EPISODE_BREACH && left > 0;) {
        (*episode)->due += DAY_S;
        left -= is_business_day(watch_loan(watch), (*episode)->due);
    }
    return *episode;
}

static void count_outstanding(DriftWatch *drift, Episode *episode, int more, Moment now)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(drift->outstanding, episode)) + more;
    g_hash_table_insert(drift->outstanding, episode, GINT_TO_POINTER(count));
    episode->ended = count == 0 ? now : MOMENT_UNKNOWN;
    episode->ending = count == 0 ? "put back, or changed again" : NULL;
}

static void judge_change(Watch *watch, const Snapshot *snapshot, size_t setting, uint32_t row,
                         const Memo *memo)
{
    DriftWatch *drift = watch->drift;
    const Topology *topology = snapshot->topology;
    Field field = SETTINGS[setting].field;
    Scope scope = FIELDS[field].scope;
    const char *device =
        scope == SCOPE_FABRIC
            ? NULL
            : topology_node_label(topology, scope == SCOPE_PORT ? topology->ports[row].node : row);
    if (device && watch_excludes(watch, device))
        return;
    Cell value = snapshot->columns[field].cells[row];
    const UnapprovedChange *earlier = g_hash_table_lookup(drift->unapproved, memo);
    UnapprovedChange change = {.approved = earlier ? earlier->approved : memo->value};
    if (earlier)
        count_outstanding(drift, earlier->episode, -1, snapshot->taken);
    g_hash_table_remove(drift->unapproved, memo);
    if (diff_is_same(field, change.approved, value))
        return;
    Approval verdict = approval(watch, device, memo->seen, snapshot->taken);
    drift->approved += verdict == IN_WINDOW;
    if (verdict == IN_WINDOW)
        return;
    bool proven = verdict == OUTSIDE_WINDOWS;
    Episode *episode = change.episode =
        episode_for(watch, proven ? EPISODE_BREACH : EPISODE_UNPROVEN, snapshot->taken);
    sentences_add(episode->evidence, "%s: %s %s, which was %s on %s",
                  scope == SCOPE_PORT ? topology_port_label(topology, row)
                  : device            ? device
                                      : "the subnet",
                  SETTINGS[setting].words, value_words(field, value),
                  value_words(field, memo->value), moment_date(memo->seen));
    episode->summary =
        words_intern("%s changed %s", words_count(episode->evidence->len, "setting"),
                     proven ? "outside any approved window"
                            : "in a gap that an approved window covers only in part");
    g_hash_table_insert(drift->unapproved, (gpointer)memo, g_memdup2(&change, sizeof change));
    count_outstanding(drift, episode, 1, snapshot->taken);
}

/* An InfiniBand port has no settings until it is active, and any port takes another FEC at another
 * rate by itself. */
static void judge_setting(Watch *watch, const Snapshot *snapshot, size_t setting)
{
    Field field = SETTINGS[setting].field;
    bool of_ports = FIELDS[field].scope == SCOPE_PORT && SETTINGS[setting].applies != ON_ETHERNET;
    for (size_t row = 0, rows = snapshot_rows(snapshot, field); row < rows; row++) {
        if (!snapshot_known(snapshot, field, row) ||
            (of_ports && snapshot->topology->ports[row].state == LINK_DOWN) ||
            (of_ports && snapshot->topology->ports[row].peer != NO_ID &&
             !snapshot_carries_data(snapshot, row)))
            continue;
        watch->drift->ever_read[setting] = true;
        Memo *memo = memory_memo(watch->memory, field, row);
        Memo now = {snapshot->columns[field].cells[row], snapshot->taken,
                    field == FIELD_FEC ? snapshot_link_number(snapshot, FIELD_SPEED, row) : 0};
        if (memo->seen && memo->context == now.context &&
            !diff_is_same(field, memo->value, now.value))
            judge_change(watch, snapshot, setting, row, memo);
        *memo = now;
    }
}

void drift_observe(Watch *watch, const Snapshot *snapshot)
{
    watch->drift->protocol = snapshot->topology->protocol;
    Episode **newest = watch->drift->newest;
    newest[EPISODE_BREACH] = newest[EPISODE_UNPROVEN] = NULL;
    for (size_t setting = 0; setting < SETTING_COUNT; setting++)
        judge_setting(watch, snapshot, setting);
    unsigned changes = newest[EPISODE_BREACH] ? newest[EPISODE_BREACH]->evidence->len : 0;
    PointState state = changes > 0                                     ? POINT_BEYOND
                       : watch_covers(watch, snapshot, FIELD_FIRMWARE) ? POINT_WITHIN
                                                                       : POINT_UNKNOWN;
    covenant_note(&watch->result->covenants[COVENANT_DRIFT],
                  (MetricPoint){snapshot->taken, state, changes, 0},
                  "too few switches' firmware versions were read");
}

static void apply_explanation(Watch *watch, const DriftExplanation *explanation)
{
    if (day_of(explanation->given) > watch->result->to)
        return;
    bool fits = false;
    FOR_EACH_POINTER (Episode, episode, watch->result->covenants[COVENANT_DRIFT].episodes) {
        if (day_of(episode->started) != day_of(explanation->seen))
            continue;
        fits = true;
        if (episode->ended && episode->ended < explanation->given)
            continue;
        episode->ended = MAX(explanation->given, episode->started);
        episode->ending = words_intern("explained: %s", explanation->reason);
    }
    if (!fits)
        sentences_add_once(watch->result->notes,
                           "The site file explains a change seen on %s, and none was.",
                           moment_date(explanation->seen));
}

void drift_finish(Watch *watch)
{
    covenant_need_two_readings(&watch->result->covenants[COVENANT_DRIFT]);
    FOR_EACH (const DriftExplanation, explanation, or_empty(watch_loan(watch)->explanations))
        apply_explanation(watch, explanation);
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    bool any_read = false;
    for (size_t setting = 0; setting < SETTING_COUNT; setting++) {
        any_read |= watch->drift->ever_read[setting];
        if (!watch->drift->ever_read[setting] &&
            applies_to(SETTINGS[setting].applies, watch->drift->protocol))
            g_ptr_array_add(unread, (gpointer)SETTINGS[setting].words);
    }
    if (unread->len > 0 && any_read)
        sentences_add_once(watch->result->notes,
                           "Not in the evidence, so not watched for drift: %s.",
                           words_list(unread, SETTING_COUNT));
    if (watch->drift->approved > 0)
        sentences_add_once(watch->result->notes, "%s changed in approved windows.",
                           words_count(watch->drift->approved, "setting"));
}
