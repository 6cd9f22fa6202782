/* A subnet as the ftree engine understands it, or why it does not. Private to this folder. */
#pragma once

#include "models/routing/subnet.h"

enum { FTREE_MAX_RANKS = 8 };

typedef enum { WAY_UP, WAY_ACROSS, WAY_DOWN, WAY_COUNT } Way;

/* The parallel cables from one switch to another. */
typedef struct {
    SwitchId far;
    unsigned size;
    const Trunk *trunks;
    uint64_t far_index;
    unsigned routes; /* handed out so far: the cables take turns */
} PortGroup;

typedef struct {
    PortGroup *at;
    unsigned count;
} PortGroups;

typedef struct {
    uint32_t rank;  /* 0 for a root; NO_ID if it is not managed */
    uint64_t index; /* its place in the tree, a byte for the rank and one for each level */
    PortGroups groups[WAY_COUNT]; /* by the index of the far switch */
    Trunk *trunks;                /* what the groups point into */
} TreeSwitch;

typedef struct {
    const Subnet *subnet;
    TreeSwitch *switches; /* by SwitchId */
    uint32_t leaf_rank;
    GArray *leaves;      /* SwitchIds by index, from the first leaf that has hosts to the last */
    const char *refusal; /* if not NULL, the rest is incomplete */
} Tree;

/* Borrows the subnet. Never NULL: see `refusal`. Free it with tree_free. */
Tree *tree_new(const Subnet *subnet, bool roots_given);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)
