/* Loops over GLib's arrays. The array may grow meanwhile, and `break` and `continue` work as ever.
 * Its expression is evaluated at each step. */
#pragma once

#include <glib.h>

#define FOR_EACH_BY(name, array, declaration)                                                      \
    for (unsigned name##_index = 0, name##_goes_on = 1;                                            \
         name##_goes_on && name##_index < (array)->len;                                            \
         name##_goes_on = !name##_goes_on, name##_index++)                                         \
        for (declaration; name##_goes_on; name##_goes_on = 0)

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses */

/* `name` points to each element of a GArray. */
#define FOR_EACH(type, name, array)                                                                \
    FOR_EACH_BY(name, array, type *name = &g_array_index(array, type, name##_index))

/* `name` is a copy of each element of a GArray. */
#define FOR_EACH_VALUE(type, name, array)                                                          \
    FOR_EACH_BY(name, array, type name = g_array_index(array, type, name##_index))

/* `name` is each pointer of a GPtrArray. */
#define FOR_EACH_POINTER(type, name, array)                                                        \
    FOR_EACH_BY(name, array, type *name = (array)->pdata[name##_index])

/* NOLINTEND(bugprone-macro-parentheses) */

/* For FOR_EACH over an array that may be NULL, as those of the papers are. */
static inline const GArray *or_empty(const GArray *array)
{
    static const GArray EMPTY = {0};
    return array ? array : &EMPTY;
}
