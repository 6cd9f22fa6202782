#include "replay/site/schedule_cells.h"

#include "models/base/words.h"
#include "replay/io/scan.h"

#include <math.h>
#include <string.h>

const char *cell_stated(const char *cell)
{
    static const char PLACEHOLDER[] =
        "(?i)^([-?.x0 "
        "]+|\xe2\x80\x93|\xe2\x80\x94|tb[acd]|t\\.b\\.[acd]\\.?|#?n[/.]?a\\.?|none|nil|null|"
        "unknown|pending|various|multiple|bulk|lot|no serials?|(not |non-?|un)seriali[sz]ed|"
        "not (available|applicable|recorded)|to be \\w+|see .*)$";
    return cell && (g_str_equal(cell, "0") || !scan_matches(cell, PLACEHOLDER)) ? cell : NULL;
}

/* An apostrophe marks a cell as text, and pasted text brings invisible characters along. */
const char *cell_serial(const char *cell)
{
    g_autoptr(GString) serial = g_string_new(NULL);
    for (; *cell; cell = g_utf8_next_char(cell)) {
        gunichar letter = g_utf8_get_char(cell);
        if (g_unichar_type(letter) != G_UNICODE_FORMAT && (letter != '\'' || serial->len > 0))
            g_string_append_unichar(serial, g_unichar_isspace(letter) ? ' ' : letter);
    }
    const char *text = g_strstrip(g_string_ascii_up(serial)->str);
    return *text && !g_str_equal(text, "0") ? words_keep(cell_stated(text)) : NULL;
}

bool cell_is_rounded_number(const char *cell)
{
    return strstr(cell, "E+") && strspn(cell, "0123456789.,E+") == strlen(cell);
}

/* Money has no three decimals, so a mark before a last group of three parts the thousands. */
double cell_amount(const char *typed)
{
    g_autofree char *cell = g_utf8_normalize(typed, -1, G_NORMALIZE_NFKC); /* wide digits */
    if (scan_matches(cell, "^\\d(\\.\\d+)?[eE]\\+?\\d\\d?$"))
        return g_ascii_strtod(cell, NULL);
    const char *number =
        scan_group(cell, "^[^-(\\d]{0,4}?(\\d(?:[\\d.,' ]{0,24}\\d)?)[^\\d]{0,6}$");
    if (!number ||
        !scan_matches(number, "^(\\d+|\\d{1,3}([.,' ])\\d{3}(\\2\\d{3})*)([.,]\\d+)?$") ||
        scan_matches(cell, "(?i)\\d ?[km]\\b"))
        return NAN;
    const char *decimals = scan_group(number, "[.,](\\d{1,2}|\\d{4,})$");
    g_autoptr(GString) digits = g_string_new(NULL);
    for (const char *at = number; *at; at++)
        if (g_ascii_isdigit(*at))
            g_string_append_c(digits, *at);
    return g_ascii_strtod(digits->str, NULL) / pow(10, decimals ? (double)strlen(decimals) : 0);
}

/* The last of the nouns says what the thing is: a switch transceiver is no switch. */
static AssetKind last_kind_in(const char *text)
{
    static const char *const NOUNS[ASSET_KINDS] = {
        [ASSET_SWITCH] = "(?i)^(.*switch)",
        [ASSET_ADAPTER] = "(?i)^(.*(?:adapter|hca|(?:\\b|super|smart)nic))",
        [ASSET_OPTIC] = "(?i)^(.*(?:optic|transceiver|module|cable|\\b(?:aoc|dac)\\b))",
        [ASSET_SERVER] = "(?i)^(.*(?:server|\\bnodes?\\b))"};
    AssetKind last = ASSET_UNKNOWN;
    size_t furthest = 0;
    for (AssetKind kind = ASSET_SWITCH; kind < ASSET_KINDS; kind++) {
        const char *lead = scan_group(text, NOUNS[kind]);
        last = lead && strlen(lead) > furthest ? kind : last;
        furthest = lead ? MAX(furthest, strlen(lead)) : furthest;
    }
    return last;
}

AssetKind cell_asset_kind(const char *cell)
{
    if (!cell)
        return ASSET_UNKNOWN;
    const char *head = scan_group(cell, "(?i)^(.+?)(?: with | w/| for | incl|[,(])");
    AssetKind kind = head ? last_kind_in(head) : ASSET_UNKNOWN;
    kind = kind ? kind : last_kind_in(cell);
    return kind                                  ? kind
           : scan_matches(cell, "(?i)sfp")       ? ASSET_OPTIC
           : scan_matches(cell, "(?i)\\b[dh]gx") ? ASSET_SERVER
                                                 : ASSET_UNKNOWN;
}
