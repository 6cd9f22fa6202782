/* A binary heap of keys, each a time above a timer, so that one comparison also breaks ties. */
#include "twin/hardware/queue.h"

static uint64_t *heap_of(const TwinState *state)
{
    return state_part(state, state->at.heap);
}

/* By timer: its index in the heap, plus 1. */
static uint32_t *places_of(const TwinState *state)
{
    return state_part(state, state->at.heap_places);
}

/* Puts a key where it belongs, starting from a free place. */
static void sift(TwinState *state, uint32_t place, uint64_t key)
{
    uint64_t *heap = heap_of(state);
    uint32_t *places = places_of(state);
    uint32_t count = state->timers_set;
    for (uint32_t up = (place - 1) / 2; place > 0 && heap[up] > key; up = (place - 1) / 2) {
        heap[place] = heap[up];
        places[(Timer)heap[place]] = place + 1;
        place = up;
    }
    for (uint32_t down = 2 * place + 1; down < count; down = 2 * place + 1) {
        down += down + 1 < count && heap[down + 1] < heap[down];
        if (heap[down] > key)
            break;
        heap[place] = heap[down];
        places[(Timer)heap[place]] = place + 1;
        place = down;
    }
    heap[place] = key;
    places[(Timer)key] = place + 1;
}

void queue_set(TwinState *state, Timer timer, int64_t at_s)
{
    uint32_t place = places_of(state)[timer];
    uint64_t key = (uint64_t)CLAMP(at_s, state->now_s, (int64_t)UINT32_MAX) << 32 | timer;
    sift(state, place ? place - 1 : state->timers_set++, key);
}

void queue_hasten(TwinState *state, Timer timer, int64_t at_s)
{
    if (at_s < queue_due_s(state, timer))
        queue_set(state, timer, at_s);
}

void queue_cancel(TwinState *state, Timer timer)
{
    uint32_t place = places_of(state)[timer];
    places_of(state)[timer] = 0;
    if (place && place - 1 < --state->timers_set)
        sift(state, place - 1, heap_of(state)[state->timers_set]);
}

int64_t queue_due_s(const TwinState *state, Timer timer)
{
    uint32_t place = places_of(state)[timer];
    return place ? (int64_t)(heap_of(state)[place - 1] >> 32) : INT64_MAX;
}

bool queue_next(TwinState *state, int64_t until_s, Timer *timer)
{
    uint64_t first = heap_of(state)[0];
    if (state->timers_set == 0 || (int64_t)(first >> 32) > until_s)
        return false;
    state->now_s = (int64_t)(first >> 32);
    *timer = (Timer)first;
    return true;
}
