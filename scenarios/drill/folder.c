/* What the trainee is handed: a briefing, the borrower's papers, and a form for the answer. */
#include "scenarios/source/drill.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "replay/designs/designs.h"
#include "replay/formats/ibdiagnet/db_csv.h"
#include "replay/formats/writers.h"
#include "replay/io/table.h"
#include "replay/site/schedule.h"
#include "replay/site/site.h"
#include "scenarios/drill/solution.h"
#include "scenarios/paths/scratch.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

extern const EmbeddedFile DRILL_TEXTS[];

enum { DAYS_BETWEEN_SAMPLES = 7 };

/* Empties `text`. A file that would be empty is not written. */
static bool save(const char *folder, const char *name, GString *text, GError **error)
{
    const char *path = words_intern("%s/%s", folder, name);
    g_autofree char *parent = g_path_get_dirname(path);
    bool saved = text->len == 0 || (folder_make(parent, error) && file_write(path, text, error));
    g_string_truncate(text, 0);
    return saved;
}

static void write_past_light(const Evidence *evidence, GString *out)
{
    const Topology *topology = evidence->latest->topology;
    CSV_APPEND(out, "Device", "Port", "Date", "Weakest lane dBm");
    for (PortId port = 0; port < topology->port_count; port++) {
        Series series = history_series(evidence->history, SERIES_RX_POWER_DBM, port);
        for (size_t i = 0; topology_is_cabled(topology, port) && i < series.length; i++)
            if ((series.length - 1 - i) % DAYS_BETWEEN_SAMPLES == 0)
                CSV_APPEND(out, topology_node_label(topology, topology->ports[port].node),
                           words_intern("%u", topology->ports[port].number),
                           moment_date((Moment)series.times[i]),
                           words_intern("%.2f", series.values[i]));
    }
}

static bool save_papers(const char *folder, const Papers *papers, GString *text, GError **error)
{
    if (papers->design)
        design_sheet_write(papers->design, text);
    if (!save(folder, "papers/cabling-plan.csv", text, error))
        return false;
    if (papers->schedule)
        schedule_write(papers->schedule, text);
    if (!save(folder, "papers/schedule.csv", text, error))
        return false;
    site_write(&papers->site, text);
    return save(folder, "papers/site.yaml", text, error);
}

bool drill_write_material(const char *folder, const Solution *solution, GError **error)
{
    static const struct {
        const char *name;
        void (*write)(const Snapshot *snapshot, GString *out);
        bool stands_for_access;
    } FILES[] = {{"evidence/opensm.conf", write_opensm_conf, false},
                 {"evidence/opensm.log", write_opensm_log, false},
                 {"evidence/partitions.conf", write_partitions_conf, false},
                 {"evidence/fabric.ibnetdiscover", write_ibnetdiscover, true},
                 {"evidence/fabric.db_csv", write_db_csv, true}};
    const DrillSetting *setting = &solution->scenario->drill;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        if (setting->files_only || !FILES[i].stands_for_access)
            FILES[i].write(solution->evidence->latest, text);
        if (!save(folder, FILES[i].name, text, error))
            return false;
    }
    if (setting->history)
        write_past_light(solution->evidence, text);
    return save(folder, "evidence/receive-power.csv", text, error) &&
           save_papers(folder, &solution->evidence->papers, text, error);
}

static void write_briefing(const Solution *solution, GString *out)
{
    const DrillSetting *setting = &solution->scenario->drill;
    g_string_append_printf(out, "# %s\n\n%s\n\nThe date is %s.\n\n%s\n%s", setting->title,
                           setting->briefing, moment_date(solution->evidence->latest->taken),
                           embedded_text(DRILL_TEXTS, setting->files_only ? "files" : "visit"),
                           embedded_text(DRILL_TEXTS, "task"));
}

static bool write_all(const char *folder, const Drill *drill, const Solution *solution,
                      GError **error)
{
    Drill there = *drill;
    there.folder = folder;
    g_autoptr(GString) text = g_string_new(NULL);
    write_briefing(solution, text);
    return save(folder, "briefing.md", text, error) &&
           save(folder, DRILL_ANSWER_FILE,
                g_string_append(text, embedded_text(DRILL_TEXTS, "answer")), error) &&
           drill_write_material(folder, solution, error) && drill_save(&there, error);
}

static bool move_all(const char *from, const char *to, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(from, 0, error);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));)
        if (rename(words_intern("%s/%s", from, name), words_intern("%s/%s", to, name)) < 0)
            return error_at(error, to, 0, "cannot take %s: %s", name, g_strerror(errno));
    return folder != NULL;
}

/* Half a drill would be of no use, and would stand in the way of a second try. */
static bool write_all_or_nothing(const Drill *drill, const Solution *solution, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(drill->folder, error);
    return scratch && write_all(scratch->path, drill, solution, error) &&
           move_all(scratch->path, drill->folder, error);
}

bool drill_lay_out(const Drill *drill, const Solution *solution, GError **error)
{
    g_autoptr(GDir) existing = g_dir_open(drill->folder, 0, NULL);
    if (existing && g_dir_read_name(existing))
        return error_at(
            error, drill->folder, 0,
            drill_is_folder(drill->folder)
                ? "holds a drill already: go on with it, or start another with -o FOLDER"
                : "is not empty, and was left as it is");
    bool written =
        folder_make(drill->folder, error) && write_all_or_nothing(drill, solution, error);
    if (!written && !existing)
        rmdir(drill->folder);
    return written;
}
