/* For adaptive routing: the ports by which each switch can start on a shortest path to another.
 * Private to this folder. */
#pragma once

#include "models/packet/fabric.h"

/* A set of port numbers. Destinations that a switch reaches by the same set share it. */
typedef struct {
    uint8_t count;
    uint8_t next; /* where the engine looks first */
    uint8_t numbers[];
} PortGroup;

typedef struct {
    uint32_t switch_count;
    uint32_t *switch_of;   /* by NodeId; NO_ID for other nodes */
    uint32_t *first_trunk; /* by switch, and one more */
    GArray *trunks;
    uint32_t **rows;    /* by destination, then by switch: its place in `groups`, or NO_ID */
    GByteArray *groups; /* of PortGroup */
    GHashTable *places;
} Ways;

/* Numbers the switches. End with ways_clear. */
void ways_init(Ways *ways, const PacketFabric *fabric);
void ways_clear(Ways *ways);

/* Works out the ways to `destination` if that is still to do. False if there is none from `source`.
 */
bool ways_open(Ways *ways, uint32_t source, uint32_t destination);

/* The ways must be open, and the two switches must differ. */
static inline PortGroup *ways_group(const Ways *ways, uint32_t at, uint32_t destination)
{
    return (PortGroup *)(ways->groups->data + ways->rows[destination][at]);
}

/* The switch beyond a port that is in a group. */
uint32_t ways_beyond(const Ways *ways, uint32_t at, unsigned number);
