/* The cheapest set of things that passes a test, where taking more never hurts and the test is
 * slow.
 *
 * A set that fails, grown until it can grow no more, leaves out a "core": things of which any
 * answer takes at least one. The cheapest set that touches all cores found so far is a lower bound,
 * and the answer as soon as it passes (the implicit hitting set method). */
#pragma once

#include <stdbool.h>

typedef bool (*SetTest)(const bool *taken, void *context);

typedef struct {
    unsigned count;
    const double *costs;
    SetTest passes;
    void *context;
    /* With more than half as many things, neighbours in the order of cost go or stay together. */
    unsigned most_tests;
} Choice;

/* How much is known of a set that passes, from least to most. */
typedef enum {
    OPTIMALITY_ROUGH,   /* some of it may be needless */
    OPTIMALITY_MINIMAL, /* nothing can be left out */
    OPTIMALITY_CHEAPEST,
} Optimality;

/* Taking everything must pass. Fills `taken`. */
Optimality cheapest_set(const Choice *choice, bool *taken);

/* Leaves out of a passing set whatever can be left out, dearest first. */
Optimality cheapest_trim(const Choice *choice, bool *taken);

/* Replaces a passing set by the cheapest that passes, by trying every cheaper one. This alone holds
 * even where taking more hurts. */
void cheapest_of_all(const Choice *choice, bool *taken);
