/* The NVLinks of each SXM module, by NVIDIA's figures. */
#pragma once

#include "models/nccl/platform.h"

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
