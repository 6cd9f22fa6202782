#include "cli/common/live.h"

#include "replay/io/json.h"

static bool print_time(const Options *options, const char *before, Moment now, GError **error)
{
    if (options->json) {
        g_autoptr(json_t) report =
            json_pack("{si so}", "schema", JSON_SCHEMA, "now", json_moment(now));
        return output_json(report, error);
    }
    Page page = output_start();
    page_paragraph(&page, 0, INK_PLAIN, "%sThe twin's time is %s.", before,
                   moment_format(now, "%F %T UTC"));
    return output_page(&page, error);
}

int live_conclude(const Options *options, const char *before, Moment now, GError **error)
{
    return output_after_work(print_time(options, before, now, error), error) ? EXIT_DONE
                                                                             : EXIT_BAD_INPUT;
}
