#include "replay/formats/ethernet/sonic_dump.h"

#include "replay/io/json.h"

#include <inttypes.h>

/* A fabric's dumps have millions of texts, and hardly any needs an escape. */
static void append_string(GString *out, const char *text)
{
    const char *at = text;
    while (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\')
        at++;
    if (!*at) {
        g_string_append_c(g_string_append_len(g_string_append_c(out, '"'), text, at - text), '"');
        return;
    }
    g_autoptr(json_t) json = json_text(text);
    char *escaped = json_dumps(json, JSON_ENCODE_ANY);
    g_string_append(out, escaped);
    free(escaped);
}

void dump_key(SonicDump *dump, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *key = g_strdup_vprintf(format, args);
    va_end(args);
    g_string_append(dump->out, dump->keys++ ? "}},\n" : "{\n");
    append_string(dump->out, key);
    g_string_append(dump->out, ":{");
    if (dump->snapshot->taken != MOMENT_UNKNOWN)
        g_string_append_printf(dump->out, "\"expireat\":%" PRId64 ",\"ttl\":-0.001,",
                               dump->snapshot->taken);
    g_string_append(dump->out, "\"type\":\"hash\",\"value\":{");
    dump->fields = 0;
}

void dump_text(SonicDump *dump, const char *name, const char *text)
{
    if (!text)
        return;
    if (dump->fields++)
        g_string_append_c(dump->out, ',');
    append_string(dump->out, name);
    g_string_append_c(dump->out, ':');
    append_string(dump->out, text);
}

void dump_number(SonicDump *dump, const char *name, uint64_t number)
{
    char text[sizeof "18446744073709551615"];
    g_snprintf(text, sizeof text, "%" PRIu64, number);
    dump_text(dump, name, text);
}

void dump_reading(SonicDump *dump, const char *name, Field field, size_t row)
{
    const Snapshot *snapshot = dump->snapshot;
    FieldType type = FIELDS[field].type;
    bool in_words = field == FIELD_RCV_WORDS || field == FIELD_XMIT_WORDS;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!snapshot_known(snapshot, field, row))
        return;
    if (type == TYPE_NUMBER || type == TYPE_COUNTER)
        dump_number(dump, name,
                    snapshot_number(snapshot, field, row) * (in_words ? WORD_BYTES : 1));
    else if (type == TYPE_MEASURE || type == TYPE_RATIO)
        dump_text(dump, name,
                  g_ascii_formatd(text, sizeof text, "%.9g", snapshot_real(snapshot, field, row)));
    else
        dump_text(dump, name, snapshot_text(snapshot, field, row));
}

void dump_end(SonicDump *dump)
{
    if (dump->keys > 0)
        g_string_append(dump->out, "}}\n}\n");
}
