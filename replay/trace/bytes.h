/* The values that a trace's records are made of: varints and counted strings. */
#pragma once

#include "models/base/calendar.h"

#include <glib.h>
#include <stdbool.h>

void put_number(GString *out, uint64_t number);
void put_signed(GString *out, int64_t number);
void put_real(GString *out, double real);
void put_text(GString *out, const char *text); /* may be NULL */
void put_block(GString *out, const GString *block);

/* A getter that meets a bad value marks the cursor and returns 0 or NULL from then on, so that a
 * decoder runs straight through and asks cursor_done at its end. */
typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    bool bad;
} ByteCursor;

ByteCursor cursor_over(const GString *bytes);

/* Whether every value was good and none is left. */
bool cursor_done(const ByteCursor *cursor);

const uint8_t *get_bytes(ByteCursor *cursor, size_t size);
uint64_t get_number(ByteCursor *cursor);
uint64_t get_at_most(ByteCursor *cursor, uint64_t most);
int64_t get_signed(ByteCursor *cursor);
double get_real(ByteCursor *cursor);
Moment get_moment(ByteCursor *cursor);
ByteCursor get_block(ByteCursor *cursor);

/* How many entries follow. Each takes a byte or more, which bounds what a record can claim. */
size_t get_count(ByteCursor *cursor);

/* Interned. Only the first may give NULL. */
const char *get_text(ByteCursor *cursor);
const char *get_required_text(ByteCursor *cursor);
