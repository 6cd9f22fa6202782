/* Numbers for the named ports of Ethernet switches. They follow the front panel, so that swp1s1,
 * etp1b, Ethernet1/5 and an SN5600's Ethernet4 are all port 2. A number depends on the switch's
 * other names, so all are learned before any is asked for. */
#pragma once

#include "models/fabric/topology.h"

typedef struct Panels Panels;

Panels *panels_new(void);
void panels_free(Panels *panels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Panels, panels_free)

/* Texts are interned. */
typedef struct {
    const char *name;
    const char *alias; /* may be NULL */
    int index;         /* its cage by SONiC's count, or -1 */
    unsigned number;   /* that it must keep, or 0 */
} PanelPort;

/* `switch_key` is the `key` of the switch's NodeName. */
void panels_learn(Panels *panels, const char *switch_key, PanelPort port);

/* Learns the names of a topology's switch ports, and with `keep` their numbers too. */
void panels_learn_topology(Panels *panels, const Topology *topology, bool keep);

typedef struct {
    unsigned number; /* 0 if the name was not learned, or the switch has no number left */
    int part;        /* which of its cage's ports it is, from 0; -1 if that is not known */
    bool shares_cage;
} PanelPlace;

/* By a port's name or its alias, interned. */
PanelPlace panels_place(Panels *panels, const char *switch_key, const char *name);
