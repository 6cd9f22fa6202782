/* The table of error limits, in which the first row that fits a link applies. Tables are GArrays of
 * BerLimit. */
#pragma once

#include "inspector/findings/rule.h"
#include "replay/io/yaml.h"

enum { BER_RATIOS = 4 };

/* A row's limits, as the file spells them. */
extern const char *const BER_RATIO_NAMES[BER_RATIOS];
double *ber_ratio(BerLimit *row, unsigned ratio);

/* Fills an empty table. Into an inherited one, each row puts the limits that it gives, for the
 * links that it fits. Errors stay in the YAML file. */
void ber_table_read(Yaml list, GArray *table);

/* Fills two empty tables that judge as `a` and `b` do, and whose rows fit the same links one for
 * one. A limit is NaN where a table has none. */
void ber_tables_align(const GArray *a, const GArray *b, GArray *aligned_a, GArray *aligned_b);

/* Which links the row fits: "NDR, FEC 12/13/14". Interned. */
const char *ber_row_words(const BerLimit *row);
