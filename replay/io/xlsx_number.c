#include "replay/io/xlsx_number.h"

#include "replay/io/scan.h"

#include <math.h>
#include <string.h>

enum { DAYS_1900_TO_1970 = 25569, DAYS_1904_TO_1970 = 24107, LAST_DAY = 2957000, WIDEST = 30 };

/* ECMA-376 part 1, 18.8.30. Formats 27 to 36 and 50 to 58 are East Asian dates. */
const char *xlsx_builtin_format(unsigned id)
{
    if (id == 9 || id == 10)
        return "0%";
    if ((id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58))
        return "yyyy-mm-dd";
    return (id >= 18 && id <= 21) || (id >= 45 && id <= 47) ? "hh:mm" : NULL;
}

/* The format's own letters in lower case, without "text", [colours] and escaped characters. */
static char *format_letters(const char *format)
{
    GString *letters = g_string_new(NULL);
    for (const char *at = format; *at && *at != ';'; at += *at != '\0') {
        if (*at == '"' || *at == '[')
            at = strchrnul(at + 1, *at == '[' ? ']' : '"');
        else if (strchr("\\_*", *at))
            at++;
        else
            g_string_append_c(letters, g_ascii_tolower(*at));
    }
    return g_string_free(letters, FALSE);
}

static char *date_text(double days, bool has_date, bool counts_from_1904)
{
    int64_t seconds = llround(days * DAY_S);
    int64_t epoch = counts_from_1904 ? DAYS_1904_TO_1970 : DAYS_1900_TO_1970;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds - epoch * DAY_S);
    return g_date_time_format(time, !has_date ? "%T" : seconds % DAY_S ? "%F %T" : "%F");
}

char *xlsx_number_text(const char *stored, const char *format, bool counts_from_1904)
{
    double value = parse_real(stored);
    if (isnan(value))
        return g_strdup(stored);
    g_autofree char *letters = format_letters(format ? format : "");
    if (strpbrk(letters, "ydhs") && value >= 0 && value < LAST_DAY)
        return date_text(value, strpbrk(letters, "yd") != NULL, counts_from_1904);
    if (strchr(letters, '%'))
        return g_strdup_printf("%.15g%%", 100 * value);
    /* Whole numbers are often serials: they keep their leading zeros and get no exponent. */
    size_t zeros = strspn(letters, "0");
    if (value == trunc(value) && fabs(value) < 1e20)
        return g_strdup_printf("%0*.0f", letters[zeros] ? 1 : (int)MIN(zeros, WIDEST), value);
    return g_strdup_printf("%.15g", value);
}
