/* An mlx5 adapter's congestion counters, from `grep . hw_counters/NAME...` and `ethtool -S`.
 *
 *     /sys/class/infiniband/mlx5_0/ports/1/hw_counters/np_cnp_sent:1204
 *          rx_prio3_pause: 88
 */
#include "replay/formats/roce_counters.h"

#include "replay/io/scan.h"

#include <math.h>

/* In the order of a Probe's `roce`. */
static const char *const PATTERNS[PROBE_FIGURES] = {
    "np_ecn_marked_roce_packets", "rp_cnp_handled",   "rp_cnp_ignored", "?x_prio?_pause",
    "tx_pause_storm_*_events",    "rx_prio?_discards"};

static const char SIGNATURE[] =
    "\\b(np_ecn_marked_roce_packets|rp_cnp_handled|rx_prio\\d_pause): ?\\d|^NIC statistics:";

/* An adapter's two listings may be two outputs of one capture. */
static Probe *probe_for(const TextFile *file, Recording *recording)
{
    GArray *probes = recording->probes;
    if (!probes || probe_at(probes, probes->len - 1)->host != file->host)
        recording_add_probe(recording, file,
                            (Probe){PROBE_ROCE, .figures = {NAN, NAN, NAN, NAN, NAN, NAN}});
    return &g_array_index(recording->probes, Probe, recording->probes->len - 1);
}

void roce_counters_add(const TextFile *file, Recording *recording)
{
    if (!text_file_opens_with(file, SIGNATURE))
        return;
    Probe *probe = probe_for(file, recording);
    for (unsigned i = 0; i < file->line_count; i++) {
        g_auto(GStrv) words = g_regex_split_simple("[/:\\s]+", file->lines[i], 0, 0);
        unsigned count = g_strv_length(words);
        uint64_t value = 0;
        for (unsigned f = 0;
             count >= 2 && parse_unsigned(words[count - 1], 10, &value) && f < PROBE_FIGURES; f++)
            if (g_pattern_match_simple(PATTERNS[f], words[count - 2]))
                probe->figures[f] = fmax(probe->figures[f], 0) + (double)value;
    }
}

static bool read_counters(const TextFile *file, Recording *recording, GError **error G_GNUC_UNUSED)
{
    roce_counters_add(file, recording);
    for (unsigned i = 0; i < file->line_count; i++)
        if (!scan_matches(file->lines[i], "^([\\w./\\[\\]-]+: ?\\d+|NIC statistics:|)$"))
            recording_not_understood(recording, file, i);
    return true;
}

const Reader READER_ROCE_COUNTERS = {"RoCE counters", SIGNATURE, read_counters, .gathers = true,
                                     .openings = {{.start = "NIC statistics:"}}};
