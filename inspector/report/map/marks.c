#include "inspector/report/map/marks.h"

#include "inspector/report/html/writer.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

static const char SQUARE[] = "m1 1h11v11h-11z";
static const char FRAME[] = "m1 1h11v11h-11zm1.5 1.5v8h8v-8z";
static const char CROSS[] = "m2.5 .5 4 4 4-4 2 2-4 4 4 4-2 2-4-4-4 4-2-2 4-4-4-4z";
static const char DIAMOND[] = "m6.5 0 6.5 6.5-6.5 6.5-6.5-6.5z";
static const char LOZENGE[] = "m6.5 0 6.5 6.5-6.5 6.5-6.5-6.5zm0 3-3.5 3.5 3.5 3.5 3.5-3.5z";
static const char UP[] = "m6.5 .5 6.2 11.5h-12.4z";
static const char DOWN[] = "m.3 1h12.4l-6.2 11.5z";
static const char DISC[] = "m1.5 6.5a5 5 0 1 0 10 0a5 5 0 1 0-10 0z";
static const char PLUS[] = "m4.7 .5h3.6v4.2h4.2v3.6h-4.2v4.2h-3.6v-4.2h-4.2v-3.6h4.2z";
static const char BARS[] = "m1 2h11v3.5h-11zm0 5.5h11v3.5h-11z";

static const char GREY[] = "#566170";
const Mark MARK_SOUND = {SQUARE, "#ccd8e2"};

static const char *shape_for(const Rule *rule)
{
    static const char *const SHAPES[] = {[SHAPE_CROSS] = CROSS,
                                         [SHAPE_FRAME] = FRAME,
                                         [SHAPE_DOWN] = DOWN,
                                         [SHAPE_DISC] = DISC,
                                         [SHAPE_LOZENGE] = LOZENGE};
    static const char *const BY_LAYER[LAYER_COUNT] = {[LAYER_INVENTORY] = PLUS,
                                                      [LAYER_CABLING] = DIAMOND,
                                                      [LAYER_HEALTH] = UP,
                                                      [LAYER_CONFIGURATION] = BARS,
                                                      [LAYER_TAKEOVER] = BARS};
    return rule->check->shape ? SHAPES[rule->check->shape] : BY_LAYER[rule->layer];
}

Mark mark_for(const Finding *finding, Presence presence)
{
    static const char *const COLOURS[] = {
        [SEVERITY_HIGH] = "#c01c14", [SEVERITY_MEDIUM] = "#c26a00", [SEVERITY_LOW] = "#5b3fa8"};
    if (finding)
        return (Mark){shape_for(finding->rule), COLOURS[finding_severity(finding)]};
    return presence == PRESENCE_SEEN ? MARK_SOUND
                                     : (Mark){presence == PRESENCE_ABSENT ? CROSS : FRAME, GREY};
}

void mark_write(GString *out, Mark mark, int x, int y)
{
    html_write(out, "<path d=\"M%d %d%s\" fill=\"%s\"/>", x, y, mark.path, mark.colour);
}

GArray *marks_legend(const MapModel *model)
{
    static const char *const MEANINGS[] = {[PRESENCE_SEEN] = "up, with no finding",
                                           [PRESENCE_ABSENT] = "planned and down, with no finding",
                                           [PRESENCE_UNREAD] = "not read, or only at one end"};
    GArray *legend = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    const Finding *last = NULL;
    FOR_EACH (const MapItem, item, model->items) {
        const Finding *finding = item->finding;
        if (finding == last)
            continue;
        last = finding;
        LegendEntry entry = {mark_for(finding, PRESENCE_SEEN),
                             words_intern("%s: %s (%s)", finding_label(finding),
                                          phrase_finding(finding),
                                          SEVERITY_NAMES[finding_severity(finding)]),
                             finding};
        g_array_append_val(legend, entry);
    }
    bool used[G_N_ELEMENTS(MEANINGS)] = {false};
    FOR_EACH (const MapLink, link, model->links)
        used[link->presence] |= !link->finding;
    for (Presence presence = 0; presence < G_N_ELEMENTS(MEANINGS); presence++) {
        LegendEntry entry = {mark_for(NULL, presence), MEANINGS[presence], NULL};
        if (used[presence])
            g_array_append_val(legend, entry);
    }
    return legend;
}
