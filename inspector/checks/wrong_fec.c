#include "inspector/checks/all.h"
#include "inspector/checks/due_rates.h"
#include "inspector/checks/hints.h"
#include "inspector/checks/needs.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/link/fec.h"

enum { FEWEST_PEERS = 4 };

/* Devices agree on a code by speed, medium and their two models. */
static gpointer kind_of_link(const Survey *survey, PortId port)
{
    const Topology *topology = survey->topology;
    uint64_t near = topology_owner(topology, port)->device_id & 0xffff;
    PortId peer = topology->ports[port].peer;
    uint64_t far =
        (peer == NO_ID ? survey_silent_neighbour(survey, port) : topology_owner(topology, peer))
            ->device_id &
        0xffff;
    return GSIZE_TO_POINTER(snapshot_link_number(survey->snapshot, FIELD_SPEED, port) << 40 |
                            snapshot_link_number(survey->snapshot, FIELD_MEDIUM, port) << 32 |
                            MIN(near, far) << 16 | MAX(near, far));
}

/* FEC_OPCODES if neither end says. */
static unsigned code_of(const Survey *survey, PortId port)
{
    PortId peer = survey->topology->ports[port].peer;
    bool known = snapshot_known(survey->snapshot, FIELD_FEC, port) ||
                 (peer != NO_ID && snapshot_known(survey->snapshot, FIELD_FEC, peer));
    return known ? MIN(snapshot_link_number(survey->snapshot, FIELD_FEC, port), FEC_OPCODES)
                 : FEC_OPCODES;
}

/* Cables of different lengths agree on different codes, so only less protection is a fault. */
static bool is_weaker(unsigned own, unsigned usual)
{
    const FecCode *mine = fec_code(own);
    const FecCode *theirs = fec_code(usual);
    return mine && theirs && !mine->retransmits &&
           (theirs->retransmits || mine->correctable < theirs->correctable);
}

static bool is_slow(const Survey *survey, PortId port)
{
    uint64_t speed = snapshot_link_number(survey->snapshot, FIELD_SPEED, port);
    return speed > 0 && speed < device_best_speed(survey->topology, port) &&
           speed >= rates_due(survey, FIELD_SPEED, port);
}

/* `counts` are those of the link's kind, by code. Three quarters of them must agree. */
static void judge_link(const Survey *survey, PortId port, const unsigned *counts, Finding *finding)
{
    unsigned own = code_of(survey, port);
    unsigned usual = 0;
    unsigned links = 0;
    for (unsigned code = 0; code < FEC_OPCODES; code++) {
        usual = counts[code] > counts[usual] ? code : usual;
        links += counts[code];
    }
    bool odd = is_weaker(own, usual) && links >= FEWEST_PEERS && 4 * counts[usual] >= 3 * links;
    if (own == FEC_OPCODES)
        finding_gap(finding, survey->layout, port, "no FEC mode was read");
    else if (links < FEWEST_PEERS && is_slow(survey, port))
        finding_gap(finding, survey->layout, port,
                    "it runs below its best speed, like too few others");
    else if (odd && !snapshot_link_number(survey->snapshot, FIELD_MEDIUM, port))
        finding_gap(finding, survey->layout, port, "its code is unusual, but so may its cable be");
    else if (odd)
        item_describe(item_due(finding_add_link(finding, survey->layout, port), (Cell){usual}),
                      "runs %s; %s of the %s like it run %s", fec_code(own)->name,
                      words_number(counts[usual]), words_count(links, "link"),
                      fec_code(usual)->name);
}

static bool is_judged(const Survey *survey, PortId port)
{
    return topology_starts_cable(survey->topology, port) || survey_silent_neighbour(survey, port);
}

static void run(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    finding->population = survey->census.links;
    if (!finding_require(finding,
                         snapshot_has(survey->snapshot, FIELD_FEC) && survey->census.links > 0,
                         NEEDS_PORT_SETTINGS(survey)))
        return;
    g_autoptr(GHashTable) kinds = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (PortId port = 0; port < topology->port_count; port++) {
        if (!is_judged(survey, port))
            continue;
        gpointer kind = kind_of_link(survey, port);
        if (!g_hash_table_contains(kinds, kind))
            g_hash_table_insert(kinds, kind, g_new0(unsigned, FEC_OPCODES + 1));
        unsigned *counts = g_hash_table_lookup(kinds, kind);
        counts[code_of(survey, port)]++;
    }
    for (PortId port = 0; port < topology->port_count; port++)
        if (is_judged(survey, port))
            judge_link(survey, port, g_hash_table_lookup(kinds, kind_of_link(survey, port)),
                       finding);
}

const Check CHECK_WRONG_FEC = {
    .id = "wrong-fec",
    .applies = ON_INFINIBAND,
    .noun = "link",
    .predicate = "with the wrong FEC",
    .run = run,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_SET_FEC},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "Compare the links' FEC modes.",
             .visit = "ibtwin link {label} | grep -E ' end |^FEC'",
             .files = SHOW_PORT_ROW},
};
