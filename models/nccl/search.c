#include "models/nccl/search.h"

#include "models/base/words.h"

Domains domains_of(const Job *job, const Platform *platform)
{
    Domains domains = {.of = g_new(uint32_t, job->node_count + 1),
                       .hosts = g_new0(unsigned, job->node_count + 1),
                       .fewest_hosts = job->node_count};
    g_autoptr(GHashTable) numbers =
        platform_has_racks(platform) ? g_hash_table_new(NULL, NULL) : NULL;
    for (unsigned n = 0; n < job->node_count; n++) {
        gpointer name = numbers ? (gpointer)job->nodes[n].domain : NULL;
        unsigned number = name ? GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name)) : 0;
        if (!number)
            number = ++domains.count;
        if (name)
            g_hash_table_insert(numbers, name, GUINT_TO_POINTER(number));
        domains.hosts[domains.of[n] = number - 1]++;
    }
    for (unsigned domain = 0; domain < domains.count; domain++) {
        domains.most_hosts = MAX(domains.most_hosts, domains.hosts[domain]);
        domains.fewest_hosts = MIN(domains.fewest_hosts, domains.hosts[domain]);
    }
    return domains;
}

void domains_clear(Domains *domains)
{
    g_clear_pointer(&domains->of, g_free);
    g_clear_pointer(&domains->hosts, g_free);
}

/* The rates that one node's adapters report, and how many have each. A fabric has few. */
typedef struct {
    float gbps[MOST_CHANNELS];
    unsigned adapters[MOST_CHANNELS];
    unsigned count;
} Rates;

static void count_rates(Rates *rates, const JobNode *host)
{
    for (unsigned a = 0; a < host->adapter_count; a++) {
        unsigned i = 0;
        while (i < rates->count && rates->gbps[i] != host->gbps[a])
            i++;
        if (i == MOST_CHANNELS || host->gbps[a] == 0)
            continue;
        rates->count = MAX(rates->count, i + 1);
        rates->gbps[i] = host->gbps[a];
        rates->adapters[i]++;
    }
}

/* All channels run at one rate, and the search takes the rate that gives the most in all. */
static float best_rate(const Rates *rates, unsigned most_channels)
{
    float best = 0;
    float best_total = 0;
    for (unsigned i = 0; i < rates->count; i++) {
        unsigned adapters = 0;
        for (unsigned j = 0; j < rates->count; j++)
            adapters += rates->gbps[j] >= rates->gbps[i] ? rates->adapters[j] : 0;
        float total = rates->gbps[i] * (float)MIN(adapters, most_channels);
        if (total > best_total || (total == best_total && rates->gbps[i] < best)) {
            best = rates->gbps[i];
            best_total = total;
        }
    }
    return best;
}

/* Where each GPU has its own PCIe switch, the search for rings and trees mostly ends with two
 * channels of half the rate on each whole adapter, and one on the slow one. */
static float least_rate(const Rates *rates, const Platform *platform, const Settings *settings,
                        Algorithm algorithm, unsigned hosts)
{
    float best = best_rate(rates, domain_channels(algorithm, G_MAXUINT));
    bool keeps_half = (algorithm == ALGORITHM_RING || algorithm == ALGORITHM_TREE ||
                       algorithm == ALGORITHM_SHARP) &&
                      platform->pcie_gpus == 1 && hosts == 1 && !settings->drops_half_rate;
    return keeps_half ? best / 2 : best;
}

static void take_adapters(JobNode *node, const JobNode *host, float least_gbps, unsigned most)
{
    for (unsigned a = 0; a < host->adapter_count && node->adapter_count < most; a++)
        if (host->gbps[a] >= least_gbps || host->gbps[a] == 0)
            job_node_take_adapter(node, host, a);
}

Job search_plan(const Job *job, const Domains *domains, const Platform *platform,
                const Settings *settings, Algorithm algorithm)
{
    bool by_host = algorithm == ALGORITHM_SEND;
    unsigned count = by_host ? job->node_count : domains->count;
    Job plan = {g_new0(JobNode, count), count,
                job->gpus_per_node * (by_host ? 1 : domains->most_hosts)};
    g_autofree Rates *rates = g_new0(Rates, count);
    for (unsigned n = 0; n < job->node_count; n++)
        count_rates(&rates[by_host ? n : domains->of[n]], &job->nodes[n]);
    for (unsigned n = 0; n < job->node_count; n++) {
        const JobNode *host = &job->nodes[n];
        unsigned index = by_host ? n : domains->of[n];
        unsigned hosts = by_host ? 1 : domains->hosts[index];
        plan.nodes[index].name = hosts > 1 ? words_intern("rack %s", host->domain) : host->name;
        take_adapters(&plan.nodes[index], host,
                      least_rate(&rates[index], platform, settings, algorithm, hosts),
                      domain_channels(algorithm, MOST_CHANNELS));
    }
    return plan;
}
