/* What is wrong inside racks whose trays NVLink joins. The inspection remarks on it, and the NVLink
 * gate fails on it. Strings are interned. */
#pragma once

#include "inspector/survey/trays.h"

typedef enum {
    RACK_LINKS,
    RACK_ERRORS,
    RACK_WHOLE,
    RACK_SPILL,
    RACK_SCHEDULABLE,
    RACK_TESTS
} RackTest;

typedef struct {
    RackTest test;
    const char *subject, *detail, *action;
    const char *host; /* that a technician goes to; NULL if it is the rack */
    const char *rack; /* NULL if not known */
    bool cuts_domain; /* a job on the whole rack cannot have NVLink between all its trays */
    bool stops_jobs;  /* nor does NCCL fall back on the fabric */
    bool of_fabric;   /* the cabling shows it too, and its repair mends it */
} RackDefect;

typedef struct {
    GArray *trays;   /* of Tray */
    GArray *defects; /* of RackDefect */
    unsigned passed[RACK_TESTS];
    GPtrArray *unread[RACK_TESTS]; /* the trays whose output a test lacks */
    GHashTable *lost_chips;        /* a tray's name to the switch chips that its rack has lost */
} Racks;

/* The first arguments are as for trays_read. Unless NVLink is known to have `joined` the hosts of a
 * rack, it judges only their links' errors. */
Racks racks_judge(const GArray *probes, Layout *layout, const Layout *design, bool joined);
void racks_clear(Racks *racks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Racks, racks_clear)

/* Whether any probe is of a GPU that comes in racks. */
bool racks_were_read(const GArray *probes);
