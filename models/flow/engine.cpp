// The only C++ in the project: SimGrid's C interface cannot build a platform.
#include "models/flow/engine.h"

#include <simgrid/s4u.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace s4u = simgrid::s4u;

// The engine is never destroyed: its process ends with the run, and that is faster.
static s4u::Engine &start_engine()
{
    xbt_log_control_set("root.thresh:error");
    static s4u::Engine *engine = new s4u::Engine("ibtwin");
    // Plain sharing of bandwidth: none of SimGrid's corrections for TCP apply to InfiniBand.
    s4u::Engine::set_config("network/model:CM02");
    s4u::Engine::set_config("network/TCP-gamma:0");
    s4u::Engine::set_config("network/crosstraffic:0");
    return *engine;
}

struct Ends {
    s4u::Host *source;
    s4u::Host *sink;
};

static std::vector<s4u::Host *> create_hosts(s4u::NetZone *zone, const char *kind, size_t count)
{
    std::vector<s4u::Host *> hosts(count);
    for (size_t i = 0; i < count; i++)
        hosts[i] = zone->create_host(kind + std::to_string(i), 1)->seal();
    return hosts;
}

// Each flow has a pair of hosts whose route is its path. Hosts are dear, so the pairs are those of
// a square: 64 sources and 64 sinks serve 4,096 flows.
static std::vector<Ends> lay_flows(s4u::Engine &engine, const EngineFlows *flows)
{
    s4u::NetZone *zone = s4u::create_full_zone("fabric");
    auto side = static_cast<size_t>(std::sqrt(flows->flow_count)) + 1;
    std::vector<s4u::Host *> sources = create_hosts(zone, "source", side);
    std::vector<s4u::Host *> sinks = create_hosts(zone, "sink", side);

    std::vector<s4u::Link *> links(flows->resource_count);
    std::vector<Ends> ends(flows->flow_count);
    for (size_t flow = 0; flow < flows->flow_count; flow++) {
        std::vector<s4u::LinkInRoute> route;
        for (uint32_t hop = flows->starts[flow]; hop < flows->starts[flow + 1]; hop++) {
            uint32_t resource = flows->paths[hop];
            if (links[resource] == nullptr)
                links[resource] =
                    zone->create_link(std::to_string(resource), flows->capacities[resource])
                        ->seal();
            route.emplace_back(links[resource]);
        }
        ends[flow] = {sources[flow / side], sinks[flow % side]};
        zone->add_route(ends[flow].source->get_netpoint(), ends[flow].sink->get_netpoint(), nullptr,
                        nullptr, route, false);
    }
    zone->seal();
    engine.seal_platform();
    return ends;
}

// Each flow has two seconds' worth to send, so none has ended when the clock stops at one.
// That matters: SimGrid searches all flows at the end of each.
void engine_share(const EngineFlows *flows, double *granted)
{
    s4u::Engine &engine = start_engine();
    std::vector<Ends> ends = lay_flows(engine, flows);
    // Like the engine, they are never destroyed: SimGrid objects to the end of one that is running.
    static auto *comms = new std::vector<s4u::CommPtr>;
    for (size_t flow = 0; flow < flows->flow_count; flow++) {
        granted[flow] = std::ceil(2 * flows->bytes[flow]);
        comms->push_back(s4u::Comm::sendto_init()
                             ->set_rate(flows->bytes[flow])
                             ->set_payload_size(static_cast<uint64_t>(granted[flow]))
                             ->set_source(ends[flow].source)
                             ->set_destination(ends[flow].sink));
    }
    engine.run_until(1);
    for (size_t flow = 0; flow < flows->flow_count; flow++)
        granted[flow] -= (*comms)[flow]->get_remaining();
}
