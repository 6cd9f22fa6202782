/* A scenario that has been played, inspected, and set against what was planted. A function that
 * takes `error` sets it when it returns false. */
#pragma once

#include "scenarios/oracle/ledger.h"
#include "scenarios/scenario/scenario.h"

typedef struct {
    Scenario scenario; /* a shallow copy, whose end moves on with each visit */
    const Rules *rules;
    Twin *twin;
    Evidence *evidence;
    Inspection *inspection;
    Statements inherited; /* see ledger_audit; empty unless the fabric is a recorded one */
    Audit audit;
} Play;

/* Borrows the scenario and the rules. Whether or not it fails, release it with play_clear. */
bool play_open(Play *play, const Scenario *scenario, const Rules *rules, GError **error);
void play_clear(Play *play);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Play, play_clear)

/* Inspects again, by the same path, after so many days. A test run is made again too. */
bool play_revisit(Play *play, unsigned days, GError **error);

/* What is said of the scenario's twin with nothing planted, if that is of a recorded fabric.
 * Release it with statements_clear. */
bool play_inherited(const Scenario *scenario, const Rules *rules, Statements *said, GError **error);

/* The scenario without its faults: a shallow copy, which is not to be freed. */
Scenario play_without_faults(const Scenario *scenario);

/* What the twin's first job sustains in the next so many seconds, in GB/s; 0 if it has none. */
bool play_sustained_GBps(Twin *twin, int64_t duration_s, double *GBps, GError **error);
