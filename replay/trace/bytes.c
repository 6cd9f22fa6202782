#include "replay/trace/bytes.h"

#include "models/base/words.h"

#include <string.h>

#define FIRST_MOMENT INT64_C(-62135596800) /* the years 1 to 9999, which can be printed */
#define LAST_MOMENT INT64_C(253402300799)

void put_number(GString *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(out, (char)(number | 0x80));
    g_string_append_c(out, (char)number);
}

void put_signed(GString *out, int64_t number)
{
    put_number(out, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

void put_text(GString *out, const char *text)
{
    put_number(out, text ? strlen(text) + 1 : 0);
    if (text)
        g_string_append(out, text);
}

void put_block(GString *out, const GString *block)
{
    put_number(out, block->len);
    g_string_append_len(out, block->str, (gssize)block->len);
}

ByteCursor cursor_over(const GString *bytes)
{
    const uint8_t *start = (const uint8_t *)bytes->str;
    return (ByteCursor){start, start + bytes->len, false};
}

bool cursor_done(const ByteCursor *cursor)
{
    return !cursor->bad && cursor->at == cursor->end;
}

const uint8_t *get_bytes(ByteCursor *cursor, size_t size)
{
    cursor->bad |= size > (size_t)(cursor->end - cursor->at);
    if (cursor->bad)
        return NULL;
    cursor->at += size;
    return cursor->at - size;
}

uint64_t get_number(ByteCursor *cursor)
{
    uint64_t number = 0;
    for (unsigned shift = 0; !cursor->bad && shift < 64 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    cursor->bad = true;
    return 0;
}

uint64_t get_at_most(ByteCursor *cursor, uint64_t most)
{
    uint64_t number = get_number(cursor);
    cursor->bad |= number > most;
    return cursor->bad ? 0 : number;
}

int64_t get_signed(ByteCursor *cursor)
{
    uint64_t number = get_number(cursor);
    return (int64_t)(number & 1 ? ~(number >> 1) : number >> 1);
}

Moment get_moment(ByteCursor *cursor)
{
    Moment moment = get_signed(cursor);
    cursor->bad |= moment < FIRST_MOMENT || moment > LAST_MOMENT;
    return cursor->bad ? MOMENT_UNKNOWN : moment;
}

size_t get_count(ByteCursor *cursor)
{
    return get_at_most(cursor, cursor->end - cursor->at);
}

ByteCursor get_block(ByteCursor *cursor)
{
    size_t size = get_number(cursor);
    const uint8_t *start = get_bytes(cursor, size);
    return start ? (ByteCursor){start, start + size, false}
                 : (ByteCursor){cursor->end, cursor->end, true};
}

const char *get_text(ByteCursor *cursor)
{
    uint64_t size = get_number(cursor);
    const uint8_t *bytes = size ? get_bytes(cursor, size - 1) : NULL;
    g_autofree char *text = bytes ? g_strndup((const char *)bytes, size - 1) : NULL;
    return words_keep(text);
}

const char *get_required_text(ByteCursor *cursor)
{
    const char *text = get_text(cursor);
    cursor->bad |= !text;
    return text ? text : words_keep("");
}

void put_real(GString *out, double real)
{
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    put_number(out, bits);
}

double get_real(ByteCursor *cursor)
{
    uint64_t bits = get_number(cursor);
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
}
