/* Chooses the ports of this host that the collector sends by. A ConnectX-8 with planes needs two:
 * its smiN device has only QP0, and its mlx5_N device only QP1. */
#pragma once

#include <glib.h>
#include <infiniband/umad.h>
#include <stdbool.h>

typedef struct {
    char ca[UMAD_CA_NAME_LEN];
    int number;
} PortName;

typedef struct {
    PortName subnet;  /* for subnet management */
    PortName general; /* for every other class; the same port on most adapters */
    uint64_t guid;
} LocalPorts;

/* `ca` may name either device of a pair. NULL and 0 choose the first active port that can manage a
 * subnet. False, with the reason, if there is none. */
bool local_ports_find(const char *ca, int number, LocalPorts *chosen, GError **error);
