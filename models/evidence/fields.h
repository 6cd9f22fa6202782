/* Every reading that a snapshot can hold. This one table drives storage, merging, comparison and
 * the columns of queries. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { SCOPE_FABRIC, SCOPE_NODE, SCOPE_PORT, SCOPE_LANE } Scope;

typedef enum {
    TYPE_NUMBER,   /* a whole number or an enum */
    TYPE_COUNTER,  /* a whole number that only grows, until it is cleared */
    TYPE_MEASURE,  /* a real number, kept to a thousandth of its unit */
    TYPE_RATIO,    /* a real number over many decades */
    TYPE_TEXT,     /* text that says nothing of whose fabric it is */
    TYPE_IDENTITY, /* text that does */
} FieldType;

typedef enum {
    FIELD_WHOLE_FABRIC,    /* 1 if every switch was read, so that what is not there is absent */
    FIELD_MANAGERS_LISTED, /* 1 if every subnet manager was asked, so that others are absent */
    FIELD_ROUTING_ENGINES, /* as configured, in order of preference: "ftree,minhop" */
    FIELD_CONFIGURED_SM_PRIORITY,
    FIELD_ACTIVE_ROUTING, /* the engine that the subnet manager last said it had used */
    FIELD_MASTER_CHANGES, /* when its log says that a manager took over: Moments, with spaces
                             between */
    FIELD_CONFIGURED_LMC,
    FIELD_CONFIGURED_SL_TO_VL, /* sixteen numbers: "0,1,2,..." */
    FIELD_PARTITIONS,          /* a line each: "0001 ALL=limited 0002c90300001234=full" */
    FIELD_TOOL_ERRORS, /* ibdiagnet's error lines, each ending in a newline; only that for none */

    FIELD_SWITCH_LID,
    FIELD_FIRMWARE,
    FIELD_PSID,
    FIELD_DEVICE_SERIAL,
    FIELD_DEVICE_PART,
    FIELD_UPTIME_S,
    FIELD_CHIP_TEMPERATURE_C,
    FIELD_FAILED_POWER_SUPPLIES,
    FIELD_FAILED_FANS,
    FIELD_UNANSWERED, /* management requests that it let go by while it was being read */
    FIELD_SL_TO_VL,   /* like the configured one, as the device has it */
    FIELD_SM_STATE,   /* of a subnet manager on this node, as in SMInfo: 2 standby, 3 master */
    FIELD_SM_PRIORITY,
    FIELD_ADAPTIVE_ROUTING, /* 0 or 1 */
    FIELD_FORWARDING_TABLE, /* two hex digits for each LID from 0: its port, or ff for none */
    /* From a host's own listing: "mlx5_4", the host's InfiniBand adapters, and those with a link */
    FIELD_DRIVER_NAME,
    FIELD_HOST_ADAPTERS,
    FIELD_HOST_ADAPTERS_UP,
    FIELD_RACK, /* in a design: the one that an adapter's host stands in */

    /* Of an Ethernet fabric's devices. */
    FIELD_COLLECTED,            /* 1 if its own output was read, and not just its neighbours' */
    FIELD_BUFFER_BYTES,         /* a switch's pool for lossless classes */
    FIELD_HASH_SEED,            /* of a switch's ECMP hash */
    FIELD_TRAFFIC_CLASS,        /* the ToS byte of an adapter's RoCE packets: 106 is DSCP 26 */
    FIELD_GID_INDEX,            /* where an adapter has its IPv4 RoCE v2 GID */
    FIELD_CONFIGURED_GID_INDEX, /* where its host's jobs are told to look */
    FIELD_DCQCN_PRIORITIES,     /* on which an adapter slows down for CNPs, one bit each */

    FIELD_PORT_LID,
    FIELD_INVALID_LID,   /* what was read in place of a LID: 0, or one past the unicast range */
    FIELD_WIDTH,         /* lanes */
    FIELD_SPEED,         /* a Speed */
    FIELD_FEC,           /* a Fec */
    FIELD_LOGICAL_STATE, /* as in PortInfo: 1 down, 2 initializing, 3 armed, 4 active */
    FIELD_MTU_BYTES,
    FIELD_PKEYS,     /* of an end port, ascending, the top bit for full membership: "8001,ffff" */
    FIELD_PEER_NAME, /* from a file that names the far device and not its port */
    FIELD_STRAY_PLANES,   /* of an XDR port: those that are up and lead elsewhere than its link */
    FIELD_POSSIBLE_WIDTH, /* what a tool says that both ends allow, if the link runs at less */
    FIELD_POSSIBLE_SPEED,
    FIELD_LINK_STATUS, /* the firmware's troubleshooting opcode, 0 for no issue, and its words */
    FIELD_LINK_ADVICE,

    /* An Ethernet port's settings. Sets of priorities have one bit for each. */
    FIELD_IPV4,           /* of an adapter's port, as a number */
    FIELD_FRAME_BYTES,    /* its own MTU */
    FIELD_CONFIGURED_FEC, /* a Fec: FEC_NONE, or FEC_RS544 or FEC_RS528 for "rs" */
    FIELD_SESSION,        /* of a routed link between switches: 1 if BGP is established, or 0 */
    FIELD_TRUSTS_DSCP,    /* 0 if it goes by PCP, and so gives untagged packets priority 0 */
    FIELD_DSCP_MAP,       /* 64 digits: the priority of each DSCP */
    FIELD_PFC_PRIORITIES,
    FIELD_HEADROOM_BYTES, /* what it can still take once it has sent a pause */
    FIELD_PAUSE_ALPHA,    /* it pauses when it holds this multiple of what is free of the pool */
    FIELD_ECN_PRIORITIES,
    FIELD_ECN_MIN_BYTES,
    FIELD_ECN_MAX_BYTES,
    FIELD_ECN_MAX_PERCENT,
    FIELD_WATCHDOG_MS,        /* the PFC watchdog's time to detect a storm; 0 if it is off */
    FIELD_CONFIGURED_CABLE_M, /* that its headroom was worked out for */
    FIELD_CABLE_M,            /* by the cable itself, or in a design */

    /* Its counters, of all priorities together. The twin walks these in order. */
    FIELD_PAUSES_SENT,
    FIELD_PAUSES_RECEIVED,
    FIELD_PAUSED_US,    /* how long the pauses that it received have held it */
    FIELD_PAUSE_STORMS, /* that a switch's watchdog caught, or that an adapter knows it caused */
    FIELD_ECN_MARKS,    /* that a switch's port made, or that an adapter received */
    FIELD_CNPS_SENT,
    FIELD_CNPS_HANDLED,
    FIELD_CNPS_IGNORED,
    FIELD_RCV_DISCARDS,
    FIELD_OUT_OF_SEQUENCE,

    /* PortCounters. The twin walks these in order, errors and drops first. */
    FIELD_SYMBOL_ERRORS,
    FIELD_LINK_RECOVERIES,
    FIELD_LINK_DOWNED,
    FIELD_RCV_ERRORS,
    FIELD_XMIT_DISCARDS,
    FIELD_XMIT_WAIT,
    FIELD_XMIT_WORDS,
    FIELD_RCV_WORDS,

    FIELD_BER_WINDOW_S, /* the time since the physical-layer counters were cleared */
    FIELD_RAW_BER,      /* of all three ratios, 0 means that no error was seen */
    FIELD_EFFECTIVE_BER,
    FIELD_SYMBOL_BER,
    FIELD_EFFECTIVE_ERRORS,
    FIELD_RAW_ERRORS,
    FIELD_LANE_RAW_BER,

    FIELD_MEDIUM, /* a Medium */
    FIELD_MODULE_VENDOR,
    FIELD_MODULE_PART,
    FIELD_MODULE_SERIAL,
    FIELD_MODULE_DATE, /* of its making, by its date code: "2024-01-18" */
    FIELD_MODULE_TEMPERATURE_C,
    FIELD_RX_POWER_ALARM_DBM, /* the module's own low limit */
    FIELD_RX_POWER_DBM,
    FIELD_TX_POWER_DBM,
    FIELD_BIAS_MA,
    FIELD_COUNT
} Field;

/* What the data counters count in. */
enum { WORD_BYTES = 4 };

/* Whose reading a port's is. */
typedef enum { OF_PORT, OF_LINK, OF_MODULE } FieldOwner;

typedef struct {
    const char *name; /* as traces store it, with its unit: never rename one */
    Scope scope;
    FieldType type;
    const char *help;
    unsigned legacy_bits; /* the counter's width in PortCounters, where it sticks when full */
    FieldOwner owner;
    /* For a number that stands for a word: that word, or NULL if it has none. */
    const char *(*word)(uint64_t number);
} FieldInfo;

/* No number from here up stands for a word. */
enum { MOST_FIELD_WORDS = 32 };

extern const FieldInfo FIELDS[FIELD_COUNT];

/* What any walk of the fabric reads, along with its links. */
extern const bool FIELD_IS_WIRING[FIELD_COUNT];

/* Whether a counter stands where its legacy register sticks, and so means "at least". */
static inline bool field_is_saturated(Field field, uint64_t value)
{
    unsigned bits = FIELDS[field].legacy_bits;
    return bits && value == (UINT64_C(1) << bits) - 1;
}
