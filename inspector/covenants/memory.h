/* What each device and port last held, however long it has been out of sight. Comparing only two
 * snapshots in a row would miss whatever changed while a device was down. */
#pragma once

#include "models/evidence/snapshot.h"

typedef struct {
    Cell value;
    Moment seen;      /* MOMENT_UNKNOWN until it is first read */
    uint64_t context; /* for its user */
} Memo;

typedef struct Memory Memory;

/* Free it with memory_free. */
Memory *memory_new(void);
void memory_free(Memory *memory);

/* Recognises the devices of the next snapshot: by GUID, or by name for one that was replaced. Takes
 * a reference to the topology. */
void memory_turn_to(Memory *memory, Topology *topology);

/* `row` is as in a snapshot with that topology. A memo stays where it is as long as the memory. */
Memo *memory_memo(Memory *memory, Field field, size_t row);
