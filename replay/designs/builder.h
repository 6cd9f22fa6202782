/* Adding one file's cables to a design that may already hold others. A function that takes `error`
 * sets it when it returns false. */
#pragma once

#include "replay/formats/recording.h"

typedef struct {
    NodeKind kind;
    const char *name; /* as a NodeDescription would put it */
    uint64_t guid;    /* 0 if the plan gives none */
    unsigned number;
    const char *rack; /* NULL or empty if the plan gives none */
    const char *port; /* on Ethernet, its name, interned; may be NULL */
} DesignEnd;

typedef struct {
    unsigned line;
    DesignEnd ends[2];
    unsigned width; /* 0 and SPEED_UNKNOWN where the plan does not say */
    Speed speed;
    double length_m; /* 0 likewise */
} DesignCable;

typedef struct {
    Recording *recording;
    const char *path;
    GHashTable *nodes[2]; /* by whether it is a switch: a name's keys to its node, plus 1 */
    GHashTable *uses;     /* a name's key to the NameUses of it */
    GHashTable *lines;    /* a port to the line of this file that links it */
} DesignBuilder;

/* It borrows both arguments. Free what it holds with design_builder_clear. */
DesignBuilder design_builder_new(Recording *recording, const char *path);
void design_builder_clear(DesignBuilder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DesignBuilder, design_builder_clear)

/* Counts a row, and a cable if it is new: plans often list one from both ends. Fails if either
 * port has another cable. */
bool design_builder_add(DesignBuilder *builder, const DesignCable *cable, GError **error);
