/* Aliases for GUIDs and serials, and the search for names in prose. */

#include "replay/trace/anonymise/aliases_text.h"
#include "models/base/words.h"
#include "models/fabric/names.h"
#include "replay/io/scan.h"

#include <inttypes.h>
#include <string.h>

#define LOCALLY_ADMINISTERED (UINT64_C(2) << 56) /* no vendor's GUID starts so */

/* 56 bits of HMAC-SHA-256. */
static uint64_t keyed_hash(const Aliases *aliases, const char *text)
{
    g_autofree char *digest =
        g_compute_hmac_for_string(G_CHECKSUM_SHA256, g_bytes_get_data(aliases->key, NULL),
                                  g_bytes_get_size(aliases->key), text, -1);
    digest[14] = '\0';
    return g_ascii_strtoull(digest, NULL, 16);
}

uint64_t alias_guid(const Aliases *aliases, uint64_t guid)
{
    char text[sizeof "guid " + 16];
    g_snprintf(text, sizeof text, "guid %016" PRIx64, guid);
    return guid ? LOCALLY_ADMINISTERED | keyed_hash(aliases, text) : 0;
}

/* A Feistel network, so that no two addresses share a stand-in. */
uint32_t alias_ipv4(const Aliases *aliases, uint32_t address)
{
    enum { ROUNDS = 4, HALF_BITS = 16 };
    for (unsigned round = 0; round < ROUNDS; round++) {
        char text[sizeof "ipv4 0 ffff"];
        g_snprintf(text, sizeof text, "ipv4 %u %04x", round, (uint16_t)address);
        address =
            address << HALF_BITS | (uint16_t)(address >> HALF_BITS ^ keyed_hash(aliases, text));
    }
    return address;
}

const char *alias_token(const Aliases *aliases, const char *prefix, const char *text)
{
    g_autofree char *upper = text ? g_ascii_strup(text, -1) : NULL;
    return upper ? words_intern("%s%014" PRIX64, prefix, keyed_hash(aliases, upper)) : NULL;
}

static gboolean replace_guid(const GMatchInfo *match, GString *out, gpointer aliases)
{
    g_autofree char *guid = g_match_info_fetch(match, 0);
    g_string_append_printf(out, "%s%016" PRIx64, g_ascii_tolower(guid[1]) == 'x' ? "0x" : "",
                           alias_guid(aliases, g_ascii_strtoull(guid, NULL, 16)));
    return FALSE;
}

const char *alias_guids_in(const Aliases *aliases, const char *text)
{
    const GRegex *regex = scan_regex("(?i)\\b(0x[0-9a-f]{9,16}|[0-9a-f]{16})\\b");
    g_autofree char *replaced =
        text ? g_regex_replace_eval(regex, text, -1, 0, 0, replace_guid, (gpointer)aliases, NULL)
             : NULL;
    return words_keep(replaced);
}

void aliases_learn_phrase(Aliases *aliases, const char *phrase, const char *alias)
{
    if (!phrase || !*phrase)
        return;
    g_hash_table_insert(aliases->phrases, g_ascii_strdown(phrase, -1), (gpointer)alias);
    aliases->longest_phrase = MAX(aliases->longest_phrase, strlen(phrase));
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || (byte & 0x80) || (byte && strchr("_-./\\@", byte));
}

static bool ends_word(const char *at)
{
    return !is_word_byte(*at) || (*at == '.' && !is_word_byte(at[1]));
}

/* The length of the longest learned phrase that the text starts with, or 0. */
static size_t find_phrase(const Aliases *aliases, const char *text, const char **alias)
{
    size_t length = strnlen(text, aliases->longest_phrase);
    g_autofree char *lower = g_ascii_strdown(text, (gssize)length);
    for (; length > 0; length--) {
        lower[length] = '\0';
        *alias = ends_word(text + length) ? g_hash_table_lookup(aliases->phrases, lower) : NULL;
        if (*alias)
            break;
    }
    return length;
}

/* English has plain words, options, numbers and dates. Names, paths and addresses mix them. */
static const char *alias_word(const Aliases *aliases, const char *word, bool trusted)
{
    const char *english = trusted ? "^(-*[a-z]+(-[a-z]+)*|\\d{1,2}x|Gb/s|[-.]+|"
                                    "-?\\d{1,6}(\\.\\d{1,4})?|\\d{4}-\\d\\d-\\d\\d)$"
                                  : "^(port|the|licence|runbooks|switch|adapter|\\d{1,3})$";
    if (name_is_generic(word) ||
        g_regex_match_simple(english, word, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return word;
    if (g_regex_match_simple("^(0x[0-9a-f]{9,16}|[0-9a-f]{16})$", word,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return alias_guids_in(aliases, word);
    return alias_token(aliases, "text-", word);
}

/* The length of the quotation that starts here, up to the last quote mark in the text, or 0.
 * A sheet's name is quoted in square brackets. */
static size_t quotation_length(const char *at, bool after_word)
{
    if (*at == '[' && strchr(at, ']'))
        return strchr(at, ']') + 1 - at;
    bool opens = (*at == '\'' || *at == '"') && !after_word;
    return opens && strrchr(at + 1, *at) ? strrchr(at + 1, *at) + 1 - at : 0;
}

static const char *scrub(const Aliases *aliases, const char *text, bool trusted)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = text; *at;) {
        const char *alias = NULL;
        size_t quoted = quotation_length(at, at > text && is_word_byte(at[-1]));
        size_t length = quoted ? quoted : find_phrase(aliases, at, &alias);
        if (length == 0)
            while (!ends_word(at + length))
                length++;
        g_autofree char *word = g_strndup(at, MAX(length, 1));
        g_string_append(out, quoted   ? "'...'"
                             : alias  ? alias
                             : length ? alias_word(aliases, word, trusted)
                                      : word);
        at += MAX(length, 1);
    }
    return words_keep(out->str);
}

const char *alias_prose(const Aliases *aliases, const char *text)
{
    return text ? scrub(aliases, text, true) : NULL;
}

const char *alias_words(const Aliases *aliases, const char *text)
{
    return text ? scrub(aliases, text, false) : NULL;
}

const char *alias_identity(Aliases *aliases, const char *prefix, const char *text)
{
    const char *alias = alias_token(aliases, prefix, text);
    aliases_learn_phrase(aliases, text, alias);
    return alias;
}
