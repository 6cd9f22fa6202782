#include "inspector/checks/counters.h"

#include "inspector/findings/tools.h"
#include "models/base/words.h"

#include <gsl/gsl_statistics_double.h>

static void judge_link(const Survey *survey, PortId port, EndJudge judge, const char *unread,
                       Finding *finding)
{
    PortId peer = survey->topology->ports[port].peer;
    EndVerdict near = judge(survey, port, finding);
    EndVerdict far = peer == NO_ID ? near : judge(survey, peer, finding);
    bool far_is_worse = far.excess > near.excess || (isnan(near.excess) && peer != NO_ID);
    const EndVerdict *worse = far_is_worse ? &far : &near;
    finding->population++;
    if (worse->excess > 1) {
        Item *item = finding_add_link(finding, survey->layout, far_is_worse ? peer : port);
        item->value = worse->value;
        item->limit = worse->limit;
        const EndVerdict *other = far_is_worse ? &near : &far;
        item_describe(item, "%s %s%s", item->places[0].label, worse->detail,
                      peer != NO_ID && other->excess > 1
                          ? words_intern("; the other end %s", other->detail)
                          : "");
    } else if (isnan(near.excess) || isnan(far.excess)) {
        finding_gap(finding, survey->layout, port, unread);
    }
}

void counters_judge_ends(const Survey *survey, EndJudge judge, const char *unread, Finding *finding)
{
    FOR_EACH_VALUE (PortId, port, survey->links)
        judge_link(survey, port, judge, unread, finding);
}

void counters_judge_links(const Survey *survey, Field field, EndJudge judge, Finding *finding)
{
    if (finding_require(finding, snapshot_has(survey->snapshot, field),
                        tool_source(survey->topology, "port counters", "ibdiagnet or perfquery")))
        counters_judge_ends(survey, judge, "a counter was not read at one end or both", finding);
}

double counters_uptime_s(const Survey *survey, PortId port)
{
    double uptime_s =
        snapshot_real(survey->snapshot, FIELD_UPTIME_S, survey->topology->ports[port].node);
    /* Devices count it in 32 bits. */
    return uptime_s > 0 && uptime_s <= UINT32_MAX ? uptime_s : NAN;
}

const char *counters_words(Field field, uint64_t value)
{
    return words_intern("%s%s", field_is_saturated(field, value) ? "at least " : "",
                        words_number(value));
}

double counters_peers_median(const Survey *survey, Field field, PortId port)
{
    double values[MAX_PORT_NUMBER];
    size_t count = 0;
    FOR_EACH_PORT (other, survey->topology, survey->topology->ports[port].node)
        if (other != port && survey->topology->ports[other].state != LINK_DOWN &&
            snapshot_known(survey->snapshot, field, other))
            values[count++] = snapshot_real(survey->snapshot, field, other);
    return count ? gsl_stats_median(values, 1, count) : NAN;
}
