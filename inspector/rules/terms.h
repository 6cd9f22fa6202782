/* The limits of the commissioning gates and of the covenants, as the rules file gives them.
 * docs/accept.md and docs/monitor.md say what each means. */
#pragma once

#include "inspector/findings/rule.h"
#include "replay/io/yaml.h"

/* Changes the limits that the rules file's root gives. */
void terms_read(Yaml root, GateLimits *gates, CovenantLimits *covenants);

typedef struct {
    const char *key;   /* "gates.physical.soak"; both are interned */
    const char *value; /* "1d" */
    size_t offset;     /* of its double in the limits */
} TermValue;

/* Each is an array of TermValue, always in the same order. */
GArray *terms_of_gates(const GateLimits *gates);
GArray *terms_of_covenants(const CovenantLimits *covenants);
