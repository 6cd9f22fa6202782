#include "scenarios/campaign/slurm.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "scenarios/campaign/journal.h"

#include <signal.h>

enum { MOST_IDLE_ROUNDS = 3, MOST_FAILED_POLLS = 5, FIRST_POLL_MS = 250, LAST_POLL_MS = 10000 };

static const int SIGNALS[] = {SIGINT, SIGTERM};
static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    interrupted = number;
}

/* What one of Slurm's commands prints. Interned; NULL if it fails. */
static const char *ask(const char *const *command, GError **error)
{
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err,
                      &status, &cause))
        error_set(error, "--slurm needs Slurm's commands: %s", cause->message);
    else if (status != 0)
        error_set(error, "%s failed: %s", command[0], g_strdelimit(g_strstrip(err), "\n", ' '));
    else
        return words_keep(g_strstrip(out));
    return NULL;
}

static const char *absolute(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return words_keep(whole);
}

/* By its name, a campaign that resumes finds the array that it left behind. */
static const char *job_name(const Campaign *campaign)
{
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, absolute(campaign->folder), -1);
    return words_intern("ibtwin-%.12s", hash);
}

static const char *task_command(const Campaign *campaign, const Slurm *slurm)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return words_intern(
        "exec %s campaign %s%s --runs %u%s -j %u --shrink 0 -o . --shard "
        "\"$SLURM_ARRAY_TASK_ID\"/%u",
        words_for_shell(program ? program : "ibtwin"), campaign_draw_options(campaign),
        /* A node that lacks the tools must fail, and not draw other paths. */
        campaign->draw.paths == ALL_PATHS
            ? words_intern(" --paths %s", campaign_paths_text(campaign))
            : "",
        campaign->runs,
        campaign->rules_path
            ? words_intern(" --rules %s", words_for_shell(absolute(campaign->rules_path)))
            : "",
        MAX(campaign->jobs, 1), slurm->shards);
}

/* The id of the job that Slurm's answer opens with. */
static const char *job_of(const char *answer)
{
    return words_intern("%.*s", (int)strspn(answer, "0123456789"), answer);
}

static bool submit(const Campaign *campaign, const Slurm *slurm, GError **error)
{
    g_autoptr(GString) tasks = g_string_new(NULL);
    unsigned count = 0;
    for (unsigned number = 1; number <= slurm->shards; number++)
        if (campaign_count(campaign, (Shard){number, slurm->shards}, false) > 0)
            g_string_append_printf(tasks, "%s%u", count++ ? "," : "--array=", number);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sbatch", "--output=" SLURM_LOG_PREFIX "%A_%a.log",
                            words_intern("--cpus-per-task=%u", MAX(campaign->jobs, 1)), NULL);
    if (slurm->options)
        g_strv_builder_addv(builder, (const char **)slurm->options);
    g_strv_builder_add_many(builder, "--parsable", tasks->str, "--job-name", job_name(campaign),
                            "--chdir", absolute(campaign->folder), "--wrap",
                            task_command(campaign, slurm), NULL);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    const char *answer = ask((const char *const *)command, error);
    if (answer)
        slurm->say(words_intern("Slurm job %s has %u of %s.", job_of(answer), count,
                                words_count(slurm->shards, "shard")));
    return answer != NULL;
}

static const char *list_queued(const Campaign *campaign, GError **error)
{
    return ask((const char *const[]){"squeue", "--noheader", "--all", "--me", "--format=%i",
                                     "--name", job_name(campaign), NULL},
               error);
}

/* Polls ever more rarely, which spares the controller during a long wait in its queue. */
static bool await_array(Campaign *campaign, GError **error)
{
    for (unsigned wait_ms = FIRST_POLL_MS, failed = 0; !interrupted;
         wait_ms = MIN(wait_ms + wait_ms / 8, LAST_POLL_MS)) {
        const char *queued = list_queued(campaign, failed + 1 == MOST_FAILED_POLLS ? error : NULL);
        failed = queued ? 0 : failed + 1;
        if (failed == MOST_FAILED_POLLS || !journal_read(campaign, error))
            return false;
        if (campaign->progress)
            campaign->progress(campaign_count(campaign, campaign->shard, true), campaign->runs);
        if (queued && !*queued)
            return true;
        g_poll(NULL, 0, (int)wait_ms); /* a sleep that a signal ends */
    }
    return false;
}

static bool run_arrays(Campaign *campaign, const Slurm *slurm, GError **error)
{
    const char *earlier = list_queued(campaign, NULL);
    if (earlier && *earlier)
        slurm->say(words_intern("Waiting for Slurm job %s, which an earlier command submitted.",
                                job_of(earlier)));
    if (!await_array(campaign, error))
        return false;
    unsigned left = campaign_count(campaign, campaign->shard, false);
    for (unsigned idle = 0; left > 0 && idle < MOST_IDLE_ROUNDS;) {
        if (!submit(campaign, slurm, error) || !await_array(campaign, error))
            return false;
        unsigned before = left;
        left = campaign_count(campaign, campaign->shard, false);
        idle = left == before ? idle + 1 : 0;
    }
    return left == 0 || error_at(error, campaign->folder, 0,
                                 "%s got no further in %d tries: see " SLURM_LOG_PREFIX
                                 "*.log there. The nodes must share this folder and the program",
                                 words_count(left, "run"), MOST_IDLE_ROUNDS);
}

/* By name, since Ctrl-C may have ended sbatch before it could tell the job's id. */
static void cancel(const Campaign *campaign, const Slurm *slurm)
{
    g_autoptr(GError) error = NULL;
    const char *const command[] = {"scancel", "--user",           g_get_user_name(),
                                   "--name",  job_name(campaign), NULL};
    slurm->say(ask(command, &error) ? "The Slurm job is cancelled. The same command resumes."
                                    : words_intern("The Slurm job called %s may still run: %s",
                                                   job_name(campaign), error_words(error)));
}

bool slurm_run(Campaign *campaign, const Slurm *slurm, GError **error)
{
    struct sigaction before[G_N_ELEMENTS(SIGNALS)];
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
        sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = note_interrupt}, &before[i]);
    bool done = run_arrays(campaign, slurm, error);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
        sigaction(SIGNALS[i], &before[i], NULL);
    if (interrupted) {
        cancel(campaign, slurm);
        signal(interrupted, SIG_DFL);
        raise(interrupted);
    }
    return done;
}
