#include "replay/io/yaml_edit.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/yaml.h"

#include <libfyaml.h>

/* The place that a path of keys leads to, as far as it exists. */
typedef struct {
    GString *text;
    struct fy_document *document;
    struct fy_node *key; /* the last one found; NULL at the root */
    struct fy_node *value;
    char *const *missing;
} Location;

static void location_clear(Location *location)
{
    g_clear_pointer(&location->document, fy_document_destroy);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Location, location_clear)

static bool is_empty(struct fy_node *node)
{
    return !node || (fy_node_is_scalar(node) && !fy_node_get_scalar_token(node));
}

static bool is_quoted(struct fy_node *scalar)
{
    enum fy_node_style style = fy_node_get_style(scalar);
    return style == FYNS_SINGLE_QUOTED || style == FYNS_DOUBLE_QUOTED;
}

/* A quoted scalar's marks lie inside its quotes. */
static size_t start_of(struct fy_node *scalar)
{
    return fy_token_start_mark(fy_node_get_scalar_token(scalar))->input_pos - is_quoted(scalar);
}

static size_t end_of(struct fy_node *scalar)
{
    return fy_token_end_mark(fy_node_get_scalar_token(scalar))->input_pos + is_quoted(scalar);
}

static size_t line_start(const GString *text, size_t at)
{
    const char *end = memrchr(text->str, '\n', at);
    return end ? (size_t)(end - text->str) + 1 : 0;
}

static size_t line_end(const GString *text, size_t at)
{
    return at + strcspn(text->str + at, "\r\n");
}

/* Past the next of `marks` outside comments. Between scalars, nothing else can hide one. */
static size_t past_mark(const GString *text, size_t at, const char *marks)
{
    while (at < text->len && !strchr(marks, text->str[at]))
        at = text->str[at] == '#' ? line_end(text, at) : at + 1;
    return MIN(at + 1, text->len);
}

static size_t end_of_value(const GString *text, struct fy_node *node, size_t from);

/* Where a collection's last entry ends; or for an empty one, just inside its bracket. */
static size_t end_of_entries(const GString *text, struct fy_node *node, size_t from)
{
    struct fy_node_pair *pair =
        fy_node_is_mapping(node) ? fy_node_mapping_get_by_index(node, -1) : NULL;
    if (pair)
        return end_of_value(text, fy_node_pair_value(pair), end_of(fy_node_pair_key(pair)));
    struct fy_node *last =
        fy_node_is_sequence(node) ? fy_node_sequence_get_by_index(node, -1) : NULL;
    return last ? end_of_value(text, last, from) : past_mark(text, from, "{[");
}

/* `from` is the end of its key, since only scalars know their place. */
static size_t end_of_value(const GString *text, struct fy_node *node, size_t from)
{
    if (is_empty(node))
        return past_mark(text, from, ":");
    size_t end = fy_node_is_scalar(node) ? end_of(node) : end_of_entries(text, node, from);
    while (g_ascii_isspace(text->str[end - 1])) /* a block scalar takes its line ends with it */
        end--;
    return fy_node_get_style(node) == FYNS_FLOW ? past_mark(text, end, "}]") : end;
}

static struct fy_node_pair *pair_named(struct fy_node *mapping, const char *key)
{
    void *cursor = NULL;
    struct fy_node_pair *pair = NULL;
    while (mapping && fy_node_is_mapping(mapping) &&
           (pair = fy_node_mapping_iterate(mapping, &cursor)))
        if (g_strcmp0(fy_node_get_scalar0(fy_node_pair_key(pair)), key) == 0)
            break;
    return pair;
}

/* Only a scalar knows its place, and the others are found from their keys. */
static bool keys_have_places(struct fy_node *node)
{
    void *cursor = NULL;
    bool placed = true;
    if (node && fy_node_is_sequence(node))
        for (struct fy_node *item; placed && (item = fy_node_sequence_iterate(node, &cursor));)
            placed = keys_have_places(item);
    if (node && fy_node_is_mapping(node))
        for (struct fy_node_pair *pair; placed && (pair = fy_node_mapping_iterate(node, &cursor));)
            placed = fy_node_get_scalar_token(fy_node_pair_key(pair)) &&
                     keys_have_places(fy_node_pair_value(pair));
    return placed;
}

static bool locate(Location *location, GString *text, char *const *keys, GError **error)
{
    *location = (Location){
        .text = text, .missing = keys, .document = yaml_parse("", text->str, text->len, NULL)};
    if (!location->document)
        return error_set(error, "it must be saved as UTF-8, with ordinary spaces");
    location->value = fy_document_root(location->document);
    if (!keys_have_places(location->value))
        return error_set(error, "it has a key that is not a text");
    for (struct fy_node_pair *pair;
         *location->missing && (pair = pair_named(location->value, *location->missing));
         location->missing++) {
        location->key = fy_node_pair_key(pair);
        location->value = fy_node_pair_value(pair);
        if (location->value &&
            (fy_node_is_alias(location->value) || fy_node_get_anchor(location->value)))
            return error_set(error, "'%s' is shared through an anchor", *location->missing);
    }
    return true;
}

static bool refuse_form(char *const *keys, GError **error)
{
    return error_set(error, "'%s' does not have the form that was expected", keys[0]);
}

static void splice(GString *text, size_t from, size_t to, const char *words)
{
    g_string_erase(text, (gssize)from, (gssize)(to - from));
    g_string_insert(text, (gssize)from, words);
}

static const char *new_line(const GString *text, size_t indent)
{
    return words_intern("%s%*s", strstr(text->str, "\r\n") ? "\r\n" : "\n", (int)indent, "");
}

static size_t indent_at(const GString *text, size_t at)
{
    return strspn(text->str + line_start(text, at), " ");
}

static const char *entry_text(const GString *text, char *const *keys, const char *value, bool flow,
                              size_t indent)
{
    if (!keys[1])
        return words_intern("%s: %s", keys[0], value);
    const char *inner = entry_text(text, keys + 1, value, flow, indent + 2);
    return flow ? words_intern("%s: {%s}", keys[0], inner)
                : words_intern("%s:%s%s", keys[0], new_line(text, indent + 2), inner);
}

/* Adds to the end of the collection at the location. `indent` is of its entries, if it is a block.
 */
static void append(const Location *location, const char *entry, size_t indent)
{
    GString *text = location->text;
    size_t end = end_of_entries(text, location->value, location->key ? end_of(location->key) : 0);
    if (fy_node_get_style(location->value) == FYNS_FLOW)
        splice(text, end, end,
               words_intern("%s%s", strchr("{[", text->str[end - 1]) ? "" : ", ", entry));
    else
        splice(text, line_end(text, end), line_end(text, end),
               words_intern("%s%s", new_line(text, indent), entry));
}

/* Gives the key at the location a value in place of its scalar, or of nothing. */
static void replace(const Location *location, const char *value)
{
    size_t end = end_of_value(location->text, location->value, end_of(location->key));
    if (is_empty(location->value))
        splice(location->text, end, end, words_intern(" %s", value));
    else
        splice(location->text, start_of(location->value), end, value);
}

static bool set(GString *text, char *const *keys, const char *value, GError **error)
{
    g_auto(Location) location;
    if (!locate(&location, text, keys, error))
        return false;
    bool is_scalar = is_empty(location.value) || fy_node_is_scalar(location.value);
    if (is_scalar && location.key) {
        replace(&location,
                *location.missing
                    ? words_intern("{%s}", entry_text(text, location.missing, value, true, 0))
                    : value);
        return true;
    }
    if (!*location.missing || is_scalar || !fy_node_is_mapping(location.value))
        return refuse_form(keys, error);
    bool flow = fy_node_get_style(location.value) == FYNS_FLOW;
    size_t indent = flow ? 0
                         : indent_at(text, start_of(fy_node_pair_key(
                                               fy_node_mapping_get_by_index(location.value, 0))));
    append(&location, entry_text(text, location.missing, value, flow, indent), indent);
    return true;
}

/* The parser accepts layouts that a splice can break, so each edit is tried on a copy and read
 * back. */
bool yaml_edit_set(GString *text, char *const *keys, const char *value, GError **error)
{
    g_autoptr(GString) edited = g_string_new(text->str);
    if (!set(edited, keys, value, error))
        return false;
    g_auto(Location) location;
    if (!locate(&location, edited, keys, NULL) || *location.missing || is_empty(location.value) ||
        !fy_node_compare_string(location.value, value, strlen(value)))
        return refuse_form(keys, error);
    g_string_assign(text, edited->str);
    return true;
}

/* A comment on a block element's line stays. */
static void remove_element(const Location *location, struct fy_node *element)
{
    GString *text = location->text;
    size_t from = start_of(element);
    size_t to = end_of(element) + strspn(text->str + end_of(element), " ");
    if (fy_node_get_style(location->value) != FYNS_FLOW) {
        from = line_start(text, from) + indent_at(text, from);
        if (text->str[to] != '#') {
            from = line_start(text, from);
            to += strcspn(text->str + to, "\n");
            to += to < text->len;
        }
    } else if (text->str[to] == ',') {
        to += 1 + strspn(text->str + to + 1, " ");
    } else if (strncmp(text->str + from - 2, ", ", 2) == 0) {
        from -= 2;
    }
    splice(text, from, to, "");
}

static const char *scalar_for(const char *element)
{
    return g_regex_match_simple("^[a-zA-Z][-\\w ./()]*[\\w)]$", element, 0, 0)
               ? element
               : yaml_quote(element);
}

/* Makes one change, if any is needed. Additions come first, so that a block list is never empty
 * while it has more to gain. */
static bool step_towards(const Location *location, char *const *elements)
{
    if (!fy_node_is_sequence(location->value)) {
        replace(location, words_intern("[%s]", scalar_for(fy_node_get_scalar0(location->value))));
        return true;
    }
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    struct fy_node *unwanted = NULL;
    void *cursor = NULL;
    for (struct fy_node *node; (node = fy_node_sequence_iterate(location->value, &cursor));) {
        const char *element = fy_node_get_scalar0(node);
        if (!g_hash_table_add(present, (gpointer)element) ||
            !g_strv_contains((const char *const *)elements, element))
            unwanted = node;
    }
    struct fy_node *first = fy_node_sequence_get_by_index(location->value, 0);
    bool flow = fy_node_get_style(location->value) == FYNS_FLOW;
    for (; *elements; elements++)
        if (!g_hash_table_contains(present, *elements)) {
            append(location, words_intern("%s%s", flow ? "" : "- ", scalar_for(*elements)),
                   flow ? 0 : indent_at(location->text, start_of(first)));
            return true;
        }
    if (unwanted)
        remove_element(location, unwanted);
    return unwanted != NULL;
}

static bool is_text(struct fy_node *node)
{
    return !is_empty(node) && fy_node_is_scalar(node) && !fy_node_is_alias(node) &&
           !fy_node_get_anchor(node);
}

/* Of a list of texts, or of a text alone. -1 for anything else. */
static int count_texts(struct fy_node *list)
{
    if (!fy_node_is_sequence(list))
        return is_text(list) ? 1 : -1;
    void *cursor = NULL;
    for (struct fy_node *node; (node = fy_node_sequence_iterate(list, &cursor));)
        if (!is_text(node))
            return -1;
    return fy_node_sequence_item_count(list);
}

/* It takes a step for each element that comes or goes, and a few to make or remake the list. */
static bool make_list(GString *text, char *const *keys, char *const *elements, GError **error)
{
    int most_steps = (int)g_strv_length((char **)elements) + 4;
    for (int step = 0; step < most_steps; step++) {
        g_auto(Location) location;
        if (!locate(&location, text, keys, step == 0 ? error : NULL))
            return step > 0 && refuse_form(keys, error);
        if (*location.missing || is_empty(location.value)) {
            if (!yaml_edit_set(text, keys, "[]", error))
                return false;
            continue;
        }
        int count = count_texts(location.value);
        if (count < 0)
            break;
        most_steps += step == 0 ? count : 0;
        if (!step_towards(&location, elements))
            return true;
    }
    return refuse_form(keys, error);
}

bool yaml_edit_list(GString *text, char *const *keys, char *const *elements, GError **error)
{
    g_autoptr(GString) edited = g_string_new(text->str);
    if (!make_list(edited, keys, elements, error))
        return false;
    g_string_assign(text, edited->str);
    return true;
}
