#include "models/nccl/job.h"

#include "models/base/noise.h"

void job_node_take_adapter(JobNode *node, const JobNode *other, unsigned adapter)
{
    unsigned next = node->adapter_count++;
    node->adapters[next] = other->adapters[adapter];
    node->merged[next] = other->merged[adapter];
    node->second_ports[next] = other->second_ports[adapter];
    node->rails[next] = other->rails[adapter];
    node->gbps[next] = other->gbps[adapter];
}

/* Adds the GPU's adapter, unless fewer than `least_ports` of its ports are active. */
static void add_adapter(JobNode *node, const Snapshot *snapshot, const Layout *layout,
                        const Host *host, unsigned gpu, unsigned least_ports)
{
    PortId ports[2] = {NO_ID, NO_ID};
    unsigned count = 0;
    double gbps = 0;
    for (unsigned i = 0; i < layout->gpu_rails && count < G_N_ELEMENTS(ports); i++) {
        PortId port = layout_adapter_port(layout, host->adapters[gpu * layout->gpu_rails + i]);
        if (port == NO_ID || !snapshot_carries_data(snapshot, port))
            continue;
        double own = snapshot_link_gbps(snapshot, port);
        gbps = own > 0 && (count == 0 || gbps > 0) ? gbps + own : 0;
        ports[count++] = port;
    }
    node->has_lone_port |= count > 0 && count < least_ports;
    if (count < least_ports)
        return;
    unsigned next = node->adapter_count++;
    node->adapters[next] = ports[0];
    node->merged[next] = count > 1;
    node->second_ports[next] = ports[1];
    node->rails[next] = gpu;
    node->gbps[next] = (float)gbps;
}

/* GPUs use their own adapters, and turn to another's only when they have none at all.
 *
 * NCCL would join a port whose mate is dark to both ports of a whole adapter, and one of those is
 * in the other plane (net_ib/connect.cc). So a job must do without it, while it has others. */
static JobNode job_node(const Snapshot *snapshot, const Layout *layout, const Host *host,
                        unsigned gpus)
{
    JobNode node = {.name = host->name,
                    .domain = host->clique ? host->clique : host->rack,
                    .nvlink_loss = host->nvlink_loss};
    for (unsigned ports = layout->planes; ports > 0 && node.adapter_count == 0; ports--)
        for (unsigned gpu = 0;
             gpu < layout->rails / layout->gpu_rails && (gpu < gpus || node.adapter_count == 0);
             gpu++)
            add_adapter(&node, snapshot, layout, host, gpu, ports);
    node.has_lone_port &= node.merged[0];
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
