#include "models/evidence/subnet.h"
#include "replay/formats/writers.h"

#include <string.h>

void write_opensm_conf(const Snapshot *snapshot, GString *out)
{
    const char *engines = snapshot_text(snapshot, FIELD_ROUTING_ENGINES, 0);
    const char *lanes = snapshot_text(snapshot, FIELD_CONFIGURED_SL_TO_VL, 0);
    if (engines)
        g_string_append_printf(out, "routing_engine %s\n", writer_plain(engines));
    if (snapshot_known(snapshot, FIELD_CONFIGURED_SM_PRIORITY, 0))
        g_string_append_printf(out, "sm_priority %.0f\n",
                               snapshot_real(snapshot, FIELD_CONFIGURED_SM_PRIORITY, 0));
    if (snapshot_known(snapshot, FIELD_CONFIGURED_LMC, 0))
        g_string_append_printf(out, "lmc %.0f\n", snapshot_real(snapshot, FIELD_CONFIGURED_LMC, 0));
    if (lanes)
        g_string_append_printf(out, "qos TRUE\nqos_sl2vl %s\n", writer_plain(lanes));
}

void write_opensm_log(const Snapshot *snapshot, GString *out)
{
    const char *engine = snapshot_text(snapshot, FIELD_ACTIVE_ROUTING, 0);
    const char *changes = snapshot_text(snapshot, FIELD_MASTER_CHANGES, 0);
    for (Moment at = master_changes_next(&changes); at; at = master_changes_next(&changes))
        g_string_append_printf(out, "%s 000000 [00000000] 0x80 -> Entering MASTER state\n",
                               moment_format(at, "%b %d %H:%M:%S"));
    if (engine)
        g_string_append_printf(out,
                               "%s 000000 [00000000] 0x02 -> osm_ucast_mgr_process: %s tables "
                               "configured on all switches\n",
                               moment_format(MAX(snapshot->taken, 1), "%b %d %H:%M:%S"),
                               writer_plain(engine));
}

void write_partitions_conf(const Snapshot *snapshot, GString *out)
{
    const char *text = snapshot_text(snapshot, FIELD_PARTITIONS, 0);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(writer_plain(*line), " ", -1);
        for (char **word = words; *word; word++)
            if (word == words)
                g_string_append_printf(out, "partition_%s=0x%s :", *word, *word);
            else
                g_string_append_printf(out, "%s %s%s", word > words + 1 ? "," : "",
                                       strcspn(*word, "=") == 16 ? "0x" : "", *word);
        g_string_append(out, " ;\n");
    }
}
