/* The cables that SONiC's configurations expect, in DEVICE_NEIGHBOR. */
#include "replay/designs/designs.h"

#include "replay/designs/named_cables.h"
#include "replay/formats/ethernet/notation.h"

bool design_configurations_read(const GPtrArray *records, const char *path, Recording *recording,
                                GError **error)
{
    g_autoptr(GArray) cables = g_array_new(FALSE, FALSE, sizeof(DesignCable));
    g_autoptr(Panels) panels = panels_new();
    FOR_EACH_POINTER (const DeviceRecord, record, records) {
        if (!record->name || record->plan->len == 0)
            continue;
        FOR_EACH_POINTER (const PortRecord, port, record->ports)
            panels_learn(panels, name_parse(record->name, true).key,
                         (PanelPort){port->name, port->alias, port->index, 0});
        FOR_EACH (const PlannedCable, planned, record->plan) {
            const PortRecord *port = g_hash_table_lookup(record->by_name, planned->port);
            LaneRate rate =
                ethernet_lane_rate(port ? port->configured_mbps : 0, port ? port->lanes : 0);
            DesignCable cable = {
                .ends = {{NODE_SWITCH, record->name, .port = planned->port},
                         {planned->far_kind, planned->far_device, .port = planned->far_port}},
                .width = rate.width,
                .speed = rate.speed};
            g_array_append_val(cables, cable);
        }
    }
    g_auto(DesignBuilder) builder = design_builder_new(recording, path);
    return named_cables_sort_and_add(&builder, cables, panels, error);
}
