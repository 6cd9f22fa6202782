/* From a capture to the outputs of its commands, as each tool printed them. */
#pragma once

#include "replay/io/text_file.h"

/* Takes off time stamps, prompts, banners and the labels of parallel shells, and parts the text at
 * each command, host, echoed heading and change of tool. Unref the array, which owns its
 * TextFiles. A file with none of those is its own one output, and is not copied. */
GPtrArray *outputs_of(TextFile *capture);
