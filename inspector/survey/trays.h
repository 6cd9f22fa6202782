/* What the hosts' own tools say of each host, and the racks that follow from that. Strings are
 * interned. */
#pragma once

#include "models/evidence/probe.h"
#include "models/fabric/layout/layout.h"

enum { TRAY_GPUS = 8 };

/* Of several readings of one thing, the last. Any may be NULL. */
typedef struct {
    const Probe *links, *errors, *clique, *paths;
} TrayGpu;

typedef struct {
    const char *name; /* the host's, or else its file's */
    Host *host;       /* NULL if the fabric does not have it */
    TrayGpu gpus[TRAY_GPUS];
    const Probe *imex;
    const char *block;
    const char *planned; /* its rack by the site file or the design, or NULL */
    const char *rack;    /* by nvidia-smi -q, or else as planned */
    bool placed;         /* nvidia-smi -q gave it */
    bool misplaced;      /* and the rest of that rack is planned in another than it is */
    bool absent;         /* only the design has it */
} Tray;

/* A new array of Tray: the layout's GPU hosts, those that only `design` has in a rack, and then any
 * others that the probes name. It borrows all three, and either layout may be NULL. */
GArray *trays_read(const GArray *probes, Layout *layout, const Layout *design);

/* Gives each host its tray's rack and clique, and what its weakest GPU has lost of its NVLinks. */
void trays_place_hosts(const GArray *trays);

/* The cluster and the clique that a GPU has joined, as one name; or NULL. */
const char *tray_clique(const TrayGpu *gpu);

/* The host that a probe's file names, or whose name is in its path; NO_ID if there is none. */
uint32_t probe_host(const Probe *probe, const NameIndex *hosts);

/* Whether the probe is of a GPU that comes in racks. */
bool probe_is_of_racks(const Probe *probe);

static inline bool probe_is_of_a_tray(const Probe *probe)
{
    return probe->kind == PROBE_GPU || probe->kind >= PROBE_CLIQUE;
}
