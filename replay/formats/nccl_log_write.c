#include "replay/formats/nccl_log.h"

#include <inttypes.h>

enum { FLOAT_BYTES = 4, PIECE_ALIGNMENT = 16 };

static unsigned pieces(Collective collective, unsigned ranks)
{
    return collective == ALL_REDUCE ? 1 : ranks;
}

uint64_t nccl_log_size(Collective collective, unsigned ranks, uint64_t bytes)
{
    uint64_t step = collective == ALL_REDUCE ? FLOAT_BYTES : (uint64_t)PIECE_ALIGNMENT * ranks;
    return bytes - bytes % step;
}

static void write_header(const Measurement *curve, GString *out)
{
    g_string_append_printf(out, "# %s\n# Collective test starting: %s_perf\n", NCCL_LOG_MODELLED,
                           COLLECTIVE_NAMES[curve->collective]);
    g_string_append_printf(out, "# nranks %u gpusPerNode %u\n#\n", curve->ranks,
                           curve->gpus_per_node);
    g_string_append_printf(out, "#%73s%31s\n", "out-of-place", "in-place");
    g_string_append_printf(out, "#%11s  %12s  %8s  %6s  %6s", "size", "count", "type", "redop",
                           "root");
    for (unsigned column = 0; column < 2; column++)
        g_string_append_printf(out, "  %8s  %6s  %6s  %6s", "time", "algbw", "busbw", "#wrong");
    g_string_append_printf(out, "\n#%11s  %12s  %24s  %8s  %6s  %6s  %16s  %6s  %6s\n", "(B)",
                           "(elements)", "", "(us)", "(GB/s)", "(GB/s)", "(us)", "(GB/s)",
                           "(GB/s)");
}

/* Returns the sum of the row's bus bandwidths. */
static double write_row(const Measurement *curve, const MeasuredRow *row, GString *out)
{
    bool reduces = curve->collective == ALL_REDUCE || curve->collective == REDUCE_SCATTER;
    g_string_append_printf(out, "%12" PRIu64 "  %12" PRIu64 "  %8s  %6s  %6d", row->bytes,
                           row->bytes / FLOAT_BYTES / pieces(curve->collective, curve->ranks),
                           "float", reduces ? "sum" : "none", -1);
    double sum_GBps = 0;
    for (unsigned column = 0; column < 2; column++) {
        double time_us = row->time_s[column] * 1e6;
        double algbw_GBps = row->bytes ? (double)row->bytes / time_us / 1e3 : 0;
        double busbw_GBps = algbw_GBps * bus_factor(curve->collective, curve->ranks);
        int decimals = (time_us < 1e4) + (time_us < 1e5);
        g_string_append_printf(out, "  %8.*f  %6.2f  %6.2f  %6s", decimals, time_us, algbw_GBps,
                               busbw_GBps, "N/A");
        sum_GBps += busbw_GBps;
    }
    g_string_append_c(out, '\n');
    return sum_GBps;
}

void nccl_log_write(const Measurement *curve, GString *out)
{
    write_header(curve, out);
    double sum_GBps = 0;
    FOR_EACH (const MeasuredRow, row, curve->rows)
        sum_GBps += write_row(curve, row, out);
    g_string_append_printf(out, "# Avg bus bandwidth    : %g\n",
                           sum_GBps / MAX(2 * curve->rows->len, 1));
}
