#include "cli/common/command.h"

#include "inspector/report/query.h"
#include "inspector/rules/rules.h"
#include "inspector/score/findings_table.h"
#include "inspector/sql/mistakes.h"
#include "models/base/error.h"
#include "models/base/words.h"

static gboolean csv;
static gboolean schema;

static const GOptionEntry OPTIONS[] = {
    {"csv", 0, 0, G_OPTION_ARG_NONE, &csv, "Print CSV", NULL},
    {"schema", 0, 0, G_OPTION_ARG_NONE, &schema, "Explain the tables and their columns", NULL},
    G_OPTION_ENTRY_NULL};

static Database *open_without_evidence(void)
{
    Database *database = database_open(NULL, SQL_FOR_QUERY);
    database_add_table(database, &TABLE_FINDINGS, NULL);
    return database;
}

static void explain(const Options *options, Output *output)
{
    g_autoptr(Database) database = open_without_evidence();
    if (options->json)
        output->json = schema_json(database);
    else
        schema_text(&output->page, database);
}

/* Before the evidence is read, which may take long. */
static bool check_sql(const char *sql, bool *needs_findings, GError **error)
{
    g_autoptr(Database) database = open_without_evidence();
    g_autoptr(GError) cause = NULL;
    g_autoptr(sqlite3_stmt) statement = database_prepare(database, sql, NULL, &cause);
    if (!statement && g_file_test(sql, G_FILE_TEST_EXISTS))
        return error_set(error, "the last argument must be the SQL, in quotes, and '%s' is a file",
                         sql);
    if (!statement)
        return error_set(error, "in the query, %s", cause->message);
    if (sqlite3_bind_parameter_count(statement) > 0)
        return error_set(error, "in the query, write each value in place of its parameter");
    FOR_EACH (const SqlRead, read, database_reads(database))
        *needs_findings |= view_table(read->view) == &TABLE_FINDINGS;
    /* Not an error, since the name may be one that the query has given to something else. */
    const char *mistake = mistake_in_values(database, sql, NULL, NULL);
    if (mistake)
        output_error(words_intern("warning: %s", mistake));
    return true;
}

static bool ask(const Options *options, const Source *source, const Rules *rules, const char *sql,
                bool needs_findings, Output *output, GError **error)
{
    if (!source->evidence->latest)
        return error_set(error, "there is no recording of a fabric among these files");
    g_autoptr(Inspection) inspection = needs_findings ? inspect(source->evidence, rules) : NULL;
    g_autoptr(Survey) survey = inspection ? NULL : survey_new(source->evidence, rules);
    if (!rules_ran_well(rules, error))
        return false;
    g_autoptr(Database) database = inspection ? inspection_open_database(inspection, true)
                                              : database_open(survey, SQL_FOR_QUERY);
    g_autoptr(sqlite3_stmt) statement = database_prepare(database, sql, NULL, error);
    if (statement && query_write(database, statement,
                                 options->json ? ROWS_AS_JSON
                                 : csv         ? ROWS_AS_CSV
                                               : ROWS_AS_TABLE,
                                 &output->page, error))
        return true;
    g_prefix_error(error, "the query failed: ");
    return false;
}

static int run(const Options *options, Output *output, GError **error)
{
    if (csv && (options->json || schema))
        return error_set(error, "--csv cannot go with %s", schema ? "--schema" : "--json");
    if (schema) {
        explain(options, output);
        return EXIT_DONE;
    }
    SourceRequest request = options->source;
    unsigned count = request.files.paths ? g_strv_length(request.files.paths) : 0;
    if (count == 0)
        return error_set(error, "give the sources and then the SQL; --schema explains the tables");
    const char *sql = request.files.paths[count - 1];
    g_autofree char **paths = g_memdup2(request.files.paths, count * sizeof *paths);
    paths[count - 1] = NULL;
    request.files.paths = count > 1 ? paths : NULL;
    bool needs_findings = false;
    if (!check_sql(sql, &needs_findings, error))
        return EXIT_BAD_INPUT;
    g_auto(MadAccess) mads = {0};
    g_autoptr(Rules) rules = mad_access_serve(&mads, &options->access, &request, error)
                                 ? rules_load(options->rules, error)
                                 : NULL;
    g_autoptr(Source) source = rules ? source_open(&request, error) : NULL;
    return source && ask(options, source, rules, sql, needs_findings, output, error)
               ? EXIT_DONE
               : EXIT_BAD_INPUT;
}

const Command COMMAND_QUERY = {
    .name = "query",
    .arguments = "SOURCE... SQL",
    .summary = "Ask the evidence a question in SQL",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_RULES | TAKES_JSON | TAKES_LIVE | TAKES_ACCESS,
    .own_options = OPTIONS,
    .run = run,
};
