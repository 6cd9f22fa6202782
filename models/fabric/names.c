#include "models/fabric/names.h"

#include "models/base/words.h"

#include <glib.h>
#include <string.h>

bool name_is_aggregation_node(const char *description)
{
    return strstr(description, "Aggregation Node") != NULL;
}

/* What a device calls itself until somebody names it. */
static bool is_factory_text(const char *text)
{
    return !*text || strstr(text, "Mellanox Technologies") || strstr(text, "NVIDIA Technologies") ||
           g_str_has_suffix(text, " Voltaire");
}

static char *squeeze_spaces(const char *text)
{
    char *squeezed = g_strstrip(g_strdelimit(g_strdup(text), "\t", ' '));
    char *out = squeezed;
    for (const char *in = squeezed; *in; in++)
        if (*in != ' ' || in[1] != ' ')
            *out++ = *in;
    *out = '\0';
    return squeezed;
}

/* Cuts `text` at its first `separator` and returns the rest, or NULL. */
static char *cut_at(char *text, char separator)
{
    char *at = strchr(text, separator);
    if (!at)
        return NULL;
    *at = '\0';
    return at + 1;
}

/* "MF0;name:MQM9700/U1", a director's "MF0;name:MCS8500/L16/U2", or any plain name. */
static NodeName split_switch(char *text)
{
    bool managed = g_str_has_prefix(text, "MF0;");
    char *chassis = managed ? text + strlen("MF0;") : text;
    char *model = managed ? cut_at(chassis, ':') : NULL;
    const char *chip = cut_at(model ? model : chassis, '/');
    if (chip && g_ascii_strcasecmp(chip, "U1") == 0)
        chip = NULL;
    return (NodeName){
        .host = words_keep(chassis), .device = words_keep(chip), .model = words_keep(model)};
}

static NodeName split_adapter(char *text)
{
    const char *device = cut_at(text, ' ');
    return (NodeName){.host = words_keep(text), .device = words_keep(device)};
}

static const char *join(const char *host, const char *separator, const char *device)
{
    g_autofree char *joined = g_strconcat(host, device ? separator : NULL, device, NULL);
    return words_keep(joined);
}

NodeName name_parse(const char *description, bool is_switch)
{
    g_autofree char *text = squeeze_spaces(description);
    if (is_factory_text(text))
        return (NodeName){0};
    NodeName name = is_switch ? split_switch(text) : split_adapter(text);
    const char *separator = is_switch ? "/" : " ";
    name.key = name.exact = name.full = join(name.host, separator, name.device);
    if (!strpbrk(name.full, G_CSET_A_2_Z "."))
        return name;

    g_autofree char *host = g_ascii_strdown(name.host, -1);
    g_autofree char *device = name.device ? g_ascii_strdown(name.device, -1) : NULL;
    name.key = name.exact = join(host, separator, device);
    char *dot = strchr(host, '.');
    if (dot && g_ascii_isalpha(dot[1])) { /* a domain, not part of an address or a rack position */
        *dot = '\0';
        name.key = join(host, separator, device);
    }
    return name;
}

/* A name may leave off the end of its domain: node1.su1 can be node1.su1.example.org. */
bool names_differ_in_domain(const NodeName *a, const NodeName *b)
{
    if (a->exact == b->exact || a->exact == a->key || b->exact == b->key)
        return false;
    size_t shorter = MIN(strlen(a->host), strlen(b->host));
    return g_ascii_strncasecmp(a->host, b->host, shorter) != 0 ||
           (a->host[shorter] != '.' && b->host[shorter] != '.');
}

bool names_fit(const char *a, const char *b)
{
    NodeName one = name_parse(a ? a : "", false);
    NodeName other = name_parse(b ? b : "", false);
    return one.key && one.key == other.key && !names_differ_in_domain(&one, &other);
}

const char *name_family(const char *host)
{
    g_autofree char *family = g_ascii_strdown(host, -1);
    char *out = family;
    bool in_number = false;
    for (const char *in = family; *in && !(*in == '.' && g_ascii_isalpha(in[1])); in++) {
        bool digit = g_ascii_isdigit(*in);
        if (!digit || !in_number)
            *out++ = digit ? '#' : *in;
        in_number = digit;
    }
    *out = '\0';
    return words_keep(family);
}

bool name_is_generic(const char *part)
{
    static GRegex *regex;
    regex = regex
                ? regex
                : g_regex_new("^((mlx[45]_(ib|bond_)?|hfi1_|hca-|mthca|qib|ib|roce_rail|U)\\d{1,3}"
                              "|(ib|roce)(P\\d+)?p\\d+s\\d+(f\\d)?|[LS]\\d{1,2}[ab]?(/U\\d)?)$",
                              G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_match(regex, part, 0, NULL);
}
