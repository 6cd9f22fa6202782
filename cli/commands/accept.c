#include "cli/common/command.h"

#include "cli/common/replacing.h"
#include "inspector/gates/judge.h"
#include "inspector/report/accept.h"
#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/routing/pairs.h"
#include "replay/io/json.h"
#include "replay/io/table.h"
#include "replay/trace/trace.h"
#include "scenarios/commissioning/commissioning.h"

static char *gate_name;
static char *punch_list_path;
static char *pairs_path;
static gboolean strict = TRUE;

static const GOptionEntry OPTIONS[] = {
    {"gate", 0, 0, G_OPTION_ARG_STRING, &gate_name,
     "Judge one gate alone: physical, topology, point-to-point, congestion, nvlink, timing or "
     "units",
     "NAME"},
    {"punch-list", 0, 0, G_OPTION_ARG_FILENAME, &punch_list_path,
     "Write the defects for a technician", "CSV"},
    {"pairs", 0, 0, G_OPTION_ARG_FILENAME, &pairs_path,
     "Write the perftest pairs that cover every link", "CSV"},
    {"strict", 0, 0, G_OPTION_ARG_NONE, &strict, "Exit 1 unless every gate passes: the default",
     NULL},
    {"no-strict", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &strict,
     "Exit 0 on gates that were not assessed", NULL},
    G_OPTION_ENTRY_NULL};

static bool write_pairs(const Acceptance *acceptance, GError **error)
{
    const Survey *survey = acceptance->inspection ? acceptance->inspection->survey : NULL;
    g_autoptr(Tables) tables = survey ? tables_recorded(survey->snapshot) : NULL;
    if (!tables && !(survey && topology_is_ethernet(survey->topology)))
        return error_set(error, "--pairs needs the topology and every switch's forwarding table, "
                                "as dump_fts prints them");
    g_autoptr(GArray) pairs = pairs_plan(survey->snapshot, survey->layout, tables);
    g_autoptr(GString) sheet = g_string_new(NULL);
    CSV_APPEND(sheet, "round", "client", "client_device", "client_port", "server", "server_device",
               "server_port");
    FOR_EACH (const Pair, pair, pairs) {
        const Topology *topology = survey->topology;
        const NodeName *from = &topology_owner(topology, pair->from)->name;
        const NodeName *to = &topology_owner(topology, pair->to)->name;
        CSV_APPEND(sheet, words_intern("%u", pair->round), from->host, from->device,
                   words_intern("%u", topology->ports[pair->from].number), to->host, to->device,
                   words_intern("%u", topology->ports[pair->to].number));
    }
    return file_write(pairs_path, sheet, error);
}

static bool save_baseline(const Options *options, const Acceptance *acceptance, Evidence *evidence,
                          GError **error)
{
    if (acceptance->logbook->len == 0)
        return error_set(error, "there is no snapshot of the fabric to keep as a baseline");
    g_autoptr(TraceWriter) writer = output_open_trace(options, options->output, error);
    for (unsigned i = 0; writer && i < acceptance->logbook->len; i++)
        trace_writer_add(acceptance->logbook->pdata[i], writer);
    evidence_note(evidence,
                  "The baseline was saved at commissioning, when the fabric was judged %s%s.",
                  acceptance_verdict(acceptance), gate_name ? " on one gate alone" : "");
    return writer && trace_writer_finish(writer, evidence, error);
}

static bool deliver(const Options *options, const Source *source, const Acceptance *acceptance,
                    Output *output, GError **error)
{
    g_autoptr(GString) sheet = g_string_new(NULL);
    acceptance_punch_list(acceptance, sheet);
    if ((punch_list_path && !file_write(punch_list_path, sheet, error)) ||
        (pairs_path && !write_pairs(acceptance, error)) ||
        (options->output && !save_baseline(options, acceptance, source->evidence, error)))
        return false;
    const char *title =
        gate_name ? words_intern("%s, on one gate alone", source->title) : source->title;
    if (output_wants_doc(options) &&
        !output_doc(options, acceptance_doc(acceptance, title, options->all), error))
        return false;
    if (options->json) {
        output->json = acceptance_json(acceptance, title);
        return true;
    }
    acceptance_text(&output->page, acceptance, title, options->all);
    if (options->output)
        page_paragraph(&output->page, 0, INK_PLAIN, "The baseline is in %s.", options->output);
    else if (acceptance->inspection)
        page_paragraph(&output->page, 0, INK_DIM,
                       "-o TRACE saves the fabric as commissioned, for 'diff' and 'monitor'.");
    return true;
}

static int run(const Options *options, Output *output, GError **error)
{
    int only = gate_name ? words_index(gate_name, GATE_NAMES) : GATE_COUNT;
    if (only < 0)
        return error_set(error, "there is no gate '%s': %s", gate_name,
                         words_suggest(gate_name, GATE_NAMES));
    if (!output_may_write(options, punch_list_path, OUTPUT_DEFECTS, error) ||
        !output_may_write(options, pairs_path, OUTPUT_PAIRS, error) ||
        !output_spares_inputs(options, options->output, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Rules) rules = rules_load(options->rules, error);
    g_autoptr(GPtrArray) logbook = logbook_new();
    g_autoptr(Source) source =
        rules ? commissioning_open(&options->source, rules, logbook, error) : NULL;
    if (!source)
        return EXIT_BAD_INPUT;
    g_autoptr(Acceptance) acceptance = acceptance_judge(source->evidence, logbook, rules, only);
    if (!rules_ran_well(rules, error))
        return EXIT_BAD_INPUT;
    deliver(options, source, acceptance, output, error);
    return acceptance_status(acceptance) >= (strict ? STATUS_NOT_ASSESSED : STATUS_BLOCKED)
               ? EXIT_NOT_MET
               : EXIT_DONE;
}

const Command COMMAND_ACCEPT = {
    .name = "accept",
    .arguments = "SOURCE...",
    .summary = "Judge the commissioning gates, and save the baseline",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_RULES | TAKES_JSON | TAKES_PAGE | TAKES_OUTPUT,
    .own_options = OPTIONS,
    .run = run,
};
