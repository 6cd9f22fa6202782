#include "twin/mad/administration.h"

#include "models/fabric/wire.h"
#include "twin/mad/attributes.h"
#include "twin/mad/locate.h"
#include "twin/mad/managers.h"
#include "twin/mad/sa_query.h"

#include <infiniband/umad_sa.h>
#include <stdlib.h>

enum { LARGEST_RECORD = 112, MOST_COMPONENTS = 15, SA_STATUS_SHIFT = 8, RESPONSE_TIME = 16 };
enum { RMPP_FIRST_AND_LAST = 0x7, RMPP_HEADER_SIZE = 36, NODE_INFO_SIZE = 40 };
enum { CAPABILITY_COMPONENT = 7, CAPABILITY_OFFSET = 24 };

typedef struct RecordKind RecordKind;

struct RecordKind {
    unsigned id;
    unsigned size;
    void (*list)(Query *query, const RecordKind *kind, const LidOwner *owner); /* NULL for none */
    unsigned attribute; /* of subnet management, which fills the record from `attribute_at` on */
    unsigned attribute_at;
    uint8_t components[MOST_COMPONENTS]; /* the sizes of the first, by which it can be chosen */
};

/* The top bit of the modifier asks for ports that have any of these capabilities. */
static bool matches(const Query *query, const RecordKind *kind, const uint8_t *record)
{
    uint64_t mask = query->mask;
    if (kind->id == UMAD_SA_ATTR_PORT_INFO_REC && query->modifier >> 31 &&
        mask >> CAPABILITY_COMPONENT & 1) {
        if (!(wire_get(record, CAPABILITY_OFFSET, 4) &
              wire_get(query->wanted, CAPABILITY_OFFSET, 4)))
            return false;
        mask ^= 1U << CAPABILITY_COMPONENT;
    }
    for (size_t i = 0, at = 0; mask >> i; at += kind->components[i++])
        if (mask >> i & 1 && memcmp(record + at, query->wanted + at, kind->components[i]) != 0)
            return false;
    return true;
}

/* A record starts with its LID, and then `key`, of four bytes, says which of that LID's it is. */
static void offer_record(Query *query, const RecordKind *kind, const LidOwner *owner, uint32_t key,
                         uint32_t modifier)
{
    uint8_t record[LARGEST_RECORD] = {0};
    wire_put(record, 0, 2, owner->lid);
    wire_put(record, 2, 4, key);
    if (kind->attribute && agent_subnet_read(query->state, owner->arrival, kind->attribute,
                                             modifier, record + kind->attribute_at))
        return;
    if (kind->id == UMAD_SA_ATTR_NODE_REC)
        agent_subnet_read(query->state, owner->arrival, IB_ATTR_NODE_DESC, 0,
                          record + kind->attribute_at + NODE_INFO_SIZE);
    if (matches(query, kind, record))
        administration_add(query, record);
}

static bool is_switch(const Query *query, const LidOwner *owner)
{
    return state_node(query->state, owner->arrival.node)->kind == NODE_SWITCH;
}

/* A switch's LID stands for all its ports, and an end port's for that port. */
static unsigned first_port(const Query *query, const LidOwner *owner)
{
    return is_switch(query, owner) ? 0 : owner->arrival.number;
}

static unsigned last_port(const Query *query, const LidOwner *owner)
{
    return is_switch(query, owner) ? planes_port_count(query->state, owner->arrival.node)
                                   : owner->arrival.number;
}

#define FOR_EACH_NUMBER(number, query, owner)                                                      \
    for (unsigned(number) = first_port(query, owner); (number) <= last_port(query, owner);         \
         (number)++)

static void list_one(Query *query, const RecordKind *kind, const LidOwner *owner)
{
    offer_record(query, kind, owner, 0, 0);
}

static void list_ports(Query *query, const RecordKind *kind, const LidOwner *owner)
{
    FOR_EACH_NUMBER (number, query, owner)
        offer_record(query, kind, owner, number << 24, number);
}

static void list_maps(Query *query, const RecordKind *kind, const LidOwner *owner)
{
    unsigned inputs = is_switch(query, owner) ? last_port(query, owner) : 0;
    FOR_EACH_NUMBER (out, query, owner)
        for (unsigned in = 0; in <= inputs; in++)
            offer_record(query, kind, owner, in << 24 | out << 16, in << 8 | out);
}

static void list_keys(Query *query, const RecordKind *kind, const LidOwner *owner)
{
    FOR_EACH_NUMBER (number, query, owner)
        for (unsigned block = 0; block < PARTITION_SLOTS / PKEYS_PER_BLOCK; block++)
            offer_record(query, kind, owner, block << 16 | number << 8, number << 16 | block);
}

static void list_arbitration(Query *query, const RecordKind *kind, const LidOwner *owner)
{
    FOR_EACH_NUMBER (number, query, owner)
        for (unsigned block = 1; block <= 4; block++)
            offer_record(query, kind, owner, number << 24 | block << 16, block << 16 | number);
}

static void list_routes(Query *query, const RecordKind *kind, const LidOwner *owner)
{
    unsigned top = state_node(query->state, owner->arrival.node)->as_switch.table_top;
    top = planes_lid(query->state, top, owner->arrival.plane);
    for (unsigned block = 0; block <= top / ROUTES_PER_BLOCK; block++)
        offer_record(query, kind, owner, block << 16, block);
}

static void list_links(Query *query, const RecordKind *kind, const LidOwner *owner)
{
    FOR_EACH_NUMBER (number, query, owner) {
        PlanePort far;
        uint8_t info[IB_SMP_DATA_SIZE];
        if (!planes_find(query->state, owner->arrival, number, &far) ||
            !planes_cross(query->state, &far) || !state_node(query->state, far.node)->reachable)
            continue;
        agent_subnet_read(query->state, far, IB_ATTR_PORT_INFO, 0, info);
        offer_record(query, kind, owner,
                     number << 24 | far.number << 16 | mad_get_field(info, 0, IB_PORT_LID_F), 0);
    }
}

/* The twin's hosts register no service, subscribe to nothing and join no group. */
static const RecordKind KINDS[] = {
    {UMAD_SA_ATTR_NODE_REC,
     112,
     list_one,
     IB_ATTR_NODE_INFO,
     4,
     {2, 2, 1, 1, 1, 1, 8, 8, 8, 2, 2, 4, 1, 3, 64}},
    {UMAD_SA_ATTR_PORT_INFO_REC, 72, list_ports, IB_ATTR_PORT_INFO, 4, {2, 1, 1, 8, 8, 2, 2, 4}},
    {UMAD_SA_ATTR_SLVL_REC, 16, list_maps, IB_ATTR_SLVL_TABLE, 8, {2, 1, 1}},
    {UMAD_SA_ATTR_SWITCH_INFO_REC, 24, list_one, IB_ATTR_SWITCH_INFO, 4, {2}},
    {UMAD_SA_ATTR_LINEAR_FT_REC, 72, list_routes, IB_ATTR_LINEARFORWTBL, 8, {2, 2}},
    {UMAD_SA_ATTR_SM_INFO_REC, 32, list_one, IB_ATTR_SMINFO, 4, {2, 2, 8}},
    {UMAD_SA_ATTR_LINK_REC, 8, list_links, 0, 0, {2, 1, 1, 2}},
    {UMAD_SA_ATTR_GUID_INFO_REC, 72, list_one, IB_ATTR_GUID_INFO, 8, {2, 1, 1, 4, 8}},
    {UMAD_SA_ATTR_PKEY_TABLE_REC, 72, list_keys, IB_ATTR_PKEY_TBL, 8, {2, 2, 1}},
    {UMAD_SA_ATTR_VL_ARB_REC, 72, list_arbitration, IB_ATTR_VL_ARBITRATION, 8, {2, 1, 1}},
    {.id = UMAD_SA_ATTR_PATH_REC, .size = 64},
    {.id = UMAD_SA_ATTR_SERVICE_REC, .size = 176},
    {.id = UMAD_SA_ATTR_INFORM_INFO_REC, .size = 64},
    {.id = UMAD_SA_ATTR_MCMEMBER_REC, .size = 56},
    {.id = UMAD_SA_ATTR_MCAST_FT_REC, .size = 72},
};

/* Returns an SA status. A choice by a component that is not compared is refused, and not ignored.
 */
static unsigned search(Query *query, const RecordKind *kind)
{
    query->record_size = kind->size;
    if (kind->list && query->mask >> strnlen((const char *)kind->components, MOST_COMPONENTS))
        return UMAD_SA_STATUS_REQ_INVALID;
    if (kind->id == UMAD_SA_ATTR_PATH_REC)
        administration_paths(query);
    LidOwner owner = {0};
    while (kind->list && !query->overflowed && administration_next_owner(query->state, &owner))
        if (!(query->mask & 1) || wire_get(query->wanted, 0, 2) == owner.lid)
            kind->list(query, kind, &owner);
    return query->overflowed ? UMAD_SA_STATUS_NO_RESOURCES : UMAD_SA_STATUS_SUCCESS;
}

/* Returns a MAD status. A Get must find exactly one record. */
static unsigned serve(Query *query, unsigned method, unsigned attribute)
{
    if (method != IB_MAD_METHOD_GET && method != IB_MAD_METHOD_GET_TABLE)
        return IB_MAD_STS_METHOD_NOT_SUPPORTED;
    if (attribute == CLASS_PORT_INFO && method == IB_MAD_METHOD_GET) {
        put_class_port_info(query->reply.bytes + IB_SA_DATA_OFFS, UMAD_SA_CLASS_VERSION,
                            UMAD_SA_CAP_MASK_IS_PORTINFO_CAP_MASK_MATCH_SUP,
                            UMAD_SA_CAP_MASK2_IS_FULL_PORTINFO_REC_SUP |
                                UMAD_SA_CAP_MASK2_IS_EXT_SPEEDS_SUP,
                            RESPONSE_TIME);
        return IB_MAD_STS_OK;
    }
    for (const RecordKind *kind = KINDS; kind < KINDS + G_N_ELEMENTS(KINDS); kind++) {
        if (kind->id != attribute)
            continue;
        unsigned status = search(query, kind);
        size_t count = (query->reply.size - IB_SA_DATA_OFFS) / kind->size;
        if (!status && method == IB_MAD_METHOD_GET && count != 1)
            status = count ? UMAD_SA_STATUS_TOO_MANY_RECORDS : UMAD_SA_STATUS_NO_RECORDS;
        return status << SA_STATUS_SHIFT;
    }
    return IB_MAD_STS_METHOD_ATTR_NOT_SUPPORTED;
}

static void mark_as_table(const Query *query)
{
    uint8_t *mad = query->reply.bytes;
    mad_set_field(mad, 0, IB_SA_RMPP_VERS_F, 1);
    mad_set_field(mad, 0, IB_SA_RMPP_TYPE_F, IB_RMPP_TYPE_DATA);
    mad_set_field(mad, 0, IB_SA_RMPP_FLAGS_F, RMPP_FIRST_AND_LAST);
    mad_set_field(mad, 0, IB_SA_RMPP_SEGNUM_F, 1);
    mad_set_field(mad, 0, IB_SA_RMPP_LEN_F, query->reply.size - RMPP_HEADER_SIZE);
}

Message administration_answer(TwinState *state, const uint8_t *mad, unsigned destination_lid)
{
    const TwinManager *master = manager_leading(state);
    PlanePort arrival;
    if (!master || destination_lid != manager_lid(state, master) ||
        !agent_deliver(state, destination_lid, &arrival))
        return (Message){0};
    uint8_t *header = calloc(1, IB_MAD_SIZE);
    if (!header)
        return (Message){0};
    memcpy(header, mad, IB_SA_DATA_OFFS);
    unsigned method = mad_get_field(header, 0, IB_MAD_METHOD_F);
    Query query = {.state = state,
                   .wanted = mad + IB_SA_DATA_OFFS,
                   .mask = mad_get_field64(header, 0, IB_SA_COMPMASK_F),
                   .modifier = mad_get_field(header, 0, IB_MAD_ATTRMOD_F),
                   .reply = {header, IB_SA_DATA_OFFS},
                   .capacity = IB_MAD_SIZE};
    unsigned status = serve(&query, method, mad_get_field(header, 0, IB_MAD_ATTRID_F));

    header = query.reply.bytes;
    mad_set_field(header, 0, IB_MAD_STATUS_F, status);
    mad_set_field(header, 0, IB_MAD_METHOD_F,
                  method == IB_MAD_METHOD_SET ? IB_MAD_METHOD_GET : method);
    mad_set_field(header, 0, IB_MAD_RESPONSE_F, 1);
    mad_set_field64(header, 0, IB_SA_MKEY_F, 0);
    mad_set_field(header, 0, IB_SA_ATTROFFS_F, query.record_size / 8);
    if (method == IB_MAD_METHOD_GET_TABLE && !status)
        mark_as_table(&query);
    else
        query.reply.size = IB_MAD_SIZE;
    return query.reply;
}
