/* The fabrics that a check or a fault is for. */
#pragma once

#include "models/fabric/topology.h"

typedef enum { ON_ANY_FABRIC, ON_INFINIBAND, ON_ETHERNET } Applies;

static inline bool applies_to(Applies applies, LinkProtocol protocol)
{
    return applies == ON_ANY_FABRIC || (applies == ON_ETHERNET) == (protocol == PROTOCOL_ETHERNET);
}

/* "InfiniBand" or "Ethernet", and NULL for any fabric. */
static inline const char *applies_name(Applies applies)
{
    return applies == ON_ETHERNET ? "Ethernet" : applies == ON_INFINIBAND ? "InfiniBand" : NULL;
}
