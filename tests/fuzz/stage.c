#include "tests/fuzz/stage.h"

#include "models/base/words.h"

#include <glib/gstdio.h>

#define MEMBER_START "\n==> "
#define MEMBER_NAME_END " <==\n"

const Solution *sample(void)
{
    static const Drill DRILL = {.path = SOURCE_ROOT "/tests/fuzz/sample",
                                .text = "fabric: {from: ../fixtures/ibsim/ibnetdiscover.txt}\n"
                                        "duration: 2d\n"
                                        "faults: [{kind: dark}, {kind: half-width}, "
                                        "{kind: no-escrow}]\n",
                                .seed = 1};
    static Solution *solution;
    g_autoptr(GError) error = NULL;
    if (!solution && (!(solution = solution_of(&DRILL, &error)) ||
                      !inspection_benchmark(solution->inspection, &error)))
        g_error("%s", error->message);
    return solution;
}

Evidence *sample_evidence(void)
{
    Evidence *evidence = evidence_new();
    evidence_add(evidence, sample()->evidence->latest);
    evidence->papers.design = snapshot_ref(sample()->evidence->papers.design);
    return evidence;
}

static void remove_scratch(void)
{
    g_autoptr(GDir) folder = g_dir_open(scratch_folder(), 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));)
        g_unlink(words_intern("%s/%s", scratch_folder(), name));
    g_rmdir(scratch_folder());
}

const char *scratch_folder(void)
{
    static char *folder;
    if (!folder) {
        folder = g_dir_make_tmp("ibtwin-fuzz-XXXXXX", NULL);
        g_assert(folder);
        atexit(remove_scratch);
    }
    return folder;
}

const char *scratch_file(const char *name, GBytes *bytes)
{
    const char *path = words_intern("%s/%s", scratch_folder(), name);
    g_autoptr(GError) error = NULL;
    g_unlink(path); /* some file systems flush a file that is written over */
    if (!g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                  (gssize)g_bytes_get_size(bytes), G_FILE_SET_CONTENTS_NONE, 0600,
                                  &error))
        g_error("%s", error->message);
    return path;
}

static void member_clear(gpointer member)
{
    g_string_free(((Member *)member)->contents, TRUE);
}

static const char *find(const char *from, const char *end, const char *mark)
{
    const char *found = from < end ? memmem(from, end - from, mark, strlen(mark)) : NULL;
    return found ? found : end;
}

GArray *bundle_split(GBytes *bundle)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(Member));
    g_array_set_clear_func(members, member_clear);
    if (g_bytes_get_size(bundle) == 0)
        return members;
    const char *at = g_bytes_get_data(bundle, NULL);
    const char *end = at + g_bytes_get_size(bundle);
    for (at = find(at, end, MEMBER_START); at < end;) {
        const char *name = at + strlen(MEMBER_START);
        const char *name_end = find(name, end, MEMBER_NAME_END);
        if (name_end == end)
            break;
        const char *contents = name_end + strlen(MEMBER_NAME_END);
        at = find(contents, end, MEMBER_START);
        Member member = {words_intern("%.*s", (int)(name_end - name), name),
                         g_string_new_len(contents, at - contents)};
        g_array_append_val(members, member);
    }
    return members;
}

void bundle_add(GString *bundle, const char *name, const char *contents, size_t size)
{
    g_string_append_printf(bundle, MEMBER_START "%s" MEMBER_NAME_END, name);
    g_string_append_len(bundle, contents, (gssize)size);
}
