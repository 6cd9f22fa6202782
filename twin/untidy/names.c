#include "twin/untidy/names.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"

enum { HOST_SCHEMES = 5, ADAPTER_SCHEMES = 4, STORAGE_SCHEMES = 4, FEWEST_NAMED_HOSTS = 4 };

/* `place` counts within the unit, so that only the domain tells two units' hosts apart. */
static const char *gpu_host_name(unsigned scheme, const Host *host, unsigned number, unsigned place)
{
    switch (scheme) {
    case 0:
        return words_intern("node%u.su%u", place, host->unit);
    case 1:
        return words_intern("A%02u-P1-DGX-%02u-C01", host->unit, place);
    case 2:
        return words_intern("luna-%04u.cluster.example.org", 3 * number);
    case 3:
        return words_intern("HX%u%02u", host->unit, place);
    default:
        return host->name;
    }
}

static const char *service_host_name(unsigned scheme, const char *plain)
{
    static const char *const STORAGE[STORAGE_SCHEMES] = {"nsd", "cache-", "ai400x-", "stor"};
    return g_str_has_prefix(plain, "storage-")
               ? words_intern("%s%s", STORAGE[scheme], plain + strlen("storage-"))
           : scheme % 2 ? words_intern("%s.mgmt.example.org", plain)
                        : plain;
}

/* NULL for the preset's own. */
static const char *adapter_name(const Layout *layout, unsigned scheme, unsigned place)
{
    static const unsigned BUSES[USUAL_RAILS] = {24, 64, 79, 94, 154, 192, 206, 220};
    if (scheme == 1 && layout->rails > USUAL_RAILS) /* the halves of a split adapter share a bus */
        return words_intern("rocep%us0f%u", BUSES[place / 2], place % 2);
    if (topology_is_ethernet(layout->topology))
        return scheme == 1   ? words_intern("rocep%us0", BUSES[place])
               : scheme == 2 ? words_intern("roce_rail%u", place)
                             : NULL;
    switch (scheme) {
    case 0:
        return words_intern("HCA-%u", place + 1);
    case 1:
        return words_intern("ibp%us0", BUSES[place]);
    case 2:
        return words_intern("mlx5_ib%u", place);
    default:
        return NULL;
    }
}

static void name_hosts(const Layout *layout, Dice *dice)
{
    unsigned storage_scheme = dice_whole(dice, 0, STORAGE_SCHEMES - 1);
    unsigned schemes[2];
    unsigned adapter_schemes[2];
    for (size_t i = 0; i < 2; i++) {
        schemes[i] = dice_whole(dice, 0, HOST_SCHEMES - 1);
        adapter_schemes[i] = dice_whole(dice, 0, ADAPTER_SCHEMES - 1);
    }
    unsigned place = 0;
    for (uint32_t i = 0; i < layout->host_count; i++) {
        Host *host = &layout->hosts[i];
        place = i > 0 && host[-1].unit == host->unit ? place : 0;
        if (!host->compute) {
            host->name = service_host_name(storage_scheme, host->name);
            continue;
        }
        host->name = gpu_host_name(schemes[host->unit > 2], host, i + 1, ++place);
        unsigned scheme = adapter_schemes[dice_chance(dice, 0.25)];
        for (unsigned rail = 0; adapter_name(layout, scheme, 0) && rail < layout->rails; rail++)
            host->devices[rail] = adapter_name(layout, scheme, rail);
    }
}

/* Another make of server counts from its second socket. With the usual names, only a second host
 * of that make tells it from one whose cables are swapped, so those come in pairs. */
static void renumber_adapters(const Layout *layout, Dice *dice)
{
    bool own_names = dice_chance(dice, 0.5);
    for (Host *first = layout->hosts, *end = first; first < layout->hosts + layout->host_count;
         first = end) {
        end += layout_unit_end(layout, first) - first;
        unsigned hosts = 0;
        while (first + hosts < end && first[hosts].compute)
            hosts++;
        unsigned count = own_names ? dice_whole(dice, 0, hosts / 3 + 1) : hosts > 4 ? 2 : 0;
        for (Host *host = first + hosts - MIN(count, hosts); host < first + hosts; host++) {
            const Host usual = first[0];
            for (unsigned rail = 0; rail < layout->rails; rail++) {
                unsigned place = (rail + layout->rails / 2) % layout->rails;
                host->devices[rail] =
                    own_names ? words_intern("mlx5_%u", 2 * place + 1) : usual.devices[place];
            }
        }
    }
}

static void describe_adapters(const Twin *twin)
{
    const Layout *layout = twin->layout;
    for (NodeId node = 0; node < layout->topology->node_count; node++) {
        const Position *position = &layout->positions[node];
        if (position->host == NO_ID)
            continue;
        const Host *host = &layout->hosts[position->host];
        topology_describe(layout->topology, node,
                          words_intern("%s %s", host->name,
                                       host->compute ? host->devices[position->rail]
                                                     : twin->plain->nodes[node].name.device));
    }
}

/* The two top tiers become the leaf and spine blades of one chassis. None was made after HDR. */
static void build_director(const Layout *layout)
{
    Topology *topology = layout->topology;
    Speed speed = device_by_id(topology->nodes[0].device_id)->speed;
    unsigned blades[2] = {0};
    uint64_t chassis = 0;
    for (NodeId node = 0; speed <= SPEED_HDR && node < topology->node_count; node++) {
        unsigned tier = layout->positions[node].tier;
        bool is_spine = tier == layout->tiers;
        if (tier == 0 || tier + 1 < layout->tiers || (tier == 1 && !layout->positions[node].unit))
            continue;
        chassis = chassis ? chassis : topology->nodes[node].guid;
        topology->nodes[node].system_guid = chassis;
        topology_describe(topology, node,
                          words_intern("MF0;director-a:%s/%c%02u/U1",
                                       speed == SPEED_HDR ? "MCS8500" : "CS7500",
                                       is_spine ? 'S' : 'L', ++blades[is_spine]));
    }
}

/* An unmanaged switch never gets a name, and a managed one starts with part of its address. A host
 * whose daemon for it is not running leaves all its adapters unnamed. */
static void keep_factory_names(const Layout *layout, Dice *dice)
{
    Topology *topology = layout->topology;
    bool managed = dice_chance(dice, 0.4);
    double share = dice_chance(dice, 0.3) ? 1 : 0.3;
    unsigned gpu_hosts = 0;
    for (uint32_t i = 0; i < layout->host_count; i++)
        gpu_hosts += layout->hosts[i].compute;
    uint32_t unnamed = gpu_hosts > FEWEST_NAMED_HOSTS && dice_chance(dice, 0.6)
                           ? dice_whole(dice, 0, layout->host_count - 1)
                           : NO_ID;
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        if (unnamed != NO_ID && layout->positions[id].host == unnamed)
            topology_describe(
                topology, id,
                words_intern("MT%u ConnectX   Mellanox Technologies", node->device_id));
        else if (node->kind == NODE_SWITCH && !node->name.device && dice_chance(dice, share))
            topology_describe(topology, id,
                              managed ? words_intern("MF0;switch-%06x:%s/U1",
                                                     (unsigned)(node->guid & 0xffffff),
                                                     node->name.model)
                                      : "Quantum Mellanox Technologies");
    }
}

void untidy_rename(const Twin *twin)
{
    uint64_t seed = twin->state->seed;
    Dice dice = untidy_dice(seed, UNTIDY_HOST_NAMES);
    if (untidy_has(twin->untidy, UNTIDY_HOST_NAMES))
        name_hosts(twin->layout, &dice);
    dice = untidy_dice(seed, UNTIDY_ADAPTER_NUMBERING);
    if (untidy_has(twin->untidy, UNTIDY_ADAPTER_NUMBERING))
        renumber_adapters(twin->layout, &dice);
    describe_adapters(twin);
    if (untidy_has(twin->untidy, UNTIDY_DIRECTOR))
        build_director(twin->layout);
    dice = untidy_dice(seed, UNTIDY_FACTORY_NAMES);
    if (untidy_has(twin->untidy, UNTIDY_FACTORY_NAMES))
        keep_factory_names(twin->layout, &dice);
}

/* "HCA-1" is only a description. */
const char *untidy_driver_name(const Twin *twin, NodeId adapter)
{
    const Position *position = &twin->layout->positions[adapter];
    const char *name = twin->layout->hosts[position->host].devices[position->rail];
    return !name || g_str_has_prefix(name, "HCA-") ? words_intern("mlx5_%d", position->rail) : name;
}
