#include "replay/io/json.h"

#include "models/base/each.h"

#include <inttypes.h>
#include <math.h>

json_t *json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *json_figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_guid(uint64_t guid)
{
    return guid ? json_sprintf("0x%016" PRIx64, guid) : json_null();
}

json_t *json_moment(Moment moment)
{
    return moment == MOMENT_UNKNOWN ? json_null() : json_string(moment_iso8601(moment));
}

json_t *json_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    FOR_EACH_POINTER (const char, text, texts)
        json_array_append_new(array, json_text(text));
    return array;
}
