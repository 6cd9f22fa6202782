/* What a campaign's outcomes add up to. It holds no time and no job count, so the same campaign
 * always gives the same bytes. docs/reports.md lists the keys. The caller frees JSON with
 * json_decref. */
#pragma once

#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/page.h"
#include "scenarios/campaign/campaign.h"

/* Of the runs of the campaign's shard, which must all be done. */
json_t *summary_json(const Campaign *campaign);

void summary_text(Page *page, const Campaign *campaign, const json_t *summary);

/* The same as a document, with a plot for each limit. Free it with doc_free. */
Doc *summary_doc(const Campaign *campaign, const json_t *summary);
