/* What the unit tests share. */
#pragma once

#include "scenarios/oracle/ledger.h"
#include "scenarios/scenario/scenario.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* cmocka's failures jump away, which the static analyser cannot see. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg("%s", #condition);                                                            \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }

/* A fabric's evidence and what the shipped rules make of it. */
typedef struct {
    Scenario *scenario; /* both NULL unless it was played */
    Twin *twin;
    Evidence *evidence;
    Rules *rules;
    Inspection *inspection;
} Case;

/* Plays a scenario, given as printf would take it, and inspects it. */
Case *case_play(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Inspects a snapshot against a design, which may be NULL. Takes its own references. */
Case *case_of(Snapshot *fabric, Snapshot *design);

/* Inspects again, after the test has changed the evidence or the rules. */
void case_reinspect(Case *subject);
void case_free(Case *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_free)

/* "miswired=2 dark=1", in the order of their numbers; "" for none. Interned. */
const char *case_findings(const Case *subject);

/* The rule's outcome, which must exist. */
const Finding *case_finding(const Case *subject, const char *rule);

/* Fails, listing the differences, unless the findings name exactly the planted ports. */
void assert_found_as_planted(const Case *subject);

TextFile *text_of(const char *text);

/* The snapshot that the text's reader makes of it. */
Snapshot *snapshot_from_text(const char *text);

/* The design of a preset. */
Snapshot *design_of(const char *preset, unsigned nodes);

/* A port that must exist, by any name that a scenario could give it. */
PortId port_named(const Topology *topology, const char *name);

void assert_no_error(const GError *error);
void assert_contains(const char *text, const char *part);

/* `tolerance` is a share of `expected`. */
void assert_near(double actual, double expected, double tolerance);

/* Whether the kind gives just its own finding in any fabric, by MADs and with no test run. The
 * library's scenarios try the others. */
bool kind_is_plain(const FaultKind *kind);
/* Those of them that happen on InfiniBand. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name that it declares. */
#define FOR_EACH_PLAIN_KIND(kind)                                                                  \
    for (const FaultKind *const *kind = FAULT_KINDS; *(kind); (kind)++)                            \
        if (kind_is_plain(*(kind)) && (*(kind))->applies != ON_ETHERNET)
/* NOLINTEND(bugprone-macro-parentheses) */
