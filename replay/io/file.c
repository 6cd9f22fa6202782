#include "replay/io/file.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_ROOM = 4096, WRITER_WAIT_MS = 2000 };

/* Up to the end, or `most` bytes. NULL, with errno set, if reading fails. */
static GBytes *read_descriptor(int file, size_t expected, size_t most)
{
    size_t room = MIN(MAX(expected + 1, FIRST_ROOM), most);
    size_t size = 0;
    g_autofree char *data = g_malloc(room + 1);
    for (ssize_t got = 1; got > 0 && size < most; size += got) {
        if (size == room) {
            room = MIN(2 * room, most);
            data = g_realloc(data, room + 1);
        }
        got = TEMP_FAILURE_RETRY(read(file, data + size, room - size));
        if (got < 0)
            return NULL;
    }
    data[size] = '\0';
    return g_bytes_new_take(g_steal_pointer(&data), size);
}

static GBytes *map_descriptor(int file)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    errno = ENOMEM;
    return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

/* A blocking open would wait for ever on a pipe without a writer. This gives one time to come, and
 * then waits for as long as it takes. NULL, with errno set, on failure. */
static GBytes *read_path(const char *path, const struct stat *status, size_t most)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    if (S_ISFIFO(status->st_mode))
        poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, WRITER_WAIT_MS);
    fcntl(file, F_SETFL, 0);
    GBytes *bytes = MIN((size_t)status->st_size, most) > MOST_FILE_BYTES
                        ? map_descriptor(file)
                        : read_descriptor(file, status->st_size, most);
    close(file);
    return bytes;
}

static const char *too_large(int64_t most_bytes)
{
    return words_intern("is larger than the limit of %s", words_bytes(most_bytes));
}

static const char *why_unfit(const char *path, struct stat *status, int64_t most_bytes)
{
    if (stat(path, status) < 0)
        return g_strerror(errno);
    if (S_ISDIR(status->st_mode))
        return "is a folder, where a file is needed";
    if (S_ISCHR(status->st_mode) || S_ISBLK(status->st_mode))
        return "is a device, where a file is needed";
    return status->st_size > most_bytes ? too_large(most_bytes) : NULL;
}

GBytes *file_read_up_to(const char *path, int64_t most_bytes, GError **error)
{
    struct stat status;
    const char *cause = why_unfit(path, &status, most_bytes);
    g_autoptr(GBytes) bytes = cause ? NULL : read_path(path, &status, most_bytes + 1);
    if (!bytes)
        error_at(error, path, 0, "%s", cause ? cause : g_strerror(errno));
    else if (g_bytes_get_size(bytes) > (size_t)most_bytes)
        error_at(error, path, 0, "%s", too_large(most_bytes));
    else if (g_bytes_get_size(bytes) == 0 && S_ISFIFO(status.st_mode))
        error_at(error, path, 0, "is a pipe with nothing in it, and nothing writes to it");
    else
        return g_steal_pointer(&bytes);
    return NULL;
}

GBytes *file_read(const char *path, GError **error)
{
    return file_read_up_to(path, MOST_FILE_BYTES, error);
}

GBytes *file_peek(const char *path, size_t size)
{
    struct stat status;
    bool ordinary = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    return ordinary ? read_path(path, &status, size) : NULL;
}

/* /dev/stdout may lead to an ordinary file, which the shell holds open. */
static bool is_standard_output(const struct stat *status)
{
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == status->st_dev &&
           output.st_ino == status->st_ino;
}

bool file_write(const char *path, const GString *contents, GError **error)
{
    struct stat status;
    bool written = false;
    if (stat(path, &status) < 0 || (S_ISREG(status.st_mode) && !is_standard_output(&status))) {
        g_auto(NewFile) file = NEW_FILE_INIT;
        written = new_file_open(&file, path) && write_all(file.descriptor, contents) &&
                  new_file_publish(&file, true);
    } else {
        int stream =
            is_standard_output(&status) ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_CLOEXEC);
        written = stream >= 0 && write_all(stream, contents);
        if (stream >= 0)
            close(stream);
    }
    return written || fail_to_write(error, path);
}

/* GLib's own SHA-256 takes as long as parsing the file. */
char *sha256_hex(const void *bytes, size_t size)
{
    struct sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char *hex = g_malloc0(BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE) + 1);
    sha256_init(&context);
    sha256_update(&context, size, bytes);
    sha256_digest(&context, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);
    return hex;
}

bool file_would_be_replaced(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
           !is_standard_output(&status);
}

bool file_holds(const char *path, const GString *contents)
{
    g_autoptr(GBytes) held = file_read_up_to(path, contents->len, NULL);
    g_autoptr(GBytes) wanted = g_bytes_new_static(contents->str, contents->len);
    return held && g_bytes_equal(held, wanted);
}

bool file_refuse_to_replace(const char *path, GError **error)
{
    return error_at(
        error, path, 0,
        "is not as ibtwin would have written it, so it is left as it is; --force replaces it");
}

bool folder_make(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           error_at(error, path, 0, "cannot make the folder: %s", g_strerror(errno));
}
