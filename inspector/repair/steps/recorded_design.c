/* Where the design is only a recording, breaks in the pattern were found in the recording. Their
 * steps repair that, and are carried over to the fabric here. */
#include "inspector/repair/steps/builder.h"

#include "inspector/survey/listed_adapters.h"

/* The recording may know no name for an adapter that it lacks. If the host lists just one as down,
 * that is it; otherwise NO_ID. */
static NodeId only_listed_adapter(const Topology *topology, const Node *lacking)
{
    NodeId only = NO_ID;
    unsigned count = 0;
    for (NodeId node = 0; lacking->kind == NODE_ADAPTER && node < topology->node_count; node++)
        if (topology->nodes[node].name.host == lacking->name.host &&
            is_listed_adapter(topology, node)) {
            only = node;
            count++;
        }
    return count == 1 ? only : NO_ID;
}

/* `counterparts` has the device added to the fabric for each added to the recording, or 0. */
static NodeId in_fabric(StepBuilder *builder, NodeId node, NodeId *counterparts)
{
    NodeId recorded = builder->pattern->survey->topology->node_count;
    if (node < recorded)
        return builder_planned_node(builder, node);
    const AddedDevice *added =
        &g_array_index(builder->pattern->added_devices, AddedDevice, node - recorded);
    NodeId listed = only_listed_adapter(builder->survey->topology, &added->node);
    if (listed != NO_ID)
        return listed;
    if (!counterparts[node - recorded])
        counterparts[node - recorded] = builder_add_device(builder, *added);
    return counterparts[node - recorded];
}

void builder_apply_to_fabric(StepBuilder *builder, Step *step)
{
    StepEffect *effect = step->effect;
    effect->design_edits = effect->edits;
    effect->design_added_devices = effect->added_devices;
    effect->edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    effect->added_devices = g_array_ref(builder->added_devices);
    g_autofree NodeId *counterparts = g_new0(NodeId, effect->design_added_devices->len + 1);
    FOR_EACH_VALUE (Edit, edit, effect->design_edits) {
        if (edit.kind == EDIT_UNPLUG) {
            edit.unplug = match_port(builder->survey->comparison->match, edit.unplug);
        } else if (edit.kind == EDIT_RESTORE) {
            edit.restore = in_fabric(builder, edit.restore, counterparts);
        } else {
            for (End *end = edit.plug.ends; end < edit.plug.ends + 2; end++)
                end->node = in_fabric(builder, end->node, counterparts);
            edit = builder_new_cable(builder, edit.plug.ends[0], edit.plug.ends[1]);
            edit.plug.width = edit.plug.speed = 0; /* a recording's rates are no plan */
        }
        if (edit.kind != EDIT_UNPLUG || edit.unplug != NO_ID)
            g_array_append_val(effect->edits, edit);
    }
}
