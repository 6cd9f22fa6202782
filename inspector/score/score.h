/* From findings to points and a verdict. Withholding evidence never earns a pass. */
#pragma once

#include "inspector/findings/finding.h"

/* From best to worst, but for the last. */
typedef enum {
    RESULT_PASS,
    RESULT_CONDITIONS,
    RESULT_INCOMPLETE,
    RESULT_FAIL,
    RESULT_NOT_ASSESSED, /* a layer without evidence, or an inspection within a scope */
} Result;

/* NULL-terminated, as JSON and scenarios spell them. */
extern const char *const RESULT_NAMES[];

typedef struct {
    Result result;
    unsigned score;  /* has no meaning when not assessed */
    unsigned weight; /* what its full LAYER_POINTS are worth in the total */
} LayerScore;

typedef struct {
    LayerScore layers[LAYER_COUNT];
    unsigned total; /* of the layers that were assessed */
    unsigned out_of;
    Result result;
    const char *reason; /* why the result is no better; NULL for a pass */
} Score;

/* `findings` holds one Finding for each rule, with its points set. */
Score score_findings(const Rules *rules, const GPtrArray *findings);

/* Sets the total, rounded down, and what it is out of, from the layers. */
void score_add_up(Score *score);

/* A sentence on the weights of the layers, or NULL if they are equal. Interned. */
const char *score_weights_words(const Rules *rules);
