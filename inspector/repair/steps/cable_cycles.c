/* Cables that are in each other's ports form rings and chains. None of a cycle's cables can go
 * home until another has left, so each cycle is one step. */
#include "inspector/repair/steps/builder.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"

static void reach(WantedEnd *wishes, GArray *ports, PortId port)
{
    if (port != NO_ID && !wishes[port].reached) {
        wishes[port].reached = true;
        g_array_append_val(ports, port);
    }
}

static GArray *ports_of_cycle(const StepBuilder *builder, WantedEnd *wishes, PortId first)
{
    GArray *ports = g_array_new(FALSE, FALSE, sizeof(PortId));
    reach(wishes, ports, first);
    FOR_EACH_VALUE (PortId, port, ports) {
        reach(wishes, ports, builder->survey->topology->ports[port].peer);
        reach(wishes, ports, builder_port(builder, wishes[port].wanted));
    }
    return ports;
}

/* One end of a cable stays where it is, and the other goes to the port that this end should face.
 */
typedef struct {
    const char *from, *to, *facing;
    PortId moved;
} Move;

static bool can_stay(const StepBuilder *builder, const WantedEnd *wishes, PortId port)
{
    return port != NO_ID && builder->survey->topology->ports[port].peer != NO_ID &&
           !wishes[port].cable_used;
}

/* Lays the cable that `port` should have. A faulty cable takes its faults with it. */
static void lay(const StepBuilder *builder, WantedEnd *wishes, PortId port, GArray *edits,
                GArray *moves)
{
    const Topology *topology = builder->survey->topology;
    const Position *positions = builder->survey->layout->positions;
    End ends[] = {builder_end(builder, port), wishes[port].wanted};
    PortId far = builder_port(builder, ends[1]);
    bool far_stays = can_stay(builder, wishes, far) &&
                     (!can_stay(builder, wishes, port) ||
                      positions[ends[1].node].tier > positions[ends[0].node].tier);
    PortId stays = far_stays ? far : port;
    Edit edit = builder_new_cable(builder, ends[far_stays], ends[!far_stays]);
    if (can_stay(builder, wishes, stays)) {
        PortId moved = topology->ports[stays].peer;
        wishes[stays].cable_used = wishes[moved].cable_used = true;
        if (builder->faulty_ports[stays])
            edit = (Edit){EDIT_PLUG,
                          .plug = {.ends = {ends[far_stays], ends[!far_stays]}, {stays, moved}}};
        Move move = {topology_port_label(topology, moved), builder_label(builder, ends[!far_stays]),
                     topology_port_label(topology, stays), moved};
        g_array_append_val(moves, move);
    }
    g_array_append_val(edits, edit);
    wishes[port].wanted.number = wishes[far == NO_ID ? port : far].wanted.number = 0;
}

static void describe(const StepBuilder *builder, Step *step, const GArray *moves, bool ring)
{
    const Move *first = &g_array_index(moves, Move, 0);
    g_autoptr(GPtrArray) acts = g_ptr_array_new();
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    for (const Move *move = first; move < first + moves->len; move++) {
        g_ptr_array_add(acts, (gpointer)words_intern("from %s to %s", move->from, move->to));
        g_ptr_array_add(links, (gpointer)words_intern("%s on %s", move->to, move->facing));
    }
    const char *verify = words_intern("iblinkinfo shows %s", words_list(links, links->len));
    builder_locate(builder, step, first->moved);
    step->from = first->from;
    step->to = first->to;
    if (ring && moves->len == 2 && first[0].to == first[1].from && first[0].from == first[1].to)
        step_describe(step, verify, "Swap the cables of %s and %s", first->from, first->to);
    else
        step_describe(step, verify, "Move the cable%s %s", moves->len > 1 ? "s" : "",
                      words_list(acts, acts->len));
}

static void untangle(StepBuilder *builder, WantedEnd *wishes, FindingItem found)
{
    g_autoptr(GArray) ports = ports_of_cycle(builder, wishes, found.item->places[0].id);
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(Move));
    unsigned cables = 0;
    FOR_EACH_VALUE (PortId, port, ports) {
        Edit edit = {EDIT_UNPLUG, .unplug = port};
        if (topology_starts_cable(builder->survey->topology, edit.unplug)) {
            g_array_append_val(edits, edit);
            cables++;
        }
        if (wishes[edit.unplug].wanted.number)
            lay(builder, wishes, edit.unplug, edits, moves);
    }
    if (moves->len == 0)
        return;
    bool ring = cables > 1 && ports->len == 2 * cables && edits->len == 2 * cables;
    Step *step = builder_step(builder, found, ring ? "swap-cables" : "move-cable",
                              ring ? cables - 1 : edits->len - cables);
    g_array_append_vals(step->effect->edits, edits->data, edits->len);
    FOR_EACH_VALUE (PortId, each, ports)
        builder_close(builder, step, wishes[each].found);
    step->moves_data = true;
    describe(builder, step, moves, ring);
}

void builder_resolve_cycles(StepBuilder *builder, const Finding *finding, WantedEnd *wishes)
{
    FOR_EACH (const Item, item, finding->items) {
        const Place *place = item->places;
        if (place->layout == builder->survey->layout && !wishes[place->id].reached &&
            wishes[place->id].found.item == item)
            untangle(builder, wishes, wishes[place->id].found);
    }
}
