/* A measured curve beside the modelled one, and the verdicts on its shape. The caller frees JSON
 * with json_decref. */
#pragma once

#include "inspector/report/doc/page.h"
#include "models/nccl/shape.h"

#include <jansson.h>

/* In both, `predictor` is for the same job, or NULL if it cannot be modelled. */
void curve_text(Page *page, const Measurement *measurement, const Predictor *predictor);
json_t *curve_json(const Measurement *measurement, const Predictor *predictor);

/* "Measured on 2026-10-08, on gpu-01 and gpu-02.", or what of that is not known. Interned. */
const char *curve_origin(const Measurement *measurement);

/* The parts of the above that an inspection's report shares. */
void curve_shape_table(Page *page, const CurveShape *shape);
json_t *curve_summary_json(const Measurement *measurement, const CurveShape *shape);
