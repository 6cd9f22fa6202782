/* OpenSM's partitions.conf. A definition may run over several lines, and those of one key add up:
 *
 *     storage=0x0001, ipoib, defmember=full : 0x0002c90300001234, ALL_SWITCHES=limited ; */
#include "models/base/words.h"
#include "models/fabric/wire.h"
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

#include <inttypes.h>

typedef struct {
    Recording *recording;
    GTree *partitions; /* key to a GString of its members */
    bool open;         /* between a definition's colon and its semicolon */
    unsigned key;      /* 0 if it is left to OpenSM */
    bool full_by_default;
    GString *members;
} Parser;

static const char SIGNATURE[] =
    "^\\h*+[\\w.-]*+\\h*+(=\\h*(0x[[:xdigit:]]{1,4}|\\d{1,5})\\h*(,[^:;\\n]*+)?|"
    ",\\h*(ipoib|defmember)[^:;\\n]*+):(\\s|#.*+){0,200}+(ALL|SELF|NONE|0x|mgid|defmember|;)";

/* "both" includes full membership, and OpenSM takes any word that it does not know as limited. */
static bool is_full(const char *membership)
{
    return *membership &&
           (g_str_has_prefix("full", membership) || g_str_has_prefix("both", membership));
}

static bool open_definition(Parser *parser, const char *heading)
{
    g_auto(GStrv) parts = g_strsplit(heading, ",", -1);
    uint64_t key = 0;
    parser->full_by_default = false;
    for (char **part = parts; *part; part++) {
        const char *value = NULL;
        g_autofree char *name = line_split(g_strstrip(*part), '=', &value);
        if (name && part == parts && (!parse_unsigned(value, 0, &key) || key > UINT16_MAX))
            return false;
        if (name && g_str_equal(name, "defmember"))
            parser->full_by_default = is_full(value);
    }
    parser->key = key & PKEY_NUMBER;
    parser->open = true;
    g_string_truncate(parser->members, 0);
    return true;
}

static bool take_member(Parser *parser, const char *member)
{
    static const char *const GROUPS[] = {
        "ALL", "ALL_CAS", "ALL_SWITCHES", "ALL_ROUTERS", "ALL_VCAS", "SELF", NULL};
    const char *membership = NULL;
    g_autofree char *stated = line_split(member, '=', &membership);
    const char *name = stated ? stated : member;
    bool full = stated ? is_full(membership) : parser->full_by_default;
    int group = words_index(name, GROUPS);
    uint64_t guid = 0;
    if (g_str_equal(name, "defmember")) {
        parser->full_by_default = full;
        return true;
    }
    if (g_ascii_strcasecmp(name, "NONE") == 0)
        return true;
    if (group >= 0)
        g_string_append_printf(parser->members, " %s", GROUPS[group]);
    else if (parse_unsigned(name, 0, &guid))
        g_string_append_printf(parser->members, " %016" PRIx64, guid);
    else
        return false;
    g_string_append(parser->members, full ? "=full" : "=limited");
    return true;
}

static bool take_members(Parser *parser, const char *list)
{
    g_auto(GStrv) members = g_strsplit_set(list, ",", -1);
    for (char **member = members; *member; member++) {
        if (g_str_has_prefix(g_strstrip(*member), "mgid"))
            break; /* a multicast group, with flags to the end of its line */
        char *colon = strchr(*member, ':'); /* "defmember=full : 0x1" */
        if (colon)
            *colon = '\0';
        if ((**member && !take_member(parser, g_strchomp(*member))) ||
            (colon && *g_strstrip(colon + 1) && !take_member(parser, colon + 1)))
            return false;
    }
    return true;
}

static void close_definition(Parser *parser, const char *path)
{
    parser->open = false;
    recording_count(parser->recording, "definitions", 1);
    if (parser->key == 0) {
        recording_note(parser->recording, path,
                       "a partition that leaves its key to OpenSM cannot be checked.");
        return;
    }
    GString *members = g_tree_lookup(parser->partitions, GUINT_TO_POINTER(parser->key));
    if (!members) {
        members = g_string_new(NULL);
        g_tree_insert(parser->partitions, GUINT_TO_POINTER(parser->key), members);
    }
    g_string_append(members, parser->members->str);
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    const char *line = file->lines[index];
    bool known = true;
    g_autofree char *code = g_strndup(line, strcspn(line, "#"));
    g_auto(GStrv) pieces = g_strsplit(code, ";", -1);
    for (char **piece = pieces; *piece; piece++) {
        const char *members = *piece;
        if (!parser->open) {
            g_autofree char *heading = line_split(*piece, ':', &members);
            if (!heading && !strchr(*piece, '=')) {
                known &= !*g_strstrip(*piece);
                continue;
            }
            if (!heading || !open_definition(parser, heading))
                return LINE_BROKEN;
        }
        if (!take_members(parser, members))
            return LINE_BROKEN;
        if (piece[1])
            close_definition(parser, file->path);
    }
    return line_known_if(known);
}

static int compare_keys(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return GPOINTER_TO_INT(a) - GPOINTER_TO_INT(b);
}

static void free_members(gpointer members)
{
    g_string_free(members, TRUE);
}

static gboolean append_partition(gpointer key, gpointer members, gpointer text)
{
    g_string_append_printf(text, "%s%04x%s", ((GString *)text)->len ? "\n" : "",
                           GPOINTER_TO_UINT(key), ((GString *)members)->str);
    return FALSE;
}

static bool read_partitions(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GTree) partitions = g_tree_new_full(compare_keys, NULL, NULL, free_members);
    g_autoptr(GString) members = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Parser parser = {.recording = recording, .partitions = partitions, .members = members};
    LinesEnd end = lines_read(file, recording, "a partition or a list of its members", take_line,
                              &parser, error);
    g_tree_foreach(partitions, append_partition, text);
    if (end == LINES_CUT_OFF || parser.open) /* the lost members would look like intruders */
        recording_note(recording, file->path,
                       "the last partition is cut off before its semicolon, so none is used.");
    else
        snapshot_set_text(recording->snapshot, FIELD_PARTITIONS, 0, text->str);
    return end != LINES_FAILED;
}

const Reader READER_PARTITIONS_CONF = {"partitions.conf", SIGNATURE, .read = read_partitions};
