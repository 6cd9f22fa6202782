/* One row of an nccl-tests table, in any of its layouts. */
#pragma once

#include "replay/formats/nccl_printed.h"

/* What every row starts with: size, count, data type, perhaps a redop, and a number. */
#define ROW_OPENING                                                                                \
    "\\d+\\h+\\d+\\h+(u?int\\d+|half|float|double|bfloat16|f8e\\dm\\d)\\h+([a-z]+\\h+)?-?\\d"

typedef enum { ROW_NONE, ROW_PARTIAL, ROW_DAMAGED, ROW_WHOLE } RowState;

/* Fills in `row` if it is whole, and `taken` if it also ends in a timestamp. */
RowState nccl_row_read(const char *text, PrintedRow *row, Moment *taken);
