/* Repairs as data: edits that are worked out once, and can then be made to any number of copies of
 * a snapshot. They are made kind by kind, so the order of the repairs does not matter. */
#pragma once

#include "models/evidence/snapshot.h"

/* A device that is not in the snapshot, and that a repair brings back. */
typedef struct {
    Node node;          /* its `ports` mean nothing */
    NodeId like;        /* the device whose readings it takes, or NO_ID */
    const char *serial; /* NULL when unknown */
    unsigned lid;       /* the one to give it if that is free, or 0 */
    bool lost;          /* a cable alone does not bring it back: that takes an EDIT_RESTORE */
    bool above_leaves;
} AddedDevice;

/* A port that need not be in the snapshot. Nodes past the snapshot's own are AddedDevices. */
typedef struct {
    NodeId node;
    unsigned number;
    uint64_t guid; /* these three are for a port that has none yet */
    const char *name;
    const char *serial; /* of its module */
} End;

/* The groups of a port's readings. */
enum {
    READ_ERRORS = 1,
    READ_LIGHT = 2,
    READ_HEAT = 4,
    READ_FEC = 8,
    READ_SETTINGS = 16,
    READ_ALL = 31
};

typedef enum { EDIT_SET, EDIT_RENEW, EDIT_UNPLUG, EDIT_RESTORE, EDIT_PLUG, EDIT_KINDS } EditKind;

typedef struct {
    EditKind kind;
    union {
        struct {
            Field field;
            size_t row;
            Cell cell;
            bool forget; /* it becomes unknown instead */
        } set;
        struct {
            PortId port;
            PortId like; /* whose readings and history it takes; NO_ID leaves them unknown */
            unsigned groups;
        } renew;
        PortId unplug;
        NodeId restore;
        struct {
            End ends[2];    /* nothing happens if either is still in use, or lost */
            PortId like[2]; /* read after every renewal, and before any cable moves */
            unsigned width; /* 0, like SPEED_UNKNOWN, for that of `like` */
            Speed speed;
        } plug;
    };
} Edit;

typedef struct {
    GArray *edits;               /* of Edit */
    const GArray *added_devices; /* of AddedDevice */
    const bool *fields;          /* those to copy and edit; NULL for all */
    bool unmanaged;              /* no subnet manager will activate a link that comes up */
} EditSet;

/* An edited copy, for snapshot_unref. If `pasts` is given, it gets for each port of the copy the
 * port of the original whose history is now its own, or NO_ID. */
Snapshot *edits_apply(const Snapshot *original, const EditSet *edit_set, GArray *pasts);
