#include "models/packet/ways.h"

#include "models/base/noise.h"
#include "models/fabric/graph.h"

typedef struct {
    uint32_t far;
    uint32_t number;
} Trunk;

void ways_init(Ways *ways, const PacketFabric *fabric)
{
    const Topology *topology = fabric->snapshot->topology;
    *ways = (Ways){.switch_of = g_new(uint32_t, topology->node_count),
                   .trunks = g_array_new(FALSE, FALSE, sizeof(Trunk)),
                   .groups = g_byte_array_new(),
                   .places = g_hash_table_new(NULL, NULL)};
    for (NodeId node = 0; node < topology->node_count; node++)
        ways->switch_of[node] =
            topology->nodes[node].kind == NODE_SWITCH ? ways->switch_count++ : NO_ID;
    ways->rows = g_new0(Way *, ways->switch_count);
    ways->first_trunk = g_new0(uint32_t, ways->switch_count + 1);
    for (NodeId node = 0; node < topology->node_count; node++) {
        if (ways->switch_of[node] == NO_ID)
            continue;
        FOR_EACH_PORT (port, topology, node)
            if (topology_is_trunk(topology, port) && fabric->ports[port].bytes_per_s > 0)
                g_array_append_val(ways->trunks,
                                   ((Trunk){ways->switch_of[topology_neighbour(topology, port)],
                                            topology->ports[port].number}));
        ways->first_trunk[ways->switch_of[node] + 1] = ways->trunks->len;
    }
}

void ways_clear(Ways *ways)
{
    for (uint32_t destination = 0; destination < ways->switch_count; destination++)
        g_free(ways->rows[destination]);
    g_free(ways->rows);
    g_free(ways->switch_of);
    g_free(ways->first_trunk);
    g_array_unref(ways->trunks);
    g_byte_array_unref(ways->groups);
    g_hash_table_unref(ways->places);
}

static const Trunk *trunks_from(const Ways *ways, uint32_t at)
{
    return (const Trunk *)(const void *)ways->trunks->data + ways->first_trunk[at];
}

/* A group is known by a digest of its switch and its ports. */
static uint32_t place_of(Ways *ways, uint32_t at, const uint64_t *group, size_t bytes)
{
    uint64_t key = at;
    for (size_t word = 0; word * sizeof *group < bytes; word++)
        key = noise_key(key, group[word]);
    uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(ways->places, GSIZE_TO_POINTER(key)));
    if (place == 0) {
        place = ways->groups->len + 1;
        g_hash_table_insert(ways->places, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(place));
        g_byte_array_append(ways->groups, (const uint8_t *)group, bytes);
    }
    return place < 1 << 24 ? place : 0;
}

/* A search outwards. When a switch's turn comes, all that are nearer have their distance. */
static Way *search(Ways *ways, uint32_t destination)
{
    Way *row = g_new0(Way, ways->switch_count);
    g_autofree uint32_t *ranks = g_new0(uint32_t, ways->switch_count); /* hops, plus 1 */
    g_autofree uint32_t *order = g_new(uint32_t, ways->switch_count);
    order[0] = destination;
    ranks[destination] = 1;
    for (uint32_t next = 0, reached = 1; next < reached; next++) {
        uint32_t at = order[next];
        uint64_t room[(sizeof(PortGroup) + MAX_PORT_NUMBER) / sizeof(uint64_t)] = {0};
        uint8_t *bytes = (uint8_t *)room;
        unsigned count = 0;
        for (const Trunk *trunk = trunks_from(ways, at), *end = trunks_from(ways, at + 1);
             trunk < end; trunk++) {
            if (ranks[trunk->far] == 0) {
                ranks[trunk->far] = ranks[at] + 1;
                order[reached++] = trunk->far;
            } else if (ranks[trunk->far] < ranks[at]) {
                bytes[offsetof(PortGroup, numbers) + count++] = trunk->number;
            }
        }
        bytes[offsetof(PortGroup, count)] = count;
        if (count > 0)
            row[at] = (Way){place_of(ways, at, room, sizeof(PortGroup) + count),
                            (at + destination) % count};
    }
    return row;
}

bool ways_open(Ways *ways, uint32_t source, uint32_t destination)
{
    if (source != destination && !ways->rows[destination])
        ways->rows[destination] = search(ways, destination);
    return source == destination || ways->rows[destination][source].place;
}

uint32_t ways_beyond(const Ways *ways, uint32_t at, unsigned number)
{
    const Trunk *trunk = trunks_from(ways, at);
    while (trunk->number != number)
        trunk++;
    return trunk->far;
}

bool ways_trace(Ways *ways, const PacketFabric *fabric, PortId from, PortId to, Path *path)
{
    const Topology *topology = fabric->snapshot->topology;
    NodeId at = topology_neighbour(topology, from);
    NodeId last = topology_neighbour(topology, to);
    if (at == NO_ID || last == NO_ID || ways->switch_of[at] == NO_ID ||
        ways->switch_of[last] == NO_ID ||
        !ways_open(ways, ways->switch_of[at], ways->switch_of[last]))
        return false;
    uint64_t key = packet_flow_key(fabric, from, to, 0);
    *path = (Path){{from}, 1};
    while (at != last && !fabric->nodes[at].adaptive && path->length < MAX_PATH_SWITCHES) {
        unsigned number = ways_hashed(ways, ways->switch_of[at], ways->switch_of[last], key,
                                      fabric->nodes[at].hash_seed);
        path->senders[path->length] = topology_find_port(topology, at, number);
        at = topology_neighbour(topology, path->senders[path->length++]);
    }
    path->senders[path->length++] = topology->ports[to].peer;
    return at == last;
}
