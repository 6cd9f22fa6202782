#include "cli/common/command.h"

#include "cli/common/replacing.h"
#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "replay/io/json.h"
#include "replay/io/scan.h"
#include "scenarios/rehearsal/kit.h"
#include "scenarios/rehearsal/prepare.h"
#include "scenarios/rehearsal/report.h"

enum { USUAL_WINDOW_S = 6 * HOUR_S };

static char *window;
static char *date;
static char **bers;
static char *kit_folder;

static const GOptionEntry OPTIONS[] = {
    {"window", 0, 0, G_OPTION_ARG_STRING, &window, "The maintenance window; 6h by default",
     "DURATION"},
    {"date", 0, 0, G_OPTION_ARG_STRING, &date,
     "The day of the visit, on which the papers' ages are judged", "DATE"},
    {"ber", 0, 0, G_OPTION_ARG_STRING_ARRAY, &bers,
     "A promised error ratio to find the soak for; may be repeated", "RATIO"},
    {"kit", 0, 0, G_OPTION_ARG_FILENAME, &kit_folder,
     "Write a script that collects with the site's own tools", "FOLDER"},
    G_OPTION_ENTRY_NULL};

static bool read_options(VisitRequest *request, GArray *ratios, GError **error)
{
    request->window_s = window ? parse_duration_s(window) : USUAL_WINDOW_S;
    if (!(request->window_s > 0 && request->window_s <= YEAR_S))
        return error_set(
            error, "--window cannot be '%s': write a time such as 6h or 90m, up to a year", window);
    request->date = date ? parse_moment(date) : MOMENT_UNKNOWN;
    if (date && request->date == MOMENT_UNKNOWN)
        return error_set(error, "--date cannot be '%s': write a day such as 2026-10-08", date);
    for (char **text = bers; text && *text; text++) {
        double ber = parse_real(*text);
        if (!(ber >= 1e-24 && ber < 1))
            return error_set(
                error, "--ber cannot be '%s': write a ratio such as 1e-15, from 1e-24 to under 1",
                *text);
        g_array_append_val(ratios, ber);
    }
    return true;
}

static int run(const Options *options, Output *output, GError **error)
{
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(Rules) rules = rules_load(options->rules, error);
    VisitRequest request = {.source = options->source, .rules = rules, .bers = ratios};
    g_autoptr(Visit) visit =
        rules && read_options(&request, ratios, error) ? visit_schedule(&request, error) : NULL;
    if (visit && !rules_ran_well(rules, error))
        return EXIT_BAD_INPUT;
    g_autofree char *script = kit_folder ? g_build_filename(kit_folder, KIT_SCRIPT, NULL) : NULL;
    const char *kit = visit && script && output_may_write(options, script, OUTPUT_KIT, error)
                          ? kit_write(visit, kit_folder, error)
                          : NULL;
    if (!visit || (kit_folder && !kit))
        return EXIT_BAD_INPUT;
    if (options->json) {
        output->json = visit_json(visit);
        json_object_set_new(output->json, "kit", json_text(kit));

        return EXIT_DONE;
    }
    visit_text(&output->page, visit, options->all);
    if (kit) {
        page_heading(&output->page, "Kit");
        page_paragraph(&output->page, 2, INK_PLAIN, "Wrote %s. Its first lines say how to run it.",
                       kit);
    }

    return EXIT_DONE;
}

const Command COMMAND_REHEARSE = {
    .name = "rehearse",
    .arguments = "SOURCE...",
    .summary = "Plan the inspection day from the borrower's papers",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_RULES | TAKES_JSON | TAKES_FORCE,
    .own_options = OPTIONS,
    .run = run,
};
