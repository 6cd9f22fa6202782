/* Putting the inspector through one run: the scenario as it is, and after the inspector's own
 * repair plan. The caller frees an outcome with json_decref. */
#pragma once

#include "inspector/report/inspection/json.h"
#include "scenarios/campaign/draft.h"
#include "scenarios/outcomes/promises.h"
#include "scenarios/scenario/json_fields.h"

/* A fault that only a test run can show is neither found nor missed: its verdict is judged. */
#define FATE_IN_A_HOST "in-a-host"

#define PRESET_RECORDED "recorded"
#define DESIGN_TIDY "tidy"
#define DESIGN_NONE "none"

/* The ways in which a run can fail, beside those of promises.h. */
#define FAILURE_MISSED "missed"
#define FAILURE_FALSE_ALARM "false-alarm"
#define FAILURE_SCORE_ROSE "score-rose"
#define FAILURE_NOT_RESTORED "not-restored"
#define FAILURE_ERROR "error"

/* The outcome, as the journal keeps it. NULL, with `error` set, if it cannot be played.
 *   preset, nodes, units, path, design, untidy, passed
 *   plan      "borne_out", "warned" or null
 *   faults    each with `kind`; `fate`, which is "found", "missed" or the id of a mask; and
 *             `shares`, which is "link", "device" or null
 *   failures  each with `type`, `kind` (of fault; or a rule) and `detail`
 *   total, total_without_last
 * `sought` is NULL, or a type of failure, which spares the trials that cannot give it. */
json_t *run_outcome(const Draft *draft, const Rules *rules, const char *sought, GError **error);

/* The outcome of a run that crashed or could not be played. */
json_t *run_error_outcome(const char *cause);

/* Whether an object that was read back has all that a summary takes from an outcome. */
bool run_is_outcome(const json_t *outcome);

/* The outcome's first failure of the same type and kind as `like`, borrowed; or NULL. */
json_t *run_failure_like(const json_t *outcome, const json_t *like);
