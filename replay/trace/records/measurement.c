/* One test of nccl-tests. Times are kept as the doubles that they are, so verdicts cannot move. */
#include "replay/trace/records/records.h"

enum { CUT_OFF = 1, FAILED = 2, COLLECTIVE_UNSURE = 4, RANKS_UNSURE = 8 };

static void code_row(Codec *codec, void *element)
{
    MeasuredRow *row = element;
    row->bytes = code_number(codec, row->bytes, MOST_MEASURED_BYTES);
    for (unsigned column = 0; column < 2; column++) {
        row->time_s[column] = code_real(codec, row->time_s[column]);
        row->wrong[column] = code_real(codec, row->wrong[column]);
        codec_require(codec, measured_time_is_possible(row->time_s[column]));
    }
}

static void code_measurement(Codec *codec, Measurement *test)
{
    test->path = code_required_text(codec, test->path);
    test->collective = code_number(codec, test->collective, COLLECTIVE_COUNT - 1);
    test->ranks = code_number(codec, test->ranks, MOST_RANKS);
    test->gpus_per_node = code_number(codec, test->gpus_per_node, test->ranks);
    test->gpus_per_thread = code_number(codec, test->gpus_per_thread, test->ranks);
    test->gpu = code_text(codec, test->gpu);
    test->taken = code_moment(codec, test->taken);
    uint64_t flags = test->cut_off * CUT_OFF + test->failed * FAILED +
                     test->collective_unsure * COLLECTIVE_UNSURE +
                     test->ranks_unsure * RANKS_UNSURE;
    flags = code_number(codec, flags, UINT64_MAX);
    test->cut_off = flags & CUT_OFF;
    test->failed = flags & FAILED;
    test->collective_unsure = flags & COLLECTIVE_UNSURE;
    test->ranks_unsure = flags & RANKS_UNSURE;
    test->looped_s = code_real(codec, test->looped_s);
    test->early_s = code_real(codec, test->early_s);
    test->late_s = code_real(codec, test->late_s);
    code_texts(codec, test->hosts);
    code_array(codec, test->rows, 0, code_row);
}

void measurement_encode(const Measurement *measurement, GString *out)
{
    Measurement copy = *measurement;
    code_measurement(&(Codec){.out = out}, &copy);
}

void measurement_decode(Codec *codec, Evidence *evidence)
{
    g_autoptr(Measurement) test = measurement_new();
    code_measurement(codec, test);
    uint64_t placed = (uint64_t)test->hosts->len * test->gpus_per_node;
    codec_require(codec, test->ranks >= 2 && test->ranks % MAX(test->gpus_per_node, 1) == 0);
    codec_require(codec, placed == 0 || placed == test->ranks);
    codec_require(codec, test->looped_s >= 0 && test->looped_s < 1e12);
    codec_require(codec, test->rows->len > 0);
    uint64_t smaller = 0;
    FOR_EACH (const MeasuredRow, row, test->rows) {
        codec_require(codec, row->bytes > smaller);
        smaller = row->bytes;
    }
    if (codec_done(codec))
        evidence_add_measurement(evidence, test);
}
