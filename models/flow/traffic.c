#include "models/flow/traffic.h"

#include "models/flow/engine_module.h"

#include <errno.h>

struct Traffic {
    GArray *capacities; /* double, by ResourceId; 0 for a resource that nothing crosses */
    GArray *loads;      /* double, likewise */
    GArray *bytes;      /* double, by flow */
    GArray *starts;     /* uint32_t, by flow and one more: where its path starts in `paths` */
    GArray *paths;      /* ResourceId */
};

Traffic *traffic_new(void)
{
    Traffic *traffic = g_new(Traffic, 1);
    *traffic = (Traffic){.capacities = g_array_new(FALSE, TRUE, sizeof(double)),
                         .loads = g_array_new(FALSE, TRUE, sizeof(double)),
                         .bytes = g_array_new(FALSE, FALSE, sizeof(double)),
                         .starts = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
                         .paths = g_array_new(FALSE, FALSE, sizeof(ResourceId))};
    g_array_set_size(traffic->starts, 1);
    return traffic;
}

void traffic_free(Traffic *traffic)
{
    g_array_unref(traffic->capacities);
    g_array_unref(traffic->loads);
    g_array_unref(traffic->bytes);
    g_array_unref(traffic->starts);
    g_array_unref(traffic->paths);
    g_free(traffic);
}

void traffic_cross(Traffic *traffic, ResourceId resource, double capacity_bytes_per_s)
{
    if (resource >= traffic->capacities->len) {
        g_array_set_size(traffic->capacities, resource + 1);
        g_array_set_size(traffic->loads, resource + 1);
    }
    g_array_index(traffic->capacities, double, resource) = capacity_bytes_per_s;
    g_array_append_val(traffic->paths, resource);
}

void traffic_add_flow(Traffic *traffic, double bytes)
{
    uint32_t start = g_array_index(traffic->starts, uint32_t, traffic->bytes->len);
    uint32_t end = traffic->paths->len;
    if (start == end)
        return;
    for (uint32_t hop = start; hop < end; hop++)
        g_array_index(traffic->loads, double, g_array_index(traffic->paths, ResourceId, hop)) +=
            bytes;
    g_array_append_val(traffic->bytes, bytes);
    g_array_append_val(traffic->starts, end);
}

size_t traffic_flow_count(const Traffic *traffic)
{
    return traffic->bytes->len;
}

Congestion traffic_closed_form(const Traffic *traffic)
{
    Congestion worst = {0};
    for (ResourceId resource = 0; resource < traffic->loads->len; resource++) {
        double load = g_array_index(traffic->loads, double, resource);
        double time_s = load > 0 ? load / g_array_index(traffic->capacities, double, resource) : 0;
        if (time_s > worst.time_s)
            worst = (Congestion){time_s, resource};
    }
    return worst;
}

static EngineFlows flows_of(const Traffic *traffic)
{
    return (EngineFlows){.capacities = (const void *)traffic->capacities->data,
                         .resource_count = traffic->capacities->len,
                         .bytes = (const void *)traffic->bytes->data,
                         .starts = (const void *)traffic->starts->data,
                         .paths = (const void *)traffic->paths->data,
                         .flow_count = traffic->bytes->len};
}

/* Each flow asks for all of its first resource, which is at least what it can get. */
static void simulate(Child *child, void *context)
{
    EngineFlows flows = *(const EngineFlows *)context;
    const double *bytes = flows.bytes;
    g_autofree double *wanted = g_new(double, flows.flow_count);
    g_autofree double *granted = g_new(double, flows.flow_count);
    for (size_t flow = 0; flow < flows.flow_count; flow++)
        wanted[flow] = flows.capacities[flows.paths[flows.starts[flow]]];
    flows.bytes = wanted;
    engine_module_open(NULL)(&flows, granted);
    double time_s = 0;
    for (size_t flow = 0; flow < flows.flow_count; flow++)
        time_s = MAX(time_s, bytes[flow] / granted[flow]);
    child_report(child, time_s);
}

Child traffic_simulate(const Traffic *traffic)
{
    EngineFlows flows = flows_of(traffic);
    return engine_module_open(NULL) ? child_start(simulate, &flows)
                                    : (Child){.pid = -1, .cause = ELIBACC};
}

double traffic_load(const Traffic *traffic, ResourceId resource)
{
    return resource < traffic->loads->len ? g_array_index(traffic->loads, double, resource) : 0;
}

typedef struct {
    const Traffic *demand; /* all sets' flows, each with the bytes that it wants in a second */
    const Traffic *const *sets;
    size_t count;
    double *times_s;
    size_t reported;
} Sharing;

/* A set goes at the pace of its most hindered flow. */
static void share_on_simgrid(Child *child, void *context)
{
    const Sharing *sharing = context;
    EngineFlows flows = flows_of(sharing->demand);
    g_autofree double *granted = g_new(double, flows.flow_count);
    engine_module_open(NULL)(&flows, granted);
    for (size_t set = 0, flow = 0; set < sharing->count; set++) {
        double slowdown = 1;
        for (size_t end = flow + traffic_flow_count(sharing->sets[set]); flow < end; flow++)
            slowdown = MAX(slowdown, flows.bytes[flow] / granted[flow]);
        child_report(child, slowdown);
    }
}

static void slow_down(double slowdown, void *context)
{
    Sharing *sharing = context;
    sharing->times_s[sharing->reported++] *= slowdown;
}

static double overload(const Traffic *demand, const Traffic *set)
{
    double worst = 1;
    for (ResourceId resource = 0; resource < set->loads->len; resource++)
        if (traffic_load(set, resource) > 0)
            worst = MAX(worst, traffic_load(demand, resource) /
                                   g_array_index(demand->capacities, double, resource));
    return worst;
}

static void add_demand(Traffic *demand, const Traffic *set, double time_s)
{
    EngineFlows flows = flows_of(set);
    for (size_t flow = 0; flow < flows.flow_count; flow++) {
        for (uint32_t hop = flows.starts[flow]; hop < flows.starts[flow + 1]; hop++)
            traffic_cross(demand, flows.paths[hop], flows.capacities[flows.paths[hop]]);
        traffic_add_flow(demand, flows.bytes[flow] / time_s);
    }
}

bool traffic_share(const Traffic *const *sets, size_t count, double *times_s, GError **error)
{
    if (count < 2)
        return true;
    g_autoptr(Traffic) demand = traffic_new();
    for (size_t set = 0; set < count; set++)
        add_demand(demand, sets[set], times_s[set]);
    if (traffic_closed_form(demand).time_s <= 1 + 1e-9)
        return true;
    if (traffic_flow_count(demand) <= MOST_SIMULATED_FLOWS)
        return engine_module_open(error) &&
               child_run(share_on_simgrid, slow_down, &(Sharing){demand, sets, count, times_s, 0},
                         error);
    for (size_t set = 0; set < count; set++)
        times_s[set] *= overload(demand, sets[set]);
    return true;
}
