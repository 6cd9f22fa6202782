/* How days count: gaps, and the time for which a limit was crossed. */
#include "inspector/covenants/covenant.h"

#include <math.h>

/* A daily collection does not start on the second. */
enum { PUNCTUALITY_S = HOUR_S };

static void add_gap(Covenant *covenant, Moment to)
{
    CovenantGap gap = {covenant->last_read, to,
                       covenant->unread_because ? covenant->unread_because
                                                : "there is no snapshot"};
    g_array_append_val(covenant->gaps, gap);
}

bool covenant_note(Covenant *covenant, MetricPoint point, const char *unread_because)
{
    point.value = point.state == POINT_UNKNOWN ? NAN : point.value;
    g_array_append_val(covenant->series, point);
    if (point.state == POINT_UNKNOWN) {
        covenant->unread_because = unread_because;
        return false;
    }
    bool gap = point.taken - covenant->last_read > covenant->max_gap_s ||
               (!covenant->ever_read && covenant->unread_because);
    if (gap)
        add_gap(covenant, point.taken);
    covenant->last_read = point.taken;
    covenant->ever_read = true;
    covenant->unread_because = NULL;
    return gap;
}

static void trip(const Covenant *covenant, Episode *episode, Moment at)
{
    episode->kind = EPISODE_BREACH;
    episode->tripped = at;
    episode->due = day_of(at + (int64_t)covenant->terms.due_s);
}

Episode *covenant_add_episode(Covenant *covenant, EpisodeKind kind, Moment at)
{
    Episode *episode = g_new(Episode, 1);
    *episode =
        (Episode){.kind = kind, .first_seen = at, .started = at, .evidence = g_ptr_array_new()};
    if (kind == EPISODE_BREACH)
        trip(covenant, episode, at);
    g_ptr_array_add(covenant->episodes, episode);
    return episode;
}

static void prolong(Covenant *covenant, const Observation *seen, bool after_gap)
{
    Moment now = seen->point.taken;
    if (!covenant->open)
        covenant->open = covenant_add_episode(covenant, EPISODE_PENDING, now);
    Episode *episode = covenant->open;
    if (episode->kind == EPISODE_BREACH)
        return;
    if (after_gap)
        episode->started = now;
    episode->summary = seen->summary;
    g_ptr_array_set_size(episode->evidence, 0);
    if (seen->evidence)
        g_ptr_array_extend(episode->evidence, seen->evidence, NULL, NULL);
    if (now - episode->started + PUNCTUALITY_S >= (int64_t)covenant->terms.hold_s)
        trip(covenant, episode, now);
}

/* Whether the open episode, with the gaps in it and beside it, could have lasted long enough. */
static bool may_have_tripped(const Covenant *covenant, Moment now)
{
    return covenant->open_meets_gap &&
           now - covenant->last_within > (int64_t)covenant->terms.hold_s;
}

static void end_episode(Covenant *covenant, Moment now)
{
    Episode *episode = g_steal_pointer(&covenant->open);
    episode->ended = now;
    if (episode->kind == EPISODE_BREACH)
        return;
    episode->kind = may_have_tripped(covenant, now) ? EPISODE_UNPROVEN : EPISODE_REPAIRED;
    episode->started = episode->first_seen;
}

void covenant_observe(Covenant *covenant, const Observation *seen)
{
    bool after_gap = covenant_note(covenant, seen->point, seen->summary);
    covenant->open_meets_gap |= after_gap;
    if (seen->point.state == POINT_BEYOND)
        prolong(covenant, seen, after_gap);
    if (seen->point.state != POINT_WITHIN)
        return;
    if (covenant->open)
        end_episode(covenant, seen->point.taken);
    covenant->last_within = seen->point.taken;
    covenant->open_meets_gap = false;
}

void covenant_need_two_readings(Covenant *covenant)
{
    MetricPoint *lone = NULL;
    FOR_EACH (MetricPoint, point, covenant->series) {
        if (point->state != POINT_UNKNOWN && lone)
            return;
        lone = point->state == POINT_UNKNOWN ? lone : point;
    }
    if (!lone || lone->state == POINT_BEYOND)
        return;
    *lone = (MetricPoint){lone->taken, POINT_UNKNOWN, NAN, lone->limit};
    covenant->ever_read = false;
    covenant->unread_because = "it takes two readings to see a change";
}

void covenant_close(Covenant *covenant, Moment to)
{
    if (covenant->unread_because || day_of(to) - covenant->last_read > covenant->max_gap_s) {
        add_gap(covenant, to);
        covenant->open_meets_gap = true;
    }
    Episode *open = covenant->open;
    if (open && open->kind == EPISODE_PENDING && may_have_tripped(covenant, to)) {
        open->kind = EPISODE_UNPROVEN;
        open->started = open->first_seen;
    } else if (open && open->kind == EPISODE_PENDING) {
        open->tripped = open->started + (int64_t)covenant->terms.hold_s;
    }
    bool doubt = covenant->gaps->len > 0 || covenant_count(covenant, EPISODE_UNPROVEN) > 0;
    covenant->status = covenant_count(covenant, EPISODE_BREACH) > 0 ? COVENANT_BREACHED
                       : !covenant->ever_read                       ? COVENANT_NOT_ASSESSED
                       : doubt                                      ? COVENANT_INCOMPLETE
                                                                    : COVENANT_KEPT;
}

unsigned covenant_count(const Covenant *covenant, EpisodeKind kind)
{
    unsigned count = 0;
    FOR_EACH_POINTER (const Episode, episode, covenant->episodes)
        count += episode->kind == kind;
    return count;
}
