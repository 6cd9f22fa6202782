/* One run of a campaign, as a scenario that is yet to be written out. It is a plain value, so that
 * shrinking can try changes on a copy. On failure a function returns NULL or false, and sets
 * `error`. */
#pragma once

#include "scenarios/paths/path.h"
#include "scenarios/scenario/scenario.h"
#include "twin/untidy/kinds.h"

enum { MOST_DRAFT_FAULTS = 48 };

typedef struct {
    const FaultKind *kind;
    const char *target;    /* interned, like the next; NULL leaves it to the selector */
    const char *arguments; /* ", ber: 4e-5"; may be empty */
    unsigned day;          /* on which it starts */
    unsigned needs_days;   /* before the inspection, to be well past its threshold */
} DraftFault;

typedef struct {
    FatTree fabric;
    const char *recorded; /* in its place: the files of a real one, as a YAML list; interned */
    LinkProtocol protocol;
    Untidiness untidy;
    EvidencePath path;
    bool no_design, no_claims;
    uint32_t seed;
    Routing routing;
    unsigned days;
    unsigned fault_count;
    DraftFault faults[MOST_DRAFT_FAULTS];
} Draft;

/* What decides a campaign's runs. */
typedef struct {
    uint64_t seed;
    unsigned nodes;       /* 0 for any size */
    const char *recorded; /* as in a Draft; NULL to draw presets */
    unsigned paths;       /* one bit for each PathKind that may be drawn */
    Applies only;         /* the fabrics that may be drawn; a recorded one's own */
} DrawSettings;

/* Draws run `index` of a campaign. The same arguments always give the same run. False if no preset
 * can be built with that many nodes, or no twin of the recording. */
bool draft_draw(Draft *draft, const DrawSettings *settings, unsigned index, GError **error);

/* Plants one fault of a draft in its twin. False if it cannot happen there. */
bool draft_plant(Twin *twin, const Draft *draft, const DraftFault *fault);

/* Whether the kind changes what a link is made of. The ledger follows a fault to the cable that is
 * in its port, so such faults strike before any other. */
bool draft_strikes_first(const FaultKind *kind);

/* The scenario without its `expect`. With `repaired`, every fault is repaired after the day of the
 * inspection, which is put off. Free it. */
char *draft_text(const Draft *draft, bool repaired);

/* The same, parsed. Free it with scenario_free. */
Scenario *draft_scenario(const Draft *draft, bool repaired, GError **error);

Draft draft_without(const Draft *draft, unsigned fault);
