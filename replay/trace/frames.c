#include "replay/trace/frames.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/trace/trace.h"

#include <lz4frame.h>
#include <string.h>

/* A label is an lz4 skippable frame, so the lz4 tool unpacks everything after the file header. */
enum { SKIPPABLE_MAGIC = 0x184D2A50, CHECKED_BYTES = LABEL_BYTES - 4, LZ4_BEST_RATIO = 255 };

static const uint8_t MAGIC[8] = "\211IBTWIN";

static void put_word(GString *out, uint32_t word)
{
    uint32_t stored = GUINT32_TO_LE(word);
    g_string_append_len(out, (const char *)&stored, sizeof stored);
}

static uint32_t word_at(const uint8_t *bytes, size_t index)
{
    uint32_t stored;
    memcpy(&stored, bytes + index * sizeof stored, sizeof stored);
    return GUINT32_FROM_LE(stored);
}

/* A damaged length must not pass for a cut, nor a record count anywhere but in its own place. */
static uint32_t label_check(const void *label, size_t offset)
{
    uint64_t place = GUINT64_TO_LE(offset);
    uint8_t digest[32];
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, label, CHECKED_BYTES);
    g_checksum_update(checksum, (const guchar *)&place, sizeof place);
    g_checksum_get_digest(checksum, digest, &(gsize){sizeof digest});
    return word_at(digest, 0);
}

/* One wrong byte is let pass, so that such a file is called damaged instead of unknown. */
bool trace_recognise(const void *bytes, size_t size)
{
    size_t agreeing = 0;
    for (size_t i = 0; i < MIN(size, sizeof MAGIC); i++)
        agreeing += ((const uint8_t *)bytes)[i] == MAGIC[i];
    return agreeing + 1 >= sizeof MAGIC;
}

void frames_put_header(GString *out)
{
    g_string_append_len(out, (const char *)MAGIC, sizeof MAGIC);
    put_word(out, TRACE_FORMAT);
    put_word(out, ~(uint32_t)TRACE_FORMAT);
}

void frames_put(GString *out, size_t offset, uint32_t kind, const GString *contents)
{
    const LZ4F_preferences_t preferences = {
        .frameInfo = {.blockSizeID = LZ4F_max4MB,
                      .contentChecksumFlag = LZ4F_contentChecksumEnabled,
                      .blockChecksumFlag = LZ4F_blockChecksumEnabled}};
    size_t room = LZ4F_compressFrameBound(contents->len, &preferences);
    g_autofree char *packed = g_malloc(room);
    size_t size = LZ4F_compressFrame(packed, room, contents->str, contents->len, &preferences);
    g_assert(!LZ4F_isError(size)); /* it only fails for want of room */
    put_word(out, SKIPPABLE_MAGIC);
    put_word(out, LABEL_BYTES - 8);
    put_word(out, kind);
    put_word(out, size);
    put_word(out, contents->len);
    put_word(out, label_check(out->str + out->len - CHECKED_BYTES, offset));
    g_string_append_len(out, packed, (gssize)size);
}

bool frame_unpack(const Frame *frame, GString *contents)
{
    LZ4F_dctx *context = NULL;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)))
        return false;
    g_string_set_size(contents, frame->size);
    size_t made = frame->size;
    size_t used = frame->packed_size;
    size_t awaited = LZ4F_decompress(context, contents->str, &made, frame->packed, &used, NULL);
    LZ4F_freeDecompressionContext(context);
    return awaited == 0 && made == frame->size && used == frame->packed_size;
}

bool frames_damaged(GError **error, const char *path, size_t offset, const char *how)
{
    return error_at(error, path, 0, "the trace is damaged: the record at byte %s %s",
                    words_number(offset), how);
}

static bool check_header(const char *path, const uint8_t *bytes, size_t size, GError **error)
{
    if (!trace_recognise(bytes, size))
        return error_at(error, path, 0, "is not a trace");
    if (size < FILE_HEADER_BYTES)
        return error_at(error, path, 0, "the trace is cut off within its header");
    uint32_t format = word_at(bytes, 2);
    if (memcmp(bytes, MAGIC, sizeof MAGIC) != 0 || format == 0 || word_at(bytes, 3) != ~format)
        return error_at(error, path, 0, "the trace is damaged in its header");
    return format <= TRACE_FORMAT ||
           error_at(error, path, 0,
                    "format %u needs a newer ibtwin; this one reads up to format %d", format,
                    TRACE_FORMAT);
}

/* After a power cut, a file may have its new length without its new contents. */
static bool is_blank(const uint8_t *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static bool read_labels(const char *path, const uint8_t *bytes, size_t size, GArray *frames,
                        GError **error)
{
    unsigned committed = 0;
    for (size_t at = FILE_HEADER_BYTES; at + LABEL_BYTES <= size;) {
        const uint8_t *label = bytes + at;
        if (is_blank(label, size - at))
            break;
        Frame frame = {word_at(label, 2), at, label + LABEL_BYTES, word_at(label, 3),
                       word_at(label, 4)};
        if (word_at(label, 5) != label_check(label, at))
            return frames_damaged(error, path, at, "has a label that fails its checksum");
        if (frame.size > MOST_RECORD_BYTES)
            return frames_damaged(
                error, path, at,
                words_intern("is past the limit of %s", words_bytes(MOST_RECORD_BYTES)));
        if (frame.size / LZ4_BEST_RATIO > frame.packed_size)
            return frames_damaged(error, path, at, "claims a size that it cannot have");
        at = frame_end(&frame);
        g_array_append_val(frames, frame);
        if (frame.kind == RECORD_COMMIT && at <= size)
            committed = frames->len;
    }
    g_array_set_size(frames, committed);
    return committed > 0 ||
           error_at(error, path, 0, "the trace is cut off at byte %s: copy it again",
                    words_number(size));
}

GArray *frames_list(const char *path, GBytes *bytes, GError **error)
{
    size_t size = 0;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    if (!check_header(path, data, size, error) || !read_labels(path, data, size, frames, error))
        return NULL;
    /* Checking everything first keeps any part of a damaged file out of the evidence. */
    g_autoptr(GString) contents = g_string_new(NULL);
    FOR_EACH (const Frame, frame, frames) {
        if (!frame_unpack(frame, contents)) {
            frames_damaged(error, path, frame->offset, "fails its checksum");
            return NULL;
        }
    }
    return g_steal_pointer(&frames);
}
