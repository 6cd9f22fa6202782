/* What changed between two snapshots of one fabric. Only what both know is compared: silence on
 * either side is a note, never a change. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/match.h"

/* In the order of the report. */
typedef enum {
    CHANGE_DEVICE_GONE,
    CHANGE_DEVICE_ADDED,
    CHANGE_DEVICE_REPLACED,
    CHANGE_DEVICE_RENAMED,
    CHANGE_CABLE_MOVED,
    CHANGE_CABLE_LOST,
    CHANGE_CABLE_NEW,
    CHANGE_RATE,
    CHANGE_FIRMWARE,
    CHANGE_MODULE,
    CHANGE_CHASSIS,
    CHANGE_COUNTER,
    CHANGE_BER,
    CHANGE_RX_POWER,
    CHANGE_CONFIGURATION,
    CHANGE_KINDS
} ChangeKind;

/* Strings are interned. */
typedef struct {
    ChangeKind kind;
    const char *subject; /* a device or port, by its later name if it has one */
    uint64_t guid;       /* of the device; 0 if unknown */
    unsigned port;       /* 0 for the device itself */
    const char *reading; /* a name from FIELDS, or NULL */
    const char *before;  /* NULL where there was, or is, nothing */
    const char *after;
    double size; /* of a counter's growth, a ratio's in decades, or power's in dB; else NaN */
} Change;

typedef struct {
    const Snapshot *before; /* both are borrowed */
    const Snapshot *after;
    Match *match;
    GArray *changes;  /* of Change: by kind, the largest first, then by name */
    GPtrArray *notes; /* interned sentences: what could not be compared */
} Diff;

void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

static inline bool diff_is_text(Field field)
{
    return FIELDS[field].type == TYPE_TEXT || FIELDS[field].type == TYPE_IDENTITY;
}

/* Tools differ in the case in which they print a text. */
static inline bool diff_is_same(Field field, Cell a, Cell b)
{
    return diff_is_text(field) ? a.text == b.text || g_ascii_strcasecmp(a.text, b.text) == 0
                               : a.number == b.number;
}

/* For diff_new's stages. `port` is NO_ID for a device, and `node` too for the fabric. The Change is
 * the diff's, and holds until the next is added. */
Change *diff_add(Diff *diff, ChangeKind kind, const Topology *topology, NodeId node, PortId port);
bool diff_is_replaced(const Diff *diff, NodeId earlier);
void diff_readings(Diff *diff);
