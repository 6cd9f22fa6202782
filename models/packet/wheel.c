#include "models/packet/wheel.h"
#include "models/packet/pages.h"

enum { FIRST_BLOCK_BYTES = 128 << 10, WORDS = SLOTS / 64 };

typedef struct {
    int64_t turn;
    Event event;
} LaterEvent;

void wheel_init(Wheel *wheel)
{
    *wheel = (Wheel){.first_later = INT64_MAX,
                     .later = g_sequence_new(g_free),
                     .blocks = g_ptr_array_new_with_free_func(g_aligned_free)};
}

void wheel_clear(Wheel *wheel)
{
    g_sequence_free(wheel->later);
    g_ptr_array_unref(wheel->blocks);
}

void wheel_extend(Wheel *wheel, Slot *slot)
{
    if (!wheel->spare) {
        size_t count =
            (wheel->blocks->len < 8 ? FIRST_BLOCK_BYTES : HUGE_PAGE_BYTES) / sizeof(Chunk);
        Chunk *block = pages_new(count, sizeof *block);
        g_ptr_array_add(wheel->blocks, block);
        wheel->spare = block;
        for (size_t i = 1; i < count; i++)
            wheel_recycle(wheel, &block[i]);
    }
    Chunk *chunk = wheel->spare;
    wheel->spare = chunk->next;
    chunk->next = NULL;
    if (slot->last) {
        slot->last->next = chunk;
    } else {
        size_t index = slot - wheel->slots;
        wheel->occupied[index / 64] |= UINT64_C(1) << index % 64;
        slot->first = chunk;
    }
    slot->last = chunk;
    slot->top = chunk->events;
    slot->end = chunk->events + CHUNK_EVENTS;
}

/* Never equal, so that events of one turn keep their order. */
static int compare_turns(gconstpointer listed, gconstpointer added, gpointer data G_GNUC_UNUSED)
{
    return ((const LaterEvent *)listed)->turn <= ((const LaterEvent *)added)->turn ? -1 : 1;
}

Event *wheel_add_later(Wheel *wheel, int64_t turn)
{
    LaterEvent *later = g_new0(LaterEvent, 1);
    later->turn = turn;
    g_sequence_insert_sorted(wheel->later, later, compare_turns, NULL);
    wheel->first_later = MIN(wheel->first_later, turn);
    return &later->event;
}

static void bring_forward(Wheel *wheel)
{
    while (wheel->first_later != INT64_MAX && wheel->first_later == wheel->turn) {
        GSequenceIter *first = g_sequence_get_begin_iter(wheel->later);
        const Event *event = &((const LaterEvent *)g_sequence_get(first))->event;
        *wheel_add(wheel, wheel->turn << SLOT_BITS | event->offset, event->kind) = event->packet;
        g_sequence_remove(first);
        wheel->first_later =
            g_sequence_is_empty(wheel->later)
                ? INT64_MAX
                : ((const LaterEvent *)g_sequence_get(g_sequence_get_begin_iter(wheel->later)))
                      ->turn;
    }
}

static int64_t next_turn(const Wheel *wheel)
{
    unsigned from = wheel->turn & (SLOTS - 1);
    uint64_t bits = wheel->occupied[from / 64] >> from % 64;
    if (bits)
        return MIN(wheel->turn + __builtin_ctzll(bits), wheel->first_later);
    for (unsigned step = 1; step <= WORDS; step++) {
        bits = wheel->occupied[(from / 64 + step) % WORDS];
        if (bits)
            return MIN((wheel->turn / 64 + step) * 64 + __builtin_ctzll(bits), wheel->first_later);
    }
    return wheel->first_later;
}

bool wheel_take(Wheel *wheel, Picos until, Slot *taken)
{
    int64_t turn = next_turn(wheel);
    if (turn == INT64_MAX || turn > (until - 1) >> SLOT_BITS)
        return false;
    wheel->turn = turn;
    if (G_UNLIKELY(wheel->first_later == turn))
        bring_forward(wheel);
    unsigned index = turn & (SLOTS - 1);
    *taken = wheel->slots[index];
    wheel->slots[index] = (Slot){0};
    wheel->occupied[index / 64] &= ~(UINT64_C(1) << index % 64);
    return true;
}

bool wheel_is_empty(const Wheel *wheel)
{
    return next_turn(wheel) == INT64_MAX;
}
