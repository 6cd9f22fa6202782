/* The limits of the commissioning gates and of the covenants, as the rules file gives them.
 * docs/accept.md and docs/monitor.md say what each means. */
#pragma once

#include "inspector/findings/rule.h"
#include "replay/io/yaml.h"

typedef enum { TERM_NUMBER, TERM_SHARE, TERM_DURATION, TERM_COUNT } TermUnit;

typedef struct {
    const char *group;
    const char *key;
    TermUnit unit;
    size_t offset; /* of its double in Rules */
    bool advisory; /* it sets a due date or a warning, and no status or day of a breach */
} Term;

/* Under `gates` and under `covenants` in the file. Each ends with a row of zeros. */
extern const Term GATE_TERMS[];
extern const Term COVENANT_TERMS[];

/* Changes the limits that the rules file's root gives. Errors stay in the YAML file. */
void terms_read(Yaml root, Rules *rules);

/* The next value worth trying above `value` (`step` 1) or below it (-1), which is about twice or
 * half as strict. NaN if the file would refuse it. */
double term_step(double value, TermUnit unit, int step);

/* A value as the file would spell it: "1d", "95%". Interned. */
const char *term_words(double value, TermUnit unit);
