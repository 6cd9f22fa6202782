/* Reading a scenario's `expect`. */
#include "scenarios/scenario/expectations.h"

#include "models/base/words.h"
#include "replay/io/scan.h"
#include "replay/site/site.h"

#define INSPECTION_KEYS                                                                            \
    "total", "verdict", "layers", "findings", "ports", "all_reduce_GBps", "tolerance"

static void expected_free(gpointer expected)
{
    g_array_unref(((ExpectedCovenant *)expected)->trips);
    g_free(expected);
}

static ExpectedCovenant *read_expected(Yaml entry, CovenantId id, const TwinSpan *span)
{
    static const char *const WITHOUT_BREACH[] = {"kept", "incomplete", "not-assessed", NULL};
    ExpectedCovenant *expected = g_new(ExpectedCovenant, 1);
    *expected = (ExpectedCovenant){id, COVENANT_BREACHED, g_array_new(FALSE, FALSE, sizeof(When))};
    g_autoptr(GArray) values = yaml_list(entry);
    if (values->len == 0)
        yaml_fail(entry, "'%s' needs the days on which it trips, or 'kept'", entry.key);
    FOR_EACH_VALUE (Yaml, value, values) {
        if (values->len == 1 && !strpbrk(yaml_text(value, ""), "0123456789")) {
            expected->status = yaml_choice(value, WITHOUT_BREACH, COVENANT_KEPT);
        } else {
            When when = expectations_read_when(value, span);
            g_array_append_val(expected->trips, when);
        }
    }
    return expected;
}

/* For Expectations.covenants; NULL if `mapping` is absent. */
static GPtrArray *covenants_read_expected(Yaml mapping, const TwinSpan *span)
{
    if (!yaml_present(mapping))
        return NULL;
    yaml_allow(mapping, COVENANT_NAMES);
    yaml_refuse_blanks(mapping);
    GPtrArray *all = g_ptr_array_new_with_free_func(expected_free);
    for (CovenantId id = 0; id < COVENANT_COUNT; id++)
        if (yaml_present(yaml_get(mapping, COVENANT_NAMES[id])))
            g_ptr_array_add(all, read_expected(yaml_get(mapping, COVENANT_NAMES[id]), id, span));
    return all;
}

static const double USUAL_TOLERANCE = 0.02;

static int read_figure(Yaml value, unsigned most)
{
    return yaml_present(value) ? (int)yaml_whole(value, 0, 0, most) : UNSTATED;
}

static int read_assessed_figure(Yaml value, unsigned most)
{
    bool none = g_str_equal(yaml_text(value, ""), RESULT_NAMES[RESULT_NOT_ASSESSED]);
    return none ? NOT_ASSESSED : read_figure(value, most);
}

static GPtrArray *read_texts(Yaml list)
{
    GPtrArray *texts = yaml_present(list) ? g_ptr_array_new() : NULL;
    g_autoptr(GArray) elements = yaml_list(list);
    FOR_EACH_VALUE (Yaml, yaml, elements)
        g_ptr_array_add(texts, (gpointer)yaml_text(yaml, ""));
    return texts;
}

static ExpectedFinding read_finding(Yaml entry)
{
    g_autofree char *rule = g_ascii_strdown(entry.key, -1);
    ExpectedFinding expected = {.rule = words_keep(rule),
                                .origin = yaml_origin(entry),
                                .in_full = yaml_is_mapping(entry),
                                .severity = UNSTATED,
                                .points = UNSTATED};
    expected.count =
        read_assessed_figure(expected.in_full ? yaml_get(entry, "count") : entry, G_MAXINT);
    if (!expected.in_full)
        return expected;
    YAML_ALLOW(entry, "count", "severity", "points", "ports", "says");
    expected.severity = yaml_choice(yaml_get(entry, "severity"), SEVERITY_NAMES, UNSTATED);
    expected.points = read_figure(yaml_get(entry, "points"), LAYER_POINTS);
    expected.ports = read_texts(yaml_get(entry, "ports"));
    expected.says = yaml_text(yaml_get(entry, "says"), NULL);
    return expected;
}

static void finding_clear(gpointer finding)
{
    g_clear_pointer(&((ExpectedFinding *)finding)->ports, g_ptr_array_unref);
}

static GArray *read_findings(Yaml mapping)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(ExpectedFinding));
    g_array_set_clear_func(findings, finding_clear);
    g_autoptr(GArray) entries = yaml_entries(mapping);
    FOR_EACH_VALUE (Yaml, yaml, entries) {
        ExpectedFinding expected = read_finding(yaml_require(mapping, yaml.key));
        g_array_append_val(findings, expected);
    }
    return findings;
}

static Expectations read_inspection(Yaml mapping, bool has_ledger, double tolerance)
{
    Yaml ports = yaml_get(mapping, "ports");
    Expectations expectations = {
        .total = read_figure(yaml_get(mapping, "total"), FULL_SCORE),
        .verdict = yaml_choice(yaml_get(mapping, "verdict"), RESULT_NAMES, UNSTATED),
        .planted_ports = yaml_choice(ports, (const char *const[]){"any", "planted", NULL}, 0),
        .tolerance = yaml_share(yaml_get(mapping, "tolerance"), tolerance)};
    if (expectations.planted_ports && !has_ledger)
        yaml_fail(ports, "'ports: planted' needs a twin with its faults in place; "
                         "list the ports under each finding instead");
    Yaml layers = yaml_get(mapping, "layers");
    yaml_allow(layers, LAYER_NAMES);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        Yaml value = yaml_get(layers, LAYER_NAMES[layer]);
        bool in_words = g_ascii_isalpha(*yaml_text(value, ""));
        expectations.layers[layer] = in_words ? UNSTATED : read_figure(value, LAYER_POINTS);
        expectations.layer_results[layer] =
            in_words ? yaml_choice(value, RESULT_NAMES, 0) : UNSTATED;
    }
    if (yaml_present(yaml_get(mapping, "findings")))
        expectations.findings = read_findings(yaml_get(mapping, "findings"));
    expectations.bandwidth_count =
        site_read_bandwidth(yaml_get(mapping, "all_reduce_GBps"), expectations.bandwidth);
    return expectations;
}

static void read_checkpoints(Yaml mapping, bool is_repair, const TwinSpan *span,
                             Expectations *whole)
{
    g_autoptr(GArray) entries = yaml_entries(mapping);
    FOR_EACH_VALUE (Yaml, yaml, entries) {
        Yaml entry = yaml_require(mapping, yaml.key);
        YAML_ALLOW(entry, INSPECTION_KEYS);
        Checkpoint checkpoint = {
            .key = entry.key,
            .line = entry.line,
            .is_repair = is_repair,
            .when = is_repair ? (When){0} : expectations_read_when(yaml_key(mapping, entry), span),
            .expectations = read_inspection(entry, span && !is_repair, whole->tolerance)};
        g_array_append_val(whole->checkpoints, checkpoint);
    }
}

static void checkpoint_clear(gpointer checkpoint)
{
    expectations_clear(&((Checkpoint *)checkpoint)->expectations);
}

void expectations_read(Yaml mapping, const TwinSpan *span, Expectations *expectations)
{
    YAML_ALLOW(mapping, INSPECTION_KEYS, "at", "after", "gates", "covenants", "promises");
    *expectations = read_inspection(mapping, span != NULL, USUAL_TOLERANCE);
    Yaml promises = yaml_get(mapping, "promises");
    expectations->promises_kept =
        yaml_choice(promises, (const char *const[]){"any", "kept", NULL}, 0);
    if (expectations->promises_kept && !span)
        yaml_fail(promises,
                  "'promises: kept' needs a twin, on which jobs can run and repairs be made");
    yaml_allow(yaml_get(mapping, "gates"), GATE_NAMES);
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        expectations->gates[gate] = yaml_choice(
            yaml_get(yaml_get(mapping, "gates"), GATE_NAMES[gate]), GATE_STATUS_NAMES, UNSTATED);
    expectations->checkpoints = g_array_new(FALSE, FALSE, sizeof(Checkpoint));
    g_array_set_clear_func(expectations->checkpoints, checkpoint_clear);
    read_checkpoints(yaml_get(mapping, "at"), false, span, expectations);
    read_checkpoints(yaml_get(mapping, "after"), true, span, expectations);
    expectations->covenants = covenants_read_expected(yaml_get(mapping, "covenants"), span);
}

void expectations_clear(Expectations *expectations)
{
    g_clear_pointer(&expectations->findings, g_array_unref);
    g_clear_pointer(&expectations->checkpoints, g_array_unref);
    g_clear_pointer(&expectations->covenants, g_ptr_array_unref);
}
