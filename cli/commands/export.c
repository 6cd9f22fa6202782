#include "cli/common/command.h"

#include "cli/common/replacing.h"
#include "inspector/report/map/map.h"
#include "inspector/rules/rules.h"
#include "inspector/score/findings_table.h"
#include "inspector/sql/copy.h"
#include "models/base/error.h"
#include "replay/export.h"
#include "replay/formats/writers.h"
#include "scenarios/source/drill.h"

static gboolean with_database;

static const GOptionEntry OPTIONS[] = {{"database", 0, 0, G_OPTION_ARG_NONE, &with_database,
                                        "Also write the tables of `query`, as fabric.sqlite", NULL},
                                       G_OPTION_ENTRY_NULL};

static bool export_database(const Evidence *evidence, const Rules *rules, Export *export,
                            GError **error)
{
    static const char NAME[] = "fabric.sqlite";
    if (!evidence->latest) {
        export_leave_out(export, NAME, "there is no recording of a fabric");
        return true;
    }
    g_autoptr(Inspection) inspection = inspect(evidence, rules);
    g_autoptr(Database) database = inspection_open_database(inspection, !g_getenv(DRILL_VARIABLE));
    g_autoptr(GString) contents = g_string_new(NULL);
    return database_copy(database, contents, error) && export_add(export, NAME, contents, error);
}

/* Drawings show findings, which are the inspector's, so export_add_evidence cannot make them. */
static bool export_drawings(const Evidence *evidence, const Rules *rules, Export *export,
                            GError **error)
{
    static const struct {
        const char *name;
        void (*write)(GString *out, const Inspection *inspection);
    } DRAWINGS[] = {{"fabric.svg", map_write_svg},
                    {"fabric.dot", map_write_dot},
                    {"fabric.drawio", map_write_drawio}};
    bool in_drill = g_getenv(DRILL_VARIABLE) != NULL;
    if (in_drill || !evidence->latest || topology_census(evidence->latest->topology).links == 0) {
        export_leave_out(export, "the drawings",
                         in_drill ? "they would show the drill's answers" : "no link is known");
        return true;
    }
    g_autoptr(Inspection) inspection = inspect(evidence, rules);
    for (size_t i = 0; i < G_N_ELEMENTS(DRAWINGS); i++) {
        g_autoptr(GString) contents = g_string_new(NULL);
        DRAWINGS[i].write(contents, inspection);
        if (!export_add(export, DRAWINGS[i].name, contents, error))
            return false;
    }
    return true;
}

static bool export_blocks(const Evidence *evidence, const Rules *rules, Export *export,
                          GError **error)
{
    g_autoptr(Survey) survey = evidence->latest ? survey_new(evidence, rules) : NULL;
    if (!survey || !evidence_has_racks(survey->evidence))
        return true;
    g_autoptr(GString) contents = g_string_new(NULL);
    write_slurm_blocks(survey->layout, contents);
    if (contents->len == 0)
        export_leave_out(export, PROPOSED_BLOCKS, "nothing says which trays share a rack");
    return export_add(export, PROPOSED_BLOCKS, contents, error);
}

static int run(const Options *options, Output *output, GError **error)
{
    if (!options->output)
        return error_set(error, "name the folder to write, with -o");
    if (!output_spares_inputs(options, options->output, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Rules) rules = rules_load(options->rules, error);
    g_autoptr(Source) source = rules ? source_open(&options->source, error) : NULL;
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    g_autoptr(Export) export = source ? export_open(options->output, options->force, error) : NULL;
    if (!export || !export_add_evidence(export, source->evidence, error) ||
        !export_blocks(source->evidence, rules, export, error) ||
        !export_drawings(source->evidence, rules, export, error) ||
        (with_database && !export_database(source->evidence, rules, export, error)) ||
        !rules_ran_well(rules, error) || !export_publish(export, written, error))
        return EXIT_BAD_INPUT;
    FOR_EACH_POINTER (const char, path, written) {
        page_write(&output->page, INK_PLAIN, "%s", path);
        page_newline(&output->page);
    }
    output_print(output, error);
    /* Apart from the paths, which scripts read. */
    FOR_EACH_POINTER (const char, omission, export_omissions(export))
        g_printerr("%s\n", omission);
    return EXIT_DONE;
}

const Command COMMAND_EXPORT = {
    .name = "export",
    .arguments = "SOURCE... -o FOLDER",
    .summary = "Write a fabric and its papers in other tools' formats",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_RULES | TAKES_OUTPUT | TAKES_FORCE,
    .own_options = OPTIONS,
    .run = run,
};
