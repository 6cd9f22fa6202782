/* A snapshot as named columns. Each reading is stored against the one that it most likely equals:
 * the same row of the snapshot before, or else the reading above it. */
#include "replay/trace/records/records.h"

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

static Cell code_cell(Codec *codec, Coding coding, Cell cell, Cell expected)
{
    if (coding == CODING_INTEGER) {
        int64_t difference = code_signed(codec, (int64_t)(cell.number - expected.number));
        return (Cell){.number = expected.number + (uint64_t)difference};
    }
    bool same = cell.number == expected.number;
    if (coding == CODING_TEXT) {
        const char *text = code_text(codec, same ? NULL : cell.text);
        return text ? (Cell){.text = text} : expected;
    }
    uint64_t bits = GUINT64_TO_LE(cell.number);
    const void *stored =
        code_number(codec, !same, 1) ? code_bytes(codec, &bits, sizeof bits) : NULL;
    if (!stored)
        return expected;
    memmove(&bits, stored, sizeof bits);
    return (Cell){.number = GUINT64_FROM_LE(bits)};
}

static void encode_column(const Snapshot *snapshot, const Snapshot *base, Field field, GString *out)
{
    size_t rows = snapshot_rows(snapshot, field);
    g_string_set_size(out, (rows + 7) / 8);
    memset(out->str, 0, out->len);
    Coding coding = coding_of(field);
    Codec codec = {.out = out};
    Cell above = {0};
    for (size_t row = 0; row < rows; row++) {
        if (!snapshot_known(snapshot, field, row))
            continue;
        ((uint8_t *)out->str)[row / 8] |= 1U << row % 8;
        Cell cell = snapshot->columns[field].cells[row];
        code_cell(&codec, coding, cell, expected_cell(base, field, row, above));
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

static void decode_column(Codec *codec, Snapshot *snapshot, const Snapshot *base, Field field)
{
    size_t rows = snapshot_rows(snapshot, field);
    const uint8_t *known = code_bytes(codec, NULL, (rows + 7) / 8);
    Coding coding = coding_of(field);
    Cell cell = {0};
    for (size_t row = 0; known && !codec->bad && row < rows; row++) {
        if (!(known[row / 8] >> row % 8 & 1))
            continue;
        cell = code_cell(codec, coding, (Cell){0}, expected_cell(base, field, row, cell));
        codec->bad |= !is_possible(field, cell);
        snapshot_set_cell(snapshot, field, row, cell);
    }
}

void snapshot_encode(const Snapshot *snapshot, const Snapshot *base, GString *out)
{
    Codec codec = {.out = out};
    code_moment(&codec, snapshot->taken);
    g_autoptr(GString) column = g_string_new(NULL);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (!snapshot_has(snapshot, field))
            continue;
        code_text(&codec, FIELDS[field].name);
        put_number(out, FIELDS[field].scope);
        put_number(out, coding_of(field));
        encode_column(snapshot, base, field, column);
        put_number(out, column->len);
        code_bytes(&codec, column->str, column->len);
    }
}

static Field field_named(const char *name)
{
    Field field = 0;
    while (field < FIELD_COUNT && !g_str_equal(FIELDS[field].name, name))
        field++;
    return field;
}

Snapshot *snapshot_decode(Codec *codec, Topology *topology, const Snapshot *base,
                          GPtrArray *skipped)
{
    Snapshot *snapshot = snapshot_new(topology);
    snapshot->taken = code_moment(codec, MOMENT_UNKNOWN);
    while (!codec->bad && codec->at < codec->end) {
        const char *name = code_required_text(codec, NULL);
        uint64_t scope = code_number(codec, 0, UINT64_MAX);
        uint64_t coding = code_number(codec, 0, UINT64_MAX);
        size_t size = code_number(codec, 0, UINT64_MAX);
        const uint8_t *start = code_bytes(codec, NULL, size);
        if (!start)
            break;
        Codec column = {.at = start, .end = start + size};
        Field field = field_named(name);
        if (field == FIELD_COUNT || scope != FIELDS[field].scope || coding != coding_of(field)) {
            if (skipped->len < FIELD_COUNT) /* more would add nothing to a note */
                words_add_once(skipped, name);
            continue;
        }
        decode_column(&column, snapshot, base, field);
        codec->bad |= !codec_done(&column);
    }
    return snapshot;
}
