/* perftest's ib_write_bw, ib_send_lat and their kin. A file may hold many runs.
 *
 *      local address: LID 0xd06 QPN 0x095f ...
 *      remote address: LID 0xd07 QPN 0x095e ...
 *      #bytes     #iterations    BW peak[MB/sec]    BW average[MB/sec]   MsgRate[Mpps]
 *      8388608    20000            24056.74            24056.72           0.003007
 */
#include "models/base/error.h"
#include "replay/formats/recording.h"
#include "replay/io/scan.h"
#include "replay/io/terminal.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

typedef struct {
    Moment clock;
    bool awaited; /* the next run is a server's */
    bool reversed, both_ways, is_roce;
    uint64_t lids[2]; /* local, remote; on RoCE, the IPv4 addresses in the GIDs */
    bool at_remote;   /* the last address was the remote one */
    double scale;     /* of the table's figures; 0 outside a table */
    unsigned column;
    Probe best;      /* its `bytes` is 0 before the first row */
    GArray *repeats; /* the figures of the rows of one size that have just been read */
    double repeated_bytes;
    bool died;
    double status;
} Run;

static const char SIGNATURE[] =
    "^\\s*(RDMA_Write|RDMA_Read|Send|Atomic \\w+)(_imm)?( \\w+)* (BW|Latency) Test\\s*$";

/* Keeps the best size's bandwidth, and the latency of the smallest. A run that prints one size
 * again and again is worth its mean, or its last fifth if that is worse. */
static void end_size(Run *run)
{
    const double *values = (const void *)run->repeats->data;
    size_t count = run->repeats->len;
    if (count == 0)
        return;
    size_t fifth = (count + 4) / 5;
    bool latency = run->best.kind == PROBE_LATENCY;
    double value = (latency ? fmax : fmin)(gsl_stats_mean(values, 1, count),
                                           gsl_stats_mean(values + count - fifth, 1, fifth));
    double early = count > 1 && !latency ? gsl_stats_mean(values, 1, fifth) : 0;
    if (run->best.pair.bytes == 0 ||
        (latency ? run->repeated_bytes < run->best.pair.bytes
                 : fmax(value, early) > fmax(run->best.pair.value, run->best.pair.early))) {
        run->best.pair.bytes = run->repeated_bytes;
        run->best.pair.value = value;
        run->best.pair.early = early;
    }
    g_array_set_size(run->repeats, 0);
}

/* What a run printed before it died is no result. */
static void end_table(Run *run, const TextFile *file, Recording *recording)
{
    end_size(run);
    if (run->died)
        recording_add_probe(recording, file,
                            (Probe){PROBE_PAIR_DIED, .taken = run->clock,
                                    .death = {(double)run->lids[run->reversed],
                                              (double)run->lids[!run->reversed], run->status, 0}});
    else if (run->best.pair.bytes > 0)
        recording_add_probe(recording, file, run->best);
    run->best.pair.bytes = run->scale = run->status = run->died = 0;
}

/* The server reports the client's traffic, and a read's data flow towards the one that asks. */
static void start_run(Run *run, const char *banner)
{
    *run = (Run){.clock = run->clock,
                 .repeats = run->repeats,
                 .reversed = run->awaited != (strstr(banner, "RDMA_Read") != NULL),
                 .both_ways = strstr(banner, "Bidirectional") != NULL};
}

/* What perftest calls MB is 2^20 bytes. */
static bool start_table(Run *run, const char *heading)
{
    bool latency = strstr(heading, "[usec]") != NULL;
    double gbps = strstr(heading, "[Gb/sec]") ? 1
                  : strstr(heading, "B/sec]") ? 8.0 * (1 << 20) / 1e9
                                              : 0;
    run->scale = latency ? 1 : gbps / (1 + run->both_ways);
    run->column = !latency ? 3 : strstr(heading, "t_typical") ? 4 : 2;
    run->best = (Probe){.kind = latency ? PROBE_LATENCY : PROBE_BANDWIDTH,
                        .taken = run->clock,
                        .pair = {(double)run->lids[run->reversed],
                                 (double)run->lids[!run->reversed], .is_roce = run->is_roce}};
    return run->scale > 0;
}

static bool take_row(Run *run, const char *line)
{
    g_auto(GStrv) cells = g_regex_split_simple("\\s+", line, 0, 0);
    unsigned count = g_strv_length(cells);
    /* A bandwidth row that is cut short could have lost digits. */
    if (count <= run->column + (run->best.kind == PROBE_BANDWIDTH))
        return false;
    double bytes = parse_real(cells[0]);
    double value = parse_real(cells[run->column]) * run->scale;
    if (!(bytes > 0 && value >= 0 && isfinite(value)))
        return false;
    if (bytes != run->repeated_bytes)
        end_size(run);
    run->repeated_bytes = bytes;
    g_array_append_val(run->repeats, value);
    return true;
}

/* Only what the fabric can cause: a run that could not start, for want of a server, says nothing.
 */
static bool take_failure(Run *run, Cursor line)
{
    uint64_t status = 0;
    if (scan_past(&line, "Failed status") && scan_unsigned(&line, 10, &status))
        run->status = (double)status;
    else if (!strstr(line, "Completion with error") && !strstr(line, "Failed to complete run_iter"))
        return false;
    return run->died = true;
}

/* "GID: 00:00:00:00:00:00:00:00:00:00:255:255:10:01:02:03", in decimal. */
static void take_gid(Run *run, Cursor line)
{
    enum { IPV4_BYTES = 4 };
    uint64_t address = 0;
    uint64_t byte = 0;
    if (!run->is_roce || !scan_literal(&line, "00:00:00:00:00:00:00:00:00:00:255:255"))
        return;
    for (unsigned i = 0; i < IPV4_BYTES; i++) {
        if (!scan_literal(&line, ":") || !scan_unsigned(&line, 10, &byte) || byte > UINT8_MAX)
            return;
        address = address << 8 | byte;
    }
    run->lids[run->at_remote] = address;
}

/* Settings, addresses and the usual warnings. */
static bool says_nothing_of_use(const char *line)
{
    return !*line || terminal_rule(line) ||
           scan_matches(line,
                        "^([\\w.* -]+\\s*: |Conflicting CPU frequency|Test results|scnt=|"
                        "initializing CUDA|Listing all CUDA|CUDA device|Picking device|"
                        "\\[pid = |allocated GPU|deallocating|destroying current|creating CUDA|"
                        "making it the current|cuMemAlloc)");
}

static bool read_runs(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GArray) repeats = g_array_new(FALSE, FALSE, sizeof(double));
    Run run = {.repeats = repeats};
    unsigned earlier = length_of(recording->probes);
    for (unsigned i = 0; i < file->line_count; i++) {
        Cursor line = file->lines[i];
        run.clock = text_file_time(file, i);
        bool remote = strstr(line, "remote address") != NULL;
        if (g_str_has_suffix(line, " Test")) {
            end_table(&run, file, recording);
            start_run(&run, line);
        } else if (g_str_has_prefix(line, "#bytes")) {
            end_table(&run, file, recording);
            if (!start_table(&run, line))
                return error_at(error, file->path, text_file_line(file, i),
                                "the table names no unit that is known");
        } else if (strstr(line, "Waiting for client")) {
            run.awaited = true;
        } else if (scan_past(&line, "Link type")) {
            run.is_roce = strstr(line, "Ethernet") != NULL;
        } else if (scan_past(&line, "address: LID")) {
            scan_unsigned(&line, 16, &run.lids[remote]);
            run.at_remote = remote;
        } else if (scan_literal(&line, "GID:")) {
            take_gid(&run, line);
        } else if (!take_failure(&run, line) && !(run.scale > 0 && take_row(&run, line)) &&
                   !says_nothing_of_use(line)) {
            recording_not_understood(recording, file, i);
        }
    }
    end_table(&run, file, recording);
    return length_of(recording->probes) > earlier ||
           error_at(error, file->path, file->origins ? text_file_line(file, 0) : 0,
                    "perftest printed no result: the run failed, or is cut off");
}

const Reader READER_PERFTEST = {"perftest",
                                SIGNATURE,
                                read_runs,
                                .gathers = true,
                                .may_be_void = true,
                                .openings = {{"RDMA_", .holds = " Test"},
                                             {"Send", .holds = "BW Test"},
                                             {"Send", .holds = "Latency Test"},
                                             {"Atomic ", .holds = " Test"},
                                             {.start = "* Waiting for client"},
                                             {.start = "********************"}}};
