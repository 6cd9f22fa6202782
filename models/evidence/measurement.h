/* One test of nccl-tests, as its log has it. Free a new one or a copy with measurement_free. Rows
 * are borrowed from it. */
#pragma once

#include "models/base/calendar.h"
#include "models/nccl/terms.h"

#include <glib.h>

enum { MOST_RANKS = 1 << 20 };
#define MOST_MEASURED_BYTES (UINT64_C(1) << 50)

typedef struct {
    uint64_t bytes;
    double time_s[2]; /* out of place, then in place */
    double wrong[2];  /* NaN if they were not checked */
} MeasuredRow;

/* Strings are interned. */
typedef struct {
    const char *path;
    Collective collective;
    unsigned ranks;           /* at least 2 */
    unsigned gpus_per_node;   /* divides `ranks`; 0 if the log does not say */
    unsigned gpus_per_thread; /* its -g; likewise */
    const char *gpu;          /* "NVIDIA H100 80GB HBM3", or NULL */
    GPtrArray *hosts;         /* each once, in rank order; empty unless the log lists them all */
    Moment taken;
    GArray *rows; /* of MeasuredRow, by size, without those of size 0; never empty */
    /* If it ran one size over and over: for how long (0 if the log does not say), and the mean time
     * of the first and of the last fifth of the rounds. Otherwise all are 0. */
    double looped_s, early_s, late_s;
    bool modelled;          /* ibtwin wrote the log: nothing was measured */
    bool cut_off;           /* the log ends before the test does */
    bool failed;            /* the footer counts values out of bounds */
    bool collective_unsure; /* taken for all_gather, though it may be alltoall */
    bool ranks_unsure;      /* the roundest of the counts that fit the bandwidths */
} Measurement;

Measurement *measurement_new(void);
void measurement_free(Measurement *measurement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurement, measurement_free)

Measurement *measurement_copy(const Measurement *original);

/* An array that owns its Measurements. The caller unrefs it. */
GPtrArray *measurements_new(void);

/* From the least that nccl-tests can print to eleven days. */
static inline bool measured_time_is_possible(double time_s)
{
    return time_s > 5e-9 && time_s <= 1e6;
}

static inline const MeasuredRow *measurement_row(const Measurement *measurement, unsigned index)
{
    return &g_array_index(measurement->rows, MeasuredRow, index);
}

static inline const MeasuredRow *measurement_last_row(const Measurement *measurement)
{
    return measurement_row(measurement, measurement->rows->len - 1);
}

/* The bus bandwidth of this test, had `bytes` taken `time_s`. */
double measurement_busbw_GBps(const Measurement *measurement, uint64_t bytes, double time_s);

/* "all_reduce on 16 GPUs", with whatever is unsure about that. Interned. */
const char *measurement_title(const Measurement *measurement);
