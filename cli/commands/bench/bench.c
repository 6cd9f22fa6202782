#include "cli/commands/bench/bench.h"

#include "replay/io/json.h"

bool bench_print_json(const Bench *bench, json_t *result, GError **error)
{
    g_autoptr(json_t) report =
        json_pack("{si so}", "schema", JSON_SCHEMA, "name", json_text(bench->title));
    json_object_update_new(report, result);
    return output_json(report, error);
}
