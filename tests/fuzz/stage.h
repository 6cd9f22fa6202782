/* What targets set their input against. */
#pragma once

#include "models/base/error.h"
#include "scenarios/drill/solution.h"
#include "scenarios/source/drill.h"
#include "tests/fuzz/fuzz.h"

#define NOT_RECOGNISED(error) error_set(error, "the input is of another format")

/* A small twin with a few faults, played and inspected once for each process. */
const Solution *sample(void);

/* New evidence with the sample's last snapshot and its design. */
Evidence *sample_evidence(void);

/* Saves the bytes in the process's own scratch folder. Both paths are interned. */
const char *scratch_file(const char *name, GBytes *bytes);
const char *scratch_folder(void);

/* A bundle is many files in one, each behind a line "==> NAME <==", as `head` prints them. Unlike
 * an archive it has no lengths and no checksums, so nearly every mutation leaves it whole. */
typedef struct {
    const char *name; /* interned */
    GString *contents;
} Member;

GArray *bundle_split(GBytes *bundle);
void bundle_add(GString *bundle, const char *name, const char *contents, size_t size);
