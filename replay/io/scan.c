#include "replay/io/scan.h"

#include "models/base/words.h"
#include "models/fabric/topology.h"
#include "models/link/rate.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <time.h>

static Cursor after_space(Cursor cursor)
{
    while (*cursor == ' ' || *cursor == '\t')
        cursor++;
    return cursor;
}

bool scan_literal(Cursor *cursor, const char *literal)
{
    Cursor start = after_space(*cursor);
    for (; *literal; literal++, start++) /* most differ at once, and most others are short */
        if (*start != *literal)
            return false;
    *cursor = start;
    return true;
}

bool scan_past(Cursor *cursor, const char *literal)
{
    Cursor found = strstr(*cursor, literal);
    if (found)
        *cursor = found + strlen(literal);
    return found != NULL;
}

bool scan_unsigned(Cursor *cursor, unsigned base, uint64_t *value)
{
    Cursor start = after_space(*cursor);
    if (base == 0) /* never octal: ibroute pads decimal ports with zeros */
        base = g_ascii_strncasecmp(start, "0x", 2) == 0 ? 16 : 10;
    if (!(base == 16 ? g_ascii_isxdigit(*start) : g_ascii_isdigit(*start)))
        return false;
    char *end = NULL;
    errno = 0;
    uint64_t parsed = g_ascii_strtoull(start, &end, base);
    if (errno != 0)
        return false;
    *value = parsed;
    *cursor = end;
    return true;
}

bool scan_port_number(Cursor *cursor, unsigned *number)
{
    Cursor at = *cursor;
    uint64_t value = 0;
    if (!scan_unsigned(&at, 10, &value) || value < 1 || value > MAX_PORT_NUMBER)
        return false;
    *number = value;
    *cursor = at;
    return true;
}

bool scan_quoted(Cursor *cursor, char quote, const char **text)
{
    Cursor open = strchr(*cursor, quote);
    Cursor close = strrchr(*cursor, quote);
    if (open == close)
        return false;
    g_autofree char *inside = g_strndup(open + 1, close - open - 1);
    *text = words_keep(inside);
    *cursor = close + 1;
    return true;
}

bool scan_rate(Cursor *cursor, unsigned *width, unsigned *speed)
{
    Cursor at = *cursor;
    unsigned lanes = 0;
    /* 3x has no code, but is what an export says of an XDR link that has lost a plane. */
    if (!scan_port_number(&at, &lanes) || (lanes != 3 && !width_to_code(lanes)) ||
        g_ascii_tolower(*at) != 'x')
        return false;
    at = after_space(at + 1);
    char name[8] = "";
    size_t length = strcspn(at, " \t");
    g_strlcpy(name, at, MIN(length + 1, sizeof name));
    *width = lanes;
    *speed = speed_parse(name);
    *cursor = at + length;
    return true;
}

const GRegex *scan_regex(const char *pattern)
{
    static GHashTable *compiled;
    compiled = compiled ? compiled : g_hash_table_new(g_str_hash, g_str_equal);
    GRegex *regex = g_hash_table_lookup(compiled, pattern);
    if (!regex) {
        regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
        g_hash_table_insert(compiled, (gpointer)g_regex_get_pattern(regex), regex);
    }
    return regex;
}

bool scan_matches(const char *text, const char *pattern)
{
    return text && g_regex_match(scan_regex(pattern), text, 0, NULL);
}

const char *scan_group(const char *text, const char *pattern)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *group = text && g_regex_match(scan_regex(pattern), text, 0, &match)
                                 ? g_match_info_fetch(match, 1)
                                 : NULL;
    return words_keep(group);
}

bool parse_unsigned(const char *text, unsigned base, uint64_t *value)
{
    uint64_t parsed = 0;
    if (!text || !scan_unsigned(&text, base, &parsed) || *after_space(text))
        return false;
    *value = parsed;
    return true;
}

uint64_t parse_unsigned_or_0(const char *text, unsigned base)
{
    uint64_t value = 0;
    return parse_unsigned(text, base, &value) ? value : 0;
}

double parse_real(const char *text)
{
    char *end = NULL;
    double value = text ? g_ascii_strtod(text, &end) : NAN;
    return end && end != text && !*after_space(end) && isfinite(value) ? value : NAN;
}

bool parse_sheet_count(const char *text, uint64_t *value)
{
    if (!text || parse_unsigned(text, 0, value))
        return text != NULL;
    Cursor digits = text;
    if (g_str_equal(text + strspn(text, G_CSET_DIGITS), ".0")) /* a double holds too few digits */
        return scan_unsigned(&digits, 10, value);
    if (!g_ascii_isdigit(*text) || g_regex_match_simple("^\\d+[.,]000$", text, 0, 0))
        return false;
    g_autofree char *plain = g_strdup(text);
    if (g_regex_match_simple("^[1-9]\\d{0,2}([,.' ])\\d{3}(\\1\\d{3})*$", text, 0, 0)) {
        char *out = plain;
        for (const char *in = text; *in; in++)
            if (g_ascii_isdigit(*in))
                *out++ = *in;
        *out = '\0';
        return parse_unsigned(plain, 10, value);
    }
    double real = parse_real(g_strdelimit(plain, ",", '.'));
    if (real != floor(real) || real >= 0x1p64)
        return false;
    *value = (uint64_t)real;
    return true;
}

/* Seconds east of UTC, from a "+0200" or "-07:00" that ends the text. */
static int64_t zone_offset_s(const char *rest)
{
    struct tm zone = {0};
    const char *sign = strpbrk(rest, "+-");
    return sign && strptime(sign, "%z", &zone) ? zone.tm_gmtoff : 0;
}

/* What follows the time of day, or NULL. A spreadsheet in the United States saves "3:30 PM". */
static const char *parse_clock(const char *text, struct tm *time)
{
    static const char *const FORMATS[] = {" %I:%M:%S %p", " %I:%M %p", " %H:%M:%S", " %H:%M"};
    const char *rest = NULL;
    for (size_t i = 0; !rest && i < G_N_ELEMENTS(FORMATS); i++)
        rest = strptime(text, FORMATS[i], time);
    return rest;
}

static Moment parse_as(const char *text, const char *date_format)
{
    struct tm time = {0};
    const char *rest = strptime(text, date_format, &time);
    if (!rest || (*rest && !strchr(" T", *rest)) || time.tm_year < 80 || time.tm_year > 300)
        return MOMENT_UNKNOWN;
    if (*rest)
        rest = parse_clock(rest + 1, &time);
    Moment moment = moment_of(time.tm_year + 1900, time.tm_mon + 1, time.tm_mday, time.tm_hour,
                              time.tm_min, MIN(time.tm_sec, 59));
    return rest && moment != MOMENT_UNKNOWN ? moment - zone_offset_s(rest) : MOMENT_UNKNOWN;
}

Moment parse_moment(const char *text)
{
    static const char *const FORMATS[] = {
        " %Y-%m-%d", " %Y/%m/%d",  " %Y.%m.%d", " %a %b %d %H:%M:%S %Y", " %d %b %Y", " %d-%b-%Y",
        " %b %d %Y", " %b %d, %Y", " %d.%m.%Y"};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        Moment moment = parse_as(text, FORMATS[i]);
        if (moment != MOMENT_UNKNOWN)
            return moment;
    }
    Moment day_first = parse_as(text, " %d/%m/%Y");
    Moment month_first = parse_as(text, " %m/%d/%Y");
    bool ambiguous = day_first && month_first && day_first != month_first;
    return ambiguous ? MOMENT_UNKNOWN : MAX(day_first, month_first);
}

/* The seconds in a unit, given by any start of its name: "d", "day", "days". 0 if there is none. */
static int64_t scan_unit(Cursor *cursor)
{
    static const struct {
        const char *name;
        int64_t length_s;
    } UNITS[] = {{"seconds", 1},  {"minutes", MINUTE_S},         {"hours", HOUR_S},
                 {"days", DAY_S}, {"weeks", 7 * (int64_t)DAY_S}, {"years", YEAR_S}};
    scan_literal(cursor, "");
    size_t length = 0;
    while (g_ascii_isalpha((*cursor)[length]))
        length++;
    for (size_t i = 0; length > 0 && i < G_N_ELEMENTS(UNITS); i++)
        if (g_ascii_strncasecmp(*cursor, UNITS[i].name, length) == 0) {
            *cursor += length;
            return UNITS[i].length_s;
        }
    return 0;
}

double parse_duration_s(const char *cursor)
{
    double total_s = 0;
    while (*cursor) {
        char *end = NULL;
        double count = g_ascii_strtod(cursor, &end);
        Cursor unit = end;
        int64_t length_s = scan_unit(&unit);
        if (end == cursor || !(count >= 0) || length_s == 0)
            return NAN;
        total_s += count * (double)length_s;
        cursor = unit;
    }
    return total_s;
}

uint64_t parse_size(const char *text)
{
    static const char UNITS[] = "BKMG";
    char *unit = NULL;
    double count = g_ascii_strtod(text, &unit);
    const char *found = *unit ? strchr(UNITS, g_ascii_toupper(*unit)) : UNITS;
    if (!found || (*unit && unit[1] && g_ascii_strcasecmp(unit + 1, "iB") != 0))
        return 0;
    double bytes = ldexp(count, 10 * (int)(found - UNITS));
    return bytes >= 1 && bytes <= 0x1p50 ? (uint64_t)bytes : 0;
}
