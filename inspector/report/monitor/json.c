#include "replay/io/json.h"
#include "inspector/report/inspection/json_parts.h"
#include "inspector/report/monitor/monitor.h"

static json_t *date_json(Moment moment)
{
    return json_text(moment == MOMENT_UNKNOWN ? NULL : moment_date(moment));
}

static json_t *series_json(const GArray *series)
{
    static const char *const STATES[] = {"unknown", "within", "beyond"};
    json_t *points = json_array();
    FOR_EACH (const MetricPoint, point, series)
        json_array_append_new(points,
                              json_pack("{so so so ss}", "time", json_moment(point->taken), "value",
                                        json_figure(point->value), "limit",
                                        json_figure(point->limit), "state", STATES[point->state]));
    return points;
}

static json_t *gaps_json(const GArray *gaps)
{
    json_t *list = json_array();
    FOR_EACH (const CovenantGap, gap, gaps)
        json_array_append_new(list,
                              json_pack("{so so so}", "from", json_moment(gap->from), "to",
                                        json_moment(gap->to), "reason", json_text(gap->reason)));
    return list;
}

static json_t *episodes_json(const Covenant *covenant, EpisodeKind kind)
{
    json_t *list = json_array();
    FOR_EACH_POINTER (const Episode, episode, covenant->episodes) {
        if (episode->kind != kind)
            continue;
        json_array_append_new(
            list, json_pack("{so so so so so so so so so}", "first_seen",
                            date_json(episode->first_seen), "started", date_json(episode->started),
                            kind == EPISODE_PENDING ? "would_trip" : "tripped",
                            date_json(episode->tripped), "action",
                            json_text(kind == EPISODE_BREACH ? covenant->action : NULL), "due",
                            date_json(episode->due), "ended", date_json(episode->ended), "ending",
                            json_text(episode->ending), "summary", json_text(episode->summary),
                            "evidence", json_texts(episode->evidence)));
    }
    return list;
}

static json_t *covenant_json(const Covenant *covenant)
{
    return json_pack("{ss ss ss ss ss ss ss so so so so so so so}", "id", covenant->name, "title",
                     covenant->title, "trigger", covenant->trigger, "action", covenant->action,
                     "status", COVENANT_STATUS_NAMES[covenant->status], "unit", covenant->unit,
                     "limit_is", covenant->is_floor ? "least" : "most", "next_due",
                     date_json(covenant->next_due), "breaches",
                     episodes_json(covenant, EPISODE_BREACH), "unproven",
                     episodes_json(covenant, EPISODE_UNPROVEN), "pending",
                     episodes_json(covenant, EPISODE_PENDING), "mended",
                     episodes_json(covenant, EPISODE_REPAIRED), "gaps", gaps_json(covenant->gaps),
                     "series", series_json(covenant->series));
}

static json_t *bandwidth_json(const Monitoring *monitoring)
{
    json_t *warnings = json_array();
    FOR_EACH (const BandwidthWarning, warning, monitoring->warnings)
        json_array_append_new(warnings, json_pack("{so so so so}", "from", date_json(warning->from),
                                                  "to", date_json(warning->to), "lowest_share",
                                                  json_figure(warning->lowest_share), "limit",
                                                  json_text(warning->limit)));
    DesignFigure design = monitoring->design;
    return json_pack("{ss si so sb so so}", "origin", "model", "gpus", design.gpus, "design_GBps",
                     json_figure(design.busbw_GBps), "design_is_claim", design.is_claim, "warnings",
                     warnings, "series", series_json(monitoring->modelled));
}

json_t *monitor_json(const Monitoring *monitoring, const char *title)
{
    json_t *covenants = json_array();
    for (CovenantId id = 0; id < COVENANT_COUNT; id++)
        json_array_append_new(covenants, covenant_json(&monitoring->covenants[id]));
    return json_pack(
        "{si so so s{sb so so si} si so so so}", "schema", JSON_SCHEMA, "title", json_text(title),
        "rules", rules_json(monitoring->rules->name, monitoring->rules->sha256), "evidence",
        "simulated", monitoring->simulated, "from", json_moment(monitoring->from), "to",
        json_moment(monitoring->to), "snapshots", monitoring->snapshots, "breaches",
        monitoring_count(monitoring, EPISODE_BREACH), "covenants", covenants, "bandwidth",
        bandwidth_json(monitoring), "notes", json_texts(monitoring->notes));
}
