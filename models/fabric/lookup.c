#include "models/fabric/lookup.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

#include <string.h>

enum { MOST_PARTS = 4 };

/* Splits "1/17/2" into its numbers and returns how many; 0 if it holds anything else. */
static unsigned split_numbers(const char *text, guint64 *parts)
{
    g_auto(GStrv) pieces = g_strsplit_set(text, "/p", MOST_PARTS + 1);
    unsigned count = 0;
    for (; pieces[count]; count++)
        if (count == MOST_PARTS ||
            !g_ascii_string_to_unsigned(g_strstrip(pieces[count]), 10, 1, MAX_PORT_NUMBER,
                                        &parts[count], NULL))
            return 0;
    return count;
}

unsigned port_number_parse(const char *text)
{
    g_autofree char *lower = g_strstrip(g_ascii_strdown(text, -1));
    if (g_str_has_suffix(lower, ".0")) /* as pandas saves a column of numbers that has gaps */
        lower[strlen(lower) - 2] = '\0';
    const char *rest = lower;
    static const char *const PREFIXES[] = {"port", "ib", "sw", "p"};
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES) && rest == lower; i++)
        if (g_str_has_prefix(lower, PREFIXES[i]))
            rest += strlen(PREFIXES[i]);

    guint64 parts[MOST_PARTS] = {0};
    unsigned count = split_numbers(rest, parts);
    if (count < 2)
        return count ? parts[0] : 0;
    /* "1/34" is chip and port; any other pair is cage and port. */
    if (count == 2 && parts[0] == 1)
        return parts[1];
    const guint64 *cage = count == 2 ? parts : parts + 1;
    if (cage[1] > 2 || parts[3] > 2)
        return 0;
    guint64 number = 2 * (cage[0] - 1) + cage[1];
    if (count == MOST_PARTS)
        number = 2 * (number - 1) + parts[3];
    return number <= MAX_PORT_NUMBER ? number : 0;
}

/* The GUID that is the text's last word, or 0. A name such as h100x8 ends in none. */
static uint64_t guid_in(const char *text)
{
    const char *word = strrchr(text, ' ') ? strrchr(text, ' ') + 1 : text;
    guint64 guid = 0;
    bool parsed = g_ascii_strncasecmp(word, "0x", 2) == 0 &&
                  g_ascii_string_to_unsigned(word + 2, 16, 1, G_MAXUINT64, &guid, NULL);
    return parsed ? guid : 0;
}

/* Some tools print only ports' GUIDs, and a node that has no other is labelled with that. */
static NodeId find_by_guid(const Topology *topology, uint64_t guid)
{
    NodeId node = topology_find_guid(topology, guid);
    for (PortId port = 0; node == NO_ID && port < topology->port_count; port++)
        if (topology->ports[port].guid == guid)
            node = topology->ports[port].node;
    return node;
}

/* How many nodes the text could mean; `node` is one of them. */
static unsigned count_named(const Topology *topology, const char *text, NodeId *node)
{
    if (guid_in(text)) {
        *node = find_by_guid(topology, guid_in(text));
        return *node != NO_ID;
    }
    const NodeName names[] = {name_parse(text, false), name_parse(text, true)};
    unsigned count = 0;
    bool exactly = false;
    for (NodeId candidate = 0; names[0].key && candidate < topology->node_count; candidate++) {
        const Node *named = &topology->nodes[candidate];
        const NodeName *name = &names[named->kind == NODE_SWITCH];
        bool same = named->name.exact == name->exact;
        if (named->name.key != name->key || names_differ_in_domain(&named->name, name) ||
            (exactly && !same))
            continue;
        count = same && !exactly ? 1 : count + 1; /* the very name outranks those that only fit */
        exactly = same;
        *node = candidate;
    }
    return count;
}

bool topology_lookup_node(const Topology *topology, const char *text, NodeId *node, GError **error)
{
    unsigned count = count_named(topology, text, node);
    if (count == 1)
        return true;
    if (count > 1)
        return error_set(error, "%u devices are called '%s': give a GUID, or the whole name", count,
                         text);
    if (!error) /* finding the nearest name is slow */
        return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (NodeId other = 0; other < topology->node_count; other++)
        if (topology->nodes[other].name.full)
            g_ptr_array_add(names, (gpointer)topology->nodes[other].name.full);
    return error_set(error, "no device is called '%s': %s", text,
                     words_suggest(text, (const char *const *)names->pdata));
}

bool topology_lookup_node_in(const Topology *topology, NodeIndex *node_index, const char *text,
                             NodeId *node, GError **error)
{
    NodeName name = name_parse(text, false);
    if (guid_in(text))
        *node = node_index_find_guid(node_index, guid_in(text));
    else
        *node = name.key == name_parse(text, true).key ? node_index_find_name(node_index, &name)
                                                       : NO_ID;
    return *node != NO_ID || topology_lookup_node(topology, text, node, error);
}

/* "leaf-3 Ethernet8", or with a colon. NO_ID if the text is no such thing. */
static PortId find_by_port_name(const Topology *topology, const char *text)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^(.+?)(?:\\s+port\\s+|:|\\s+)([^\\s:]+)$", text, G_REGEX_CASELESS, 0);
    NodeId node = NO_ID;
    if (g_strv_length(parts) < 3 || count_named(topology, parts[1], &node) != 1)
        return NO_ID;
    FOR_EACH_PORT (port, topology, node)
        if (topology->ports[port].name &&
            g_ascii_strcasecmp(topology->ports[port].name, parts[2]) == 0)
            return port;
    return NO_ID;
}

bool topology_lookup_port(const Topology *topology, const char *text, PortId *port, GError **error)
{
    *port = topology_is_ethernet(topology) ? find_by_port_name(topology, text) : NO_ID;
    if (*port != NO_ID)
        return true;
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(.+?)(?:\\s+port\\s*|:|\\s+)((?:sw|p)?[0-9][0-9/p]*)(?:\\s+\\(.*\\))?$", text,
        G_REGEX_CASELESS, 0);
    NodeId node = NO_ID;
    bool numbered = g_strv_length(parts) > 2 && count_named(topology, text, &node) == 0;
    if (!topology_lookup_node(topology, numbered ? parts[1] : text, &node, error))
        return false;
    if (!numbered && topology->nodes[node].kind == NODE_SWITCH)
        return error_set(error, "'%s' is a switch: add a port, as in '%s port 1'", text, text);
    *port = topology_find_port(topology, node, numbered ? port_number_parse(parts[2]) : 1);
    return *port != NO_ID ||
           error_set(error, "%s has no port %s", topology_node_label(topology, node),
                     numbered ? parts[2] : "1");
}
