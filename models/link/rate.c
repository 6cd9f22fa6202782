#include "models/link/rate.h"

#include <stdbool.h>
#include <strings.h>

static const struct {
    const char *name;
    double lane_gbps;
} SPEEDS[SPEED_COUNT] = {
    [SPEED_UNKNOWN] = {"unknown", 0}, [SPEED_SDR] = {"SDR", 2},      [SPEED_DDR] = {"DDR", 4},
    [SPEED_QDR] = {"QDR", 8},         [SPEED_FDR10] = {"FDR10", 10}, [SPEED_FDR] = {"FDR", 13.64},
    [SPEED_EDR] = {"EDR", 25},        [SPEED_HDR] = {"HDR", 50},     [SPEED_NDR] = {"NDR", 100},
    [SPEED_XDR] = {"XDR", 200},
};

/* The lane count that each bit of the code stands for. */
enum { WIDTH_CODES = 5 };
static const unsigned WIDTHS[WIDTH_CODES] = {1, 4, 8, 12, 2};

const char *speed_name(Speed speed)
{
    return SPEEDS[speed < SPEED_COUNT ? speed : SPEED_UNKNOWN].name;
}

Speed speed_parse(const char *name)
{
    for (Speed speed = SPEED_SDR; speed < SPEED_COUNT; speed++)
        if (strcasecmp(name, SPEEDS[speed].name) == 0)
            return speed;
    return SPEED_UNKNOWN;
}

double speed_lane_gbps(Speed speed)
{
    return SPEEDS[speed < SPEED_COUNT ? speed : SPEED_UNKNOWN].lane_gbps;
}

double link_line_bytes_per_s(Speed speed, unsigned lanes)
{
    return speed_lane_gbps(speed) * lanes * 1e9 / 8;
}

double link_goodput_bytes_per_s(Speed speed, unsigned lanes)
{
    return link_line_bytes_per_s(speed, lanes) * LINK_PAYLOAD_SHARE;
}

double link_overhead_bytes(void)
{
    return FULL_MTU_BYTES * (1 / LINK_PAYLOAD_SHARE - 1);
}

double link_mtu_efficiency(unsigned mtu_bytes)
{
    bool small = mtu_bytes > 0 && mtu_bytes < FULL_MTU_BYTES;
    return small ? mtu_bytes / (mtu_bytes + link_overhead_bytes()) / LINK_PAYLOAD_SHARE : 1;
}

unsigned width_from_code(unsigned code)
{
    for (unsigned bit = 0; bit < WIDTH_CODES; bit++)
        if (code == 1U << bit)
            return WIDTHS[bit];
    return 0;
}

unsigned width_to_code(unsigned lanes)
{
    for (unsigned bit = 0; bit < WIDTH_CODES; bit++)
        if (lanes == WIDTHS[bit])
            return 1U << bit;
    return 0;
}
