#include "scenarios/scenario/traffic_counters.h"

#include "scenarios/scenario/scenario.h"

/* The length of a PortXmitWait tick is the device's own choice. This is an assumption. */
static const double WAIT_TICK_S = 4e-9;

enum { WORD_BYTES = 4 };

void traffic_counters_count(TwinState *state, const Match *match, const TimedRun *timed_run)
{
    for (PortId seen = 0; seen < match->from->port_count; seen++) {
        PortId port = timed_run->sent_bytes[seen] > 0 ? match_port(match, seen) : NO_ID;
        TwinPort *sender = port == NO_ID ? NULL : state_port(state, port);
        if (!sender || sender->cable == NO_ID)
            continue;
        sender->counters.xmit_words += timed_run->sent_bytes[seen] / WORD_BYTES;
        sender->counters.xmit_wait += timed_run->waited_s[seen] / WAIT_TICK_S;
        state_port(state, sender->cable)->counters.rcv_words +=
            timed_run->sent_bytes[seen] / WORD_BYTES;
    }
}

/* Both a flap and a retraining take the link down once. */
static void count_incidents(TwinState *state, const Match *match, const TimedRun *timed_run)
{
    for (const Incident *incident = timed_run->incidents;
         incident < timed_run->incidents + timed_run->incident_count; incident++) {
        const PortId ends[] = {incident->port, match->from->ports[incident->port].peer};
        for (size_t i = 0; i < 2; i++)
            if (match_port(match, ends[i]) != NO_ID)
                state_port(state, match_port(match, ends[i]))->counters.link_downed++;
    }
}

bool traffic_counters_add(Twin *twin, const TimedRun *timed_run, Evidence *evidence, GError **error)
{
    g_autoptr(Match) match = match_new(evidence->latest->topology, twin->as_built->topology);
    match_by_guid(match);
    match_by_name(match);
    traffic_counters_count(twin->state, match, timed_run);
    count_incidents(twin->state, match, timed_run);
    twin->state->quiet = true;
    bool advanced = twin_advance(twin, (int64_t)ceil(timed_run->duration_s), NULL, error);
    twin->state->quiet = false;
    g_autoptr(Snapshot) after = advanced ? scenario_collect(twin, error) : NULL;
    if (after)
        evidence_add(evidence, after);
    return after != NULL;
}
