/* What a twin's trays would print, each output under its host's prompt. */
#include "replay/formats/writers.h"

#include "models/base/each.h"
#include "models/base/words.h"

#include <inttypes.h>

static void write_prompt(const Probe *probe, const char *command, GString *out)
{
    g_string_append_printf(out, "root@%s:~# %s\n", probe->host, command);
}

static void write_gpu_heading(const Probe *gpu, double index, const char *command, GString *out)
{
    if (index == 0)
        write_prompt(gpu, command, out);
    g_string_append_printf(out, "GPU %.0f: %s (UUID: GPU-00000000-0000-0000-0000-%012.0f)\n", index,
                           gpu->model, index);
}

static void write_links(const Probe *gpu, GString *out)
{
    write_gpu_heading(gpu, gpu->gpu.index, "nvidia-smi nvlink -s", out);
    for (unsigned link = 0; link < gpu->gpu.links; link++)
        if (link < gpu->gpu.active)
            g_string_append_printf(out, "\t Link %u: %g GB/s\n", link, gpu->gpu.slowest_GBps);
        else
            g_string_append_printf(out, "\t Link %u: <inactive>\n", link);
}

static void write_errors(const Probe *gpu, GString *out)
{
    write_gpu_heading(gpu, gpu->errors.index, "nvidia-smi nvlink -e", out);
    for (unsigned link = 0; link < gpu->errors.links; link++)
        g_string_append_printf(
            out,
            "\t Link %u: Total link recovery events: 0\n"
            "\t Link %u: Effective Errors: 0\n\t Link %u: Symbol Errors: %.0f\n\n",
            link, link, link, link == gpu->errors.worst_link ? gpu->errors.worst_count : 0);
}

static void write_query(const Probe *gpu, GString *out)
{
    if (gpu->clique.index == 0) {
        write_prompt(gpu, "nvidia-smi -q", out);
        g_string_append(out, "\n==============NVSMI LOG==============\n\n");
    }
    bool joined = gpu->clique.state != CLIQUE_OUTSIDE;
    g_string_append_printf(
        out,
        "GPU %08.0f:01:00.0\n    Product Name              : %s\n    Platform Info\n"
        "        Chassis Serial Number : %.0f\n    Fabric\n        State                 : %s\n"
        "        Status                : %s\n        CliqueId              : %.0f\n"
        "        ClusterUUID           : 00000000-0000-0000-0000-%012" PRIx64 "\n        Health\n"
        "            Summary           : %s\n            Bandwidth         : %s\n\n",
        gpu->clique.index + 8, gpu->model, gpu->clique.chassis,
        joined ? "Completed" : "In Progress", joined ? "Success" : "N/A", gpu->clique.clique,
        (uint64_t)gpu->clique.cluster, joined ? "Healthy" : "N/A",
        gpu->clique.state == CLIQUE_DEGRADED ? "Degraded" : "Full");
}

/* `gpu` is followed by the others of its host. */
static void write_matrix(const Probe *gpu, GString *out)
{
    unsigned gpus = (unsigned)gpu->paths.peers + 1;
    write_prompt(gpu, "nvidia-smi topo -m", out);
    for (unsigned column = 0; column < gpus; column++)
        g_string_append_printf(out, "\tGPU%u", column);
    g_string_append(out, "\tCPU Affinity\n");
    for (unsigned row = 0; row < gpus; row++) {
        g_string_append_printf(out, "GPU%u", row);
        for (unsigned column = 0; column < gpus; column++)
            g_string_append(out, column == row ? "\t X "
                                 : gpu[row].paths.by_nvlink > 0 && gpu[column].paths.by_nvlink > 0
                                     ? "\tNV18"
                                     : "\tSYS");
        g_string_append(out, "\t0-71\n");
    }
}

/* The odd nodes are the last. */
static void write_imex(const Probe *status, GString *out)
{
    unsigned nodes = (unsigned)status->imex.nodes;
    unsigned ready = nodes - (unsigned)status->imex.unready;
    unsigned alike = nodes;
    while (2.0 * alike * (nodes - alike) < status->imex.other_versions && alike > 1)
        alike--;
    write_prompt(status, "nvidia-imex-ctl -N", out);
    g_string_append(out, "Nodes:\n");
    for (unsigned node = 0; node < nodes; node++)
        g_string_append_printf(out, "Node #%-3u - 10.0.0.%-8u - %-20s - Version: %s\n", node,
                               node + 1, node < ready ? "READY" : "UNAVAILABLE",
                               node < alike ? "580.178.04" : "580.173.02");
    g_string_append(out, "\n Nodes From\\To");
    for (unsigned node = 0; node < nodes; node++)
        g_string_append_printf(out, "  %-2u", node);
    for (unsigned from = 0; from < nodes; from++) {
        g_string_append_printf(out, "\n%8u       ", from);
        for (unsigned to = 0; to < nodes; to++)
            g_string_append(out, from >= ready                    ? " I  "
                                 : to >= ready                    ? " N  "
                                 : (from < alike) != (to < alike) ? "!V! "
                                                                  : " C  ");
    }
    g_string_append_printf(out, "\nDomain State: %s\n", status->imex.down > 0 ? "DOWN" : "UP");
}

static void write_block(const GArray *probes, const Probe *first, GString *out)
{
    g_string_append_printf(out, "BlockName=%s Nodes=%s", first->model, first->host);
    for (const Probe *next = first + 1; next < probe_at(probes, probes->len); next++)
        if (next->kind == PROBE_BLOCK && next->host && next->model == first->model)
            g_string_append_printf(out, ",%s", next->host);
    g_string_append_c(out, '\n');
}

/* A trace may hold any figures, and the outputs grow with their counts. */
static bool is_writable(const Probe *probe)
{
    enum { MOST = 256 };
    bool of_a_gpu = probe->kind != PROBE_IMEX && probe->kind != PROBE_PATHS;
    return probe->host && (probe->model || !of_a_gpu) && probe->figures[0] <= MOST &&
           probe->figures[1] <= MOST;
}

void write_gpu_outputs(const GArray *probes, ProbeKind kind, GString *out)
{
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Probe, probe, probes) {
        if (probe->kind != kind || !is_writable(probe))
            continue;
        if (kind == PROBE_GPU)
            write_links(probe, out);
        else if (kind == PROBE_NVLINK_ERRORS)
            write_errors(probe, out);
        else if (kind == PROBE_CLIQUE)
            write_query(probe, out);
        else if (kind == PROBE_IMEX)
            write_imex(probe, out);
        else if (kind == PROBE_PATHS && probe->paths.index == 0 &&
                 probe->paths.peers < (double)(probe_at(probes, probes->len) - probe))
            write_matrix(probe, out);
        else if (kind == PROBE_BLOCK && g_hash_table_add(blocks, (gpointer)probe->model))
            write_block(probes, probe, out);
    }
}
