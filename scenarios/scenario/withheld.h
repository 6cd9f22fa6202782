/* What a scenario's borrower does not hand over. */
#pragma once

#include "models/evidence/evidence.h"
#include "replay/io/yaml.h"
#include "twin/faults/readings.h"

typedef enum {
    WITHHELD_DESIGN,
    WITHHELD_SCHEDULE,
    WITHHELD_LICENCE,
    WITHHELD_TAKEOVER,
    WITHHELD_HISTORY,
    WITHHELD_BER,
    WITHHELD_OPTICS,
    WITHHELD_COUNTERS,
    WITHHELD_UPTIME,
    WITHHELD_FIRMWARE,
    WITHHELD_ACCESS, /* what only asking the devices shows, and no exported file does */
    WITHHELD_CLAIMS,
    WITHHELD_KINDS
} WithheldKind;

typedef struct {
    bool kinds[WITHHELD_KINDS];
} Withheld;

Withheld withheld_read(Yaml list);

/* The first comes before any snapshot is added, and the second when the papers are in. */
void withhold_readings(const Withheld *withheld, Evidence *evidence);
void withhold_papers(const Withheld *withheld, Papers *papers);

/* The same, as the Readings that the oracle goes by. */
Readings withheld_readings(const Withheld *withheld);
