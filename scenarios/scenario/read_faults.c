/* Reading one entry of a scenario's `faults`. */
#include "models/base/limits.h"
#include "scenarios/scenario/scenario.h"

/* The keys that choose each kind of target. The first of each lists targets by name. */
static const char *const *selector_keys(Target target)
{
    static const char *const NONE[] = {NULL};
    static const char *const PORTS[] = {"ports",  "count",  "tier",     "unit",      "rail",
                                        "switch", "except", "per_host", "one_batch", NULL};
    static const char *const SWITCHES[] = {"switches", "count",  "tier",   "unit",
                                           "rail",     "switch", "except", NULL};
    static const char *const EMPTY_PORTS[] = {"ports", "count",  "tier",   "unit",
                                              "rail",  "switch", "except", NULL};
    static const char *const ADAPTERS[] = {"adapters", "count",  "unit", "rail",
                                           "switch",   "except", NULL};
    static const char *const DEVICES[] = {"devices", "count",  "tier",   "unit",
                                          "rail",    "switch", "except", NULL};
    static const char *const HOSTS[] = {"hosts", "count", "unit", NULL};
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
    g_strv_builder_add_many(builder, "kind", "at", "repair", NULL);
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

static void read_argument(Yaml value, const Parameter *parameter, double *argument)
{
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
    order->count = yaml_whole(yaml_get(mapping, "count"), 1, 0, MOST_FABRIC_PORTS);
    order->tier = yaml_choice(yaml_get(mapping, "tier"), TIER_NAMES, TIER_ANY);
    order->unit = yaml_whole(yaml_get(mapping, "unit"), 0, 1, MOST_FABRIC_NODES);
    order->rail = yaml_present(rail) ? (int)yaml_whole(rail, 0, 0, MAX_RAILS - 1) : NO_RAIL;
    order->on_switch = yaml_text(yaml_get(mapping, "switch"), NULL);
    order->except_switch = yaml_text(yaml_get(mapping, "except"), NULL);
    order->one_batch = yaml_flag(yaml_get(mapping, "one_batch"), false);
    order->per_host = yaml_whole(yaml_get(mapping, "per_host"), 0, 1, MAX_RAILS);
}

static void read_times(Yaml mapping, int64_t duration_s, FaultOrder *order)
{
    int64_t lead_s = order->kind->before_end_s;
    order->at_s =
        yaml_duration_s(yaml_get(mapping, "at"), lead_s ? MAX(duration_s - lead_s, 0) : 0);
    order->repair_s = yaml_duration_s(yaml_get(mapping, "repair"), NEVER);
    if (order->at_s > duration_s)
        yaml_fail(yaml_get(mapping, "at"), "the fault would start after the scenario ends, at %s",
                  span_words(duration_s));
    if (order->repair_s != NEVER && order->repair_s <= order->at_s)
        yaml_fail(yaml_get(mapping, "repair"),
                  "'repair' counts from the scenario's start, and must be later than 'at'");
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
        read_argument(yaml_get(mapping, kind->parameters[i].name), &kind->parameters[i],
                      &order.arguments[i]);
    return order;
}
