/* Most logs name neither their collective nor their number of ranks. The rows give both away. */
#include "replay/formats/nccl_printed.h"

#include "models/base/words.h"

#include <math.h>

#define HALF_LAST_DIGIT_GBPS 0.00501 /* bandwidths are printed to two decimals */
#define WIDEST_RANK_RANGE 2          /* as a factor; beyond it, a count would be a guess */

typedef struct {
    double least, most;
} Range;

G_GNUC_PRINTF(3, 4)
static bool note(const PrintedTest *test, GPtrArray *notes, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *words = words_intern_va(format, args);
    va_end(args);
    g_ptr_array_add(notes, (gpointer)words_intern("%s:%u: %s", test->path, test->line, words));
    return false;
}

static const PrintedRow *row_at(const PrintedTest *test, unsigned index)
{
    return &g_array_index(test->rows, PrintedRow, index);
}

static const PrintedRow *last_row(const PrintedTest *test)
{
    return row_at(test, test->rows->len - 1);
}

static const PrintedRank *rank_at(const PrintedTest *test, unsigned index)
{
    return &g_array_index(test->ranks, PrintedRank, index);
}

static unsigned last_listed_count(const PrintedTest *test)
{
    return test->ranks->len ? rank_at(test, test->ranks->len - 1)->rank + 1 : 0;
}

static bool holds(Range range, double value)
{
    return value >= range.least && value <= range.most;
}

/* The values of busbw/algbw that every row allows, given the rounding of both. */
static Range factor_range(const PrintedTest *test)
{
    Range range = {0, INFINITY};
    for (unsigned i = 0; i < 2 * test->rows->len; i++) {
        double algbw = row_at(test, i / 2)->algbw_GBps[i % 2];
        double busbw = row_at(test, i / 2)->busbw_GBps[i % 2];
        range.least =
            fmax(range.least, (busbw - HALF_LAST_DIGIT_GBPS) / (algbw + HALF_LAST_DIGIT_GBPS));
        if (algbw > HALF_LAST_DIGIT_GBPS)
            range.most =
                fmin(range.most, (busbw + HALF_LAST_DIGIT_GBPS) / (algbw - HALF_LAST_DIGIT_GBPS));
    }
    return range;
}

/* The inverse of bus_factor. */
static Range rank_range(Collective collective, Range factor)
{
    double limit = collective == ALL_REDUCE ? 2 : 1;
    return (Range){factor.least < limit ? ceil(limit / (limit - factor.least)) : INFINITY,
                   factor.most < limit ? fmin(floor(limit / (limit - factor.most)), MOST_RANKS)
                                       : MOST_RANKS};
}

/* Alltoall and sendrecv cannot work in place, so nccl-tests never checks that column. */
static bool skips_in_place(const PrintedRow *row)
{
    return !isnan(row->row.wrong[0]) && isnan(row->row.wrong[1]);
}

/* Old versions leave the redop out of all_gather's header, and blank in alltoall's rows. */
static const char *gathering_name(const PrintedTest *test, bool *unsure)
{
    const PrintedRow *row = last_row(test);
    if (row->blank_redop && test->has_header)
        return test->header_has_redop ? "alltoall" : "all_gather";
    *unsure = isnan(row->row.wrong[0]);
    return skips_in_place(row) ? "alltoall" : "all_gather";
}

static const char *inferred_name(const PrintedTest *test, Range factor, bool *unsure)
{
    const PrintedRow *row = last_row(test);
    if (row->rooted)
        return row->reduces ? "reduce" : "broadcast, gather or scatter";
    if (row->pieces > 1 || (row->pieces == 0 && factor.most < 1))
        return row->reduces ? "reduce_scatter" : gathering_name(test, unsure);
    if (!row->reduces || (skips_in_place(row) && holds(factor, 1)))
        return "sendrecv";
    /* Sendrecv prints "sum" too, and its factor of 1 is all_reduce's on two ranks. */
    if (!holds(factor, 1) || !isnan(row->row.wrong[1]) || factor.most >= bus_factor(ALL_REDUCE, 3))
        return "all_reduce";
    return last_listed_count(test) > 2 ? "sendrecv" : "sendrecv, or all_reduce on two ranks";
}

/* How many ranks each host has, if the list starts at rank 0 and deals them out in equal blocks.
 * The last block of a truncated list proves nothing. 0 if it does not show. */
static unsigned block_size(const PrintedTest *test, unsigned ranks)
{
    unsigned block = 0;
    while (block < test->ranks->len && rank_at(test, block)->rank == block &&
           rank_at(test, block)->host == rank_at(test, 0)->host)
        block++;
    bool ends = block < test->ranks->len ? rank_at(test, block)->rank == block : block == ranks;
    if (block == 0 || !ends)
        return 0;
    for (unsigned i = 1; i < test->ranks->len; i++) {
        const PrintedRank *before = rank_at(test, i - 1);
        const PrintedRank *rank = rank_at(test, i);
        if ((rank->host == before->host) != (rank->rank / block == before->rank / block))
            return 0;
    }
    return block;
}

/* Jobs come in round sizes: the count in the range that the highest power of two divides. */
static unsigned roundest(Range range)
{
    unsigned count = (unsigned)range.most;
    while ((count & (count - 1)) >= range.least)
        count &= count - 1;
    return count;
}

/* What the log states or lists is believed only if the arithmetic of the rows allows it. */
static bool count_ranks(const PrintedTest *test, Range factor, Measurement *into, GPtrArray *notes)
{
    Range range = rank_range(into->collective, factor);
    double pieces = (double)last_row(test)->pieces;
    unsigned listed = last_listed_count(test);
    unsigned block = block_size(test, listed);
    if (into->collective != ALL_REDUCE && pieces > 0)
        range = (Range){fmax(range.least, pieces), fmin(range.most, pieces)};
    if (factor.least > factor.most || range.least > range.most)
        return note(test, notes, "passed over a test whose bandwidths fit no %s.",
                    COLLECTIVE_NAMES[into->collective]);
    if (holds(range, test->stated_ranks)) {
        into->ranks = test->stated_ranks;
    } else if (holds(range, listed) && !test->elided && (block == 0 || listed % block == 0)) {
        into->ranks = listed;
    } else if (range.most <= WIDEST_RANK_RANGE * range.least) {
        into->ranks = roundest(range);
        into->ranks_unsure = range.least < range.most;
    } else {
        return note(test, notes, "passed over a test whose number of ranks cannot be told.");
    }
    if (into->ranks_unsure)
        note(test, notes, "the bandwidths fit from %.0f to %.0f ranks; taken as %u.", range.least,
             range.most, into->ranks);
    if (listed > into->ranks)
        return note(test, notes, "passed over a test that lists %u ranks, but has rows of %u.",
                    listed, into->ranks);
    return into->ranks > 1 || note(test, notes, "passed over a test on one GPU.");
}

static void place_ranks(const PrintedTest *test, bool mixed, Measurement *into, GPtrArray *notes)
{
    unsigned block = test->stated_gpus_per_node;
    block = block ? block : block_size(test, into->ranks);
    if (block == 0 || into->ranks % block != 0)
        block = 0;
    if (test->ranks->len > 0 && test->ranks->len < into->ranks)
        note(test, notes, "lists only %u of its %u ranks, so its hosts are not known.",
             test->ranks->len, into->ranks);
    into->gpus_per_node = block;
    if (mixed || test->ranks->len != into->ranks)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < into->ranks; i++)
        if (g_hash_table_add(seen, (gpointer)rank_at(test, i)->host))
            g_ptr_array_add(into->hosts, (gpointer)rank_at(test, i)->host);
    if (into->hosts->len * block != into->ranks) /* dealt out in turn, or unevenly */
        into->gpus_per_node = 0;
}

static int compare_rows(gconstpointer a, gconstpointer b)
{
    const MeasuredRow *x = &((const PrintedRow *)a)->row;
    const MeasuredRow *y = &((const PrintedRow *)b)->row;
    if (x->bytes != y->bytes)
        return x->bytes < y->bytes ? -1 : 1;
    return (x->time_s[0] > y->time_s[0]) - (x->time_s[0] < y->time_s[0]);
}

/* A rounding error is no count of wrong values: only the footer says whether it was too large. */
static double wrong_values(const PrintedTest *test, const PrintedRow *row, unsigned column)
{
    double printed = row->row.wrong[column];
    if (!(row->prints_error || test->header_has_error) || isnan(printed))
        return printed;
    return test->in_bounds && !test->failed ? 0 : NAN;
}

/* Of the rows of one size keeps the median, and the most wrong values. Returns the most repeats. */
static unsigned keep_rows(const PrintedTest *test, GArray *kept)
{
    g_autoptr(GArray) sorted = g_array_copy(test->rows);
    g_array_sort(sorted, compare_rows);
    const PrintedRow *rows = (const void *)sorted->data;
    unsigned repeats = 0;
    for (unsigned first = 0, end = 0; first < sorted->len; first = end) {
        double wrong[2] = {NAN, NAN};
        for (; end < sorted->len && rows[end].row.bytes == rows[first].row.bytes; end++)
            for (unsigned column = 0; column < 2; column++)
                wrong[column] = fmax(wrong[column], wrong_values(test, &rows[end], column));
        MeasuredRow row = rows[(first + end) / 2].row;
        memcpy(row.wrong, wrong, sizeof wrong);
        g_array_append_val(kept, row);
        repeats = MAX(repeats, end - first);
    }
    return repeats;
}

static void take_loop(const PrintedTest *test, Measurement *into)
{
    enum { FEWEST_ROUNDS = 10, PARTS = 5 };
    unsigned rounds = test->rows->len;
    unsigned part = rounds / PARTS;
    for (unsigned i = 0; into->rows->len == 1 && rounds >= FEWEST_ROUNDS && i < rounds; i++) {
        const double *time_s = row_at(test, i)->row.time_s;
        into->looped_s += (time_s[0] + time_s[1]) * test->iterations;
        into->early_s += i < part ? time_s[0] / part : 0;
        into->late_s += i >= rounds - part ? time_s[0] / part : 0;
    }
}

static void take_rows(const PrintedTest *test, Measurement *into, GPtrArray *notes)
{
    unsigned repeats = keep_rows(test, into->rows);
    bool mixed =
        test->rank_lists > 1 || row_at(test, 0)->row.bytes != measurement_row(into, 0)->bytes;
    place_ranks(test, mixed, into, notes);
    if (!mixed)
        take_loop(test, into);
    if (mixed && repeats > 1)
        note(test, notes,
             "holds %u separate runs of %s, interleaved, and not one larger run. The median row of "
             "each size is kept, and its hosts are not known.",
             repeats, measurement_title(into));
    else if (mixed)
        note(test, notes, "holds parts of more than one run, so its hosts are not known.");
    else if (repeats > 1)
        note(test, notes, "runs a size up to %u times; the median row of each is kept.", repeats);
    uint64_t reached = measurement_last_row(into)->bytes;
    into->cut_off = !test->has_footer && (!test->most_bytes || reached <= test->most_bytes / 2);
    if (into->cut_off)
        note(test, notes, "%s is cut off after %s.", measurement_title(into), words_bytes(reached));
}

static bool identify(const PrintedTest *test, Measurement *into, GPtrArray *notes)
{
    if (test->rows->len == 0)
        return note(test, notes, "%s %s.", test->name ? test->name : "a test",
                    test->has_footer ? "has no row of any size"
                                     : "is cut off before its first row");
    if (test->split)
        return note(test, notes, "passed over a test that is split into groups of ranks.");
    Range factor = factor_range(test);
    const char *name =
        test->name ? test->name : inferred_name(test, factor, &into->collective_unsure);
    int collective = words_index(name, COLLECTIVE_NAMES);
    if (collective < 0)
        return note(test, notes, "passed over a test that is not modelled: %s.", name);
    into->collective = collective;
    if (!count_ranks(test, factor, into, notes))
        return false;
    if (into->collective_unsure)
        note(test, notes,
             "all_gather and alltoall cannot be told apart here. Put a line such as '# Collective "
             "test starting: alltoall_perf' above the test.");
    return true;
}

Measurement *printed_measurement(const PrintedTest *test, GPtrArray *notes)
{
    g_autoptr(Measurement) measurement = measurement_new();
    if (!identify(test, measurement, notes))
        return NULL;
    measurement->path = test->path;
    measurement->gpu = test->gpu;
    measurement->gpus_per_thread = MIN(test->gpus_per_thread, measurement->ranks);
    measurement->taken = test->taken;
    measurement->failed = test->failed;
    take_rows(test, measurement, notes);
    return g_steal_pointer(&measurement);
}
