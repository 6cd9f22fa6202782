/* opensm.conf: "option value" lines. Only the options named here are kept, and no message quotes a
 * line, since the file holds the fabric's keys. An unset option stays unknown: defaults differ
 * between builds, and the command line can override them. */
#include "models/base/words.h"
#include "models/fabric/wire.h"
#include "replay/formats/lines.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

enum { MOST_LMC = 7 };

typedef struct {
    Recording *recording;
    bool qos;
    const char *sl_to_vl; /* interned, like the next */
    const char *switch_sl_to_vl;
} Parser;

static const char SIGNATURE[] = "^\\h*(routing_engine|sm_priority|subnet_prefix|qos_sl2vl|"
                                "sweep_interval|sm_key)\\h+[\\w(][\\w(), ]*+\\h*(#|$)";

static bool take_number(Snapshot *snapshot, Field field, const char *text, uint64_t most)
{
    uint64_t number = 0;
    if (!parse_unsigned(text, 0, &number) || number > most)
        return false;
    snapshot_set_number(snapshot, field, 0, number);
    return true;
}

/* A list of fewer than sixteen lanes leaves the map unknown. */
static bool take_lanes(Cursor cursor, const char **map)
{
    g_autoptr(GString) lanes = g_string_new(NULL);
    unsigned count = 0;
    for (uint64_t lane = 0; scan_unsigned(&cursor, 0, &lane); scan_literal(&cursor, ",")) {
        if (lane > VL_MANAGEMENT)
            return false;
        g_string_append_printf(lanes, "%s%u", count++ ? "," : "", (unsigned)lane);
    }
    *map = count == SERVICE_LEVELS ? words_keep(lanes->str) : NULL;
    return !*cursor;
}

static void take_engines(Snapshot *snapshot, const char *list)
{
    g_auto(GStrv) names = g_strsplit_set(list, ", \t", -1);
    g_autoptr(GString) engines = g_string_new(NULL);
    for (char **name = names; *name; name++)
        if (**name)
            g_string_append_printf(engines, "%s%s", engines->len ? "," : "", *name);
    snapshot_set_text(snapshot, FIELD_ROUTING_ENGINES, 0, engines->str);
}

static bool take_option(Parser *parser, const char *option, const char *value)
{
    Snapshot *snapshot = parser->recording->snapshot;
    if (g_str_equal(option, "sm_priority"))
        return take_number(snapshot, FIELD_CONFIGURED_SM_PRIORITY, value, SM_HIGHEST_PRIORITY);
    if (g_str_equal(option, "lmc"))
        return take_number(snapshot, FIELD_CONFIGURED_LMC, value, MOST_LMC);
    if (g_str_equal(option, "qos_sl2vl"))
        return take_lanes(value, &parser->sl_to_vl);
    if (g_str_equal(option, "qos_swe_sl2vl"))
        return take_lanes(value, &parser->switch_sl_to_vl);
    if (g_str_equal(option, "routing_engine"))
        take_engines(snapshot, value);
    else if (g_str_equal(option, "qos"))
        parser->qos = g_ascii_strcasecmp(value, "TRUE") == 0;
    return true;
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    const char *whole = file->lines[index];
    g_autofree char *line = g_strdelimit(g_strndup(whole, strcspn(whole, "#")), "\t", ' ');
    const char *value = NULL;
    g_autofree char *option = line_split(g_strchomp(line), ' ', &value);
    if (*line && !scan_matches(option ? option : line, "^[a-z]\\w*$"))
        unread_add(&parser->recording->unread, text_file_line(file, index), NULL);
    return line_whole_if(!option || !reading_text(value) || take_option(parser, option, value));
}

static bool read_options(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {.recording = recording};
    LinesEnd end = lines_read(file, recording, "a value that OpenSM takes for the option",
                              take_line, &parser, error);
    if (parser.qos) /* without it OpenSM programs no map */
        snapshot_set_text(recording->snapshot, FIELD_CONFIGURED_SL_TO_VL, 0,
                          parser.switch_sl_to_vl ? parser.switch_sl_to_vl : parser.sl_to_vl);
    return end != LINES_FAILED;
}

const Reader READER_OPENSM_CONF = {"opensm.conf", SIGNATURE, .read = read_options};
