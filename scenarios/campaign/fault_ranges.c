#include "scenarios/campaign/fault_ranges.h"

#include "models/base/words.h"
#include "twin/hardware/lanes.h"

/* Any lane, rail, size or document will do, and a few fans, optics or hosts. */
static void draw_choice(GString *text, const Parameter *parameter, unsigned rails, Dice *dice)
{
    unsigned least = (unsigned)parameter->least;
    if (parameter->type == PARAMETER_CHOICE) {
        unsigned count = g_strv_length((char **)parameter->choices);
        g_string_append_printf(text, ", %s: %s", parameter->name,
                               parameter->choices[dice_whole(dice, 0, count - 1)]);
    } else if (parameter->type == PARAMETER_WHOLE) {
        g_string_append_printf(text, ", %s: %u", parameter->name,
                               dice_whole(dice, least, MIN(least + 3, (unsigned)parameter->most)));
    } else if (parameter->type == PARAMETER_PAIR) {
        rails = MAX(rails, 2);
        unsigned first = dice_whole(dice, 0, rails - 1);
        unsigned second = (first + dice_whole(dice, 1, rails - 1)) % rails;
        g_string_append_printf(text, ", %s: [%u, %u]", parameter->name, first, second);
    }
}

/* A count is judged over the life of its counter, so old counters take a larger dose. */
static double dilution(const Twin *twin, const FaultRange *range)
{
    int64_t oldest_s = 0;
    for (NodeId node = 0; node < twin->state->size.nodes; node++)
        oldest_s = MAX(oldest_s, -state_node(twin->state, node)->booted_s);
    return 1 + (double)oldest_s / DAY_S / range->dilutes;
}

const char *fault_range_draw(const FaultKind *kind, Dice *dice, unsigned days, const Twin *twin,
                             NodeId node)
{
    const FaultRange *range = &kind->range;
    if (range->draw)
        return range->draw(kind, twin, node, dice);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < EVENT_ARGUMENTS && kind->parameters[i].name; i++)
        draw_choice(text, &kind->parameters[i], twin->layout->rails, dice);
    if (range->key)
        g_string_append_printf(text, range->most > 100 ? ", %s: %.0f%s" : ", %s: %.3g%s",
                               range->key,
                               dice_between(dice, range->least, range->most) *
                                   (range->dilutes ? dilution(twin, range) : 1),
                               range->unit ? range->unit : "");
    if (range->more)
        g_string_append(text, range->more);
    if (range->to_the_end)
        g_string_append_printf(text, ", over: %ud", days);
    return words_keep(text->str);
}
