#include "replay/formats/ibdiagnet/values.h"

#include "models/base/words.h"
#include "models/fabric/wire.h"
#include "models/link/optics.h"
#include "replay/io/scan.h"

#include <string.h>

/* ibdiagnet has no such speed. Folders that the first release exported do. */
enum { LARGEST_MTU_CODE = 5, XDR_MASK_OF_OLD_EXPORTS = 0x1000 };

static const struct {
    const char *lane;
    unsigned bit;
} SPEEDS[SPEED_COUNT] = {
    [SPEED_SDR] = {"2.5", 0x1},       [SPEED_DDR] = {"5", 0x2},
    [SPEED_QDR] = {"10", 0x4},        [SPEED_FDR10] = {"FDR10", 0x10000},
    [SPEED_FDR] = {"14", 0x100},      [SPEED_EDR] = {"25", 0x200},
    [SPEED_HDR] = {"50", 0x400},      [SPEED_NDR] = {"100", 0x800},
    [SPEED_XDR] = {"200", 0x1000000},
};

/* These codes are PortInfoExtended's, and differ from the PDDR opcodes that Fec uses. */
static const struct {
    const char *spellings[4];
    Fec fec;
} FEC_MODES[] = {
    {{"0", "NO-FEC"}, FEC_NONE},
    {{"2", "STD-RS"}, FEC_RS528},
    {{"3", "STD-LL-RS", "STD-LL"}, FEC_RS271},
    {{"4", "RS_FEC_544_514"}, FEC_RS544},
    {{"13", "MLNX_RS_544_514_PLR"}, FEC_RS544_PLR},
    {{"14", "MLNX_RS_271_257_PLR"}, FEC_RS271_PLR},
};

Speed lane_speed_parse(const char *text)
{
    for (Speed speed = SPEED_SDR; text && speed < SPEED_COUNT; speed++)
        if (g_ascii_strcasecmp(text, SPEEDS[speed].lane) == 0)
            return speed;
    return SPEED_UNKNOWN;
}

Speed speed_from_mask(uint64_t mask)
{
    for (Speed speed = SPEED_SDR; speed < SPEED_COUNT; speed++)
        if (mask / SPEEDS[speed].bit == 1)
            return speed;
    return mask == XDR_MASK_OF_OLD_EXPORTS ? SPEED_XDR : SPEED_UNKNOWN;
}

unsigned speed_to_mask(Speed speed)
{
    return speed < SPEED_COUNT ? SPEEDS[speed].bit : 0;
}

unsigned width_parse(const char *text)
{
    unsigned width = 0;
    unsigned speed = 0;
    return text && scan_rate(&text, &width, &speed) ? width : 0;
}

/* ibdiagnet has one name for both low-latency codes. From NDR on, links run the longer one. */
void fec_set(Snapshot *snapshot, PortId port, const char *text)
{
    bool longer = snapshot_number(snapshot, FIELD_SPEED, port) >= SPEED_NDR;
    for (size_t i = 0; text && i < G_N_ELEMENTS(FEC_MODES); i++) {
        Fec fec = FEC_MODES[i].fec;
        if (words_index(text, FEC_MODES[i].spellings) >= 0)
            snapshot_set_number(snapshot, FIELD_FEC, port,
                                fec == FEC_RS271_PLR && longer ? FEC_RS272_PLR : fec);
    }
}

int fec_to_code(Fec fec)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FEC_MODES); i++)
        if (FEC_MODES[i].fec == (fec == FEC_RS272_PLR ? FEC_RS271_PLR : fec))
            return (int)parse_real(FEC_MODES[i].spellings[0]);
    return -1;
}

void mtu_set(Snapshot *snapshot, PortId port, const char *code)
{
    uint64_t value = parse_unsigned_or_0(code, 0);
    if (value >= 1 && value <= LARGEST_MTU_CODE)
        snapshot_set_number(snapshot, FIELD_MTU_BYTES, port, MTU_CODE_0_BYTES << value);
}

void logical_state_set(Snapshot *snapshot, PortId port, const char *name)
{
    static const char *const STATES[] = {"DOWN", "INI", "ARM", "ACT"};
    for (unsigned i = 0; name && i < G_N_ELEMENTS(STATES); i++)
        if (g_str_has_prefix(name, STATES[i]))
            snapshot_set_number(snapshot, FIELD_LOGICAL_STATE, port, i + 1);
}

void medium_set(Snapshot *snapshot, PortId port, const char *technology)
{
    g_autofree char *text = g_ascii_strdown(technology ? technology : "", -1);
    Medium medium = strstr(text, "copper")                         ? MEDIUM_COPPER
                    : strstr(text, " nm") || strstr(text, "optic") ? MEDIUM_OPTICAL
                    : strstr(text, "unplugged")                    ? MEDIUM_EMPTY
                                                                   : MEDIUM_UNKNOWN;
    if (medium != MEDIUM_UNKNOWN)
        snapshot_set_number(snapshot, FIELD_MEDIUM, port, medium);
}

void module_measure_set(Snapshot *snapshot, Field field, PortId port, unsigned lane,
                        const char *text)
{
    /* Copper reports zeros, and -999.999 mW stands beside a power that was not measured. */
    if (!text || g_str_has_prefix(text, "-999") ||
        snapshot_number(snapshot, FIELD_MEDIUM, port) == MEDIUM_COPPER)
        return;
    scan_past(&text, "mW,");
    char *unit = NULL;
    double value = g_ascii_strtod(text, &unit);
    if (unit == text)
        return;
    if (strstr(unit, "mW"))
        value = value > 0 ? 10 * log10(value) : DARK_DBM;
    else if (value > INT16_MAX && value <= UINT16_MAX) /* negative, but printed as unsigned */
        value -= UINT16_MAX + 1;
    snapshot_set_real(snapshot, field,
                      FIELDS[field].scope == SCOPE_LANE ? lane_row(port, lane) : port, value);
}

Memberships *memberships_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(uint64_t));
}

void memberships_add(Memberships *memberships, PortId port, uint64_t pkey, bool full)
{
    uint64_t entry = (uint64_t)port << 16 | (pkey & UINT16_MAX) | (full ? PKEY_FULL : 0);
    if (pkey & PKEY_NUMBER) /* 0 is an empty slot of the table */
        g_array_append_val(memberships, entry);
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

void memberships_set(Memberships *memberships, Snapshot *snapshot)
{
    g_array_sort(memberships, compare_entries);
    const uint64_t *entries = (const void *)memberships->data;
    g_autoptr(GString) keys = g_string_new(NULL);
    for (unsigned i = 0; i < memberships->len; i++) {
        if (i == 0 || entries[i] != entries[i - 1])
            g_string_append_printf(keys, ",%04x", (unsigned)(entries[i] & UINT16_MAX));
        if (i + 1 == memberships->len || entries[i + 1] >> 16 != entries[i] >> 16) {
            snapshot_set_text(snapshot, FIELD_PKEYS, entries[i] >> 16, keys->str + 1);
            g_string_truncate(keys, 0);
        }
    }
}
