#include "replay/io/yaml.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/scan.h"
#include "replay/io/yaml_limits.h"

#include <jansson.h>
#include <math.h>

struct YamlFile {
    const char *path;
    char *text; /* the document points into it */
    struct fy_document *document;
    GError *error;
};

static void report_syntax(const char *path, struct fy_diag *diagnostics, GError **error)
{
    void *cursor = NULL;
    const struct fy_diag_error *first = fy_diag_errors_iterate(diagnostics, &cursor);
    if (first)
        error_at(error, path, MAX(first->line, 1), "not valid YAML: %s", first->msg);
    else
        error_at(error, path, 0, "is empty");
}

struct fy_document *yaml_parse(const char *path, const char *source, size_t length, GError **error)
{
    struct fy_parse_cfg config = yaml_quiet_config();
    struct fy_document *document = fy_document_build_from_string(&config, source, length);
    if (!document)
        report_syntax(path, config.diag, error);
    fy_diag_destroy(config.diag);
    return document;
}

YamlFile *yaml_open(const TextFile *text, unsigned newest_format, GError **error)
{
    if (!yaml_check_limits(text, error))
        return NULL;
    g_autoptr(YamlFile) file = g_new0(YamlFile, 1);
    file->path = text->path;
    file->text = g_strdup(text->text);
    file->document = yaml_parse(text->path, file->text, text->length, error);
    if (!file->document)
        return NULL;
    if (!yaml_is_mapping(yaml_root(file)))
        yaml_fail(yaml_root(file), "expected keys and values, as in 'key: value'");
    Yaml format = yaml_get(yaml_root(file), "format");
    if (yaml_whole(format, 1, 1, G_MAXUINT) > newest_format)
        yaml_fail(format, "format %s needs a newer ibtwin; this one reads up to format %u",
                  yaml_text(format, ""), newest_format);
    return yaml_finish(file, error) ? g_steal_pointer(&file) : NULL;
}

void yaml_free(YamlFile *file)
{
    g_clear_pointer(&file->document, fy_document_destroy);
    g_clear_error(&file->error);
    g_free(file->text);
    g_free(file);
}

/* Only scalars know their place, so a mapping or a list is on the line of its first one. */
static unsigned line_of(struct fy_node *node, unsigned fallback)
{
    while (node && !fy_node_is_scalar(node))
        node = fy_node_is_sequence(node) ? fy_node_sequence_get_by_index(node, 0)
                                         : fy_node_pair_key(fy_node_mapping_get_by_index(node, 0));
    const struct fy_mark *mark = node ? fy_token_start_mark(fy_node_get_scalar_token(node)) : NULL;
    return mark ? (unsigned)mark->line + 1 : fallback;
}

/* An alias is followed where it is met. yaml_check_limits has seen to it that its anchor exists. */
static Yaml value_of(YamlFile *file, struct fy_node *node, const char *key, unsigned line)
{
    if (node && fy_node_is_alias(node))
        node = fy_anchor_node(
            fy_document_lookup_anchor(file->document, fy_node_get_scalar0(node), FY_NT));
    return (Yaml){file, node, key, line};
}

Yaml yaml_root(YamlFile *file)
{
    struct fy_node *root = fy_document_root(file->document);
    return value_of(file, root, "the file", line_of(root, 1));
}

bool yaml_finish(YamlFile *file, GError **error)
{
    if (!file->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&file->error));
    return false;
}

void yaml_fail(Yaml value, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *cause = g_strdup_vprintf(format, args);
    va_end(args);
    error_at(&value.file->error, value.file->path, value.line, "%s", cause);
}

void yaml_fail_with(Yaml value, GError **cause)
{
    if (*cause)
        yaml_fail(value, "%s", (*cause)->message);
    g_clear_error(cause);
}

const char *yaml_origin(Yaml value)
{
    return words_intern("%s:%u", value.file->path, value.line);
}

bool yaml_present(Yaml value)
{
    if (!value.node || !fy_node_is_scalar(value.node))
        return value.node != NULL;
    const char *text = fy_node_get_scalar0(value.node);
    bool plain = fy_node_get_style(value.node) == FYNS_PLAIN;
    return text && *text && !(plain && (g_str_equal(text, "~") || g_str_equal(text, "null")));
}

bool yaml_is_mapping(Yaml value)
{
    return value.node && fy_node_is_mapping(value.node);
}

static bool expect_mapping(Yaml value)
{
    if (yaml_present(value) && !yaml_is_mapping(value))
        yaml_fail(value, "'%s' must hold keys and values, as in {key: value}", value.key);
    return yaml_is_mapping(value);
}

static const char *name_of(struct fy_node_pair *pair)
{
    struct fy_node *key = fy_node_pair_key(pair);
    const char *name = key && fy_node_is_scalar(key) ? fy_node_get_scalar0(key) : NULL;
    return name ? name : "";
}

static Yaml entry_of(Yaml mapping, struct fy_node_pair *pair)
{
    return value_of(mapping.file, fy_node_pair_value(pair), words_keep(name_of(pair)),
                    line_of(fy_node_pair_key(pair), mapping.line));
}

GArray *yaml_entries(Yaml mapping)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Yaml));
    void *cursor = NULL;
    struct fy_node_pair *pair = NULL;
    while (expect_mapping(mapping) && (pair = fy_node_mapping_iterate(mapping.node, &cursor))) {
        Yaml entry = entry_of(mapping, pair);
        g_array_append_val(entries, entry);
    }
    return entries;
}

static struct fy_node_pair *find_pair(Yaml mapping, const char *key)
{
    void *cursor = NULL;
    struct fy_node_pair *pair = NULL;
    while (expect_mapping(mapping) && (pair = fy_node_mapping_iterate(mapping.node, &cursor)))
        if (g_str_equal(name_of(pair), key))
            break;
    return pair;
}

Yaml yaml_get(Yaml mapping, const char *key)
{
    struct fy_node_pair *pair = find_pair(mapping, key);
    return pair ? entry_of(mapping, pair) : (Yaml){mapping.file, NULL, key, mapping.line};
}

Yaml yaml_key(Yaml mapping, Yaml entry)
{
    return (Yaml){mapping.file, fy_node_pair_key(find_pair(mapping, entry.key)), mapping.key,
                  entry.line};
}

Yaml yaml_require(Yaml mapping, const char *key)
{
    Yaml value = yaml_get(mapping, key);
    if (!yaml_present(value))
        yaml_fail(value, "'%s' is missing", key);
    return value;
}

void yaml_allow(Yaml mapping, const char *const *keys)
{
    g_autoptr(GArray) entries = yaml_entries(mapping);
    FOR_EACH_VALUE (Yaml, entry, entries)
        if (!g_strv_contains(keys, entry.key))
            yaml_fail(entry, "unknown key '%s': %s", entry.key, words_suggest(entry.key, keys));
}

void yaml_refuse_blanks(Yaml mapping)
{
    g_autoptr(GArray) entries = yaml_entries(mapping);
    FOR_EACH_VALUE (Yaml, entry, entries)
        if (!yaml_present(entry))
            yaml_fail(entry, "'%s' has no value", entry.key);
}

GArray *yaml_list(Yaml value)
{
    GArray *elements = g_array_new(FALSE, FALSE, sizeof(Yaml));
    if (!yaml_present(value))
        return elements;
    if (!fy_node_is_sequence(value.node))
        return g_array_append_val(elements, value);
    void *cursor = NULL;
    struct fy_node *node = NULL;
    while ((node = fy_node_sequence_iterate(value.node, &cursor))) {
        Yaml element = value_of(value.file, node, value.key, line_of(node, value.line));
        g_array_append_val(elements, element);
    }
    return elements;
}

const char *yaml_text(Yaml value, const char *fallback)
{
    if (!yaml_present(value))
        return fallback;
    if (fy_node_is_scalar(value.node)) {
        g_autofree char *text = g_utf8_make_valid(fy_node_get_scalar0(value.node), -1);
        return words_keep(g_strstrip(text));
    }
    yaml_fail(value, "'%s' must be a single value, not a list or a mapping", value.key);
    return fallback;
}

double yaml_number(Yaml value, double fallback, double least, double most)
{
    const char *text = yaml_text(value, NULL);
    double number = parse_real(text);
    if (number >= least && number <= most)
        return number;
    if (text)
        yaml_fail(value, "'%s' must be a number from %g to %g, not '%s'", value.key, least, most,
                  text);
    return fallback;
}

uint64_t yaml_whole(Yaml value, uint64_t fallback, uint64_t least, uint64_t most)
{
    const char *text = yaml_text(value, NULL);
    uint64_t number = 0;
    if (parse_unsigned(text, 0, &number) && number >= least && number <= most)
        return number;
    if (text)
        yaml_fail(value, "'%s' must be a whole number from %s to %s, not '%s'", value.key,
                  words_number(least), words_number(most), text);
    return fallback;
}

int yaml_choice(Yaml value, const char *const *choices, int fallback)
{
    const char *text = yaml_text(value, NULL);
    int index = text ? words_index(text, choices) : fallback;
    if (text && index < 0) {
        yaml_fail(value, "'%s' cannot be '%s': %s", value.key, text, words_suggest(text, choices));
        return fallback;
    }
    return index;
}

bool yaml_flag(Yaml value, bool fallback)
{
    static const char *const NO_THEN_YES[] = {"false", "true", "no", "yes", NULL};
    return yaml_choice(value, NO_THEN_YES, fallback) % 2;
}

double yaml_share(Yaml value, double fallback)
{
    const char *text = yaml_text(value, NULL);
    if (!text)
        return fallback;
    g_autofree char *digits =
        g_str_has_suffix(text, "%") ? g_strndup(text, strlen(text) - 1) : NULL;
    double percent = parse_real(digits);
    if (percent >= 0 && percent <= 100)
        return percent / 100;
    yaml_fail(value, "'%s' must be a percentage, such as 5%%, not '%s'", value.key, text);
    return fallback;
}

int64_t yaml_duration_s(Yaml value, int64_t fallback)
{
    const char *text = yaml_text(value, NULL);
    if (!text)
        return fallback;
    double duration_s = g_str_equal(text, "0") ? 0 : parse_duration_s(text);
    if (isnan(duration_s))
        yaml_fail(value, "'%s' must be a duration with a unit, such as 30d, 12h or 90m, not '%s'",
                  value.key, text);
    else if (duration_s > (double)LONGEST_DURATION_DAYS * DAY_S)
        yaml_fail(value, "'%s' is past the limit of %s", value.key,
                  words_count(LONGEST_DURATION_DAYS, "day"));
    else
        return llround(duration_s);
    return fallback;
}

/* parse_moment passes over what follows a time, as a tool's header needs: "PST" would be UTC. */
static bool zone_is_clear(const char *text)
{
    return !strchr(text, ':') ||
           g_regex_match_simple(
               ":\\d\\d?([.,]\\d+)? *([AP]M|\\d{4})? *(Z|UTC|GMT)? *([+-]\\d\\d(\\d\\d)?)?$", text,
               G_REGEX_CASELESS, 0);
}

Moment yaml_date(Yaml value, Moment fallback)
{
    const char *text = yaml_text(value, NULL);
    Moment moment = text ? parse_moment(text) : fallback;
    if (text && moment == MOMENT_UNKNOWN) {
        yaml_fail(value,
                  "'%s' is no date, or its day and month could be either way round: write "
                  "'%s' as year-month-day, such as 2026-10-08",
                  text, value.key);
        return fallback;
    }
    if (text && !zone_is_clear(text))
        yaml_fail(value, "the zone of '%s' is not known: write it as Z, or as in 22:00-08:00",
                  text);
    return moment;
}

/* Every JSON string is a YAML scalar. */
const char *yaml_quote(const char *text)
{
    json_t *string = json_string(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    const char *interned = words_keep(quoted);
    free(quoted);
    json_decref(string);
    return interned;
}
