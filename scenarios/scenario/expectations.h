/* What a scenario says should come out, and whether it did. The caller unrefs the arrays that are
 * returned. */
#pragma once

#include "inspector/covenants/covenant.h"
#include "inspector/gates/acceptance.h"
#include "inspector/score/inspection.h"
#include "replay/io/yaml.h"
#include "scenarios/oracle/statements.h"
#include "twin/twin.h"

enum { UNSTATED = -1, NOT_ASSESSED = -2 };

typedef struct {
    const char *rule;   /* strings are interned */
    const char *origin; /* where it is named: "dark.yaml:12" */
    bool in_full;       /* it was written as a mapping, and not as a bare count */
    int count;          /* these three may be UNSTATED, and the first NOT_ASSESSED */
    int severity;
    int points;
    GPtrArray *ports; /* one place of each item; NULL if unstated */
    const char *says; /* words that some item must have; NULL if unstated */
} ExpectedFinding;

typedef struct {
    int total; /* these three may be UNSTATED */
    int verdict;
    int layers[LAYER_COUNT];
    int layer_results[LAYER_COUNT]; /* each a Result, or UNSTATED */
    GArray *findings;               /* of ExpectedFinding, and no others; NULL if unstated */
    bool planted_ports;             /* the findings name exactly the ports in the ledger */
    BandwidthClaim bandwidth[MAX_BANDWIDTH_CLAIMS];
    unsigned bandwidth_count;
    double tolerance;
    bool promises_kept;    /* see outcomes/promises.h; not inside a checkpoint */
    int gates[GATE_COUNT]; /* each a GateStatus, or UNSTATED; not inside a checkpoint */
    GArray *checkpoints;   /* of Checkpoint; NULL inside one */
    GPtrArray *covenants;  /* of ExpectedCovenant; NULL if unstated */
} Expectations;

/* An entry of `at` or of `after`. */
typedef struct {
    const char *key; /* as written: a time, or what to fix */
    unsigned line;
    bool is_repair;
    When when; /* on a twin, `elapsed_s` is always set, and counts from its start */
    Expectations expectations;
} Checkpoint;

typedef struct {
    Moment start;
    int64_t duration_s;
} TwinSpan;

/* `mapping` may be absent, and then nothing is expected. `span` is NULL if there is no twin. */
void expectations_read(Yaml mapping, const TwinSpan *span, Expectations *expectations);
void expectations_clear(Expectations *expectations);

/* A date or a duration, which must lie within `span` if there is one. */
When expectations_read_when(Yaml key, const TwinSpan *span);

static inline const Checkpoint *checkpoint_at(const Expectations *expectations, unsigned index)
{
    return &g_array_index(expectations->checkpoints, Checkpoint, index);
}

/* One expectation beside what came out. Strings are interned. */
typedef struct {
    const char *what;
    const char *expected;
    const char *actual;
    bool met;
    /* What would make it hold: the keys that lead to it from `expect`, and its new value or the
     * elements of its new list. Each is a line. `keys` is NULL if no new value could. */
    const char *keys;
    const char *value;
    bool is_list;
} Outcome;

/* An array of Outcome, without the checkpoints. `twin` is the one whose evidence was inspected,
 * and `inherited` is as for ledger_audit. */
GArray *expectations_check(const Expectations *expectations, const Inspection *inspection,
                           const Twin *twin, const Statements *inherited);

bool outcomes_all_met(const GArray *outcomes);

/* Adds an Outcome for each gate that is stated. */
void expectations_check_gates(const Expectations *expectations, const Acceptance *acceptance,
                              GArray *outcomes);

/* A status, or the days on which the covenant trips. */
typedef struct {
    CovenantId id;
    CovenantStatus status;
    GArray *trips; /* of When */
} ExpectedCovenant;

/* False, with `error` set, if they name a rule that is neither shipped nor defined by these rules.
 */
bool expectations_name_known_rules(const Expectations *expectations, const Rules *rules,
                                   GError **error);
