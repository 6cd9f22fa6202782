/* Groups adapters into hosts by name, and gives each a first rail: its place in the order of the
 * names that whole hosts use. One fabric may have several such naming schemes. */
#include "models/base/words.h"
#include "models/fabric/adapter_order.h"
#include "models/fabric/layout/layout.h"
#include "models/fabric/layout/stages.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SCHEMES = 16 };

typedef struct {
    const char *devices[MAX_RAILS];
    unsigned hosts;
} Scheme;

static void host_clear_rails(Host *host)
{
    for (unsigned rail = 0; rail < MAX_RAILS; rail++) {
        host->adapters[rail] = NO_ID;
        host->devices[rail] = NULL;
    }
}

/* Hosts in the order of their names, each with its adapters in the order of theirs. */
static GArray *group_adapters(const Layout *layout, bool unplugged_too)
{
    Topology *topology = layout->topology;
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(NodeId));
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_ADAPTER && topology->nodes[node].name.full &&
            (layout_adapter_port(layout, node) != NO_ID ||
             (unplugged_too && topology_is_unplugged(topology, node))))
            g_array_append_val(named, node);
    g_array_sort_with_data(named, adapter_order_compare, topology);

    GArray *hosts = g_array_new(FALSE, TRUE, sizeof(Host));
    Host *host = NULL;
    FOR_EACH_VALUE (NodeId, adapter, named) {
        const NodeName *name = &topology->nodes[adapter].name;
        if (!host || host->name != name->host) {
            g_array_set_size(hosts, hosts->len + 1);
            host = &g_array_index(hosts, Host, hosts->len - 1);
            host->name = name->host;
            host_clear_rails(host);
        }
        unsigned count = host->adapter_count;
        host->ambiguous |= count > 0 && host->devices[count - 1] == name->device;
        if (count < MAX_RAILS) {
            host->adapters[count] = adapter;
            host->devices[host->adapter_count++] = name->device;
        }
    }
    return hosts;
}

/* Faults only take adapters away, so the largest count that is common is that of a whole host. */
static unsigned count_rails(const Layout *layout)
{
    unsigned adapters[MAX_RAILS + 1] = {0};
    unsigned most = 0;
    for (uint32_t i = 0; i < layout->host_count; i++) {
        const Host *host = &layout->hosts[i];
        unsigned count = host->ambiguous || host->other_role ? 0 : host->adapter_count;
        adapters[count] += count;
        most = MAX(most, adapters[count]);
    }
    unsigned rails = MAX_RAILS;
    while (rails > 0 && (adapters[rails] == 0 || 4 * adapters[rails] < most))
        rails--;
    return rails;
}

static int compare_names(const void *a, const void *b)
{
    return words_compare(*(const char *const *)a, *(const char *const *)b);
}

/* A dead leaf takes one name from every host of its unit. Where the rest are all among mlx5_0 to
 * mlx5_15, the gaps say which. */
static unsigned fill_split_names(Scheme *pool, unsigned count)
{
    Scheme whole = {.hosts = 1};
    unsigned found = 0;
    for (unsigned rail = 0; rail < SPLIT_RAILS; rail++) {
        whole.devices[rail] = words_intern("mlx5_%u", rail);
        for (unsigned i = 0; i < count; i++)
            found += pool->devices[i] == whole.devices[rail];
    }
    *pool = found == count ? whole : *pool;
    return found == count ? SPLIT_RAILS : count;
}

/* In a small fabric every host may have lost an adapter. Between them they still have the names
 * of a whole one. False unless those are just `rails`. */
static bool pool_names(const Layout *layout, unsigned rails, Scheme *scheme)
{
    Scheme pool = {.hosts = 1};
    unsigned count = 0;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++)
        for (unsigned i = 0;
             !host->ambiguous && 2 * host->adapter_count > rails && i < host->adapter_count; i++) {
            unsigned known = 0;
            while (known < count && pool.devices[known] != host->devices[i])
                known++;
            if (known == rails || !host->devices[i])
                return false;
            pool.devices[known] = host->devices[i];
            count = MAX(count, known + 1);
        }
    qsort(pool.devices, count, sizeof *pool.devices, compare_names);
    count = rails == SPLIT_RAILS ? fill_split_names(&pool, count) : count;
    *scheme = count == rails ? pool : *scheme;
    return count == rails;
}

/* The rails of the server that the hosts would be, if all had lost a few adapters; or 0. */
static unsigned rails_if_whole(const Layout *layout)
{
    if (topology_is_ethernet(layout->topology) && 4 * layout->rails > 3 * SPLIT_RAILS)
        return layout->rails < SPLIT_RAILS ? SPLIT_RAILS : 0;
    return 2 * layout->rails > USUAL_RAILS && layout->rails < USUAL_RAILS ? USUAL_RAILS : 0;
}

/* The sets of names that whole hosts use. Returns how many there are. */
static unsigned find_schemes(const Layout *layout, Scheme *schemes)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < layout->host_count; i++) {
        const Host *host = &layout->hosts[i];
        if (host->adapter_count != layout->rails || host->ambiguous || host->other_role)
            continue;
        unsigned s = 0;
        while (s < count && memcmp(schemes[s].devices, host->devices, sizeof host->devices) != 0)
            s++;
        if (s == MAX_SCHEMES)
            continue;
        count = MAX(count, s + 1);
        memcpy(schemes[s].devices, host->devices, sizeof host->devices);
        schemes[s].hosts++;
    }
    return count;
}

static int rail_in_scheme(const Scheme *scheme, unsigned rails, const char *device)
{
    for (unsigned rail = 0; rail < rails; rail++)
        if (scheme->devices[rail] == device)
            return (int)rail;
    return NO_RAIL;
}

/* The scheme with most of the host's names, the commoner on a tie; NULL if none has half. */
static const Scheme *choose_scheme(const Host *host, unsigned rails, const Scheme *schemes,
                                   unsigned count)
{
    const Scheme *best = NULL;
    unsigned most = host->adapter_count / 2;
    for (const Scheme *scheme = schemes; scheme < schemes + count; scheme++) {
        unsigned shared = 0;
        for (unsigned i = 0; i < host->adapter_count; i++)
            shared += rail_in_scheme(scheme, rails, host->devices[i]) != NO_RAIL;
        if (shared > most || (best && shared == most && scheme->hosts > best->hosts)) {
            best = scheme;
            most = shared;
        }
    }
    return best;
}

/* Adapters whose names the scheme lacks take the rails that are left, unless the host has more than
 * there are rails. Its scheme is then its own, and nothing says what it calls an absent adapter. */
static void put_on_rails(Host *host, unsigned rails, const Scheme *scheme, uint32_t own_scheme)
{
    const Host by_name = *host;
    host_clear_rails(host);
    unsigned spares[MAX_RAILS];
    unsigned spare_count = 0;
    for (unsigned i = 0; i < by_name.adapter_count; i++) {
        int rail = scheme ? rail_in_scheme(scheme, rails, by_name.devices[i]) : NO_RAIL;
        if (rail == NO_RAIL)
            spares[spare_count++] = i;
        else
            host->adapters[rail] = by_name.adapters[i];
    }
    unsigned placed = by_name.adapter_count - spare_count;
    bool fills = spare_count > 0 && by_name.adapter_count <= rails &&
                 (2 * by_name.adapter_count > rails || host->declared);
    for (unsigned rail = 0, next = 0; rail < rails; rail++)
        if (scheme && (!fills || host->adapters[rail] != NO_ID)) {
            host->devices[rail] = scheme->devices[rail];
        } else if (fills && next < spare_count) {
            host->adapters[rail] = by_name.adapters[spares[next]];
            host->devices[rail] = by_name.devices[spares[next++]];
            placed++;
        }
    host->scheme = fills ? own_scheme : host->scheme;
    host->compute = !host->other_role && (2 * placed > rails || (host->declared && placed > 0));
}

/* An Ethernet host lists its adapters whose links are down too. Where they make it a whole server
 * they are no spare ports, and their names say which rails it has lost. */
static void take_in_unplugged(Layout *layout)
{
    unsigned whole = MAX(rails_if_whole(layout), layout->rails);
    g_autoptr(GArray) listings = group_adapters(layout, true);
    Host *host = layout->hosts;
    FOR_EACH (const Host, listed, listings) {
        if (host == layout->hosts + layout->host_count || host->name != listed->name)
            continue;
        if (listed->adapter_count == whole && !listed->ambiguous && !host->other_role) {
            memcpy(host->adapters, listed->adapters, sizeof host->adapters);
            memcpy(host->devices, listed->devices, sizeof host->devices);
            host->adapter_count = whole;
        }
        host++;
    }
    layout->rails = count_rails(layout);
}

/* Their names stay. */
static void take_out_unplugged(const Layout *layout, Host *host)
{
    for (NodeId *adapter = host->adapters; adapter < host->adapters + layout->rails; adapter++)
        if (*adapter != NO_ID && layout_adapter_port(layout, *adapter) == NO_ID) {
            *adapter = NO_ID;
            host->adapter_count--;
        }
}

void layout_find_hosts(Layout *layout, const Snapshot *snapshot, const GArray *declared)
{
    GArray *hosts = group_adapters(layout, false);
    layout->host_count = hosts->len;
    layout->hosts = (void *)g_array_free(hosts, FALSE);
    layout_find_other_roles(layout, snapshot, declared);
    layout->rails = count_rails(layout);
    if (topology_is_ethernet(layout->topology))
        take_in_unplugged(layout);

    Scheme schemes[MAX_SCHEMES] = {0};
    unsigned whole = rails_if_whole(layout);
    bool pooled = whole && pool_names(layout, whole, schemes);
    layout->rails = pooled ? whole : layout->rails;
    unsigned count = pooled ? 1 : find_schemes(layout, schemes);
    for (uint32_t i = 0; i < layout->host_count; i++) {
        Host *host = &layout->hosts[i];
        const Scheme *scheme = choose_scheme(host, layout->rails, schemes, count);
        host->scheme = scheme ? (uint32_t)(scheme - schemes) : MAX_SCHEMES + i;
        if (host->ambiguous)
            host_clear_rails(host);
        else
            put_on_rails(host, layout->rails, scheme, MAX_SCHEMES + i);
        take_out_unplugged(layout, host);
    }
}
