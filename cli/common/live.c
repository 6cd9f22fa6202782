#include "cli/common/live.h"

#include "replay/io/json.h"

void live_report(const Options *options, const char *before, Moment now, Output *output)
{
    output->done = "done";
    if (options->json)
        output->json = json_pack("{si so}", "schema", JSON_SCHEMA, "now", json_moment(now));
    else
        page_paragraph(&output->page, 0, INK_PLAIN, "%sThe twin's time is %s.", before,
                       moment_format(now, "%F %T UTC"));
}
