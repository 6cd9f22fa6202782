/* linuxptp's ptp4l, as it prints, or as syslog keeps it for one host or many.
 *
 *     Aug  8 18:40:00 gpu-001 ptp4l: [30141.193] master offset  -7 s2 freq +16526 path delay 3447
 *     ptp4l[30142.193]: rms 5 max 11 freq +16530 +/- 4 delay 3450 +/- 1
 */
#include "models/base/words.h"
#include "replay/formats/recording.h"
#include "replay/io/scan.h"

#include <math.h>
#include <string.h>

typedef struct {
    Probe probe;
    double last_locked_s; /* by the host's uptime; NaN before the first lock */
    bool has_new_master;
} Clock;

static const char SIGNATURE[] = "\\bptp4l(\\[[\\d.]+\\])?: ";

/* syslog's host: the word before the program's name. */
static const char *host_of(const char *line, const char *program)
{
    g_autofree char *before = g_strchomp(g_strndup(line, program - line));
    char *word = strrchr(before, ' ') ? strrchr(before, ' ') + 1 : before;
    if (g_str_has_suffix(word, ":"))
        word[strlen(word) - 1] = '\0';
    return g_ascii_isalpha(*word) && !strchr(word, ':') ? words_keep(word) : NULL;
}

/* `places` gives a host's index in `clocks`, plus 1. */
static Clock *clock_of(GArray *clocks, GHashTable *places, const char *host)
{
    if (!g_hash_table_contains(places, host)) {
        g_array_append_val(clocks, ((Clock){{.kind = PROBE_CLOCK, .host = host}, NAN, false}));
        g_hash_table_insert(places, (gpointer)host, GUINT_TO_POINTER(clocks->len));
    }
    return &g_array_index(clocks, Clock, GPOINTER_TO_UINT(g_hash_table_lookup(places, host)) - 1);
}

/* What comes before the first lock is the servo starting, and no fault. */
static void take_sample(Clock *clock, double uptime_s, double offset_ns, bool locked)
{
    if (!isfinite(offset_ns) || !isfinite(uptime_s) || (!locked && isnan(clock->last_locked_s)))
        return;
    clock->probe.clock.samples++;
    clock->probe.clock.unlocked += !locked;
    clock->probe.clock.worst_ns = fmax(clock->probe.clock.worst_ns, fabs(offset_ns));
    if (!locked)
        return;
    double step_s = fmax(uptime_s - clock->last_locked_s, 0); /* 0 at first, and across a restart */
    clock->probe.clock.span_s += step_s;
    clock->probe.clock.longest_gap_s = fmax(clock->probe.clock.longest_gap_s, step_s);
    clock->last_locked_s = uptime_s;
    clock->probe.clock.master_changes += clock->has_new_master;
    clock->has_new_master = false;
}

static double group_real(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return parse_real(text);
}

static bool read_log(const TextFile *file, Recording *recording, GError **error G_GNUC_UNUSED)
{
    enum { UPTIME = 1, OFFSET, STATE, MOST, LOCKED = 2 };
    g_autoptr(GRegex) sample =
        g_regex_new("\\[(\\d+\\.\\d+)\\].*?(?:master "
                    "offset\\s+([-+]?\\d+)\\s+s(\\d)|rms\\s+\\d+\\s+max\\s+(\\d+)\\s+freq)",
                    0, 0, NULL);
    g_autoptr(GArray) clocks = g_array_new(FALSE, FALSE, sizeof(Clock));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < file->line_count; i++) {
        const char *program = strstr(file->lines[i], "ptp4l");
        if (!program && *file->lines[i] && !strstr(file->lines[i], "phc2sys"))
            recording_not_understood(recording, file, i);
        if (!program)
            continue;
        Clock *clock = clock_of(clocks, places, host_of(file->lines[i], program));
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(sample, program, 0, &match))
            take_sample(clock, group_real(match, UPTIME),
                        fmax(fabs(group_real(match, OFFSET)), group_real(match, MOST)),
                        !(group_real(match, STATE) < LOCKED));
        else if (strstr(program, "selected best master clock") && !isnan(clock->last_locked_s))
            clock->has_new_master = true;
    }
    FOR_EACH (const Clock, clock, clocks)
        recording_add_probe(recording, file, clock->probe);
    return true;
}

const Reader READER_PTP4L = {"ptp4l log", SIGNATURE, read_log, .gathers = true};
