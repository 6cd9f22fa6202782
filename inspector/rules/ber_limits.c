#include "inspector/rules/ber_limits.h"

#include "models/base/words.h"
#include "models/link/fec.h"

#include <math.h>

enum { MOST_BER_ROWS = 128 };

const char *const BER_RATIO_NAMES[] = {"raw_copper", "raw_optical", "effective", "symbol"};

double *ber_ratio(BerLimit *row, unsigned ratio)
{
    double *ratios[] = {&row->raw_copper, &row->raw_optical, &row->effective, &row->symbol};
    return ratios[ratio];
}

static BerLimit *row_at(const GArray *table, unsigned index)
{
    return &g_array_index(table, BerLimit, index);
}

static uint32_t fec_set(const BerLimit *row)
{
    return row->fec_modes ? row->fec_modes : UINT32_MAX;
}

/* The FEC modes in which `outer` fits every link of `inner`'s speed and chip. */
static uint32_t modes_covered(const BerLimit *outer, const BerLimit *inner)
{
    bool covers = (!outer->speed || outer->speed == inner->speed) &&
                  (!outer->process_nm || outer->process_nm == inner->process_nm);
    return covers ? fec_set(outer) : 0;
}

static bool covers(const BerLimit *outer, const BerLimit *inner)
{
    return (fec_set(inner) & ~modes_covered(outer, inner)) == 0;
}

/* Whether any link of the row gets past the table's first `end` rows. */
static bool is_reached(const GArray *table, unsigned end, const BerLimit *row)
{
    uint32_t left = fec_set(row);
    for (unsigned i = 0; left && i < end; i++)
        left &= ~modes_covered(row_at(table, i), row);
    return left != 0;
}

/* Narrows the row to the links that `other` fits too. False if there are none. */
static bool narrow(BerLimit *row, const BerLimit *other)
{
    row->speed = row->speed ? row->speed : other->speed;
    row->process_nm = row->process_nm ? row->process_nm : other->process_nm;
    uint32_t modes = fec_set(row) & modes_covered(other, row);
    row->fec_modes = modes == UINT32_MAX ? 0 : modes;
    return modes != 0;
}

static BerLimit read_row(Yaml mapping, bool whole)
{
    YAML_ALLOW(mapping, "speed", "chip_nm", "fec", "raw_copper", "raw_optical", "effective",
               "symbol");
    const char *speed = yaml_text(yaml_get(mapping, "speed"), NULL);
    BerLimit row = {.speed = speed ? speed_parse(speed) : SPEED_UNKNOWN,
                    .process_nm = yaml_whole(yaml_get(mapping, "chip_nm"), 0, 1, 100)};
    if (speed && row.speed == SPEED_UNKNOWN)
        yaml_fail(yaml_get(mapping, "speed"), "'%s' is no InfiniBand speed, such as NDR", speed);
    g_autoptr(GArray) modes = yaml_list(yaml_get(mapping, "fec"));
    FOR_EACH_VALUE (Yaml, yaml, modes)
        row.fec_modes |= 1U << yaml_whole(yaml, 0, 0, FEC_OPCODES - 1);
    bool any = false;
    for (unsigned r = 0; r < BER_RATIOS; r++) {
        Yaml value = (whole ? yaml_require : yaml_get)(mapping, BER_RATIO_NAMES[r]);
        *ber_ratio(&row, r) = yaml_number(value, NAN, 1e-30, 1);
        any |= yaml_present(value);
    }
    if (!any)
        yaml_fail(mapping, "the row sets none of raw_copper, raw_optical, effective and symbol");
    yaml_refuse_blanks(mapping);
    return row;
}

/* A limit that the rows above always take first would look as if it were in force. */
static void refuse_shadowed(Yaml mapping, const GArray *above, BerLimit *row)
{
    for (unsigned r = 0; r < BER_RATIOS; r++) {
        uint32_t left = fec_set(row);
        FOR_EACH (BerLimit, limit, above)
            if (!isnan(*ber_ratio(limit, r)))
                left &= ~modes_covered(limit, row);
        if (!left && !isnan(*ber_ratio(row, r)))
            yaml_fail(mapping,
                      "this row's '%s' can never apply: every link that it fits (%s) fits a row "
                      "above it. Put the narrower row first",
                      BER_RATIO_NAMES[r], ber_row_words(row));
    }
}

/* A row of which the change fits only some links is split in two. */
static void overlay(GArray *table, BerLimit *change)
{
    for (unsigned i = 0; i < table->len; i++) {
        BerLimit part = *row_at(table, i);
        if (!narrow(&part, change) || !is_reached(table, i, &part))
            continue;
        for (unsigned r = 0; r < BER_RATIOS; r++)
            if (!isnan(*ber_ratio(change, r)))
                *ber_ratio(&part, r) = *ber_ratio(change, r);
        if (covers(change, row_at(table, i)))
            *row_at(table, i) = part;
        else
            g_array_insert_vals(table, i++, &part, 1);
    }
}

void ber_table_read(Yaml list, GArray *table)
{
    bool whole = table->len == 0;
    g_autoptr(GArray) entries = yaml_list(list);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(BerLimit));
    for (unsigned i = 0; i < MIN(entries->len, MOST_BER_ROWS); i++) {
        BerLimit row = read_row(yaml_at(entries, i), whole);
        refuse_shadowed(yaml_at(entries, i), rows, &row);
        g_array_append_val(rows, row);
    }
    if (whole)
        g_array_append_vals(table, rows->data, rows->len);
    /* From the last, so that the first to fit a link has the last word. */
    for (unsigned i = rows->len; !whole && table->len <= MOST_BER_ROWS && i-- > 0;)
        overlay(table, row_at(rows, i));
    if (MAX(entries->len, table->len) > MOST_BER_ROWS)
        yaml_fail(list, "'ber_limits' comes to more than the limit of %d rows", MOST_BER_ROWS);
}

void ber_tables_align(const GArray *a, const GArray *b, GArray *aligned_a, GArray *aligned_b)
{
    const BerLimit NONE = {.raw_copper = NAN, .raw_optical = NAN, .effective = NAN, .symbol = NAN};
    for (unsigned i = 0; i <= a->len; i++)
        for (unsigned j = 0; j <= b->len; j++) {
            BerLimit of_a = i < a->len ? *row_at(a, i) : NONE;
            BerLimit of_b = j < b->len ? *row_at(b, j) : NONE;
            if (narrow(&of_a, &of_b) && narrow(&of_b, &of_a) &&
                is_reached(aligned_a, aligned_a->len, &of_a)) {
                g_array_append_val(aligned_a, of_a);
                g_array_append_val(aligned_b, of_b);
            }
        }
}

const char *ber_row_words(const BerLimit *row)
{
    g_autoptr(GString) words = g_string_new(row->speed ? speed_name(row->speed) : "any speed");
    if (row->process_nm)
        g_string_append_printf(words, ", %u nm", row->process_nm);
    const char *lead = ", FEC ";
    for (unsigned mode = 0; mode < FEC_OPCODES; mode++)
        if (row->fec_modes >> mode & 1) {
            g_string_append_printf(words, "%s%u", lead, mode);
            lead = "/";
        }
    return words_keep(words->str);
}
