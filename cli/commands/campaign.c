#include "cli/common/command.h"

#include "cli/common/values.h"
#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/intake/sources.h"
#include "replay/io/file.h"
#include "replay/io/json.h"
#include "scenarios/campaign/journal.h"
#include "scenarios/campaign/slurm.h"
#include "scenarios/campaign/summary.h"

#include <stdio.h>
#include <unistd.h>

enum { NOT_GIVEN = INT_MIN, USUAL_RUNS = 1000, USUAL_SHRUNK = 5 };
enum { RUNS_PER_SHARD = 250, USUAL_MOST_SHARDS = 100, BAR_WIDTH = 30, REDRAW_US = 100000 };

static struct {
    gint64 seed;
    int runs, nodes, jobs, shrink, show, shards;
    char **on;
    char *paths;
    char *protocol;
    char *shard;
    char *rules;
    char *folder;
    gboolean slurm;
} given = {
    .seed = 1, .runs = USUAL_RUNS, .shrink = USUAL_SHRUNK, .show = NOT_GIVEN, .shards = NOT_GIVEN};

static const GOptionEntry OPTIONS[] = {
    {"runs", 0, 0, G_OPTION_ARG_INT, &given.runs, "How many scenarios to draw (1000)", "N"},
    {"seed", 0, 0, G_OPTION_ARG_INT64, &given.seed, "Which campaign (1)", "N"},
    {"nodes", 0, 0, G_OPTION_ARG_INT, &given.nodes,
     "Give every fabric this many nodes, instead of 2 to 24", "N"},
    {"on", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.on,
     "Plant the faults in a twin of this recorded fabric; may be repeated for its files", "SOURCE"},
    {"paths", 0, 0, G_OPTION_ARG_STRING, &given.paths,
     "Draw only these ways for evidence to come (mads,trace,kit,saved,ufm)", "LIST"},
    {"protocol", 0, 0, G_OPTION_ARG_STRING, &given.protocol,
     "Draw only infiniband or only ethernet fabrics", "NAME"},
    {"rules", 0, 0, G_OPTION_ARG_FILENAME, &given.rules,
     "Score by these rules instead of the shipped ones", "FILE"},
    {"jobs", 'j', 0, G_OPTION_ARG_INT, &given.jobs,
     "Runs at once (one on each processor; one in each Slurm task)", "N"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.folder,
     "The folder for the journal and shrunk scenarios (campaign-SEED)", "FOLDER"},
    {"shrink", 0, 0, G_OPTION_ARG_INT, &given.shrink, "Shrink this many sorts of failure (5)", "N"},
    {"show", 0, 0, G_OPTION_ARG_INT, &given.show, "Only print the scenario of one run", "RUN"},
    {"shard", 0, 0, G_OPTION_ARG_STRING, &given.shard,
     "Make only every Nth run from run I, and keep the journal", "I/N"},
    {"slurm", 0, 0, G_OPTION_ARG_NONE, &given.slurm, "Run as a Slurm job array", NULL},
    {"shards", 0, 0, G_OPTION_ARG_INT, &given.shards,
     "The array's tasks (one for 250 runs, up to 100)", "N"},
    G_OPTION_ENTRY_NULL};

static bool bar_is_drawn;

static void erase_bar(void)
{
    if (bar_is_drawn)
        fputs("\r\033[K", stderr);
    bar_is_drawn = false;
}

/* The time left goes by the pace of this process, and not of the one that it resumes. */
static void draw_bar(unsigned done, unsigned count)
{
    static gint64 first_us;
    static gint64 last_us;
    static unsigned first_done;
    gint64 now_us = g_get_monotonic_time();
    if (first_us == 0) {
        first_us = now_us;
        first_done = done;
    }
    if (now_us - last_us < REDRAW_US)
        return;
    last_us = now_us;
    g_autofree char *bar = g_strnfill((size_t)BAR_WIDTH * done / count, '#');
    fprintf(stderr, "\r[%-*s] %s of %s", BAR_WIDTH, bar, words_number(done),
            words_count(count, "run"));
    if (done > first_done)
        fprintf(stderr, ", %s left",
                span_words((now_us - first_us) / (done - first_done) * (count - done) /
                           G_USEC_PER_SEC));
    fputs("\033[K", stderr);
    bar_is_drawn = true;
}

static void say(const char *sentence)
{
    erase_bar();
    fprintf(stderr, "%s\n", sentence);
}

static bool read_shard(Shard *shard, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(given.shard ? given.shard : "1/1", "/", 2);
    guint64 number = 0;
    guint64 count = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &number, NULL))
        return error_set(
            error, "--shard takes I/N, such as 2/8, with I from 1 to N and N up to %s, not '%s'",
            words_number(MOST_SHARDS), given.shard);
    *shard = (Shard){number, count};
    return shard->number <= (unsigned)given.runs ||
           error_set(error, "with %s, shard %u of %u would be empty",
                     words_count(given.runs, "run"), shard->number, shard->count);
}

static bool read_paths(unsigned *paths, GError **error)
{
    g_auto(GStrv) names = g_strsplit_set(given.paths ? given.paths : "", ", ", -1);
    for (PathKind kind = 0; !given.paths && kind < PATH_KINDS; kind++)
        *paths |= (unsigned)path_can_run(kind) << kind;
    for (char **name = names; *name; name++) {
        int kind = words_index(*name, PATH_NAMES);
        if (kind < 0 && **name)
            return error_set(error, "--paths: unknown path '%s': %s", *name,
                             words_suggest(*name, PATH_NAMES));
        if (kind >= 0 && !path_can_run(kind))
            return error_set(error,
                             "--paths: '%s' takes the tools of the package infiniband-diags, "
                             "which are not installed",
                             *name);
        *paths |= kind < 0 ? 0 : 1U << kind;
    }
    return *paths || error_set(error, "--paths names no path");
}

/* Shrunk scenarios and Slurm's tasks are read from other folders, so the paths must be whole. A
 * journal is tied to what the files hold. */
static bool read_recorded(Campaign *campaign, GError **error)
{
    if (!given.on)
        return true;
    if (given.protocol)
        return error_set(error, "--protocol cannot go with --on: a recorded fabric has its own");
    if (given.nodes)
        return error_set(error, "--nodes cannot go with --on: a recorded fabric has its own size");
    g_autoptr(Evidence) recorded = evidence_new();
    if (!sources_read(&(SourcePaths){.paths = given.on}, recorded, error))
        return false;
    if (!recorded->latest && !recorded->papers.design)
        return error_at(error, given.on[0], 0,
                        "--on takes a recording of a fabric, or a cabling plan");
    const Snapshot *fabric = recorded->latest ? recorded->latest : recorded->papers.design;
    campaign->draw.only = topology_is_ethernet(fabric->topology) ? ON_ETHERNET : ON_INFINIBAND;
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const SourceFile, file, recorded->files)
        g_string_append(text, file->sha256 ? file->sha256 : "");
    g_autofree char *sha256 = sha256_hex(text->str, text->len);
    campaign->sources_sha256 = words_keep(sha256);
    g_string_truncate(text, 0);
    for (char **path = given.on; *path; path++) {
        g_autofree char *as_given = *path;
        *path = g_canonicalize_filename(as_given, NULL);
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", yaml_quote(*path));
    }
    campaign->sources = given.on;
    campaign->draw.recorded = words_intern("[%s]", text->str);
    return true;
}

/* After the paths and a recorded fabric have been read. */
static bool read_protocol(DrawSettings *draw, GError **error)
{
    int index = given.protocol ? words_index(given.protocol, CAMPAIGN_PROTOCOLS) : 0;
    if (index < 0)
        return error_set(error, "--protocol: unknown protocol '%s': %s", given.protocol,
                         words_suggest(given.protocol, CAMPAIGN_PROTOCOLS));
    draw->only = given.on ? draw->only : (Applies)index;
    return draw->only != ON_ETHERNET || draw->paths != 1U << PATH_UFM ||
           error_set(error, "--paths: an Ethernet fabric has no UFM");
}

static bool check_options(const Options *options, GError **error)
{
    if (options->source.files.paths)
        return error_set(
            error,
            "a campaign draws its own scenarios, and takes no '%s'; --on names a recorded fabric",
            options->source.files.paths[0]);
    if (given.slurm && given.shard)
        return error_set(error, "--slurm makes its own shards: give --shards N, and not --shard");
    if (!given.slurm && (options->after_dashes || given.shards != NOT_GIVEN))
        return error_set(error, "--shards, and sbatch's options after '--', go with --slurm");
    return option_is_within("--runs", given.runs, 1, MOST_RUNS, error) &&
           option_is_within("--seed", given.seed, 0, G_MAXINT64, error) &&
           (given.nodes == 0 ||
            option_is_within("--nodes", given.nodes, 2, MOST_CAMPAIGN_NODES, error)) &&
           (given.jobs == 0 || option_is_within("-j", given.jobs, 1, MOST_JOBS, error)) &&
           option_is_within("--shrink", given.shrink, 0, MOST_RUNS, error) &&
           (given.show == NOT_GIVEN ||
            option_is_within("--show", given.show, 1, MOST_RUNS, error)) &&
           (given.shards == NOT_GIVEN ||
            option_is_within("--shards", given.shards, 1, MOST_SHARDS, error));
}

static bool make_runs(Campaign *campaign, const Options *options, GError **error)
{
    unsigned done = campaign_count(campaign, campaign->shard, true);
    if (done > 0)
        say(words_intern("Resuming: the journals hold %s.", words_count(done, "run")));
    unsigned usual_shards =
        MIN((campaign->runs + RUNS_PER_SHARD - 1) / RUNS_PER_SHARD, USUAL_MOST_SHARDS);
    Slurm slurm = {given.shards == NOT_GIVEN ? usual_shards : (unsigned)given.shards,
                   options->after_dashes, say};
    bool ran = given.slurm ? slurm_run(campaign, &slurm, error) : campaign_run(campaign, error);
    erase_bar();
    return ran;
}

static int conclude(const Campaign *campaign, const Options *options, Output *output,
                    GError **error)
{
    g_autoptr(json_t) summary = summary_json(campaign);
    unsigned failed = json_count_at(summary, "failed_runs");
    if (failed > 0 && given.shrink > 0 && campaign->progress)
        say(words_intern("%s failed. Shrinking...", words_count(failed, "run")));
    if (!campaign_shrink(campaign, summary, given.shrink, error))
        return EXIT_BAD_INPUT;
    if (output_wants_doc(options) && !output_doc(options, summary_doc(campaign, summary), error))
        return EXIT_BAD_INPUT;
    if (options->json)
        output->json = json_incref(summary);
    else
        summary_text(&output->page, campaign, summary);
    if (output_print(output, error) && !given.shard)
        journal_discard(campaign);
    return failed ? EXIT_NOT_MET : EXIT_DONE;
}

static int run(const Options *options, Output *output, GError **error)
{
    Campaign campaign = {.draw = {given.seed, .nodes = given.nodes},
                         .runs = given.runs,

                         .rules_path = given.rules,
                         .folder = given.folder
                                       ? given.folder
                                       : words_intern("campaign-%" G_GINT64_FORMAT, given.seed),
                         .jobs = given.jobs,
                         .progress = isatty(STDERR_FILENO) ? draw_bar : NULL};
    Draft draft; /* a size that no preset has is refused here, and not in every run */
    if (!check_options(options, error) || !read_shard(&campaign.shard, error) ||
        !read_paths(&campaign.draw.paths, error) || !read_recorded(&campaign, error) ||
        !read_protocol(&campaign.draw, error) ||
        !draft_draw(&draft, &campaign.draw, MAX(given.show, 1), error))
        return EXIT_BAD_INPUT;
    if (given.show != NOT_GIVEN) {
        g_autofree char *text = draft_text(&draft, false);
        g_string_append_printf(output->page.out, "%sexpect:\n  ports: planted\n  promises: kept\n",
                               text);
        return EXIT_DONE;
    }
    g_autoptr(Rules) rules = rules_load(given.rules, error);
    campaign.rules = rules;
    int status = rules && journal_open(&campaign, error) && make_runs(&campaign, options, error)
                     ? conclude(&campaign, options, output, error)
                     : EXIT_BAD_INPUT;
    journal_close(&campaign);
    return status;
}

const Command COMMAND_CAMPAIGN = {
    .name = "campaign",
    .arguments = "[-- SBATCH-OPTION...]",
    .summary = "Plant random faults in random fabrics, and hold the inspector to them",
    .takes = TAKES_JSON | TAKES_PAGE,
    .own_options = OPTIONS,
    .run = run,
};
