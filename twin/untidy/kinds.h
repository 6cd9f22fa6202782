/* What real sites have, and no inspector should report as a fault. docs/scenarios.md says where
 * each was seen. */
#pragma once

#include "models/base/dice.h"

#include <stdbool.h>

typedef enum {
    /* These change how a preset is built or named. */
    UNTIDY_SERVICE_HOSTS,
    UNTIDY_DUAL_PORTS,
    UNTIDY_EMPTY_SLOTS,
    UNTIDY_MIXED_GENERATIONS,
    UNTIDY_SPARE_LINKS,
    UNTIDY_DIRECTOR,
    UNTIDY_HOST_NAMES,
    UNTIDY_ADAPTER_NUMBERING,
    UNTIDY_FACTORY_NAMES,
    /* These change what any fabric reports. */
    UNTIDY_VIRTUAL_ADAPTERS,
    UNTIDY_OLD_COUNTERS,
    UNTIDY_COARSE_OPTICS,
    UNTIDY_BLIND_OPTICS,
    UNTIDY_BUSY_REPLIES,
    /* These change the papers. A design is of one sort at most. */
    UNTIDY_COUNTED_SCHEDULE,
    UNTIDY_OWN_EXCLUSIONS,
    UNTIDY_DESIGN_BY_NAME,
    UNTIDY_RENAMED_DESIGN,
    UNTIDY_OLD_DESIGN,
    UNTIDY_PARTIAL_DESIGN,
    UNTIDY_AS_BUILT_DESIGN,
    UNTIDY_KINDS
} UntidyKind;

/* A set of kinds, one bit each. */
typedef unsigned Untidiness;

#define UNTIDY_BIT(kind) (1U << (kind))
#define UNTIDY_BUILDS (UNTIDY_BIT(UNTIDY_VIRTUAL_ADAPTERS) - 1)
/* An Ethernet device has a host name, and is asked by no MAD. */
#define UNTIDY_OF_INFINIBAND                                                                       \
    (UNTIDY_BIT(UNTIDY_DIRECTOR) | UNTIDY_BIT(UNTIDY_FACTORY_NAMES) |                              \
     UNTIDY_BIT(UNTIDY_VIRTUAL_ADAPTERS) | UNTIDY_BIT(UNTIDY_BUSY_REPLIES))
#define UNTIDY_PAPERS (UNTIDY_BIT(UNTIDY_KINDS) - UNTIDY_BIT(UNTIDY_COUNTED_SCHEDULE))
#define UNTIDY_DESIGNS (UNTIDY_BIT(UNTIDY_KINDS) - UNTIDY_BIT(UNTIDY_DESIGN_BY_NAME))

/* NULL-terminated, as scenarios spell them. */
extern const char *const UNTIDY_NAMES[UNTIDY_KINDS + 1];

static inline bool untidy_has(Untidiness kinds, UntidyKind kind)
{
    return kinds & UNTIDY_BIT(kind);
}

/* Each kind has its own stream, so that adding one moves nothing of another. */
static inline Dice untidy_dice(uint64_t seed, UntidyKind kind)
{
    return (Dice){.key = noise_key_text(seed, UNTIDY_NAMES[kind])};
}

/* Each kind of the site with the chance `share`, and papers of some sort. */
Untidiness untidy_draw(Dice *dice, double share);

/* "service-hosts, old-counters". Interned. */
const char *untidy_words(Untidiness kinds);
