/* What a NodeDescription says about a device. All strings are interned. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *full;   /* "leaf-3", "core/L16/U2" or "gpu-007 mlx5_4"; NULL if never named */
    const char *key;    /* `full` in lower case without a domain, for matching */
    const char *exact;  /* the same with its domain; `key` itself if it has none */
    const char *host;   /* "gpu-007", or the name of a switch's chassis */
    const char *device; /* "mlx5_4", or a director's "L16/U2"; NULL if there is no such part */
    const char *model;  /* "MQM9700", where a managed switch states it */
} NodeName;

NodeName name_parse(const char *description, bool is_switch);

/* Whether names with one key can still not be the same device: node1.su1 and node1.su2. */
bool names_differ_in_domain(const NodeName *a, const NodeName *b);

/* Whether two hosts' or adapters' names, as typed, can mean the same. Either may be NULL. */
bool names_fit(const char *a, const char *b);

/* What numbered hosts have in common: "gpu-#" for "GPU-007.example.org". */
const char *name_family(const char *host);

/* Whether every fabric has this name for an adapter or a director's chip: "mlx5_4", "L16/U2". */
bool name_is_generic(const char *part);

/* SHARP aggregation nodes pose as adapters, and only their description gives them away. */
bool name_is_aggregation_node(const char *description);

#define AGGREGATION_NODE_DESCRIPTION "Mellanox Technologies Aggregation Node"

/* Ends some of a twin's descriptions and the files that it exports, so that whatever a tool prints
 * of it reads back as simulated. It is no part of a name. */
#define SIMULATED_MARK " (simulated by ibtwin)"
