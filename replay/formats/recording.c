#include "replay/formats/recording.h"

#include "models/base/words.h"
#include "replay/io/scan.h"
#include "replay/io/terminal.h"

enum { HEADER_LINES = 40, LETTERS_SHOWN = 60 };

Recording recording_new(void)
{
    return (Recording){.snapshot = snapshot_new(NULL),
                       .notes = g_ptr_array_new(),
                       .devices = g_hash_table_new(NULL, NULL)};
}

void recording_clear(Recording *recording)
{
    g_clear_pointer(&recording->snapshot, snapshot_unref);
    g_clear_pointer(&recording->names, g_hash_table_unref);
    g_clear_pointer(&recording->notes, g_ptr_array_unref);
    g_clear_pointer(&recording->probes, g_array_unref);
    g_clear_pointer(&recording->tests, g_ptr_array_unref);
    g_clear_pointer(&recording->records, g_ptr_array_unref);
    g_clear_pointer(&recording->devices, g_hash_table_unref);
}

static const char *fit_to_show(const char *text)
{
    if (!text || scan_matches(text, "(?i)key|token|passw|secret|auth|communit|[[:alnum:]+/]{24}"))
        return NULL;
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LETTERS_SHOWN));
    return words_intern("%s%s", g_strdelimit(start, "\t", ' '), text[strlen(start)] ? "..." : "");
}

void unread_add(Unread *unread, unsigned line, const char *text)
{
    bool is_first = unread->count == 0 || line < unread->first_line;
    const char *shown = is_first ? fit_to_show(text) : NULL;
    unread_join(unread, (Unread){1, line, shown ? words_intern("'%s'", shown) : NULL});
}

void unread_join(Unread *unread, Unread more)
{
    if (more.count > 0 && (unread->count == 0 || more.first_line < unread->first_line))
        *unread = (Unread){unread->count, more.first_line, more.first};
    unread->count += more.count;
}

void recording_not_understood(Recording *recording, const TextFile *file, unsigned index)
{
    bool unquoted = recording->reader && recording->reader->unquoted;
    unread_add(&recording->unread, text_file_line(file, index),
               unquoted ? NULL : file->lines[index]);
}

void recording_note(Recording *recording, const char *path, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    words_add_once(recording->notes, words_intern("%s: %s", path, words_intern_va(format, args)));
    va_end(args);
}

void recording_count(Recording *recording, const char *name, uint64_t more)
{
    unsigned i = 0;
    while (i < recording->count_count && !g_str_equal(recording->counts[i].name, name))
        i++;
    g_assert(i < MOST_FILE_COUNTS);
    if (i == recording->count_count)
        recording->counts[recording->count_count++] = (FileCount){words_keep(name), 0};
    recording->counts[i].value += more;
}

Moment recording_date(const TextFile *file)
{
    Moment captured = MOMENT_UNKNOWN;
    for (unsigned i = 0, end = HEADER_LINES; i < MIN(file->line_count, end); i++) {
        Cursor cursor = file->lines[i];
        end += output_line_is_warning(cursor);
        if (scan_past(&cursor, "Topology file: generated on") ||
            scan_literal(&cursor, "# Timestamp:") ||
            (scan_past(&cursor, "Running timestamp") && scan_past(&cursor, ":")))
            return parse_moment(cursor);
        if (*cursor && captured == MOMENT_UNKNOWN)
            captured = text_file_time(file, i);
    }
    return captured;
}

/* The last such word counts, so that a file's own name beats its folder's. */
static ProbePart part_by_path(const char *path, ProbeKind kind)
{
    static const char *const OF_FLOWS[] = {"pairs", "incast", "victim", "qos", NULL};
    static const char *const OF_CLOCKS[] = {"idle", "load", "loaded", "holdover", "failover", NULL};
    static const ProbePart FLOW_PARTS[] = {PART_PLAIN, PART_INCAST, PART_VICTIM, PART_QOS};
    static const ProbePart CLOCK_PARTS[] = {PART_PLAIN, PART_LOADED, PART_LOADED, PART_HOLDOVER,
                                            PART_FAILOVER};
    if (kind != PROBE_BANDWIDTH && kind != PROBE_CLOCK)
        return PART_PLAIN;
    g_auto(GStrv) words = g_regex_split_simple("[^a-zA-Z]+", path, G_REGEX_RAW, 0);
    ProbePart part = PART_PLAIN;
    for (char **word = words; *word; word++) {
        int index = words_index(*word, kind == PROBE_CLOCK ? OF_CLOCKS : OF_FLOWS);
        if (index >= 0)
            part = (kind == PROBE_CLOCK ? CLOCK_PARTS : FLOW_PARTS)[index];
    }
    return part;
}

void recording_add_probe(Recording *recording, const TextFile *file, Probe probe)
{
    if (!recording->probes)
        recording->probes = g_array_new(FALSE, FALSE, sizeof(Probe));
    probe.path = file->path;
    probe.host = probe.host ? probe.host : file->host;
    probe.part = part_by_path(file->path, probe.kind);
    g_array_append_val(recording->probes, probe);
    recording_count(recording, "results", 1);
}

void recording_add_test(Recording *recording, Measurement *test)
{
    recording->tests = recording->tests ? recording->tests : measurements_new();
    g_ptr_array_add(recording->tests, test);
    recording->snapshot->taken = MAX(recording->snapshot->taken, test->taken);
    recording_count(recording, "tests", 1);
}
