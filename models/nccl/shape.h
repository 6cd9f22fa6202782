/* What the shape of a measured curve says about the cluster: docs/bandwidth.md. */
#pragma once

#include "models/evidence/measurement.h"
#include "models/nccl/predict.h"

typedef enum {
    SYMPTOM_LOW_PLATEAU,
    SYMPTOM_COLLAPSE,
    SYMPTOM_SAWTOOTH,
    SYMPTOM_WRONG_RESULTS,
    SYMPTOM_COUNT
} Symptom;

extern const char *const SYMPTOM_KEYS[];  /* "low_plateau" */
extern const char *const SYMPTOM_NAMES[]; /* "low plateau" */

typedef enum { SIGN_NOT_KNOWN, SIGN_ABSENT, SIGN_PRESENT } Sign;

extern const char *const SIGN_KEYS[]; /* "not_known", "absent", "present" */

typedef struct {
    Sign sign;
    uint64_t from_bytes, to_bytes; /* the sizes that show it, or 0 */
    uint64_t at_bytes;             /* the size that the two figures are for, or 0 */
    double measured_GBps;          /* bus bandwidth, or NaN */
    double expected_GBps;          /* what that was held against, or NaN */
    const char *words;             /* an interned sentence that says all of this */
} ShapeVerdict;

typedef struct {
    ShapeVerdict verdicts[SYMPTOM_COUNT];
} CurveShape;

/* `predictor` is for the same job. Without one (NULL), what needs a model is not known. */
CurveShape shape_judge(const Measurement *measurement, const Predictor *predictor);

bool shape_is_flagged(const CurveShape *shape);
