/* A remediation plan, and the outlooks that end an inspection's report. */
#pragma once

#include "inspector/plan/plan.h"
#include "inspector/report/doc.h"
#include "inspector/report/json.h"
#include "inspector/report/page.h"

/* Lists the first few steps of each run, unless `every_step`. */
void plan_text(Page *page, const Plan *plan, const char *title, bool every_step);
json_t *plan_json(const Plan *plan, const char *title);

/* Both take an array of Outlook. */
void outlooks_text(Page *page, const GArray *outlooks);
json_t *outlooks_json(const GArray *outlooks);

/* What every figure of the plan assumes. Interned. */
const char *plan_effort_words(const Plan *plan);
const char *planner_premise(const Planner *planner);

/* The plan as a document, and the parts of plan_text that it shares. */
Doc *plan_doc(const Plan *plan, const char *title, bool every_step);
void plan_text_goal(Page *page, const Plan *plan);
void plan_text_ranges(Page *page, const Plan *plan);
void plan_text_losses(Page *page, const Plan *plan);
void plan_text_ending(Page *page, const Plan *plan);
const char *plan_gpus_words(const Plan *plan, unsigned nodes); /* "2,048"; interned */
