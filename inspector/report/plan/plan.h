/* A repair plan, and the projections that end an inspection's report. The caller frees JSON with
 * json_decref, and a Doc with doc_free. */
#pragma once

#include "inspector/repair/repair_plan.h"
#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/page.h"
#include "inspector/report/inspection/json.h"

/* Lists the first few steps of each run, unless `every_step`. */
void plan_text(Page *page, const RepairPlan *plan, const char *title, bool every_step);
Doc *plan_doc(const RepairPlan *plan, const char *title, bool every_step);
json_t *plan_json(const RepairPlan *plan, const char *title);

/* Both take an array of Projection. */
void projections_text(Page *page, const GArray *projections);
json_t *projections_json(const GArray *projections);

/* What every figure of the plan assumes. Interned. */
const char *planner_premise(const Planner *planner);
