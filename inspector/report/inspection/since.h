/* A re-inspection as text and as JSON: docs/repairs.md and docs/reports.md. */
#pragma once

#include "inspector/report/doc/page.h"
#include "inspector/reverify/since.h"

/* Writes nothing unless the inspection has been set against an earlier one. */
void since_text(Page *page, const Inspection *inspection, bool every_item);

/* Adds `baseline`, which a later --since needs of any report, and `since` if there is one. */
void since_json(const Inspection *inspection, json_t *report);

/* By ConditionStatus. */
extern const char *const CONDITION_WORDS[];
extern const Ink CONDITION_INKS[];
