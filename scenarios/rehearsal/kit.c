#include "scenarios/rehearsal/kit.h"

#include "models/base/words.h"
#include "scenarios/paths/tools.h"

#include <glib/gstdio.h>

enum { LONGEST_NAME = 40 };

/* The script runs as root, so nothing of a name goes into it that a shell or tar could act on. */
static char *plain_name(const char *title)
{
    g_autofree char *name = g_strndup(title, LONGEST_NAME);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    const char *start = name + strspn(name, "-_");
    return g_strdup(*start ? start : "fabric");
}

const char *kit_write(const Visit *visit, const char *folder, GError **error)
{
    g_autofree char *name = plain_name(visit->title);
    g_autofree char *path = g_build_filename(folder, KIT_SCRIPT, NULL);
    g_autoptr(GString) script = g_string_new(embedded_text(KIT_SCRIPTS, "collect"));
    unsigned switches = 0;
    for (NodeId node = 0; visit->expected && node < visit_survey(visit)->topology->node_count;
         node++)
        if (visit_survey(visit)->topology->nodes[node].kind == NODE_SWITCH)
            switches += visit_switch_model(visit->expected->latest, node)->radix == PLANAR_RADIX
                            ? PLANES
                            : 1;
    g_string_replace(script, "\nsite=fabric\n", words_intern("\nsite='%s'\n", name), 1);
    g_string_replace(script, "\nexpected_switches=0\n",
                     words_intern("\nexpected_switches=%u\n", switches), 1);
    if (!folder_make(folder, error) || !file_write(path, script, error))
        return NULL;
    g_chmod(path, 0755); /* `sh collect.sh` works without */
    return words_keep(path);
}
