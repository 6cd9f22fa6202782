#include "models/evidence/subnet.h"

#include "models/base/words.h"
#include "models/fabric/wire.h"

#include <stdlib.h>
#include <string.h>

const char *sl_to_vl_text(uint64_t map)
{
    char text[3 * SERVICE_LEVELS];
    char *end = text;
    for (unsigned level = 0; level < SERVICE_LEVELS; level++) {
        unsigned lane = map >> (60 - 4 * level) & 0xf;
        if (lane >= 10)
            *end++ = '1';
        *end++ = (char)('0' + lane % 10);
        *end++ = ',';
    }
    end[-1] = '\0';
    return words_keep(text);
}

bool sl_to_vl_drops(const char *map)
{
    return map && g_ascii_strtoull(map, NULL, 10) == VL_MANAGEMENT;
}

static int compare_keys(const void *a, const void *b)
{
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

const char *pkeys_text(const uint16_t *table, size_t count)
{
    g_autofree uint16_t *keys = g_memdup2(table, count * sizeof *table);
    g_autoptr(GString) text = g_string_new(NULL);
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++)
        if (keys[i] & PKEY_NUMBER)
            g_string_append_printf(text, "%s%04x", text->len ? "," : "", keys[i]);
    return words_keep(text->str);
}

bool routing_is_adaptive(const char *engine)
{
    return g_str_has_prefix(engine, "ar_") || g_str_has_prefix(engine, "adaptive") ||
           g_str_has_prefix(engine, "dfp");
}

const char *routing_first_engine(const char *engines)
{
    return engines ? words_intern("%.*s", (int)strcspn(engines, ","), engines) : NULL;
}

bool subnet_lacks_master(const Snapshot *snapshot)
{
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        if (snapshot_number(snapshot, FIELD_SM_STATE, node) == SM_MASTER)
            return false;
    return snapshot_number(snapshot, FIELD_MANAGERS_LISTED, 0);
}

Moment master_changes_next(const char **changes)
{
    char *end = NULL;
    Moment at = *changes ? g_ascii_strtoll(*changes, &end, 10) : 0;
    *changes = end;
    return at > 0 && at <= UINT32_MAX ? at : 0;
}

uint64_t sl_to_vl_map(const char *text, uint64_t otherwise)
{
    uint64_t map = otherwise;
    for (int shift = 60; text && *text && shift >= 0; shift -= 4) {
        char *end = NULL;
        uint64_t lane = g_ascii_strtoull(text, &end, 10) & 15;
        map = (map & ~(UINT64_C(15) << shift)) | lane << shift;
        text = end + (*end == ',');
    }
    return map;
}

unsigned pkeys_next(const char **keys)
{
    char *end = NULL;
    unsigned key = g_ascii_strtoull(*keys, &end, 16) & 0xffff;
    *keys = end + (*end == ',');
    return key;
}

bool pkeys_hold(const char *keys, unsigned wanted)
{
    unsigned key = pkeys_next(&keys);
    while (key && key != wanted)
        key = pkeys_next(&keys);
    return key != 0;
}

bool pkeys_can_talk(const char *a, const char *b)
{
    if (!a || !b)
        return true;
    for (unsigned key = pkeys_next(&a); key; key = pkeys_next(&a))
        if (pkeys_hold(b, key | PKEY_FULL) || (key & PKEY_FULL && pkeys_hold(b, key & PKEY_NUMBER)))
            return true;
    return false;
}
