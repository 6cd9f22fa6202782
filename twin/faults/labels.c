/* What a module or a device says that it is. It works as before. */
#include "twin/faults/fault.h"
#include "twin/hardware/identity.h"
#include "twin/hardware/sensors.h"

enum { VENDOR, PART, MADE };

static void set_label(TwinState *state, const TwinEvent *event)
{
    TwinModule *module = state_module(state, state_port(state, event->targets[0]));
    ModuleLabel *label = &module->label;
    if (!*module->own_label.vendor)
        module->own_label = *label;
    if (event->repairs) {
        *label = module->own_label;
        module->own_label = (ModuleLabel){0};
        return;
    }
    if (*event->texts[VENDOR])
        memcpy(label->vendor, event->texts[VENDOR], sizeof label->vendor);
    if (*event->texts[PART])
        memcpy(label->part, event->texts[PART], sizeof label->part);
    if (*event->texts[MADE])
        identity_set_date(label, event->texts[MADE]);
}

static bool aim(const Twin *twin, TwinEvent *event)
{
    return sensors_module_in(twin->state, event->targets[0]) != NULL;
}

const FaultKind FAULT_MODULE_LABEL = {
    .name = "module-label",
    .summary = "A module or cable states another vendor, part number or date code",
    .for_own_rules = true,
    .target = TARGET_OPTIC,
    .parameters = {{"vendor", PARAMETER_TEXT, .help = "the vendor's name"},
                   {"part", PARAMETER_TEXT, .help = "the part number"},
                   {"made", PARAMETER_DATE, .help = "the day of its date code"}},
    .repaired_by = BY_OWN_NEW_MODULE,
    .aim = aim,
    .apply = set_label,
};

static void set_version(TwinState *state, const TwinEvent *event)
{
    TwinNode *node = state_node(state, event->targets[0]);
    if (!node->own_firmware[0])
        memcpy(node->own_firmware, node->firmware, sizeof node->firmware);
    if (event->repairs) {
        memcpy(node->firmware, node->own_firmware, sizeof node->firmware);
        memset(node->own_firmware, 0, sizeof node->own_firmware);
    } else {
        identity_firmware(node, event->texts[0]);
    }
}

const FaultKind FAULT_FIRMWARE_VERSION = {
    .name = "firmware-version",
    .summary = "A switch or adapter runs a given firmware version",
    .for_own_rules = true,
    .target = TARGET_DEVICE,
    .parameters = {{"version", PARAMETER_VERSION, .help = "the version, in three parts"}},
    .repaired_by = BY_FIRMWARE,
    .apply = set_version,
};
