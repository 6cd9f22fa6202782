#include "models/nccl/job.h"

#include "models/base/noise.h"

/* GPUs use their own adapters, and turn to another's only when they have none at all. */
static JobNode job_node(const Snapshot *snapshot, const Layout *layout, const Host *host,
                        unsigned gpus)
{
    JobNode node = {.name = host->name,
                    .domain = host->clique ? host->clique : host->rack,
                    .nvlink_loss = host->nvlink_loss};
    for (unsigned rail = 0; rail < layout->rails && (rail < gpus || node.adapter_count == 0);
         rail++) {
        PortId port = layout_adapter_port(layout, host->adapters[rail]);
        if (port == NO_ID || !snapshot_carries_data(snapshot, port))
            continue;
        node.gbps[node.adapter_count] = (float)snapshot_link_gbps(snapshot, port);
        node.rails[node.adapter_count] = rail;
        node.adapters[node.adapter_count++] = port;
    }
    return node;
}

static int compare_draws(gconstpointer a, gconstpointer b, gpointer draws)
{
    uint64_t x = ((const uint64_t *)draws)[*(const uint32_t *)a];
    uint64_t y = ((const uint64_t *)draws)[*(const uint32_t *)b];
    return (x > y) - (x < y);
}

void job_shuffle_hosts(const Layout *layout, GArray *hosts, uint64_t key)
{
    g_autofree uint64_t *draws = g_new(uint64_t, layout->host_count);
    for (uint32_t host = 0; host < layout->host_count; host++)
        draws[host] = noise_key_text(key, layout->hosts[host].name);
    g_array_sort_with_data(hosts, compare_draws, draws);
}

Job job_on_hosts(const Snapshot *snapshot, const Layout *layout, const GArray *hosts,
                 unsigned node_count, unsigned gpus_per_node)
{
    Job job = {g_new0(JobNode, node_count), node_count, gpus_per_node};
    for (unsigned i = 0; i < node_count; i++)
        job.nodes[i] = job_node(snapshot, layout, &layout->hosts[g_array_index(hosts, uint32_t, i)],
                                gpus_per_node);
    for (unsigned i = 0; i < node_count; i++)
        if (layout->hosts[g_array_index(hosts, uint32_t, i)].off_clique) {
            job_leave_domains(&job);
            break;
        }
    return job;
}

void job_leave_domains(Job *job)
{
    for (unsigned i = 0; i < job->node_count; i++)
        job->nodes[i].domain = NULL;
}

void job_clear(Job *job)
{
    g_clear_pointer(&job->nodes, g_free);
}
