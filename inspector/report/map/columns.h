/* The compact columns that a map's JSON is made of. */
#pragma once

#include <jansson.h>

/* Whole numbers as the differences from one to the next, which deflate far better. */
typedef struct {
    json_t *array;
    json_int_t last;
} Deltas;

static inline Deltas deltas_new(void)
{
    return (Deltas){json_array(), 0};
}

/* Rounds the value. What is not finite, or is absurd, becomes null. */
void deltas_add(Deltas *deltas, double value);

/* As a page shows it; null for NULL. */
json_t *json_shown(const char *text);
