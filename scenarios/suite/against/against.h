/* Two sets of rules over a suite. Each source is compared in a process of its own, so the result is
 * JSON (docs/reports.md), from which the text and the Markdown are written. The caller frees JSON
 * with json_decref, and the Markdown with g_string_free. */
#pragma once

#include "inspector/report/doc/page.h"
#include "inspector/report/inspection/json.h"
#include "inspector/rules/diff.h"
#include "scenarios/scenario/json_fields.h"
#include "scenarios/suite/suite.h"

/* NULL, with `error` set, only if a process could not be started. `jobs` and `timeout_s` are as
 * Workers takes them. */
json_t *against_compare(const GArray *suite, const RulesDiff *diff, unsigned jobs,
                        unsigned timeout_s, GError **error);

/* How many sources have a status: "changed", "unchanged" or "failed". */
unsigned against_count(const json_t *report, const char *status);

void against_text(Page *page, const json_t *report, bool every_item);

/* Unless `whole`, it is cut to fit a comment on a pull request, and says so. */
GString *against_markdown(const json_t *report, bool whole);
