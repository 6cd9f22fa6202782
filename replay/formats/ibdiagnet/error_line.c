#include "replay/formats/ibdiagnet/error_line.h"

#include "models/base/words.h"
#include "replay/io/scan.h"

#include <inttypes.h>
#include <string.h>

/* "gpu-1/mlx5_0/P1", "leaf-1/U1/P3", "core/L02/U1/P3", "Sfc6a1c0300000040/Nfc6a1c0300000040/P3" or
 * "0xfc6a1c0300000040/P3". In place of "P3" there may be a label, such as "1/2/1". */
static bool parse_place(const char *text, ErrorPlace *place)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    unsigned count = g_strv_length(parts);
    *place = (ErrorPlace){0};
    Cursor port = count > 1 ? parts[count - 1] : "";
    if (scan_literal(&port, "P"))
        scan_port_number(&port, &place->number);
    if (count == 0 || strchr(text, ' '))
        return false;
    if (g_str_has_prefix(text, "0x") && parse_unsigned(parts[0], 16, &place->guid)) {
        place->device = words_keep(parts[0]);
    } else if (count < 2) {
        return false;
    } else if (*parts[1] == 'N' && parse_unsigned(parts[1] + 1, 16, &place->guid)) {
        place->device = words_intern("0x%s", parts[1] + 1);
    } else if (g_str_equal(parts[1], "U1")) {
        *place = (ErrorPlace){words_keep(parts[0]), NODE_SWITCH, .number = place->number};
    } else if (count > 2 && *parts[2] == 'U') {
        *place = (ErrorPlace){words_intern("%s/%s/%s", parts[0], parts[1], parts[2]), NODE_SWITCH,
                              .number = place->number};
    } else {
        *place = (ErrorPlace){words_intern("%s %s", parts[0], parts[1]), NODE_ADAPTER,
                              .number = place->number ? place->number : 1};
    }
    return true;
}

ErrorLine error_line_parse(const char *line)
{
    const ErrorLine unplaced = {.message = words_keep(line)};
    Cursor start = line;
    scan_literal(&start, "Link:");
    const char *dash = strstr(start, " - ");
    if (!dash)
        return unplaced;
    g_autofree char *subject = g_strstrip(g_strndup(start, dash - start));
    g_auto(GStrv) ends = g_strsplit(subject, "<-->", 2);
    ErrorLine parsed = {.message = words_keep(dash + strlen(" - "))};
    for (char **end = ends; *end; end++)
        if (!parse_place(*end, &parsed.places[parsed.place_count++]))
            return unplaced;
    return parsed.place_count > 0 ? parsed : unplaced;
}

const char *error_place_words(ErrorPlace place)
{
    const char *port = place.number ? words_intern("/P%u", place.number) : "";
    if (place.guid)
        return words_intern("0x%016" PRIx64 "%s", place.guid, port);
    g_autofree char *device = g_strdelimit(g_strdup(place.device), " ", '/');
    return words_intern("%s%s%s", device, strchr(device, '/') ? "" : "/U1", port);
}
