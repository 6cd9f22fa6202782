/*     size count type [redop] [root] time algbw busbw #wrong time algbw busbw #wrong [date time]
 *
 * With -I 1, four figures on single iterations follow each #wrong. */
#include "replay/formats/nccl_row.h"

#include "models/base/words.h"
#include "replay/io/scan.h"

#include <math.h>

enum { OPENING_FIELDS = 3, COLUMN_FIELDS = 4, ITERATION_FIELDS = 4, TIMESTAMP_FIELDS = 2 };

static unsigned element_bytes(const char *type)
{
    static const struct {
        const char *name;
        unsigned bytes;
    } TYPES[] = {{"int8", 1},  {"uint8", 1},    {"f8e4m3", 1}, {"f8e5m2", 1},
                 {"half", 2},  {"bfloat16", 2}, {"int32", 4},  {"uint32", 4},
                 {"float", 4}, {"int64", 8},    {"uint64", 8}, {"double", 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (g_str_equal(TYPES[i].name, type))
            return TYPES[i].bytes;
    return 0;
}

static GStrv split_fields(const char *text)
{
    GStrv fields = g_strsplit_set(text, " \t", -1);
    char **kept = fields;
    for (char **field = fields; *field; field++)
        if (**field)
            *kept++ = *field;
        else
            g_free(*field);
    *kept = NULL;
    return fields;
}

/* False unless the figures agree with each other, which a row that lost a digit does not. */
static bool read_column(char *const *fields, unsigned column, PrintedRow *row)
{
    double time_us = parse_real(fields[0]);
    double algbw = row->algbw_GBps[column] = parse_real(fields[1]);
    double busbw = row->busbw_GBps[column] = parse_real(fields[2]);
    double wrong = row->row.wrong[column] = parse_real(fields[3]);
    /* From 10 s on a time has two digits, and the bandwidth is the finer figure. */
    double finer_us = (double)row->row.bytes / algbw / 1e3;
    bool coarse = strstr(fields[0], "e+") != NULL;
    if (coarse && algbw >= 0.2 && fabs(finer_us - time_us) <= time_us * 0.08)
        time_us = finer_us;
    row->row.time_s[column] = time_us / 1e6;
    row->prints_error |= wrong > floor(wrong);
    if (!(busbw >= 0) || !(wrong >= 0 || g_str_equal(fields[3], "N/A")))
        return false;
    return row->row.bytes == 0 || (row->row.bytes <= MOST_MEASURED_BYTES &&
                                   measured_time_is_possible(time_us / 1e6) && algbw >= 0 &&
                                   fabs((double)row->row.bytes / time_us / 1e3 - algbw) <=
                                       0.01 + algbw / (coarse ? 20 : 100));
}

/* A long time is a whole number too, so only the number of fields left shows a root of 0. */
static bool is_root(char *const *fields, unsigned left)
{
    uint64_t root = 0;
    return g_str_equal(fields[0], "-1") ||
           (parse_unsigned(fields[0], 10, &root) && left > 2 * COLUMN_FIELDS);
}

RowState nccl_row_read(const char *text, PrintedRow *row, Moment *taken)
{
    g_auto(GStrv) fields = split_fields(text);
    unsigned length = g_strv_length(fields);
    uint64_t count = 0;
    *row = (PrintedRow){0};
    unsigned element = length >= OPENING_FIELDS ? element_bytes(fields[2]) : 0;
    if (!element || !parse_unsigned(fields[0], 10, &row->row.bytes) ||
        !parse_unsigned(fields[1], 10, &count))
        return ROW_NONE;
    if (count > 0 && row->row.bytes / element % count == 0)
        row->pieces = row->row.bytes / element / count;
    if (strchr(fields[length - 1], ':')) {
        length -= TIMESTAMP_FIELDS;
        *taken = parse_moment(words_intern("%s %s", fields[length], fields[length + 1]));
    }
    unsigned at = OPENING_FIELDS;
    row->blank_redop = at >= length || !g_ascii_isalpha(*fields[at]);
    if (!row->blank_redop)
        row->reduces = !g_str_equal(fields[at++], "none");
    if (at < length && is_root(fields + at, length - at))
        row->rooted = *fields[at++] != '-';
    else
        row->prints_error = true;
    if (length < at + 2 * COLUMN_FIELDS)
        return ROW_PARTIAL;
    unsigned half = (length - at) / 2;
    bool sound = length == at + 2 * half &&
                 (half == COLUMN_FIELDS || half == COLUMN_FIELDS + ITERATION_FIELDS) &&
                 read_column(fields + at, 0, row) && read_column(fields + at + half, 1, row);
    return sound ? ROW_WHOLE : ROW_DAMAGED;
}
