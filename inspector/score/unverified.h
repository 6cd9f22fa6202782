/* What findings keep out of sight. A dark link may be noisy as well, and an adapter behind it may
 * run any firmware. The finding bears the cost, and this says what its repair may bring to light.
 */
#pragma once

#include "inspector/survey/survey.h"

typedef struct {
    GPtrArray *devices; /* interned labels: planned and not seen, or not read in full */
    GPtrArray *ports;   /* planned for a cable, or up, and without a link whose ends were read */
    unsigned links;     /* that those ports stand for */
} Unverified;

/* `findings` holds one Finding for each rule. Release the result with unverified_clear. */
Unverified unverified_list(const Survey *survey, const GPtrArray *findings);
void unverified_clear(Unverified *unverified);

/* A sentence for the report; NULL if everything was in sight. Interned. */
const char *unverified_words(const Unverified *unverified);
