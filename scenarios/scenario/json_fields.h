/* Reading and counting in the JSON objects that workers and journals hand back. */
#pragma once

#include <jansson.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot stand in parentheses */
/* `name` is each element of a JSON array, borrowed. A missing array has none. */
#define FOR_EACH_JSON(name, array)                                                                 \
    for (size_t name##_index = 0, name##_goes_on = 1;                                              \
         name##_goes_on && name##_index < json_array_size(array);                                  \
         name##_goes_on = !name##_goes_on, name##_index++)                                         \
        for (json_t *name = json_array_get(array, name##_index); name##_goes_on; name##_goes_on = 0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Borrowed; NULL if there is none. */
static inline const char *json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* 0 if there is none. */
static inline unsigned json_count_at(const json_t *object, const char *key)
{
    return (unsigned)json_integer_value(json_object_get(object, key));
}

static inline void json_count_one(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_integer(json_count_at(object, key) + 1));
}
