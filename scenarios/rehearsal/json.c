#include "replay/io/json.h"
#include "scenarios/rehearsal/report.h"

static json_t *remarks_json(const GArray *remarks, const char *key)
{
    json_t *array = json_array();
    FOR_EACH (const Remark, remark, remarks)
        json_array_append_new(
            array, json_pack("{ss so}", key, remark->kind, "text", json_text(remark->text)));
    return array;
}

static json_t *best_score_json(const BestScore *best)
{
    return json_pack("{ss si si so}", "result", RESULT_NAMES[best->score.result], "total",
                     best->score.total, "out_of", best->score.out_of, "unchecked",
                     json_texts(best->unchecked));
}

static json_t *missing_json(const GArray *missing)
{
    json_t *array = json_array();
    FOR_EACH (const MissingPaper, paper, missing)
        json_array_append_new(array,
                              json_pack("{ss ss so}", "paper", paper->key, "text", paper->name,
                                        "at_best", best_score_json(&paper->best)));
    return array;
}

static json_t *access_json(const GArray *list)
{
    json_t *array = json_array();
    FOR_EACH (const AccessNeed, need, list)
        json_array_append_new(array, json_pack("{ss so so}", "purpose", need->purpose, "needs",
                                               json_text(need->needs), "commands",
                                               json_texts(need->commands)));
    return array;
}

static json_t *queries_json(const Queries *queries)
{
    return json_pack("{sI sI sI sI sI si sf sf sf}", "total", (json_int_t)queries->total,
                     "discovery", (json_int_t)queries->discovery, "configuration",
                     (json_int_t)queries->configuration, "counters", (json_int_t)queries->counters,
                     "registers", (json_int_t)queries->registers, "per_s", USUAL_MAD_RATE,
                     "least_s", queries->least_s, "allow_s", queries->slow_s, "mlxlink_s",
                     (double)queries->link_ends * ASSUMED.mlxlink_s);
}

static json_t *soaks_json(const GArray *soaks)
{
    json_t *array = json_array();
    FOR_EACH (const Soak, soak, soaks)
        json_array_append_new(array,
                              json_pack("{ss si si ss sf sf}", "speed", speed_name(soak->speed),
                                        "width", soak->width, "links", soak->links, "claim",
                                        soak->claim, "ber", soak->ber, "soak_s", soak->soak_s));
    return array;
}

static json_t *window_json(const Window *window)
{
    json_t *runs = json_array();
    FOR_EACH (const WindowRun, run, window->planned)
        json_array_append_new(runs, json_pack("{ss si si sb so so so so}", "collective",
                                              COLLECTIVE_NAMES[run->collective], "gpus", run->gpus,
                                              "runs", run->runs, "each_unit", run->each_unit,
                                              "claimed_GBps", json_figure(run->claimed_GBps),
                                              "busbw_GBps", json_figure(run->busbw_GBps), "sweep_s",
                                              json_figure(run->sweep_s), "total_s",
                                              json_figure(run->total_s)));
    return json_pack("{sf so so so so so}", "allowed_s", window->allowed_s, "needed_s",
                     json_figure(window->needed_s), "at_half_bandwidth_s",
                     json_figure(window->degraded_s), "fits",
                     isnan(window->needed_s) ? json_null()
                                             : json_boolean(window->needed_s <= window->allowed_s),
                     "premise", json_text(window->premise), "benchmarks", runs);
}

static json_t *fabric_json(const Visit *visit)
{
    const Survey *survey = visit_survey(visit);
    return !survey ? json_null()
                   : json_pack("{ss si si si}", "from",
                               visit->given->papers.design ? "design" : "recording", "switches",
                               survey->census.switches, "adapters", survey->census.adapters,
                               "links", survey->census.links);
}

json_t *visit_json(const Visit *visit)
{
    json_t *assumed = json_pack("{sf sf sf sf sf}", "answer_s", ASSUMED.answer_s, "register_s",
                                ASSUMED.register_s, "mlxlink_s", ASSUMED.mlxlink_s, "launch_s",
                                ASSUMED.launch_s, "drain_s", ASSUMED.drain_s);
    return json_pack("{si so so so so so so so so so so so so}", "schema", JSON_SCHEMA, "title",
                     json_text(visit->title), "fabric", fabric_json(visit), "contradictions",
                     remarks_json(visit->contradictions, "kind"), "foreseen",
                     remarks_json(visit->foreseen, "rule"), "missing", missing_json(visit->missing),
                     "at_best", best_score_json(&visit->best), "access", access_json(visit->access),
                     "queries",
                     visit->inspection && !visit_is_ethernet(visit) ? queries_json(&visit->queries)
                                                                    : json_null(),
                     "soaks", soaks_json(visit->soaks), "window", window_json(&visit->window),
                     "assumed", assumed, "notes", json_texts(visit->notes));
}
