/* One test as nccl-tests printed it, and what follows from that. */
#pragma once

#include "models/evidence/measurement.h"

typedef struct {
    MeasuredRow row;
    double algbw_GBps[2];
    double busbw_GBps[2];
    uint64_t pieces;   /* size over count and element size; 0 if that is no whole number */
    bool reduces;      /* it names a reduction */
    bool blank_redop;  /* it does not even say "none" */
    bool rooted;       /* its root is a rank */
    bool prints_error; /* `wrong` holds the largest rounding error, as in old versions */
} PrintedRow;

typedef struct {
    unsigned rank;
    const char *host;
} PrintedRank;

/* Strings are interned. */
typedef struct {
    const char *path;
    unsigned line;    /* where it starts */
    const char *name; /* "all_reduce", or NULL if the log does not say */
    const char *gpu;
    Moment taken;
    uint64_t most_bytes;           /* the size that it was to run up to, or 0 */
    unsigned stated_ranks;         /* from NCCL's debug lines, or 0 */
    unsigned stated_gpus_per_node; /* only in ibtwin's own tables */
    unsigned gpus_per_thread;
    unsigned iterations; /* timed ones for each row, or 0 */
    GArray *ranks;       /* of PrintedRank: the last list */
    unsigned rank_lists; /* more than one if runs wrote into the file side by side */
    bool elided;         /* a mark such as "..." follows the last rank listed */
    bool split;          /* NCCL_TESTS_SPLIT made several groups */
    bool has_header, header_has_redop, header_has_error;
    GArray *rows; /* of PrintedRow, as they came, without those of size 0 */
    bool has_footer, in_bounds, failed;
} PrintedTest;

/* The caller owns the measurement. NULL if the test is passed over. Adds to `notes` why, or else
 * what is unsure. */
Measurement *printed_measurement(const PrintedTest *test, GPtrArray *notes);
