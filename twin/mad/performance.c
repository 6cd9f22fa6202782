/* The performance management agent (InfiniBand Architecture Specification, volume 1, 16.1): class
 * 0x04, with PortCounters (0x12), PortRcvErrorDetails and PortCountersExtended (0x1D). */

#include "models/fabric/wire.h"
#include "twin/hardware/counters.h"
#include "twin/hardware/sensors.h"
#include "twin/mad/request.h"

#include <infiniband/mad.h>

enum { WORDS_PER_PACKET = 1024, RESPONSE_TIME = 18 };

/* Where a counter lies in PortCounters or in PortCountersExtended, and its bits of CounterSelect,
 * with CounterSelect2 above them. Words and packets are one count, so either's bit resets both. */
typedef struct {
    enum MAD_FIELDS value;
    uint32_t select;
    enum MAD_FIELDS packets; /* of a data counter; otherwise 0 */
} CounterLayout;

static const struct {
    Field field;
    CounterLayout legacy, extended;
} COUNTERS[] = {
    {FIELD_SYMBOL_ERRORS, {IB_PC_ERR_SYM_F, 0x1, 0}, {IB_PC_EXT_ERR_SYM_F, 0x10000, 0}},
    {FIELD_LINK_RECOVERIES,
     {IB_PC_LINK_RECOVERS_F, 0x2, 0},
     {IB_PC_EXT_LINK_RECOVERS_F, 0x20000, 0}},
    {FIELD_LINK_DOWNED, {IB_PC_LINK_DOWNED_F, 0x4, 0}, {IB_PC_EXT_LINK_DOWNED_F, 0x40000, 0}},
    {FIELD_RCV_ERRORS, {IB_PC_ERR_RCV_F, 0x8, 0}, {IB_PC_EXT_ERR_RCV_F, 0x80000, 0}},
    {FIELD_XMIT_DISCARDS, {IB_PC_XMT_DISCARDS_F, 0x40, 0}, {IB_PC_EXT_XMT_DISCARDS_F, 0x400000, 0}},
    {FIELD_XMIT_WAIT, {IB_PC_XMT_WAIT_F, 0x10000, 0}, {IB_PC_EXT_XMT_WAIT_F, 0x10000000, 0}},
    {FIELD_XMIT_WORDS,
     {IB_PC_XMT_BYTES_F, 0x5000, IB_PC_XMT_PKTS_F},
     {IB_PC_EXT_XMT_BYTES_F, 0x5, IB_PC_EXT_XMT_PKTS_F}},
    {FIELD_RCV_WORDS,
     {IB_PC_RCV_BYTES_F, 0xa000, IB_PC_RCV_PKTS_F},
     {IB_PC_EXT_RCV_BYTES_F, 0xa, IB_PC_EXT_RCV_PKTS_F}},
};

static void put_counter(uint8_t *data, enum MAD_FIELDS at, double count, unsigned bits)
{
    if (bits == 64)
        mad_set_field64(data, 0, at, sensors_counter(count, bits));
    else
        mad_set_field(data, 0, at, sensors_counter(count, bits));
}

static void put_counters(const TwinCounters *counters, bool extended, uint8_t *data)
{
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++) {
        const CounterLayout *layout = extended ? &COUNTERS[i].extended : &COUNTERS[i].legacy;
        unsigned bits = extended ? 64 : FIELDS[COUNTERS[i].field].legacy_bits;
        double count = sensors_port_counter(counters, COUNTERS[i].field);
        put_counter(data, layout->value, count, bits);
        if (layout->packets)
            put_counter(data, layout->packets, count / WORDS_PER_PACKET, bits);
    }
}

/* The legacy counter and the extended one are the same count. The physical layer goes on counting
 * symbol errors, so those are not zeroed. */
static void reset_counters(TwinCounters *counters, bool extended, uint8_t *data)
{
    enum MAD_FIELDS second = extended ? IB_PC_EXT_COUNTER_SELECT2_F : IB_PC_COUNTER_SELECT2_F;
    uint32_t chosen =
        mad_get_field(data, 0, IB_PC_COUNTER_SELECT_F) | mad_get_field(data, 0, second) << 16;
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++) {
        if (!(chosen & (extended ? COUNTERS[i].extended : COUNTERS[i].legacy).select))
            continue;
        if (COUNTERS[i].field == FIELD_SYMBOL_ERRORS)
            counters->symbol_errors_reset = counters->symbol_errors;
        else
            *sensors_counter_slot(counters, COUNTERS[i].field) = 0;
    }
}

unsigned agent_performance(const Request *request)
{
    uint8_t *data = request->mad + IB_PC_DATA_OFFS;
    if (request->attribute == CLASS_PORT_INFO && !request->sets) {
        put_class_port_info(memset(data, 0, IB_PC_DATA_SZ), 1, PMA_CAP_EXTENDED | PMA_CAP_XMIT_WAIT,
                            PMA_CAP2_EXTENDED_ERRORS, RESPONSE_TIME);
        return IB_MAD_STS_OK;
    }
    bool extended = request->attribute == IB_GSI_PORT_COUNTERS_EXT;
    bool details = request->attribute == IB_GSI_PORT_RCV_ERROR_DETAILS;
    if (!extended && !details && request->attribute != IB_GSI_PORT_COUNTERS)
        return IB_MAD_STS_METHOD_ATTR_NOT_SUPPORTED;

    unsigned number = mad_get_field(data, 0, IB_PC_PORT_SELECT_F);
    PlanePort plane_port = request->arrival;
    if (number > 0 && !planes_find(request->state, plane_port, number, &plane_port))
        return IB_MAD_STS_INV_ATTR_VALUE;
    /* A switch's port 0 counts nothing. */
    bool counts = number > 0 || !request_is_to_switch(request);
    if (request->sets && counts && !details && plane_port.port != NO_ID)
        reset_counters(counters_to_set(request->state, state_port(request->state, plane_port.port)),
                       extended, data);

    memset(data, 0, IB_PC_DATA_SZ);
    mad_set_field(data, 0, IB_PC_PORT_SELECT_F, number);
    TwinPort shown = planes_port(request->state, plane_port);
    if (counts && details) /* the twin's bad packets all come from bad bits */
        mad_set_field(data, 0, IB_PC_RCV_LOCAL_PHY_ERR_F,
                      sensors_counter(shown.counters.rcv_errors, 16));
    else if (counts)
        put_counters(&shown.counters, extended, data);
    return IB_MAD_STS_OK;
}
