/* Errors belong to the receiving end, so each link is judged twice and reported once. */
#include "inspector/checks/high_ber.h"

#include "inspector/checks/all.h"
#include "inspector/checks/due_rates.h"
#include "inspector/checks/light.h"
#include "inspector/checks/needs.h"
#include "inspector/findings/margins.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/labels.h"
#include "models/link/ber.h"
#include "models/link/fec.h"
#include "models/link/optics.h"

/* More than a multimode channel's whole budget. */
static const double SUSPICIOUS_LOSS_DB = 1.8;

typedef struct {
    double raw;
    double effective;
    double symbol;
} Ratios;

/* How one receiver stands against its limits. */
typedef struct {
    bool read;     /* its raw ratio, which is the first to show a fault */
    bool too_soon; /* under its limits so far, but not for long enough to be sure */
    double excess; /* the worst ratio over its limit; above 1 fails */
    const char *which;
    double value;
    double limit;
} Verdict;

static void note_assumptions(Finding *finding, bool speed, bool fec, bool medium)
{
    g_autoptr(GPtrArray) assumed = g_ptr_array_new();
    if (speed)
        g_ptr_array_add(assumed, (gpointer) "NDR");
    if (medium)
        g_ptr_array_add(assumed, (gpointer) "optics");
    if (fec)
        g_ptr_array_add(assumed, (gpointer) "FEC with retransmission");
    if (assumed->len > 0)
        finding_note(finding, "Where the evidence does not say, the limits assume %s.",
                     words_list(assumed, 3));
}

/* What is not known is taken the lenient way, so that an assumption raises no alarm. `former`
 * is SPEED_UNKNOWN for the link as it runs now. */
static Ratios limits_for(const Survey *survey, PortId port, Speed former, Finding *finding)
{
    const Snapshot *snapshot = survey->snapshot;
    const DeviceModel *model = device_by_id(topology_owner(survey->topology, port)->device_id);
    Speed speed = former ? former : snapshot_link_number(snapshot, FIELD_SPEED, port);
    Medium medium = snapshot_link_number(snapshot, FIELD_MEDIUM, port);
    bool fec_known = snapshot_known(snapshot, FIELD_FEC, port);
    uint64_t fec =
        fec_known && !former ? snapshot_number(snapshot, FIELD_FEC, port) : FEC_RS544_PLR;
    if (finding)
        note_assumptions(finding, !speed, !fec_known, !medium);
    FOR_EACH (const BerLimit, row, survey->rules->ber_limits)
        if ((!row->speed || row->speed == (speed ? speed : SPEED_NDR)) &&
            (!row->process_nm || (model && model->process_nm == row->process_nm)) &&
            (!row->fec_modes ||
             (fec < FEC_OPCODES && row->fec_modes & (1U << fec | 1U << fec_limits_opcode(fec)))))
            return (Ratios){medium == MEDIUM_COPPER ? row->raw_copper : row->raw_optical,
                            row->effective, row->symbol};
    return (Ratios){NAN, NAN, NAN};
}

/* A port whose cable was moved may have had a faster partner before. */
static Speed fastest_it_ran(const Survey *survey, PortId port)
{
    const Topology *topology = survey->topology;
    NodeId far = topology_neighbour(topology, port);
    const DeviceModel *own = device_by_id(topology_owner(topology, port)->device_id);
    bool moved = far != NO_ID &&
                 (layout_is_astray(survey->layout, far) ||
                  (survey->comparison && survey->comparison->standings[port] == CABLE_MISWIRED));
    return MAX(rates_due(survey, FIELD_SPEED, port),
               moved && own ? own->speed : device_best_speed(topology, port));
}

/* A link that has slowed down still counts the errors of the time when it was faster. */
static Ratios limits_over_time(const Survey *survey, PortId port, Ratios seen, Finding *finding)
{
    Ratios now = limits_for(survey, port, SPEED_UNKNOWN, finding);
    Speed speed = snapshot_link_number(survey->snapshot, FIELD_SPEED, port);
    bool over = seen.raw > now.raw || seen.effective > now.effective || seen.symbol > now.symbol;
    Speed due = over && speed ? fastest_it_ran(survey, port) : SPEED_UNKNOWN;
    if (due <= speed)
        return now;
    Ratios then = limits_for(survey, port, due, finding);
    return (Ratios){fmax(now.raw, then.raw), fmax(now.effective, then.effective),
                    fmax(now.symbol, then.symbol)};
}

double high_ber_raw_limit(const Survey *survey, PortId port)
{
    return limits_for(survey, port, SPEED_UNKNOWN, NULL).raw;
}

typedef Series (*SeriesReader)(const History *history, SeriesKind kind, PortId port);

static Series ratios_between_snapshots(const Survey *survey, PortId port, SeriesReader read)
{
    Series errors = read(survey->evidence->history, SERIES_RAW_ERRORS, port);
    Series window = read(survey->evidence->history, SERIES_BER_WINDOW_S, port);
    double bits_per_s = snapshot_link_gbps(survey->snapshot, port) * 1e9;
    Series ratios = {0};
    for (size_t i = 1; window.length == errors.length && i < errors.length; i++) {
        double span_s = errors.times[i] - errors.times[i - 1];
        if (window.times[i] != errors.times[i] || window.times[i - 1] != errors.times[i - 1])
            continue;
        bool cleared = window.values[i] < window.values[i - 1] + span_s / 2;
        /* The history keeps seven digits, so the span must not be lost in the whole. */
        bool lost = span_s < window.values[i] * 1e-4;
        ratios.times[ratios.length] = errors.times[i];
        ratios.values[ratios.length++] =
            cleared || lost ? NAN
                            : (errors.values[i] - errors.values[i - 1]) / (span_s * bits_per_s);
    }
    return ratios;
}

Series high_ber_history(const Survey *survey, PortId port)
{
    return ratios_between_snapshots(survey, port, history_series);
}

/* A device's ratio is an average since its counters were cleared, in which a link that went bad
 * last week is diluted by a good year. The last two snapshots give the present one. */
static double recent_raw_ber(const Survey *survey, PortId port)
{
    Series ratios = ratios_between_snapshots(survey, port, history_last_two);
    size_t n = ratios.length;
    return n > 0 && ratios.times[n - 1] == (double)survey->snapshot->taken ? ratios.values[n - 1]
                                                                           : NAN;
}

static void weigh(Verdict *verdict, const char *which, double value, double limit)
{
    if (value / limit > verdict->excess)
        *verdict = (Verdict){.excess = value / limit, which, value, limit};
}

static Verdict judge_receiver(const Survey *survey, PortId port, Finding *finding)
{
    const Snapshot *snapshot = survey->snapshot;
    Ratios seen = {snapshot_real(snapshot, FIELD_RAW_BER, port),
                   snapshot_real(snapshot, FIELD_EFFECTIVE_BER, port),
                   snapshot_real(snapshot, FIELD_SYMBOL_BER, port)};
    Verdict verdict = {0};
    if (isnan(seen.raw) && isnan(seen.effective) && isnan(seen.symbol))
        return verdict;
    Ratios limits = limits_over_time(survey, port, seen, finding);
    double recent = recent_raw_ber(survey, port);
    const Margin readings[] = {margin_at_most("raw BER", seen.raw, limits.raw),
                               margin_at_most("effective BER", seen.effective, limits.effective),
                               margin_at_most("symbol BER", seen.symbol, limits.symbol),
                               margin_at_most("raw BER since the last snapshot",
                                              isfinite(recent) ? recent : NAN, limits.raw)};
    for (size_t i = 0; i < G_N_ELEMENTS(readings); i++) {
        if (finding)
            margins_at_port(finding, survey->layout, port, readings[i]);
        if (i + 1 < G_N_ELEMENTS(readings) || verdict.excess <= 1) /* the last is a last resort */
            weigh(&verdict, readings[i].quantity, readings[i].value, readings[i].limit);
    }
    verdict.read = !isnan(limits.raw) && (!isnan(seen.raw) || isfinite(recent));
    double window_s = snapshot_real(snapshot, FIELD_BER_WINDOW_S, port);
    double gbps = snapshot_link_gbps(snapshot, port);
    verdict.too_soon = window_s < ber_soak_s(MIN(limits.symbol, limits.effective),
                                             gbps > 0 ? gbps : LANES * speed_lane_gbps(SPEED_NDR));
    if (finding && isnan(window_s))
        finding_note(finding,
                     "The evidence does not say how long the error ratios were measured for.");
    return verdict;
}

bool high_ber_fails_at(const Survey *survey, PortId receiver)
{
    return judge_receiver(survey, receiver, NULL).excess > 1;
}

/* Whether the other port of the same twin-port module receives badly too, or is badly received. */
static bool mate_fails(const Survey *survey, PortId port, bool receiving, Finding *finding)
{
    PortId mate = survey_module_mate(survey, port);
    return mate != NO_ID &&
           judge_receiver(survey, receiving ? mate : survey->topology->ports[mate].peer, finding)
                   .excess > 1;
}

/* Errors are counted where they arrive, but may be made anywhere on the way. */
static const char *suspect(const Survey *survey, PortId receiver, bool both_ways, Finding *finding)
{
    PortId sender = survey->topology->ports[receiver].peer;
    if (sender == NO_ID)
        return NULL;
    const char *here = topology_port_label(survey->topology, receiver);
    double loss_db = light_path_loss_db(survey, receiver);
    if (both_ways)
        return "the cable, since both directions are noisy";
    if (loss_db > SUSPICIOUS_LOSS_DB)
        return words_intern("the fibre and its connectors, which lose %.1f dB", loss_db);
    if (mate_fails(survey, receiver, true, finding))
        return words_intern("the module in %s, whose other link is noisy too", here);
    if (mate_fails(survey, sender, false, finding))
        return words_intern("the module in %s, whose other link is noisy too",
                            topology_port_label(survey->topology, sender));
    return words_intern("the receiver in %s first%s", here,
                        isnan(loss_db) ? "" : ", since the light arrives whole");
}

static void judge_link(const Survey *survey, PortId port, Finding *finding)
{
    PortId peer = survey->topology->ports[port].peer;
    Verdict near = judge_receiver(survey, port, finding);
    Verdict far = peer == NO_ID ? near : judge_receiver(survey, peer, finding);
    const Verdict *worse = far.excess > near.excess ? &far : &near;
    finding->population++;
    if (worse->excess > 1) {
        Item *item = finding_add_link(finding, survey->layout, worse == &near ? port : peer);
        item->value = worse->value;
        item->limit = worse->limit;
        item->suspect = suspect(survey, worse == &near ? port : peer,
                                MIN(near.excess, far.excess) > 1, finding);
        item_describe(item, "%s %.2g at %s; the limit is %.2g", worse->which, worse->value,
                      item->places[0].label, worse->limit);
    } else if (!near.read || !far.read) {
        finding_gap(finding, survey->layout, port,
                    "no raw error ratio was read at one end or both");
    } else if (near.too_soon || far.too_soon) {
        finding_gap(finding, survey->layout, port,
                    "not yet known: the counters have run for too short a time");
    }
}

bool high_ber_has_ratios(const Snapshot *snapshot)
{
    return snapshot_has(snapshot, FIELD_RAW_BER) || snapshot_has(snapshot, FIELD_EFFECTIVE_BER) ||
           snapshot_has(snapshot, FIELD_SYMBOL_BER);
}

static void run(const Survey *survey, Finding *finding)
{
    if (!finding_require(finding, high_ber_has_ratios(survey->snapshot),
                         NEEDS_ERROR_RATIOS(survey)))
        return;
    FOR_EACH_VALUE (PortId, port, survey->links)
        judge_link(survey, port, finding);
}

const Check CHECK_HIGH_BER = {
    .id = "high-ber",
    .noun = "link",
    .predicate = "over the error limit",
    .explained_by = {&CHECK_WEAK_LANE, &CHECK_LIGHT_LOSS, &CHECK_OVERHEATING},
    .run = run,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_REPLACE_MODULE},
    .gate = FAILS_PHYSICAL_GATE,
    .hint =
        {.look =
             "FEC hides errors from the usual counters. Read the raw error ratios, at both ends.",
         .visit = "ibtwin link {label} | grep -E ' end |BER  '",
         .section = "PHY_DB16"},
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_PLOTS_ERRORS | TRAIT_USES_BER_LIMITS,
};
