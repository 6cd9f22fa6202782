#include "models/link/lossless.h"

#include "models/link/rate.h"

#include <stddef.h>

static const double LIGHT_S_PER_M = 5e-9;

enum { QUANTUM_BYTES = 64, SMALLEST_MTU_BYTES = 256 };

/* IPv6, UDP, the transport's headers and its CRC, as Linux's iboe_get_mtu counts them. */
enum { ROCE_HEADER_BYTES = 96 };

/* In quanta, by IEEE 802.3's annex 31B, as SONiC's own calculation of headroom has them. */
double pause_reaction_s(double bytes_per_s)
{
    static const struct {
        double gbps;
        unsigned quanta;
    } LIMITS[] = {{10, 67}, {25, 80}, {40, 118}, {50, 147}, {100, 394}, {200, 453}, {400, 905}};
    size_t row = 0;
    while (row + 1 < sizeof LIMITS / sizeof *LIMITS && LIMITS[row].gbps < 8e-9 * bytes_per_s - 1)
        row++;
    return LIMITS[row].quanta * QUANTUM_BYTES / bytes_per_s;
}

double headroom_needed_bytes(double bytes_per_s, double cable_m, unsigned frame_bytes)
{
    return bytes_per_s * (2 * cable_m * LIGHT_S_PER_M + pause_reaction_s(bytes_per_s)) +
           2.0 * frame_bytes;
}

double pause_threshold_bytes(double pool_bytes, double alpha)
{
    return pool_bytes * alpha / (1 + alpha);
}

unsigned roce_mtu_bytes(unsigned frame_bytes)
{
    unsigned bytes = FULL_MTU_BYTES;
    while (bytes >= SMALLEST_MTU_BYTES && bytes + ROCE_HEADER_BYTES > frame_bytes)
        bytes /= 2;
    return bytes >= SMALLEST_MTU_BYTES ? bytes : 0;
}
