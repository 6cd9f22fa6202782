/* What was read of one cable, and finding its ends. */
#pragma once

#include "inspector/collect/query.h"
#include "models/evidence/papers.h"
#include "models/fabric/devices.h"
#include "models/link/fec.h"

typedef struct {
    unsigned fewest; /* symbols that FEC repaired in a codeword */
    unsigned most;
    uint64_t codewords;
} HistogramBin;

/* What a snapshot has no field for. */
typedef struct {
    PortId port;                /* in the snapshot; NO_ID if this end is not known */
    bool answered;              /* whether its registers could be read */
    bool disabled;              /* by command, as against waiting for a partner */
    int status_opcode;          /* the firmware's diagnosis; -1 if it gave none */
    const char *recommendation; /* its words for that; interned, or NULL */
    double supply_mv;           /* NaN when unknown, like the next two */
    double rx_high_alarm_dbm;
    double phy_symbol_errors;
    unsigned bin_count;
    HistogramBin bins[FEC_BINS];
} LinkEnd;

enum { NEAR_END, FAR_END, LINK_ENDS };

typedef struct {
    Snapshot *snapshot;   /* as tools see it: an XDR switch is four chips */
    unsigned plane_count; /* 1, but for an XDR cable */
    LinkEnd ends[PLANES][LINK_ENDS];
    bool far_from_design; /* the link is down, and the far end is where the design puts it */
    const char *planned;  /* the design's far end, if it is not in the fabric; interned, or NULL */
} LinkReading;

void link_reading_free(LinkReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkReading, link_reading_free)

/* The first stage: sets the ends' ports in a reading that has only its snapshot. False, with an
 * error, for an unknown name or a design of another fabric. */
bool link_find_ends(LinkReading *reading, const char *name, const Papers *papers, GError **error);
