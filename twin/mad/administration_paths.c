/* PathRecords (InfiniBand Architecture Specification, volume 1, 15.2.5.16): the way that the
 * forwarding tables lead from one port to another, with its smallest MTU and its slowest link. */

#include "models/fabric/wire.h"
#include "twin/mad/sa_query.h"

#include <infiniband/umad_sa.h>
#include <stdlib.h>

/* Offsets into the record, and the bits of the mask that stand for them. */
enum { DGID = 8, SGID = 24, DLID = 40, SLID = 42, PATHS = 49, PKEY = 50, SL = 53 };
enum { MTU = 54, RATE = 55, LIFE = 56, PATH_SIZE = 64 };
enum { BY_DGID = 2, BY_SGID, BY_DLID, BY_SLID, BY_PKEY = 13, BY_SL = 15 };
enum { BY_MTU = 17, BY_RATE = 19, BY_LIFE = 21 }; /* each has its selector in the bit below */
enum { REVERSIBLE = 0x80, PACKET_LIFE = 18 };

/* The link that each rate code stands for. Rates rank by their data, so 12x QDR is below 4x EDR. */
static const struct {
    unsigned lanes;
    Speed speed;
} RATES[] = {[2] = {1, SPEED_SDR}, {4, SPEED_SDR}, {12, SPEED_SDR}, {1, SPEED_DDR},
             {4, SPEED_DDR},       {4, SPEED_QDR}, {12, SPEED_DDR}, {8, SPEED_QDR},
             {12, SPEED_QDR},      {1, SPEED_FDR}, {4, SPEED_FDR},  {8, SPEED_FDR},
             {12, SPEED_FDR},      {1, SPEED_EDR}, {4, SPEED_EDR},  {4, SPEED_HDR},
             {12, SPEED_EDR},      {2, SPEED_FDR}, {1, SPEED_HDR},  {4, SPEED_NDR},
             {12, SPEED_HDR},      {8, SPEED_NDR}, {12, SPEED_NDR}};

typedef struct {
    double gbps;
    unsigned mtu_bytes;
} Bottleneck;

static bool is_chosen(const Query *query, unsigned component)
{
    return query->mask >> component & 1;
}

static void narrow_to_port(const TwinState *state, const TwinPort *port, Bottleneck *least)
{
    least->gbps =
        MIN(least->gbps, speed_lane_gbps(port->speed) * (state->planar ? 1 : port->width));
    least->mtu_bytes = MIN(least->mtu_bytes, port->mtu_bytes);
}

/* False for a missing route, a link that carries nothing, or a loop. */
static bool walk(const TwinState *state, const LidOwner *from, const LidOwner *to,
                 Bottleneck *least)
{
    unsigned lid = to->lid - to->arrival.plane * state->size.table_lids;
    PortId at = from->arrival.port;
    for (unsigned hops = 0; hops <= MAX_PATH_SWITCHES; hops++) {
        NodeId node = state_port(state, at)->node;
        bool is_switch = state_node(state, node)->kind == NODE_SWITCH;
        if (is_switch ? node == to->arrival.node : at == to->arrival.port) {
            narrow_to_port(state, state_port(state, at), least);
            return true;
        }
        PortId out = is_switch   ? state_find_port(state, node, state_route(state, node, lid))
                     : hops == 0 ? at
                                 : NO_ID;
        if (out == NO_ID || !state_port(state, out)->active)
            return false;
        narrow_to_port(state, state_port(state, out), least);
        at = state_port(state, out)->cable;
    }
    return false;
}

static const uint16_t *keys_of(const TwinState *state, const LidOwner *owner)
{
    const TwinNode *node = state_node(state, owner->arrival.node);
    return node->kind == NODE_SWITCH ? node->as_switch.pkeys
                                     : state_port(state, owner->arrival.port)->pkeys;
}

/* The first partition that has both ports in it, and one as a full member; 0 for none. */
static unsigned shared_key(const Query *query, const LidOwner *from, const LidOwner *to)
{
    const uint16_t *near = keys_of(query->state, from);
    const uint16_t *far = keys_of(query->state, to);
    for (size_t i = 0; i < TWIN_PKEYS; i++) {
        unsigned number = near[i] & PKEY_NUMBER;
        if (is_chosen(query, BY_PKEY) && number != (wire_get(query->wanted, PKEY, 2) & PKEY_NUMBER))
            continue;
        for (size_t j = 0; number && j < TWIN_PKEYS; j++)
            if (number == (far[j] & PKEY_NUMBER) && (near[i] | far[j]) & PKEY_FULL)
                return near[i];
    }
    return 0;
}

static double value_of_code(unsigned offset, unsigned code)
{
    return offset != RATE               ? code
           : code < G_N_ELEMENTS(RATES) ? RATES[code].lanes * speed_lane_gbps(RATES[code].speed)
                                        : INFINITY;
}

/* The largest code up to `most` that the query's selector allows; 0 for none. As in OpenSM, an
 * exact match is with the path's own value. */
static unsigned select_code(const Query *query, unsigned component, unsigned offset, double most)
{
    unsigned selector = is_chosen(query, component) && is_chosen(query, component - 1)
                            ? query->wanted[offset] >> UMAD_SA_SELECTOR_SHIFT
                            : UMAD_SA_SELECTOR_LARGEST_AVAIL;
    double bound = value_of_code(offset, umad_sa_get_rate_mtu_or_life(query->wanted[offset]));
    unsigned best = 0;
    for (unsigned code = 1; code < G_N_ELEMENTS(RATES); code++) {
        double size = value_of_code(offset, code);
        bool allowed[] = {[UMAD_SA_SELECTOR_GREATER_THAN] = size > bound,
                          [UMAD_SA_SELECTOR_LESS_THAN] = size < bound,
                          [UMAD_SA_SELECTOR_EXACTLY] = size == bound && size == most,
                          [UMAD_SA_SELECTOR_LARGEST_AVAIL] = true};
        if (allowed[selector] && size <= most && size > value_of_code(offset, best))
            best = code;
    }
    return best;
}

static bool put_code(const Query *query, unsigned component, unsigned offset, double most,
                     uint8_t *record)
{
    unsigned code = select_code(query, component, offset, most);
    record[offset] = umad_sa_set_rate_mtu_or_life(UMAD_SA_SELECTOR_EXACTLY, code);
    return code > 0;
}

static void offer_path(Query *query, const LidOwner *from, const LidOwner *to)
{
    Bottleneck least = {INFINITY, FULL_MTU_BYTES};
    unsigned key = shared_key(query, from, to);
    uint8_t record[PATH_SIZE] = {0};
    if (!key || !walk(query->state, from, to, &least) ||
        !put_code(query, BY_MTU, MTU, __builtin_ctz(least.mtu_bytes / MTU_CODE_0_BYTES), record) ||
        !put_code(query, BY_RATE, RATE, least.gbps, record) ||
        !put_code(query, BY_LIFE, LIFE, PACKET_LIFE, record))
        return;
    memcpy(record, query->wanted, DGID); /* the service */
    memcpy(record + DGID, to->gid, sizeof to->gid);
    memcpy(record + SGID, from->gid, sizeof from->gid);
    wire_put(record, DLID, 2, to->lid);
    wire_put(record, SLID, 2, from->lid);
    wire_put(record, PKEY, 2, key);
    record[PATHS] = REVERSIBLE;
    record[SL] = is_chosen(query, BY_SL) ? query->wanted[SL] % SERVICE_LEVELS : 0;
    administration_add(query, record);
}

static bool is_end(const Query *query, const LidOwner *owner, bool source)
{
    return (!is_chosen(query, source ? BY_SLID : BY_DLID) ||
            wire_get(query->wanted, source ? SLID : DLID, 2) == owner->lid) &&
           (!is_chosen(query, source ? BY_SGID : BY_DGID) ||
            memcmp(query->wanted + (source ? SGID : DGID), owner->gid, sizeof owner->gid) == 0);
}

void administration_paths(Query *query)
{
    LidOwner *sources = calloc(2 * (size_t)MAX_UNICAST_LID, sizeof(LidOwner));
    query->overflowed = !sources;
    if (!sources)
        return;
    LidOwner *destinations = sources + MAX_UNICAST_LID;
    size_t source_count = 0;
    size_t destination_count = 0;
    for (LidOwner owner = {0}; administration_next_owner(query->state, &owner);) {
        if (is_end(query, &owner, true))
            sources[source_count++] = owner;
        if (is_end(query, &owner, false))
            destinations[destination_count++] = owner;
    }
    query->overflowed = source_count * destination_count > MOST_RECORDS;
    for (size_t from = 0; from < source_count && !query->overflowed; from++)
        for (size_t to = 0; to < destination_count; to++)
            offer_path(query, &sources[from], &destinations[to]);
    free(sources);
}
