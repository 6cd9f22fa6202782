#include "scenarios/paths/tools.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/ibdiagnet/db_csv.h"
#include "replay/formats/writers.h"
#include "replay/io/file.h"
#include "scenarios/paths/environment.h"
#include "scenarios/paths/scratch.h"

#include <glib/gstdio.h>

/* A tool that fails says so in its output, which is evidence too. */
static GString *run_shell(const Twin *twin, const char *folder, const char *script, GError **error)
{
    if (!path_can_run(PATH_SAVED)) {
        error_set(error, "this evidence takes the tools of the package infiniband-diags, and "
                         "ibnetdiscover is not installed");
        return NULL;
    }
    g_auto(GStrv) environment = environment_for_twin(twin, "", error);
    const char *command[] = {"/bin/sh", "-c", script, NULL};
    g_autofree char *output = NULL;
    bool ran = environment && g_spawn_sync(folder, (char **)command, environment, G_SPAWN_DEFAULT,
                                           NULL, NULL, &output, NULL, NULL, error);
    return ran ? g_string_new(output) : NULL;
}

/* A terminal keeps each line whole, and the errors come first, during discovery. */
#define ERRORS_FIRST "{ output=$(%s); } 2>&1; printf '%%s\\n' \"$output\""

GString *tools_run(const Twin *twin, const char *command, GError **error)
{
    g_autoptr(GRegex) process = g_regex_new("^(ibwarn: )\\[\\d+\\]", G_REGEX_MULTILINE, 0, NULL);
    GString *output = run_shell(twin, NULL, words_intern(ERRORS_FIRST, command), error);
    /* The same scenario must give the same bytes, whatever the tool's process id. */
    g_autofree char *same =
        output ? g_regex_replace(process, output->str, -1, 0, "\\1[4242]", 0, NULL) : NULL;
    return same ? g_string_assign(output, same) : output;
}

/* NVIDIA's tools would not be led to the twin, so none that this machine has may run. The rest
 * keep the wall's clock out of the archive. */
static const char *const STAND_INS[][2] = {
    {"ibdiagnet",
     "while [ \"$1\" != -o ]; do shift; done; cp fabric.db_csv \"$2/ibdiagnet2.db_csv\""},
    {"ibswinfo", "exit 1"},
    {"date", "echo visit"},
    {"gzip", "exit 1"}};

#define KIT_COMMAND                                                                                \
    "PATH=$PWD:$PATH MLXLINK=no CA= IBDIAGNET_CONF=none OPENSM_CONF=opensm.conf "                  \
    "OPENSM_LOG=opensm.log PARTITIONS_CONF=partitions.conf "                                       \
    "TAR_OPTIONS='--sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner' "                    \
    "exec sh collect.sh 2>/dev/null"

static bool put(const Scratch *scratch, const char *name, GString *taken, GError **error)
{
    g_autoptr(GString) contents = taken;
    g_autofree char *path = g_build_filename(scratch->path, name, NULL);
    return g_file_set_contents_full(path, contents->str, (gssize)contents->len,
                                    G_FILE_SET_CONTENTS_NONE, 0700, error);
}

static bool prepare_site(const Scratch *scratch, const Snapshot *collected, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(STAND_INS); i++)
        if (!put(scratch, STAND_INS[i][0],
                 g_string_append(g_string_new("#!/bin/sh\n"), STAND_INS[i][1]), error))
            return false;
    return put(scratch, "collect.sh", g_string_new(embedded_text(KIT_SCRIPTS, "collect")), error) &&
           put(scratch, "fabric.db_csv", handover_written(collected, write_db_csv), error) &&
           put(scratch, "opensm.conf", handover_written(collected, write_opensm_conf), error) &&
           put(scratch, "opensm.log", handover_written(collected, write_opensm_log), error) &&
           put(scratch, "partitions.conf", handover_written(collected, write_partitions_conf),
               error);
}

bool tools_run_kit(const Handover *handover, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(g_get_tmp_dir(), error);
    g_autoptr(GString) output = scratch && prepare_site(scratch, handover->collected, error)
                                    ? run_shell(handover->twin, scratch->path, KIT_COMMAND, error)
                                    : NULL;
    g_autofree char *path = output ? g_build_filename(scratch->path, KIT_ARCHIVE, NULL) : NULL;
    HandedFile archive = {words_keep(KIT_ARCHIVE), path ? file_read(path, error) : NULL};
    if (archive.bytes)
        g_array_append_val(handover->files, archive);
    return archive.bytes != NULL;
}
