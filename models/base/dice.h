/* A stream of random choices that depends on its key alone. */
#pragma once

#include "models/base/noise.h"

#include <stdbool.h>

typedef struct {
    uint64_t key;
    uint64_t thrown;
} Dice;

static inline double dice_between(Dice *dice, double low, double high)
{
    return noise_between(noise_key(dice->key, dice->thrown++), low, high);
}

/* From `least` to `most`, both included. */
static inline unsigned dice_whole(Dice *dice, unsigned least, unsigned most)
{
    return least + noise_key(dice->key, dice->thrown++) % ((uint64_t)most - least + 1);
}

static inline bool dice_chance(Dice *dice, double share)
{
    return dice_between(dice, 0, 1) < share;
}
