/* The structure of a fabric, inferred from its graph, names, GUIDs and link speeds: tiers, hosts,
 * units and rails. Every step goes by majority, so a few wrong cables do not bend the result. */
#pragma once

#include "models/fabric/name_index.h"

enum { MAX_RAILS = 16, USUAL_RAILS = 8, SPLIT_RAILS = 2 * USUAL_RAILS, NO_RAIL = -1 };

typedef enum { HOST_COMPUTE, HOST_STORAGE, HOST_MANAGEMENT } HostRole;
extern const char *const HOST_ROLE_NAMES[]; /* NULL-terminated */

/* What the site file says of some hosts. The first entry that matches a host applies. */
typedef struct {
    const char *names; /* a pattern; interned */
    HostRole role;
    unsigned gpus;    /* in each; 0 if not stated */
    const char *rack; /* interned; NULL if not stated */
    bool proposed; /* it was handed over with the evidence, and so takes no GPU node out of sight */
} HostDeclaration;

/* How a host's adapter names stand to its rails. */
typedef enum {
    NUMBERING_USUAL,
    NUMBERING_OWN, /* in another order than its peers', and its cables are where they belong */
    NUMBERING_UNDECIDED, /* another order, or swapped cables: the evidence does not say which */
} Numbering;

typedef struct {
    const char *name;
    bool compute;         /* a GPU node, as opposed to a login, storage or manager host */
    bool declared;        /* the site file says which it is */
    bool disputed;        /* a handed-over one says that it is no GPU node, and it looks like one */
    bool other_role;      /* by that or by good signs it is no GPU node, however cabled */
    unsigned gpus;        /* as declared; otherwise 0 */
    unsigned declaration; /* the entry that names it, from 1; or 0 */
    uint32_t scheme;      /* the same for hosts with the same set of adapter names */
    Numbering numbering;
    bool ambiguous;             /* several machines have this name, such as localhost */
    const char *rack;           /* interned; NULL if nothing says */
    const char *planned_rack;   /* by the site file or a design alone */
    const char *clique;         /* the part of it that NVLink joins it to; NULL for all of it */
    float nvlink_loss;          /* in a rack: the share of its NVLink that its weakest GPU lacks */
    bool off_clique;            /* a GPU of it has joined no NVLink domain */
    unsigned unit;              /* from 1; 0 if it has none */
    unsigned adapter_count;     /* on a rail or not */
    NodeId adapters[MAX_RAILS]; /* by rail; NO_ID where the host has none */
    const char *devices[MAX_RAILS]; /* what hosts like it call each rail's adapter */
} Host;

typedef struct {
    unsigned tier;  /* 1 for a leaf, 2 for a spine, 3 for a core; 0 for what is no switch */
    unsigned unit;  /* of a leaf or a compute host's adapter, from 1; otherwise 0 */
    int rail;       /* of an adapter, or of a leaf that serves just one; otherwise NO_RAIL */
    uint32_t host;  /* of a named adapter; otherwise NO_ID */
    unsigned plane; /* 1 or 2 in a fabric of two planes; 0 in any other, or if it does not show */
} Position;

typedef struct {
    Topology *topology;
    Position *positions; /* by NodeId */
    Host *hosts;         /* in topology order: by unit, then by name */
    uint32_t host_count;
    unsigned tiers;
    unsigned units;
    unsigned rails;     /* adapters in a whole compute host */
    unsigned gpu_rails; /* those of one GPU: 1, or 2 where each adapter is split into two ports */
    unsigned planes;    /* 1; or 2 if the even and the odd rails have their own switches */
    bool rail_optimized;
    NodeId *leaves; /* see layout_leaf */
} Layout;

void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* The adapter's first port that is cabled, or NO_ID. Takes NO_ID. */
PortId layout_adapter_port(const Layout *layout, NodeId adapter);

/* The switch that the adapter is cabled to, or NO_ID. Takes NO_ID. */
NodeId layout_adapter_switch(const Layout *layout, NodeId adapter);

/* Whether the port's cable leads from a switch to one of a higher tier. */
bool layout_is_uplink(const Layout *layout, PortId port);
unsigned layout_count_uplinks(const Layout *layout, NodeId node);

/* The leaf on which most of a unit's hosts have this rail, or NO_ID if there is none. */
static inline NodeId layout_leaf(const Layout *layout, unsigned unit, unsigned rail)
{
    return layout->leaves[(size_t)unit * MAX_RAILS + rail];
}

/* Whether a GPU node's adapter is on another switch than its rail's leaf. */
bool layout_is_astray(const Layout *layout, NodeId adapter);

/* The fewest hosts that there can be: the named ones, or what it takes to hold the adapters. */
unsigned layout_count_machines(const Layout *layout);

/* Where the hosts of the unit that starts with `first` end. */
static inline const Host *layout_unit_end(const Layout *layout, const Host *first)
{
    const Host *end = first;
    while (end < layout->hosts + layout->host_count && end->unit == first->unit)
        end++;
    return end;
}

/* "gpu-007 mlx5_4", or "gpu-007 rail 2" for an absent adapter whose name is not known. Interned. */
const char *layout_adapter_name(const Host *host, unsigned rail);

/* The commonest naming scheme among these compute hosts. */
uint32_t layout_usual_scheme(const Layout *layout, const Host *first, const Host *end);

/* The port that most of a host's cables use on their leaves; 0 if it has no cable. */
unsigned layout_leaf_port(const Layout *layout, const Host *host);

/* Whether the declarations, the names or the cabling suggest that the compute hosts have GPUs. */
bool layout_shows_gpu_hosts(const Layout *layout);

/* Gives a host, or each, what its namesake knows of its rack. Its own planned rack stands. */
void layout_copy_rack(Host *host, const Host *known);
void layout_adopt_racks(Layout *layout, const Layout *other);

/* A new index of the places in `hosts`, by name. `layout` may be NULL. Free it with
 * name_index_free. */
NameIndex *layout_index_hosts(const Layout *layout);

/* The ports that stand in the same place as this one elsewhere: for an adapter, on its rail in the
 * other hosts of its unit; for a switch, under its number on the others of its tier, which for a
 * leaf are its unit's. A new array of PortId, for the cost of a pass over the nodes. */
GArray *layout_ports_alike(const Layout *layout, PortId port);
