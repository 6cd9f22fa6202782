/* Which processes count as being on a twin. Nothing is signalled here. */

#include "scenarios/live/orphans.h"
#include "tests/support/support.h"

#include <sys/sysmacros.h>

TEST(only_the_twin_s_own_memory_counts)
{
    const struct stat twin = {.st_dev = makedev(0, 1), .st_ino = 2049};
    assert_true(
        orphans_maps_have("7f-8f rw-s 00000000 00:01 2049   /memfd:ibtwin (deleted)\n", &twin));
    assert_false(orphans_maps_have("7f-8f rw-s 00000000 00:01 2049   /SYSV0052e2c1 (deleted)\n"
                                   "9f-af rw-s 00000000 00:01 20490  /memfd:ibtwin (deleted)\n"
                                   "bf-cf r--p 00000000 08:01 2049   /memfd:ibtwin\n",
                                   &twin));
}

RUN_TESTS(cmocka_unit_test(only_the_twin_s_own_memory_counts))
