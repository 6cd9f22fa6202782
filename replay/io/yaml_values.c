/* The typed getters of yaml.h. */
#include "replay/io/yaml.h"

#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

#include <jansson.h>
#include <math.h>

double yaml_number(Yaml value, double fallback, double least, double most)
{
    const char *text = yaml_text(value, NULL);
    double number = parse_real(text);
    if (number >= least && number <= most)
        return number;
    if (text)
        yaml_fail(value, "'%s' must be a number from %g to %g, not '%s'", value.key, least, most,
                  text);
    return fallback;
}

uint64_t yaml_whole(Yaml value, uint64_t fallback, uint64_t least, uint64_t most)
{
    const char *text = yaml_text(value, NULL);
    uint64_t number = 0;
    if (parse_unsigned(text, 0, &number) && number >= least && number <= most)
        return number;
    if (text)
        yaml_fail(value, "'%s' must be a whole number from %s to %s, not '%s'", value.key,
                  words_number(least), words_number(most), text);
    return fallback;
}

int yaml_choice(Yaml value, const char *const *choices, int fallback)
{
    const char *text = yaml_text(value, NULL);
    int index = text ? words_index(text, choices) : fallback;
    if (text && index < 0) {
        yaml_fail(value, "'%s' cannot be '%s': %s", value.key, text, words_suggest(text, choices));
        return fallback;
    }
    return index;
}

bool yaml_flag(Yaml value, bool fallback)
{
    static const char *const NO_THEN_YES[] = {"false", "true", "no", "yes", NULL};
    return yaml_choice(value, NO_THEN_YES, fallback) % 2;
}

double yaml_share(Yaml value, double fallback)
{
    const char *text = yaml_text(value, NULL);
    if (!text)
        return fallback;
    g_autofree char *digits =
        g_str_has_suffix(text, "%") ? g_strndup(text, strlen(text) - 1) : NULL;
    double percent = parse_real(digits);
    if (percent >= 0 && percent <= 100)
        return percent / 100;
    yaml_fail(value, "'%s' must be a percentage, such as 5%%, not '%s'", value.key, text);
    return fallback;
}

int64_t yaml_duration_s(Yaml value, int64_t fallback)
{
    const char *text = yaml_text(value, NULL);
    if (!text)
        return fallback;
    double duration_s = g_str_equal(text, "0") ? 0 : parse_duration_s(text);
    if (isnan(duration_s))
        yaml_fail(value, "'%s' must be a duration with a unit, such as 30d, 12h or 90m, not '%s'",
                  value.key, text);
    else if (duration_s > (double)LONGEST_DURATION_DAYS * DAY_S)
        yaml_fail(value, "'%s' is past the limit of %s", value.key,
                  words_count(LONGEST_DURATION_DAYS, "day"));
    else
        return llround(duration_s);
    return fallback;
}

/* parse_moment passes over what follows a time, as a tool's header needs: "PST" would be UTC. */
static bool zone_is_clear(const char *text)
{
    return !strchr(text, ':') ||
           g_regex_match_simple(
               ":\\d\\d?([.,]\\d+)? *([AP]M|\\d{4})? *(Z|UTC|GMT)? *([+-]\\d\\d(\\d\\d)?)?$", text,
               G_REGEX_CASELESS, 0);
}

Moment yaml_date(Yaml value, Moment fallback)
{
    const char *text = yaml_text(value, NULL);
    Moment moment = text ? parse_moment(text) : fallback;
    if (text && moment == MOMENT_UNKNOWN) {
        yaml_fail(value,
                  "'%s' is no date, or its day and month could be either way round: write "
                  "'%s' as year-month-day, such as 2026-10-08",
                  text, value.key);
        return fallback;
    }
    if (text && !zone_is_clear(text))
        yaml_fail(value, "the zone of '%s' is not known: write it as Z, or as in 22:00-08:00",
                  text);
    return moment;
}

/* Every JSON string is a YAML scalar. */
const char *yaml_quote(const char *text)
{
    json_t *string = json_string(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    const char *interned = words_keep(quoted);
    free(quoted);
    json_decref(string);
    return interned;
}
