/* The same thing has gone wrong more than once at one place, even if all is well at the moment. */
#include "inspector/checks/all.h"
#include "models/base/words.h"

enum { MAX_TIMES };
enum { DATES_LISTED = 6 };

static const char *const HAPPENED[INCIDENT_KINDS] = {[INCIDENT_FLAP_STORM] = "had a storm of drops",
                                                     [INCIDENT_REBOOT] = "rebooted",
                                                     [INCIDENT_FAILOVER] =
                                                         "failed over or restarted",
                                                     [INCIDENT_HEAT] = "ran too hot",
                                                     [INCIDENT_OUTAGE] = "went dark"};

static int compare_places(gconstpointer a, gconstpointer b)
{
    const Incident *x = a;
    const Incident *y = b;
    return x->place != y->place ? words_compare(x->place, y->place) : (int)x->kind - (int)y->kind;
}

static Item *add_item(const Survey *survey, const Incident *incident, Finding *finding)
{
    NodeId node = incident->guid ? topology_find_guid(survey->topology, incident->guid) : NO_ID;
    PortId port = node != NO_ID && incident->port
                      ? topology_find_port(survey->topology, node, incident->port)
                      : NO_ID;
    return port != NO_ID && topology_is_cabled(survey->topology, port)
               ? finding_add_link(finding, survey->layout, port)
           : port != NO_ID ? finding_add_port(finding, survey->layout, port)
           : node != NO_ID ? finding_add_node(finding, survey->layout, node)
                           : finding_add(finding, incident->place);
}

/* The incidents of one place are in the order of their kinds, and the kind that came most often is
 * reported. */
static void judge_place(const Survey *survey, const Incident *first, const Incident *end,
                        Finding *finding)
{
    const Incident *worst = first;
    unsigned most = 0;
    for (const Incident *run = first, *next = first; run < end; run = next) {
        while (next < end && next->kind == run->kind)
            next++;
        worst = next - run > most ? run : worst;
        most = MAX(most, next - run);
    }
    double limit = finding->rule->limits[MAX_TIMES];
    if (most <= limit)
        return;
    g_autoptr(GPtrArray) dates = g_ptr_array_new();
    for (const Incident *incident = worst; incident < worst + most; incident++)
        words_add_once(dates, moment_date(incident->from));
    Item *item = add_item(survey, worst, finding);
    item->value = most;
    item->limit = limit;
    item_describe(item, "%s %s in %d days, on %s", HAPPENED[worst->kind], words_count(most, "time"),
                  INCIDENT_DAYS, words_list(dates, DATES_LISTED));
}

static void run(const Survey *survey, Finding *finding)
{
    const Incidents *watched = history_incidents(survey->evidence->history);
    g_autoptr(GArray) incidents = incidents_list(watched);
    g_array_sort(incidents, compare_places);
    Census census = topology_census(survey->topology);
    finding->population = census.links + census.switches + 1;
    for (unsigned first = 0, end = 0; first < incidents->len; first = end) {
        const Incident *all = &g_array_index(incidents, Incident, 0);
        while (end < incidents->len && all[end].place == all[first].place)
            end++;
        judge_place(survey, all + first, all + end, finding);
    }
    finding_require(finding,
                    incidents_watched_s(watched) >= (int64_t)2 * DAY_S || finding->items->len > 0,
                    "snapshots of several days");
}

/* Evidence of a shorter time cannot show that it has stopped. */
static const char *recheck_watched(const Recheck *recheck, const Item *item G_GNUC_UNUSED)
{
    int64_t watched_s = incidents_watched_s(history_incidents(recheck->survey->evidence->history));
    return watched_s >= (int64_t)(INCIDENT_DAYS - 1) * DAY_S
               ? NULL
               : "it takes snapshots of 30 days to show that it has stopped";
}

const Check CHECK_RECURRING_INCIDENT = {
    .id = "recurring-incident",
    .noun = "place",
    .predicate = "with incidents that recur",
    .limits = {{"max_times", .least = 0, .most = UNBOUNDED}},
    .explained_by = {&CHECK_WEAK_LANE, &CHECK_LIGHT_LOSS, &CHECK_OVERHEATING, &CHECK_HIGH_BER,
                     &CHECK_FLAPPING, &CHECK_DARK, &CHECK_MISSING_SWITCH},
    .run = run,
    .recheck = recheck_watched,
    .repair = {.why_not =
                   "its cause is not known, and only 30 days without it can show that it is gone"},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare the uptimes of the switches, and read the subnet manager's log.",
             .section = "NODES_INFO"},
    .traits = TRAIT_OF_THE_PAST | TRAIT_NOT_AWAITED,
};
