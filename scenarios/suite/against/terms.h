/* What other limits for the gates and the covenants would change for one source. */
#pragma once

#include "inspector/rules/diff.h"
#include "scenarios/source/source.h"

typedef struct {
    const char *kind; /* "gate" or "covenant" */
    const char *name;
    const char *before; /* "fail, 3 defects", "breached on 2026-10-08" */
    const char *after;
    GArray *causes; /* of unsigned: the diff's changes that move it when made alone */
} TermShift;

/* An array of TermShift, which the caller unrefs. Gates are judged only if a limit of theirs
 * differs, and covenants likewise. `source` was opened by `request`. What cannot be judged gets an
 * interned sentence in `notes`. */
GArray *terms_shifts(const SourceRequest *request, const Source *source, const RulesDiff *diff,
                     GPtrArray *notes);
