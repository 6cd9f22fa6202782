/* The headroom that the inspector asks for, against what a vendor ships. */
#include "tests/support/corpus.h"
#include "tests/support/support.h"

#include "models/link/lossless.h"

/* Its rows are: Mb/s, "40m", the group's size, its resume threshold, its headroom, and alpha. */
TEST(every_profile_of_the_sn5600_has_enough_and_less_than_five_times_as_much)
{
    const char *text = corpus_file_text("roce/sonic-config/pg_profile-sn5600.ini");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    unsigned rows = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_regex_split_simple("m? +", g_strstrip(*line), 0, 0);
        if (**line == '#' || g_strv_length(words) != 6)
            continue;
        double needed =
            headroom_needed_bytes(g_ascii_strtod(words[0], NULL) * 1e6 / 8,
                                  g_ascii_strtod(words[1], NULL), USUAL_SWITCH_FRAME_BYTES);
        double shipped = g_ascii_strtod(words[4], NULL);
        assert_true(needed < shipped && shipped < 5 * needed);
        rows++;
    }
    assert_int_equal(rows, 24);
}

RUN_TESTS(cmocka_unit_test(every_profile_of_the_sn5600_has_enough_and_less_than_five_times_as_much))
