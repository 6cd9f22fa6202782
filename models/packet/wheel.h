/* The packet engine's event queue: a timing wheel (Varghese and Lauck, 1987) for the next 67 us,
 * and a sorted list for timers beyond that. Private to this folder.
 *
 * Events of one slot come out in the order in which they went in, and not by time. Each carries its
 * exact time, so no error adds up: two packets that are under 17 ns apart may trade places. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef int64_t Picos;

#define PICOS_NEVER INT64_MAX

typedef struct {
    uint16_t target; /* a LID, or without tables the last switch */
    uint8_t exit;    /* the port by which it leaves that one */
    uint8_t level;   /* its SL, or its DSCP */
} Address;

/* It travels inside its event, so that the next hop finds it in the cache. */
typedef struct {
    uint32_t link; /* that it came over */
    uint32_t flow;
    uint32_t born; /* a Stamp */
    union {
        Address to;
        uint32_t sequence; /* on Ethernet, where its queue pair has the address */
    };
    uint16_t bytes; /* of payload */
    uint8_t lane;   /* whose credits or buffer it holds */
    uint8_t marked : 1;
    uint8_t laps : 7; /* how often its age has wrapped, in a deadlock */
} Packet;

typedef struct {
    Packet packet;
    uint16_t offset; /* from the start of its slot */
    uint16_t kind;
} Event;

enum { SLOT_BITS = 14, SLOTS = 4096, CHUNK_EVENTS = 21 };

typedef struct Chunk {
    Event events[CHUNK_EVENTS];
    struct Chunk *next;
} Chunk;

/* Every chunk but the last is full. */
typedef struct {
    Chunk *first, *last;
    Event *top; /* past the last event */
    Event *end; /* past the last chunk's room */
} Slot;

typedef struct {
    int64_t turn; /* the current slot, counted from time 0 */
    Chunk *spare;
    uint64_t occupied[SLOTS / 64];
    Slot slots[SLOTS];
    int64_t first_later; /* the turn of the first event in `later` */
    GSequence *later;
    GPtrArray *blocks; /* that the chunks lie in */
} Wheel;

void wheel_init(Wheel *wheel);
void wheel_clear(Wheel *wheel);

/* For wheel_add. */
void wheel_extend(Wheel *wheel, Slot *slot);
Event *wheel_add_later(Wheel *wheel, int64_t turn);

/* Returns the event, for the caller to fill in its packet. `at` is not before the current slot. */
static inline Packet *wheel_add(Wheel *wheel, Picos at, unsigned kind)
{
    int64_t turn = at >> SLOT_BITS;
    Event *event = NULL;
    if (G_LIKELY(turn - wheel->turn < SLOTS)) {
        Slot *slot = &wheel->slots[turn & (SLOTS - 1)];
        if (slot->top == slot->end)
            wheel_extend(wheel, slot);
        event = slot->top++;
    } else {
        event = wheel_add_later(wheel, turn);
    }
    event->offset = at & ((1 << SLOT_BITS) - 1);
    event->kind = kind;
    return &event->packet;
}

/* Turns to the next slot that has events, and hands them over. False if none starts before `until`.
 * Give each of its chunks back with wheel_recycle. */
bool wheel_take(Wheel *wheel, Picos until, Slot *taken);

static inline void wheel_recycle(Wheel *wheel, Chunk *chunk)
{
    chunk->next = wheel->spare;
    wheel->spare = chunk;
}

bool wheel_is_empty(const Wheel *wheel);
