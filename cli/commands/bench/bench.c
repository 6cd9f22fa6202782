#include "cli/commands/bench/bench.h"

#include "replay/io/json.h"

void bench_output_json(const Bench *bench, json_t *result)
{
    bench->output->json =
        json_pack("{si so}", "schema", JSON_SCHEMA, "name", json_text(bench->title));
    json_object_update_new(bench->output->json, result);
}
