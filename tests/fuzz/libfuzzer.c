/* What libFuzzer calls. IBTWIN_FUZZ_TARGET names the target. Its own time limits count wall time,
 * which says nothing on a busy machine, so these count CPU time. */
#include "tests/fuzz/stage.h"

#include <pthread.h>
#include <sanitizer/lsan_interface.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum { MOST_SECONDS_AN_INPUT = 5 };

/* An input is thorough if this divides its size, so that a fault comes again from the same file. */
enum { THOROUGH_EVERY = 31 };

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static const FuzzTarget *target;
static volatile sig_atomic_t time_is_up;

static void note_time_is_up(int signal G_GNUC_UNUSED)
{
    time_is_up = true;
}

static void end_hang(int signal G_GNUC_UNUSED)
{
    static const char MESSAGE[] = "ERROR: this input takes too long\n";
    (void)!write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    abort();
}

static void start_timer(void)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MOST_SECONDS_AN_INPUT}, NULL);
}

int LLVMFuzzerInitialize(int *count G_GNUC_UNUSED, char ***arguments G_GNUC_UNUSED)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    target = target_named(getenv("IBTWIN_FUZZ_TARGET"));
    sample();
    sigaction(SIGXCPU, &(struct sigaction){.sa_handler = note_time_is_up, .sa_flags = SA_RESTART},
              NULL);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = end_hang}, NULL);
    pthread_atfork(NULL, NULL, start_timer); /* SimGrid runs in a child */
    return 0;
}

/* Interning makes most inputs look to libFuzzer as if they leaked, and each check takes long. So
 * there is one, when `ulimit -t` is reached. SIGUSR1 then has libFuzzer stop in good order. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    start_timer();
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    GError *refusal = target_run(target, bytes, size % THOROUGH_EVERY == 0);
    g_clear_error(&refusal);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    if (time_is_up) {
        __lsan_do_leak_check();
        raise(SIGUSR1);
    }
    return 0;
}

/* Widens [*start, *end) over the bytes that are among `set`, or that are not. */
static void widen(const GString *text, size_t *start, size_t *end, const char *set, bool among)
{
    while (*start > 0 && (strchr(set, text->str[*start - 1]) != NULL) == among)
        --*start;
    while (*end < text->len && (strchr(set, text->str[*end]) != NULL) == among)
        ++*end;
}

static void replace_number(GString *text, size_t at, GRand *random)
{
    g_auto(GStrv) edges = g_strsplit(
        ",0,1,2,-1,63,64,254,255,256,49151,49152,65535,65536,2147483647,2147483648,4294967295,"
        "4294967296,9223372036854775807,18446744073709551613,18446744073709551615,"
        "ffffffffffffffff,1e11,1e308,1e-320,nan",
        ",", -1);
    size_t start = at + strcspn(text->str + at, G_CSET_DIGITS);
    size_t end = start;
    widen(text, &start, &end, G_CSET_DIGITS, true);
    g_string_erase(text, (gssize)start, (gssize)(end - start));
    g_string_insert(text, (gssize)start,
                    edges[g_rand_int_range(random, 0, (gint32)g_strv_length(edges))]);
}

/* Drops it, or copies it to before another. */
static void change_line(GString *text, size_t at, GRand *random)
{
    size_t end = at;
    size_t other = g_rand_int_range(random, 0, (gint32)text->len);
    widen(text, &at, &end, "\n", false);
    widen(text, &other, &(size_t){other}, "\n", false);
    gssize length = (gssize)(MIN(end + 1, text->len) - at);
    if (g_rand_boolean(random))
        g_string_erase(text, (gssize)at, length);
    else
        g_string_insert_len(text, (gssize)other, text->str + at, length);
}

/* Half of a text's mutations are of whole numbers and lines, which changing bytes rarely makes. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    if (target->binary || size == 0 || seed % 4 < 2)
        return LLVMFuzzerMutate(data, size, most);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    size_t at = g_rand_int_range(random, 0, (gint32)size);
    (seed % 2 ? replace_number : change_line)(text, at, random);
    memcpy(data, text->str, MIN(text->len, most));
    return MIN(text->len, most);
}
