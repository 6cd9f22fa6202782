/* Inside each host: every GPU there, and every link of each up and at its rate. */
#include "inspector/gates/gate.h"
#include "models/nccl/gpu.h"

enum { SMALL_BOARD = 4, USUAL_BOARD = 8 };

#define REPAIR_ACTION                                                                              \
    "Restart the fabric manager and reset the GPUs; if it stays, have the baseboard replaced."

static const char *complaint_about(const Gate *gate, GateTest *test, const Probe *gpu,
                                   const GPtrArray *board)
{
    const Gpu *known = gpu_find(gpu->model);
    double links = known ? known->nvlinks : 0;
    double GBps = known ? known->rated_GBps : 0;
    FOR_EACH_POINTER (const Probe, probe, board) {
        links = fmax(links, probe->gpu.links);
        GBps = fmax(GBps, probe->gpu.slowest_GBps);
    }
    if (!known)
        test_note(test,
                  "The links of a %s are not known here, so its GPUs are held only to one another.",
                  gpu->model ? gpu->model : "GPU");
    if (gpu->gpu.active == 0)
        return "no link is active";
    if (gpu->gpu.active < links)
        return words_intern("%.0f of %.0f links are active", gpu->gpu.active, links);
    if (gpu->gpu.slowest_GBps < gate->limits->least_nvlink_rate * GBps)
        return words_intern("a link runs at %g GB/s, not %g", gpu->gpu.slowest_GBps, GBps);
    return NULL;
}

/* A host has the GPUs that the site file declares, or one for each rail; failing that, a board has
 * four or eight. */
static unsigned gpus_due(const Gate *gate, const char *name, const GPtrArray *board)
{
    const Host *host = gate_host_named(gate, name);
    if (host && host->gpus)
        return host->gpus;
    double highest = 0;
    FOR_EACH_POINTER (const Probe, probe, board)
        highest = fmax(highest, probe->gpu.index);
    bool has_eight_rails = gate->survey && gate->survey->layout->rails >= USUAL_BOARD;
    return highest >= SMALL_BOARD || has_eight_rails
               ? (unsigned)fmin(fmax(highest + 1, USUAL_BOARD), 1024)
               : SMALL_BOARD;
}

static void judge_board(Gate *gate, GateTest *links, GateTest *domains, const char *name,
                        const GPtrArray *board)
{
    unsigned failures = links->defects->len + domains->defects->len;
    bool chosen = true;
    FOR_EACH_POINTER (const Probe, gpu, board) {
        chosen &= gpu->gpu.chosen > 0;
        const char *complaint = complaint_about(gate, links, gpu, board);
        links->passed += !complaint;
        if (complaint)
            test_fail(links, words_intern("%s GPU %.0f", name, gpu->gpu.index), complaint,
                      REPAIR_ACTION, name);
    }
    unsigned due = gpus_due(gate, name, board);
    if (board->len < due && chosen)
        test_lack(domains, "nvidia-smi nvlink -s without -i, which asked for only %s of %s",
                  words_count(board->len, "GPU"), name);
    else if (board->len < due)
        test_fail(domains, name, words_intern("lists %u of %u GPUs", board->len, due),
                  "Find the GPUs that have left the bus.", name);
    else
        domains->passed++;
    if (links->defects->len + domains->defects->len > failures)
        g_ptr_array_add(gate->failing_hosts, (gpointer)name);
}

/* A later listing of a GPU replaces an earlier one. */
static void add_gpu(GPtrArray *board, const Probe *gpu)
{
    for (unsigned i = board->len; i-- > 0;)
        if (((const Probe *)board->pdata[i])->gpu.index == gpu->gpu.index)
            g_ptr_array_remove_index(board, i);
    g_ptr_array_add(board, (gpointer)gpu);
}

void judge_nvlink(Gate *gate)
{
    GateTest *links = gate_test(gate, "Links present and at rate", "GPU");
    GateTest *domains = gate_test(gate, "Domains whole", "host");
    g_autoptr(GHashTable) boards =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const Probe, gpu, gate->probes) {
        if (gpu->kind != PROBE_GPU)
            continue;
        const char *name = gate_host_of(gate, gpu);
        name = name ? name : gpu->path;
        if (!g_hash_table_contains(boards, name)) {
            g_hash_table_insert(boards, (gpointer)name, g_ptr_array_new());
            g_ptr_array_add(names, (gpointer)name);
        }
        add_gpu(g_hash_table_lookup(boards, name), gpu);
    }
    FOR_EACH_POINTER (const char, name, names)
        judge_board(gate, links, domains, name, g_hash_table_lookup(boards, name));
    gate_lack_hosts(gate, links, boards, "nvidia-smi nvlink -s");
    gate_lack_hosts(gate, domains, boards, "nvidia-smi nvlink -s");
}
