#include "tests/support/support.h"

#include "models/base/words.h"
#include "models/fabric/lookup.h"
#include "replay/formats/recording.h"
#include "scenarios/scenario/read.h"
#include "tests/support/recordings.h"

void assert_no_error(const GError *error)
{
    if (error)
        fail_msg("%s", error->message);
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("'%s' is not in '%s'", part, text ? text : "(null)");
}

void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= fabs(expected) * tolerance))
        fail_msg("%.6g is not within %g%% of %.6g", actual, tolerance * 100, expected);
}

TextFile *text_of(const char *text)
{
    TextFile *file = text_file_new("sample", text, strlen(text), NULL);
    REQUIRE(file);
    return file;
}

Snapshot *snapshot_from_text(const char *text)
{
    g_auto(Recording) recording = recording_of(text);
    return snapshot_ref(recording.snapshot);
}

Snapshot *design_of(const char *preset, unsigned nodes)
{
    Snapshot *design =
        fat_tree_build(&(FatTree){.preset = preset_find(preset, NULL), .nodes = nodes}, NULL);
    REQUIRE(design);
    return design;
}

PortId port_named(const Topology *topology, const char *name)
{
    g_autoptr(GError) error = NULL;
    PortId port = NO_ID;
    topology_lookup_port(topology, name, &port, &error);
    assert_no_error(error);
    return port;
}

static Case *case_new(void)
{
    Case *subject = g_new0(Case, 1);
    subject->evidence = evidence_new();
    subject->rules = rules_load(NULL, NULL);
    REQUIRE(subject->rules);
    return subject;
}

Case *case_play(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autoptr(TextFile) file = text_of(words_intern_va(format, args));
    va_end(args);
    g_autoptr(GError) error = NULL;
    Case *subject = case_new();
    subject->scenario = scenario_parse(file, &error);
    subject->twin = subject->scenario ? scenario_build(subject->scenario, &error) : NULL;
    if (subject->twin)
        scenario_play(subject->scenario, subject->twin, subject->evidence, &error);
    assert_no_error(error);
    case_reinspect(subject);
    return subject;
}

Case *case_of(Snapshot *fabric, Snapshot *design)
{
    Case *subject = case_new();
    evidence_add(subject->evidence, fabric);
    subject->evidence->papers.design = design ? snapshot_ref(design) : NULL;
    case_reinspect(subject);
    return subject;
}

void case_reinspect(Case *subject)
{
    g_clear_pointer(&subject->inspection, inspection_free);
    subject->inspection = inspect(subject->evidence, subject->rules);
}

void case_free(Case *subject)
{
    inspection_free(subject->inspection);
    rules_free(subject->rules);
    evidence_free(subject->evidence);
    g_clear_pointer(&subject->twin, twin_free);
    g_clear_pointer(&subject->scenario, scenario_free);
    g_free(subject);
}

const char *case_findings(const Case *subject)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < subject->inspection->findings->len; i++) {
        const Finding *finding = subject->inspection->findings->pdata[i];
        g_string_append_printf(text, "%s%s=%u", i ? " " : "", finding->rule->check->id,
                               finding->items->len);
    }
    return words_keep(text->str);
}

const Finding *case_finding(const Case *subject, const char *rule)
{
    const Finding *finding = inspection_find(subject->inspection, rule);
    REQUIRE(finding);
    return finding;
}

void assert_found_as_planted(const Case *subject)
{
    g_autoptr(GArray) differences = ledger_compare(subject->twin, subject->inspection, NULL);
    FOR_EACH (const Difference, difference, differences)
        print_error("%s: %s at %s\n", difference->missed ? "missed" : "false alarm",
                    difference->rule, difference->place);
    assert_int_equal(differences->len, 0);
}

bool kind_is_plain(const FaultKind *kind)
{
    return kind->found_as && !(kind->needs & (SEEN_LINK_STATUS | SEEN_TEST_RUN)) &&
           !g_str_equal(kind->name, "single-spine") &&
           !g_str_equal(kind->name, "collector-cut-off");
}
