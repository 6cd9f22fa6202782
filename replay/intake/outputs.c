#include "replay/intake/outputs.h"

#include "models/base/words.h"
#include "replay/formats/recording.h"
#include "replay/io/scan.h"
#include "replay/io/terminal.h"

#include <string.h>

enum { MOST_COMMAND_LINES = 40, MOST_SHELLS = 2 };

typedef struct {
    const char *text; /* what is left of it, with its indentation */
    unsigned index;
    Moment time;
} Line;

typedef struct {
    Line *first, *end;
} Lines;

typedef struct {
    TextFile *capture;
    GPtrArray *outputs;
    const char *host, *command, *heading;
    unsigned shells; /* the parallel shells whose labels have been taken off */
    bool *stripped;
} Splitter;

static const char *trimmed(const Line *line)
{
    const char *text = line->text;
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

static bool is_filler(const char *text)
{
    return !*text || (*text == '#' && !text[1]) || terminal_rule(text);
}

static void emit(const Splitter *splitter, Lines lines)
{
    TextFile *capture = splitter->capture;
    const Line *content = lines.first;
    while (content < lines.end && is_filler(trimmed(content)))
        content++;
    if (content == lines.end)
        return;
    if (lines.end - lines.first == capture->line_count && !*splitter->stripped) {
        g_ptr_array_add(splitter->outputs, text_file_ref(capture));
        return;
    }
    GString *text = g_string_new(NULL);
    LineOrigin *origins = g_new(LineOrigin, lines.end - lines.first);
    for (const Line *line = lines.first; line < lines.end; line++) {
        origins[line - lines.first] = (LineOrigin){line->index + 1, line->time};
        g_string_append(text, line->text);
        if (line->index + 1 < capture->line_count || !text_file_ends_abruptly(capture))
            g_string_append_c(text, '\n');
    }
    TextFile *output = text_file_of_lines(capture->path, g_string_free(text, FALSE));
    output->origins = origins;
    output->host = splitter->host;
    output->command = splitter->command;
    output->heading = splitter->heading;
    g_ptr_array_add(splitter->outputs, output);
}

/* A loop over hosts echoes each one's name. */
static Splitter under_heading(const Splitter *splitter, const char *heading)
{
    Splitter under = *splitter;
    under.heading = heading;
    if (!splitter->host && scan_matches(heading, "^(?!mlx|mt\\d|smi)[A-Za-z][\\w.-]*\\d[a-z]?$"))
        under.host = heading;
    return under;
}

/* Comments and warnings belong to the tool whose first line follows them. */
static void split_by_tool(const Splitter *splitter, Lines lines)
{
    Splitter part = *splitter;
    const Reader *tool = NULL;
    bool has_content = false;
    Line *first = lines.first;
    for (Line *line = first; line < lines.end; line++) {
        const char *text = trimmed(line);
        const char *heading = terminal_heading(text);
        const Reader *reader = NULL;
        const Opening *opening = heading ? NULL : reader_opening(text, &reader);
        if (heading) {
            emit(&part, (Lines){first, line});
            part = under_heading(splitter, heading);
            first = line + 1;
            has_content = false;
        } else if (opening) {
            Line *cut = line;
            while (cut > first && g_str_equal(trimmed(cut - 1), "#"))
                cut--;
            if (has_content && (opening->once || reader != tool)) {
                emit(&part, (Lines){first, cut});
                first = cut;
            }
            tool = reader;
            has_content = !opening->once;
        } else if (!has_content) {
            has_content = *text != '#' && !is_filler(text) && !output_line_is_warning(text) &&
                          !g_str_has_prefix(text, "DR path");
        }
    }
    emit(&part, (Lines){first, lines.end});
}

/* "Vendor: FS" looks like a label too. But hosts print several lines in a row, or are numbered. */
static bool are_labelled(Lines lines)
{
    unsigned filled = 0;
    unsigned labelled = 0;
    unsigned repeated = 0;
    unsigned numbered = 0;
    const char *last = "";
    for (const Line *line = lines.first; line < lines.end; line++) {
        size_t name = 0;
        filled += *line->text != '\0';
        if (!terminal_label(line->text, &name))
            continue;
        labelled++;
        repeated += strncmp(last, trimmed(line), name + 1) == 0;
        numbered += strcspn(trimmed(line), G_CSET_DIGITS) < name;
        last = trimmed(line);
    }
    return labelled > 0 && 2 * labelled >= filled &&
           (2 * repeated >= labelled || 10 * numbered >= 9 * labelled);
}

static void split_by_command(const Splitter *splitter, Lines lines);

static void split_by_host(const Splitter *splitter, Lines lines)
{
    if (splitter->shells == MOST_SHELLS || !are_labelled(lines)) {
        split_by_tool(splitter, lines);
        return;
    }
    /* srun numbers tasks, and those of an NCCL test write one log between them. */
    bool one_job = strstr(splitter->capture->text, "algbw") != NULL;
    g_autoptr(GHashTable) by_label =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (const Line *line = lines.first; line < lines.end; line++) {
        size_t name = 0;
        size_t length = terminal_label(line->text, &name);
        bool is_task = strspn(trimmed(line), G_CSET_DIGITS) == name;
        const char *label =
            length && !(is_task && one_job) ? words_intern("%.*s", (int)name, trimmed(line)) : NULL;
        if (!g_hash_table_contains(by_label, label)) {
            g_hash_table_insert(by_label, (gpointer)label, g_array_new(FALSE, FALSE, sizeof(Line)));
            g_ptr_array_add(labels, (gpointer)label);
        }
        g_array_append_val(g_hash_table_lookup(by_label, label),
                           ((Line){line->text + length, line->index, line->time}));
    }
    *splitter->stripped = true;
    FOR_EACH_POINTER (const char, label, labels) {
        GArray *own = g_hash_table_lookup(by_label, label);
        Splitter on_host = *splitter;
        on_host.shells++;
        on_host.host = label && label[strspn(label, G_CSET_DIGITS)] ? label : NULL;
        Line *first = &g_array_index(own, Line, 0);
        split_by_command(&on_host, (Lines){first, first + own->len});
    }
}

/* Stamps may stand before a label or after it, and a log's own inside those. */
static void strip_stamps(const Splitter *splitter, Lines lines)
{
    Moment time = MOMENT_UNKNOWN;
    for (Line *line = lines.first; line < lines.end; line++) {
        Moment stamped = MOMENT_UNKNOWN;
        for (size_t length; (length = terminal_stamp(line->text, &stamped)); line->text += length)
            *splitter->stripped = true;
        if (terminal_banner(line->text, &stamped)) {
            *splitter->stripped = true;
            line->text = "";
        }
        time = stamped == MOMENT_UNKNOWN ? time : stamped;
        line->time = time == MOMENT_UNKNOWN ? line->time : time;
    }
}

/* The last line of the command that starts at `line`: a loop, or lines that end in a backslash. */
static Line *command_end(Line *line, Lines lines, const char **command)
{
    bool loops = scan_matches(*command, "^(for|while) ") && !scan_matches(*command, "\\bdone\\b");
    g_autoptr(GString) whole = g_string_new(*command);
    Line *last = line;
    while ((loops || g_str_has_suffix(whole->str, "\\")) && last + 1 < lines.end &&
           last - line < MOST_COMMAND_LINES) {
        g_string_append_printf(whole, " %s", trimmed(++last));
        loops = loops && !scan_matches(last->text, "\\bdone\\b");
    }
    if (loops)
        return line;
    *command = words_keep(whole->str);
    return last;
}

/* clush -b and dshbak put the hosts' names between two short rules. */
static bool is_gathering(const Line *line, Lines lines)
{
    return *line->text == '-' && lines.end - line >= 3 && g_str_equal(line->text, line[2].text) &&
           scan_matches(line->text, "^-{15,16}$") &&
           scan_matches(line[1].text, "^\\w\\S*( \\(\\d+\\))?$");
}

static void split_by_command(const Splitter *splitter, Lines lines)
{
    strip_stamps(splitter, lines);
    Splitter part = *splitter;
    Line *first = lines.first;
    for (Line *line = first; line < lines.end; line++) {
        Prompt prompt;
        if (is_gathering(line, lines)) {
            split_by_host(&part, (Lines){first, line});
            part.host = scan_group(line[1].text, "^([\\w.-]+)$");
            line += 2;
            first = line + 1;
        } else if (terminal_prompt(line->text, &prompt)) {
            split_by_host(&part, (Lines){first, line});
            line = command_end(line, lines, &prompt.command);
            part.command = prompt.command;
            part.host =
                terminal_command_host(prompt) ? terminal_command_host(prompt) : splitter->host;
            first = line + 1;
        }
    }
    split_by_host(&part, (Lines){first, lines.end});
}

GPtrArray *outputs_of(TextFile *capture)
{
    GPtrArray *outputs = g_ptr_array_new_with_free_func((GDestroyNotify)text_file_free);
    g_autofree Line *lines = g_new(Line, capture->line_count + 1);
    for (unsigned i = 0; i < capture->line_count; i++) {
        const char *text = capture->lines[i];
        while (text > capture->line_store && (text[-1] == ' ' || text[-1] == '\t'))
            text--;
        lines[i] = (Line){*capture->lines[i] ? text : "", i, MOMENT_UNKNOWN};
    }
    bool stripped = false;
    split_by_command(&(Splitter){capture, outputs, .stripped = &stripped},
                     (Lines){lines, lines + capture->line_count});
    return outputs;
}
