#include "inspector/gates/acceptance.h"

const char *const GATE_NAMES[] = {"physical", "topology", "point-to-point", "congestion",
                                  "nvlink",   "timing",   "units",          NULL};
const char *const GATE_STATUS_NAMES[] = {"pass", "not-assessed", "blocked", "fail", NULL};

void acceptance_free(Acceptance *acceptance)
{
    for (GateId id = 0; id < GATE_COUNT; id++)
        g_clear_pointer(&acceptance->tests[id], g_ptr_array_unref);
    g_clear_pointer(&acceptance->inspection, inspection_free);
    g_free(acceptance->failed_ports);
    g_hash_table_unref(acceptance->failed_hosts);
    g_free(acceptance);
}

GateStatus test_status(const GateTest *test)
{
    if (test->defects->len > 0)
        return STATUS_FAIL;
    if (test->blocked->len > 0)
        return STATUS_BLOCKED;
    return test->lacks->len > 0 || test->passed == 0 ? STATUS_NOT_ASSESSED : STATUS_PASS;
}

GateStatus gate_status(const Acceptance *acceptance, GateId gate)
{
    GateStatus status = STATUS_PASS;
    for (unsigned i = 0; acceptance->tests[gate] && i < acceptance->tests[gate]->len; i++)
        status = MAX(status, test_status(acceptance->tests[gate]->pdata[i]));
    return status;
}

GateStatus acceptance_status(const Acceptance *acceptance)
{
    GateStatus status = STATUS_PASS;
    for (GateId id = 0; id < GATE_COUNT; id++)
        status = MAX(status, gate_status(acceptance, id));
    return status;
}
