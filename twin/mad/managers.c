#include "twin/mad/managers.h"

#include "twin/hardware/queue.h"
#include "twin/mad/resident.h"

#include <signal.h>
#include <time.h>

/* OpenSM's default: a standby gives up after four polls, ten seconds apart. */
enum { FAILOVER_S = 40 };
enum { LONGEST_WAIT_MS = 30000, NS_PER_MS = 1000000 };

/* What is so at time 0 has been so for a while. */
void manager_notice(TwinState *state)
{
    TwinSubnet *subnet = &state->subnet;
    Timer sweep = timer_of(state, TIMER_SWEEP);
    bool leader_lost = subnet->master >= 0 && !manager_leading(state) && state->now_s > 0;
    subnet->at_once |= state->now_s == 0;
    if (!leader_lost)
        queue_hasten(state, sweep, subnet->at_once ? state->now_s : state->now_s + SWEEP_S);
    else if (!subnet->failing_over)
        queue_set(state, sweep, state->now_s + FAILOVER_S + SWEEP_S);
    subnet->failing_over = leader_lost;
    for (NodeId node = 0; state->now_s > 0 && node < state->size.nodes; node++)
        if (state_node(state, node)->as_switch.ports_changed)
            manager_log_trap(state, node);
    resident_send_trap(state);
}

void manager_notice_at_once(TwinState *state)
{
    state->subnet.at_once |= manager_brings_links_up(state);
    manager_notice(state);
}

static bool sweep_is_due(TwinState *state)
{
    state_lock(state);
    bool due = queue_due_s(state, timer_of(state, TIMER_SWEEP)) <= state->now_s;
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
