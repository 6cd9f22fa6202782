/* The values that a trace's records are made of: varints and counted strings. Each function either
 * writes `value` and returns it, or ignores it and returns what it reads. So one function states a
 * layout for both directions: `x->n = code_number(codec, x->n, MOST_N)`. */
#pragma once

#include "models/base/calendar.h"

#include <glib.h>
#include <stdbool.h>

/* A reader that meets a bad value is marked, and returns 0 or NULL from then on, so that a decoder
 * runs straight through and asks codec_done at its end. A writer checks nothing. */
typedef struct {
    GString *out; /* to append to; NULL in a reader */
    const uint8_t *at;
    const uint8_t *end;
    bool bad;
} Codec;

/* It borrows the bytes. */
Codec codec_reading(const GString *bytes);

/* Whether every value was good and none is left. */
bool codec_done(const Codec *codec);

/* Marks a reader as bad unless `valid`. */
static inline void codec_require(Codec *codec, bool valid)
{
    codec->bad |= !valid && !codec->out;
}

uint64_t code_number(Codec *codec, uint64_t value, uint64_t most);
int64_t code_signed(Codec *codec, int64_t value);
double code_real(Codec *codec, double value);
Moment code_moment(Codec *codec, Moment value);

/* How many entries follow. Each takes a byte or more, which bounds what a record can claim. */
size_t code_count(Codec *codec, size_t value);

/* What is read is borrowed from the reader's bytes. */
const void *code_bytes(Codec *codec, const void *value, size_t size);

/* What is read is interned. Only the first takes and gives NULL. */
const char *code_text(Codec *codec, const char *value);
const char *code_required_text(Codec *codec, const char *value);

/* A count, and that many required texts. A reader needs an empty array to fill. */
void code_texts(Codec *codec, GPtrArray *texts);

/* A count, and the elements from `first` on. A reader gives the array's length as `first`; each new
 * element starts zeroed, and is kept only if it is good. */
void code_array(Codec *codec, GArray *array, unsigned first,
                void (*code)(Codec *codec, void *element));

/* The varint itself: seven bits to a byte, lowest first. */
void put_number(GString *out, uint64_t number);
