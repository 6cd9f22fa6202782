/* What the NCCL model knows of a kind of server, and of the site that runs it. */
#pragma once

#include "models/link/rate.h"
#include "models/nccl/gpu.h"

#include <stdbool.h>

/* How a site differs from a well-tuned one. */
typedef enum {
    SITE_NETWORK,
    SITE_NVLINK,
    SITE_RING,
    SITE_NVLS_TREE,
    SITE_LATENCY,
    SITE_LAUNCH,
    SITE_PARAMETER_COUNT
} SiteParameter;

typedef struct {
    const char *name; /* the key in a platform file */
    const char *meaning;
    double usual; /* at a well-tuned site */
    double least;
    double most;
    double spread; /* of its logarithm among sites: the prior of a calibration */
} SiteParameterInfo;
extern const SiteParameterInfo SITE_PARAMETERS[SITE_PARAMETER_COUNT];

/* A plain value: copy it freely. Its strings are static or interned. */
typedef struct {
    const char *name;
    const char *gpus; /* the models that it stands for, with spaces between: "H100 H200" */
    Generation generation;
    Speed speed;           /* of an adapter */
    unsigned lanes;        /* of its link */
    unsigned host_gpus;    /* of a full server or tray, each with an adapter */
    unsigned domain_hosts; /* that NVLink joins: 1, or the trays of a full rack */
    unsigned pcie_gpus;    /* that share a PCIe switch, and so each other's adapters: 1 or 2 */
    double nvlink_GBps;    /* one GPU, one way, as NCCL counts it */
    const char *caveat;    /* why its figures deserve less trust, or NULL */
    double site[SITE_PARAMETER_COUNT];
    unsigned ports; /* of an adapter, each with such a link: 1, or 2 that NCCL merges */
    bool ethernet;  /* and so without SHARP */
} Platform;

/* The shipped platforms, which are static. Each function gives NULL if there is none such. */
const Platform *platform_find(const char *name);
const Platform *platform_for_speed(Speed speed);
const Platform *platform_for_gpu(const char *gpu); /* "NVIDIA H100 80GB HBM3" */

/* The Ethernet platform for this GPU or, for NULL, the one with `like`'s speed and so many ports in
 * an adapter. If there is none, `like`, which may be NULL. */
const Platform *platform_on_ethernet(const Platform *like, const char *gpu, unsigned ports);

/* Whether the platform stands for this GPU. */
bool platform_has_gpu(const Platform *platform, const char *gpu);

/* The GPU that it is named for, or else the first of its generation. */
const Gpu *platform_gpu(const Platform *platform);

static inline bool platform_has_racks(const Platform *platform)
{
    return platform && platform->domain_hosts > 1;
}

/* Of all an adapter's ports together. */
static inline unsigned platform_adapter_lanes(const Platform *platform)
{
    return platform->lanes * platform->ports;
}

static inline double platform_adapter_gbps(const Platform *platform)
{
    return platform_adapter_lanes(platform) * speed_lane_gbps(platform->speed);
}

/* Their names, NULL-terminated. */
extern const char *const PLATFORM_NAMES[];

extern const char PLATFORM_UNFITTED[]; /* a caveat */
