/* Restarting a host or a switch takes all its links down, and the ports that face them count that.
 * A link flaps when it has gone down more often than the other links of the same far device. */
#include "inspector/checks/counters.h"

#include "inspector/readings.h"
#include "models/base/count.h"
#include "models/base/words.h"

#include <gsl/gsl_statistics_double.h>

enum { MAX_DOWNS, PER_DAYS };

/* Counters are comparable only if they have run for about as long. */
static const double SIMILAR_UPTIME = 0.8;

typedef struct {
    double count; /* NaN if unknown */
    double span_s;
} Downs;

typedef Downs (*DownsReader)(const Survey *survey, PortId port);

static Downs lifetime_downs(const Survey *survey, PortId port)
{
    return (Downs){snapshot_real(survey->snapshot, FIELD_LINK_DOWNED, port),
                   counters_uptime_s(survey, port)};
}

/* Since the oldest snapshot in the history, or since the counter was cleared. */
static Downs recent_downs(const Survey *survey, PortId port)
{
    Series series = history_series(survey->evidence->history, SERIES_LINK_DOWNED, port);
    if (series.length < 2)
        return (Downs){NAN, NAN};
    size_t last = series.length - 1;
    size_t first = last;
    while (first > 0 && series.values[first - 1] <= series.values[first])
        first--;
    return (Downs){series.values[last] - series.values[first],
                   series.times[last] - series.times[first]};
}

typedef struct {
    double counts[MAX_PORT_NUMBER];
    size_t length;
} Siblings;

static void add_sibling(Siblings *siblings, Downs sibling, Downs own)
{
    if (!isnan(sibling.count) && !(sibling.span_s < SIMILAR_UPTIME * own.span_s) &&
        siblings->length < MAX_PORT_NUMBER)
        siblings->counts[siblings->length++] = sibling.count;
}

/* The median count at the ports that face the far device's other links. NaN if there are none.
 * The counts are from before any cable was moved or lost, so the design knows best which those are.
 */
static double restarts_at_far_end(const Survey *survey, PortId port, DownsReader read, Downs own)
{
    PortId planned = survey->comparison ? match_port_back(survey->comparison->match, port) : NO_ID;
    bool by_design =
        planned != NO_ID && topology_is_cabled(survey->comparison->layout->topology, planned);
    const Layout *layout = by_design ? survey->comparison->layout : survey->layout;
    const Topology *topology = layout->topology;
    NodeId far = topology_neighbour(topology, by_design ? planned : port);
    if (far == NO_ID)
        return NAN;
    uint32_t host = layout->positions[far].host;
    const NodeId *devices = host == NO_ID ? &far : layout->hosts[host].adapters;
    Siblings siblings = {0};
    for (unsigned i = 0; i < (host == NO_ID ? 1 : layout->rails); i++) {
        if (devices[i] == NO_ID)
            continue;
        FOR_EACH_PORT (other, topology, devices[i]) {
            PortId facing =
                topology_is_cabled(topology, other) ? topology->ports[other].peer : NO_ID;
            facing = by_design ? match_port(survey->comparison->match, facing) : facing;
            if (facing != NO_ID && facing != port)
                add_sibling(&siblings, read(survey, facing), own);
        }
    }
    if (siblings.length == 0)
        return NAN;
    return gsl_stats_select(siblings.counts, 1, siblings.length, (siblings.length - 1) / 2);
}

static CounterVerdict judge_downs(const Survey *survey, PortId port, DownsReader read,
                                  Finding *finding)
{
    const Rule *rule = finding->rule;
    Downs own = read(survey, port);
    double periods = fmax(own.span_s / (rule->limits[PER_DAYS] * DAY_S), 1);
    CounterVerdict verdict = {.value = own.count, .limit = rule->limits[MAX_DOWNS] * periods};
    if (isnan(verdict.value) || (verdict.value <= verdict.limit && !finding->gauged))
        return verdict;
    double usual = restarts_at_far_end(survey, port, read, own);
    if (isnan(usual) && read == lifetime_downs)
        usual = counters_peers_median(survey, FIELD_LINK_DOWNED, port);
    uint64_t downs = count_from_real(own.count);
    bool full = field_is_saturated(FIELD_LINK_DOWNED, downs);
    verdict.limit = full ? rule->limits[MAX_DOWNS] : verdict.limit + fmax(usual, 0);
    readings_at_port(finding, survey->layout, port,
                     reading_at_most(read == lifetime_downs ? "link drops" : "recent link drops",
                                     verdict.value, verdict.limit));
    verdict.excess = verdict.value / verdict.limit;
    verdict.detail = words_intern(
        "went down %s times%s%s", counters_words(FIELD_LINK_DOWNED, downs),
        isnan(own.span_s) ? "" : words_intern(" in %s", span_words((int64_t)own.span_s)),
        usual > 0 ? words_intern(" (restarts would explain %.0f)", usual) : "");
    return verdict;
}

static CounterVerdict judge_end(const Survey *survey, PortId port, Finding *finding)
{
    if (!snapshot_known(survey->snapshot, FIELD_LINK_DOWNED, port))
        return (CounterVerdict){.excess = NAN};
    CounterVerdict lifetime = judge_downs(survey, port, lifetime_downs, finding);
    bool settled = lifetime.excess > 1 || lifetime.value <= finding->rule->limits[MAX_DOWNS];
    return settled && !finding->gauged ? lifetime
                                       : judge_downs(survey, port, recent_downs, finding);
}

static void run(const Survey *survey, Finding *finding)
{
    counters_judge_links(survey, FIELD_LINK_DOWNED, judge_end, finding);
}

const Check CHECK_FLAPPING = {
    .id = "flapping",
    .noun = "link",
    .predicate = "flapping",
    .limits = {"max_downs", "per_days"},
    .explained_by = {"weak-lane", "light-loss", "overheating", "high-ber"},
    .run = run};
