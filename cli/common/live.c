#include "cli/common/live.h"

#include "models/base/error.h"
#include "models/nccl/timeline.h"
#include "replay/io/json.h"
#include "scenarios/scenario/json_fields.h"

int live_report(const Options *options, const char *before, json_t *reply, Output *output)
{
    if (!reply)
        return EXIT_BAD_INPUT;
    output->done = "done";
    Moment now = json_integer_value(json_object_get(reply, "now"));
    json_t *jobs = json_object_get(reply, "jobs");
    if (options->json) {
        output->json =
            json_pack("{si so sO}", "schema", JSON_SCHEMA, "now", json_moment(now), "jobs", jobs);
        return EXIT_DONE;
    }
    page_paragraph(&output->page, 0, INK_PLAIN, "%sThe twin's time is %s.", before,
                   moment_format(now, "%F %T UTC"));
    FOR_EACH_JSON (job, jobs)
        if (!g_str_equal(json_text_at(job, "state"), PHASE_NAMES[PHASE_RUNNING]) &&
            !g_str_equal(json_text_at(job, "state"), PHASE_NAMES[PHASE_ENDED]))
            page_paragraph(&output->page, 0, INK_WARN, "The job '%s' is %s: %s.",
                           json_text_at(job, "name"), json_text_at(job, "state"),
                           json_text_at(job, "limit"));
    return EXIT_DONE;
}

bool live_speed_is_valid(double speed, GError **error)
{
    enum { FASTEST = 1000000 };
    return (speed >= 0 && speed <= FASTEST) ||
           error_set(error, "--speed must be from 0 to %d", FASTEST);
}
