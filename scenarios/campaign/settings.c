#include "scenarios/campaign/settings.h"

#include "models/base/words.h"

const char *const CAMPAIGN_PROTOCOLS[] = {"any", "infiniband", "ethernet", NULL};

const char *campaign_paths_text(const Campaign *campaign)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (PathKind kind = 0; kind < PATH_KINDS; kind++)
        if (campaign->draw.paths >> kind & 1)
            g_string_append_printf(text, "%s%s", text->len ? "," : "", PATH_NAMES[kind]);
    return words_keep(text->str);
}

const char *campaign_draw_options(const Campaign *campaign)
{
    const DrawSettings *draw = &campaign->draw;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "--seed %" G_GUINT64_FORMAT, draw->seed);
    if (draw->nodes)
        g_string_append_printf(text, " --nodes %u", draw->nodes);
    if (draw->paths != ALL_PATHS)
        g_string_append_printf(text, " --paths %s", campaign_paths_text(campaign));
    if (draw->only != ON_ANY_FABRIC && !draw->recorded)
        g_string_append_printf(text, " --protocol %s", CAMPAIGN_PROTOCOLS[draw->only]);
    for (char **source = campaign->sources; source && *source; source++)
        g_string_append_printf(text, " --on %s", words_for_shell(*source));
    return words_keep(text->str);
}
