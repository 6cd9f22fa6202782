#include "scenarios/paths/terminal_noise.h"

enum { TAB_STOP = 8 };

static void append_lines(GString *out, const char *prefix, const char *text)
{
    for (const char *line = text, *end = NULL; *line; line = *end ? end + 1 : end) {
        end = line + strcspn(line, "\n");
        g_string_append_printf(out, "%s%.*s\n", prefix, (int)(end - line), line);
    }
}

void terminal_noise_command(GString *session, const char *command, const GString *output,
                            Dice *dice)
{
    static const char *const PROMPTS[] = {"root@ufm1:~# ", "[admin@mgmt01 ~]$ sudo ",
                                          "\033[01;32madmin@head\033[00m:\033[01;34m~\033[00m$ "};
    const char *prompt = PROMPTS[dice_whole(dice, 0, G_N_ELEMENTS(PROMPTS) - 1)];
    bool by_pdsh = !g_str_has_prefix(command, "pdsh") && dice_chance(dice, 0.2);
    if (session->len > 0 || dice_chance(dice, 0.6))
        g_string_append_printf(session, "%s%s%s\n", prompt, by_pdsh ? "pdsh -w ufm1 " : "",
                               command);
    append_lines(session, by_pdsh ? "ufm1: " : "", output->str);
}

static void expand_tabs(GString *session)
{
    g_autofree char *text = g_strdup(session->str);
    g_string_truncate(session, 0);
    size_t line_start = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '\t')
            g_string_append_printf(session, "%*s",
                                   (int)(TAB_STOP - (session->len - line_start) % TAB_STOP), "");
        else
            g_string_append_c(session, *at);
        line_start = *at == '\n' ? session->len : line_start;
    }
}

static void save_as_utf16(GString *session)
{
    gsize size = 0;
    g_autofree char *wide = g_convert(session->str, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
    g_string_append_len(g_string_assign(session, "\xff\xfe"), wide, (gssize)size);
}

void terminal_noise_save(GString *session, Dice *dice)
{
    if (dice_chance(dice, 0.25))
        expand_tabs(session);
    if (dice_chance(dice, 0.15)) {
        g_autofree char *text = g_strdup(session->str);
        append_lines(g_string_truncate(session, 0), "[09:14:07] ", text);
    }
    if (dice_chance(dice, 0.2))
        g_string_prepend(session, "Last login: Mon Sep  7 09:12:44 2026 from 192.0.2.7\n");
    if (dice_chance(dice, 0.3))
        g_string_replace(session, "\n", "\r\n", 0);
    if (dice_chance(dice, 0.15))
        save_as_utf16(session);
}
