#include "inspector/score/judgement.h"

#include "inspector/checks/catalogue.h"
#include "inspector/survey/lists.h"
#include "models/base/patterns.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

const Check CHECK_MANUAL = {.id = "manual",
                            .predicate = "found by hand",
                            .repair = {.why_not = "only its author can say what would close it"}};

#define HANDED_OVER                                                                                \
    "was handed over with the evidence, and is not applied unless its file is named with --site"

bool judgement_matches_device(const char *pattern, const char *device)
{
    g_autoptr(Patterns) patterns = patterns_new();
    patterns_add(patterns, pattern, 0);
    return patterns_match_device(patterns, device) != NO_PATTERN;
}

/* Patterns are numbered as the rulings are, and the first ruling to cover a thing takes it. */
static unsigned first_of(unsigned a, unsigned b)
{
    return MIN(a, b);
}

static unsigned match_places(const Patterns *patterns, const Item *item)
{
    unsigned first = NO_PATTERN;
    for (const Place *place = item->places; place < item->places + item->place_count; place++) {
        /* "leaf-3 port 34" must do without the panel label that a report adds. */
        g_autofree char *port = g_strdup_printf("%s port %u", place->device, place->port);
        first = first_of(first, patterns_match_device(patterns, place->device));
        first = first_of(first, patterns_match(patterns, place->label));
        first = first_of(first, patterns_match(patterns, port));
    }
    return first;
}

static unsigned match_gap(const Patterns *patterns, const Gap *gap)
{
    if (gap->name)
        return patterns_match_device(patterns, gap->name);
    const Topology *topology = gap->layout->topology;
    NodeId far = gap->port == NO_ID ? NO_ID : topology_neighbour(topology, gap->port);
    return first_of(patterns_match_device(patterns, topology_node_label(topology, gap->node)),
                    far == NO_ID
                        ? NO_PATTERN
                        : patterns_match_device(patterns, topology_node_label(topology, far)));
}

/* Only a waiver can name an item by its subject. */
static void set_aside_items(GArray *rulings, const Patterns *patterns, bool by_subject,
                            Finding *finding)
{
    unsigned kept = 0;
    FOR_EACH (const Item, item, finding->items) {
        SetAside aside = {finding->rule, *item};
        unsigned first =
            first_of(match_places(patterns, &aside.item),
                     by_subject ? patterns_match(patterns, aside.item.subject) : NO_PATTERN);
        if (first == NO_PATTERN)
            g_array_index(finding->items, Item, kept++) = aside.item;
        else
            g_array_append_val(g_array_index(rulings, Ruling, first).items, aside);
    }
    g_array_set_size(finding->items, kept);
}

static void set_aside_gaps(GArray *rulings, const Patterns *patterns, Finding *finding)
{
    unsigned kept = 0;
    FOR_EACH (const Gap, gap, finding->gaps) {
        unsigned first = match_gap(patterns, gap);
        if (first == NO_PATTERN)
            g_array_index(finding->gaps, Gap, kept++) = *gap;
        else
            g_array_index(rulings, Ruling, first).gaps++;
    }
    g_array_set_size(finding->gaps, kept);
}

static void add_ruling(GArray *rulings, Ruling ruling)
{
    ruling.items = g_array_new(FALSE, FALSE, sizeof(SetAside));
    g_array_append_val(rulings, ruling);
}

static void exclude(GArray *rulings, const GArray *exclusions, GPtrArray *findings)
{
    g_autoptr(Patterns) patterns = patterns_new();
    FOR_EACH (const Exclusion, exclusion, exclusions) {
        if (!exclusion->proposed)
            patterns_add(patterns, exclusion->devices, rulings->len);
        add_ruling(rulings, (Ruling){.exclusion = exclusion,
                                     .void_because = exclusion->proposed ? HANDED_OVER : NULL});
    }
    FOR_EACH_POINTER (Finding, finding, findings) {
        set_aside_items(rulings, patterns, false, finding);
        set_aside_gaps(rulings, patterns, finding);
    }
}

static void waive(GArray *rulings, Finding *finding)
{
    g_autoptr(Patterns) patterns = NULL;
    for (unsigned i = 0; i < rulings->len; i++) {
        const Ruling *ruling = &g_array_index(rulings, Ruling, i);
        if (!ruling->waiver || ruling->void_because ||
            g_ascii_strcasecmp(ruling->waiver->rule, finding->rule->check->id) != 0)
            continue;
        patterns = patterns ? patterns : patterns_new();
        patterns_add(patterns, ruling->waiver->subject ? ruling->waiver->subject : "*", i);
    }
    if (patterns)
        set_aside_items(rulings, patterns, true, finding);
}

static const char *why_void(const Waiver *waiver, const Survey *survey)
{
    Moment now = survey->snapshot->taken;
    g_autoptr(GError) unknown = NULL;
    if (!check_find(waiver->rule, survey->rules, &unknown))
        return words_intern("names an %s", unknown->message);
    if (waiver->proposed)
        return HANDED_OVER;
    if (now == MOMENT_UNKNOWN)
        return "is not applied, since the evidence has no date to hold against its expiry";
    return now / DAY_S > waiver->expires / DAY_S ? "has expired" : NULL;
}

static void add_manual(Judgement *judgement, const ManualFinding *manual, GPtrArray *findings)
{
    Rule *rule = g_new(Rule, 1);
    *rule = (Rule){.check = &CHECK_MANUAL,
                   .layer = manual->layer,
                   .severity = manual->severity,
                   .bands = {{.points = manual->points}},
                   .band_count = 1};
    g_ptr_array_add(judgement->manual_rules, rule);
    Finding *finding = finding_new(rule);
    finding->title = manual->title;
    item_describe(finding_add(finding, words_intern("recorded by %s", manual->author)), "%s",
                  manual->detail ? manual->detail : manual->title);
    g_ptr_array_add(findings, finding);
}

static void ruling_clear(gpointer ruling)
{
    g_array_unref(((Ruling *)ruling)->items);
}

Judgement judgement_apply(const Survey *survey, GPtrArray *findings)
{
    const Site *site = &survey->evidence->papers.site;
    Judgement judgement = {g_array_new(FALSE, FALSE, sizeof(Ruling)),
                           g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(judgement.rulings, ruling_clear);
    if (length_of(site->exclusions) > 0)
        exclude(judgement.rulings, site->exclusions, findings);
    FOR_EACH (const Waiver, waiver, or_empty(site->waivers)) {
        add_ruling(judgement.rulings,
                   (Ruling){.waiver = waiver, .void_because = why_void(waiver, survey)});
    }
    FOR_EACH_POINTER (Finding, finding, findings)
        waive(judgement.rulings, finding);
    FOR_EACH (const ManualFinding, manual, or_empty(site->manual_findings))
        add_manual(&judgement, manual, findings);
    return judgement;
}

void judgement_remark(const Site *site, const Rules *rules, GPtrArray *notes)
{
    FOR_EACH_VALUE (const char *, rule, or_empty(site->closing.rules)) {
        g_autoptr(GError) unknown = NULL;
        if (!g_str_equal(rule, CHECK_MANUAL.id) && !check_find(rule, rules, &unknown))
            sentences_add(notes, "The closing package names an %s", unknown->message);
    }
}

void judgement_clear(Judgement *judgement)
{
    g_array_unref(judgement->rulings);
    g_ptr_array_unref(judgement->manual_rules);
}
