/* The rail-optimized fat trees of NVIDIA's reference architectures, at any node count. */
#pragma once

#include "models/evidence/snapshot.h"

typedef struct {
    const char *name; /* also the name of its NCCL platform */
    const char *summary;
    Speed speed;
    unsigned lanes;              /* of a link */
    unsigned rails;              /* a host has an adapter on each */
    const char *const *adapters; /* by rail, as the host's driver names them */
    /* By rail: the other rail in the same cage of a DGX. NULL if its DGX has no twin-port cages. */
    const uint8_t *dgx_mates;
    unsigned rack_trays; /* the hosts that NVLink joins in a full rack; 0 if it joins none */
    LinkProtocol protocol;
    /* 1; or 2 if each adapter is split into two rails, of which the odd ones have their own spines.
     */
    unsigned planes;
} Preset;

/* Ends with a row whose name is NULL. */
extern const Preset PRESETS[];

/* Static. NULL, with an error that suggests the nearest name, for an unknown preset. */
const Preset *preset_find(const char *name, GError **error);

typedef enum { COPPER_NONE, COPPER_UPLINKS, COPPER_ALL } Copper;

/* Any count but `nodes` may be 0, for what the reference architecture would have. */
typedef struct {
    const Preset *preset;
    unsigned nodes;
    unsigned unit_nodes;     /* that a unit has room for */
    unsigned rack_nodes;     /* that each rack is filled with, if NVLink joins them */
    unsigned units;          /* if given, the nodes are spread evenly over them */
    unsigned uplinks;        /* of a leaf */
    double oversubscription; /* another way to give the uplinks */
    unsigned tiers;
    unsigned spines;   /* of a pod in one plane; two tiers are one pod */
    bool manager_slot; /* one of the nodes makes way for two UFM hosts */
    bool dgx;          /* a host's adapters share twin-port modules */
    Copper copper;
} FatTree;

/* How many of everything a shape has. Switches are counted for one plane. */
typedef struct {
    unsigned tiers;
    unsigned units;
    unsigned unit_nodes;
    unsigned rack_nodes;   /* 0 unless NVLink joins them */
    unsigned uplinks;      /* of a leaf */
    unsigned first_uplink; /* the number of its port */
    unsigned leaves;
    unsigned pods;
    unsigned pod_leaves;
    unsigned pod_spines;
    unsigned spine_uplinks; /* 0 in two tiers, like the next */
    unsigned group_cores;   /* the cores that join the same spine of every pod */
} FatTreeCounts;

/* False, with `error` set, if the options contradict each other, or the fabric would not fit its
 * switches or one subnet. `option`, which may be NULL, is then set to the name of the option to
 * change. */
bool fat_tree_count(const FatTree *shape, FatTreeCounts *counts, const char **option,
                    GError **error);

/* The design: names, cables, widths and speeds, but no GUIDs. The caller unrefs it. NULL, with
 * `error` set, if fat_tree_count fails. */
Snapshot *fat_tree_build(const FatTree *shape, GError **error);
