/* What one output says of one Ethernet device. Its ports have names and no numbers yet: the intake
 * joins a day's records into a snapshot. Texts are interned, and any may be NULL. */
#pragma once

#include "models/evidence/snapshot.h"

typedef struct {
    Field field; /* on a host's port, a node's field is that of the port's adapter */
    unsigned lane;
    union {
        uint64_t number;
        double real;
        const char *text;
    };
} Reading;

typedef struct {
    const char *name;
    uint64_t mac;
    const char *port; /* by name or by alias */
    uint64_t port_mac;
    const char *port_description;
    int pfc_priorities; /* that its port announces by DCBX, or -1 */
} Neighbour;

/* The lanes of a module, of which a port may have only some. */
enum { MODULE_LANES = 8 };

typedef struct {
    const char *name;
    const char *alias;  /* SONiC's; on a host, the RDMA device */
    const char *parent; /* the RDMA device of which it is a further port, the `dev_port`th from 0 */
    unsigned dev_port;
    int index; /* SONiC's number of its cage, or -1 */
    uint64_t mac;
    uint32_t device_id;
    LinkState state;
    bool is_infiniband;
    bool is_lane; /* EOS lists a module's lanes as if each were a port */
    unsigned lanes, media_lanes;
    uint64_t mbps, configured_mbps;
    bool counted_from_boot;        /* its FEC counters were never cleared */
    uint64_t bits, corrected_bits; /* that it has received, and that FEC has corrected */
    bool has_corrected_bits;
    uint64_t gid_indices; /* of its IPv4 RoCE v2 GIDs, one bit each */
    GArray *readings;     /* of Reading, with the lanes as the module counts them */
    GArray *neighbours;   /* of Neighbour */
} PortRecord;

/* A port's own address, or a BGP peer's address or interface. */
typedef struct {
    const char *address;
    const char *port; /* NULL for a peer */
    bool established;
} Peering;

/* A row of SONiC's table of headroom by speed and cable. */
typedef struct {
    uint64_t mbps, cable_m, headroom_bytes;
} HeadroomRow;

/* A cable that the device's configuration plans. */
typedef struct {
    const char *port, *far_device, *far_port;
    NodeKind far_kind;
} PlannedCable;

typedef enum {
    TELLS_LITTLE,   /* a host of an InfiniBand fabric has this output too */
    TELLS_SETTINGS, /* and so it may be a paper */
    TELLS_STATE,
} Telling;

typedef struct {
    const char *path;
    const char *name;
    NodeKind kind; /* NODE_UNKNOWN for a tool that both kinds run */
    uint64_t mac;
    Moment taken;
    Telling tells;
    uint64_t counting_from_s; /* how long after its boot a switch last restarted its counters */
    bool lists_modes;      /* it is of a listing of RDMA ports, which has these in Ethernet mode */
    bool lists_neighbours; /* of all its ports */
    GArray *readings;      /* of Reading: the whole device's, and so each of a host's adapters' */
    GPtrArray *ports;      /* of PortRecord */
    GHashTable *by_name, *by_alias;
    GArray *peerings; /* of Peering */
    GArray *headroom; /* of HeadroomRow */
    GArray *plan;     /* of PlannedCable */
} DeviceRecord;

/* Counted by reference. */
DeviceRecord *record_new(NodeKind kind, Telling tells);
DeviceRecord *record_ref(DeviceRecord *record);
void record_unref(DeviceRecord *record);

/* The port with this name or, failing that, this alias; added if it is new. Either may be NULL. */
PortRecord *record_port(DeviceRecord *record, const char *name, const char *alias);

/* Adds what `from` knows. Of two values, the one that is there stands. */
void record_join(DeviceRecord *into, const DeviceRecord *from);
void record_join_port(PortRecord *into, const PortRecord *from);

/* The first reading of this field, or NULL. */
const Reading *readings_find(const GArray *readings, Field field);

void readings_number(GArray *readings, Field field, uint64_t number);

/* NaN and the infinities add nothing. */
void readings_real(GArray *readings, Field field, unsigned lane, double real);

/* A field of any type from its text. A blank, "N/A" or anything but a value adds nothing. */
void readings_parse(GArray *readings, Field field, const char *text);

/* Adds to a counter that several lines make up between them. */
void readings_add(GArray *readings, Field field, uint64_t more);
