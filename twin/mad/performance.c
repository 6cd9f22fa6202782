/* The performance management agent (InfiniBand Architecture Specification, volume 1, 16.1). */

#include "models/fabric/wire.h"
#include "twin/hardware/sensors.h"
#include "twin/mad/request.h"

#include <infiniband/mad.h>

enum { WORDS_PER_PACKET = 1024 };

static void class_port_info(uint8_t *data)
{
    mad_set_field(data, 0, IB_CPI_BASEVER_F, 1);
    mad_set_field(data, 0, IB_CPI_CLASSVER_F, 1);
    mad_set_field(data, 0, IB_CPI_CAPMASK_F, PMA_CAP_EXTENDED | PMA_CAP_XMIT_WAIT);
    mad_set_field(data, 0, IB_CPI_CAPMASK2_F, PMA_CAP2_EXTENDED_ERRORS);
    mad_set_field(data, 0, IB_CPI_RESP_TIME_VALUE_F, 18);
}

static void put_counters(const TwinCounters *counters, bool extended, uint8_t *data)
{
    const struct {
        double value;
        enum MAD_FIELDS legacy;
        unsigned legacy_bits;
        enum MAD_FIELDS extended;
    } rows[] = {
        {sensors_symbol_errors(counters), IB_PC_ERR_SYM_F, 16, IB_PC_EXT_ERR_SYM_F},
        {counters->link_recoveries, IB_PC_LINK_RECOVERS_F, 8, IB_PC_EXT_LINK_RECOVERS_F},
        {counters->link_downed, IB_PC_LINK_DOWNED_F, 8, IB_PC_EXT_LINK_DOWNED_F},
        {counters->rcv_errors, IB_PC_ERR_RCV_F, 16, IB_PC_EXT_ERR_RCV_F},
        {counters->xmit_discards, IB_PC_XMT_DISCARDS_F, 16, IB_PC_EXT_XMT_DISCARDS_F},
        {counters->xmit_wait, IB_PC_XMT_WAIT_F, 32, IB_PC_EXT_XMT_WAIT_F},
        {counters->xmit_words, IB_PC_XMT_BYTES_F, 32, IB_PC_EXT_XMT_BYTES_F},
        {counters->rcv_words, IB_PC_RCV_BYTES_F, 32, IB_PC_EXT_RCV_BYTES_F},
        {counters->xmit_words / WORDS_PER_PACKET, IB_PC_XMT_PKTS_F, 32, IB_PC_EXT_XMT_PKTS_F},
        {counters->rcv_words / WORDS_PER_PACKET, IB_PC_RCV_PKTS_F, 32, IB_PC_EXT_RCV_PKTS_F},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (extended)
            mad_set_field64(data, 0, rows[i].extended, sensors_counter(rows[i].value, 64));
        else
            mad_set_field(data, 0, rows[i].legacy,
                          sensors_counter(rows[i].value, rows[i].legacy_bits));
}

/* Each row has its bits of CounterSelect, with CounterSelect2 above them. The legacy counter and
 * the extended one are the same count, and so are words and packets. */
static void reset_counters(TwinCounters *counters, bool extended, uint8_t *data)
{
    enum MAD_FIELDS second = extended ? IB_PC_EXT_COUNTER_SELECT2_F : IB_PC_COUNTER_SELECT2_F;
    uint32_t chosen =
        mad_get_field(data, 0, IB_PC_COUNTER_SELECT_F) | mad_get_field(data, 0, second) << 16;
    const struct {
        double *counter;
        double to;
        uint32_t legacy;
        uint32_t extended;
    } rows[] = {
        {&counters->symbol_errors_reset, counters->symbol_errors, 0x1, 0x10000},
        {&counters->link_recoveries, 0, 0x2, 0x20000},
        {&counters->link_downed, 0, 0x4, 0x40000},
        {&counters->rcv_errors, 0, 0x8, 0x80000},
        {&counters->xmit_discards, 0, 0x40, 0x400000},
        {&counters->xmit_words, 0, 0x5000, 0x5},
        {&counters->rcv_words, 0, 0xa000, 0xa},
        {&counters->xmit_wait, 0, 0x10000, 0x10000000},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (chosen & (extended ? rows[i].extended : rows[i].legacy))
            *rows[i].counter = rows[i].to;
}

unsigned agent_performance(const Request *request)
{
    uint8_t *data = request->mad + IB_PC_DATA_OFFS;
    if (request->attribute == CLASS_PORT_INFO && !request->sets) {
        class_port_info(memset(data, 0, IB_PC_DATA_SZ));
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
    bool counts = number > 0 || state_node(request->state, request->node)->kind != NODE_SWITCH;
    if (request->sets && counts && !details && plane_port.port != NO_ID)
        reset_counters(&state_port(request->state, plane_port.port)->counters, extended, data);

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
