#include "inspector/repair/edits.h"

#include "models/fabric/wire.h"

static const unsigned GROUP_OF[FIELD_COUNT] = {
    [FIELD_WIDTH] = READ_SETTINGS,
    [FIELD_SPEED] = READ_SETTINGS,
    [FIELD_FEC] = READ_FEC,
    [FIELD_LOGICAL_STATE] = READ_SETTINGS,
    [FIELD_MTU_BYTES] = READ_SETTINGS,
    [FIELD_STRAY_PLANES] = READ_SETTINGS,
    [FIELD_MEDIUM] = READ_SETTINGS,
    [FIELD_SESSION] = READ_SETTINGS,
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
                                     FIELD_FAILED_FANS,        FIELD_FAILED_POWER_SUPPLIES,
                                     FIELD_COLLECTED,          FIELD_BUFFER_BYTES,
                                     FIELD_HASH_SEED,          FIELD_TRAFFIC_CLASS,
                                     FIELD_GID_INDEX,          FIELD_CONFIGURED_GID_INDEX,
                                     FIELD_DCQCN_PRIORITIES};

typedef struct {
    const EditSet *edit_set;
    const Snapshot *original;
    Snapshot *renewed; /* as the cables lay before any moved; NULL if none will */
    Snapshot *copy;
    NodeId *arrived;       /* by added device: its node in the copy, or NO_ID */
    GArray *pasts;         /* NULL if they are not wanted */
    GArray *renewed_pasts; /* goes with `renewed` */
    bool *lid_taken;
    unsigned last_lid;
} Editor;

static bool is_kept(const Editor *editor, Field field)
{
    return !editor->edit_set->fields || editor->edit_set->fields[field];
}

static void copy_cell(Editor *editor, Field field, size_t row, const Snapshot *from, size_t source)
{
    if (is_kept(editor, field) && snapshot_known(from, field, source))
        snapshot_set_cell(editor->copy, field, row, from->columns[field].cells[source]);
    else
        snapshot_forget(editor->copy, field, row);
}

static void copy_port(Editor *editor, PortId port, const Snapshot *from, PortId like,
                      unsigned groups)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        size_t rows = FIELDS[field].scope == SCOPE_LANE ? LANES : 1;
        for (size_t i = 0; (GROUP_OF[field] & groups) && i < rows; i++)
            copy_cell(editor, field, port * rows + i, from, like * rows + i);
    }
}

static void set_past(GArray *pasts, PortId port, PortId past)
{
    while (pasts->len <= port)
        g_array_append_val(pasts, (PortId){NO_ID});
    g_array_index(pasts, PortId, port) = past;
}

static void set(Editor *editor, const Edit *edit)
{
    if (edit->set.forget)
        snapshot_forget(editor->copy, edit->set.field, edit->set.row);
    else if (is_kept(editor, edit->set.field))
        snapshot_set_cell(editor->copy, edit->set.field, edit->set.row, edit->set.cell);
}

static void renew(Editor *editor, const Edit *edit)
{
    copy_port(editor, edit->renew.port, editor->original, edit->renew.like, edit->renew.groups);
    if (editor->pasts)
        set_past(editor->pasts, edit->renew.port, edit->renew.like);
}

static void unplug(Editor *editor, const Edit *edit)
{
    Topology *topology = editor->copy->topology;
    const PortId ends[] = {edit->unplug, topology->ports[edit->unplug].peer};
    for (size_t i = 0; i < 2 && ends[i] != NO_ID; i++)
        copy_port(editor, ends[i], editor->original, NO_ID, READ_ERRORS | READ_LIGHT);
    topology_disconnect(topology, edit->unplug);
}

/* As a subnet manager would: the LID that the device had before, or else one past the highest. */
static unsigned take_lid(Editor *editor, unsigned wanted)
{
    if (!editor->lid_taken) {
        editor->lid_taken = g_new0(bool, MAX_UNICAST_LID + 1);
        for (PortId port = 0; port < editor->original->topology->port_count; port++) {
            unsigned lid = snapshot_lid(editor->original, port);
            editor->lid_taken[lid] = true;
            editor->last_lid = MAX(editor->last_lid, lid);
        }
    }
    if (editor->last_lid == 0) /* the evidence has none */
        return 0;
    bool free = wanted > 0 && wanted <= MAX_UNICAST_LID && !editor->lid_taken[wanted];
    unsigned lid = free ? wanted : MIN(editor->last_lid + 1, MAX_UNICAST_LID);
    editor->lid_taken[lid] = true;
    editor->last_lid = MAX(editor->last_lid, lid);
    return lid;
}

/* NULL for a node of the original. */
static const AddedDevice *added_device_of(const Editor *editor, NodeId node)
{
    NodeId first = editor->original->topology->node_count;
    return node < first
               ? NULL
               : &g_array_index(editor->edit_set->added_devices, AddedDevice, node - first);
}

/* The node in the copy, or NO_ID while it has not come back. */
static NodeId present(const Editor *editor, NodeId node)
{
    NodeId first = editor->original->topology->node_count;
    return node < first ? node : editor->arrived[node - first];
}

static NodeId bring_back(Editor *editor, NodeId id)
{
    if (present(editor, id) != NO_ID)
        return present(editor, id);
    const AddedDevice *added = added_device_of(editor, id);
    Topology *topology = editor->copy->topology;
    NodeId node = topology_add_node(topology, added->node.kind, added->node.guid);
    topology->nodes[node] = added->node;
    topology->nodes[node].ports = NULL;
    topology->nodes[node].port_count = 0;
    topology_add_down_ports(topology, node, added->node.port_count);
    for (size_t i = 0; i < G_N_ELEMENTS(MODEL_FIELDS); i++)
        copy_cell(editor, MODEL_FIELDS[i], node, editor->original, added->like);
    if (added->above_leaves) /* `like` may be below it, and its seed would then polarise */
        snapshot_forget(editor->copy, FIELD_HASH_SEED, node);
    if (is_kept(editor, FIELD_DEVICE_SERIAL))
        snapshot_set_text(editor->copy, FIELD_DEVICE_SERIAL, node, added->serial);
    editor->arrived[id - editor->original->topology->node_count] = node;
    return node;
}

static void restore(Editor *editor, const Edit *edit)
{
    bring_back(editor, edit->restore);
}

static bool is_ready(const Editor *editor, const End *end)
{
    NodeId node = present(editor, end->node);
    if (node == NO_ID)
        return !added_device_of(editor, end->node)->lost;
    PortId port = topology_find_port(editor->copy->topology, node, end->number);
    return port == NO_ID || editor->copy->topology->ports[port].peer == NO_ID;
}

static PortId fit_end(Editor *editor, const End *end, PortId like)
{
    Snapshot *copy = editor->copy;
    PortId port = topology_port(copy->topology, bring_back(editor, end->node), end->number);
    const AddedDevice *added = added_device_of(editor, end->node);
    if (!copy->topology->ports[port].guid)
        copy->topology->ports[port].guid = end->guid;
    if (!copy->topology->ports[port].name)
        copy->topology->ports[port].name = end->name;
    /* An Ethernet port keeps its own settings, unless its device has only now come back. */
    for (Field field = FIELD_FRAME_BYTES; added && field <= FIELD_OUT_OF_SEQUENCE; field++)
        copy_cell(editor, field, port, editor->renewed, like);
    /* The work that brings a link back clears the storms that its switch port had caught. */
    if (!added && topology_owner(copy->topology, port)->kind == NODE_SWITCH &&
        snapshot_number(copy, FIELD_PAUSE_STORMS, port) > 0 &&
        !topology_is_cabled(editor->original->topology, port))
        snapshot_set_number(copy, FIELD_PAUSE_STORMS, port, 0);
    if (!snapshot_lid(copy, port))
        snapshot_set_lid(copy, port, take_lid(editor, added ? added->lid : 0));
    copy_port(editor, port, editor->renewed, like, READ_ALL);
    if (is_kept(editor, FIELD_MODULE_SERIAL) && !snapshot_known(copy, FIELD_MODULE_SERIAL, port))
        snapshot_set_text(copy, FIELD_MODULE_SERIAL, port, end->serial);
    if (editor->edit_set->unmanaged)
        snapshot_set_number(copy, FIELD_LOGICAL_STATE, port, PORT_STATE_INIT);
    if (editor->pasts)
        set_past(editor->pasts, port,
                 like == NO_ID ? NO_ID : g_array_index(editor->renewed_pasts, PortId, like));
    return port;
}

static void plug(Editor *editor, const Edit *edit)
{
    const End *ends = edit->plug.ends;
    if (!is_ready(editor, &ends[0]) || !is_ready(editor, &ends[1]))
        return;
    PortId near = fit_end(editor, &ends[0], edit->plug.like[0]);
    PortId far = fit_end(editor, &ends[1], edit->plug.like[1]);
    topology_connect(editor->copy->topology, near, far);
    /* Another speed has another code. */
    for (size_t i = 0; i < 2 && edit->plug.speed &&
                       edit->plug.speed != snapshot_number(editor->copy, FIELD_SPEED, near);
         i++)
        snapshot_forget(editor->copy, FIELD_FEC, i ? far : near);
    snapshot_set_rate(editor->copy, near, edit->plug.width, edit->plug.speed);
}

static void make_edits(Editor *editor, EditKind first, EditKind end)
{
    static void (*const MAKE[EDIT_KINDS])(Editor *, const Edit *) = {set, renew, unplug, restore,
                                                                     plug};
    const GArray *edits = editor->edit_set->edits;
    for (EditKind kind = first; kind < end; kind++)
        FOR_EACH (Edit, edit, edits)
            if (edit->kind == kind)
                MAKE[kind](editor, edit);
}

static bool moves_cables(const GArray *edits)
{
    FOR_EACH (const Edit, edit, edits)
        if (edit->kind >= EDIT_UNPLUG)
            return true;
    return false;
}

static void move_cables(Editor *editor)
{
    g_autoptr(Topology) topology = topology_copy(editor->original->topology);
    g_autoptr(Snapshot) renewed = editor->renewed = editor->copy;
    g_autoptr(GArray) pasts = editor->renewed_pasts =
        editor->pasts ? g_array_copy(editor->pasts) : NULL;
    g_autofree NodeId *arrived = editor->arrived =
        g_new(NodeId, editor->edit_set->added_devices->len);
    for (unsigned i = 0; i < editor->edit_set->added_devices->len; i++)
        arrived[i] = NO_ID;
    editor->copy = snapshot_copy_onto(renewed, topology, NULL);
    make_edits(editor, EDIT_UNPLUG, EDIT_KINDS);
    while (pasts && editor->pasts->len < topology->port_count)
        set_past(editor->pasts, editor->pasts->len, NO_ID);
    g_free(editor->lid_taken);
}

Snapshot *edits_apply(const Snapshot *original, const EditSet *edit_set, GArray *pasts)
{
    Editor editor = {edit_set, original, .pasts = pasts,
                     .copy = snapshot_copy_onto(original, original->topology, edit_set->fields)};
    for (PortId port = 0; pasts && port < original->topology->port_count; port++)
        set_past(pasts, port, port);
    make_edits(&editor, EDIT_SET, EDIT_UNPLUG);
    if (moves_cables(edit_set->edits))
        move_cables(&editor);
    return editor.copy;
}
