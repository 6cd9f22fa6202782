/* OpenSM's log, for the one thing that nothing else says: which routing engine really ran.
 *
 *     Oct 08 09:30:12 123456 [A1B2C700] 0x02 -> osm_ucast_mgr_process: minhop tables configured ...
 */
#include "models/base/words.h"
#include "replay/formats/recording.h"
#include "replay/io/terminal.h"

#include <string.h>

#define ROUTED " tables configured on all switches"

/* An entry, once its time stamp has been taken off. */
static const char SIGNATURE[] = "^\\d+ \\[[[:xdigit:]]+\\] 0x[[:xdigit:]]{2} -> ";

static bool read_log(const TextFile *file, Recording *recording, GError **error G_GNUC_UNUSED)
{
    for (unsigned i = 0; i < file->line_count; i++) {
        /* An entry may go on over indented lines. */
        const char *line = file->lines[i];
        bool indented = line > file->line_store && line[-1];
        if (*line && *line != '#' && !indented && !terminal_rule(line) && !strstr(line, " -> "))
            recording_not_understood(recording, file, i);
        const char *end = strstr(line, ROUTED);
        const char *space = end ? memrchr(line, ' ', end - line) : NULL;
        if (!space)
            continue;
        snapshot_set_text(recording->snapshot, FIELD_ACTIVE_ROUTING, 0,
                          words_intern("%.*s", (int)(end - space - 1), space + 1));
        recording_count(recording, "routings", 1);
    }
    return true;
}

const Reader READER_OPENSM_LOG = {"opensm.log", SIGNATURE, .read = read_log};
