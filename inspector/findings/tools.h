/* The tool that shows a reading, on either kind of fabric. All texts are static or interned. */
#pragma once

#include "models/fabric/topology.h"

typedef enum {
    SHOWS_WIRING,
    SHOWS_LINKS,
    SHOWS_HOST_PORTS,
    SHOWS_ERROR_RATIOS,
    SHOWS_OPTICS,
    SHOWS_TEMPERATURES,
    SHOWS_FANS,
    SHOWS_POWER_SUPPLIES,
    SHOWS_FIRMWARE,
    SHOWN_KINDS
} Shown;

/* "iblinkinfo shows " or "`show interfaces status` shows ", and then `what`. */
const char *tool_shows(const Topology *topology, Shown shown, const char *what);

/* "`what`, from `tools`". On Ethernet it is from the devices themselves instead. */
const char *tool_source(const Topology *topology, const char *what, const char *tools);
