#include "scenarios/scenario/withheld.h"

#include "twin/faults/fault.h"

static const char *const NAMES[WITHHELD_KINDS + 1] = {"design",  "schedule", "licence", "takeover",
                                                      "history", "ber",      "optics",  "counters",
                                                      "uptime",  "firmware", "access",  "claims"};

static const struct {
    WithheldKind kind;
    Field first, last;
} READINGS[] = {{WITHHELD_BER, FIELD_BER_WINDOW_S, FIELD_LANE_RAW_BER},
                {WITHHELD_OPTICS, FIELD_MEDIUM, FIELD_BIAS_MA},
                {WITHHELD_COUNTERS, FIELD_SYMBOL_ERRORS, FIELD_RCV_WORDS},
                {WITHHELD_UPTIME, FIELD_UPTIME_S, FIELD_UPTIME_S},
                {WITHHELD_FIRMWARE, FIELD_FIRMWARE, FIELD_PSID},
                {WITHHELD_ACCESS, FIELD_UNANSWERED, FIELD_SL_TO_VL}};

Withheld withheld_read(Yaml list)
{
    Withheld withheld = {0};
    g_autoptr(GArray) names = yaml_list(list);
    FOR_EACH_VALUE (Yaml, yaml, names)
        withheld.kinds[yaml_choice(yaml, NAMES, 0)] = true;
    return withheld;
}

void withhold_readings(const Withheld *withheld, Evidence *evidence)
{
    for (size_t i = 0; i < G_N_ELEMENTS(READINGS); i++)
        for (Field field = READINGS[i].first; field <= READINGS[i].last; field++)
            evidence->withheld[field] = withheld->kinds[READINGS[i].kind];
}

void withhold_papers(const Withheld *withheld, Papers *papers)
{
    if (withheld->kinds[WITHHELD_DESIGN])
        g_clear_pointer(&papers->design, snapshot_unref);
    if (withheld->kinds[WITHHELD_SCHEDULE])
        g_clear_pointer(&papers->schedule, g_array_unref);
    if (withheld->kinds[WITHHELD_CLAIMS])
        papers->site.claims = (Claims){0};
    if (withheld->kinds[WITHHELD_LICENCE])
        papers->site.licence = (Licence){0};
    if (withheld->kinds[WITHHELD_TAKEOVER])
        papers->site.takeover = (Takeover){0};
}

Readings withheld_readings(const Withheld *withheld)
{
    static const Readings LOST[WITHHELD_KINDS] = {
        [WITHHELD_DESIGN] = SEEN_DESIGN,
        [WITHHELD_SCHEDULE] = SEEN_SCHEDULE,
        [WITHHELD_LICENCE] = SEEN_LICENCE,
        [WITHHELD_TAKEOVER] = SEEN_TAKEOVER,
        [WITHHELD_HISTORY] = SEEN_HISTORY,
        [WITHHELD_BER] = SEEN_BER,
        [WITHHELD_OPTICS] = SEEN_LIGHT | SEEN_SERIALS | SEEN_TEMPERATURES,
        [WITHHELD_COUNTERS] = SEEN_COUNTERS,
        [WITHHELD_UPTIME] = SEEN_UPTIME,
        [WITHHELD_FIRMWARE] = SEEN_FIRMWARE | SEEN_ADAPTER_FIRMWARE,
        [WITHHELD_ACCESS] = SEEN_SILENCES | SEEN_SL_TO_VL,
        [WITHHELD_CLAIMS] = SEEN_CLAIMS};
    Readings lost = 0;
    for (WithheldKind kind = 0; kind < WITHHELD_KINDS; kind++)
        lost |= withheld->kinds[kind] ? LOST[kind] : 0;
    return lost;
}
