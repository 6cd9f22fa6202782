/* A snapshot as named columns. Each reading is stored against the one that it most likely equals:
 * the same row of the snapshot before, or else the reading above it. */
#include "replay/trace/records.h"

#include "models/base/words.h"
#include "models/link/optics.h"

#include <string.h>

/* Traces store these numbers. */
typedef enum { CODING_INTEGER, CODING_REAL, CODING_TEXT } Coding;

static Coding coding_of(Field field)
{
    FieldType type = FIELDS[field].type;
    if (type == TYPE_TEXT || type == TYPE_IDENTITY)
        return CODING_TEXT;
    return type == TYPE_RATIO ? CODING_REAL : CODING_INTEGER;
}

static Cell expected_cell(const Snapshot *base, Field field, size_t row, Cell above)
{
    return base && snapshot_known(base, field, row) ? base->columns[field].cells[row] : above;
}

static void encode_cell(Coding coding, Cell cell, Cell expected, GString *out)
{
    bool same = cell.number == expected.number;
    uint64_t bits = GUINT64_TO_LE(cell.number);
    if (coding == CODING_INTEGER) {
        put_signed(out, (int64_t)(cell.number - expected.number));
    } else if (coding == CODING_TEXT) {
        put_text(out, same ? NULL : cell.text);
    } else {
        put_number(out, !same);
        g_string_append_len(out, (const char *)&bits, same ? 0 : sizeof bits);
    }
}

static Cell decode_cell(Coding coding, ByteCursor *cursor, Cell expected)
{
    if (coding == CODING_INTEGER)
        return (Cell){.number = expected.number + (uint64_t)get_signed(cursor)};
    if (coding == CODING_TEXT) {
        const char *text = get_text(cursor);
        return text ? (Cell){.text = text} : expected;
    }
    uint64_t bits;
    const uint8_t *stored = get_at_most(cursor, 1) ? get_bytes(cursor, sizeof bits) : NULL;
    if (!stored)
        return expected;
    memcpy(&bits, stored, sizeof bits);
    return (Cell){.number = GUINT64_FROM_LE(bits)};
}

static void encode_column(const Snapshot *snapshot, const Snapshot *base, Field field, GString *out)
{
    size_t rows = snapshot_rows(snapshot, field);
    g_string_set_size(out, (rows + 7) / 8);
    memset(out->str, 0, out->len);
    Coding coding = coding_of(field);
    Cell above = {0};
    for (size_t row = 0; row < rows; row++) {
        if (!snapshot_known(snapshot, field, row))
            continue;
        ((uint8_t *)out->str)[row / 8] |= 1U << row % 8;
        Cell cell = snapshot->columns[field].cells[row];
        encode_cell(coding, cell, expected_cell(base, field, row, above), out);
        above = cell;
    }
}

/* Codes index tables, so one that does not exist is damage. */
static bool is_possible(Field field, Cell cell)
{
    switch (field) {
    case FIELD_SPEED:
        return cell.number < SPEED_COUNT;
    case FIELD_MEDIUM:
        return cell.number <= MEDIUM_EMPTY;
    case FIELD_WIDTH:
        return cell.number <= UINT8_MAX;
    default:
        return coding_of(field) == CODING_TEXT
                   ? cell.text != NULL
                   : coding_of(field) != CODING_REAL || isfinite(cell.ratio);
    }
}

static void decode_column(ByteCursor *cursor, Snapshot *snapshot, const Snapshot *base, Field field)
{
    size_t rows = snapshot_rows(snapshot, field);
    const uint8_t *known = get_bytes(cursor, (rows + 7) / 8);
    Coding coding = coding_of(field);
    Cell cell = {0};
    for (size_t row = 0; known && !cursor->bad && row < rows; row++) {
        if (!(known[row / 8] >> row % 8 & 1))
            continue;
        cell = decode_cell(coding, cursor, expected_cell(base, field, row, cell));
        cursor->bad |= !is_possible(field, cell);
        snapshot_set_cell(snapshot, field, row, cell);
    }
}

void snapshot_encode(const Snapshot *snapshot, const Snapshot *base, GString *out)
{
    put_signed(out, snapshot->taken);
    g_autoptr(GString) column = g_string_new(NULL);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (!snapshot_has(snapshot, field))
            continue;
        put_text(out, FIELDS[field].name);
        put_number(out, FIELDS[field].scope);
        put_number(out, coding_of(field));
        encode_column(snapshot, base, field, column);
        put_block(out, column);
    }
}

static Field field_named(const char *name)
{
    Field field = 0;
    while (field < FIELD_COUNT && !g_str_equal(FIELDS[field].name, name))
        field++;
    return field;
}

Snapshot *snapshot_decode(ByteCursor *cursor, Topology *topology, const Snapshot *base,
                          GPtrArray *skipped)
{
    Snapshot *snapshot = snapshot_new(topology);
    snapshot->taken = get_moment(cursor);
    while (!cursor->bad && cursor->at < cursor->end) {
        const char *name = get_required_text(cursor);
        uint64_t scope = get_number(cursor);
        uint64_t coding = get_number(cursor);
        ByteCursor column = get_block(cursor);
        Field field = field_named(name);
        if (field == FIELD_COUNT || scope != FIELDS[field].scope || coding != coding_of(field)) {
            if (skipped->len < FIELD_COUNT) /* more would add nothing to a note */
                words_add_once(skipped, name);
            continue;
        }
        decode_column(&column, snapshot, base, field);
        cursor->bad |= !cursor_done(&column);
    }
    return snapshot;
}
