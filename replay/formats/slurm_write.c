#include "replay/formats/writers.h"

#include "models/base/each.h"
#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/fabric/layout/infer.h"
#include "models/fabric/layout/layout.h"
#include "replay/io/hostlist.h"

/* Slurm's files have no quoting, so a name that is no host name cannot be written. */
static bool is_host_name(const char *name)
{
    return name && *name &&
           strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-") == strlen(name);
}

/* The leaves and spines that reach each other without a core. */
static uint32_t *find_pods(const Layout *layout)
{
    const Topology *topology = layout->topology;
    g_auto(Edges) inside;
    edges_init(&inside, topology->node_count);
    for (PortId port = 0; port < topology->port_count; port++)
        if (layout_is_uplink(layout, port) &&
            layout->positions[topology->ports[port].node].tier == 1)
            edges_add(&inside, topology->ports[port].node, topology_neighbour(topology, port));
    return edges_components(&inside);
}

/* Appends "SwitchName=name key=a,b,c", unless there are no members. */
static bool write_switch(GString *out, const char *name, const char *key, const GPtrArray *members)
{
    for (unsigned i = 0; i < members->len; i++)
        g_string_append_printf(out, "%s%s", i ? "," : words_intern("SwitchName=%s %s=", name, key),
                               (const char *)members->pdata[i]);
    if (members->len > 0)
        g_string_append_c(out, '\n');
    return members->len > 0;
}

static bool write_unit(const Layout *layout, unsigned unit, GString *out)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++)
        if (host->compute && host->unit == unit && is_host_name(host->name))
            g_ptr_array_add(hosts, (gpointer)host->name);
    return write_switch(out, words_intern("unit%u", unit), "Nodes", hosts);
}

void write_slurm_topology(const Snapshot *snapshot, GString *out)
{
    g_autoptr(Layout) layout = layout_infer(snapshot, NULL);
    g_autofree uint32_t *pods = find_pods(layout);
    g_autofree uint32_t *pod_of_unit =
        g_new0(uint32_t, layout->units + 1); /* plus 1; 0 once written */
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        if (layout->positions[node].tier == 1 && !pod_of_unit[layout->positions[node].unit])
            pod_of_unit[layout->positions[node].unit] = pods[node] + 1;

    g_autoptr(GPtrArray) pod_names = g_ptr_array_new();
    for (unsigned first = 1; first <= layout->units; first++) {
        g_autoptr(GPtrArray) units = g_ptr_array_new();
        uint32_t pod = pod_of_unit[first];
        for (unsigned unit = first; pod && unit <= layout->units; unit++) {
            if (pod_of_unit[unit] != pod)
                continue;
            pod_of_unit[unit] = 0;
            if (write_unit(layout, unit, out))
                g_ptr_array_add(units, (gpointer)words_intern("unit%u", unit));
        }
        const char *name = words_intern("pod%u", pod_names->len + 1);
        if (write_switch(out, name, "Switches", units))
            g_ptr_array_add(pod_names, (gpointer)name);
    }
    if (pod_names->len > 1)
        write_switch(out, "core", "Switches", pod_names);
}

void write_slurm_blocks(const Layout *layout, GString *out)
{
    const Host *end = layout->hosts + layout->host_count;
    g_autoptr(GPtrArray) racks = g_ptr_array_new();
    for (const Host *host = layout->hosts; host < end; host++)
        if (host->compute && host->rack && is_host_name(host->name))
            words_add_once(racks, host->rack);
    unsigned largest = 0;
    for (unsigned i = 0; i < racks->len; i++) {
        g_autoptr(GPtrArray) hosts = g_ptr_array_new();
        for (const Host *host = layout->hosts; host < end; host++)
            if (host->compute && host->rack == racks->pdata[i] && is_host_name(host->name))
                g_ptr_array_add(hosts, (gpointer)host->name);
        g_string_append_printf(out, "%sBlockName=%s Nodes=%s\n", i ? "" : BLOCKS_MARK "\n",
                               is_host_name(racks->pdata[i]) ? (const char *)racks->pdata[i]
                                                             : words_intern("block%u", i + 1),
                               hostlist_compress(hosts));
        largest = MAX(largest, hosts->len);
    }
    if (largest > 0)
        g_string_append_printf(out, "BlockSizes=%u\n", largest);
}
