#include "cli/common/values.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

bool option_is_within(const char *option, gint64 value, gint64 least, gint64 most, GError **error)
{
    return (value >= least && value <= most) ||
           error_set(error, "%s must be from %s to %s, not %" G_GINT64_FORMAT, option,
                     words_number(least), words_number(most), value);
}

unsigned option_whole(const char *option, const char *text, unsigned usual, unsigned least,
                      unsigned most, GError **error)
{
    uint64_t value = 0;
    if (parse_unsigned(text, 10, &value) && value >= least && value <= most)
        return value;
    if (text)
        error_set(error, "%s must be a whole number from %u to %u, not '%s'", option, least, most,
                  text);
    return usual;
}

int option_choice(const char *option, const char *word, const char *const *choices, int usual,
                  GError **error)
{
    int index = word ? words_index(word, choices) : -1;
    if (word && index < 0)
        error_set(error, "%s cannot be '%s': %s", option, word, words_suggest(word, choices));
    return index < 0 ? usual : index;
}
