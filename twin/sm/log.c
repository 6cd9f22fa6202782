/* The words and levels are those of OpenSM 3.3 at its default verbosity. */
#include "twin/sm/log.h"

#include <inttypes.h>
#include <time.h>

enum { LEVEL_ERROR = 0x01, LEVEL_INFO = 0x02, LEVEL_SYSTEM = 0x80 };

static void write_opening(const TwinState *state, int64_t at_s, unsigned level, GString *out)
{
    struct tm when;
    char date[32];
    gmtime_r(&(time_t){state->start + at_s}, &when);
    strftime(date, sizeof date, "%b %d %H:%M:%S", &when);
    g_string_append_printf(out, "%s 000000 [00000000] 0x%02x -> ", date, level);
}

static void write_entry(const TwinState *state, LogEntry entry, uint64_t number, GString *out)
{
    static const unsigned LEVELS[] = {[LOG_MASTER] = LEVEL_SYSTEM,
                                      [LOG_TRAP] = LEVEL_ERROR,
                                      [LOG_ROUTED] = LEVEL_INFO,
                                      [LOG_SUBNET_UP] = LEVEL_INFO};
    write_opening(state, entry.at_s, LEVELS[entry.kind], out);
    if (entry.kind == LOG_TRAP)
        g_string_append_printf(
            out,
            "log_trap_info: Received Generic Notice type:1 num:128 (Link state change) "
            "Producer:2 (Switch) from LID:%u TID:0x%016" PRIx64 "\n",
            entry.about, number);
    else if (entry.kind == LOG_ROUTED)
        g_string_append_printf(out, "osm_ucast_mgr_process: %s tables configured on all switches\n",
                               ROUTING_NAMES[entry.about]);
    else
        g_string_append(out, entry.kind == LOG_MASTER ? "Entering MASTER state\n" : "SUBNET UP\n");
}

static uint32_t first_takeover(const TwinLog *log)
{
    return log->takeover_count - MIN(log->takeover_count, KEPT_TAKEOVERS);
}

uint64_t manager_log_write(const TwinState *state, uint64_t first, GString *out)
{
    const TwinLog *log = &state->log;
    uint64_t oldest = log->count - MIN(log->count, LOG_ENTRIES);
    int64_t oldest_s = log->entries[oldest % LOG_ENTRIES].at_s;
    for (uint32_t i = first_takeover(log); first == 0 && i < log->takeover_count; i++)
        if (log->takeovers_s[i % KEPT_TAKEOVERS] < oldest_s)
            write_entry(state, (LogEntry){log->takeovers_s[i % KEPT_TAKEOVERS], LOG_MASTER, 0}, 0,
                        out);
    if (first == 0 && oldest > 0) /* nothing else says which engine runs */
        write_entry(state, (LogEntry){(int32_t)oldest_s, LOG_ROUTED, state->subnet.active}, 0, out);
    for (uint64_t number = MAX(first, oldest); number < log->count; number++)
        write_entry(state, log->entries[number % LOG_ENTRIES], number, out);
    return log->count;
}

void manager_log_takeovers(const TwinState *state, Snapshot *snapshot)
{
    const TwinLog *log = &state->log;
    g_autoptr(GString) times = g_string_new(NULL);
    for (uint32_t i = first_takeover(log); i < log->takeover_count; i++)
        g_string_append_printf(times, "%s%" PRId64, times->len ? " " : "",
                               state->start + log->takeovers_s[i % KEPT_TAKEOVERS]);
    snapshot_set_text(snapshot, FIELD_MASTER_CHANGES, 0, times->str);
}
