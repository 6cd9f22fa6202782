#include "twin/mad/managers.h"

#include "twin/mad/resident.h"

#include <signal.h>
#include <time.h>

/* OpenSM's defaults: a standby gives up after four polls, ten seconds apart. A sweep that
 * re-routes takes seconds. */
enum { SWEEP_S = 10, FAILOVER_S = 40 };
enum { LONGEST_WAIT_MS = 30000, NS_PER_MS = 1000000 };

/* What is so at time 0 has been so for a while. */
void manager_notice(TwinState *state)
{
    TwinSubnet *subnet = &state->subnet;
    bool leader_lost = subnet->master >= 0 && !manager_leading(state);
    int64_t due_s = state->now_s == 0 ? 0 : state->now_s + SWEEP_S + (leader_lost ? FAILOVER_S : 0);
    if (subnet->sweep_s == NEVER)
        subnet->sweep_s = due_s;
    resident_send_trap(state);
}

void manager_notice_at_once(TwinState *state)
{
    manager_notice(state);
    if (manager_leading(state))
        state->subnet.sweep_s = state->now_s;
}

static bool sweep_is_due(TwinState *state)
{
    state_lock(state);
    bool due = state->subnet.sweep_s != NEVER && state->subnet.sweep_s <= state->now_s;
    state_unlock(state);
    return due;
}

/* Looking again and again, unlike waiting on a condition, is safe whichever process is killed. */
void manager_await_sweep(TwinState *state)
{
    if (!state->daemons.sm_daemon || !sweep_is_due(state))
        return;
    sem_post(&state->daemons.sweep_wanted);
    for (unsigned waited_ms = 0; waited_ms < LONGEST_WAIT_MS && sweep_is_due(state) &&
                                 kill(state->daemons.sm_daemon, 0) == 0;
         waited_ms++)
        nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
}
