/* A request that has reached its node, and the management classes that answer it. */
#pragma once

#include "twin/hardware/planes.h"

#include <infiniband/mad.h>

/* The handlers below write their reply over `mad`, and return its MAD status. */
typedef struct {
    TwinState *state;
    NodeId node;
    PlanePort arrival; /* the port by which it came in */
    bool sets;         /* it is a Set, and not a Get */
    unsigned attribute;
    uint32_t modifier;
    uint8_t *mad; /* NULL for agent_subnet_read */
} Request;

static inline TwinNode *request_node(const Request *request)
{
    return state_node(request->state, request->node);
}

static inline bool request_is_to_switch(const Request *request)
{
    return request_node(request)->kind == NODE_SWITCH;
}

/* Whether a management class is subnet management, routed by LID or directed. */
static inline bool class_is_subnet_management(unsigned class)
{
    return class == IB_SMI_CLASS || class == IB_SMI_DIRECT_CLASS;
}

/* ClassPortInfo (attribute 0x01), with which a class states its version and capabilities. */
static inline void put_class_port_info(uint8_t *data, unsigned version, unsigned mask,
                                       unsigned mask2, unsigned response_time)
{
    mad_set_field(data, 0, IB_CPI_BASEVER_F, 1);
    mad_set_field(data, 0, IB_CPI_CLASSVER_F, version);
    mad_set_field(data, 0, IB_CPI_CAPMASK_F, mask);
    mad_set_field(data, 0, IB_CPI_CAPMASK2_F, mask2);
    mad_set_field(data, 0, IB_CPI_RESP_TIME_VALUE_F, response_time);
}

unsigned agent_subnet(const Request *request);
unsigned agent_performance(const Request *request);
unsigned agent_vendor_get(const Request *request);

/* What a Get of this subnet management attribute would give, in 64 bytes. Returns the MAD
 * status. */
unsigned agent_subnet_read(TwinState *state, PlanePort arrival, unsigned attribute,
                           uint32_t modifier, uint8_t *data);
