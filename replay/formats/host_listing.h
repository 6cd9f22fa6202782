/* What a host says of its own adapters, whichever tool it says it with. */
#pragma once

#include "replay/formats/recording.h"

/* Any text may be NULL, and any number 0. */
typedef struct {
    const char *device; /* "mlx5_0" */
    uint64_t node_guid, system_guid;
    uint64_t device_id;
    const char *firmware, *psid;

    unsigned number;
    uint64_t guid;
    const char *lid;
    const char *state, *physical_state, *link_layer;
    unsigned width;
    Speed speed;
    double gbps;           /* of the whole link, from a tool that gives neither width nor speed */
    const char *interface; /* "eth0" */
} ListedPort;

typedef struct {
    Recording *recording;
    const TextFile *file;
    GHashTable *nodes; /* by the device's name */
    unsigned unclear_rates;
    DeviceRecord *ethernet; /* the ports in that mode; NULL until there is one */
} HostListing;

/* It borrows both arguments. host_listing_close frees what it holds. */
HostListing host_listing_open(const TextFile *file, Recording *recording);

/* NO_ID for a port that is no part of the fabric. */
PortId host_listing_add(HostListing *listing, const ListedPort *listed);

/* Counts the host's adapters, and notes what was left out. */
void host_listing_close(HostListing *listing);

/* Takes the kernel's "200 Gb/sec (2X NDR)". False if it is not that. */
bool listed_port_take_rate(ListedPort *port, const char *text);

/* A GUID as "b83f:d203:0012:3456", or the one that ends a GID; 0 for anything else. */
uint64_t listed_guid(const char *text);
