#include "inspector/report/inspection/json_parts.h"
#include "inspector/report/inspection/since.h"
#include "replay/io/json.h"

enum { GUIDS_KEPT = 16 };

static const char *const ITEM_NAMES[] = {"open", "new", "not-rechecked", "fixed"};
static const char *const CONDITION_NAMES[] = {"not-met", "not-known", "met"};

/* Spread over the fabric, so that some outlast any repair. */
static json_t *switch_guids_json(const Survey *survey)
{
    json_t *guids = json_array();
    unsigned step = survey->census.switches / GUIDS_KEPT + 1;
    unsigned met = 0;
    for (NodeId id = 0; id < survey->topology->node_count; id++) {
        const Node *node = &survey->topology->nodes[id];
        if (node->kind == NODE_SWITCH && node->guid && met++ % step == 0)
            json_array_append_new(guids, json_guid(node->guid));
    }
    return guids;
}

/* Terms that a re-inspection took from the earlier report are handed on to the next. */
static json_t *baseline_json(const Inspection *inspection)
{
    const Since *since = inspection->since;
    const Closing *closing = since_closing_package(inspection);
    json_t *rules = json_array();
    for (unsigned i = 0; i < length_of(closing->rules); i++)
        json_array_append_new(rules, json_text(g_array_index(closing->rules, const char *, i)));
    DesignFigure design = since_design_figure(since ? &since->earlier : NULL, inspection);
    json_t *job = design.gpus == 0 ? json_null()
                                   : json_pack("{si sf ss}", "gpus", design.gpus, "design_GBps",
                                               design.busbw_GBps, "design_origin",
                                               design.is_claim ? "claim" : "model");
    return json_pack("{s{so so} so so}", "closing", "fix", rules, "bandwidth_share",
                     json_figure(closing->bandwidth_share > 0 ? closing->bandwidth_share : NAN),
                     "largest_job", job, "switch_guids", switch_guids_json(inspection->survey));
}

static json_t *counts_json(const unsigned counts[ITEM_STATUSES])
{
    return json_pack("{si si si si}", "fixed", counts[ITEM_FIXED], "open", counts[ITEM_OPEN], "new",
                     counts[ITEM_NEW], "not_rechecked", counts[ITEM_NOT_RECHECKED]);
}

static json_t *tracked_json(const Tracked *tracked)
{
    json_t *items = json_array();
    ItemStatus worst = ITEM_FIXED;
    FOR_EACH (const TrackedItem, entry, tracked->items) {
        json_t *item = item_json(&entry->item);
        json_object_set_new(item, "status", json_string(ITEM_NAMES[entry->status]));
        json_object_set_new(item, "reason", json_text(entry->reason));
        json_array_append_new(items, item);
        worst = MIN(worst, entry->status);
    }
    unsigned counts[ITEM_STATUSES] = {0};
    tracked_count(tracked, counts);
    return json_pack("{so so ss so ss so so}", "id", json_string(tracked_label(tracked)), "rule",
                     json_text(tracked->rule), "severity", SEVERITY_NAMES[tracked->severity],
                     "summary", json_text(tracked->summary), "status",
                     ITEM_NAMES[worst == ITEM_NEW && !tracked->is_new ? ITEM_OPEN : worst],
                     "counts", counts_json(counts), "items", items);
}

static json_t *closing_json(const Since *since)
{
    static const char *const ORIGINS[] = {"site", "earlier", "high-findings"};
    json_t *conditions = json_array();
    FOR_EACH (const Condition, condition, since->conditions)
        json_array_append_new(conditions, json_pack("{ss so ss so}", "kind",
                                                    condition->rule ? "fix" : "bandwidth", "rule",
                                                    json_text(condition->rule), "status",
                                                    CONDITION_NAMES[condition->status], "reason",
                                                    json_text(condition->reason)));
    return json_pack("{ss ss so}", "status", CONDITION_NAMES[since->status], "origin",
                     ORIGINS[since->origin], "conditions", conditions);
}

void since_json(const Inspection *inspection, json_t *report)
{
    json_object_set_new(report, "baseline", baseline_json(inspection));
    const Since *since = inspection->since;
    if (!since)
        return;
    json_t *findings = json_array();
    unsigned counts[ITEM_STATUSES] = {0};
    FOR_EACH (Tracked, tracked, since->findings) {
        json_array_append_new(findings, tracked_json(tracked));
        tracked_count(tracked, counts);
    }
    const Baseline *earlier = &since->earlier;
    json_object_set_new(report, "since",
                        json_pack("{s{so so si si so} so so so so}", "earlier", "name",
                                  json_text(earlier->name), "taken", json_moment(earlier->taken),
                                  "total", earlier->total, "out_of", earlier->out_of, "rules",
                                  rules_json(earlier->rules_name, earlier->rules_sha256), "counts",
                                  counts_json(counts), "findings", findings, "closing",
                                  closing_json(since), "notes", json_texts(since->notes)));
}
