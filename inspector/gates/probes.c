/* Placing what the hosts measured in the fabric. */
#include "inspector/bandwidth/job_model.h"
#include "inspector/gates/gate.h"
#include "inspector/survey/trays.h"
#include "models/fabric/labels.h"

enum { HOSTS_LISTED = 4 };

PortId gate_port_of(const Gate *gate, double address)
{
    return address >= 1 && address <= UINT32_MAX
               ? GPOINTER_TO_UINT(g_hash_table_lookup(gate->port_of_address,
                                                      GUINT_TO_POINTER((unsigned)address))) -
                     1
               : NO_ID;
}

double gate_line_gbps(const Gate *gate, PortId port)
{
    const Platform *platform = papers_platform(&gate->acceptance->evidence->papers);
    double own = port == NO_ID ? 0 : snapshot_link_gbps(gate->survey->snapshot, port);
    return own > 0 || !platform ? own : platform->lanes * speed_lane_gbps(platform->speed);
}

const Host *gate_host_named(const Gate *gate, const char *name)
{
    uint32_t host = name_index_find(gate->host_names, name);
    return host == NO_ID ? NULL : &gate->survey->layout->hosts[host];
}

const char *gate_host_of(const Gate *gate, const Probe *probe)
{
    uint32_t host = probe_host(probe, gate->host_names);
    return host == NO_ID ? probe->host : gate->survey->layout->hosts[host].name;
}

void gate_lack_hosts(const Gate *gate, GateTest *test, GHashTable *seen, const char *evidence)
{
    const Layout *layout = gate->survey ? gate->survey->layout : NULL;
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (uint32_t i = 0; layout && i < layout->host_count; i++)
        if (layout->hosts[i].compute && !g_hash_table_contains(seen, layout->hosts[i].name))
            g_ptr_array_add(missing, (gpointer)layout->hosts[i].name);
    if (g_hash_table_size(seen) == 0)
        test_lack(test, "%s, from every GPU host", evidence);
    else if (missing->len > 0)
        test_lack(test, "%s, from %s", evidence, words_list(missing, HOSTS_LISTED));
}

GPtrArray *gate_runs(const Gate *gate, ProbeKind kind, ProbePart part)
{
    GPtrArray *runs = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Probe, run, gate->probes) {
        if (run->kind != kind || run->part != part)
            continue;
        const char *key = run->pair.from_lid != run->pair.to_lid
                              ? words_intern("%.0f %.0f", run->pair.from_lid, run->pair.to_lid)
                              : run->path;
        unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (place == 0) {
            g_ptr_array_add(runs, (gpointer)run);
            g_hash_table_insert(places, (gpointer)key, GUINT_TO_POINTER(runs->len));
        } else if (run->taken >= ((const Probe *)runs->pdata[place - 1])->taken) {
            runs->pdata[place - 1] = (gpointer)run;
        }
    }
    return runs;
}

const char *gate_run_label(const Gate *gate, const Probe *run)
{
    PortId from = gate_port_of(gate, run->pair.from_lid);
    PortId to = gate_port_of(gate, run->pair.to_lid);
    if (from == NO_ID || to == NO_ID)
        return run->path;
    return words_intern("%s to %s", topology_port_label(gate->survey->topology, from),
                        topology_port_label(gate->survey->topology, to));
}
