/* Reading YAML files. A getter that meets a bad value records an error with its line and returns
 * the fallback, so a reader runs straight through and asks yaml_finish at its end. A Yaml is valid
 * as long as its file. The caller unrefs the arrays that it is given. */
#pragma once

#include "models/base/calendar.h"
#include "replay/io/text_file.h"

typedef struct YamlFile YamlFile;

/* A value, which may be absent. */
typedef struct {
    YamlFile *file;
    struct fy_node *node;
    const char *key; /* for messages */
    unsigned line;
} Yaml;

/* Free it with yaml_free. NULL, with an error, for bad syntax, a root that is no mapping, or a
 * `format:` newer than `newest_format`. */
YamlFile *yaml_open(const TextFile *text, unsigned newest_format, GError **error);
void yaml_free(YamlFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YamlFile, yaml_free)
Yaml yaml_root(YamlFile *file);

/* False, with the first error recorded, if there was any. */
bool yaml_finish(YamlFile *file, GError **error);
void yaml_fail(Yaml value, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Records and clears *cause, if it is set. */
void yaml_fail_with(Yaml value, GError **cause);

/* "house.yaml:12", for an error that can only be found later. Interned. */
const char *yaml_origin(Yaml value);

bool yaml_present(Yaml value);
bool yaml_is_mapping(Yaml value);
Yaml yaml_get(Yaml mapping, const char *key);
Yaml yaml_require(Yaml mapping, const char *key);

/* Any key that is not among the NULL-terminated `keys` is an error that suggests the nearest. */
void yaml_allow(Yaml mapping, const char *const *keys);
#define YAML_ALLOW(mapping, ...) yaml_allow(mapping, (const char *const[]){__VA_ARGS__, NULL})

/* A key without a value is an error. For where leaving the key out means something else. */
void yaml_refuse_blanks(Yaml mapping);

/* The elements of a list, or a lone value as a list of one, as an array of Yaml. */
GArray *yaml_list(Yaml value);

/* The values of a mapping, each with its `key`, as an array of Yaml. */
GArray *yaml_entries(Yaml mapping);

static inline Yaml yaml_at(const GArray *values, unsigned index)
{
    return g_array_index(values, Yaml, index);
}

/* An entry's key, as a value for the getters below. */
Yaml yaml_key(Yaml mapping, Yaml entry);

/* Each getter returns `fallback` for an absent value. Text is interned. */
const char *yaml_text(Yaml value, const char *fallback);
double yaml_number(Yaml value, double fallback, double least, double most);
uint64_t yaml_whole(Yaml value, uint64_t fallback, uint64_t least, uint64_t most);
bool yaml_flag(Yaml value, bool fallback);
int yaml_choice(Yaml value, const char *const *choices, int fallback);
double yaml_share(Yaml value, double fallback);        /* "5%" is 0.05 */
int64_t yaml_duration_s(Yaml value, int64_t fallback); /* "30d", "1d12h", "90m", "2w" */
Moment yaml_date(Yaml value, Moment fallback);

/* The text as a quoted YAML scalar, whatever it holds. Interned. */
const char *yaml_quote(const char *text);

/* libfyaml's own document, which points into `source`; free it with fy_document_destroy. NULL, with
 * an error, for bad syntax. */
struct fy_document *yaml_parse(const char *path, const char *source, size_t length, GError **error);
