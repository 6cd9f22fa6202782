/* The NVLinks of each SXM module, by NVIDIA's figures. The table is static. */
#pragma once

#include <stdbool.h>

/* NCCL has a set of tuning tables for each. */
typedef enum { GPU_VOLTA, GPU_AMPERE, GPU_HOPPER, GPU_BLACKWELL, GPU_GENERATION_COUNT } Generation;
extern const char *const GENERATION_NAMES[]; /* NULL-terminated */

typedef struct {
    const char *model; /* the part of its name that tells it: "H100" */
    const char *name;  /* as nvidia-smi prints it */
    Generation generation;
    unsigned nvlinks;
    double rated_GBps; /* of each link, one way */
    double shown_GBps; /* the same, as nvidia-smi prints it */
} Gpu;

/* NULL for an unknown name, and for a PCIe card, which has other counts. */
const Gpu *gpu_find(const char *name);

const Gpu *gpu_of_generation(Generation generation);
