#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/fat_tree.h"

/* The gaps in the numbering are each server's storage and management adapters. */
static const char *const IN_ORDER[] = {
    "mlx5_0", "mlx5_1", "mlx5_2",  "mlx5_3",  "mlx5_4",  "mlx5_5",  "mlx5_6",  "mlx5_7",
    "mlx5_8", "mlx5_9", "mlx5_10", "mlx5_11", "mlx5_12", "mlx5_13", "mlx5_14", "mlx5_15"};
static const char *const A100[] = {"mlx5_0", "mlx5_1", "mlx5_2", "mlx5_3",
                                   "mlx5_6", "mlx5_7", "mlx5_8", "mlx5_9"};
static const char *const H100[] = {"mlx5_0", "mlx5_3", "mlx5_4",  "mlx5_5",
                                   "mlx5_6", "mlx5_9", "mlx5_10", "mlx5_11"};

/* The DGX H100 user guide's port mapping. */
static const uint8_t H100_MATES[] = {3, 2, 1, 0, 7, 6, 5, 4};

/* Both ports of a split adapter. */
static const uint8_t SPLIT_MATES[] = {1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14};

const Preset PRESETS[] = {
    {"v100-edr", "8 V100 GPUs a node, 100G ConnectX-5, 36-port Switch-IB 2", SPEED_EDR, 4, 8,
     IN_ORDER, NULL, 0, PROTOCOL_INFINIBAND, 1},
    {"a100-hdr", "8 A100 GPUs a node, 200G ConnectX-6, 40-port Quantum", SPEED_HDR, 4, 8, A100,
     NULL, 0, PROTOCOL_INFINIBAND, 1},
    {"h100-ndr", "8 H100 GPUs a node, 400G ConnectX-7, 64-port Quantum-2", SPEED_NDR, 4, 8, H100,
     H100_MATES, 0, PROTOCOL_INFINIBAND, 1},
    {"b200-ndr", "8 B200 GPUs a node, 400G ConnectX-7, 64-port Quantum-2", SPEED_NDR, 4, 8, H100,
     H100_MATES, 0, PROTOCOL_INFINIBAND, 1},
    {"b300-xdr", "8 B300 GPUs a node, 800G ConnectX-8, 144-port Q3400", SPEED_XDR, 4, 8, IN_ORDER,
     NULL, 0, PROTOCOL_INFINIBAND, 1},
    {"gb200-nvl72", "racks of 18 trays of 4 GB200 GPUs, 400G ConnectX-7, 64-port Quantum-2",
     SPEED_NDR, 4, 4, IN_ORDER, NULL, 18, PROTOCOL_INFINIBAND, 1},
    {"gb300-nvl72", "racks of 18 trays of 4 GB300 GPUs, 800G ConnectX-8, 144-port Q3400", SPEED_XDR,
     4, 4, IN_ORDER, NULL, 18, PROTOCOL_INFINIBAND, 1},
    {"h100-roce", "8 H100 GPUs a node, 400GbE ConnectX-7, 128-port SN5600", SPEED_NDR, 4, 8, H100,
     H100_MATES, 0, PROTOCOL_ETHERNET, 1},
    {"b300-roce", "8 B300 GPUs a node, ConnectX-8 as 2 x 400GbE on two planes, 128-port SN5600",
     SPEED_NDR, 4, 16, IN_ORDER, SPLIT_MATES, 0, PROTOCOL_ETHERNET, 2},
    {0},
};

const Preset *preset_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(PRESETS)];
    for (size_t i = 0; i < G_N_ELEMENTS(PRESETS); i++)
        names[i] = PRESETS[i].name;
    int index = words_index(name, names);
    if (index < 0)
        error_set(error, "unknown preset '%s': %s", name, words_suggest(name, names));
    return index < 0 ? NULL : &PRESETS[index];
}
