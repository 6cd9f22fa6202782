/* Recordings of real fabrics, which are not part of the project. */
#pragma once

#include "replay/io/table.h"
#include "tests/support/recordings.h"

/* Skips the test where there is no corpus. Skipping jumps past every cleanup, so a test that
 * allocates before it opens its first file calls this first. */
void corpus_require(void);

/* The path and the text of a file in the corpus. Interned. Both call corpus_require. */
const char *corpus_path(const char *name);
const char *corpus_file_text(const char *name);

/* One of its CSV or TSV files, for table_free. */
Table *corpus_table(const char *name);
