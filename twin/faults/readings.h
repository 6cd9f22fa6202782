/* What evidence can hold, as bits. Each way of collecting states which it gives
 * (scenarios/paths/path.c), and each kind of fault which it takes to find it. */
#pragma once

#include <stdint.h>

typedef uint64_t Readings;

#define READING(bit) ((Readings)1 << (bit))
#define SEEN_WIRING READING(0) /* with the links' widths, and the LIDs */
#define SEEN_PORT_STATES READING(1)
#define SEEN_MTU READING(2)
#define SEEN_FEC READING(3)
#define SEEN_COUNTERS READING(4)
#define SEEN_UPTIME READING(5)
#define SEEN_BER READING(6)
#define SEEN_LIGHT READING(7)
#define SEEN_SERIALS READING(8)
#define SEEN_TEMPERATURES READING(9)
#define SEEN_CHASSIS READING(10)
#define SEEN_FIRMWARE READING(11)
#define SEEN_MANAGERS READING(12)
#define SEEN_MANAGER_FILES READING(13)
#define SEEN_PKEYS READING(14)
#define SEEN_SL_TO_VL READING(15)
#define SEEN_SILENCES READING(16) /* how many requests each device let go by */
#define SEEN_HISTORY READING(17)
#define SEEN_LINK_STATUS READING(18)
#define SEEN_HOST_LISTINGS READING(19)
#define SEEN_TEST_RUN READING(20)
#define SEEN_DESIGN READING(21)
#define SEEN_EMPTY_PORTS READING(22) /* of the design: a sheet lists only cables */
#define SEEN_SCHEDULE READING(23)
#define SEEN_LISTED_OPTICS READING(24) /* on the schedule, each by its serial */
#define SEEN_LICENCE READING(25)
#define SEEN_TAKEOVER READING(26)
#define SEEN_CLAIMS READING(27)
#define SEEN_ADAPTER_FIRMWARE READING(28)
#define SEEN_BUSY_DEVICES READING(29) /* they are asked again */
#define SEEN_COPIES READING(30)       /* two devices with one GUID are told apart */
#define SEEN_DATE READING(31)
#define SEEN_ALL_OF_IT READING(32) /* it shows that no part of the fabric was left out */
#define SEEN_SPEEDS READING(33)
#define SEEN_LOSSLESS READING(34) /* an Ethernet device's settings for RoCE */
#define SEEN_PAUSES READING(35)
#define SEEN_CLEARINGS READING(36) /* when counters were last cleared */
