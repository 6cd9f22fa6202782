#include "inspector/report/inspection/json.h"

#include "inspector/findings/summary.h"
#include "inspector/report/inspection/incidents.h"
#include "inspector/report/inspection/json_parts.h"
#include "inspector/report/inspection/measured.h"
#include "inspector/report/inspection/since.h"
#include "inspector/score/phrases.h"
#include "replay/io/json.h"

#include <inttypes.h>

static json_t *fabric_json(const Survey *survey)
{
    const Layout *layout = survey->layout;
    json_t *fabric =
        json_pack("{si si si sb}", "switches", survey->census.switches, "adapters",
                  survey->census.adapters, "links", survey->census.links, "whole", survey->whole);
    json_object_set_new(fabric, "oversubscription",
                        json_figure(survey->whole ? survey->oversubscription.overall : NAN));
    json_object_set_new(fabric, "bisection_Tbps", json_figure(survey->bisection.Tbps));
    json_object_set_new(fabric, "bisection_halving", json_text(survey->bisection.halving));
    if (survey->whole)
        json_object_update_new(fabric, json_pack("{si si si sb}", "tiers", layout->tiers, "units",
                                                 layout->units, "rails", layout->rails,
                                                 "rail_optimized", layout->rail_optimized));
    return fabric;
}

static json_t *finding_json(const Finding *finding)
{
    const Rule *rule = finding->rule;
    json_t *items = json_array();
    FOR_EACH (const Item, item, finding->items)
        json_array_append_new(items, item_json(item));
    return json_pack("{ss ss ss ss si si sb so so so so so}", "id", finding_label(finding), "rule",
                     rule->check->id, "layer", LAYER_NAMES[rule->layer], "severity",
                     SEVERITY_NAMES[finding_severity(finding)], "count", finding->items->len,
                     "points", finding->points, "inferred", finding_is_inferred(finding), "summary",
                     json_text(finding_summary(finding)), "why", json_text(rule->why), "fix",
                     json_text(rule->fix), "notes", json_texts(finding->notes), "items", items);
}

static json_t *check_json(const Finding *finding)
{
    static const char *const COVERAGE_NAMES[] = {"full", "partial", "none"};
    json_t *unverified = json_array();
    for (unsigned i = 0; finding->coverage != COVERAGE_NONE && i < finding->gaps->len; i++) {
        const Gap *gap = finding_gap_at(finding, i);
        json_array_append_new(unverified, json_pack("{so ss}", "subject", json_text(gap_label(gap)),
                                                    "reason", gap->reason));
    }
    return json_pack("{ss ss sb ss sI so so so}", "rule", finding->rule->check->id, "layer",
                     LAYER_NAMES[finding->rule->layer], "required", finding->rule->required,
                     "coverage", COVERAGE_NAMES[finding->coverage], "population",
                     (json_int_t)finding->population, "shortfall",
                     json_text(phrase_shortfall(finding)), "notes", json_texts(finding->notes),
                     "unverified", unverified);
}

static json_t *ruling_json(const Ruling *ruling)
{
    json_t *items = json_array();
    FOR_EACH (const SetAside, aside, ruling->items) {
        json_t *item = item_json(&aside->item);
        json_object_set_new(item, "rule", json_string(aside->rule->check->id));
        json_array_append_new(items, item);
    }
    const Waiver *waiver = ruling->waiver;
    json_t *object =
        waiver ? json_pack("{ss ss ss? ss ss ss}", "kind", "waiver", "rule", waiver->rule,
                           "subject", waiver->subject, "reason", waiver->reason, "author",
                           waiver->author, "expires", moment_date(waiver->expires))
               : json_pack("{ss ss ss}", "kind", "exclusion", "devices", ruling->exclusion->devices,
                           "reason", ruling->exclusion->reason);
    json_object_update_new(object,
                           json_pack("{sb so so}", "applied", !ruling->void_because, "summary",
                                     json_text(phrase_ruling(ruling)), "items", items));
    return object;
}

static json_t *judgement_json(const Inspection *inspection)
{
    const Score *without = &inspection->unjudged_score;
    json_t *rulings = json_array();
    FOR_EACH (Ruling, ruling, inspection->judgement.rulings)
        json_array_append_new(rulings, ruling_json(ruling));
    return json_pack("{s{si si ss} so}", "score_without", "total", without->total, "out_of",
                     without->out_of, "result", RESULT_NAMES[without->result], "rulings", rulings);
}

static json_t *files_json(const GArray *files)
{
    json_t *array = json_array();
    FOR_EACH (const SourceFile, file, files) {
        json_t *counts = json_object();
        for (unsigned c = 0; c < file->count_count; c++)
            json_object_set_new(counts, file->counts[c].name,
                                json_integer((json_int_t)file->counts[c].value));
        json_array_append_new(
            array, json_pack("{so so so so so sI so}", "path", json_text(file->path), "format",
                             json_text(file->format), "date", json_moment(file->dated), "sha256",
                             json_text(file->sha256), "skipped", json_text(file->skipped),
                             "lines_not_understood",
                             json_integer_value(json_object_get(counts, "lines_not_understood")),
                             "counts", counts));
    }
    return array;
}

static json_t *design_json(const Comparison *comparison)
{
    if (!comparison)
        return json_null();
    return json_pack("{si si si}", "planned", comparison->planned_cables, "in_place",
                     comparison->present_cables, "not_covered", comparison->uncovered_cables);
}

static json_t *claims_json(const GArray *claims)
{
    json_t *array = json_array();
    FOR_EACH (const Claim, claim, claims)
        json_array_append_new(array, json_pack("{ss ss so so ss? ss?}", "claim", claim->key,
                                               "status", CLAIM_STATUS_NAMES[claim->status],
                                               "claimed", json_figure(claim->claimed_value),
                                               "found", json_figure(claim->found_value), "detail",
                                               claim->found, "remark", claim->remark));
    return array;
}

static json_t *map_findings(const GPtrArray *findings, json_t *(*convert)(const Finding *))
{
    json_t *array = json_array();
    FOR_EACH_POINTER (const Finding, finding, findings)
        json_array_append_new(array, convert(finding));
    return array;
}

static json_t *gpus_json(const Benchmarks *benchmarks)
{
    if (!benchmarks->assumed)
        return json_null();
    return json_pack("{si si si ss}", "available_hosts", benchmarks->available_hosts, "per_host",
                     benchmarks->gpus_per_host, "available",
                     benchmarks->available_hosts * benchmarks->gpus_per_host, "origin",
                     benchmarks->gpus_declared ? "declared" : "assumed");
}

static json_t *benchmarks_json(const Inspection *inspection)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < inspection_benchmark_count(inspection); i++) {
        const Benchmark *run = inspection_benchmark_at(inspection, i);
        json_t *entry = json_pack(
            "{ss si sI so so ss ss ss si so so so so}", "collective", "all_reduce", "gpus",
            run->gpus, "bytes", (json_int_t)BENCHMARK_BYTES, "busbw_GBps",
            json_figure(run->model.busbw_GBps), "design_GBps", json_figure(run->design_GBps),
            "design_origin", run->design_is_claim ? "claim" : "model", "origin", "model",
            "algorithm", run->model.algorithm, "channels", run->model.channels, "limit",
            json_text(run->model.limit), "premise", json_text(inspection->benchmarks.premise),
            "assumed", json_texts(inspection->benchmarks.assumed), "hosts_left_out",
            json_texts(inspection->benchmarks.left_out));
        availability_json(entry, run->availability, run->model.busbw_GBps);
        if (run->alltoall_design_GBps > 0)
            json_object_set_new(entry, "alltoall",
                                json_pack("{so so so}", "busbw_GBps",
                                          json_figure(run->alltoall.busbw_GBps), "design_GBps",
                                          json_figure(run->alltoall_design_GBps), "limit",
                                          json_text(run->alltoall.limit)));
        json_array_append_new(array, entry);
    }
    measured_json(inspection->measured, array);
    return array;
}

json_t *report_json(const Inspection *inspection, const char *title)
{
    const Survey *survey = inspection->survey;
    const Evidence *evidence = survey->evidence;
    json_t *report = json_pack("{si so}", "schema", JSON_SCHEMA, "name", json_text(title));
    json_object_set_new(report, "evidence",
                        json_pack("{sb so si}", "simulated", evidence->simulated, "taken",
                                  json_moment(evidence->latest->taken), "snapshots",
                                  evidence->snapshot_count));
    json_object_set_new(report, "rules", rules_json(survey->rules->name, survey->rules->sha256));
    json_object_set_new(report, "scope",
                        inspection->scope ? json_texts(inspection->scope->names) : json_null());
    json_object_set_new(report, "fabric", fabric_json(survey));
    json_object_set_new(report, "gpus", gpus_json(&inspection->benchmarks));
    json_object_set_new(report, "score", score_json(inspection, &inspection->score));
    json_object_set_new(report, "findings", map_findings(inspection->findings, finding_json));
    json_object_set_new(report, "incidents", incidents_json(evidence));
    json_object_set_new(report, "claims", claims_json(inspection->claims));
    json_object_set_new(report, "benchmarks", benchmarks_json(inspection));
    json_object_set_new(report, "checks", map_findings(inspection->checked, check_json));
    json_object_set_new(report, "unverified",
                        json_pack("{so so}", "devices", json_texts(inspection->unverified.devices),
                                  "ports", json_texts(inspection->unverified.ports)));
    json_object_set_new(report, "design", design_json(survey->comparison));
    json_object_set_new(report, "judgement", judgement_json(inspection));
    since_json(inspection, report);
    json_object_set_new(report, "files", files_json(evidence->files));
    json_object_set_new(report, "notes", json_texts(inspection->notes));
    return report;
}
