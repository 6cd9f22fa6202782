/* Inside each host: every GPU there, and every link of each up and at its rate. Racks must also be
 * one domain each, and fit to be scheduled as one. */
#include "inspector/gates/gate.h"
#include "models/nccl/gpu.h"

enum { SMALL_BOARD = 4, USUAL_BOARD = 8 };

#define REPAIR_ACTION                                                                              \
    "Restart the fabric manager and reset the GPUs; if it stays, have the baseboard replaced."

static const char *complaint_about(const Gate *gate, GateTest *test, const Probe *gpu,
                                   const GPtrArray *board, unsigned lost_chips)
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
    if (gpu->gpu.active + lost_chips < links)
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
                        const GPtrArray *board, const Racks *racks)
{
    unsigned lost_chips = GPOINTER_TO_UINT(g_hash_table_lookup(racks->lost_chips, name));
    unsigned failures = links->defects->len + domains->defects->len;
    bool chosen = true;
    FOR_EACH_POINTER (const Probe, gpu, board) {
        chosen &= gpu->gpu.chosen > 0;
        const char *complaint = complaint_about(gate, links, gpu, board, lost_chips);
        links->passed += !complaint;
        if (complaint)
            test_fail(links, words_intern("%s GPU %.0f", name, gpu->gpu.index), complaint,
                      REPAIR_ACTION, name);
    }
    unsigned due = gpus_due(gate, name, board);
    if (board->len < due && chosen)
        test_lack(domains, "nvidia-smi nvlink -s without -i, which asked for only %s of %s",
                  words_count(board->len, "GPU"), name);
    else if (board->len == 1 && name == ((const Probe *)board->pdata[0])->path)
        test_lack(domains, "all of %s, which has one GPU and names no host", name);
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

static void judge_rack_test(Gate *gate, const Racks *racks, RackTest which, bool required)
{
    enum { HOSTS_LISTED = 4 };
    static const struct {
        const char *name, *noun, *evidence;
    } TESTS[] = {[RACK_ERRORS] = {"Links without errors", "GPU", "nvidia-smi nvlink -e"},
                 [RACK_WHOLE] = {"Racks whole", "rack", "the topology and nvidia-smi -q"},
                 [RACK_SPILL] = {"No spill onto the fabric", "host", "nvidia-smi -q and topo -m"},
                 [RACK_SCHEDULABLE] = {"Racks schedulable", "rack",
                                       "nvidia-imex-ctl -N and Slurm's blocks"}};
    unsigned judged = racks->passed[which];
    FOR_EACH (const RackDefect, defect, racks->defects)
        judged += defect->test == which;
    if (judged == 0 && !required)
        return;
    GateTest *test = gate_test(gate, TESTS[which].name, TESTS[which].noun);
    test->passed = racks->passed[which];
    FOR_EACH (const RackDefect, defect, racks->defects) {
        if (defect->test != which)
            continue;
        test_fail(test, defect->subject, defect->detail, defect->action, defect->host);
        g_array_index(test->defects, Defect, test->defects->len - 1).rack = defect->rack;
        FOR_EACH (const Tray, tray, racks->trays)
            if (defect->host ? tray->name == defect->host : tray->rack == defect->rack)
                g_ptr_array_add(gate->failing_hosts, (gpointer)tray->name);
    }
    if (required && racks->unread[which]->len > 0)
        test_lack(test, "%s, for %s", TESTS[which].evidence,
                  words_list(racks->unread[which], HOSTS_LISTED));
    else if (judged == 0)
        test_lack(test, "%s, for every rack", TESTS[which].evidence);
    FOR_EACH (const Tray, tray, racks->trays)
        if (which != RACK_ERRORS && tray->host && !tray->rack)
            test_lack(test,
                      "each tray's rack, from nvidia-smi -q, the cabling plan or the site file");
}

void judge_nvlink(Gate *gate)
{
    bool joined = evidence_has_racks(gate->acceptance->evidence);
    g_auto(Racks) racks =
        gate->survey ? survey_racks(gate->survey) : racks_judge(gate->probes, NULL, NULL, joined);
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
        judge_board(gate, links, domains, name, g_hash_table_lookup(boards, name), &racks);
    gate_lack_hosts(gate, links, boards, "nvidia-smi nvlink -s");
    gate_lack_hosts(gate, domains, boards, "nvidia-smi nvlink -s");
    for (RackTest test = RACK_ERRORS; test < RACK_TESTS; test++)
        judge_rack_test(gate, &racks, test, joined);
}
