#include "inspector/plan/mend.h"

#include "models/fabric/wire.h"

static const unsigned GROUP_OF[FIELD_COUNT] = {
    [FIELD_WIDTH] = READ_SETTINGS,
    [FIELD_SPEED] = READ_SETTINGS,
    [FIELD_FEC] = READ_FEC,
    [FIELD_LOGICAL_STATE] = READ_SETTINGS,
    [FIELD_MTU_BYTES] = READ_SETTINGS,
    [FIELD_STRAY_PLANES] = READ_SETTINGS,
    [FIELD_MEDIUM] = READ_SETTINGS,
    [FIELD_LINK_STATUS] = READ_ERRORS,
    [FIELD_LINK_ADVICE] = READ_ERRORS,
    [FIELD_SYMBOL_ERRORS] = READ_ERRORS,
    [FIELD_LINK_RECOVERIES] = READ_ERRORS,
    [FIELD_LINK_DOWNED] = READ_ERRORS,
    [FIELD_RCV_ERRORS] = READ_ERRORS,
    [FIELD_XMIT_DISCARDS] = READ_ERRORS,
    [FIELD_BER_WINDOW_S] = READ_ERRORS,
    [FIELD_RAW_BER] = READ_ERRORS,
    [FIELD_EFFECTIVE_BER] = READ_ERRORS,
    [FIELD_SYMBOL_BER] = READ_ERRORS,
    [FIELD_EFFECTIVE_ERRORS] = READ_ERRORS,
    [FIELD_RAW_ERRORS] = READ_ERRORS,
    [FIELD_LANE_RAW_BER] = READ_ERRORS,
    [FIELD_RX_POWER_ALARM_DBM] = READ_LIGHT,
    [FIELD_RX_POWER_DBM] = READ_LIGHT,
    [FIELD_TX_POWER_DBM] = READ_LIGHT,
    [FIELD_BIAS_MA] = READ_LIGHT,
    [FIELD_MODULE_TEMPERATURE_C] = READ_HEAT,
};

/* What a device shares with another of its model. */
static const Field MODEL_FIELDS[] = {FIELD_FIRMWARE,           FIELD_PSID,
                                     FIELD_DEVICE_PART,        FIELD_UPTIME_S,
                                     FIELD_SL_TO_VL,           FIELD_UNANSWERED,
                                     FIELD_CHIP_TEMPERATURE_C, FIELD_ADAPTIVE_ROUTING,
                                     FIELD_FAILED_FANS,        FIELD_FAILED_POWER_SUPPLIES};

typedef struct {
    const Mending *mending;
    const Snapshot *original;
    Snapshot *renewed; /* as the cables lay before any moved; NULL if none will */
    Snapshot *copy;
    NodeId *arrived;       /* by newcomer: its node in the copy, or NO_ID */
    GArray *pasts;         /* NULL if they are not wanted */
    GArray *renewed_pasts; /* goes with `renewed` */
    bool *lid_taken;
    unsigned last_lid;
} Mender;

static bool is_kept(const Mender *mender, Field field)
{
    return !mender->mending->fields || mender->mending->fields[field];
}

static void copy_cell(Mender *mender, Field field, size_t row, const Snapshot *from, size_t source)
{
    if (is_kept(mender, field) && snapshot_known(from, field, source))
        snapshot_set_cell(mender->copy, field, row, from->columns[field].cells[source]);
    else
        snapshot_forget(mender->copy, field, row);
}

static void copy_port(Mender *mender, PortId port, const Snapshot *from, PortId like,
                      unsigned groups)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        size_t rows = FIELDS[field].scope == SCOPE_LANE ? LANES : 1;
        for (size_t i = 0; (GROUP_OF[field] & groups) && i < rows; i++)
            copy_cell(mender, field, port * rows + i, from, like * rows + i);
    }
}

static void set_past(GArray *pasts, PortId port, PortId past)
{
    while (pasts->len <= port)
        g_array_append_val(pasts, (PortId){NO_ID});
    g_array_index(pasts, PortId, port) = past;
}

static void set(Mender *mender, const Edit *edit)
{
    if (edit->set.forget)
        snapshot_forget(mender->copy, edit->set.field, edit->set.row);
    else if (is_kept(mender, edit->set.field))
        snapshot_set_cell(mender->copy, edit->set.field, edit->set.row, edit->set.cell);
}

static void renew(Mender *mender, const Edit *edit)
{
    copy_port(mender, edit->renew.port, mender->original, edit->renew.like, edit->renew.groups);
    if (mender->pasts)
        set_past(mender->pasts, edit->renew.port, edit->renew.like);
}

static void unplug(Mender *mender, const Edit *edit)
{
    Topology *topology = mender->copy->topology;
    const PortId ends[] = {edit->unplug, topology->ports[edit->unplug].peer};
    for (size_t i = 0; i < 2 && ends[i] != NO_ID; i++)
        copy_port(mender, ends[i], mender->original, NO_ID, READ_ERRORS | READ_LIGHT);
    topology_disconnect(topology, edit->unplug);
}

/* As a subnet manager would: the LID that the device had before, or else one past the highest. */
static unsigned take_lid(Mender *mender, unsigned wanted)
{
    if (!mender->lid_taken) {
        mender->lid_taken = g_new0(bool, MAX_UNICAST_LID + 1);
        for (PortId port = 0; port < mender->original->topology->port_count; port++) {
            unsigned lid = snapshot_lid(mender->original, port);
            mender->lid_taken[lid] = true;
            mender->last_lid = MAX(mender->last_lid, lid);
        }
    }
    if (mender->last_lid == 0) /* the evidence has none */
        return 0;
    bool free = wanted > 0 && wanted <= MAX_UNICAST_LID && !mender->lid_taken[wanted];
    unsigned lid = free ? wanted : MIN(mender->last_lid + 1, MAX_UNICAST_LID);
    mender->lid_taken[lid] = true;
    mender->last_lid = MAX(mender->last_lid, lid);
    return lid;
}

/* NULL for a node of the original. */
static const Newcomer *newcomer_of(const Mender *mender, NodeId node)
{
    NodeId first = mender->original->topology->node_count;
    return node < first ? NULL : &g_array_index(mender->mending->newcomers, Newcomer, node - first);
}

/* The node in the copy, or NO_ID while it has not come back. */
static NodeId present(const Mender *mender, NodeId node)
{
    NodeId first = mender->original->topology->node_count;
    return node < first ? node : mender->arrived[node - first];
}

static NodeId bring_back(Mender *mender, NodeId id)
{
    if (present(mender, id) != NO_ID)
        return present(mender, id);
    const Newcomer *newcomer = newcomer_of(mender, id);
    Topology *topology = mender->copy->topology;
    NodeId node = topology_add_node(topology, newcomer->node.kind, newcomer->node.guid);
    topology->nodes[node] = newcomer->node;
    topology->nodes[node].ports = NULL;
    topology->nodes[node].port_count = 0;
    topology_add_down_ports(topology, node, newcomer->node.port_count);
    for (size_t i = 0; i < G_N_ELEMENTS(MODEL_FIELDS); i++)
        copy_cell(mender, MODEL_FIELDS[i], node, mender->original, newcomer->like);
    if (is_kept(mender, FIELD_DEVICE_SERIAL))
        snapshot_set_text(mender->copy, FIELD_DEVICE_SERIAL, node, newcomer->serial);
    mender->arrived[id - mender->original->topology->node_count] = node;
    return node;
}

static void restore(Mender *mender, const Edit *edit)
{
    bring_back(mender, edit->restore);
}

static bool is_ready(const Mender *mender, const End *end)
{
    NodeId node = present(mender, end->node);
    if (node == NO_ID)
        return !newcomer_of(mender, end->node)->lost;
    PortId port = topology_find_port(mender->copy->topology, node, end->number);
    return port == NO_ID || mender->copy->topology->ports[port].peer == NO_ID;
}

static PortId fit_end(Mender *mender, const End *end, PortId like)
{
    Snapshot *copy = mender->copy;
    PortId port = topology_port(copy->topology, bring_back(mender, end->node), end->number);
    const Newcomer *newcomer = newcomer_of(mender, end->node);
    if (!copy->topology->ports[port].guid)
        copy->topology->ports[port].guid = end->guid;
    if (!snapshot_lid(copy, port))
        snapshot_set_lid(copy, port, take_lid(mender, newcomer ? newcomer->lid : 0));
    copy_port(mender, port, mender->renewed, like, READ_ALL);
    if (is_kept(mender, FIELD_MODULE_SERIAL) && !snapshot_known(copy, FIELD_MODULE_SERIAL, port))
        snapshot_set_text(copy, FIELD_MODULE_SERIAL, port, end->serial);
    if (mender->mending->unmanaged)
        snapshot_set_number(copy, FIELD_LOGICAL_STATE, port, PORT_STATE_INIT);
    if (mender->pasts)
        set_past(mender->pasts, port,
                 like == NO_ID ? NO_ID : g_array_index(mender->renewed_pasts, PortId, like));
    return port;
}

static void plug(Mender *mender, const Edit *edit)
{
    const End *ends = edit->plug.ends;
    if (!is_ready(mender, &ends[0]) || !is_ready(mender, &ends[1]))
        return;
    PortId near = fit_end(mender, &ends[0], edit->plug.like[0]);
    PortId far = fit_end(mender, &ends[1], edit->plug.like[1]);
    topology_connect(mender->copy->topology, near, far);
    snapshot_set_rate(mender->copy, near, edit->plug.width, edit->plug.speed);
}

static void make_edits(Mender *mender, EditKind first, EditKind end)
{
    static void (*const MAKE[EDIT_KINDS])(Mender *, const Edit *) = {set, renew, unplug, restore,
                                                                     plug};
    const GArray *edits = mender->mending->edits;
    for (EditKind kind = first; kind < end; kind++)
        for (unsigned i = 0; i < edits->len; i++)
            if (g_array_index(edits, Edit, i).kind == kind)
                MAKE[kind](mender, &g_array_index(edits, Edit, i));
}

static bool moves_cables(const GArray *edits)
{
    for (unsigned i = 0; i < edits->len; i++)
        if (g_array_index(edits, Edit, i).kind >= EDIT_UNPLUG)
            return true;
    return false;
}

static void move_cables(Mender *mender)
{
    g_autoptr(Topology) topology = topology_copy(mender->original->topology);
    g_autoptr(Snapshot) renewed = mender->renewed = mender->copy;
    g_autoptr(GArray) pasts = mender->renewed_pasts =
        mender->pasts ? g_array_copy(mender->pasts) : NULL;
    g_autofree NodeId *arrived = mender->arrived = g_new(NodeId, mender->mending->newcomers->len);
    for (unsigned i = 0; i < mender->mending->newcomers->len; i++)
        arrived[i] = NO_ID;
    mender->copy = snapshot_copy_onto(renewed, topology, NULL);
    make_edits(mender, EDIT_UNPLUG, EDIT_KINDS);
    while (pasts && mender->pasts->len < topology->port_count)
        set_past(mender->pasts, mender->pasts->len, NO_ID);
    g_free(mender->lid_taken);
}

Snapshot *mend(const Snapshot *original, const Mending *mending, GArray *pasts)
{
    Mender mender = {mending, original, .pasts = pasts,
                     .copy = snapshot_copy_onto(original, original->topology, mending->fields)};
    for (PortId port = 0; pasts && port < original->topology->port_count; port++)
        set_past(pasts, port, port);
    make_edits(&mender, EDIT_SET, EDIT_UNPLUG);
    if (moves_cables(mending->edits))
        move_cables(&mender);
    return mender.copy;
}
