#include "inspector/checks/drops.h"

#include "inspector/checks/counters.h"
#include "models/base/count.h"

#include <gsl/gsl_statistics_double.h>

/* Fewer drops than this, over a time that is not known, are no sign of anything. */
enum { FEWEST_UNTIMED = 5 };
/* So many may be a storm of the last days, which one reading of the counter cannot date. */
enum { FEWEST_IN_A_STORM = 200 };
/* A link may have been reseated once or twice more than its siblings. */
enum { SAME_COUNT_WITHIN = 2, MOST_RESTARTS = 30 };

/* Counters are comparable only if they have run for about as long. */
static const double SIMILAR_UPTIME = 0.8;

Drops drops_in_lifetime(const Survey *survey, PortId port)
{
    return (Drops){snapshot_real(survey->snapshot, FIELD_LINK_DOWNED, port),
                   counters_uptime_s(survey, port)};
}

static Drops drops_in(Series series)
{
    if (series.length < 2)
        return (Drops){NAN, NAN};
    size_t last = series.length - 1;
    size_t first = last;
    while (first > 0 && series.values[first - 1] <= series.values[first])
        first--;
    return (Drops){series.values[last] - series.values[first],
                   series.times[last] - series.times[first]};
}

Drops drops_in_history(const Survey *survey, PortId port)
{
    return drops_in(history_series(survey->evidence->history, SERIES_LINK_DOWNED, port));
}

static Drops drops_in_last_interval(const Survey *survey, PortId port)
{
    return drops_in(history_last_two(survey->evidence->history, SERIES_LINK_DOWNED, port));
}

typedef struct {
    Drops own;
    double counts[MAX_PORT_NUMBER]; /* of those that have run for about as long */
    size_t length;
    size_t unlisted; /* ibqueryerrors leaves out the ports that have counted nothing */
    double same;     /* the count of one that has about the port's own; or 0 */
} Siblings;

/* A repair clears a port's counters, and its device stays up. */
static bool is_younger(const Survey *survey, PortId port, PortId other)
{
    return snapshot_real(survey->snapshot, FIELD_BER_WINDOW_S, port) <
           SIMILAR_UPTIME * snapshot_real(survey->snapshot, FIELD_BER_WINDOW_S, other);
}

static void add_sibling(Siblings *siblings, const Survey *survey, PortId sibling, DropsReader read,
                        PortId own)
{
    Drops drops = read(survey, sibling);
    bool younger =
        drops.span_s < SIMILAR_UPTIME * siblings->own.span_s || is_younger(survey, sibling, own);
    if (!isnan(drops.count) && !younger && siblings->length < MAX_PORT_NUMBER)
        siblings->counts[siblings->length++] = drops.count;
    siblings->unlisted += isnan(drops.count) && isnan(drops.span_s) && isnan(siblings->own.span_s);
    if (read == drops_in_lifetime && fabs(drops.count - siblings->own.count) <= SAME_COUNT_WITHIN)
        siblings->same = fmax(siblings->same, drops.count);
}

/* The median; NaN if there are none. Younger counters have missed some restarts, and one that has
 * the same count has seen them all. */
static double usual_count(Siblings *siblings)
{
    if (siblings->same >= FEWEST_UNTIMED)
        return siblings->same;
    for (; siblings->length > 0 && siblings->length < MAX_PORT_NUMBER && siblings->unlisted > 0;
         siblings->unlisted--)
        siblings->counts[siblings->length++] = 0;
    return siblings->length == 0 ? NAN
                                 : gsl_stats_select(siblings->counts, 1, siblings->length,
                                                    (siblings->length - 1) / 2);
}

/* The usual count at the ports that face the far device's other links. NaN if there are none.
 * The counts are from before any cable was moved or lost, so the design knows best which those are.
 */
static double restarts_at_far_end(const Survey *survey, PortId port, DropsReader read, Drops own)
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
    Siblings siblings = {.own = own};
    for (unsigned i = 0; i < (host == NO_ID ? 1 : layout->rails); i++) {
        if (devices[i] == NO_ID)
            continue;
        FOR_EACH_PORT (other, topology, devices[i]) {
            PortId facing =
                topology_is_cabled(topology, other) ? topology->ports[other].peer : NO_ID;
            facing = by_design ? match_port(survey->comparison->match, facing) : facing;
            if (facing != NO_ID && facing != port)
                add_sibling(&siblings, survey, facing, read, port);
        }
    }
    return usual_count(&siblings);
}

/* A cable that was moved, or a host without a name, leaves only the port's place to go by. */
static double restarts_in_its_place(const Survey *survey, PortId port, DropsReader read, Drops own)
{
    g_autoptr(GArray) alike = layout_ports_alike(survey->layout, port);
    Siblings siblings = {.own = own};
    FOR_EACH_VALUE (PortId, other, alike)
        add_sibling(&siblings, survey, other, read, port);
    return siblings.same > 0 && own.count <= MOST_RESTARTS + SAME_COUNT_WITHIN ? siblings.same
                                                                               : NAN;
}

double drops_by_restarts(const Survey *survey, PortId port, DropsReader read, Drops own)
{
    double usual = restarts_at_far_end(survey, port, read, own);
    if (read == drops_in_lifetime && own.count >= FEWEST_UNTIMED && !(usual >= own.count))
        usual = fmax(usual, restarts_in_its_place(survey, port, read, own));
    if (read != drops_in_lifetime)
        return usual;
    /* A device that restarts forgets its own count, so what both ends have counted is no restart.
     */
    PortId peer = survey->topology->ports[port].peer;
    double shared = peer == NO_ID ? NAN : read(survey, peer).count;
    bool alone = isnan(usual);
    usual = alone ? counters_peers_median(survey, FIELD_LINK_DOWNED, port) : usual;
    /* A few that the far end has not counted are from before it started, or from another cable.
     * Only a host's other rails can say that they were no restarts. */
    NodeId far = topology_neighbour(survey->topology, port);
    double theirs =
        shared > 0 && shared <= MOST_RESTARTS
            ? fmax(shared - fmax(restarts_at_far_end(survey, peer, read, read(survey, peer)), 0), 0)
            : shared;
    double unshared = own.count - (isnan(theirs) && isnan(own.span_s) ? 0 : theirs);
    bool unsure = far == NO_ID ? survey->census.links > 0 && isnan(own.span_s)
                               : layout_is_astray(survey->layout, far) ||
                                     (!is_younger(survey, peer, port) &&
                                      (alone || survey->topology->nodes[far].kind == NODE_SWITCH));
    if (unsure && unshared <= MOST_RESTARTS)
        usual = fmax(usual, unshared);
    /* A cable that was moved unnoticed joins two ports that each had their own few. */
    bool as_old = peer != NO_ID && fabs(counters_uptime_s(survey, peer) - own.span_s) < HOUR_S;
    bool telling = shared > MOST_RESTARTS || (as_old && fabs(own.count - shared) < 1);
    return telling && usual > own.count - shared ? fmax(own.count - shared, 0) : usual;
}

static double unexplained(const Survey *survey, PortId port, DropsReader read, Drops own)
{
    return own.count > 0 ? fmax(own.count - fmax(drops_by_restarts(survey, port, read, own), 0), 0)
                         : 0;
}

/* A link that began to flap yesterday goes by yesterday. One drop is no rate, though. */
DropRate drops_rate(const Survey *survey, PortId port)
{
    Drops lifetime = drops_in_lifetime(survey, port);
    if (!(lifetime.count > 0))
        return (DropRate){lifetime.count, false};
    bool full = field_is_saturated(FIELD_LINK_DOWNED, count_from_real(lifetime.count));
    Drops recent = drops_in_history(survey, port);
    if (!(recent.span_s > 0) || full) {
        double count =
            full ? lifetime.count : unexplained(survey, port, drops_in_lifetime, lifetime);
        return (DropRate){
            fmax(count / lifetime.span_s, 0),
            full || count >= (isnan(lifetime.span_s) ? FEWEST_UNTIMED : FEWEST_IN_A_STORM)};
    }
    double per_s = unexplained(survey, port, drops_in_history, recent) / recent.span_s;
    Drops last = per_s > 0 ? drops_in_last_interval(survey, port) : (Drops){0};
    double lately = last.span_s > 0 ? unexplained(survey, port, drops_in_last_interval, last) : 0;
    return (DropRate){lately >= FEWEST_UNTIMED ? fmax(per_s, lately / last.span_s) : per_s, false};
}
