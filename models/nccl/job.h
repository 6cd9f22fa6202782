/* A job as NCCL sees it when it starts: nodes in rank order, and the adapters that each finds. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"
#include "models/nccl/terms.h"

enum { MOST_GPUS_PER_NODE = 8 };

typedef struct {
    const char *name;
    const char *domain; /* interned: its rack, which NVLink joins on some platforms; or NULL */
    float nvlink_loss;  /* as in Host */
    bool has_lone_port; /* whose mate in the other plane is dark, and which is not used */
    unsigned adapter_count;
    PortId adapters[MOST_CHANNELS]; /* the active ones, in GPU order: a dark one leaves no gap */
    /* NCCL merges the two ports of a split adapter into one device, of their joint rate. */
    bool merged[MOST_CHANNELS];
    PortId second_ports[MOST_CHANNELS]; /* of those that are merged */
    uint8_t rails[MOST_CHANNELS];       /* the GPU that each belongs to */
    float gbps[MOST_CHANNELS];          /* the rate that each reports; 0 if unknown */
} JobNode;

static inline unsigned job_node_port_count(const JobNode *node, unsigned adapter)
{
    return 1 + node->merged[adapter];
}

/* An adapter deals its queue pairs among its ports in turn. */
static inline PortId job_node_port(const JobNode *node, unsigned adapter, unsigned queue_pair)
{
    return node->merged[adapter] && queue_pair % 2 ? node->second_ports[adapter]
                                                   : node->adapters[adapter];
}

/* Gives `node` one more adapter, which is one of `other`'s. */
void job_node_take_adapter(JobNode *node, const JobNode *other, unsigned adapter);

typedef struct {
    JobNode *nodes;
    unsigned node_count;
    unsigned gpus_per_node;
} Job;

/* Hosts are indices into the layout's, as uint32_t. This puts them in an order that depends on
 * `key` and on their names alone. */
void job_shuffle_hosts(const Layout *layout, GArray *hosts, uint64_t key);

/* A job on the first `node_count` of `hosts`, which must be available. Free it with job_clear. */
Job job_on_hosts(const Snapshot *snapshot, const Layout *layout, const GArray *hosts,
                 unsigned node_count, unsigned gpus_per_node);

/* If one GPU has joined no domain, NCCL quietly does without NVLink between all of a job's hosts.
 */
void job_leave_domains(Job *job);

void job_clear(Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static inline unsigned job_ranks(const Job *job)
{
    return job->node_count * job->gpus_per_node;
}
