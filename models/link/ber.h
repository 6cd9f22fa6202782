/* Bit error ratios as devices report them, and how long one takes to measure. */
#pragma once

#include <stdint.h>

/* coefficient x 10^-magnitude. 15E-255 is how a device says "no errors seen". */
typedef struct {
    uint8_t magnitude;
    uint8_t coefficient;
} DeviceBer;

DeviceBer ber_encode(double ber);

/* "No errors seen" decodes to 0. */
double ber_decode(DeviceBer ber);

/* How long a link must run without error to show, with 95% confidence, that it is under `ber`. */
double ber_soak_s(double ber, double link_gbps);
