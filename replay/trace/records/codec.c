#include "replay/trace/records/codec.h"

#include "models/base/words.h"

#include <string.h>

#define FIRST_MOMENT INT64_C(-62135596800) /* the years 1 to 9999, which can be printed */
#define LAST_MOMENT INT64_C(253402300799)

Codec codec_reading(const GString *bytes)
{
    const uint8_t *start = (const uint8_t *)bytes->str;
    return (Codec){.at = start, .end = start + bytes->len};
}

bool codec_done(const Codec *codec)
{
    return !codec->bad && codec->at == codec->end;
}

void put_number(GString *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(out, (char)(number | 0x80));
    g_string_append_c(out, (char)number);
}

uint64_t code_number(Codec *codec, uint64_t value, uint64_t most)
{
    if (codec->out) {
        put_number(codec->out, value);
        return value;
    }
    uint64_t number = 0;
    for (unsigned shift = 0; !codec->bad && shift < 64 && codec->at < codec->end; shift += 7) {
        uint8_t byte = *codec->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80 && number <= most)
            return number;
        codec->bad = byte < 0x80;
    }
    codec->bad = true;
    return 0;
}

/* The sign goes in the lowest bit, so that a small number is short either side of 0. */
int64_t code_signed(Codec *codec, int64_t value)
{
    uint64_t doubled = (uint64_t)value << 1;
    uint64_t number = code_number(codec, value < 0 ? ~doubled : doubled, UINT64_MAX);
    return (int64_t)(number & 1 ? ~(number >> 1) : number >> 1);
}

double code_real(Codec *codec, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = code_number(codec, bits, UINT64_MAX);
    memcpy(&value, &bits, sizeof value);
    return value;
}

Moment code_moment(Codec *codec, Moment value)
{
    Moment moment = code_signed(codec, value);
    codec_require(codec, moment >= FIRST_MOMENT && moment <= LAST_MOMENT);
    return codec->bad ? MOMENT_UNKNOWN : moment;
}

size_t code_count(Codec *codec, size_t value)
{
    return code_number(codec, value, codec->end - codec->at);
}

const void *code_bytes(Codec *codec, const void *value, size_t size)
{
    if (codec->out) {
        g_string_append_len(codec->out, value, (gssize)size);
        return value;
    }
    codec_require(codec, size <= (size_t)(codec->end - codec->at));
    if (codec->bad)
        return NULL;
    codec->at += size;
    return codec->at - size;
}

/* The length is stored plus 1, and NULL as 0. */
const char *code_text(Codec *codec, const char *value)
{
    uint64_t size = code_number(codec, value ? strlen(value) + 1 : 0, UINT64_MAX);
    const char *bytes = size ? code_bytes(codec, value, size - 1) : NULL;
    if (codec->out || !bytes)
        return bytes;
    g_autofree char *text = g_strndup(bytes, size - 1);
    return words_keep(text);
}

const char *code_required_text(Codec *codec, const char *value)
{
    const char *text = code_text(codec, value);
    codec_require(codec, text != NULL);
    return codec->bad ? words_keep("") : text;
}

void code_texts(Codec *codec, GPtrArray *texts)
{
    size_t count = code_count(codec, texts->len);
    for (size_t i = 0; i < count && !codec->bad; i++) {
        if (i == texts->len)
            g_ptr_array_add(texts, NULL);
        texts->pdata[i] = (gpointer)code_required_text(codec, texts->pdata[i]);
    }
}

void code_array(Codec *codec, GArray *array, unsigned first,
                void (*code)(Codec *codec, void *element))
{
    size_t size = g_array_get_element_size(array);
    size_t end = first + code_count(codec, array->len - first);
    for (size_t i = first; i < end && !codec->bad; i++) {
        if (i == array->len)
            memset(g_array_set_size(array, i + 1)->data + i * size, 0, size);
        code(codec, array->data + i * size);
        if (codec->bad)
            g_array_set_size(array, i);
    }
}
