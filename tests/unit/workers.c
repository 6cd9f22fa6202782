/* Jobs in processes of their own. */

#include "scenarios/suite/workers.h"
#include "models/base/error.h"
#include "tests/support/support.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HANGS, CRASHES, EXITS, REFUSES, WORKS, JOBS };

static json_t *work(unsigned index, void *context G_GNUC_UNUSED, GError **error)
{
    if (index == HANGS)
        pause();
    if (index == CRASHES)
        raise(SIGKILL);
    if (index == EXITS)
        _exit(3);
    if (index == WORKS)
        return json_pack("[i]", 42);
    error_set(error, "bad input");
    return NULL;
}

static bool done(unsigned index, json_t *result, const char *failure, void *log)
{
    if (result)
        g_string_append_printf(log, "%u: %d", index,
                               (int)json_integer_value(json_array_get(result, 0)));
    else
        g_string_append_printf(log, "%u: %s; ", index, failure);
    return true;
}

TEST(each_failure_costs_one_job_and_the_order_holds)
{
    g_autoptr(GString) log = g_string_new(NULL);
    assert_true(workers_run(&(Workers){JOBS, 2, 1, work, done, log}, NULL));
    assert_string_equal(log->str, "0: timed out after 1 s; 1: crashed: Killed; 2: crashed with "
                                  "status 3; 3: bad input; 4: 42");
}

static json_t *hang_but_first(unsigned index, void *context G_GNUC_UNUSED,
                              GError **error G_GNUC_UNUSED)
{
    if (index > 0)
        pause();
    return json_array();
}

static bool stop(unsigned index G_GNUC_UNUSED, json_t *result G_GNUC_UNUSED,
                 const char *failure G_GNUC_UNUSED, void *context G_GNUC_UNUSED)
{
    return false;
}

TEST(stopping_leaves_no_process)
{
    assert_true(workers_run(&(Workers){9, 3, 0, hang_but_first, stop, NULL}, NULL));
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

RUN_TESTS(cmocka_unit_test(each_failure_costs_one_job_and_the_order_holds),
          cmocka_unit_test(stopping_leaves_no_process))
