#include "replay/designs/columns.h"

#include "models/base/words.h"
#include "replay/io/yaml.h"

static void read_end(Yaml end, const char **columns)
{
    static const char *const KEYS[END_COLUMNS + 1] = {"device", "port", "type", "rack", "guid"};
    yaml_allow(end, KEYS);
    for (EndColumn i = 0; i < END_COLUMNS; i++)
        columns[i] = yaml_text((i <= END_PORT ? yaml_require : yaml_get)(end, KEYS[i]), NULL);
}

static GPtrArray *read_patterns(Yaml list)
{
    GPtrArray *patterns = g_ptr_array_new();
    g_autoptr(GArray) values = yaml_list(list);
    FOR_EACH_VALUE (Yaml, entry, values)
        g_ptr_array_add(patterns, (gpointer)text_lower_case(yaml_text(entry, "")));
    return patterns;
}

static GHashTable *read_adapters(Yaml mapping)
{
    GHashTable *adapters = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) entries = yaml_entries(mapping);
    FOR_EACH_VALUE (Yaml, entry, entries)
        g_hash_table_insert(adapters, (gpointer)text_lower_case(entry.key),
                            (gpointer)yaml_text(entry, NULL));
    return adapters;
}

bool column_map_is_by_letters(const ColumnMap *map)
{
    bool by_letters = map != NULL;
    for (unsigned i = 0; by_letters && i < 4; i++)
        by_letters = column_name_is_letter(map->ends[i / 2][i % 2 ? END_PORT : END_DEVICE]);
    return by_letters;
}

ColumnMap *column_map_read(const TextFile *file, GError **error)
{
    static const char *const CABLE_KEYS[CABLE_COLUMNS] = {"speed", "width", "cable", "protocol",
                                                          "length"};
    g_autoptr(YamlFile) yaml = yaml_open(file, 1, error);
    if (!yaml)
        return NULL;
    Yaml root = yaml_root(yaml);
    YAML_ALLOW(root, "format", "from", "to", "speed", "width", "cable", "protocol", "length",
               "first_row", "hosts", "switches", "adapters");
    g_autoptr(ColumnMap) map = g_new0(ColumnMap, 1);
    if (yaml_present(yaml_get(root, "from")) || yaml_present(yaml_get(root, "to"))) {
        read_end(yaml_require(root, "from"), map->ends[0]);
        read_end(yaml_require(root, "to"), map->ends[1]);
    }
    for (CableColumn i = 0; i < CABLE_COLUMNS; i++)
        map->cable[i] = yaml_text(yaml_get(root, CABLE_KEYS[i]), NULL);
    map->first_row = yaml_whole(yaml_get(root, "first_row"), 0, 1, INT_MAX);
    if (column_map_is_by_letters(map) && !map->first_row)
        yaml_fail(yaml_get(root, "from"),
                  "columns given by letter need first_row, the row of the first cable");
    map->hosts = read_patterns(yaml_get(root, "hosts"));
    map->switches = read_patterns(yaml_get(root, "switches"));
    map->adapters = read_adapters(yaml_get(root, "adapters"));
    return yaml_finish(yaml, error) ? g_steal_pointer(&map) : NULL;
}

void column_map_free(ColumnMap *map)
{
    g_ptr_array_unref(map->hosts);
    g_ptr_array_unref(map->switches);
    g_hash_table_unref(map->adapters);
    g_free(map);
}
