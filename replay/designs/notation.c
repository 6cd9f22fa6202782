#include "replay/designs/notation.h"

#include "models/base/words.h"
#include "models/fabric/lookup.h"
#include "replay/formats/ethernet/notation.h"
#include "replay/io/scan.h"

#include <string.h>

#define ADAPTER_NAME "mlx\\d_\\w+|hca-\\d+|ib(?:p\\d+s|[so]\\d)\\w*|ib0"
#define PORT_AFTER "(?:\\s*[/:]\\s*p?(\\d)|\\s+port\\s*(\\d))?"

/* Sheets have thousands of rows, so each pattern is compiled once. */
static GRegex *compiled(const char *pattern)
{
    static GData *cache;
    GQuark key = g_quark_from_static_string(pattern);
    if (!g_datalist_id_get_data(&cache, key))
        g_datalist_id_set_data(&cache, key,
                               g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL));
    return g_datalist_id_get_data(&cache, key);
}

GStrv notation_match(const char *pattern, const char *text)
{
    GRegex *regex = compiled(pattern);
    g_autoptr(GMatchInfo) match = NULL;
    if (!text || !g_regex_match(regex, text, 0, &match))
        return NULL;
    int count = g_regex_get_capture_count(regex) + 1;
    GStrv groups = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++) {
        char *group = g_match_info_fetch(match, i);
        groups[i] = group ? group : g_strdup("");
    }
    return groups;
}

static bool matches(const char *pattern, const char *text)
{
    return text && g_regex_match(compiled(pattern), text, 0, NULL);
}

static unsigned number_in(const char *digits)
{
    return g_ascii_strtoull(digits, NULL, 10);
}

/* "Blade 16_Port 2/20" and "L16/U2/P20" are both port 20 of chip 2 on leaf blade 16. */
static bool read_blade(const char *port, EndNotation *end)
{
    g_auto(GStrv) blade = notation_match(
        "^(?:blade|leaf|l)\\s*(\\d{1,2})(?:[\\s_/]*port\\s*|/u?)(\\d)/p?(\\d{1,3})$", port);
    if (!blade)
        return false;
    end->kind = NODE_SWITCH;
    end->chip = words_intern("L%02u/U%s", number_in(blade[1]), blade[2]);
    end->number = port_number_parse(blade[3]);
    return true;
}

static void read_adapter(const char *port, EndNotation *end)
{
    g_auto(GStrv) named = notation_match("^(" ADAPTER_NAME ")" PORT_AFTER "$", port);
    g_auto(GStrv) placed =
        notation_match("^(?:(hca|nic|ib\\s*port)|port|p)?[\\s#]*(\\d{1,2})" PORT_AFTER "$", port);
    char **second = NULL;
    if (named) {
        end->kind = NODE_ADAPTER;
        end->adapter = words_keep(named[1]);
        second = named + 2;
    } else if (placed) {
        end->kind = *placed[1] ? NODE_ADAPTER : NODE_UNKNOWN;
        end->place = (int)number_in(placed[2]);
        second = placed + 3;
    } else if (*port) {
        end->adapter = words_keep(port);
    }
    if (second)
        end->adapter_port = MAX(1, number_in(second[0]) + number_in(second[1]));
}

/* The rest of `text` after `word` and a space, or NULL. */
static const char *after_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    bool starts = length && g_ascii_strncasecmp(text, word, length) == 0 && text[length] == ' ';
    return starts ? text + length + strspn(text + length, " ") : NULL;
}

EndNotation notation_of_end(const char *device, const char *port)
{
    EndNotation end = {.device = words_keep(device), .place = -1, .adapter_port = 1};
    if (read_blade(port, &end))
        return end;
    g_auto(GStrv) whole = notation_match("^(\\S+)\\s+(" ADAPTER_NAME ")$", device);
    if (whole) { /* "gpu-1 mlx5_0", and the port is that adapter's own */
        end.kind = NODE_ADAPTER;
        end.device = words_keep(whole[1]);
        end.adapter = words_keep(whole[2]);
        end.adapter_port = port_number_parse(port) == 2 ? 2 : 1;
        return end;
    }
    /* NDT gives a host's port as the adapter's whole description. */
    g_autofree char *host = g_strndup(device, strcspn(device, "."));
    const char *rest = after_word(port, device) ? after_word(port, device) : after_word(port, host);
    read_adapter(rest ? rest : port, &end);
    end.number = port_number_parse(port);
    if (rest)
        end.kind = NODE_ADAPTER;
    else if (end.number && matches("^sw|/.*/", port))
        end.kind = NODE_SWITCH;

    /* "Server 1 IB Port 3" at "IB Port 3" */
    size_t kept = strlen(device) - MIN(strlen(port), strlen(device));
    if (end.kind == NODE_ADAPTER && kept > 1 && device[kept - 1] == ' ' &&
        g_ascii_strcasecmp(device + kept, port) == 0)
        end.device = words_intern("%.*s", (int)kept - 1, device);
    return end;
}

NodeKind notation_kind_in(const char *text)
{
    bool is_switch = matches("leaf|spine|switch|director|^MF0;|(?<![a-z])(core|(ib)?sw|tor|m?qm)"
                             "(?![a-z])",
                             text);
    bool is_host =
        matches("host|server|node|compute|storage|adapter|gpu|[dh]gx|(?<![a-z])(hca|cn|ufm)"
                "(?![a-z])",
                text);
    return is_switch == is_host ? NODE_UNKNOWN : is_switch ? NODE_SWITCH : NODE_ADAPTER;
}

bool notation_is_other_network(const char *protocol)
{
    return matches("^(eth|roce|nvl|mgmt|manage|oob|power|console|serial)", protocol);
}

/* "400G", "400 Gb/s", or NDT's megabits. 0 if there is none. */
static unsigned gbps_in(const char *text)
{
    g_auto(GStrv) rate = notation_match("(?:^|\\s|DR)(\\d{2,3})(?:000)?(?:\\s*G|\\s|$)", text);
    return rate ? number_in(rate[1]) : 0;
}

static unsigned lanes_in(const char *width)
{
    g_auto(GStrv) stated = notation_match("^(\\d{1,2})\\s*x?$", width);
    return stated ? number_in(stated[1]) : 0;
}

void notation_of_ethernet_cable(const char *speed, const char *width, const char *length,
                                DesignCable *cable)
{
    static const double FOOT_M = 0.3048;
    LaneRate rate = ethernet_lane_rate(UINT64_C(1000) * gbps_in(speed), lanes_in(width));
    cable->width = rate.width;
    cable->speed = rate.speed;
    g_auto(GStrv) parts =
        notation_match("^(\\d+(?:[.,]\\d{1,2})?|\\d+\\.\\d+)\\s*(?:m|(ft))?$", length);
    if (parts)
        cable->length_m = parse_real(g_strdelimit(parts[1], ",", '.')) * (*parts[2] ? FOOT_M : 1);
}

void notation_of_rate(const char *speed, const char *width, const char *type, DesignCable *cable)
{
    static const char GENERATION[] = "(?:(\\d{1,2})x\\s*|\\b)(FDR10\\b|[SDQFEHNX]DR)(?![a-z])";
    unsigned gbps = gbps_in(speed);
    g_auto(GStrv) named = notation_match(GENERATION, speed);
    unsigned lanes = named ? number_in(named[1]) : 0;
    /* A cable may be of a newer generation than its link, so it only settles what a rate means. */
    if (!named && gbps && gbps_in(type) == gbps)
        named = notation_match(GENERATION, type);
    /* 100 and 200 Gb/s are each four lanes of one generation, or two of the next. */
    cable->speed = named         ? speed_parse(named[2])
                   : gbps == 400 ? SPEED_NDR
                   : gbps == 800 ? SPEED_XDR
                                 : SPEED_UNKNOWN;
    if (!lanes && cable->speed >= SPEED_EDR)
        lanes = gbps / (unsigned)speed_lane_gbps(cable->speed);
    lanes = lanes_in(width) ? lanes_in(width) : lanes;
    cable->width = width_to_code(lanes) ? lanes : 0;
}
