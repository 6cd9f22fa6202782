#include "inspector/checks/all.h"
#include "inspector/checks/firmware.h"

static void run(const Survey *survey, Finding *finding)
{
    firmware_report_odd_ones(survey, NODE_ADAPTER, finding);
}

const Check CHECK_ADAPTER_FIRMWARE_DRIFT = {
    .id = "adapter-firmware-drift",
    .noun = "adapter",
    .predicate = "off the fleet's firmware",
    .run = run,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_UPDATE_FIRMWARE},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare the adapters' firmware releases.", .section = "NODES_INFO"},
};
