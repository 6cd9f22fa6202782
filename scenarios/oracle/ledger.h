/* The twin's ledger of planted faults, set against what the inspector found, port by port. The
 * caller unrefs the arrays that are returned, and clears an Audit. */
#pragma once

#include "inspector/score/inspection.h"
#include "scenarios/oracle/masks.h"
#include "scenarios/oracle/statements.h"

typedef struct {
    const char *rule; /* both are interned */
    const char *place;
    bool missed; /* planted and not found; otherwise found and not planted */
} Difference;

typedef struct {
    GArray *signs;        /* of FaultSign, in the ledger's order */
    GArray *consequences; /* of FaultSign, in no order: found and true, though not planted */
    GArray *false_alarms; /* of Difference, in order of rule and place */
    Statements said;
} Audit;

/* An array of FaultSign. Faults that have not started yet, or have been repaired, have none. */
GArray *ledger_signs(const Twin *twin);

/* `inherited` is what was said of the same twin with nothing planted, if that is of a recorded
 * fabric with faults of its own; otherwise NULL. */
Audit ledger_audit(const Twin *twin, const Inspection *inspection, const Statements *inherited);
void audit_clear(Audit *audit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audit, audit_clear)

/* What would keep the sign out of this report, or NULL. It may be from another twin of the same
 * fabric. */
const Mask *ledger_mask(const Twin *twin, const Statements *said, const FaultSign *sign);

/* The audit's misses and false alarms: an array of Difference, in order of rule and place. */
GArray *ledger_compare(const Twin *twin, const Inspection *inspection, const Statements *inherited);

/* The labels of what one planted fault hit. Interned; "the site" for a fault in the papers. */
GPtrArray *ledger_places(const Twin *twin, const Planted *planted);
