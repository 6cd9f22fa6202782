/* Cables that are in each other's ports form rings and chains. None of a cycle's cables can go
 * home until another has left, so each cycle is one step. */
#include "inspector/repair/steps/builder.h"

#include "inspector/checks/due_rates.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

static void reach(WantedEnd *wanted_ends, GArray *ports, PortId port)
{
    if (port != NO_ID && !wanted_ends[port].reached) {
        wanted_ends[port].reached = true;
        g_array_append_val(ports, port);
    }
}

static GArray *ports_of_cycle(const StepBuilder *builder, WantedEnd *wanted_ends, PortId first)
{
    GArray *ports = g_array_new(FALSE, FALSE, sizeof(PortId));
    reach(wanted_ends, ports, first);
    FOR_EACH_VALUE (PortId, port, ports) {
        reach(wanted_ends, ports, builder->survey->topology->ports[port].peer);
        reach(wanted_ends, ports, builder_port(builder, wanted_ends[port].wanted));
    }
    return ports;
}

/* One end of a cable stays where it is, and the other goes to the port that this end should face.
 */
typedef struct {
    const char *from, *to, *facing;
    PortId moved; /* NO_ID where both ends' cables are taken, so that another is laid */
} Move;

static bool can_stay(const StepBuilder *builder, const WantedEnd *wanted_ends, PortId port)
{
    return port != NO_ID && builder->survey->topology->ports[port].peer != NO_ID &&
           !wanted_ends[port].cable_used;
}

/* A link that is slow only because it joins two generations runs as planned once it is moved. */
static void keep_faults(const Survey *survey, Edit *edit, PortId stays, PortId moved)
{
    edit->plug.like[0] = stays;
    edit->plug.like[1] = moved;
    if (snapshot_link_number(survey->snapshot, FIELD_WIDTH, stays) <
        rates_due(survey, FIELD_WIDTH, stays))
        edit->plug.width = 0;
    if (snapshot_link_number(survey->snapshot, FIELD_SPEED, stays) <
        rates_due(survey, FIELD_SPEED, stays))
        edit->plug.speed = SPEED_UNKNOWN;
}

/* Lays the cable that `port` should have. A faulty cable takes its faults with it. */
static void lay(const StepBuilder *builder, WantedEnd *wanted_ends, PortId port, GArray *edits,
                GArray *moves)
{
    const Topology *topology = builder->survey->topology;
    const Position *positions = builder->survey->layout->positions;
    End ends[] = {builder_end(builder, port), wanted_ends[port].wanted};
    PortId far = builder_port(builder, ends[1]);
    bool far_stays = can_stay(builder, wanted_ends, far) &&
                     (!can_stay(builder, wanted_ends, port) ||
                      positions[ends[1].node].tier > positions[ends[0].node].tier);
    PortId stays = far_stays ? far : port;
    Edit edit = builder_new_cable(builder, ends[far_stays], ends[!far_stays]);
    if (can_stay(builder, wanted_ends, stays)) {
        PortId moved = topology->ports[stays].peer;
        wanted_ends[stays].cable_used = wanted_ends[moved].cable_used = true;
        if (builder->faulty_ports[stays])
            keep_faults(builder->survey, &edit, stays, moved);
        Move move = {topology_port_label(topology, moved), builder_label(builder, ends[!far_stays]),
                     topology_port_label(topology, stays), moved};
        g_array_append_val(moves, move);
    } else {
        Move fresh = {NULL, builder_label(builder, ends[1]), builder_label(builder, ends[0]),
                      NO_ID};
        g_array_append_val(moves, fresh);
    }
    g_array_append_val(edits, edit);
    wanted_ends[port].wanted.number = wanted_ends[far == NO_ID ? port : far].wanted.number = 0;
}

/* NULL if every cable is a new one. */
static const Move *first_move(const GArray *moves)
{
    FOR_EACH (const Move, move, moves)
        if (move->moved != NO_ID)
            return move;
    return NULL;
}

static void describe(const StepBuilder *builder, Step *step, const GArray *moves, bool ring)
{
    const Move *first = first_move(moves);
    g_autoptr(GPtrArray) acts = g_ptr_array_new();
    g_autoptr(GPtrArray) laid = g_ptr_array_new();
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    FOR_EACH (const Move, move, moves) {
        sentences_add(move->from ? acts : laid, "from %s to %s",
                      move->from ? move->from : move->facing, move->to);
        step_add_task(step, move->facing, move->to);
        sentences_add(links, "%s on %s", move->to, move->facing);
    }
    const char *verify =
        tool_shows(builder->survey->topology,
                   topology_is_ethernet(builder->survey->topology) ? SHOWS_WIRING : SHOWS_LINKS,
                   words_list(links, links->len));
    builder_locate(builder, step, first->moved);
    step->from = first->from;
    step->to = first->to;
    if (ring && moves->len == 2 && acts->len == 2 && first[0].to == first[1].from &&
        first[0].from == first[1].to)
        step_describe(step, verify, "Swap the cables of %s and %s", first->from, first->to);
    else
        step_describe(step, verify, "Move the cable%s %s%s", acts->len > 1 ? "s" : "",
                      words_list(acts, acts->len),
                      laid->len ? words_intern(", and lay one %s", words_list(laid, laid->len))
                                : "");
}

static void resolve_cycle(StepBuilder *builder, WantedEnd *wanted_ends, FindingItem reported)
{
    g_autoptr(GArray) ports = ports_of_cycle(builder, wanted_ends, reported.item->places[0].id);
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(Move));
    unsigned cables = 0;
    FOR_EACH_VALUE (PortId, port, ports) {
        if (topology_starts_cable(builder->survey->topology, port)) {
            g_array_append_val(edits, ((Edit){EDIT_UNPLUG, .unplug = port}));
            cables++;
        }
        if (wanted_ends[port].wanted.number)
            lay(builder, wanted_ends, port, edits, moves);
    }
    if (!first_move(moves))
        return;
    bool ring = cables > 1 && ports->len == 2 * cables && edits->len == 2 * cables;
    Step *step = builder_step(builder, reported, ring ? "swap-cables" : "move-cable",
                              ring ? cables - 1 : edits->len - cables);
    g_array_append_vals(step->effect->edits, edits->data, edits->len);
    FOR_EACH_VALUE (PortId, port, ports)
        builder_close(builder, step, wanted_ends[port].reported);
    describe(builder, step, moves, ring);
}

void builder_resolve_cycles(StepBuilder *builder, const Finding *finding, WantedEnd *wanted_ends)
{
    FOR_EACH (const Item, item, finding->items) {
        const Place *place = item->places;
        if (place->layout == builder->survey->layout && !wanted_ends[place->id].reached &&
            wanted_ends[place->id].reported.item == item)
            resolve_cycle(builder, wanted_ends, wanted_ends[place->id].reported);
    }
}
