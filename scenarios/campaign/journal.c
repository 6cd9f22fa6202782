#include "scenarios/campaign/journal.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "replay/io/new_file.h"
#include "scenarios/campaign/run.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define JOURNAL_NAME "^journal-[0-9]+-of-[0-9]+\\.jsonl$"
#define SLURM_LOG_NAME "^" SLURM_LOG_PREFIX "[0-9]+_[0-9]+\\.log$"

/* The paths of the folder's files whose names match, in order. */
static GPtrArray *files_named(const Campaign *campaign, const char *pattern)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(campaign->folder, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));)
        if (g_regex_match_simple(pattern, name, G_REGEX_RAW, 0))
            g_ptr_array_add(paths, g_build_filename(campaign->folder, name, NULL));
    g_ptr_array_sort(paths, words_compare_indirect);
    return paths;
}

static bool check_settings(const Campaign *campaign, const char *path, const json_t *theirs,
                           GError **error)
{
    if (!json_object_get(theirs, "build"))
        return error_at(error, path, 1, "this is no campaign's journal");
    const char *key = NULL;
    json_t *ours = NULL;
    json_object_foreach (campaign->settings, key, ours) {
        json_t *value = json_object_get(theirs, key);
        if (!json_equal(value, ours))
            return error_at(error, path, 1,
                            "this unfinished campaign has %s: finish it as it began, delete its "
                            "journals, or name another folder with -o",
                            json_is_integer(value) ? words_intern("--%s %" JSON_INTEGER_FORMAT, key,
                                                                  json_integer_value(value))
                            : g_str_equal(key, "rules")    ? "other rules"
                            : g_str_equal(key, "paths")    ? "other paths"
                            : g_str_equal(key, "protocol") ? "another protocol"
                            : g_str_equal(key, "on")       ? "another fabric"
                                                           : "another build of ibtwin");
    }
    return true;
}

/* A line that a kill cut short, or that is damaged, costs only its run, which is made again. */
static void take_outcome(Campaign *campaign, const char *line, size_t length)
{
    g_autoptr(json_t) outcome = json_loadb(line, length, 0, NULL);
    json_int_t run = json_integer_value(json_object_get(outcome, "run"));
    if (run >= 1 && run <= campaign->runs && !campaign->outcomes[run] && run_is_outcome(outcome))
        campaign->outcomes[run] = g_strndup(line, length);
}

static bool read_journal(Campaign *campaign, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = file_read(path, error);
    if (!bytes)
        return false;
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    for (const char *line = text, *end = NULL;
         size > 0 && (end = memchr(line, '\n', size - (line - text))); line = end + 1) {
        if (line > text) {
            take_outcome(campaign, line, end - line);
            continue;
        }
        g_autoptr(json_t) settings = json_loadb(line, end - line, 0, NULL);
        if (!check_settings(campaign, path, settings, error))
            return false;
    }
    return true;
}

bool journal_read(Campaign *campaign, GError **error)
{
    g_autoptr(GPtrArray) paths = files_named(campaign, JOURNAL_NAME);
    FOR_EACH_POINTER (const char, path, paths)
        if (!read_journal(campaign, path, error))
            return false;
    return true;
}

bool journal_open(Campaign *campaign, GError **error)
{
    campaign->outcomes = g_new0(char *, campaign->runs + 1);
    /* An inspector that was repaired halfway must not inherit the old one's outcomes. */
    g_autoptr(GBytes) program = file_read("/proc/self/exe", error);
    if (!program)
        return false;
    g_autofree char *build = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, program);
    campaign->settings = json_pack(
        "{sI si si ss ss ss ss ss}", "seed", (json_int_t)campaign->draw.seed, "runs",
        campaign->runs, "nodes", campaign->draw.nodes, "paths", campaign_paths_text(campaign), "on",
        campaign->sources_sha256 ? campaign->sources_sha256 : "", "protocol",
        CAMPAIGN_PROTOCOLS[campaign->draw.only], "rules", campaign->rules->sha256, "build", build);
    return folder_make(campaign->folder, error) && journal_read(campaign, error);
}

void journal_close(Campaign *campaign)
{
    for (unsigned run = 0; campaign->outcomes && run <= campaign->runs; run++)
        g_free(campaign->outcomes[run]);
    g_clear_pointer(&campaign->outcomes, g_free);
    json_decref(g_steal_pointer(&campaign->settings));
}

static bool write_line(int journal, const char *text)
{
    g_autoptr(GString) line = g_string_append(g_string_new(text), "\n");
    return write_all(journal, line);
}

/* Leaves the file with its settings and whole lines only. */
static bool prepare(const Campaign *campaign, int journal)
{
    off_t size = lseek(journal, 0, SEEK_END);
    for (char last = 0; size > 0 && pread(journal, &last, 1, size - 1) == 1 && last != '\n';)
        size--;
    g_autofree char *settings = json_dumps(campaign->settings, JSON_COMPACT);
    return ftruncate(journal, size) == 0 && (size > 0 || write_line(journal, settings));
}

int journal_start(const Campaign *campaign, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/journal-%u-of-%u.jsonl", campaign->folder,
                                            campaign->shard.number, campaign->shard.count);
    int journal = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    /* Unlike flock's, this lock is not handed down to workers, which outlive a kill by a moment.
     * Some cluster file systems have no locks at all. */
    bool taken =
        journal >= 0 && lockf(journal, F_TLOCK, 0) < 0 && (errno == EAGAIN || errno == EACCES);
    if (journal >= 0 && !taken && prepare(campaign, journal))
        return journal;
    if (taken)
        error_at(error, path, 0, "another campaign is writing to it");
    else
        fail_to_write(error, path);
    if (journal >= 0)
        close(journal);
    return -1;
}

bool journal_add(Campaign *campaign, int journal, unsigned run, json_t *outcome, GError **error)
{
    json_object_set_new(outcome, "run", json_integer(run));
    campaign->outcomes[run] = json_dumps(outcome, JSON_COMPACT);
    return write_line(journal, campaign->outcomes[run]) ||
           error_at(error, campaign->folder, 0, "cannot write the journal: %s", g_strerror(errno));
}

void journal_discard(const Campaign *campaign)
{
    g_autoptr(GPtrArray) paths = files_named(campaign, JOURNAL_NAME "|" SLURM_LOG_NAME);
    FOR_EACH_POINTER (const char, path, paths)
        g_unlink(path);
    g_rmdir(campaign->folder);
}
