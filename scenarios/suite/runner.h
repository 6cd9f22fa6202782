/* Running a suite's scenarios against their expectations, each in a process of its own. */
#pragma once

#include "scenarios/suite/mutants.h"
#include "scenarios/suite/suite.h"

/* For each rule: its own bands, and then each case's. */
enum { BAND_SLOTS = (MOST_CASES + 1) * MOST_BANDS };

typedef struct {
    const SuiteEntry *entry;
    const char *error; /* interned: why it could not be run or checked; otherwise NULL */
    GArray *outcomes;  /* of Outcome */
    GArray *updated;   /* of Outcome, as before --update; NULL unless the file was rewritten */
    double seconds;
} TestResult;

typedef struct {
    const GArray *suite; /* of SuiteEntry */
    const Rules *rules;
    unsigned jobs, timeout_s; /* as Workers takes them */
    bool update;
    GArray *mutants; /* to try, and to mark as noticed; or NULL */
    /* Called as each is known; may be NULL. Returning false ends the run. */
    bool (*tell)(const TestResult *result, void *context);
    void *context;

    /* What came of it. Only scenarios that pass count for the last two, and for the mutants. */
    GArray *results; /* of TestResult */
    unsigned failures;
    bool *reached;              /* by rule * BAND_SLOTS + slot: some finding fell in that band */
    bool judged[SECTION_COUNT]; /* some scenario expects something of that section */
} Runner;

/* False, with `error` set, only if a process could not be started. Clear the runner either way. */
bool runner_run(Runner *runner, GError **error);
void runner_clear(Runner *runner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Runner, runner_clear)

static inline bool test_passed(const TestResult *result)
{
    return !result->error && outcomes_all_met(result->outcomes);
}
