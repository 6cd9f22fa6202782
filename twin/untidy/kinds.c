#include "twin/untidy/kinds.h"

#include "models/base/words.h"

const char *const UNTIDY_NAMES[UNTIDY_KINDS + 1] = {
    [UNTIDY_SERVICE_HOSTS] = "service-hosts",
    [UNTIDY_DUAL_PORTS] = "dual-ports",
    [UNTIDY_EMPTY_SLOTS] = "empty-slots",
    [UNTIDY_MIXED_GENERATIONS] = "mixed-generations",
    [UNTIDY_SPARE_LINKS] = "spare-links",
    [UNTIDY_DIRECTOR] = "director",
    [UNTIDY_HOST_NAMES] = "host-names",
    [UNTIDY_ADAPTER_NUMBERING] = "adapter-numbering",
    [UNTIDY_FACTORY_NAMES] = "factory-names",
    [UNTIDY_VIRTUAL_ADAPTERS] = "virtual-adapters",
    [UNTIDY_OLD_COUNTERS] = "old-counters",
    [UNTIDY_COARSE_OPTICS] = "coarse-optics",
    [UNTIDY_BLIND_OPTICS] = "blind-optics",
    [UNTIDY_BUSY_REPLIES] = "busy-replies",
    [UNTIDY_COUNTED_SCHEDULE] = "counted-schedule",
    [UNTIDY_OWN_EXCLUSIONS] = "own-exclusions",
    [UNTIDY_DESIGN_BY_NAME] = "design-by-name",
    [UNTIDY_RENAMED_DESIGN] = "renamed-design",
    [UNTIDY_OLD_DESIGN] = "old-design",
    [UNTIDY_PARTIAL_DESIGN] = "partial-design",
    [UNTIDY_AS_BUILT_DESIGN] = "as-built-design",
};

Untidiness untidy_draw(Dice *dice, double share)
{
    Untidiness kinds = 0;
    for (UntidyKind kind = 0; kind < UNTIDY_DESIGN_BY_NAME; kind++)
        if (dice_chance(dice, kind < UNTIDY_COUNTED_SCHEDULE ? share : 0.25))
            kinds |= UNTIDY_BIT(kind);
    if (dice_chance(dice, 0.7))
        kinds |= UNTIDY_BIT(dice_whole(dice, UNTIDY_DESIGN_BY_NAME, UNTIDY_KINDS - 1));
    return kinds;
}

const char *untidy_words(Untidiness kinds)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (UntidyKind kind = 0; kind < UNTIDY_KINDS; kind++)
        if (untidy_has(kinds, kind))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", UNTIDY_NAMES[kind]);
    return words_keep(text->str);
}
