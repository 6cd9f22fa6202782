#include "replay/io/terminal.h"

#include "models/base/words.h"
#include "replay/io/scan.h"

#include <string.h>

enum { CLOCK_WITHIN = 24, LONGEST_LABEL = 253 };

#define CLOCK "\\d\\d:\\d\\d:\\d\\d"

/* As ts, kubectl, date and syslog write them. The groups are a date, a clock, a zone and a year.
 * The last part keeps the first cell of a sheet from passing for one. */
#define STAMP                                                                                      \
    "^\\[?(?|(\\d{4}-\\d\\d-\\d\\d)[T ](" CLOCK ")(?:[.,]\\d+)?(Z| UTC| ?[+-]\\d\\d:?\\d\\d)?"     \
    "|([A-Z][a-z]{2} [A-Z][a-z]{2} [ \\d]?\\d) (" CLOCK ")( [A-Z]{3,4})? (\\d{4})"                 \
    "|()(?:[A-Z][a-z]{2} [ \\d]?\\d )?" CLOCK "(?:\\.\\d+)?)"                                      \
    "\\]?:?(?: |$)(?!(?:[A-Z]{2,4}|[+-][\\d:]{4,5})[,;\\t])"

static bool has_early_clock(const char *line)
{
    const char *colon = memchr(line, ':', strnlen(line, CLOCK_WITHIN));
    return colon && g_ascii_isdigit(colon[1]) && g_ascii_isdigit(colon[2]) && colon[3] == ':';
}

static Moment stamp_time(GStrv groups)
{
    unsigned count = g_strv_length(groups);
    if (count < 3)
        return MOMENT_UNKNOWN;
    const char *zone = count > 3 ? groups[3] : "";
    if (count > 4 && *zone && !g_str_equal(zone, " UTC") && !g_str_equal(zone, " GMT"))
        return MOMENT_UNKNOWN;
    g_autofree char *text =
        g_strjoin(" ", groups[1], groups[2], count > 4 ? groups[4] : zone, NULL);
    return parse_moment(text);
}

size_t terminal_stamp(const char *line, Moment *time)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!has_early_clock(line) || !g_regex_match(scan_regex(STAMP), line, 0, &match))
        return 0;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    Moment stamped = stamp_time(groups);
    *time = stamped == MOMENT_UNKNOWN ? *time : stamped;
    return strlen(groups[0]);
}

size_t terminal_label(const char *line, size_t *name)
{
    size_t padding = strspn(line, " ");
    *name = 0;
    while (g_ascii_isalnum(line[padding + *name]) || line[padding + *name] == '-' ||
           line[padding + *name] == '.' || line[padding + *name] == '_')
        ++*name;
    const char *colon = line + padding + *name;
    if (*colon != ':' || *name == 0 || *name > LONGEST_LABEL || (colon[1] && colon[1] != ' ') ||
        (padding > 0 && strspn(line + padding, G_CSET_DIGITS) != *name))
        return 0;
    /* These put a name and a colon before lines of their own. */
    if (g_str_has_prefix(line, "ptp4l:") || g_str_has_prefix(line, "CA:") ||
        g_str_has_prefix(line, "Switch:") || g_str_has_prefix(colon, ": Test "))
        return 0;
    return colon + 1 + (colon[1] == ' ') - line;
}

/* A comment or a title can start with a tool's name too, but no option or device follows that. */
static bool is_tool_command(const char *line)
{
    return *line && strchr("/sdimnp", *line) && (*line != 's' || line[1] == 'u') &&
           (*line != 'd' || line[1] == 'u') &&
           scan_matches(line,
                        "^(sudo )?(/\\S*/)?(ibnetdiscover|iblinkinfo|ibqueryerrors|ibstat|"
                        "ibstatus|ibv_devinfo|ibdev2netdev|ibroute|ibdiagnet|ibswinfo(\\.sh)?|"
                        "ib_(write|read|send)_(bw|lat)|dump_l?fts|perfquery|mlxlink|mstlink|"
                        "nvidia-smi|nvidia-imex-ctl)($| +([-\\d|>]|mlx\\d|nvlink |topo ))");
}

/* What cat shows, or another shell runs, need not be of the prompt's host. */
const char *terminal_command_host(Prompt prompt)
{
    const char *reached = scan_group(prompt.command, "^ssh +(?:\\w+@)?(\\w[\\w.-]*) +[^-\\s]");
    if (reached)
        return reached;
    return scan_matches(prompt.command,
                        "(^|[\\s/;])(ssh|pdsh|clush|srun|mpirun|ansible|kubectl)\\s|"
                        "^(sudo )?(z?cat|less|more|head|tail) (?!.*/sys/)")
               ? NULL
               : prompt.host;
}

static bool may_be_prompt(const char *line)
{
    const char *colon = strchr(line, ':');
    return *line == '$' || (*line == 'P' && g_str_has_prefix(line, "PS ")) || strchr(line, '@') ||
           strstr(line, "#sh") || strstr(line, ">sh") ||
           (colon && (colon[1] == '~' || colon[1] == '/'));
}

bool terminal_prompt(const char *line, Prompt *prompt)
{
    static const char PROMPT[] = "^(?:\\(\\S+\\) )?(?|\\[[^\\]@]*@([\\w.-]+)[^\\]]*\\] ?[#$%]"
                                 "|[\\w.-]+@([\\w.-]+)(?::[^\\s#$%>]* ?| \\S+ )?[#$%>]"
                                 "|([\\w.-]+):[~/]\\S* ?[#$](?= |$)|()\\$(?= |$)|()PS \\S.*?>"
                                 "|(\\w[\\w.-]*)[#>](?=sh(?:ow)? )) *(.*)";
    const char *bare = line + ((*line == '#' || *line == '+') && line[1] == ' ' ? 2 : 0);
    g_autoptr(GMatchInfo) match = NULL;
    if (is_tool_command(bare)) {
        *prompt = (Prompt){NULL, words_keep(bare)};
        return true;
    }
    if (!may_be_prompt(line) || !g_regex_match(scan_regex(PROMPT), line, 0, &match))
        return false;
    g_autofree char *host = g_match_info_fetch(match, 1);
    g_autofree char *command = g_match_info_fetch(match, 2);
    *prompt = (Prompt){*host ? words_keep(host) : NULL, words_keep(command)};
    return true;
}

bool terminal_banner(const char *line, Moment *time)
{
    Cursor cursor = line;
    if ((*line == '=' && g_str_has_prefix(line, "=~=~") && scan_past(&cursor, "PuTTY log")) ||
        (*line == 'S' && scan_literal(&cursor, "Script started on"))) {
        *time = parse_moment(cursor);
        return true;
    }
    bool may_be = *line == 'l' || *line == 'L' || *line == 'e' ||
                  (*line == 'C' && line[1] == 'o') || (*line == 'S' && line[1] == 'c') ||
                  (*line && line[strlen(line) - 1] == ':');
    return may_be &&
           scan_matches(line, "^(login as: |Last login: |logout$|exit$|Script done|Connection to "
                              "\\S+ closed|\\S+'s password:$|\\[sudo\\] password for \\S+:$)");
}

const char *terminal_heading(const char *line)
{
    return *line == '=' ? scan_group(line, "^==+>? +([^= ].*?)(?: +<?==+)?$") : NULL;
}

bool terminal_rule(const char *line)
{
    return (*line == '-' || *line == '=' || *line == '*') && !line[strspn(line, "-=*")];
}

const char *terminal_program(const char *command)
{
    return scan_group(command, "^(?:sudo +)?(?:[\\w./-]*/)?([A-Za-z][\\w.-]*)(?: |$)");
}

bool output_line_is_warning(const char *line)
{
    return (*line == 'i' && g_str_has_prefix(line, "ibwarn:")) ||
           ((*line == 's' || *line == '/' || *line == '.') && strstr(line, "mad (DR path"));
}
