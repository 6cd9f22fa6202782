/* Aliases for devices. They keep what an inspection infers from names: which adapters share a host,
 * the order of hosts and of adapters, which hosts are named alike, which chips share a director,
 * and which names match. */
#include "replay/trace/anonymise/aliases.h"

#include "models/base/words.h"
#include "replay/io/scan.h"
#include "replay/io/text_file.h"

#include <inttypes.h>
#include <string.h>

#define FACTORY_DESCRIPTION "Mellanox Technologies"

enum { ALPHABET = 26 };

typedef enum { ROLE_DEVICE, ROLE_SWITCH, ROLE_HOST, ROLE_COUNT } Role;

typedef struct {
    Role role;
    bool split;           /* one topology spells it in two ways, and so has two hosts */
    const Topology *seen; /* where it was last met, and how it was spelt there */
    const char *spelling;
    unsigned number;
    const char *family;
    unsigned spellings;
} HostKey;

Aliases aliases_new(GBytes *key)
{
    return (Aliases){.key = g_bytes_ref(key),
                     .hosts = g_hash_table_new(NULL, NULL),
                     .host_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .parts = g_hash_table_new(NULL, NULL),
                     .references = g_hash_table_new(NULL, NULL),
                     .phrases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void aliases_clear(Aliases *aliases)
{
    g_bytes_unref(aliases->key);
    g_hash_table_unref(aliases->hosts);
    g_hash_table_unref(aliases->host_keys);
    g_hash_table_unref(aliases->parts);
    g_hash_table_unref(aliases->references);
    g_hash_table_unref(aliases->phrases);
}

static bool is_model(const char *text)
{
    return scan_matches(text, "(?i-m)^(M?(QM|SB|SX|CS|TQ|IS)|Q)\\d{4}(_R[A-Z])?$");
}

/* What topology_node_label says of a device with no name, less its GUID. */
static bool is_nameless(const char *text)
{
    return scan_matches(
        text, "(?i-m)^((unnamed )?(device|adapter|switch|router|aggregation node)( \\d+)?)?$");
}

/* The name in "leaf-3 0x0002c90300001234". Sets `guid` if there is one. */
static const char *without_guid(const char *text, uint64_t *guid)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(scan_regex("(?i-m)^(?:(.*) )?0x([0-9a-f]{1,16})$"), text, 0, &match))
        return text;
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *digits = g_match_info_fetch(match, 2);
    *guid = g_ascii_strtoull(digits, NULL, 16);
    return words_keep(name);
}

static char *host_key(NodeName name)
{
    return g_strndup(name.key, strlen(name.key) - (name.device ? strlen(name.device) + 1 : 0));
}

static void learn_name(Aliases *aliases, NodeName name, Role role, const Topology *topology)
{
    if (!name.full)
        return;
    g_autofree char *key = host_key(name);
    HostKey *known = g_hash_table_lookup(aliases->host_keys, key);
    if (!known) {
        known = g_new0(HostKey, 1);
        g_hash_table_insert(aliases->host_keys, g_steal_pointer(&key), known);
    }
    known->role = MAX(known->role, role);
    known->split |= topology && known->seen == topology && known->spelling != name.host;
    known->seen = topology;
    known->spelling = name.host;
    g_hash_table_insert(aliases->hosts, (gpointer)name.host, known); /* until it is settled */
    if (name.device && !name_is_generic(name.device))
        g_hash_table_add(aliases->parts, (gpointer)text_lower_case(name.device));
}

static bool is_managed(const char *description)
{
    return g_str_has_prefix(description, "MF0;");
}

/* Only a switch's name may hold spaces, so a name of unknown kind is tried as a switch's first. */
static bool reads_as_switch(const Aliases *aliases, const char *text, NodeKind kind)
{
    if (kind != NODE_UNKNOWN || is_managed(text))
        return kind == NODE_SWITCH || is_managed(text);
    NodeName name = name_parse(text, true);
    g_autofree char *key = name.full ? host_key(name) : NULL;
    const HostKey *known = key ? g_hash_table_lookup(aliases->host_keys, key) : NULL;
    return known && known->role == ROLE_SWITCH;
}

void aliases_learn_topology(Aliases *aliases, const Topology *topology)
{
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        bool is_switch = reads_as_switch(aliases, node->description, node->kind);
        if (node->kind == NODE_UNKNOWN)
            g_hash_table_add(aliases->references, (gpointer)node->description);
        else if (node->kind != NODE_AGGREGATION)
            learn_name(aliases, name_parse(node->description, is_switch),
                       is_switch ? ROLE_SWITCH : ROLE_HOST, topology);
    }
}

void aliases_learn_reference(Aliases *aliases, const char *name)
{
    name = name ? without_guid(name, &(uint64_t){0}) : "";
    if (!is_nameless(name))
        g_hash_table_add(aliases->references, (gpointer)words_keep(name));
}

static GList *sorted_keys(GHashTable *table)
{
    return g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)words_compare);
}

/* Maps each family of host names to letters that stand for it: none for the first, then "b". */
static const char *family_letters(GHashTable *families, const char *host)
{
    const char *family = name_family(host);
    if (!g_hash_table_contains(families, family)) {
        g_autoptr(GString) letters = g_string_new(NULL);
        for (unsigned rest = g_hash_table_size(families); rest > 0; rest /= ALPHABET)
            g_string_prepend_c(letters, (char)('a' + rest % ALPHABET));
        g_hash_table_insert(families, (gpointer)family, (gpointer)words_keep(letters->str));
    }
    return g_hash_table_lookup(families, family);
}

/* Numbers are padded, so that no alias starts with another. */
static void number_hosts(Aliases *aliases)
{
    static const char *const WORDS[] = {"device", "switch", "host"};
    int digits = (int)strlen(words_intern("%u", g_hash_table_size(aliases->host_keys)));
    unsigned counts[ROLE_COUNT] = {0};
    g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) spellings = sorted_keys(aliases->hosts);
    for (const GList *spelling = spellings; spelling; spelling = spelling->next) {
        HostKey *known = g_hash_table_lookup(aliases->hosts, spelling->data);
        if (known->spellings++ == 0) {
            known->number = ++counts[known->role];
            known->family =
                known->role == ROLE_HOST ? family_letters(families, spelling->data) : "";
        }
        const char *alias =
            words_intern("%s-%0*u%s", WORDS[known->role], digits, known->number, known->family);
        if (known->split && (known->spellings > 1 || strchr(spelling->data, '.')))
            alias = words_intern("%s.v%u", alias, known->spellings); /* it reads as a domain */
        g_hash_table_insert(aliases->hosts, spelling->data, (gpointer)alias);
        aliases_learn_phrase(aliases, spelling->data, alias);
    }
}

void aliases_settle(Aliases *aliases)
{
    g_autoptr(GList) references = sorted_keys(aliases->references);
    for (const GList *text = references; text; text = text->next)
        learn_name(aliases,
                   name_parse(text->data, reads_as_switch(aliases, text->data, NODE_UNKNOWN)),
                   ROLE_DEVICE, NULL);
    number_hosts(aliases);
    g_autoptr(GList) parts = sorted_keys(aliases->parts);
    unsigned count = 0;
    for (const GList *part = parts; part; part = part->next) {
        const char *alias = words_intern("part-%u", ++count);
        g_hash_table_insert(aliases->parts, part->data, (gpointer)alias);
        if (strlen(part->data) > 2) /* the 1 of "node 1" is no name */
            aliases_learn_phrase(aliases, part->data, alias);
    }
}

static const char *alias_name(const Aliases *aliases, const char *text, NodeKind kind)
{
    if (kind == NODE_AGGREGATION || (kind != NODE_SWITCH && name_is_aggregation_node(text)))
        return words_keep(*text ? AGGREGATION_NODE_DESCRIPTION : "");
    bool is_switch = reads_as_switch(aliases, text, kind);
    NodeName name = name_parse(text, is_switch);
    const char *host = g_hash_table_lookup(aliases->hosts, name.host);
    if (!host)
        return words_keep(*text ? FACTORY_DESCRIPTION : "");
    const char *part = name.device && !name_is_generic(name.device)
                           ? g_hash_table_lookup(aliases->parts, text_lower_case(name.device))
                           : name.device;
    if (is_managed(text))
        return words_intern("MF0;%s%s%s/%s", host, is_model(name.model) ? ":" : "",
                            is_model(name.model) ? name.model : "", part ? part : "U1");
    return part ? words_intern("%s%c%s", host, is_switch ? '/' : ' ', part) : host;
}

const char *alias_description(const Aliases *aliases, const Node *node)
{
    return alias_name(aliases, node->description, node->kind);
}

const char *alias_reference(const Aliases *aliases, const char *name)
{
    if (!name)
        return NULL;
    uint64_t guid = 0;
    name = without_guid(name, &guid);
    const char *alias = is_nameless(name) ? name : alias_name(aliases, name, NODE_UNKNOWN);
    return guid ? words_intern("%s%s0x%016" PRIx64, alias, *alias ? " " : "",
                               alias_guid(aliases, guid))
                : words_keep(alias);
}
