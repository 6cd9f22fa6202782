/* Counts that have been through arithmetic in reals. */
#pragma once

#include <stdint.h>

/* A cast is undefined out of range, and a 64-bit counter near its top rounds up to there. */
static inline uint64_t count_from_real(double real)
{
    return real >= 0x1p64 ? UINT64_MAX : real > 0 ? (uint64_t)real : 0;
}
