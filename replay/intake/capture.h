/* Hands each output in a file to its reader. A function that takes `error` sets it when it returns
 * false. */
#pragma once

#include "replay/formats/recording.h"

typedef struct {
    GArray *recordings; /* of Recording, in the capture's order */
    GPtrArray *others;  /* of TextFile: the outputs that no reader knows, such as papers */
} Capture;

/* False if an output is broken. Clear `capture` in either case. */
bool capture_read(TextFile *file, Capture *capture, GError **error);
void capture_clear(Capture *capture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Capture, capture_clear)

/* Counts the lines of an output that no reader knows. None is quoted, since it may hold a
 * secret. */
Unread capture_unread(const TextFile *output);
