#include "inspector/report/inspection/json_parts.h"

#include "inspector/score/phrases.h"
#include "replay/io/json.h"

#include <inttypes.h>

json_t *score_json(const Inspection *inspection, const Score *score)
{
    json_t *layers = json_array();
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const LayerScore *scored = &score->layers[layer];
        json_t *points =
            scored->result == RESULT_NOT_ASSESSED ? json_null() : json_integer(scored->score);
        json_array_append_new(layers,
                              json_pack("{ss so si ss so}", "id", LAYER_NAMES[layer], "score",
                                        points, "weight", inspection->survey->rules->weights[layer],
                                        "result", RESULT_NAMES[scored->result], "reason",
                                        json_text(phrase_layer(inspection, layer))));
    }
    return json_pack("{si si ss ss? so}", "total", score->total, "out_of", score->out_of, "result",
                     RESULT_NAMES[score->result], "reason", score->reason, "layers", layers);
}

json_t *item_json(const Item *item)
{
    json_t *ports = json_array();
    for (const Place *place = item->places; place < item->places + item->place_count; place++)
        json_array_append_new(ports,
                              json_pack("{so so so so}", "device", json_text(place->device), "guid",
                                        json_guid(place->guid), "port",
                                        place->port ? json_integer(place->port) : json_null(),
                                        "label", json_text(place->label)));
    return json_pack("{so so so sb so so so}", "subject", json_text(item->subject), "detail",
                     json_text(item->detail), "suspect", json_text(item->suspect), "inferred",
                     item->inferred, "value", json_figure(item->value), "limit",
                     json_figure(item->limit), "ports", ports);
}

void availability_json(json_t *benchmark, Availability availability, double busbw_GBps)
{
    json_object_update_new(benchmark,
                           json_pack("{so so sb}", "availability", json_figure(availability.share),
                                     "sustained_GBps", json_figure(availability.share * busbw_GBps),
                                     "availability_at_most", availability.at_most));
}

json_t *rules_json(const char *name, const char *sha256)
{
    return json_pack("{so so}", "name", json_text(name), "sha256", json_text(sha256));
}
