/* Which ports are the fabric's. Switches also have a management port, and hosts have front-end and
 * storage networks, which their outputs list alike. */
#include "replay/formats/ethernet/notation.h"
#include "replay/intake/ethernet/day.h"

typedef struct {
    Day *day;
    GHashTable *planned; /* the keys of the design's switches and adapters */
    GHashTable *inside;  /* the switches of the fabric */
    GHashTable *sighted; /* PortRecords at either end of any sighting */
} Survey;

static bool is_management(DevicePort end)
{
    return device_is_switch(end.device) && ethernet_port_is_management(end.port->name);
}

static bool is_of_management(const Sighting *sighting)
{
    return is_management(sighting->near) || is_management(sighting->far);
}

/* A switch that others' management ports lead to is the management network's. */
static void find_management_switches(const Survey *survey)
{
    FOR_EACH (const Sighting, sighting, survey->day->sightings) {
        if (is_management(sighting->near) == is_management(sighting->far))
            continue;
        Device *other =
            is_management(sighting->near) ? sighting->far.device : sighting->near.device;
        other->outside =
            device_is_switch(other) && !g_hash_table_contains(survey->planned, other->key);
    }
}

/* Where only hosts were collected, their fastest links are taken to be the fabric's. */
static void add_switches_by_speed(const Survey *survey)
{
    uint64_t fastest = 0;
    FOR_EACH (const Sighting, sighting, survey->day->sightings)
        fastest = MAX(fastest, sighting->near.port->mbps);
    FOR_EACH (const Sighting, sighting, survey->day->sightings)
        if (sighting->near.port->mbps == fastest && device_is_switch(sighting->far.device))
            g_hash_table_add(survey->inside, sighting->far.device);
}

/* The fabric's are those that were collected or are planned, and those that a collected one sees.
 */
static void find_switches(const Survey *survey)
{
    FOR_EACH_POINTER (Device, device, survey->day->devices)
        if (device_is_switch(device) && !device->outside &&
            (device->collected || g_hash_table_contains(survey->planned, device->key)))
            g_hash_table_add(survey->inside, device);
    FOR_EACH (const Sighting, sighting, survey->day->sightings)
        if (device_is_switch(sighting->near.device) && !sighting->near.device->outside &&
            device_is_switch(sighting->far.device) && !sighting->far.device->outside &&
            !is_of_management(sighting))
            g_hash_table_add(survey->inside, sighting->far.device);
    if (g_hash_table_size(survey->inside) == 0)
        add_switches_by_speed(survey);
}

static bool may_link(const Survey *survey, DevicePort end)
{
    return device_is_switch(end.device)
               ? g_hash_table_contains(survey->inside, end.device) && !is_management(end)
               : !end.port->is_infiniband;
}

static void add_linked_ports(const Survey *survey)
{
    Day *day = survey->day;
    unsigned kept = 0;
    FOR_EACH (const Sighting, sighting, day->sightings) {
        g_hash_table_add(survey->sighted, sighting->near.port);
        g_hash_table_add(survey->sighted, sighting->far.port);
        bool of_hosts =
            !device_is_switch(sighting->near.device) && !device_is_switch(sighting->far.device);
        if (!may_link(survey, sighting->near) || !may_link(survey, sighting->far) ||
            (of_hosts && g_hash_table_size(survey->inside) > 0))
            continue;
        g_hash_table_add(day->members, sighting->near.port);
        g_hash_table_add(day->members, sighting->far.port);
        g_array_index(day->sightings, Sighting, kept++) = *sighting;
    }
    g_array_set_size(day->sightings, kept);
}

static const char *board_of(const PortRecord *port)
{
    const Reading *board = readings_find(port->readings, FIELD_PSID);
    return board ? board->text : NULL;
}

/* The names and boards of the adapters that are linked to the fabric. */
static GHashTable *marks_of_members(const Day *day)
{
    GHashTable *marks = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (const Device, device, day->devices)
        FOR_EACH_POINTER (const PortRecord, port, device->record->ports)
            if (!device_is_switch(device) && g_hash_table_contains(day->members, port)) {
                g_hash_table_add(marks, (gpointer)port->name);
                g_hash_table_add(marks, (gpointer)port->alias);
                g_hash_table_add(marks, (gpointer)board_of(port));
            }
    g_hash_table_remove(marks, NULL);
    return marks;
}

static bool is_planned(const Survey *survey, DevicePort adapter)
{
    PortRecord by_interface = {.name = adapter.port->name};
    const char *names[] = {
        adapter_description(adapter),
        adapter.port->name ? adapter_description((DevicePort){adapter.device, &by_interface}) : ""};
    return g_hash_table_contains(survey->planned, name_parse(names[0], false).key) ||
           g_hash_table_contains(survey->planned, name_parse(names[1], false).key);
}

/* An adapter with no neighbour is the fabric's if it is planned, or is like those that are linked.
 */
static bool belongs_unlinked(const Survey *survey, GHashTable *marks, DevicePort end)
{
    const PortRecord *port = end.port;
    if (!may_link(survey, end))
        return false;
    if (device_is_switch(end.device))
        return port->name && !port->is_lane &&
               (port->lanes > 0 ||
                (ethernet_port_kind(port->name) == NODE_SWITCH && !strchr(port->name, '.')));
    if (g_hash_table_contains(survey->sighted, port))
        return false;
    if (is_planned(survey, end))
        return true;
    if (g_hash_table_size(marks) == 0)
        return g_strcmp0(port->name, "lo") != 0 &&
               (port->alias || g_hash_table_size(end.device->record->by_alias) == 0);
    return g_hash_table_contains(marks, port->name) || g_hash_table_contains(marks, port->alias) ||
           g_hash_table_contains(marks, board_of(port));
}

void day_find_members(Day *day, const Topology *design)
{
    g_autoptr(GHashTable) planned = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) inside = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) sighted = g_hash_table_new(NULL, NULL);
    for (NodeId node = 0; design && node < design->node_count; node++)
        if (design->nodes[node].name.key)
            g_hash_table_add(planned, (gpointer)design->nodes[node].name.key);
    Survey survey = {day, planned, inside, sighted};
    find_management_switches(&survey);
    find_switches(&survey);
    add_linked_ports(&survey);
    g_autoptr(GHashTable) marks = marks_of_members(day);
    FOR_EACH_POINTER (Device, device, day->devices) {
        device->outside = device_is_switch(device) && !g_hash_table_contains(inside, device);
        FOR_EACH_POINTER (PortRecord, port, device->record->ports) {
            if (!device->collected || g_hash_table_contains(day->members, port))
                continue;
            if (belongs_unlinked(&survey, marks, (DevicePort){device, port}))
                g_hash_table_add(day->members, port);
            else
                day->left_out += !port->is_lane;
        }
    }
}
