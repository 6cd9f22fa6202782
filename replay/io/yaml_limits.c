#include "replay/io/yaml_limits.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"

#include <libfyaml.h>

typedef struct {
    size_t values;
    size_t bytes;
} Weight;

/* A mapping or a list that has not ended. */
typedef struct {
    bool is_mapping;
    unsigned children;
    const char *anchor; /* interned; may be NULL */
    Weight before;
} Level;

typedef struct {
    const char *path;
    unsigned line;
    Weight total;
    Level levels[MOST_YAML_DEPTH + 1]; /* the first stands for the file */
    unsigned depth;
    GHashTable *anchors; /* an interned name to the Weight of its value */
    GError *error;
} SizeCheck;

static void refuse(SizeCheck *check, const char *what, const char *limit)
{
    error_at(&check->error, check->path, check->line, "%s the limit of %s", what, limit);
}

static void refuse_values(SizeCheck *check)
{
    refuse(check, "with any aliases written out, the file is past",
           words_count(MOST_YAML_VALUES, "value"));
}

/* Within brackets, libfyaml may hold every token before it gives an event. Each bracket or comma
 * stands for a value, so those are counted first. */
static void weigh_punctuation(SizeCheck *check, const TextFile *file)
{
    size_t marks = 0;
    while (check->line < file->line_count && marks <= MOST_YAML_VALUES)
        for (const char *at = file->lines[check->line++]; (at = strpbrk(at, "[{,")); at++)
            marks++;
    if (marks > MOST_YAML_VALUES)
        refuse_values(check);
}

static const char *name_in(struct fy_token *token)
{
    return token ? words_keep(fy_token_get_text0(token)) : NULL;
}

static void add_value(SizeCheck *check, Weight weight)
{
    Level *parent = &check->levels[check->depth];
    check->total.values += weight.values;
    check->total.bytes += weight.bytes;
    if (++parent->children > 1 && check->depth == 0)
        error_at(&check->error, check->path, check->line,
                 "a second YAML document starts here; remove the '---' above it");
    if (parent->is_mapping && parent->children > 2 * MOST_YAML_KEYS)
        refuse(check, "the mapping is past", words_count(MOST_YAML_KEYS, "key"));
    if (check->total.values > MOST_YAML_VALUES)
        refuse_values(check);
    if (check->total.bytes > MOST_YAML_BYTES)
        refuse(check, "with its aliases written out, the file is past",
               words_bytes(MOST_YAML_BYTES));
}

static void keep_anchor(SizeCheck *check, const char *name, Weight weight)
{
    if (name &&
        !g_hash_table_insert(check->anchors, (gpointer)name, g_memdup2(&weight, sizeof weight)))
        error_at(&check->error, check->path, check->line, "two anchors are called '%s'", name);
    if (g_hash_table_size(check->anchors) > MOST_YAML_ANCHORS)
        refuse(check, "the file is past", words_count(MOST_YAML_ANCHORS, "anchor"));
}

static void take_scalar(SizeCheck *check, struct fy_token *anchor, struct fy_token *text)
{
    Weight weight = {1, text ? fy_token_get_text_length(text) : 0};
    if (text || anchor || check->depth > 0) /* a '---' at the end starts an empty document */
        add_value(check, weight);
    keep_anchor(check, name_in(anchor), weight);
}

static void take_alias(SizeCheck *check, const char *name)
{
    const Weight *weight = g_hash_table_lookup(check->anchors, name);
    if (weight)
        add_value(check, *weight);
    else
        error_at(&check->error, check->path, check->line, "no anchor is called '%s'", name);
}

static void start_level(SizeCheck *check, struct fy_token *anchor, bool is_mapping)
{
    Level level = {.is_mapping = is_mapping, .anchor = name_in(anchor), .before = check->total};
    add_value(check, (Weight){.values = 1});
    if (check->depth == MOST_YAML_DEPTH)
        refuse(check, "the YAML is nested deeper than", words_count(MOST_YAML_DEPTH, "level"));
    else
        check->levels[++check->depth] = level;
}

static void end_level(SizeCheck *check)
{
    const Level *level = &check->levels[check->depth--];
    keep_anchor(check, level->anchor,
                (Weight){check->total.values - level->before.values,
                         check->total.bytes - level->before.bytes});
}

static void take_event(SizeCheck *check, struct fy_event *event)
{
    const struct fy_mark *mark = fy_event_start_mark(event);
    if (mark)
        check->line = mark->line + 1;
    if (event->type == FYET_SCALAR)
        take_scalar(check, event->scalar.anchor, event->scalar.value);
    else if (event->type == FYET_ALIAS)
        take_alias(check, name_in(event->alias.anchor));
    else if (event->type == FYET_MAPPING_START)
        start_level(check, event->mapping_start.anchor, true);
    else if (event->type == FYET_SEQUENCE_START)
        start_level(check, event->sequence_start.anchor, false);
    else if (event->type == FYET_MAPPING_END || event->type == FYET_SEQUENCE_END)
        end_level(check);
}

struct fy_parse_cfg yaml_quiet_config(void)
{
    struct fy_diag_cfg quiet;
    fy_diag_cfg_default(&quiet);
    quiet.fp = NULL;
    struct fy_diag *diagnostics = fy_diag_create(&quiet);
    fy_diag_set_collect_errors(diagnostics, true);
    return (struct fy_parse_cfg){.flags = FYPCF_QUIET | FYPCF_JSON_NONE, .diag = diagnostics};
}

bool yaml_check_limits(const TextFile *file, GError **error)
{
    if (file->length > MOST_YAML_BYTES)
        return error_at(error, file->path, 0, "is larger than the limit of %s",
                        words_bytes(MOST_YAML_BYTES));
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    SizeCheck check = {.path = file->path, .anchors = anchors};
    weigh_punctuation(&check, file);
    struct fy_parse_cfg config = yaml_quiet_config();
    struct fy_parser *parser = fy_parser_create(&config);
    fy_parser_set_string(parser, file->text, file->length);
    for (struct fy_event *event; !check.error && (event = fy_parser_parse(parser));) {
        take_event(&check, event);
        fy_parser_event_free(parser, event);
    }
    fy_parser_destroy(parser);
    fy_diag_destroy(config.diag);
    g_autoptr(GError) cause = check.error;
    return !cause || error_set(error, "%s", cause->message);
}
