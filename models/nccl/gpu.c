#include "models/nccl/gpu.h"

#include "models/base/words.h"

const char *const GENERATION_NAMES[] = {"volta", "ampere", "hopper", "blackwell", NULL};

/* The first of each generation stands for it. */
static const Gpu GPUS[] = {{"V100", "Tesla V100-SXM2", GPU_VOLTA, 6, 25, 25.781},
                           {"A100", "NVIDIA A100-SXM4", GPU_AMPERE, 12, 25, 25},
                           {"H100", "NVIDIA H100 80GB HBM3", GPU_HOPPER, 18, 25, 26.562},
                           {"H200", "NVIDIA H200", GPU_HOPPER, 18, 25, 26.562},
                           {"H800", "NVIDIA H800", GPU_HOPPER, 8, 25, 26.562},
                           {"B200", "NVIDIA B200", GPU_BLACKWELL, 18, 50, 53.125},
                           {"B300", "NVIDIA B300", GPU_BLACKWELL, 18, 50, 53.125},
                           {"GB200", "NVIDIA GB200", GPU_BLACKWELL, 18, 50, 53.125},
                           {"GB300", "NVIDIA GB300", GPU_BLACKWELL, 18, 50, 53.125}};

/* By whole words, since an RTX A1000 is no A100. */
const Gpu *gpu_find(const char *name)
{
    g_auto(GStrv) parts = g_strsplit_set(name ? name : "", " -_", -1);
    const char *const *words = (const char *const *)parts;
    if (words_index("PCIe", words) >= 0 || words_index("NVL", words) >= 0)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(GPUS); i++)
        if (words_index(GPUS[i].model, words) >= 0)
            return &GPUS[i];
    return NULL;
}

const Gpu *gpu_of_generation(Generation generation)
{
    const Gpu *gpu = GPUS;
    while (gpu->generation != generation)
        gpu++;
    return gpu;
}
