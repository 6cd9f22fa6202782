/* A diff as text and as JSON. docs/reports.md lists the keys. The caller frees JSON with
 * json_decref. */
#pragma once

#include "inspector/diff/diff.h"
#include "inspector/report/doc/page.h"
#include "inspector/report/inspection/json.h"

/* `titles` name the two recordings. Without `all`, a long list is cut short. */
void diff_text(Page *page, const Diff *diff, const char *const titles[2], bool all);
json_t *diff_json(const Diff *diff, const char *const titles[2]);
