/* An mlx5 adapter's congestion counters, from `grep . hw_counters/NAME...` and `ethtool -S`.
 *
 *     /sys/class/infiniband/mlx5_0/ports/1/hw_counters/np_cnp_sent:1204
 *          rx_prio3_pause: 88
 */
#include "replay/formats/roce_counters.h"

#include "replay/formats/ethernet/host_counters.h"
#include "replay/formats/ethernet/kernel_files.h"
#include "replay/formats/ethernet/output.h"
#include "replay/io/scan.h"

#include <fnmatch.h>
#include <math.h>

/* In the order of a Probe's `roce`. */
static const char *const PATTERNS[PROBE_FIGURES] = {
    "np_ecn_marked_roce_packets", "rp_cnp_handled",   "rp_cnp_ignored", "?x_prio?_pause",
    "tx_pause_storm_*_events",    "rx_prio?_discards"};

static const char SIGNATURE[] = "\\b(np_ecn_marked_roce_packets|rp_cnp_handled|rx_prio\\d_pause|rx_"
                                "discards_phy): ?\\d|^NIC statistics:";

/* An adapter's two listings may be two outputs of one capture. */
static Probe *probe_for(const TextFile *file, Recording *recording)
{
    GArray *probes = recording->probes;
    if (!probes || probe_at(probes, probes->len - 1)->host != file->host)
        recording_add_probe(recording, file,
                            (Probe){PROBE_ROCE, .figures = {NAN, NAN, NAN, NAN, NAN, NAN}});
    return &g_array_index(recording->probes, Probe, recording->probes->len - 1);
}

/* The name of the counter that the line gives, without its folder; or NULL. Free it. */
static char *counter_in(const char *line, uint64_t *value)
{
    const char *count = NULL;
    g_autofree char *path = line_split(line, ':', &count);
    return path && !strchr(path, ' ') && parse_unsigned(count, 10, value)
               ? g_path_get_basename(path)
               : NULL;
}

void roce_counters_add(const TextFile *file, Recording *recording)
{
    kernel_files_add(file, recording);
    if (!text_file_opens_with(file, SIGNATURE))
        return;
    Probe *probe = probe_for(file, recording);
    for (unsigned i = 0; i < file->line_count; i++) {
        uint64_t value = 0;
        g_autofree char *name = counter_in(file->lines[i], &value);
        for (unsigned f = 0; name && f < PROBE_FIGURES; f++)
            if (fnmatch(PATTERNS[f], name, 0) == 0)
                probe->figures[f] = fmax(probe->figures[f], 0) + (double)value;
    }
}

static bool read_counters(const TextFile *file, Recording *recording, GError **error G_GNUC_UNUSED)
{
    roce_counters_add(file, recording);
    PortRecord *port = NULL;
    for (unsigned i = 0; i < file->line_count; i++) {
        const char *line = file->lines[i];
        uint64_t value = 0;
        g_autofree char *name = counter_in(line, &value);
        if (!name && !scan_matches(line, "^(#|/sys/\\S+:|(NIC statistics:)?$)"))
            recording_not_understood(recording, file, i);
        recording_count(recording, "counters", name != NULL);
        if (!name || *line == '/' || lines_stop_within(file, i))
            continue;
        if (!port)
            port = output_port(file, recording,
                               output_record(file, recording, NODE_UNKNOWN, TELLS_LITTLE));
        host_counter_add(port, name, value);
    }
    return true;
}

const Reader READER_ROCE_COUNTERS = {"RoCE counters",  SIGNATURE,
                                     read_counters,    .gathers = true,
                                     .unquoted = true, .openings = {{.start = "NIC statistics:"}}};
