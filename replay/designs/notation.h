/* What the cells of a cabling sheet can mean, taken one at a time. All text is interned. */
#pragma once

#include "replay/designs/builder.h"

typedef struct {
    NodeKind kind; /* of the device, where the notation alone tells */
    const char *device;
    const char *chip;    /* of a director: "L16/U2" */
    unsigned number;     /* if it is a switch; 0 if the text is no port of one */
    const char *adapter; /* if it is a host: the adapter's name, or NULL if it has only a place */
    int place;           /* the 3 of "HCA 3"; -1 if there is none */
    unsigned adapter_port;
} EndNotation;

/* `port` may be "". */
EndNotation notation_of_end(const char *device, const char *port);

/* The kind that a word in a name or a type stands for: "leaf-3", "DGX". Else NODE_UNKNOWN. */
NodeKind notation_kind_in(const char *text);

/* Sets the cable's speed and width, as far as the cells fix them. Each may be NULL. */
void notation_of_rate(const char *speed, const char *width, const char *type, DesignCable *cable);

/* The same on Ethernet, with the cable's length. */
void notation_of_ethernet_cable(const char *speed, const char *width, const char *length,
                                DesignCable *cable);

/* Whether a link's type or protocol says that it is not InfiniBand. */
bool notation_is_other_network(const char *protocol);

/* The groups of a match that ignores case, from 1, to be freed with g_strfreev; or NULL. `pattern`
 * must be a literal. */
GStrv notation_match(const char *pattern, const char *text);
