/* The fixed, read-only commands that are run on each kind of Ethernet device. The kit runs them,
 * and `export` writes what they would print. */
#pragma once

#include "replay/formats/ethernet/shown.h"

typedef struct {
    const char *file;
    const char *command; /* one line for the device's shell */
    /* Appends nothing if the snapshot knows nothing of it. NULL for a system that is only read. */
    void (*write)(const Snapshot *snapshot, const ShownDevice *device, GString *out);
} ShowCommand;

typedef enum { SYSTEM_HOST, SYSTEM_SONIC, SYSTEM_CUMULUS, SYSTEM_EOS, SYSTEM_COUNT } DeviceSystem;

extern const char *const SYSTEM_NAMES[SYSTEM_COUNT];

/* Each list ends with a NULL file. */
extern const ShowCommand *const SHOW_COMMANDS[SYSTEM_COUNT];

/* A switch is written as SONiC. */
static inline DeviceSystem shown_system(const Topology *topology, const ShownDevice *device)
{
    return topology->nodes[device->nodes[0]].kind == NODE_SWITCH ? SYSTEM_SONIC : SYSTEM_HOST;
}
