#include "inspector/repair/caveats.h"

#include "inspector/checks/all.h"
#include "inspector/checks/high_ber.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/labels.h"

const char *const CAVEAT_NAMES[] = {"symptom",  "unverified", "unchecked",
                                    "test-run", "unseen",     NULL};

enum { PLACES_LISTED = 3 };

static Caveat *add(GArray *caveats, CaveatKind kind, const Check *check)
{
    g_array_append_val(caveats, ((Caveat){kind, check, .places = g_ptr_array_new()}));
    return &g_array_index(caveats, Caveat, caveats->len - 1);
}

static void add_places(Caveat *caveat, const Item *item)
{
    for (unsigned p = 0; p < item->place_count; p++)
        g_ptr_array_add(caveat->places, (gpointer)item->places[p].label);
}

/* Those whose cause is left are still folded afterwards, and cost what they did. */
static void add_symptoms(GArray *caveats, const Finding *before, const Finding *after)
{
    g_autoptr(GHashTable) left = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Item, item, after->folded)
        g_hash_table_add(left, (gpointer)item->subject);
    FOR_EACH (const Item, item, after->items)
        g_hash_table_add(left, (gpointer)item->subject);
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    Caveat *caveat = NULL;
    const Check *check = before->rule->check;
    FOR_EACH (const Item, item, before->folded) {
        if (g_hash_table_contains(left, item->subject))
            continue;
        caveat = caveat ? caveat : add(caveats, CAVEAT_SYMPTOM, check);
        add_places(caveat, item);
        g_ptr_array_add(subjects, (gpointer)item->subject);
    }
    if (!caveat)
        return;
    unsigned cost = finding_deduction(after, subjects->len);
    caveat->points = cost - MIN(cost, after->points);
    caveat->words = words_intern(
        "%s %s, taken to be cured with the finding that explains %s: %s. If the cause is another, "
        "that costs up to %s.",
        words_count(subjects->len, check->noun), check->predicate,
        subjects->len == 1 ? "it" : "them", words_list(subjects, PLACES_LISTED),
        words_count(caveat->points, "point"));
}

static void add_hidden(GArray *caveats, const Finding *finding, const Check *hidden)
{
    const Check *check = finding->rule->check;
    if (finding->items->len + finding->folded->len == 0)
        return;
    Caveat *caveat = add(caveats, CAVEAT_UNSEEN, hidden);
    FOR_EACH (const Item, item, finding->items)
        add_places(caveat, item);
    FOR_EACH (const Item, item, finding->folded)
        add_places(caveat, item);
    caveat->words =
        words_intern("%s, which cannot show until %s is repaired.", hidden->id, check->id);
}

static bool was_unread_at(const Finding *cause, const Item *item)
{
    FOR_EACH (const Gap, gap, cause->gaps)
        for (const Place *place = item->places; place < item->places + item->place_count; place++)
            if (!gap->name && gap->layout == place->layout && gap->node == place->node &&
                (gap->port == NO_ID || gap->port == place->id))
                return true;
    return cause->needs != NULL;
}

/* A step for a narrow link reseats it, which does nothing for a laser that nobody could read. */
static void add_unseen_causes(GArray *caveats, const Inspection *before, const Finding *finding)
{
    const Check *check = finding->rule->check;
    g_autoptr(GPtrArray) causes = g_ptr_array_new();
    Caveat *caveat = NULL;
    unsigned count = 0;
    FOR_EACH (const Item, item, finding->items) {
        bool doubted = false;
        for (const Check *const *id = check->explained_by; *id; id++) {
            const Finding *cause = inspection_finding(before, *id);
            if (cause && was_unread_at(cause, item)) {
                doubted = true;
                words_add_once(causes, words_keep((*id)->id));
            }
        }
        if (!doubted)
            continue;
        caveat = caveat ? caveat : add(caveats, CAVEAT_UNSEEN, check);
        add_places(caveat, item);
        count++;
    }
    if (caveat)
        caveat->words = words_intern(
            "%s %s, if the cause is one that %s could not look for. The step may not cure that.",
            words_count(count, check->noun), check->predicate, words_list(causes, causes->len));
}

static void add_unverified(GArray *caveats, const Unverified *unverified)
{
    if (!unverified_words(unverified))
        return;
    Caveat *caveat = add(caveats, CAVEAT_UNVERIFIED, NULL);
    g_ptr_array_extend(caveat->places, unverified->devices, NULL, NULL);
    g_ptr_array_extend(caveat->places, unverified->ports, NULL, NULL);
    caveat->words = unverified_words(unverified);
}

/* A repair at a port that is down may bring up a link that no design lists. */
static bool is_down_and_unplanned(const Survey *survey, const Place *place)
{
    return place->layout == survey->layout && place->id != NO_ID &&
           survey->topology->ports[place->id].state == LINK_DOWN &&
           survey_planned_port(survey, place->id) == NO_ID;
}

/* What the pattern shows to be absent is on no design's list of what could not be read. */
static void add_absent(GArray *caveats, const Inspection *before)
{
    FOR_EACH_POINTER (const Finding, finding, before->findings)
        FOR_EACH (const Item, item, finding->items)
            if ((item->inferred && finding->rule->check->links_lost &&
                 finding->rule->check->gate == FAILS_TOPOLOGY_GATE) ||
                (item->place_count > 0 && is_down_and_unplanned(before->survey, item->places))) {
                add(caveats, CAVEAT_UNVERIFIED, NULL)->words =
                    "Faults on the ports and devices that come into use, which could not be read.";
                return;
            }
}

static void add_unchecked(GArray *caveats, const Finding *finding)
{
    if (!phrase_shortfall(finding))
        return;
    Caveat *caveat = add(caveats, CAVEAT_UNCHECKED, finding->rule->check);
    for (unsigned i = 0; !finding->needs && i < finding->gaps->len; i++) {
        const Gap *gap = finding_gap_at(finding, i);
        PortId peer =
            gap->name || gap->port == NO_ID ? NO_ID : gap->layout->topology->ports[gap->port].peer;
        g_ptr_array_add(caveat->places, (gpointer)gap_label(gap));
        if (peer != NO_ID) /* a step may part the two ends */
            g_ptr_array_add(caveat->places,
                            (gpointer)topology_port_label(gap->layout->topology, peer));
    }
    caveat->words = words_intern("%s: %s.", finding->rule->check->id, phrase_shortfall(finding));
}

/* A projection has no logs, so whatever only a run showed is missing from it. */
static void add_test_runs(GArray *caveats, const Inspection *before)
{
    const Evidence *evidence = before->survey->evidence;
    Caveat *caveat = add(caveats, CAVEAT_TEST_RUN, NULL);
    unsigned runs = evidence->measurements->len;
    bool racks = evidence_has_racks(before->survey->evidence);
    FOR_EACH (const Probe, probe, evidence->probes)
        runs += !(racks && probe_is_of_a_tray(probe));
    if (runs == 0) {
        caveat->words = "A fault inside a host, such as a slow GPU, which only a test run shows.";
        return;
    }
    FOR_EACH_POINTER (const Finding, finding, before->findings)
        for (unsigned i = 0; !caveat->check && i < finding->items->len; i++)
            if (finding_item(finding, i)->of_a_run) {
                caveat->check = finding->rule->check;
                caveat->points = finding->points;
            }
    caveat->words = words_intern(
        "The projection leaves out the test runs, so what only they showed may remain%s. Run them "
        "again after the repairs.",
        caveat->points ? words_intern(", at a cost of %s", words_count(caveat->points, "point"))
                       : "");
}

/* A repair can make another link the job's bottleneck, and clears counters. */
static void add_slow_drains(GArray *caveats, const Inspection *before)
{
    const Finding *finding = inspection_finding(before, &CHECK_SLOW_DRAIN);
    if (finding && !finding->needs)
        add(caveats, CAVEAT_UNSEEN, &CHECK_SLOW_DRAIN)->words =
            "An adapter that drains slowly, which shows only while it is what holds a job back.";
}

static bool runs_at_its_best(const Survey *survey, const Place *place)
{
    const DeviceModel *model = place->layout == survey->layout && place->id != NO_ID
                                   ? device_by_id(survey->topology->nodes[place->node].device_id)
                                   : NULL;
    return model && model->speed == snapshot_link_number(survey->snapshot, FIELD_SPEED, place->id);
}

/* No reseating makes a device of an older generation faster. */
static void add_older_devices(GArray *caveats, const Inspection *before)
{
    const Finding *finding = inspection_finding(before, &CHECK_REDUCED_SPEED);
    Caveat *caveat = NULL;
    for (unsigned i = 0; finding && i < finding->items->len; i++) {
        const Item *item = finding_item(finding, i);
        for (unsigned p = 0; p < item->place_count; p++)
            if (runs_at_its_best(before->survey, &item->places[p])) {
                caveat = caveat ? caveat : add(caveats, CAVEAT_UNSEEN, NULL);
                caveat->words = "Links at reduced speed that end at a device of an older "
                                "generation, which can go no faster. It may be in another's place.";
                add_places(caveat, item);
            }
    }
}

/* Two noisy receivers are put down to the one module that sends to both. */
static void add_shared_senders(GArray *caveats, const Inspection *before)
{
    const Survey *survey = before->survey;
    const Port *ports = survey->topology->ports;
    const Finding *finding = inspection_finding(before, &CHECK_HIGH_BER);
    Caveat *caveat = NULL;
    for (unsigned i = 0; finding && i < finding->items->len; i++) {
        const Item *item = finding_item(finding, i);
        PortId receiver = item->places[0].id;
        PortId sender = ports[receiver].peer;
        PortId mate = sender == NO_ID ? NO_ID : survey_module_mate(survey, sender);
        if (mate == NO_ID || !high_ber_fails_at(survey, ports[mate].peer) ||
            high_ber_fails_at(survey, sender) ||
            survey_module_mate(survey, receiver) == ports[mate].peer)
            continue;
        caveat = caveat ? caveat : add(caveats, CAVEAT_UNSEEN, &CHECK_HIGH_BER);
        caveat->words = "Errors on both links of a module, if the two receivers at their far ends "
                        "are at fault and it is not.";
        add_places(caveat, item);
    }
}

static void add_new_seeds(GArray *caveats, const Inspection *before)
{
    const Finding *finding = inspection_finding(before, &CHECK_POLARISED_HASH);
    if (finding && finding->items->len > 0)
        add(caveats, CAVEAT_UNSEEN, &CHECK_POLARISED_HASH)->words =
            "Hash collisions. New ECMP seeds put the flows on other paths, so a job may get much "
            "more or less than is projected.";
}

static void add_own_rule(GArray *caveats, const Finding *before, const Finding *after)
{
    const Check *check = before->rule->check;
    if (check->repair.act && after->items->len < before->items->len)
        add(caveats, CAVEAT_UNSEEN, check)->words =
            words_intern("%s, which is taken to be cured by %s because its rule says so.",
                         check->id, check->repair.act);
}

static void caveat_clear(gpointer caveat)
{
    g_ptr_array_unref(((Caveat *)caveat)->places);
}

GArray *caveats_of(const Inspection *before, const Inspection *after)
{
    GArray *caveats = g_array_new(FALSE, FALSE, sizeof(Caveat));
    g_array_set_clear_func(caveats, caveat_clear);
    FOR_EACH_POINTER (const Finding, finding, before->checked)
        if (finding->folded->len > 0)
            add_symptoms(caveats, finding, inspection_finding(after, finding->rule->check));
    FOR_EACH_POINTER (const Finding, finding, before->checked) {
        for (const Check *const *hidden = finding->rule->check->hides; *hidden; hidden++)
            add_hidden(caveats, finding, *hidden);
        add_unseen_causes(caveats, before, finding);
        add_own_rule(caveats, finding, inspection_finding(after, finding->rule->check));
    }
    add_test_runs(caveats, before);
    add_slow_drains(caveats, before);
    add_older_devices(caveats, before);
    add_shared_senders(caveats, before);
    add_new_seeds(caveats, before);
    add_unverified(caveats, &before->unverified);
    add_absent(caveats, before);
    FOR_EACH_POINTER (const Finding, finding, before->checked)
        add_unchecked(caveats, finding);
    return caveats;
}

unsigned caveats_points(const GArray *caveats)
{
    unsigned points = 0;
    FOR_EACH (const Caveat, caveat, caveats)
        points += caveat->points;
    return points;
}
