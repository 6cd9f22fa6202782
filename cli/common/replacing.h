/* Guards against replacing evidence or a user's own file, which is often the only copy and is
 * easily named as an output by mistake. Each test takes a NULL `path`, for an output that was not
 * asked for. A function that takes `error` sets it when it returns false or NULL. */
#pragma once

#include "cli/common/options.h"
#include "replay/trace/trace.h"

typedef enum {
    OUTPUT_HTML,
    OUTPUT_MARKDOWN,
    OUTPUT_STEPS,
    OUTPUT_DEFECTS,
    OUTPUT_PAIRS,
    OUTPUT_MARKS,
    OUTPUT_JUNIT,
    OUTPUT_PLATFORM,
    OUTPUT_KIT,
    OUTPUT_KINDS
} OutputKind;

/* Whether it is a file or folder that the options name as input. */
bool output_is_input(const Options *options, const char *path);

/* An error if it is, which --force does not lift. */
bool output_spares_inputs(const Options *options, const char *path, GError **error);

/* The same. Without --force, a file that ibtwin did not write as this kind of output is an error
 * too. */
bool output_may_write(const Options *options, const char *path, OutputKind kind, GError **error);

/* How to open a trace that is to be written afresh. */
static inline TraceMode output_trace_mode(const Options *options)
{
    return options->force ? TRACE_REPLACE : TRACE_NEW;
}

/* Opens such a trace, unless it is an input. NULL on an error; free it with trace_writer_free. */
TraceWriter *output_open_trace(const Options *options, const char *path, GError **error);
