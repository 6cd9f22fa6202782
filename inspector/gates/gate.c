#include "inspector/gates/gate.h"

#include "inspector/survey/lists.h"

GateTest *gate_test(Gate *gate, const char *name, const char *noun)
{
    GateTest *test = g_new(GateTest, 1);
    *test = (GateTest){name,
                       noun,
                       0,
                       g_array_new(FALSE, FALSE, sizeof(Defect)),
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_hash_table_new(NULL, NULL)};
    g_ptr_array_add(gate->acceptance->tests[gate->id], test);
    return test;
}

void test_fail(GateTest *test, const char *subject, const char *detail, const char *action,
               const char *device)
{
    Defect defect = {subject, detail, action, device, NULL};
    g_array_append_val(test->defects, defect);
}

static void say_once(GateTest *test, GPtrArray *sentences, const char *sentence)
{
    if (g_hash_table_add(test->said, (gpointer)sentence))
        g_ptr_array_add(sentences, (gpointer)sentence);
}

void test_lack(GateTest *test, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say_once(test, test->lacks, words_intern_va(format, args));
    va_end(args);
}

void test_note(GateTest *test, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say_once(test, test->notes, words_intern_va(format, args));
    va_end(args);
}

bool test_block(GateTest *test, const char *subject, const char *failed_gate)
{
    if (failed_gate)
        sentences_add(test->blocked, "%s (%s)", subject, failed_gate);
    return failed_gate != NULL;
}

void gate_fail_link(Gate *gate, GateTest *test, PortId port, const char *detail, const char *action)
{
    g_autoptr(Finding) scratch = finding_new(NULL);
    const Item *item = finding_add_link(scratch, gate->survey->layout, port);
    test_fail(test, item->subject, detail, action, item->places[0].device);
    g_array_append_val(gate->failing_ports, port);
}
