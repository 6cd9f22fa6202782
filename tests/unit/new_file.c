/* Files that are whole or absent, also where a nameless one cannot be linked, as on NFS and FAT. */
#include "replay/io/new_file.h"
#include "models/base/words.h"
#include "replay/trace/trace.h"
#include "tests/support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool has_links;

/* These two stand in for the C library's. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    errno = EPERM;
    return has_links ? (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags) : -1;
}

int link(const char *from, const char *to)
{
    return linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

static void assert_holds(const char *path, const char *text)
{
    g_autoptr(TextFile) file = text_file_open(path, NULL);
    REQUIRE(file);
    assert_string_equal(file->text, text);
}

static void open_with(NewFile *file, const char *path, const char *text)
{
    g_autoptr(GString) contents = g_string_new(text);
    assert_true(new_file_open(file, path) && write_all(file->descriptor, contents));
}

static void publish_in(const char *folder)
{
    const char *path = words_intern("%s/file", folder);
    g_auto(NewFile) first = NEW_FILE_INIT;
    g_auto(NewFile) second = NEW_FILE_INIT;
    g_auto(NewFile) third = NEW_FILE_INIT;
    open_with(&first, path, "first");
    open_with(&second, path, "second");
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    assert_true(new_file_publish(&first, false));
    assert_false(new_file_publish(&second, false));
    assert_int_equal(errno, EEXIST);
    g_autoptr(GString) more = g_string_new(" and more");
    assert_true(write_all(first.descriptor, more));
    assert_holds(path, "first and more");

    g_chmod(path, 0640);
    open_with(&third, path, "third");
    assert_true(new_file_publish(&third, true));
    assert_holds(path, "third");
    GStatBuf status = {0};
    g_stat(path, &status);
    assert_int_equal(status.st_mode & 0777, 0640);
    g_unlink(path);
}

static void race_in(const char *folder)
{
    const char *path = words_intern("%s/trace", folder);
    g_autoptr(Evidence) evidence = evidence_new();
    g_autoptr(TraceWriter) first = trace_writer_open(path, TRACE_APPEND, NULL);
    g_autoptr(TraceWriter) second = trace_writer_open(path, TRACE_APPEND, NULL);
    g_autoptr(GError) error = NULL;
    assert_true(trace_writer_finish(first, evidence, NULL));
    REQUIRE(!trace_writer_finish(second, evidence, &error));
    assert_contains(error->message, "another ibtwin is writing");
    assert_null(trace_writer_open(path, TRACE_APPEND, NULL));
    g_unlink(path);
}

static void try_both_ways(void (*trial)(const char *folder))
{
    for (int way = 0; way < 2; way++) {
        has_links = way;
        g_autofree char *folder = g_dir_make_tmp("ibtwin-XXXXXX", NULL);
        trial(folder);
        assert_int_equal(g_rmdir(folder), 0); /* so nothing else was left in it */
    }
}

TEST(a_file_appears_whole_and_replaces_only_when_asked)
{
    try_both_ways(publish_in);
}

TEST(of_two_writers_that_start_one_trace_the_second_to_finish_is_refused)
{
    try_both_ways(race_in);
}

RUN_TESTS(cmocka_unit_test(a_file_appears_whole_and_replaces_only_when_asked),
          cmocka_unit_test(of_two_writers_that_start_one_trace_the_second_to_finish_is_refused))
