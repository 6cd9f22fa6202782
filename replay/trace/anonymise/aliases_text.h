/* The aliases of GUIDs, serials and free text, and the state that all aliases share. Text that is
 * returned is interned, and NULL gives NULL. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    GBytes *key;
    GHashTable *hosts;      /* each spelling of a host or chassis, to its alias */
    GHashTable *host_keys;  /* what the spellings of one have in common, to what is known of it */
    GHashTable *parts;      /* what follows a host's name, in lower case, to its alias */
    GHashTable *references; /* a set: names of which it is not known what they name */
    GHashTable *phrases;    /* everything to look for in prose, in lower case, to its alias */
    size_t longest_phrase;
} Aliases;

void aliases_learn_phrase(Aliases *aliases, const char *phrase, const char *alias);

uint64_t alias_guid(const Aliases *aliases, uint64_t guid); /* 0 for 0 */
uint32_t alias_ipv4(const Aliases *aliases, uint32_t address);

/* `prefix` and fourteen hex digits, which are the same for the text in any case. */
const char *alias_token(const Aliases *aliases, const char *prefix, const char *text);

/* The same for a serial or a name, which prose is then searched for too. */
const char *alias_identity(Aliases *aliases, const char *prefix, const char *text);

#define SERIAL_PREFIX "SN"
#define RACK_PREFIX "rack-"

/* The text with its GUIDs replaced. */
const char *alias_guids_in(const Aliases *aliases, const char *text);

/* A sentence of ibtwin's, less the phrases learned, quotations, and words that look like names. */
const char *alias_prose(const Aliases *aliases, const char *text);

/* The same for a person's words, of which any might be a name. */
const char *alias_words(const Aliases *aliases, const char *text);
