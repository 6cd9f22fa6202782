/* What a map shows: the devices and links that were seen, those that should have been, and the
 * findings on each. Strings are interned. */
#pragma once

#include "inspector/score/inspection.h"

typedef enum { PRESENCE_SEEN, PRESENCE_ABSENT, PRESENCE_UNREAD } Presence;

typedef struct {
    const char *name;
    NodeKind kind;
    const Node *node; /* of the fabric, or else of the design; NULL if only a pattern implies it */
    Presence presence;
    Position position;      /* in the map's layout; only a tier, if it is not there */
    const Finding *finding; /* the most severe on a switch as a whole, or NULL */
    GArray *links;          /* of indices */
    const char *rack;       /* of an adapter's host; or NULL */
} MapDevice;

typedef struct {
    uint32_t device; /* NO_ID for a far end that is not known */
    unsigned number; /* of the port; 0 if not known */
    PortId port;     /* of the fabric, or NO_ID */
} MapEnd;

typedef struct {
    MapEnd ends[2]; /* the lower tier first */
    Presence presence;
    const Finding *finding; /* the most severe, or NULL */
} MapLink;

typedef struct {
    const Finding *finding;
    const Item *item;
    GArray *links;   /* of indices; never empty */
    uint32_t device; /* the switch, if the item is about one as a whole; or NO_ID */
} MapItem;

typedef struct {
    const Inspection *inspection;
    const Layout *layout; /* the design's if it covers the fabric, so that faults move nothing */
    GArray *devices;      /* of MapDevice: the fabric's by NodeId, then the rest */
    GArray *order;        /* of their indices, by tier, unit, rail and name */
    uint32_t *planned;    /* the device for each NodeId of the design */
    GArray *links;        /* of MapLink */
    GArray *items;        /* of MapItem, in the order of the findings */
} MapModel;

void map_free(MapModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MapModel, map_free)

static inline MapDevice *map_device(const MapModel *model, uint32_t index)
{
    return &g_array_index(model->devices, MapDevice, index);
}

static inline MapLink *map_link(const MapModel *model, uint32_t index)
{
    return &g_array_index(model->links, MapLink, index);
}

/* The device for a node of the fabric's topology or the design's. NO_ID for NO_ID. */
uint32_t map_device_of(const MapModel *model, const Topology *topology, NodeId node);

/* Like topology_port_label, for an end that has a device. */
const char *map_end_label(const MapModel *model, MapEnd end);

/* For a drawing that stands alone. It says if the fabric is simulated. */
const char *map_title(const MapModel *model);

/* Whichever is more severe. Takes NULL. */
static inline const Finding *worse_finding(const Finding *a, const Finding *b)
{
    return !a || (b && b->number < a->number) ? b : a;
}

/* "leaves" for 1, "spines", "cores", "tier 4 switches". */
const char *tier_name(unsigned tier);

/* For build.c and model_findings.c. Each returns the index of what it adds. */
uint32_t map_add_device(MapModel *model, MapDevice device);
uint32_t map_add_link(MapModel *model, MapEnd a, MapEnd b, Presence presence);
uint32_t map_add_planned_link(MapModel *model, PortId planned, Presence presence);
uint32_t map_link_at(const MapModel *model, uint32_t device, unsigned number); /* or NO_ID */
void map_place_findings(MapModel *model);
