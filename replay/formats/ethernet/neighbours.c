#include "replay/formats/ethernet/neighbours.h"

#include "models/base/words.h"

static const char *kept(const char *text)
{
    return text && *text ? words_keep(text) : NULL;
}

Neighbour *neighbour_add(Recording *recording, DeviceRecord *record, NeighbourTexts texts)
{
    if (!kept(texts.local_port))
        return NULL;
    uint64_t port_mac = mac_parse(texts.port_id);
    Neighbour neighbour = {.name = kept(texts.name),
                           .mac = mac_parse(texts.chassis_id),
                           .port = port_mac ? NULL : ethernet_port_in_full(kept(texts.port_id)),
                           .port_mac = port_mac,
                           .port_description = kept(texts.port_description),
                           .pfc_priorities = -1};
    GArray *neighbours =
        record_port(record, ethernet_port_in_full(texts.local_port), NULL)->neighbours;
    g_array_append_val(neighbours, neighbour);
    recording_count(recording, "neighbours", 1);
    return &g_array_index(neighbours, Neighbour, neighbours->len - 1);
}
