#include "models/fabric/devices.h"

#include "models/base/words.h"

#include <string.h>

/* Within a kind, from the oldest generation to the newest. */
static const DeviceModel MODELS[] = {
    /* Switch-IB 2 */
    {NODE_SWITCH, SPEED_EDR, 0xcf08, "MSB7800", 36, 1, 28, "MT_2630110032", "15.2008.3328", false},
    /* Quantum */
    {NODE_SWITCH, SPEED_HDR, 0xd2f0, "MQM8700", 40, 1, 16, "MT_0000000062", "27.2012.1010", false},
    /* Quantum-2 */
    {NODE_SWITCH, SPEED_NDR, 0xd2f2, "MQM9700", 64, 2, 7, "MT_0000000577", "31.2012.4036", false},
    /* Quantum-3 */
    {NODE_SWITCH, SPEED_XDR, 0xd2f4, "Q3400_RA", PLANAR_RADIX, 2, 5, "MT_0000001117",
     "35.2014.2084", false},
    /* Spectrum-4 under SONiC, whose hardware SKU and release stand for a PSID and firmware */
    {NODE_SWITCH, SPEED_NDR, 0xcf80, "SN5600", 128, 2, 7, "ACS-SN5600", "202411.12.1010", true},
    /* ConnectX-5 */
    {NODE_ADAPTER, SPEED_EDR, 0x1017, "MCX555A-ECAT", 1, 1, 28, "MT_0000000010", "16.35.3006",
     false},
    /* ConnectX-6 */
    {NODE_ADAPTER, SPEED_HDR, 0x101b, "MCX653105A-HDAT", 1, 1, 16, "MT_0000000223", "20.39.2048",
     false},
    /* ConnectX-7 */
    {NODE_ADAPTER, SPEED_NDR, 0x1021, "MCX75310AAS-NEAT", 1, 1, 7, "MT_0000000838", "28.39.2048",
     false},
    /* ConnectX-8 */
    {NODE_ADAPTER, SPEED_XDR, 0x1023, "C8180", 1, 1, 5, "MT_0000001167", "40.44.1036", false},
};

const DeviceModel *device_by_id(uint32_t device_id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(MODELS); i++)
        if (MODELS[i].device_id == device_id)
            return &MODELS[i];
    return NULL;
}

const DeviceModel *device_for(LinkProtocol protocol, NodeKind kind, Speed speed)
{
    kind = kind == NODE_SWITCH ? NODE_SWITCH : NODE_ADAPTER;
    bool ethernet_only = kind == NODE_SWITCH && protocol == PROTOCOL_ETHERNET;
    const DeviceModel *newest = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(MODELS); i++)
        if (MODELS[i].kind == kind && MODELS[i].ethernet_only == ethernet_only &&
            (!newest || MODELS[i].speed <= speed))
            newest = &MODELS[i];
    return newest;
}

const DeviceModel *device_for_speed(NodeKind kind, Speed speed)
{
    return device_for(PROTOCOL_INFINIBAND, kind, speed);
}

const char *device_sonic_port(unsigned port_number)
{
    return words_intern("Ethernet%u", LANES * (port_number - 1));
}

const char *device_sonic_alias(unsigned port_number)
{
    return words_intern("etp%u%c", (port_number + 1) / 2, port_number % 2 ? 'a' : 'b');
}

bool device_has_planes(const Node *node)
{
    const DeviceModel *model = device_by_id(node->device_id);
    return model && model->radix == PLANAR_RADIX && node->port_count >= PLANAR_RADIX;
}

/* A switch in split mode numbers both halves of every port. */
static unsigned halves(const Node *node, const DeviceModel *model)
{
    return node->port_count >= 2 * model->radix ? 2 : 1;
}

unsigned device_cage(const Node *node, unsigned port_number)
{
    const DeviceModel *model = device_by_id(node->device_id);
    if (!model || model->kind != NODE_SWITCH)
        return port_number;
    return (port_number - 1) / (model->ports_per_cage * halves(node, model)) + 1;
}

const char *device_panel_label(const Node *node, unsigned port_number)
{
    const DeviceModel *model = device_by_id(node->device_id);
    if (!model || model->ports_per_cage == 1 || model->ethernet_only ||
        port_number > model->radix * halves(node, model))
        return NULL;
    unsigned cage = device_cage(node, port_number);
    unsigned in_cage = (port_number - 1) / halves(node, model) % model->ports_per_cage + 1;
    if (model->speed == SPEED_XDR)
        return words_intern("sw%up%u", cage, in_cage);
    if (halves(node, model) == 2)
        return words_intern("1/%u/%u/%u", cage, in_cage, (port_number - 1) % 2 + 1);
    return words_intern("1/%u/%u", cage, in_cage);
}

const char *device_mlxlink_label(const Node *node, unsigned port_number)
{
    const DeviceModel *model = device_by_id(node->device_id);
    if (!model || port_number > model->radix * halves(node, model))
        return words_intern("%u", port_number);
    const char *label = words_intern("%u", device_cage(node, port_number));
    unsigned whole = (port_number - 1) / halves(node, model);
    if (model->ports_per_cage > 1)
        label = words_intern("%s/%u", label, whole % model->ports_per_cage + 1);
    return halves(node, model) == 2 && port_number % 2 == 0 ? words_intern("%s/2", label) : label;
}

const char *device_serial_batch(const char *serial)
{
    enum { RUNNING_DIGITS = 5, SHORTEST_BATCH = 4 };
    int length = (int)strlen(serial) - RUNNING_DIGITS;
    bool numbered =
        length >= SHORTEST_BATCH && strspn(serial + length, G_CSET_DIGITS) == RUNNING_DIGITS;
    return numbered ? words_intern("%.*s", length, serial) : NULL;
}

Speed device_best_speed(const Topology *topology, PortId port)
{
    PortId peer = topology->ports[port].peer;
    const DeviceModel *near = device_by_id(topology_owner(topology, port)->device_id);
    const DeviceModel *far =
        peer == NO_ID ? near : device_by_id(topology_owner(topology, peer)->device_id);
    return near && far ? MIN(near->speed, far->speed) : SPEED_UNKNOWN;
}
