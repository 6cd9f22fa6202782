#include "inspector/repair/punch_list.h"

#include "inspector/repair/steps/step.h"
#include "models/base/words.h"
#include "replay/io/table.h"

/* A bare "r3" could as well be a rail or a row, so it counts only with a height, as in "r12u30". */
const char *punch_list_rack(const char *device)
{
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new("(?<![a-z])(?|rack[-_ ]?([a-z]?[0-9]+)|r([0-9]+)[-_]?u[0-9])",
                              G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!device || !g_regex_match(pattern, device, 0, &match))
        return NULL;
    g_autofree char *rack = g_match_info_fetch(match, 1);
    return words_keep(rack);
}

static const char *findings_closed(const Step *step)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    FOR_EACH (const FindingItem, item, step->closes)
        words_add_once(labels, finding_label(item->finding));
    g_ptr_array_sort(labels, words_compare_indirect);
    return words_list(labels, labels->len);
}

static const char *rack_of(const Place *place)
{
    const Layout *layout = place->layout;
    uint32_t host = layout && place->node != NO_ID ? layout->positions[place->node].host : NO_ID;
    return host != NO_ID && layout->hosts[host].rack ? layout->hosts[host].rack
                                                     : punch_list_rack(place->device);
}

void punch_list_write(const GPtrArray *steps, GString *out)
{
    CSV_APPEND(out, "order", "finding", "device", "port", "rack", "serial", "from", "to", "action",
               "verify", "hours");
    for (unsigned i = 0; i < steps->len; i++) {
        const Step *step = steps->pdata[i];
        const Place *place = &step->place;
        CSV_APPEND(out, words_intern("%u", i + 1), findings_closed(step), place->device,
                   place->port ? place->label : NULL, rack_of(place), step->serial, step->from,
                   step->to, step->action, step->verify, words_intern("%g", step->hours));
    }
}
