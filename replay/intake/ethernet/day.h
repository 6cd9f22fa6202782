/* One collection's records, joined by device, with each neighbour traced to its port. */
#pragma once

#include "replay/designs/panel.h"
#include "replay/formats/ethernet/record.h"

typedef struct {
    DeviceRecord *record; /* all that is known of it; its `name` may be NULL */
    const char *key;      /* for its panel, and to find it in a design */
    bool collected;
    bool outside; /* a switch of another network */
} Device;

typedef struct {
    Device *device;
    PortRecord *port;
} DevicePort;

/* A port that sees another by LLDP. */
typedef struct {
    DevicePort near, far;
} Sighting;

typedef struct {
    const char *path; /* of its first record */
    Moment taken;
    GPtrArray *devices;
    GArray *sightings;
    GHashTable *members;     /* the PortRecords that are part of the fabric */
    unsigned left_out;       /* ports that are not */
    unsigned untraced;       /* neighbours that do not say which port is theirs */
    unsigned unnumbered;     /* ports past the most that a switch can have */
    unsigned contradictions; /* sightings that others gainsay */
} Day;

/* Borrows the records, which have names. Free it with day_free. */
Day *day_new(DeviceRecord *const *records, unsigned count);
void day_free(Day *day);

/* Fills `members`. `design` may be NULL. */
void day_find_members(Day *day, const Topology *design);

void day_teach_panels(const Day *day, Panels *panels);

/* The caller unrefs it. */
Snapshot *day_snapshot(Day *day, Panels *panels);

static inline bool device_is_switch(const Device *device)
{
    return device->record->kind == NODE_SWITCH;
}

/* The description of a host's adapter: "gpu-001 mlx5_0", or "gpu-001 eth0". Interned. */
const char *adapter_description(DevicePort adapter);
