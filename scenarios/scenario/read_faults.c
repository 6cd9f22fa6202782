/* Reading one entry of a scenario's `faults`. */
#include "models/base/limits.h"
#include "replay/io/scan.h"
#include "scenarios/scenario/scenario.h"

/* The keys that choose each kind of target. The first of each lists targets by name. */
static const char *const *selector_keys(Target target)
{
    static const char *const NONE[] = {NULL};
    static const char *const PORTS[] = {"ports",  "count",    "tier",      "unit", "rail", "switch",
                                        "except", "per_host", "one_batch", "rack", "row",  NULL};
    static const char *const SWITCHES[] = {"switches", "count",  "tier", "unit", "rail",
                                           "switch",   "except", "rack", "row",  NULL};
    static const char *const EMPTY_PORTS[] = {"ports",  "count",  "tier", "unit", "rail",
                                              "switch", "except", "rack", "row",  NULL};
    static const char *const ADAPTERS[] = {"adapters", "count", "unit", "rail", "switch",
                                           "except",   "rack",  "row",  NULL};
    static const char *const DEVICES[] = {"devices", "count",  "tier", "unit", "rail",
                                          "switch",  "except", "rack", "row",  NULL};
    static const char *const HOSTS[] = {"hosts", "count", "unit", "rack", "row", NULL};
    switch (target) {
    case TARGET_SITE:
        return NONE;
    case TARGET_SWITCH:
        return SWITCHES;
    case TARGET_EMPTY_PORT:
        return EMPTY_PORTS;
    case TARGET_ADAPTER:
        return ADAPTERS;
    case TARGET_DEVICE:
        return DEVICES;
    case TARGET_HOST:
        return HOSTS;
    default:
        return PORTS;
    }
}

const char *scenario_names_key(const FaultKind *kind)
{
    return selector_keys(kind->target)[0];
}

static void allow_keys(Yaml mapping, const FaultKind *kind)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "kind", "at", "until", "every", "repair", NULL);
    g_strv_builder_addv(builder, (const char **)selector_keys(kind->target));
    for (unsigned i = 0; i < EVENT_ARGUMENTS && kind->parameters[i].name; i++)
        g_strv_builder_add(builder, kind->parameters[i].name);
    g_auto(GStrv) keys = g_strv_builder_end(builder);
    yaml_allow(mapping, (const char *const *)keys);
}

static void read_pair(Yaml value, const Parameter *parameter, double *arguments)
{
    g_autoptr(GArray) pair = yaml_list(value);
    for (unsigned i = 0; i < MIN(pair->len, 2); i++)
        arguments[i] = (double)yaml_whole(yaml_at(pair, i), 0, (uint64_t)parameter->least,
                                          (uint64_t)parameter->most);
    if (pair->len != 2 || arguments[0] == arguments[1])
        yaml_fail(value, "'%s' must be two different numbers, such as [3, 4]", value.key);
}

static void read_text(Yaml value, ParameterType type, char *kept)
{
    const char *text = yaml_text(value, "");
    if (type == PARAMETER_DATE) {
        text = moment_date(yaml_date(value, MOMENT_UNKNOWN));
        if (!g_str_has_prefix(text, "20"))
            yaml_fail(value, "'%s' must be a day from 2000 to 2099, as a date code is", value.key);
    } else if (type == PARAMETER_VERSION) {
        if (!scan_matches(text, "^[1-9]\\d{0,3}\\.\\d{1,4}\\.\\d{1,4}$"))
            yaml_fail(value, "'%s' must be a version such as 31.2012.1024, not '%s'", value.key,
                      text);
    } else if (!scan_matches(text, "^[!-~]([ -~]{0,14}[!-~])?$")) {
        yaml_fail(value, "'%s' must be a text of 1 to 16 ASCII characters, as a module holds it",
                  value.key);
    }
    g_strlcpy(kept, text, EVENT_TEXT_BYTES);
}

static void read_argument(Yaml value, unsigned index, FaultOrder *order)
{
    const Parameter *parameter = &order->kind->parameters[index];
    double *argument = &order->arguments[index];
    if (!yaml_present(value))
        return;
    switch (parameter->type) {
    case PARAMETER_NUMBER:
        *argument = yaml_number(value, *argument, parameter->least, parameter->most);
        break;
    case PARAMETER_WHOLE:
        *argument =
            (double)yaml_whole(value, 0, (uint64_t)parameter->least, (uint64_t)parameter->most);
        break;
    case PARAMETER_DURATION:
        *argument = (double)yaml_duration_s(value, 0);
        break;
    case PARAMETER_CHOICE:
        *argument = yaml_choice(value, parameter->choices, 0);
        break;
    case PARAMETER_PAIR:
        read_pair(value, parameter, argument);
        break;
    default:
        read_text(value, parameter->type, order->texts[MIN(index, EVENT_TEXTS - 1)]);
    }
}

static void read_names(Yaml mapping, const char *const *keys, FaultOrder *order)
{
    g_autoptr(GArray) names = yaml_list(yaml_get(mapping, keys[0]));
    order->names = g_ptr_array_new();
    FOR_EACH_VALUE (Yaml, yaml, names)
        g_ptr_array_add(order->names, (gpointer)yaml_text(yaml, ""));
    for (const char *const *key = keys + 1; *key; key++)
        if (yaml_present(yaml_get(mapping, *key)))
            yaml_fail(yaml_get(mapping, *key),
                      "'%s' cannot go with '%s': name the targets, or select them", *key, keys[0]);
}

static void read_selector(Yaml mapping, FaultOrder *order)
{
    Yaml rail = yaml_get(mapping, "rail");
    Yaml count = yaml_get(mapping, "count");
    bool all = g_ascii_strcasecmp(yaml_text(count, ""), "all") == 0;
    order->count = all ? 1 : yaml_whole(count, 1, 0, MOST_FABRIC_PORTS);
    order->tier = yaml_choice(yaml_get(mapping, "tier"), TIER_NAMES, TIER_ANY);
    order->unit = yaml_whole(yaml_get(mapping, "unit"), 0, 1, MOST_FABRIC_NODES);
    order->rail = yaml_present(rail) ? (int)yaml_whole(rail, 0, 0, MAX_RAILS - 1) : NO_RAIL;
    order->rack = yaml_whole(yaml_get(mapping, "rack"), 0, 1, MOST_FABRIC_PORTS);
    order->row = yaml_whole(yaml_get(mapping, "row"), 0, 1, MOST_FABRIC_NODES);
    order->all = all || ((order->rack || order->row) && !yaml_present(count));
    order->on_switch = yaml_text(yaml_get(mapping, "switch"), NULL);
    order->except_switch = yaml_text(yaml_get(mapping, "except"), NULL);
    order->one_batch = yaml_flag(yaml_get(mapping, "one_batch"), false);
    order->per_host = yaml_whole(yaml_get(mapping, "per_host"), 0, 1, MAX_RAILS);
}

/* Each return retrains links and solves the jobs again. */
enum { MOST_RETURNS = 1000 };

static int64_t read_end_s(Yaml value, const FaultOrder *order)
{
    int64_t end_s = yaml_duration_s(value, NEVER);
    if (end_s != NEVER && end_s <= order->at_s)
        yaml_fail(value, "'%s' counts from the scenario's start, and must be later than 'at'",
                  value.key);
    return end_s;
}

static void read_times(Yaml mapping, int64_t duration_s, FaultOrder *order)
{
    int64_t lead_s = order->kind->before_end_s;
    order->at_s =
        yaml_duration_s(yaml_get(mapping, "at"), lead_s ? MAX(duration_s - lead_s, 0) : 0);
    order->repair_s = read_end_s(yaml_get(mapping, "repair"), order);
    order->until_s = read_end_s(yaml_get(mapping, "until"), order);
    Yaml every = yaml_get(mapping, "every");
    order->every_s = yaml_duration_s(every, 0);
    if (!yaml_present(every))
        return;
    if (order->until_s == NEVER || order->every_s <= MAX(order->until_s - order->at_s, 0))
        yaml_fail(
            every,
            "'every' needs an 'until', and must be longer than the time from 'at' to 'until'");
    else if ((duration_s - order->at_s) / order->every_s > MOST_RETURNS)
        yaml_fail(every,
                  "a fault comes at most %d times before the inspection; for a link that drops "
                  "more often, use the kind flapping",
                  MOST_RETURNS);
}

FaultOrder scenario_read_fault(Yaml mapping, int64_t duration_s)
{
    Yaml name = yaml_require(mapping, "kind");
    GError *unknown = NULL;
    const FaultKind *kind = fault_kind_find(yaml_text(name, ""), &unknown);
    yaml_fail_with(name, &unknown);
    if (!kind)
        return (FaultOrder){0};
    FaultOrder order = fault_order(kind);
    allow_keys(mapping, kind);
    const char *const *keys = selector_keys(kind->target);
    if (keys[0] && yaml_present(yaml_get(mapping, keys[0])))
        read_names(mapping, keys, &order);
    else
        read_selector(mapping, &order);
    read_times(mapping, duration_s, &order);
    for (unsigned i = 0; i < EVENT_ARGUMENTS && kind->parameters[i].name; i++)
        read_argument(yaml_get(mapping, kind->parameters[i].name), i, &order);
    if (kind->for_own_rules && !*order.texts[0] && !*order.texts[1] && !*order.texts[2])
        yaml_fail(mapping, "%s needs something to change, such as '%s'", kind->name,
                  kind->parameters[0].name);
    return order;
}
