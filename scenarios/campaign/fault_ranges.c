#include "scenarios/campaign/fault_ranges.h"

#include "models/base/words.h"
#include "twin/hardware/lanes.h"

/* One argument of a kind, drawn from a range. A kind without a row is all or nothing. */
typedef struct {
    const char *kind;
    unsigned days;
    const char *key;
    double least;
    double most;
    const char *unit;
    const char *rest;
} Dose;

static const Dose DOSES[] = {
    {"ber-drift", 3, "ber", 4e-5, 2e-4, "", ", over: 1d"}, /* the loosest limit is 1e-5 */
    {"marginal-optic", 2, "ber", 2e-4, 4e-4, "", ""},      /* a fifth of that at the usual load */
    {"flapping", 2, "per_day", 5, 40, "", ""},             /* 4 drops */
    {"bad-packets", 1, "per_hour", 3500, 9000, "", ""},    /* 120 an hour, over up to 13 days */
    {"dim-lane", 1, "loss_db", 6.8, 7.5, "", ""},          /* 3 dB, and lanes differ by 0.8 */
    {"dirty-connector", 1, "loss_db", 7, 7.5, "", ""},     /* 3.5 dB */
    {"rx-power-drift", 9, "loss_db", 2.3, 2.7, "", NULL},  /* 1 dB, over 7 days */
    {"mad-loss", 1, "share", 0.6, 0.7, "", ""},            /* 2 requests, of an adapter's 15 */
    {"stale-runbook", 1, "age", 180, 900, "d", ""},        /* 90 days */
    {"stale-takeover", 1, "age", 180, 900, "d", ""},
    {"dying-lane", 2, NULL, 0, 0, NULL, ", over: 1d"}, /* it fades by 10 dB; the limit is 3 */
};

static const double MODULE_LIMIT_C = 70;

static const Dose *dose_of(const FaultKind *kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(DOSES); i++)
        if (g_str_equal(DOSES[i].kind, kind->name))
            return &DOSES[i];
    return NULL;
}

unsigned dose_days(const FaultKind *kind)
{
    return dose_of(kind) ? dose_of(kind)->days : 1;
}

/* Twice the rise that would bring the switch's hottest module to the limit. */
static const char *draw_heat(const FaultKind *kind, const Twin *twin, NodeId node)
{
    const TwinState *state = twin->state;
    double hottest_c = NAN;
    FOR_EACH_PORT (id, twin->as_built->topology, node) {
        const TwinPort *port = state_port(state, id);
        if (topology_is_cabled(twin->as_built->topology, id) &&
            state_module(state, port)->medium == MEDIUM_OPTICAL)
            hottest_c = fmax(
                hottest_c, lanes_transmitter(state, port, lanes_warming_c(state, 0)).temperature_c);
    }
    double rise_c = ceil(2 * (MODULE_LIMIT_C - hottest_c));
    return rise_c <= kind->parameters[0].most ? words_intern(", rise_c: %.0f", rise_c) : NULL;
}

/* Twice the claim of 1:1, on the fullest leaf. */
static const char *draw_thinning(Dice *dice, const Twin *twin)
{
    const Topology *topology = twin->as_built->topology;
    unsigned uplinks = 0;
    unsigned hosts = 0;
    FOR_EACH_PORT (port, topology, layout_leaf(twin->layout, 1, 0)) {
        uplinks += layout_is_uplink(twin->layout, port);
        hosts += topology_is_cabled(topology, port) && !layout_is_uplink(twin->layout, port);
    }
    unsigned most_left = MAX(hosts / 2, 1);
    return hosts < 2 ? NULL
                     : words_intern(", ratio: %u",
                                    (uplinks + most_left - 1) / most_left + dice_whole(dice, 0, 1));
}

/* Any lane, rail, size or document will do, and a few fans, optics or hosts. */
static void draw_choice(GString *text, const Parameter *parameter, Dice *dice)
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
        unsigned first = dice_whole(dice, 0, FAT_TREE_RAILS - 1);
        unsigned second = (first + dice_whole(dice, 1, FAT_TREE_RAILS - 1)) % FAT_TREE_RAILS;
        g_string_append_printf(text, ", %s: [%u, %u]", parameter->name, first, second);
    }
}

const char *dose_draw(const FaultKind *kind, Dice *dice, unsigned days, const Twin *twin,
                      NodeId node)
{
    if (g_str_equal(kind->name, "hot-switch"))
        return draw_heat(kind, twin, node);
    if (g_str_equal(kind->name, "oversubscription"))
        return draw_thinning(dice, twin);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < EVENT_ARGUMENTS && kind->parameters[i].name; i++)
        draw_choice(text, &kind->parameters[i], dice);
    const Dose *dose = dose_of(kind);
    if (dose && dose->key)
        g_string_append_printf(text, dose->most > 100 ? ", %s: %.0f%s" : ", %s: %.3g%s", dose->key,
                               dice_between(dice, dose->least, dose->most), dose->unit);
    if (dose) /* a drift goes on to the end */
        g_string_append(text, dose->rest ? dose->rest : words_intern(", over: %ud", days));
    return words_keep(text->str);
}
