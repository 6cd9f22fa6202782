#include "inspector/gates/judge.h"

#include "inspector/gates/gate.h"
#include "models/evidence/traffic_class.h"

static void test_free(gpointer pointer)
{
    GateTest *test = pointer;
    g_array_unref(test->defects);
    g_ptr_array_unref(test->blocked);
    g_ptr_array_unref(test->lacks);
    g_ptr_array_unref(test->notes);
    g_hash_table_unref(test->said);
    g_free(test);
}

static void close_gate(const Gate *gate)
{
    Acceptance *acceptance = gate->acceptance;
    FOR_EACH_VALUE (PortId, port, gate->failing_ports) {
        const PortId ends[] = {port, gate->survey->topology->ports[port].peer};
        for (size_t end = 0; end < 2; end++)
            if (ends[end] != NO_ID && !acceptance->failed_ports[ends[end]])
                acceptance->failed_ports[ends[end]] = GATE_NAMES[gate->id];
    }
    FOR_EACH_POINTER (const char, name, gate->failing_hosts) {
        const Host *host = gate_host_named(gate, name);
        if (host && !g_hash_table_contains(acceptance->failed_hosts, host))
            g_hash_table_insert(acceptance->failed_hosts, (gpointer)host,
                                (gpointer)GATE_NAMES[gate->id]);
    }
}

static GHashTable *index_addresses(const Survey *survey)
{
    GHashTable *ports = g_hash_table_new(NULL, NULL);
    for (PortId port = 0; survey && port < survey->topology->port_count; port++)
        if (topology_owner(survey->topology, port)->kind == NODE_ADAPTER)
            g_hash_table_insert(ports, GUINT_TO_POINTER(traffic_address(survey->snapshot, port)),
                                GUINT_TO_POINTER(port + 1));
    return ports;
}

Acceptance *acceptance_judge(const Evidence *evidence, const GPtrArray *logbook, const Rules *rules,
                             GateId only)
{
    static GateJudge *const JUDGES[GATE_COUNT] = {judge_physical,   judge_topology, judge_pairs,
                                                  judge_congestion, judge_nvlink,   judge_timing,
                                                  judge_units};
    Acceptance *acceptance = g_new(Acceptance, 1);
    *acceptance = (Acceptance){
        .evidence = evidence,
        .logbook = logbook,
        .rules = rules,
        .inspection = evidence->latest ? inspect(evidence, rules) : NULL,
        .failed_ports =
            g_new0(const char *, evidence->latest ? evidence->latest->topology->port_count : 0),
        .failed_hosts = g_hash_table_new(NULL, NULL)};
    const Survey *survey = acceptance->inspection ? acceptance->inspection->survey : NULL;
    g_autoptr(GHashTable) port_of_address = index_addresses(survey);
    g_autoptr(NameIndex) host_names = layout_index_hosts(survey ? survey->layout : NULL);
    for (GateId id = 0; id < GATE_COUNT; id++) {
        if (only != GATE_COUNT && only != id)
            continue;
        g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortId));
        g_autoptr(GPtrArray) hosts = g_ptr_array_new();
        Gate gate = {acceptance, id,    &rules->gates,   evidence->probes, survey,
                     ports,      hosts, port_of_address, host_names};
        acceptance->tests[id] = g_ptr_array_new_with_free_func(test_free);
        JUDGES[id](&gate);
        close_gate(&gate);
    }
    return acceptance;
}
