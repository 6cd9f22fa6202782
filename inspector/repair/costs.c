#include "inspector/repair/costs.h"

#include "models/base/embedded.h"
#include "models/base/words.h"
#include "replay/io/yaml.h"

#include <string.h>

enum { COSTS_FORMAT = 1, MOST_HOURS = 10000 };

static const double LEAST_HOURS = 0.01; /* plans weigh what a step gains by its hours */
static const double MOST_MONEY = 1e12;

extern const EmbeddedFile SHIPPED_COSTS[];

const Act *costs_act(const Costs *costs, const char *id)
{
    FOR_EACH (Act, act, costs->acts)
        if (g_str_equal(act->id, id))
            return act;
    return NULL;
}

static void read_act(Yaml mapping, Act *act)
{
    YAML_ALLOW(mapping, "hours", "parts", "first_time");
    act->hours = yaml_number(yaml_get(mapping, "hours"), act->hours, LEAST_HOURS, MOST_HOURS);
    act->parts = yaml_number(yaml_get(mapping, "parts"), act->parts, 0, MOST_MONEY);
    act->first_time = yaml_share(yaml_get(mapping, "first_time"), act->first_time);
}

/* The first file that is read says which acts there are. */
static void read_acts(Yaml mapping, GArray *acts)
{
    if (acts->len == 0) {
        g_autoptr(GArray) entries = yaml_entries(mapping);
        FOR_EACH_VALUE (Yaml, yaml, entries)
            g_array_append_val(acts, (Act){.id = words_keep(yaml.key)});
    }
    g_autofree const char **ids = g_new0(const char *, acts->len + 1);
    for (unsigned i = 0; i < acts->len; i++)
        ids[i] = g_array_index(acts, Act, i).id;
    yaml_allow(mapping, ids);
    for (unsigned i = 0; i < acts->len; i++)
        read_act(yaml_get(mapping, ids[i]), &g_array_index(acts, Act, i));
}

static bool read_over(Costs *costs, const TextFile *file, GError **error)
{
    g_autoptr(YamlFile) yaml = file ? yaml_open(file, COSTS_FORMAT, error) : NULL;
    if (!yaml)
        return false;
    Yaml root = yaml_root(yaml);
    YAML_ALLOW(root, "format", "currency", "hourly_rate", "acts");
    costs->currency = yaml_text(yaml_get(root, "currency"), costs->currency);
    costs->hourly_rate =
        yaml_number(yaml_get(root, "hourly_rate"), costs->hourly_rate, 0, MOST_MONEY);
    read_acts(yaml_get(root, "acts"), costs->acts);
    return yaml_finish(yaml, error);
}

Costs *costs_load(const char *path, GError **error)
{
    g_autoptr(Costs) costs = g_new0(Costs, 1);
    costs->acts = g_array_new(FALSE, FALSE, sizeof(Act));
    const char *text = embedded_text(SHIPPED_COSTS, "costs");
    g_autoptr(TextFile) shipped = text_file_new("the shipped costs", text, strlen(text), error);
    if (!read_over(costs, shipped, error))
        return NULL;
    g_autoptr(TextFile) own = path ? text_file_open_yaml(path, error) : NULL;
    return !path || read_over(costs, own, error) ? g_steal_pointer(&costs) : NULL;
}

void costs_free(Costs *costs)
{
    g_array_unref(costs->acts);
    g_free(costs);
}
