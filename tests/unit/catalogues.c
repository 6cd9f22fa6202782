/* A check or a fault kind that leaves out a part which the rest of the program needs. */
#include "tests/support/support.h"

#include "inspector/checks/catalogue.h"
#include "inspector/repair/steps/steps.h"
#include "inspector/rules/rules.h"

static const char *lack_of_check(const Check *check, const Rules *rules)
{
    const CheckRepair *repair = &check->repair;
    const CheckHint *hint = &check->hint;
    bool amends = repair->kind == REPAIR_AMEND_CONTRACT || repair->kind == REPAIR_ESCROW_PACKAGE;
    return !check->predicate                              ? "a predicate"
           : !check->run && check != &CHECK_CLAIM_NOT_MET ? "a function to run"
           : !check->recheck                              ? "a way to re-verify it"
           : !check->gate                                 ? "a gate, or FAILS_NO_GATE"
           : !(repair->kind ? steps_know(repair->kind) : repair->why_not != NULL)
               ? "a repair, or why it has none"
           : amends != (repair->amend != NULL) ? "the amendment that fits its repair"
           : !hint->look                       ? "a hint"
           : !hint->always && !hint->section && !(hint->visit && hint->files)
               ? "a command for a debrief"
           : !rules_find(rules, check) ? "its entry in the shipped rules"
                                       : NULL;
}

TEST(every_check_is_whole)
{
    g_autoptr(Rules) rules = rules_load(NULL, NULL);
    for (const Check *const *check = CHECKS; *check; check++)
        if (lack_of_check(*check, rules))
            fail_msg("%s lacks %s", (*check)->id, lack_of_check(*check, rules));
    Check forgetful = CHECK_FLAPPING;
    forgetful.recheck = NULL;
    assert_string_equal(lack_of_check(&forgetful, rules), "a way to re-verify it");
}

static bool has_parameter(const FaultKind *kind, const char *name)
{
    for (unsigned i = 0; i < EVENT_ARGUMENTS; i++)
        if (g_strcmp0(kind->parameters[i].name, name) == 0)
            return true;
    return false;
}

static const char *lack_of_kind(const FaultKind *kind)
{
    return !kind->summary ? "a summary"
           : !kind->apply ? "a function to strike and repair it"
           : !kind->fails_gate && !kind->for_own_rules &&
                   !(kind->found_as && check_find(kind->found_as, NULL, NULL))
               ? "the rule or the gate that finds it"
           : !kind->repaired_by ? "what repairs it, or BY_NO_ACT"
           : kind->found_as && kind->target != TARGET_SITE && !kind->shows_if
               ? "the conditions under which it shows"
           : kind->range.key && !has_parameter(kind, kind->range.key)
               ? "the parameter that its range names"
               : NULL;
}

TEST(every_fault_kind_is_whole)
{
    for (size_t i = 0; fault_kind_at(i); i++)
        if (lack_of_kind(fault_kind_at(i)))
            fail_msg("%s lacks %s", fault_kind_at(i)->name, lack_of_kind(fault_kind_at(i)));
    FaultKind forgetful = *fault_kind_at(0);
    forgetful.repaired_by = 0;
    assert_string_equal(lack_of_kind(&forgetful), "what repairs it, or BY_NO_ACT");
}

RUN_TESTS(cmocka_unit_test(every_check_is_whole), cmocka_unit_test(every_fault_kind_is_whole))
