/* How much one collection asks of a healthy fabric, and how long its errors must be counted. A test
 * holds the count to what the collector sends. */
#include "scenarios/rehearsal/visit.h"

#include "models/link/ber.h"

/* Requests for each thing. A register of 256 bytes takes two. */
enum {
    TO_MEET_NODE = 2,  /* NodeDescription, and the PortInfo that holds its LID */
    FOR_COUNTERS = 2,  /* of a port: the legacy ones and the extended */
    FOR_CHASSIS = 4,   /* serial, temperature, fans and supplies */
    FOR_CAGE = 2,      /* the module's page, even of an empty one */
    FOR_LIVE_PORT = 5, /* its lanes, its FEC and its error ratios */
};

static void count_switch(Queries *queries, const Snapshot *fabric, NodeId node)
{
    const Topology *topology = fabric->topology;
    const DeviceModel *model = visit_switch_model(fabric, node);
    uint64_t chips = model->radix == PLANAR_RADIX ? PLANES : 1;
    uint64_t ring = chips > 1 ? 2 : 0;
    uint64_t cabled = 0;
    FOR_EACH_PORT (port, topology, node)
        cabled += topology_is_cabled(topology, port);
    uint64_t ports = MAX(topology->nodes[node].port_count, model->radix + 1) + ring;
    uint64_t outer = ports - 1; /* one leads to the aggregation node */
    queries->link_ends += chips * cabled;
    /* Each port's PortInfo, a NodeInfo through each link, and the aggregation node. */
    queries->discovery += chips * (TO_MEET_NODE + ports + cabled + ring + TO_MEET_NODE);
    queries->configuration += chips;
    queries->counters += chips * (1 + FOR_COUNTERS * outer);
    /* GeneralInfo, and the search for local port numbers, of which there may be two a port. */
    queries->registers +=
        chips * (1 + FOR_CHASSIS + 2 * ports + FOR_CAGE * (outer - ring) + FOR_LIVE_PORT * cabled);
}

static void count_end_node(Queries *queries, const Snapshot *fabric, NodeId node)
{
    uint64_t ends = 0;
    FOR_EACH_PORT (port, fabric->topology, node)
        if (topology_is_cabled(fabric->topology, port))
            ends += snapshot_link_number(fabric, FIELD_SPEED, port) == SPEED_XDR ? PLANES : 1;
    queries->link_ends += ends;
    queries->discovery += ends ? 1 + ends : 0;
    queries->configuration += 2 * ends; /* the SL-to-VL map and the partition keys */
    queries->counters += ends ? 1 + FOR_COUNTERS * ends : 0;
    queries->registers += (1 + FOR_CAGE + FOR_LIVE_PORT) * ends;
}

void visit_count_queries(Visit *visit)
{
    const Snapshot *fabric = visit->expected->latest;
    Queries *queries = &visit->queries;
    for (NodeId node = 0; node < fabric->topology->node_count; node++)
        (fabric->topology->nodes[node].kind == NODE_SWITCH ? count_switch
                                                           : count_end_node)(queries, fabric, node);
    queries->total =
        queries->discovery + queries->configuration + queries->counters + queries->registers;
    queries->least_s = (double)queries->total / USUAL_MAD_RATE;
    queries->slow_s = fmax(queries->least_s,
                           (double)queries->registers * ASSUMED.register_s +
                               (double)(queries->total - queries->registers) * ASSUMED.answer_s);
}

/* A design states neither FEC nor medium, so the strictest limit that could apply is taken. */
static BerLimit strictest_limits(const Rules *rules, Speed speed)
{
    BerLimit strictest = {.raw_optical = NAN, .effective = NAN, .symbol = NAN};
    FOR_EACH (const BerLimit, row, rules->ber_limits) {
        if (row->speed && row->speed != speed)
            continue;
        strictest.raw_optical =
            fmin(strictest.raw_optical, fmin(row->raw_optical, row->raw_copper));
        strictest.effective = fmin(strictest.effective, row->effective);
        strictest.symbol = fmin(strictest.symbol, row->symbol);
        if (!row->process_nm && !row->fec_modes)
            break;
    }
    return strictest;
}

static void add_soak(Visit *visit, Soak soak, const char *claim, double ber)
{
    soak.claim = claim;
    soak.ber = ber;
    soak.soak_s = ber_soak_s(ber, speed_lane_gbps(soak.speed) * soak.width);
    if (isfinite(soak.soak_s))
        g_array_append_val(visit->soaks, soak);
}

void visit_find_soaks(Visit *visit, const GArray *bers)
{
    enum { WIDEST = 12 };
    const Snapshot *fabric = visit->expected->latest;
    unsigned links[SPEED_COUNT][WIDEST + 1] = {0};
    for (PortId port = 0; port < fabric->topology->port_count; port++)
        if (topology_starts_cable(fabric->topology, port))
            links[MIN(snapshot_link_number(fabric, FIELD_SPEED, port), SPEED_COUNT - 1)]
                 [MIN(snapshot_link_number(fabric, FIELD_WIDTH, port), WIDEST)]++;
    for (Speed speed = SPEED_COUNT - 1; speed > SPEED_UNKNOWN; speed--)
        for (unsigned width = WIDEST; width > 0; width--) {
            Soak soak = {.speed = speed, .width = width, .links = links[speed][width]};
            if (soak.links == 0)
                continue;
            BerLimit limits = strictest_limits(visit_survey(visit)->rules, speed);
            add_soak(visit, soak, "raw", limits.raw_optical);
            add_soak(visit, soak, "effective", limits.effective);
            if (!visit_is_ethernet(visit)) /* where no link resends */
                add_soak(visit, soak, "symbol", limits.symbol);
            for (unsigned i = 0; i < length_of(bers); i++)
                add_soak(visit, soak, "contract", g_array_index(bers, double, i));
        }
}
