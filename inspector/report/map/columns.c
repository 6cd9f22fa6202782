#include "inspector/report/map/columns.h"

#include "models/base/words.h"

#include <string.h>
#include <zlib.h>

void deltas_add(Deltas *deltas, double value)
{
    if (!(fabs(value) < 1e12)) {
        json_array_append_new(deltas->array, json_null());
        return;
    }
    json_int_t whole = llrint(value);
    json_array_append_new(deltas->array, json_integer(whole - deltas->last));
    deltas->last = whole;
}

json_t *json_shown(const char *text)
{
    g_autofree char *printable = text ? words_printable(text) : NULL;
    return printable ? json_string(printable) : json_null();
}
