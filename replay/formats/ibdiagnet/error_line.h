/* One of ibdiagnet's errors, without its "-E- ": the devices that it names, and what it says. */
#pragma once

#include "models/fabric/topology.h"

/* Strings are interned. */
typedef struct {
    const char *device; /* as ibtwin names it: "gpu-1 mlx5_0" */
    NodeKind kind;      /* going by the form of the name */
    uint64_t guid;      /* of a device that ibdiagnet had no name for; otherwise 0 */
    unsigned number;    /* of the port; 0 for the device, or for a port that has only a label */
} ErrorPlace;

typedef struct {
    ErrorPlace places[2];
    unsigned place_count;
    const char *message; /* the whole line, if it names no device */
} ErrorLine;

ErrorLine error_line_parse(const char *line);

/* The place as a line would give it. Interned. */
const char *error_place_words(ErrorPlace place);
