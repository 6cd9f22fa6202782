/* What `ibtwin test` prints. The caller frees JSON with json_decref. A function that takes `error`
 * sets it when it returns false. */
#pragma once

#include "cli/common/command.h"
#include "scenarios/suite/runner.h"

/* What became of the scenarios, in results.c. */
void result_text(Page *page, const TestResult *result, const Options *options);
void results_summary(Page *page, const Runner *runner);
json_t *results_json(const Runner *runner, const Options *options);
bool results_write_junit(const Runner *runner, const Options *options, const char *path,
                         GError **error);

/* What the scenarios would not notice, in strength.c. */
bool coverage_is_full(const Runner *runner);
void coverage_text(Page *page, const Runner *runner);
json_t *coverage_json(const Runner *runner);
unsigned mutation_survivors(const GArray *mutants);
/* `not_mutated` names the sections whose shipped limits were left out. */
void mutation_text(Page *page, const GArray *mutants, const GPtrArray *not_mutated);
json_t *mutation_json(const GArray *mutants, const GPtrArray *not_mutated);
