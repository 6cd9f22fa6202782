#include "replay/designs/named_cables.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/designs/notation.h"
#include "replay/formats/ethernet/notation.h"

DesignEnd named_end(NodeKind kind, const char *device, const char *port)
{
    DesignEnd end = {.kind = kind, .name = words_keep(device), .port = ethernet_port_in_full(port)};
    if (kind != NODE_ADAPTER)
        return end;
    g_autofree char *host = g_strdelimit(g_strdup(device), " ", '-');
    end.name = words_intern("%s %s", host, port);
    end.number = 1;
    return end;
}

static const char *key_of(const DesignEnd *end)
{
    return name_parse(end->name, true).key;
}

static bool is_management_port(const DesignEnd *end)
{
    return end->kind == NODE_SWITCH && ethernet_port_is_management(end->port);
}

/* A switch that others' management ports lead to is the management network's. */
static void drop_management(Recording *recording, GArray *cables)
{
    g_autoptr(GHashTable) outside = g_hash_table_new(NULL, NULL);
    FOR_EACH (const DesignCable, cable, cables)
        for (unsigned side = 0; side < 2; side++)
            if (is_management_port(&cable->ends[side]) && !is_management_port(&cable->ends[!side]))
                g_hash_table_add(outside, (gpointer)key_of(&cable->ends[!side]));
    unsigned kept = 0;
    FOR_EACH (const DesignCable, cable, cables) {
        bool manages = false;
        for (unsigned side = 0; side < 2; side++)
            manages |= is_management_port(&cable->ends[side]) ||
                       (g_hash_table_size(outside) > 0 &&
                        g_hash_table_contains(outside, key_of(&cable->ends[side])));
        if (!manages)
            g_array_index(cables, DesignCable, kept++) = *cable;
    }
    recording_count(recording, "rows_of_other_networks", cables->len - kept);
    g_array_set_size(cables, kept);
}

bool named_cables_add(DesignBuilder *builder, GArray *cables, Panels *panels, GError **error)
{
    Topology *topology = builder->recording->snapshot->topology;
    topology->protocol = PROTOCOL_ETHERNET;
    drop_management(builder->recording, cables);
    panels_learn_topology(panels, topology, true);
    FOR_EACH (const DesignCable, cable, cables)
        for (const DesignEnd *end = cable->ends; end < cable->ends + 2; end++)
            if (!end->number)
                panels_learn(panels, key_of(end), (PanelPort){end->port, NULL, -1, 0});
    FOR_EACH (DesignCable, cable, cables) {
        for (DesignEnd *end = cable->ends; end < cable->ends + 2; end++) {
            if (!end->number)
                end->number = panels_place(panels, key_of(end), end->port).number;
            if (!end->number)
                return error_at(error, builder->path, cable->line,
                                "switch '%s' is past the limit of %d ports", end->name,
                                MAX_PORT_NUMBER);
        }
        if (!design_builder_add(builder, cable, error))
            return false;
    }
    return true;
}

bool named_cables_sort_and_add(DesignBuilder *builder, GArray *cables, Panels *panels,
                               GError **error)
{
    g_autoptr(GHashTable) switches = g_hash_table_new(NULL, NULL);
    FOR_EACH (const DesignCable, cable, cables)
        for (const DesignEnd *end = cable->ends; end < cable->ends + 2; end++)
            if (end->kind == NODE_SWITCH || ethernet_port_kind(end->port) == NODE_SWITCH ||
                (end->kind == NODE_UNKNOWN && notation_kind_in(end->name) == NODE_SWITCH))
                g_hash_table_add(switches, (gpointer)key_of(end));
    FOR_EACH (DesignCable, cable, cables)
        for (DesignEnd *end = cable->ends; end < cable->ends + 2; end++)
            *end =
                named_end(g_hash_table_contains(switches, key_of(end)) ? NODE_SWITCH : NODE_ADAPTER,
                          end->name, end->port);
    return named_cables_add(builder, cables, panels, error);
}
