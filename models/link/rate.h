/* Link generations and widths. */
#pragma once

/* Traces store these numbers: append, never renumber. */
typedef enum {
    SPEED_UNKNOWN,
    SPEED_SDR,
    SPEED_DDR,
    SPEED_QDR,
    SPEED_FDR10,
    SPEED_FDR,
    SPEED_EDR,
    SPEED_HDR,
    SPEED_NDR,
    SPEED_XDR,
    SPEED_COUNT
} Speed;

/* The most lanes that a port has storage for: no link's own width. 8x and 12x links exist, but not
 * in GPU fabrics. */
enum { LANES = 4 };

/* The width of a link whose own is not known. */
enum { USUAL_WIDTH = 4 };

enum { FULL_MTU_BYTES = 4096 };

/* ib_write_bw reaches 392.3 of 400 Gb/s at that MTU. */
#define LINK_PAYLOAD_SHARE 0.98

/* Static. "unknown" for a number that is no Speed. */
const char *speed_name(Speed speed);

/* SPEED_UNKNOWN for any text but a generation's name, in either case. */
Speed speed_parse(const char *name);

/* What one lane carries after line coding and FEC. */
double speed_lane_gbps(Speed speed);

/* One direction of a link: its data rate, and that less packet headers and flow control. */
double link_line_bytes_per_s(Speed speed, unsigned lanes);
double link_goodput_bytes_per_s(Speed speed, unsigned lanes);

/* What each packet costs beyond its payload: headers, acknowledgements and flow control. */
double link_overhead_bytes(void);

/* What a smaller MTU leaves of that, for its more headers. 1 for 0, which is unknown. */
double link_mtu_efficiency(unsigned mtu_bytes);

/* PortInfo.LinkWidthActive is a code, not a lane count. Both give 0 for what does not exist. */
unsigned width_from_code(unsigned code);
unsigned width_to_code(unsigned lanes);
