#include "twin/mad/sa_query.h"

#include "models/fabric/wire.h"
#include "twin/mad/locate.h"
#include "twin/mad/request.h"

#include <infiniband/mad.h>
#include <infiniband/umad_sa.h>
#include <stdlib.h>

void administration_add(Query *query, const uint8_t *record)
{
    Message *reply = &query->reply;
    if (reply->size + query->record_size > query->capacity) {
        uint8_t *larger = realloc(reply->bytes, 2 * query->capacity);
        query->overflowed |= !larger;
        if (!larger)
            return;
        reply->bytes = larger;
        query->capacity *= 2;
    }
    memcpy(reply->bytes + reply->size, record, query->record_size);
    reply->size += query->record_size;
    query->overflowed |= reply->size > IB_SA_DATA_OFFS + MOST_RECORDS * query->record_size;
}

bool administration_next_owner(TwinState *state, LidOwner *owner)
{
    while (++owner->lid <= MAX_UNICAST_LID) {
        uint8_t data[IB_SMP_DATA_SIZE];
        if (!agent_locate(state, owner->lid, &owner->arrival))
            continue;
        agent_subnet_read(state, owner->arrival, IB_ATTR_PORT_INFO, 0, data);
        if (mad_get_field(data, 0, IB_PORT_LID_F) != owner->lid)
            continue;
        wire_put(owner->gid, 0, 8, mad_get_field64(data, 0, IB_PORT_GID_PREFIX_F));
        agent_subnet_read(state, owner->arrival, IB_ATTR_GUID_INFO, 0, data);
        memcpy(owner->gid + 8, data, 8);
        return true;
    }
    return false;
}
