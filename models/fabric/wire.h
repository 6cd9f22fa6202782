/* Management datagram layouts that libibmad has no fields for. Offsets are in bytes, and values
 * big-endian. Sections are those of the InfiniBand Architecture Specification, volume 1. Names that
 * end in _ext are nodes of tools_layouts/adb/prm/switch/ext/register_access_table.adb in mstflint
 * (GPL-2 or BSD). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* PortInfo (14.2.5.6). The bits of CapabilityMask and CapabilityMask2 are the IB_PORT_CAP ones of
 * rdma-core's libibmad/iba_types.h. A switch states them for all its ports in its port 0. */
enum {
    PORT_CAP_IS_SM = 0x2,
    PORT_CAP_SL_MAPPING = 0x40,
    PORT_CAP_SM_DISABLED = 0x400, /* the port has no QP0 */
    PORT_CAP_EXTENDED_SPEEDS = 0x4000,
    PORT_CAP_MASK2 = 0x8000,
    PORT_CAP2_2X = 0x10,
    PORT_CAP2_HDR = 0x20,
    PORT_CAP2_NDR = 0x400,
    PORT_CAP2_EXTENDED_SPEEDS2 = 0x800,
    PORT_CAP2_XDR = 0x1000,
    PORT_INFO_XDR_BYTE = 56,   /* bits 6-5 active, 4-3 supported, 2-0 enabled */
    LEGACY_SPEED_BITS = 0x7,   /* SDR to QDR */
    EXTENDED_SPEED_BITS = 0xf, /* FDR to NDR */
    MTU_CODE_0_BYTES = 128,    /* each code doubles it: 5 is 4,096 */
    PORT_STATE_DOWN = 1,
    PORT_STATE_INIT = 2,
    PORT_STATE_ARMED = 3,
    PORT_STATE_ACTIVE = 4,
    PHYS_STATE_POLLING = 2,
    PHYS_STATE_DISABLED = 3,
    PHYS_STATE_LINK_UP = 5,
};

/* Whether a link in this logical state is up, and carries no data until a subnet manager acts. */
static inline bool port_state_waits(uint64_t state)
{
    return state == PORT_STATE_INIT || state == PORT_STATE_ARMED;
}

/* SMInfo, P_KeyTable, SLtoVLMappingTable and LinearForwardingTable. */
enum { SM_STANDBY = 2, SM_MASTER = 3, SM_HIGHEST_PRIORITY = 15 };
enum { PKEY_FULL = 0x8000, PKEY_NUMBER = 0x7fff, PKEYS_PER_BLOCK = 32 };
enum { SERVICE_LEVELS = 16, VL_MANAGEMENT = 15 };
enum { ROUTES_PER_BLOCK = 64 };

/* The performance agent's ClassPortInfo: the IB_PM bits of iba_types.h. */
enum { PMA_CAP_EXTENDED = 1 << 9, PMA_CAP_EXTENDED_NO_IETF = 1 << 10, PMA_CAP_XMIT_WAIT = 1 << 12 };
enum { PMA_CAP2_EXTENDED_ERRORS = 1 << 1 };

/* The vendor class, with the attributes that mstflint's mtcr_ul/mtcr_ib_ofed.c sends. These offsets
 * count from the start of the MAD. */
enum {
    VENDOR_CLASS = 0x0a,
    VENDOR_GENERAL_INFO = 0x17,
    VENDOR_REGISTER = 0x51,
    VENDOR_KEY = 24, /* 64 bits */
    GENERAL_DEVICE_ID = 34,
    GENERAL_UPTIME_S = 60,
    GENERAL_SHORT_FIRMWARE = 65, /* three bytes, too small for today's versions */
    GENERAL_PSID = 80,
    GENERAL_FIRMWARE = 100, /* three 32-bit numbers */
    GENERAL_CAPABILITIES = 160,
    GENERAL_CAP_REGISTERS = 1 << 20,
    REGISTER_BLOCK_NUMBER = 32,
    REGISTER_DATA = 36,
    REGISTER_BLOCK_SIZE = 220,
    REGISTER_INDEX_SIZE = 8, /* the bytes of a register that say which port, page or group */
    STATUS_UNKNOWN_REGISTER = 0x14,
};

enum {
    REGISTER_PMLP = 0x5002,  /* which lanes of its module a port uses */
    REGISTER_PPCNT = 0x5008, /* counters, by group */
    REGISTER_PLIB = 0x500a,  /* a switch's local port number to its InfiniBand one */
    REGISTER_PDDR = 0x5031,  /* diagnostics, by page */
    REGISTER_PPHCR = 0x503e, /* the bins of the FEC histogram */
    REGISTER_FORE = 0x9007,  /* fans that are out of range */
    REGISTER_MTMP = 0x900a,  /* temperature sensors */
    REGISTER_MSPS = 0x900d,  /* power supplies */
    REGISTER_MSGI = 0x9021,  /* a switch's serial and part number */
    REGISTER_MAX_SIZE = 2 * REGISTER_BLOCK_SIZE,
    TEXT_SIZE = 16, /* of a PSID, and of a module's vendor, part and serial */
};

/* From here on, offsets count from the start of the register. A port's register opens with
 * `local_port`, and then `pnat` and `lp_msb` in one byte. */
enum { REGISTER_LOCAL_PORT = 1, REGISTER_PORT_FLAGS = 2, PORT_FLAG_IB_NUMBER = 0x40 };

/* The bit of a register's first eight bytes, counted from the lowest, at which its four bits of
 * `plane_ind` lie (in ppcnt_reg_ext, pphcr_ext, pddr_reg_ext and pmlp_reg_ext). 0 there means an
 * adapter's whole port. */
static inline unsigned register_plane_shift(unsigned id)
{
    return id == REGISTER_PPCNT ? 8 : id == REGISTER_PPHCR ? 36 : 40;
}

/* plib_reg_ext. */
enum { PLIB_SIZE = 16, PLIB_IB_PORT = 2 };

/* pmlp_reg_ext, with a lane_2_module_mapping_ext for each lane. */
enum { PMLP_SIZE = 64, PMLP_WIDTH = 3, PMLP_LANES = 4 };

/* msgi_ext. */
enum {
    MSGI_SIZE = 128,
    MSGI_SERIAL = 0,
    MSGI_SERIAL_SIZE = 24,
    MSGI_PART = 32,
    MSGI_PART_SIZE = 20
};

/* fore_ext. */
enum { FORE_SIZE = 12, FORE_UNDER_LIMIT = 0, FORE_OVER_LIMIT = 4 }; /* 16 bits, one a fan */

/* mtmp_ext. */
enum { MTMP_SIZE = 32, MTMP_TEMPERATURE = 6, MTMP_STEPS_PER_C = 8 };

/* msps_ext. mstflint leaves these bits unnamed; the meanings are those that ibswinfo worked out. */
enum {
    MSPS_SIZE = 160,
    MSPS_SUPPLIES = 2,
    MSPS_SUPPLY_SIZE = 80,
    MSPS_PRESENT = 5,
    MSPS_POWERED = 1
};

/* pphcr_ext, as far as its first 16 bins. */
enum { PPHCR_SIZE = 80, PPHCR_TYPE = 0, PPHCR_BIN_COUNT = 5, PPHCR_BINS = 16 };

/* pddr_reg_ext. Its page starts at byte 8, which these offsets include. */
enum {
    PDDR_SIZE = 256,
    PDDR_FLAGS = 4,
    PDDR_FLAG_MICROWATTS = 0x20,
    PDDR_PAGE = 7,

    /* pddr_operation_info_page_ext */
    PDDR_PAGE_OPERATION = 0,
    PDDR_PROTOCOL = 9,
    PDDR_STATE = 12,
    PDDR_PHYSICAL_STATE = 14,
    PDDR_WIDTH = 28,
    PDDR_SPEED = 30,
    PDDR_FEC = 36,

    /* pddr_troubleshooting_page_ext */
    PDDR_PAGE_TROUBLESHOOTING = 1,
    PDDR_STATUS_OPCODE = 14,
    PDDR_STATUS_MESSAGE = 20, /* text, to the end of the register */

    /* pddr_module_info_ext */
    PDDR_PAGE_MODULE = 3,
    PDDR_TECHNOLOGY = 8,
    PDDR_CABLE_TYPE = 12, /* the high four bits */
    PDDR_IDENTIFIER = 14,
    PDDR_VENDOR = 28,
    PDDR_PART = 44,
    PDDR_SERIAL = 68,
    PDDR_TEMPERATURE = 84, /* signed, in 1/256 C */
    PDDR_SUPPLY = 86,      /* in 100 uV */
    PDDR_RX_POWER = 88,    /* for each of eight module lanes */
    PDDR_TX_POWER = 104,
    PDDR_BIAS = 120,               /* in 2 uA */
    PDDR_TEMPERATURE_LIMITS = 136, /* each is the high alarm, then the low */
    PDDR_SUPPLY_LIMITS = 140,
    PDDR_RX_POWER_LIMITS = 144,
    PDDR_TX_POWER_LIMITS = 148,
    PDDR_BIAS_LIMITS = 152,
    PDDR_BIAS_SCALING = 162, /* bits 2 and 3: a power of two */
    PDDR_DATE_CODE = 184,    /* YYMMDD in ASCII, and two characters for the lot */
};

/* `cable_type` of pddr_module_info_ext. */
enum {
    CABLE_ACTIVE = 1,
    CABLE_OPTICAL_MODULE = 2,
    CABLE_PASSIVE_COPPER = 3,
    CABLE_UNPLUGGED = 4,
    CABLE_CO_PACKAGED = 6,
    CABLE_OPTICAL_ENGINE = 7,
    CABLE_LASER_SOURCE = 8
};

/* Its `cable_technology`, a CMIS media technology. As a set: 10 to 15 and 18 to 20 are copper. */
enum {
    TECHNOLOGIES_OF_COPPER = 0x1cfc00,
    TECHNOLOGY_PASSIVE_COPPER = 10,
    TECHNOLOGY_ACTIVE_COPPER = 12
};

/* `cable_identifier` of pddr_module_info_ext. */
enum { IDENTIFIER_FIRST_CMIS = 5, IDENTIFIER_OSFP = 8 };

/* In the common header's Status (13.4.2). */
enum { MAD_STATUS_BUSY = 1 };

/* ppcnt_reg_ext. Its group starts at byte 8, which these offsets include. */
enum {
    PPCNT_SIZE = 256,
    PPCNT_GROUP = 3,
    PPCNT_FLAGS = 4,
    PPCNT_FLAG_CLEAR = 0x80, /* acts even on a Get */

    /* phys_layer_stat_cntrs_ext */
    PPCNT_GROUP_PHYSICAL = 0x16,
    PPCNT_WINDOW_MS = 8,
    PPCNT_RECEIVED_BITS = 16,
    PPCNT_SYMBOL_ERRORS = 24,
    PPCNT_CORRECTED_BITS = 32,
    PPCNT_RAW_ERRORS = 40, /* 64 bits for each lane */
    PPCNT_RAW_BER = 106,   /* a magnitude, then a coefficient */
    PPCNT_EFFECTIVE_BER = 110,
    PPCNT_SYMBOL_BER = 114,
    PPCNT_LANE_BER = 116,
    PPCNT_EFFECTIVE_ERRORS = 132,

    /* IB_portcntrs_attribute_grp_data_ext */
    PPCNT_GROUP_PORT = 0x20,
    PPCNT_LINK_RECOVERIES = 10,
    PPCNT_LINK_DOWNED = 11,

    /* ppcnt_rs_fec_histograms_counters_ext */
    PPCNT_GROUP_HISTOGRAM = 0x23,
    PPCNT_BINS = 8, /* 64 bits each */
};

static inline uint64_t wire_get(const uint8_t *data, size_t offset, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | data[offset + i];
    return value;
}

static inline void wire_put(uint8_t *data, size_t offset, size_t size, uint64_t value)
{
    for (size_t i = size; i-- > 0; value >>= 8)
        data[offset + i] = value & 0xff;
}
