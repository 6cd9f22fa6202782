/* Changes to readings, on the devices and ports that both snapshots have. */
#include "inspector/diff/diff.h"

#include "inspector/checks/counters.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/labels.h"
#include "models/link/fec.h"
#include "models/link/optics.h"

/* A ratio of bit errors wanders by a few times from day to day, and below the floor a handful of
 * errors sets it. Modules repeat a reading of power to well within a decibel. */
#define NOTABLE_BER_DECADES 1.0
#define BER_FLOOR 1e-15
#define NOTABLE_POWER_DB 1.0

enum { FIELDS_LISTED = 8 };

/* One reading of one device or port, in both snapshots. */
typedef struct {
    Diff *diff;
    ChangeKind kind;
    Field field;
    NodeId earlier_node; /* NO_ID for the fabric, like the rest */
    NodeId node;
    PortId port;
    size_t was; /* rows; of the first lane, for a lane's field */
    size_t is;
    unsigned cleared;  /* counters that fell, so far */
    unsigned full;     /* those that could count no further */
    GHashTable *swaps; /* the changes of module that are reported, as a set of "before after" */
} Pair;

static bool both_known(const Pair *pair, Field field)
{
    return snapshot_known(pair->diff->before, field, pair->was) &&
           snapshot_known(pair->diff->after, field, pair->is);
}

static const char *shown(const Snapshot *snapshot, Field field, size_t row)
{
    uint64_t number = snapshot_number(snapshot, field, row);
    switch (FIELDS[field].type) {
    case TYPE_TEXT:
    case TYPE_IDENTITY:
        return snapshot_text(snapshot, field, row);
    case TYPE_RATIO:
        return number ? words_intern("%.1e", snapshot_real(snapshot, field, row)) : "0";
    case TYPE_MEASURE:
        return words_intern("%.2f", snapshot_real(snapshot, field, row));
    default:
        if (field == FIELD_SPEED || (field == FIELD_FEC && fec_code(number)))
            return field == FIELD_SPEED ? topology_speed_label(snapshot->topology, number)
                                        : fec_code(number)->name;
        if ((field == FIELD_SESSION || field == FIELD_CONFIGURED_FEC) && FIELDS[field].word(number))
            return FIELDS[field].word(number);
        return counters_words(field, number);
    }
}

static Change *report(const Pair *pair, unsigned lane)
{
    Diff *diff = pair->diff;
    Change *change = diff_add(diff, pair->kind, diff->after->topology, pair->node, pair->port);
    change->reading = FIELDS[pair->field].name;
    change->before = shown(diff->before, pair->field, pair->was + lane);
    change->after = shown(diff->after, pair->field, pair->is + lane);
    return change;
}

static bool differs(const Pair *pair, Field field)
{
    return both_known(pair, field) &&
           !diff_is_same(field, pair->diff->before->columns[field].cells[pair->was],
                         pair->diff->after->columns[field].cells[pair->is]);
}

static void compare_exactly(Pair *pair)
{
    if (differs(pair, pair->field))
        report(pair, 0);
}

/* Both ends of a link share its rate, and either may be the one that has it. */
static void compare_link(Pair *pair)
{
    const Snapshot *before = pair->diff->before;
    const Snapshot *after = pair->diff->after;
    PortId old_peer = before->topology->ports[pair->was].peer;
    PortId peer = after->topology->ports[pair->is].peer;
    bool same_cable = peer != NO_ID && match_port(pair->diff->match, old_peer) == peer;
    if ((same_cable && peer < pair->port) || after->topology->ports[pair->is].state == LINK_DOWN ||
        before->topology->ports[pair->was].state == LINK_DOWN)
        return;
    Pair ends = *pair;
    if (!snapshot_known(before, pair->field, pair->was) && old_peer != NO_ID)
        ends.was = old_peer;
    if (!snapshot_known(after, pair->field, pair->is) && peer != NO_ID)
        ends.is = peer;
    compare_exactly(&ends);
}

/* A module that serves two ports is reported once. */
static bool is_cage_reported(const Pair *pair)
{
    const Node *node = &pair->diff->after->topology->nodes[pair->node];
    unsigned cage = device_cage(node, pair->diff->after->topology->ports[pair->port].number);
    const GArray *changes = pair->diff->changes;
    const Change *last = changes->len ? &g_array_index(changes, Change, changes->len - 1) : NULL;
    return last && last->kind == CHANGE_MODULE && node->guid && last->guid == node->guid &&
           device_cage(node, last->port) == cage;
}

static gpointer swap_key(const Pair *pair)
{
    const char *before = snapshot_text(pair->diff->before, pair->field, pair->was);
    const char *after = snapshot_text(pair->diff->after, pair->field, pair->is);
    return (gpointer)words_intern("%s\n%s", before ? before : "", after ? after : "");
}

/* A DGX's module serves two adapters, and only its serial says so. */
static bool is_serial_reported(const Pair *pair)
{
    return pair->field == FIELD_MODULE_SERIAL &&
           pair->diff->after->topology->nodes[pair->node].kind == NODE_ADAPTER &&
           g_hash_table_contains(pair->swaps, swap_key(pair));
}

/* Whether both say what is in the cage, by this field or by its being empty. */
static bool tells_module(const Pair *pair, Field field)
{
    const Snapshot *before = pair->diff->before;
    const Snapshot *after = pair->diff->after;
    return (snapshot_known(before, field, pair->was) ||
            snapshot_number(before, FIELD_MEDIUM, pair->was) == MEDIUM_EMPTY) &&
           (snapshot_known(after, field, pair->is) ||
            snapshot_number(after, FIELD_MEDIUM, pair->is) == MEDIUM_EMPTY);
}

/* The part number is asked only where the serial cannot be. */
static void compare_module(Pair *pair)
{
    if (!tells_module(pair, pair->field) ||
        (pair->field != FIELD_MODULE_SERIAL && tells_module(pair, FIELD_MODULE_SERIAL)))
        return;
    bool had = snapshot_known(pair->diff->before, pair->field, pair->was);
    bool has = snapshot_known(pair->diff->after, pair->field, pair->is);
    if ((had != has || differs(pair, pair->field)) && !is_cage_reported(pair) &&
        !is_serial_reported(pair)) {
        g_hash_table_add(pair->swaps, swap_key(pair));
        report(pair, 0);
    }
}

/* A counter that fell was cleared, as a new device's were, so all that it now shows is new. */
static void compare_counter(Pair *pair)
{
    if (!both_known(pair, pair->field))
        return;
    uint64_t was = snapshot_number(pair->diff->before, pair->field, pair->was);
    uint64_t is = snapshot_number(pair->diff->after, pair->field, pair->is);
    bool replaced = diff_is_replaced(pair->diff, pair->earlier_node);
    /* If it fell, it was read from the narrower register. */
    if (field_is_saturated(pair->field, is) && is <= was && !replaced) {
        pair->full++;
        return;
    }
    pair->cleared += is < was && !replaced;
    uint64_t growth = is < was || replaced ? is : is - was;
    if (growth > 0)
        report(pair, 0)->size = (double)growth;
}

static void compare_ber(Pair *pair)
{
    double was = fmax(snapshot_real(pair->diff->before, pair->field, pair->was), BER_FLOOR);
    double is = fmax(snapshot_real(pair->diff->after, pair->field, pair->is), BER_FLOOR);
    if (both_known(pair, pair->field) && fabs(log10(is / was)) > NOTABLE_BER_DECADES + 1e-9)
        report(pair, 0)->size = log10(is / was);
}

static void compare_power(Pair *pair)
{
    unsigned worst = 0;
    double largest = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        double step = snapshot_real(pair->diff->after, pair->field, pair->is + lane) -
                      snapshot_real(pair->diff->before, pair->field, pair->was + lane);
        if (fabs(step) > fabs(largest)) {
            largest = step;
            worst = lane;
        }
    }
    if (fabs(largest) >= NOTABLE_POWER_DB)
        report(pair, worst)->size = largest;
}

/* Left out: what changes in a healthy fabric, such as LIDs, routes, traffic and temperatures. */
static const struct {
    Field field;
    ChangeKind kind;
    void (*compare)(Pair *pair);
} COMPARED[] = {
    {FIELD_WIDTH, CHANGE_RATE, compare_link},
    {FIELD_SPEED, CHANGE_RATE, compare_link},
    {FIELD_FIRMWARE, CHANGE_FIRMWARE, compare_exactly},
    {FIELD_PSID, CHANGE_FIRMWARE, compare_exactly},
    {FIELD_MODULE_SERIAL, CHANGE_MODULE, compare_module},
    {FIELD_MODULE_PART, CHANGE_MODULE, compare_module},
    {FIELD_DEVICE_SERIAL, CHANGE_CHASSIS, compare_exactly},
    {FIELD_FAILED_POWER_SUPPLIES, CHANGE_CHASSIS, compare_exactly},
    {FIELD_FAILED_FANS, CHANGE_CHASSIS, compare_exactly},
    {FIELD_SYMBOL_ERRORS, CHANGE_COUNTER, compare_counter},
    {FIELD_LINK_RECOVERIES, CHANGE_COUNTER, compare_counter},
    {FIELD_LINK_DOWNED, CHANGE_COUNTER, compare_counter},
    {FIELD_RCV_ERRORS, CHANGE_COUNTER, compare_counter},
    {FIELD_XMIT_DISCARDS, CHANGE_COUNTER, compare_counter},
    {FIELD_RCV_DISCARDS, CHANGE_COUNTER, compare_counter},
    {FIELD_PAUSE_STORMS, CHANGE_COUNTER, compare_counter},
    {FIELD_RAW_BER, CHANGE_BER, compare_ber},
    {FIELD_EFFECTIVE_BER, CHANGE_BER, compare_ber},
    {FIELD_SYMBOL_BER, CHANGE_BER, compare_ber},
    {FIELD_RX_POWER_DBM, CHANGE_RX_POWER, compare_power},
    {FIELD_ROUTING_ENGINES, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_ACTIVE_ROUTING, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_SL_TO_VL, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_CONFIGURED_SM_PRIORITY, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_CONFIGURED_LMC, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_CONFIGURED_SL_TO_VL, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_PARTITIONS, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_SM_STATE, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_SM_PRIORITY, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_ADAPTIVE_ROUTING, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_FEC, CHANGE_CONFIGURATION, compare_link},
    {FIELD_MTU_BYTES, CHANGE_CONFIGURATION, compare_link},
    {FIELD_PKEYS, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_SESSION, CHANGE_CONFIGURATION, compare_link},
    {FIELD_FRAME_BYTES, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_CONFIGURED_FEC, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_TRUSTS_DSCP, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_DSCP_MAP, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_PFC_PRIORITIES, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_HEADROOM_BYTES, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_ECN_PRIORITIES, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_ECN_MIN_BYTES, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_ECN_MAX_BYTES, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_WATCHDOG_MS, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_HASH_SEED, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_TRAFFIC_CLASS, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_GID_INDEX, CHANGE_CONFIGURATION, compare_exactly},
    {FIELD_DCQCN_PRIORITIES, CHANGE_CONFIGURATION, compare_exactly},
};

static void compare_node(Pair *pair, void (*compare)(Pair *))
{
    const Match *match = pair->diff->match;
    Scope scope = FIELDS[pair->field].scope;
    if (scope == SCOPE_NODE) {
        pair->port = NO_ID;
        pair->was = pair->earlier_node;
        pair->is = pair->node;
        compare(pair);
        return;
    }
    FOR_EACH_PORT (earlier, match->from, pair->earlier_node) {
        pair->port = match_port(match, earlier);
        pair->was = scope == SCOPE_LANE ? lane_row(earlier, 0) : earlier;
        pair->is = scope == SCOPE_LANE ? lane_row(pair->port, 0) : pair->port;
        if (pair->port != NO_ID)
            compare(pair);
    }
}

static void note_one_sided(Diff *diff, const Snapshot *has, const Snapshot *lacks)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(COMPARED); i++)
        if (snapshot_has(has, COMPARED[i].field) && !snapshot_has(lacks, COMPARED[i].field))
            g_ptr_array_add(names, (gpointer)FIELDS[COMPARED[i].field].name);
    if (names->len > 0)
        sentences_add_once(diff->notes, "Not compared, being only in the %s recording: %s.",
                           has == diff->before ? "first" : "second",
                           words_list(names, FIELDS_LISTED));
}

void diff_readings(Diff *diff)
{
    unsigned cleared = 0;
    unsigned full = 0;
    g_autoptr(GHashTable) swaps = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(COMPARED); i++) {
        Pair pair = {diff,  COMPARED[i].kind, COMPARED[i].field, NO_ID, NO_ID,
                     NO_ID, .swaps = swaps};
        bool of_fabric = FIELDS[pair.field].scope == SCOPE_FABRIC;
        if (of_fabric)
            COMPARED[i].compare(&pair);
        for (NodeId node = 0; !of_fabric && node < diff->match->from->node_count; node++) {
            pair.earlier_node = node;
            pair.node = diff->match->forward[node];
            if (pair.node != NO_ID)
                compare_node(&pair, COMPARED[i].compare);
        }
        cleared += pair.cleared;
        full += pair.full;
    }
    note_one_sided(diff, diff->before, diff->after);
    note_one_sided(diff, diff->after, diff->before);
    if (cleared > 0)
        sentences_add_once(diff->notes, "Cleared in between, so that growth is counted from 0: %s.",
                           words_count(cleared, "counter"));
    if (full > 0)
        sentences_add_once(diff->notes, "Full, so that growth cannot be seen: %s.",
                           words_count(full, "counter"));
}
