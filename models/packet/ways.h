/* For adaptive routing and ECMP: the ports by which each switch can start on a shortest path to
 * another. Private to this folder. */
#pragma once

#include "models/packet/fabric.h"
#include "models/routing/ecmp.h"

/* A set of port numbers. Destinations that a switch reaches by the same set share it. */
typedef struct {
    uint8_t count;
    uint8_t numbers[];
} PortGroup;

/* From one switch to another. The ports take turns for each destination apart, which also evens the
 * load on the way down, where there is no choice. */
typedef struct {
    uint32_t place : 24; /* of its PortGroup, plus 1; 0 if there is no way */
    uint32_t next : 8;
} Way;

typedef struct {
    uint32_t switch_count;
    uint32_t *switch_of;   /* by NodeId; NO_ID for other nodes */
    uint32_t *first_trunk; /* by switch, and one more */
    GArray *trunks;
    Way **rows;         /* by destination, then by switch */
    GByteArray *groups; /* of PortGroup */
    GHashTable *places;
} Ways;

/* Numbers the switches. End with ways_clear. */
void ways_init(Ways *ways, const PacketFabric *fabric);
void ways_clear(Ways *ways);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ways, ways_clear)

/* Works out the ways to `destination` if that is still to do. False if there is none from `source`.
 */
bool ways_open(Ways *ways, uint32_t source, uint32_t destination);

/* The ways must be open, and the two switches must differ. */
static inline PortGroup *ways_group(const Ways *ways, uint32_t at, uint32_t destination)
{
    return (PortGroup *)(ways->groups->data + ways->rows[destination][at].place - 1);
}

/* The number of the port that ECMP chooses from that group. */
static inline unsigned ways_hashed(const Ways *ways, uint32_t at, uint32_t destination,
                                   uint64_t key, uint64_t seed)
{
    const PortGroup *group = ways_group(ways, at, destination);
    return group->numbers[ecmp_choice(key, seed, group->count)];
}

/* The path that ECMP gives the first flow between two adapters' ports. False if there is none, or
 * if a switch on it routes adaptively. */
bool ways_trace(Ways *ways, const PacketFabric *fabric, PortId from, PortId to, Path *path);

/* The switch beyond a port that is in a group. */
uint32_t ways_beyond(const Ways *ways, uint32_t at, unsigned number);
