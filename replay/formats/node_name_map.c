/* The node-name-map of infiniband-diags and OpenSM: lines of 0x0002c90300001234 "leaf-3". */
#include "models/base/words.h"
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

static const char SIGNATURE[] = "^\\h*0[xX][[:xdigit:]]{1,16}\\h+\"[^\"\\n]*+\"\\h*(#|$)";

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Recording *recording = context;
    Cursor cursor = file->lines[index];
    uint64_t guid = 0;
    if (g_ascii_strncasecmp(cursor, "0x", 2) != 0)
        return line_known_if(*cursor == '#');
    if (!scan_unsigned(&cursor, 16, &guid) || !g_ascii_isspace(*cursor))
        return LINE_BROKEN;
    bool quoted = scan_literal(&cursor, "\""); /* the tools take a bare name too */
    if (quoted && !strchr(cursor, '"'))
        return LINE_BROKEN;
    g_autofree char *name = g_strstrip(g_strndup(cursor, strcspn(cursor, quoted ? "\"" : "#")));
    recording_count(recording, "names", 1);
    if (*name && !g_hash_table_contains(recording->names, GSIZE_TO_POINTER(guid)))
        g_hash_table_insert(recording->names, GSIZE_TO_POINTER(guid), (gpointer)words_keep(name));
    return LINE_TAKEN;
}

static bool read_names(const TextFile *file, Recording *recording, GError **error)
{
    recording->names = g_hash_table_new(NULL, NULL);
    return lines_read(file, recording, "a GUID and a name", take_line, recording, error) !=
           LINES_FAILED;
}

const Reader READER_NODE_NAME_MAP = {"node-name-map", SIGNATURE, .read = read_names};
