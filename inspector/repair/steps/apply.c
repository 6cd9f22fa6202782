#include "inspector/checks/all.h"
#include "inspector/checks/drops.h"
#include "inspector/repair/steps/builder.h"
#include "inspector/repair/steps/steps.h"
#include "models/base/count.h"
#include "models/evidence/subnet.h"
#include "models/fabric/wire.h"
#include "models/routing/compute.h"
#include "models/routing/tables.h"

#include <math.h>

/* What a JobFabric, its Network and its Jobs read. */
static const bool NETWORK_FIELDS[FIELD_COUNT] = {[FIELD_WHOLE_FABRIC] = true,
                                                 [FIELD_ROUTING_ENGINES] = true,
                                                 [FIELD_ACTIVE_ROUTING] = true,
                                                 [FIELD_CONFIGURED_LMC] = true,
                                                 [FIELD_SWITCH_LID] = true,
                                                 [FIELD_FORWARDING_TABLE] = true,
                                                 [FIELD_SL_TO_VL] = true,
                                                 [FIELD_PORT_LID] = true,
                                                 [FIELD_WIDTH] = true,
                                                 [FIELD_SPEED] = true,
                                                 [FIELD_FEC] = true,
                                                 [FIELD_LOGICAL_STATE] = true,
                                                 [FIELD_MTU_BYTES] = true,
                                                 [FIELD_MANAGERS_LISTED] = true,
                                                 [FIELD_SM_STATE] = true,
                                                 [FIELD_CONFIGURED_SL_TO_VL] = true,
                                                 [FIELD_ADAPTIVE_ROUTING] = true,
                                                 [FIELD_HASH_SEED] = true,
                                                 [FIELD_PAUSE_STORMS] = true,
                                                 [FIELD_SESSION] = true,
                                                 [FIELD_FRAME_BYTES] = true,
                                                 [FIELD_IPV4] = true,
                                                 [FIELD_GID_INDEX] = true,
                                                 [FIELD_CONFIGURED_GID_INDEX] = true,
                                                 [FIELD_INVALID_LID] = true,
                                                 [FIELD_PKEYS] = true,
                                                 [FIELD_LINK_DOWNED] = true,
                                                 [FIELD_RAW_BER] = true};

static int compare_ranks(gconstpointer a, gconstpointer b)
{
    return (int)(*(Step *const *)a)->effect->rank - (int)(*(Step *const *)b)->effect->rank;
}

/* So that devices come back under the same indices and LIDs, whichever step was taken first. */
static GPtrArray *in_rank_order(const GPtrArray *steps)
{
    GPtrArray *sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)steps, NULL, NULL);
    g_ptr_array_sort(sorted, compare_ranks);
    return sorted;
}

/* The subnet manager's sweep. With the old tables gone, a JobFabric computes the engine's new ones.
 */
static void sweep(const Snapshot *before, Snapshot *after, bool reset, bool activate)
{
    const char *engine = routing_first_engine(snapshot_text(after, FIELD_ROUTING_ENGINES, 0));
    const char *active = snapshot_text(after, FIELD_ACTIVE_ROUTING, 0);
    bool fell_back = active && active != engine && g_strcmp0(engine, "ftree") == 0;
    if (reset ||
        (fell_back && tables_ftree_refusal(before, false) && !tables_ftree_refusal(after, false)))
        snapshot_set_text(after, FIELD_ACTIVE_ROUTING, 0, engine);
    for (PortId port = 0; port < after->topology->port_count && activate; port++)
        if (port_state_waits(snapshot_number(after, FIELD_LOGICAL_STATE, port)))
            snapshot_set_number(after, FIELD_LOGICAL_STATE, port, PORT_STATE_ACTIVE);
    for (NodeId node = 0; node < after->topology->node_count; node++)
        snapshot_forget(after, FIELD_FORWARDING_TABLE, node);
}

static Snapshot *repair_fabric(const Inspection *inspection, const GPtrArray *steps,
                               const bool *fields, GArray *pasts)
{
    const Finding *no_manager = inspection_finding(inspection, &CHECK_NO_SUBNET_MANAGER);
    bool was_unmanaged = no_manager && no_manager->items->len > 0;
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    EditSet edit_set = {edits, .fields = fields, .unmanaged = was_unmanaged};
    bool reset = false;
    FOR_EACH_POINTER (const Step, step, steps) {
        const StepEffect *effect = step->effect;
        g_array_append_vals(edits, effect->edits->data, effect->edits->len);
        edit_set.added_devices = effect->added_devices;
        edit_set.unmanaged &= !effect->starts_manager;
        reset |= effect->resets_routing;
    }
    const Snapshot *before = inspection->survey->snapshot;
    Snapshot *after = edits_apply(before, &edit_set, pasts);
    if (!edit_set.unmanaged && (reset || was_unmanaged || after->topology != before->topology))
        sweep(before, after, reset, was_unmanaged);
    return after;
}

Snapshot *steps_apply_to_network(const Inspection *inspection, const GPtrArray *steps)
{
    g_autoptr(GPtrArray) sorted = in_rank_order(steps);
    return repair_fabric(inspection, sorted, NETWORK_FIELDS, NULL);
}

static double restarts_counted(const Survey *survey, PortId port)
{
    if (port >= survey->topology->port_count)
        return 0;
    Drops own = drops_in_lifetime(survey, port);
    return own.count > 0
               ? fmin(own.count, fmax(drops_by_restarts(survey, port, drops_in_lifetime, own), 0))
               : 0;
}

/* A port that takes another's readings takes that link's own drops, and not those which the
 * restarts of another device caused. */
static void keep_restarts(const Survey *survey, Snapshot *after, const GArray *pasts)
{
    for (PortId port = 0; port < pasts->len; port++) {
        PortId like = g_array_index(pasts, PortId, port);
        if (like == port || like == NO_ID || !snapshot_known(after, FIELD_LINK_DOWNED, port) ||
            !snapshot_known(survey->snapshot, FIELD_LINK_DOWNED, like))
            continue;
        double drops = snapshot_real(survey->snapshot, FIELD_LINK_DOWNED, like) -
                       restarts_counted(survey, like);
        snapshot_set_number(after, FIELD_LINK_DOWNED, port,
                            count_from_real(drops + restarts_counted(survey, port)));
    }
}

static Snapshot *repair_design(Snapshot *design, const GPtrArray *steps)
{
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    EditSet edit_set = {.edits = edits};
    FOR_EACH_POINTER (const Step, step, steps) {
        const StepEffect *effect = step->effect;
        if (effect->design_edits) {
            g_array_append_vals(edits, effect->design_edits->data, effect->design_edits->len);
            edit_set.added_devices = effect->design_added_devices;
        }
    }
    return edits->len > 0 ? edits_apply(design, &edit_set, NULL) : snapshot_ref(design);
}

static GArray *strike_from(const GArray *schedule, const GPtrArray *steps)
{
    g_autoptr(GHashTable) struck = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (const Step, step, steps)
        g_hash_table_add(struck, (gpointer)step->effect->strikes);
    GArray *kept = g_array_sized_new(FALSE, FALSE, sizeof(Asset), schedule->len);
    g_hash_table_remove(struck, NULL);
    for (unsigned i = 0; i < schedule->len; i++) {
        Asset asset = g_array_index(schedule, Asset, i);
        for (unsigned number = g_hash_table_size(struck) > 0 ? asset.quantity : 0; number > 0;
             number--)
            asset.quantity -= g_hash_table_contains(struck, asset_lot_item(&asset, i, number));
        if (asset_count(&asset) > 0 && !g_hash_table_contains(struck, asset.serial))
            g_array_append_val(kept, asset);
    }
    return kept;
}

static Papers copy_papers(const Papers *papers, const GPtrArray *steps)
{
    Papers copy = *papers;
    copy.design = papers->design ? repair_design(papers->design, steps) : NULL;
    copy.pins = papers->pins ? g_array_ref(papers->pins) : NULL;
    copy.schedule = papers->schedule ? strike_from(papers->schedule, steps) : NULL;
    copy.site = site_copy(&papers->site);
    return copy;
}

/* No step mends the inside of a rack, so what its trays said stands. But IMEX's want of a tray that
 * is gone ends when that comes back. */
static GArray *probes_that_stand(const Survey *survey)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Probe));
    FOR_EACH (const Probe, probe,
              or_empty(evidence_has_racks(survey->evidence) ? survey->evidence->probes : NULL))
        if (probe_is_of_a_tray(probe) &&
            !(probe->kind == PROBE_IMEX && probe->imex.unready > 0 && !survey->rack_refusal))
            g_array_append_vals(kept, probe, 1);
    return kept;
}

/* The nccl-tests logs stay behind, since they measured the fabric as it was. */
Evidence *steps_apply(const Inspection *inspection, const GPtrArray *steps)
{
    const Evidence *before = inspection->survey->evidence;
    g_autoptr(GPtrArray) sorted = in_rank_order(steps);
    g_autoptr(GArray) pasts = g_array_new(FALSE, FALSE, sizeof(PortId));
    Evidence *after = g_memdup2(before, sizeof *before);
    after->latest = repair_fabric(inspection, sorted, NULL, pasts);
    after->history = history_recast(before->history, after->latest, (PortId *)pasts->data);
    keep_restarts(inspection->survey, after->latest, pasts);
    after->papers = copy_papers(&before->papers, sorted);
    after->measurements = measurements_new();
    after->probes = probes_that_stand(inspection->survey);
    after->notes = g_ptr_array_copy(before->notes, NULL, NULL);
    after->files = g_array_copy(before->files);
    after->tap = NULL;
    FOR_EACH_POINTER (const Step, step, sorted)
        if (step->effect->amend)
            step->effect->amend(step, after);
    return after;
}
