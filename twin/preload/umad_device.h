/* The devices that the twin's host has. Its one adapter is the management port's. If that has
 * planes, the kernel shows it twice: mlx5_0 with the whole port and only QP1, and smi0 with a port
 * for each plane and only QP0. */
#pragma once

#include "twin/hardware/state.h"

typedef struct {
    bool has_qp0; /* subnet management */
    bool has_qp1; /* every other class */
    unsigned plane;
} LocalPort;

/* NULL and UMAD_ANY_PORT choose the first. False if there is no such device or port. */
bool umad_device_find(const TwinState *state, const char *ca_name, int portnum, LocalPort *local);
