#include "cli/common/bounds.h"

#include "models/base/error.h"
#include "models/base/words.h"

bool option_is_within(const char *option, gint64 value, gint64 least, gint64 most, GError **error)
{
    return (value >= least && value <= most) ||
           error_set(error, "%s must be from %s to %s, not %" G_GINT64_FORMAT, option,
                     words_number(least), words_number(most), value);
}
