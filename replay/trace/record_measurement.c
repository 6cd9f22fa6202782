/* One test of nccl-tests. Times are kept as the doubles that they are, so verdicts cannot move. */
#include "replay/trace/records.h"

enum { CUT_OFF = 1, FAILED = 2, COLLECTIVE_UNSURE = 4, RANKS_UNSURE = 8 };

void measurement_encode(const Measurement *measurement, GString *out)
{
    put_text(out, measurement->path);
    put_number(out, measurement->collective);
    put_number(out, measurement->ranks);
    put_number(out, measurement->gpus_per_node);
    put_number(out, measurement->gpus_per_thread);
    put_text(out, measurement->gpu);
    put_signed(out, measurement->taken);
    put_number(out, measurement->cut_off * CUT_OFF + measurement->failed * FAILED +
                        measurement->collective_unsure * COLLECTIVE_UNSURE +
                        measurement->ranks_unsure * RANKS_UNSURE);
    put_real(out, measurement->looped_s);
    put_real(out, measurement->early_s);
    put_real(out, measurement->late_s);
    put_number(out, measurement->hosts->len);
    for (unsigned i = 0; i < measurement->hosts->len; i++)
        put_text(out, measurement->hosts->pdata[i]);
    put_number(out, measurement->rows->len);
    FOR_EACH (const MeasuredRow, row, measurement->rows) {
        put_number(out, row->bytes);
        for (unsigned column = 0; column < 2; column++) {
            put_real(out, row->time_s[column]);
            put_real(out, row->wrong[column]);
        }
    }
}

static void decode_rows(ByteCursor *cursor, GArray *rows)
{
    MeasuredRow row = {0};
    for (size_t left = get_count(cursor); left > 0 && !cursor->bad; left--) {
        uint64_t smaller = row.bytes;
        row.bytes = get_at_most(cursor, MOST_MEASURED_BYTES);
        cursor->bad |= row.bytes <= smaller;
        for (unsigned column = 0; column < 2; column++) {
            row.time_s[column] = get_real(cursor);
            row.wrong[column] = get_real(cursor);
            cursor->bad |= !measured_time_is_possible(row.time_s[column]);
        }
        g_array_append_val(rows, row);
    }
    cursor->bad |= rows->len == 0;
}

void measurement_decode(ByteCursor *cursor, Evidence *evidence)
{
    g_autoptr(Measurement) measurement = measurement_new();
    measurement->path = get_required_text(cursor);
    measurement->collective = get_at_most(cursor, COLLECTIVE_COUNT - 1);
    measurement->ranks = get_at_most(cursor, MOST_RANKS);
    measurement->gpus_per_node = get_at_most(cursor, measurement->ranks);
    cursor->bad |=
        measurement->ranks < 2 || measurement->ranks % MAX(measurement->gpus_per_node, 1);
    measurement->gpus_per_thread = get_at_most(cursor, measurement->ranks);
    measurement->gpu = get_text(cursor);
    measurement->taken = get_moment(cursor);
    uint64_t flags = get_number(cursor);
    measurement->cut_off = flags & CUT_OFF;
    measurement->failed = flags & FAILED;
    measurement->collective_unsure = flags & COLLECTIVE_UNSURE;
    measurement->ranks_unsure = flags & RANKS_UNSURE;
    measurement->looped_s = get_real(cursor);
    measurement->early_s = get_real(cursor);
    measurement->late_s = get_real(cursor);
    cursor->bad |= !(measurement->looped_s >= 0 && measurement->looped_s < 1e12);
    for (size_t left = get_count(cursor); left > 0 && !cursor->bad; left--)
        g_ptr_array_add(measurement->hosts, (gpointer)get_required_text(cursor));
    uint64_t placed = (uint64_t)measurement->hosts->len * measurement->gpus_per_node;
    cursor->bad |= placed != 0 && placed != measurement->ranks;
    decode_rows(cursor, measurement->rows);
    if (cursor_done(cursor))
        evidence_add_measurement(evidence, measurement);
}
