#include "scenarios/rehearsal/kit.h"

#include "models/base/words.h"
#include "replay/formats/ethernet/commands.h"
#include "replay/io/scan.h"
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

/* A plan does not say what a switch runs, but the names of its ports tell. */
static DeviceSystem likely_system(const Topology *topology, const ShownDevice *device)
{
    FOR_EACH_PORT (port, topology, device->nodes[0]) {
        if (scan_matches(topology->ports[port].name, "^swp"))
            return SYSTEM_CUMULUS;
        if (scan_matches(topology->ports[port].name, "^Ethernet\\d+/"))
            return SYSTEM_EOS;
    }
    return shown_system(topology, device);
}

/* Puts the lines before the one that ends a here-document. */
static void fill(GString *script, const char *end, const GString *lines)
{
    const char *at = strstr(script->str, words_intern("\n%s\n", end));
    g_string_insert(script, at + 1 - script->str, lines->str);
}

static GString *ethernet_script(const Topology *topology)
{
    GString *script = g_string_new(embedded_text(KIT_SCRIPTS, "collect_ethernet"));
    g_autoptr(GString) lines = g_string_new(NULL);
    g_auto(ShownDevices) shown = shown_devices(topology);
    FOR_EACH (const ShownDevice, device, shown.devices)
        if (scan_matches(device->name, "\\A[A-Za-z\\d][\\w.-]*\\z"))
            g_string_append_printf(lines, "%s %s\n", device->name,
                                   SYSTEM_NAMES[likely_system(topology, device)]);
        else
            g_string_append(lines, "# Add here a device whose name in the plan is no host name.\n");
    fill(script, "END_OF_DEVICES", lines);
    g_string_truncate(lines, 0);
    for (DeviceSystem system = 0; system < SYSTEM_COUNT; system++)
        for (const ShowCommand *command = SHOW_COMMANDS[system]; command->file; command++)
            g_string_append_printf(lines, "%s %s %s\n", SYSTEM_NAMES[system], command->file,
                                   command->command);
    fill(script, "END_OF_COMMANDS", lines);
    return script;
}

static GString *infiniband_script(const Visit *visit)
{
    GString *script = g_string_new(embedded_text(KIT_SCRIPTS, "collect"));
    unsigned switches = 0;
    for (NodeId node = 0; visit->expected && node < visit_survey(visit)->topology->node_count;
         node++)
        if (visit_survey(visit)->topology->nodes[node].kind == NODE_SWITCH)
            switches += visit_switch_model(visit->expected->latest, node)->radix == PLANAR_RADIX
                            ? PLANES
                            : 1;
    g_string_replace(script, "\nexpected_switches=0\n",
                     words_intern("\nexpected_switches=%u\n", switches), 1);
    return script;
}

const char *kit_write(const Visit *visit, const char *folder, GError **error)
{
    g_autofree char *name = plain_name(visit->title);
    g_autofree char *path = g_build_filename(folder, KIT_SCRIPT, NULL);
    g_autoptr(GString) script = visit_is_ethernet(visit)
                                    ? ethernet_script(visit_basis(visit)->topology)
                                    : infiniband_script(visit);
    g_string_replace(script, "\nsite=fabric\n", words_intern("\nsite='%s'\n", name), 1);
    if (!folder_make(folder, error) || !file_write(path, script, error))
        return NULL;
    g_chmod(path, 0755); /* `sh collect.sh` works without */
    return words_keep(path);
}
