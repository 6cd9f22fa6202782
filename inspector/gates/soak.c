/* A day under load, in which no link may drop, let errors through, or grow noisier. */
#include "inspector/gates/gate.h"
#include "models/base/count.h"

#include <gsl/gsl_statistics_double.h>

enum { BITS_A_WORD = 32 };

#define REPAIR_ACTION                                                                              \
    "Clean and reseat both ends, replace the optic if need be, and soak the link again."

static double bits_in(const Gate *gate, const Interval *interval, PortId port)
{
    return snapshot_link_gbps(gate->survey->snapshot, port) * 1e9 * interval_s(interval);
}

static double median_of(GArray *values)
{
    return values->len ? gsl_stats_median((double *)values->data, 1, values->len) : NAN;
}

/* The share of its rate at which the median adapter sent. */
static double load_between(const Gate *gate, unsigned first, unsigned last)
{
    const Topology *topology = gate->survey->topology;
    g_auto(Interval) interval = interval_open(gate->acceptance->logbook, first, last, topology);
    g_autoptr(GArray) loads = g_array_new(FALSE, FALSE, sizeof(double));
    for (PortId port = 0; port < topology->port_count; port++) {
        double load = BITS_A_WORD * interval_gain(&interval, FIELD_XMIT_WORDS, port) /
                      bits_in(gate, &interval, port);
        if (topology_owner(topology, port)->kind == NODE_ADAPTER && isfinite(load))
            g_array_append_val(loads, load);
    }
    return median_of(loads);
}

/* The last run of snapshots that were all under load, and span the time. */
static bool find_soak(const Gate *gate, unsigned *first, unsigned *last)
{
    const GPtrArray *logbook = gate->acceptance->logbook;
    for (*last = MAX(logbook->len, 1) - 1; *last > 0; *last = *first - (*first > 0)) {
        for (*first = *last;
             *first > 0 && load_between(gate, *first - 1, *first) >= gate->limits->soak_load;)
            --*first;
        if (*first < *last && (double)(logbook_at(logbook, *last)->taken -
                                       logbook_at(logbook, *first)->taken) >= gate->limits->soak_s)
            return true;
    }
    return false;
}

typedef struct {
    const Interval *whole, *opening, *closing;
} Soak;

static double raw_ber_in(const Gate *gate, const Interval *interval, PortId port)
{
    return interval_gain(interval, FIELD_RAW_ERRORS, port) / bits_in(gate, interval, port);
}

/* What is wrong at one end; or NULL, with `unread` set if that is not sure. */
static const char *complaint_at(const Gate *gate, const Soak *soak, PortId port, bool *unread)
{
    const GateLimits *limits = gate->limits;
    bool ethernet = gate_is_on_ethernet(gate); /* which resends nothing that FEC lets through */
    double flaps = interval_gain(soak->whole, FIELD_LINK_DOWNED, port);
    double errors =
        interval_gain(soak->whole, ethernet ? FIELD_EFFECTIVE_ERRORS : FIELD_SYMBOL_ERRORS, port);
    double early = raw_ber_in(gate, soak->opening, port);
    double late = raw_ber_in(gate, soak->closing, port);
    *unread |= isnan(flaps + errors + early + late);
    if (flaps > limits->max_flaps)
        return words_intern("went down %s", words_count(count_from_real(flaps), "time"));
    if (errors > limits->max_uncorrectable)
        return words_intern("let %s past FEC", words_count(count_from_real(errors),
                                                           ethernet ? "error" : "symbol error"));
    if (late > limits->creep_floor && late > limits->max_creep * early)
        return words_intern("its raw BER crept from %.1e to %.1e", early, late);
    return NULL;
}

static double median_temperature_c(const Snapshot *snapshot)
{
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(double));
    for (PortId port = 0; port < snapshot->topology->port_count; port++)
        if (snapshot_known(snapshot, FIELD_MODULE_TEMPERATURE_C, port))
            g_array_append_val(readings,
                               (double){snapshot_real(snapshot, FIELD_MODULE_TEMPERATURE_C, port)});
    return median_of(readings);
}

static void judge_links(Gate *gate, GateTest *test, const Soak *soak)
{
    const Topology *topology = gate->survey->topology;
    unsigned unread_links = 0;
    FOR_EACH_VALUE (PortId, port, gate->survey->cables) {
        bool unread = false;
        PortId peer = topology->ports[port].peer;
        const char *near = complaint_at(gate, soak, port, &unread);
        const char *far = complaint_at(gate, soak, peer, &unread);
        if (near || far)
            gate_fail_link(gate, test, near ? port : peer, near ? near : far, REPAIR_ACTION);
        else if (unread)
            unread_links++;
        else
            test->passed++;
    }
    if (unread_links > 0)
        test_lack(test, "counters for %s, which were not read, are full or were cleared",
                  words_count(unread_links, "link"));
}

int soak_judge(Gate *gate, GateTest *test)
{
    const GPtrArray *logbook = gate->acceptance->logbook;
    const Topology *topology = gate->survey->topology;
    unsigned first = 0;
    unsigned last = 0;
    if (!find_soak(gate, &first, &last)) {
        test_lack(test,
                  "snapshots over %s in which the adapters send at %g%% of their rate or more",
                  span_words((int64_t)gate->limits->soak_s), 100 * gate->limits->soak_load);
        return -1;
    }
    g_auto(Interval) whole = interval_open(logbook, first, last, topology);
    g_auto(Interval) opening = interval_open(logbook, first, first + 1, topology);
    g_auto(Interval) closing = interval_open(logbook, last - 1, last, topology);
    judge_links(gate, test, &(Soak){&whole, &opening, &closing});
    if (last == first + 1)
        test_lack(test, "a snapshot during the soak, to see creep by");
    double warm_c = median_temperature_c(whole.ends[1]);
    test_note(test, "It ran for %s at %.0f%% load%s.", span_words((int64_t)interval_s(&whole)),
              100 * load_between(gate, first, last),
              isnan(warm_c) ? "" : words_intern(", and the median module ended at %.0f C", warm_c));
    return (int)first;
}
