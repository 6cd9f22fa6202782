#include "replay/intake/ethernet/day.h"

#include "models/base/words.h"
#include "replay/formats/ethernet/notation.h"
#include "replay/intake/ethernet/naming.h"
#include "replay/io/scan.h"

typedef struct {
    Day *day;
    GHashTable *by_key;       /* the first device of each name */
    GHashTable *by_mac;       /* of a chassis */
    GHashTable *by_interface; /* a host interface's MAC to a DevicePort */
} Index;

static void device_free(gpointer device)
{
    record_unref(((Device *)device)->record);
    g_free(device);
}

void day_free(Day *day)
{
    g_ptr_array_unref(day->devices);
    g_array_unref(day->sightings);
    g_hash_table_unref(day->members);
    g_free(day);
}

static bool differ_in_domain(const char *a, const char *b)
{
    NodeName one = name_parse(a, true);
    NodeName other = name_parse(b, true);
    return names_differ_in_domain(&one, &other);
}

/* Virtual switches share one address, so an address decides only among devices of one name, or for
 * one that has none. */
static Device *find_device(const Index *index, const char *name, uint64_t mac, bool own)
{
    Device *addressed = g_hash_table_lookup(index->by_mac, GSIZE_TO_POINTER(mac));
    if (!name)
        return addressed;
    NodeName parsed = name_parse(name, true);
    if (addressed && addressed->key == parsed.key)
        return addressed;
    Device *named = g_hash_table_lookup(index->by_key, parsed.exact);
    named = named ? named : g_hash_table_lookup(index->by_key, parsed.key);
    if (!named || (named->record->name != name && differ_in_domain(named->record->name, name)))
        return !own && addressed && addressed->collected && !named ? addressed : NULL;
    return own && mac && named->record->mac && named->record->mac != mac ? NULL : named;
}

static Device *device_for_name(const Index *index, const char *name, uint64_t mac, bool own)
{
    Device *device = find_device(index, name, mac, own);
    if (!device) {
        NodeName parsed = name_parse(name ? name : mac_text(mac).text, true);
        device = g_new(Device, 1);
        *device = (Device){record_new(NODE_UNKNOWN, TELLS_LITTLE), parsed.key, own, false};
        device->record->name = name;
        g_ptr_array_add(index->day->devices, device);
        if (name && !g_hash_table_contains(index->by_key, parsed.key))
            g_hash_table_insert(index->by_key, (gpointer)parsed.key, device);
        if (name && !g_hash_table_contains(index->by_key, parsed.exact))
            g_hash_table_insert(index->by_key, (gpointer)parsed.exact, device);
    }
    device->record->mac = device->record->mac ? device->record->mac : mac;
    if (mac && !g_hash_table_contains(index->by_mac, GSIZE_TO_POINTER(mac)))
        g_hash_table_insert(index->by_mac, GSIZE_TO_POINTER(mac), device);
    return device;
}

/* Outputs that give both of a port's names come first, so that those with either one meet. */
static void join_records(const Index *index, DeviceRecord *const *records, unsigned count)
{
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++) {
        Device *device = device_for_name(index, records[i]->name, records[i]->mac, true);
        g_ptr_array_add(owners, device);
        FOR_EACH_POINTER (const PortRecord, port, records[i]->ports)
            if (port->name && port->alias)
                record_port(device->record, port->name, port->alias);
        index->day->taken = MAX(index->day->taken, records[i]->taken);
    }
    FOR_EACH_POINTER (Device, device, owners)
        record_join(device->record, records[device_index]);
}

static int compare_ports(gconstpointer a, gconstpointer b)
{
    const PortRecord *one = *(PortRecord *const *)a;
    const PortRecord *other = *(PortRecord *const *)b;
    return words_compare(one->name ? one->name : one->alias,
                         other->name ? other->name : other->alias);
}

static bool shares_cage(const char *name, const char *other)
{
    return strncmp(name, other, strcspn(name, "/") + 1) == 0;
}

/* Ethernet6/2 is the second lane of Ethernet6/1, unless another output knows it as a port. */
static void fold_lanes(DeviceRecord *record)
{
    PortRecord *owner = NULL;
    FOR_EACH_POINTER (PortRecord, port, record->ports) {
        if (!port->is_lane || !owner || !shares_cage(owner->name, port->name)) {
            port->is_lane = false;
            owner = port->name ? port : NULL;
            continue;
        }
        owner->media_lanes = MAX(owner->media_lanes, 1U);
        FOR_EACH (const Reading, reading, port->readings)
            if (FIELDS[reading->field].scope == SCOPE_LANE)
                readings_real(owner->readings, reading->field, owner->media_lanes, reading->real);
        owner->media_lanes++;
    }
}

static void settle_device(const Index *index, Device *device)
{
    DeviceRecord *record = device->record;
    g_ptr_array_sort(record->ports, compare_ports);
    fold_lanes(record);
    FOR_EACH_POINTER (const PortRecord, port, record->ports)
        if (record->kind == NODE_UNKNOWN && ethernet_port_kind(port->name) == NODE_SWITCH)
            record->kind = NODE_SWITCH;
    record->kind = record->kind == NODE_UNKNOWN ? NODE_ADAPTER : record->kind;
    FOR_EACH_POINTER (PortRecord, port, record->ports)
        if (port->mac && !device_is_switch(device))
            g_hash_table_insert(index->by_interface, GSIZE_TO_POINTER(port->mac),
                                g_memdup2(&(DevicePort){device, port}, sizeof(DevicePort)));
}

/* A device that sends an address or an index for its port often has the name in the description. */
static const char *far_port_name(const Neighbour *neighbour)
{
    if (neighbour->port && !g_ascii_isdigit(*neighbour->port))
        return neighbour->port;
    if (ethernet_port_kind(neighbour->port) == NODE_SWITCH)
        return neighbour->port;
    const char *described =
        scan_group(neighbour->port_description, "(?:^| as )([A-Za-z][\\w./-]*\\d[a-z]?)$");
    return ethernet_port_kind(described) != NODE_UNKNOWN ? described
           : neighbour->port                             ? neighbour->port
                                                         : NULL;
}

/* Its `port` is NULL if the neighbour cannot be traced. */
static DevicePort trace(const Index *index, const Neighbour *neighbour)
{
    const DevicePort *interface =
        g_hash_table_lookup(index->by_interface, GSIZE_TO_POINTER(neighbour->port_mac));
    if (interface)
        return *interface;
    const char *name = name_is_factory_host(neighbour->name) ? NULL : neighbour->name;
    const char *port_name = far_port_name(neighbour);
    if ((!name && !neighbour->mac) || (!port_name && !neighbour->port_mac))
        return (DevicePort){0};
    Device *device = device_for_name(index, name, neighbour->mac, false);
    if (!device->collected && !device_is_switch(device))
        device->record->kind = ethernet_port_kind(port_name) == NODE_SWITCH ||
                                       (port_name && g_ascii_isdigit(*port_name))
                                   ? NODE_SWITCH
                                   : NODE_ADAPTER;
    if (!port_name && (device->collected || device_is_switch(device)))
        return (DevicePort){0};
    PortRecord *port = g_hash_table_lookup(device->record->by_alias, port_name);
    if (!port)
        port = record_port(device->record,
                           port_name ? port_name : mac_text(neighbour->port_mac).text, NULL);
    port->mac = port->mac ? port->mac : neighbour->port_mac;
    if (neighbour->pfc_priorities >= 0)
        readings_number(port->readings, FIELD_PFC_PRIORITIES, (unsigned)neighbour->pfc_priorities);
    return (DevicePort){device, port};
}

Day *day_new(DeviceRecord *const *records, unsigned count)
{
    Day *day = g_new(Day, 1);
    *day = (Day){.path = records[0]->path,
                 .devices = g_ptr_array_new_with_free_func(device_free),
                 .sightings = g_array_new(FALSE, FALSE, sizeof(Sighting)),
                 .members = g_hash_table_new(NULL, NULL)};
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_mac = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_interface = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Index index = {day, by_key, by_mac, by_interface};
    join_records(&index, records, count);
    FOR_EACH_POINTER (Device, device, day->devices)
        settle_device(&index, device);
    FOR_EACH_POINTER (Device, device, day->devices)
        FOR_EACH_POINTER (PortRecord, port, device->record->ports)
            FOR_EACH (const Neighbour, neighbour, port->neighbours) {
                Sighting sighting = {{device, port}, trace(&index, neighbour)};
                day->untraced += !sighting.far.port;
                if (sighting.far.port)
                    g_array_append_val(day->sightings, sighting);
            }
    return day;
}

void day_teach_panels(const Day *day, Panels *panels)
{
    FOR_EACH_POINTER (const Device, device, day->devices)
        FOR_EACH_POINTER (const PortRecord, port, device->record->ports)
            if (device_is_switch(device) && g_hash_table_contains(day->members, port))
                panels_learn(panels, device->key,
                             (PanelPort){port->name, port->alias, port->index, 0});
}

const char *adapter_description(DevicePort adapter)
{
    if (!adapter.device->record->name)
        return words_keep("");
    g_autofree char *host = g_strdelimit(g_strdup(adapter.device->record->name), " ", '-');
    return words_intern("%s %s", host,
                        adapter.port->alias ? adapter.port->alias : adapter.port->name);
}
