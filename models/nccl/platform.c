#include "models/nccl/platform.h"

#include "models/base/words.h"

const SiteParameterInfo SITE_PARAMETERS[] = {
    [SITE_NETWORK] = {"network", "factor on what each link delivers", 1, 0.01, 1.1, 0.05},
    [SITE_NVLINK] = {"nvlink", "factor on what NVLink delivers", 1, 0.01, 2, 0.05},
    [SITE_RING] = {"ring", "factor on the most that a node's rings move between nodes", 1, 0.01, 2,
                   0.15},
    [SITE_NVLS_TREE] = {"nvls_tree", "factor on the most that NVLSTree moves on 3 or more nodes", 1,
                        0.01, 2, 0.15},
    [SITE_LATENCY] = {"latency", "factor on the latency of every step", 1, 0.1, 100, 0.2},
    [SITE_LAUNCH] = {"launch", "factor on the time that a host takes to issue an operation", 1,
                     0.01, 1000, 0.7},
};

#define WELL_TUNED                                                                                 \
    {                                                                                              \
        1, 1, 1, 1, 1, 1                                                                           \
    }

const char PLATFORM_UNFITTED[] = "The model was fitted to no measurement of this platform.";

static const char FEW_RACKS[] =
    "The model of this platform rests on few measurements, of up to 3 racks.";

/* NVLink is 6 x 20, 12 x 20, 18 x 20.6 (8 in an H800) and 18 x 40.1 GB/s, as in NCCL 2.30.7's
 * src/graph/topo.h. The first row of a speed is the usual platform for that speed. */
static const Platform PLATFORMS[] = {
    {"v100-edr", "V100", GPU_VOLTA, SPEED_EDR, 4, 8, 1, 2, 120, PLATFORM_UNFITTED, WELL_TUNED, 1,
     false},
    {"a100-hdr", "A100", GPU_AMPERE, SPEED_HDR, 4, 8, 1, 2, 240, NULL, WELL_TUNED, 1, false},
    {"h100-ndr", "H100 H200", GPU_HOPPER, SPEED_NDR, 4, 8, 1, 1, 370.8, NULL, WELL_TUNED, 1, false},
    {"h200-ndr", "H200", GPU_HOPPER, SPEED_NDR, 4, 8, 1, 1, 370.8, NULL, WELL_TUNED, 1, false},
    {"h800-ndr", "H800", GPU_HOPPER, SPEED_NDR, 4, 8, 1, 1, 164.8, PLATFORM_UNFITTED, WELL_TUNED, 1,
     false},
    {"b200-ndr", "B200", GPU_BLACKWELL, SPEED_NDR, 4, 8, 1, 1, 721.8, NULL, WELL_TUNED, 1, false},
    {"b300-xdr", "B300", GPU_BLACKWELL, SPEED_XDR, 4, 8, 1, 1, 721.8, PLATFORM_UNFITTED, WELL_TUNED,
     1, false},
    {"gb200-nvl72", "GB200", GPU_BLACKWELL, SPEED_NDR, 4, 4, 18, 1, 721.8, FEW_RACKS, WELL_TUNED, 1,
     false},
    {"gb300-nvl72", "GB300", GPU_BLACKWELL, SPEED_XDR, 4, 4, 18, 1, 721.8, FEW_RACKS, WELL_TUNED, 1,
     false},
    {"h100-roce", "H100 H200", GPU_HOPPER, SPEED_NDR, 4, 8, 1, 1, 370.8, PLATFORM_UNFITTED,
     WELL_TUNED, 1, true},
    {"b300-roce", "B300", GPU_BLACKWELL, SPEED_NDR, 4, 8, 1, 1, 721.8, PLATFORM_UNFITTED,
     WELL_TUNED, 2, true},
};

const char *const PLATFORM_NAMES[] = {"v100-edr",    "a100-hdr",  "h100-ndr",  "h200-ndr",
                                      "h800-ndr",    "b200-ndr",  "b300-xdr",  "gb200-nvl72",
                                      "gb300-nvl72", "h100-roce", "b300-roce", NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(PLATFORM_NAMES) == G_N_ELEMENTS(PLATFORMS) + 1);

const Platform *platform_find(const char *name)
{
    int index = words_index(name, PLATFORM_NAMES);
    return index < 0 ? NULL : &PLATFORMS[index];
}

const Platform *platform_for_speed(Speed speed)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PLATFORMS); i++)
        if (PLATFORMS[i].speed == speed)
            return &PLATFORMS[i];
    return NULL;
}

const Platform *platform_on_ethernet(const Platform *like, const char *gpu, unsigned ports)
{
    for (size_t i = 0; like && i < G_N_ELEMENTS(PLATFORMS); i++)
        if (PLATFORMS[i].ethernet &&
            (gpu ? platform_has_gpu(&PLATFORMS[i], gpu)
                 : PLATFORMS[i].speed == like->speed && PLATFORMS[i].ports == ports))
            return &PLATFORMS[i];
    return like;
}

bool platform_has_gpu(const Platform *platform, const char *gpu)
{
    const Gpu *known = gpu_find(gpu);
    g_auto(GStrv) models = g_strsplit(platform->gpus ? platform->gpus : "", " ", -1);
    return known && g_strv_contains((const char *const *)models, known->model);
}

const Platform *platform_for_gpu(const char *gpu)
{
    const Gpu *known = gpu_find(gpu);
    for (size_t i = 0; known && i < G_N_ELEMENTS(PLATFORMS); i++)
        if (platform_gpu(&PLATFORMS[i]) == known)
            return &PLATFORMS[i];
    return NULL;
}

const Gpu *platform_gpu(const Platform *platform)
{
    const Gpu *named = gpu_find(platform->gpus);
    return named && named->generation == platform->generation
               ? named
               : gpu_of_generation(platform->generation);
}
