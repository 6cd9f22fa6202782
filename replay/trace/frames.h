/* A trace's outer layer: a file header, then records, each a checked label and one lz4 frame. A
 * function that takes `error` sets it when it returns false or NULL. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { FILE_HEADER_BYTES = 16, LABEL_BYTES = 24 };

/* Traces store these numbers: append, never renumber. */
typedef enum {
    RECORD_COMMIT, /* ends a write. What follows the last one does not count. */
    RECORD_TOPOLOGY,
    RECORD_SNAPSHOT,
    RECORD_DESIGN,
    RECORD_PINS,
    RECORD_SCHEDULE,
    RECORD_SITE,
    RECORD_MEASUREMENT,
    RECORD_PROBES,
    RECORD_KINDS
} RecordKind;

typedef struct {
    uint32_t kind; /* a RecordKind, or one that a later version added */
    size_t offset; /* of its label in the file */
    const uint8_t *packed;
    uint32_t packed_size;
    uint32_t size;
} Frame;

void frames_put_header(GString *out);

/* Appends a record whose label is to lie at `offset` of the file. */
void frames_put(GString *out, size_t offset, uint32_t kind, const GString *contents);

/* The records up to the last commit, as an array of Frame that borrows from `bytes`; unref it.
 * NULL for a file that is damaged, cut off before any commit, or of a newer format. */
GArray *frames_list(const char *path, GBytes *bytes, GError **error);

/* Replaces `contents`. False if a checksum fails, which frames_list has ruled out for its own. */
bool frame_unpack(const Frame *frame, GString *contents);

static inline size_t frame_end(const Frame *frame)
{
    return frame->offset + LABEL_BYTES + frame->packed_size;
}

/* Says that the file is damaged at this record, and returns false. */
bool frames_damaged(GError **error, const char *path, size_t offset, const char *how);
