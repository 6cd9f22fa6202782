/* Devices, hosts, ports, links, modules and lanes. */
#include "inspector/sql/tables.h"

#include "inspector/sql/readings.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/labels.h"
#include "models/link/optics.h"
#include "replay/io/scan.h"

static const char *const KINDS[] = {"adapter", "switch", "router", NULL};
static const char *const TIERS[] = {"host", "leaf", "spine", "core", NULL};
static const char *const LINK_TIERS[] = {"host", "uplink", NULL};

enum { TOP_TIER = 3 };

static uint64_t port_of_lane(const Facts *facts G_GNUC_UNUSED, uint64_t lane)
{
    return lane / LANES;
}

static uint64_t node_of_port(const Facts *facts, uint64_t port)
{
    return facts->survey->topology->ports[port].node;
}

static uint64_t node_of_lane(const Facts *facts, uint64_t lane)
{
    return node_of_port(facts, lane / LANES);
}

static uint64_t far_port(const Facts *facts, uint64_t port)
{
    PortId peer = facts->survey->topology->ports[port].peer;
    return peer == NO_ID ? SQL_NO_ROW : peer;
}

static uint64_t far_node(const Facts *facts, uint64_t port)
{
    NodeId node = topology_neighbour(facts->survey->topology, port);
    return node == NO_ID ? SQL_NO_ROW : node;
}

/* Where a device is. */

enum { KIND, TIER, UNIT, RAIL, DEVICE, DEVICE_ID, HOST };

static const SqlColumn POSITION[] = {
    [KIND] = {"kind", SQL_TEXT, .help = "The kind of device", .words = KINDS},
    [TIER] = {"tier", SQL_TEXT, .help = "The device's tier, which also compares as 0 to 3",
              .words = TIERS, .ranked = true},
    [UNIT] = {"unit", SQL_WHOLE, .help = "The scalable unit of a leaf or a GPU host, from 1"},
    [RAIL] = {"rail", SQL_WHOLE, .help = "The rail of an adapter or a leaf, from 0"},
    [DEVICE] = {"device", SQL_TEXT, .help = "The device's name", .key = true},
    [DEVICE_ID] = {"device_id", SQL_WHOLE,
                   .help = "A number for the device, to join by where names repeat", .key = true},
    [HOST] = {"host", SQL_TEXT, .help = "The name of an adapter's host", .key = true},
    {0}};

static SqlValue read_position(Facts *facts, const SqlColumn *column, uint64_t node)
{
    const Survey *survey = facts->survey;
    const Position *position = &survey->layout->positions[node];
    NodeKind kind = survey->topology->nodes[node].kind;
    /* Without a walk of the fabric, a device may have a place that nothing shows. */
    bool placed = survey->census.links > 0;
    switch (column->which) {
    case KIND:
        return sql_text(kind >= NODE_ADAPTER && kind <= NODE_ROUTER ? KINDS[kind - NODE_ADAPTER]
                                                                    : NULL);
    case TIER:
        return sql_text(kind == NODE_ADAPTER || (placed && position->tier > 0)
                            ? TIERS[MIN(position->tier, TOP_TIER)]
                            : NULL);
    case UNIT:
        return position->unit ? sql_whole(position->unit) : sql_null(placed);
    case RAIL:
        return position->rail != NO_RAIL ? sql_whole(position->rail) : sql_null(placed);
    case DEVICE:
        return sql_text(topology_node_label(survey->topology, node));
    case DEVICE_ID:
        return sql_whole((int64_t)node);
    default:
        return position->host != NO_ID ? sql_text(survey->layout->hosts[position->host].name)
                                       : sql_null(kind == NODE_SWITCH);
    }
}

/* Devices. */

enum { GUID, GENERATION, LINKS_UP, REBOOTS };

static const SqlColumn DEVICE_FACTS[] = {
    [GUID] = {"guid", SQL_TEXT, .help = "The node GUID, as 0x and 16 digits", .key = true},
    [GENERATION] = {"generation", SQL_TEXT, .help = "The best speed of its chip, by its device id",
                    .ranked = true},
    [LINKS_UP] = {"links_up", SQL_WHOLE, .help = "The device's ports that have a link"},
    [REBOOTS] = {"reboots", SQL_WHOLE,
                 .help = "A switch's restarts that the last 30 days of snapshots show"},
    {0}};

static SqlValue count_links(const Survey *survey, NodeId node)
{
    int64_t count = 0;
    FOR_EACH_PORT (port, survey->topology, node)
        count += survey_port_is_in_use(survey, port);
    return survey->census.links > 0 ? sql_whole(count) : sql_null(false);
}

static SqlValue count_reboots(Facts *facts, NodeId node)
{
    const Node *device = &facts->survey->topology->nodes[node];
    if (device->kind != NODE_SWITCH || !device->guid || !facts_show_past(facts) ||
        !snapshot_known(facts->survey->snapshot, FIELD_UPTIME_S, node))
        return sql_null(device->kind == NODE_ADAPTER);
    int64_t count = 0;
    const GArray *incidents = facts_incidents(facts);
    FOR_EACH (const Incident, incident, incidents)
        count += incident->kind == INCIDENT_REBOOT && incident->guid == device->guid;
    return sql_whole(count);
}

static SqlValue read_device(Facts *facts, const SqlColumn *column, uint64_t node)
{
    const Node *device = &facts->survey->topology->nodes[node];
    const DeviceModel *model = device_by_id(device->device_id);
    switch (column->which) {
    case GUID:
        return sql_guid(device->guid);
    case GENERATION:
        return sql_text(model ? speed_name(model->speed) : NULL);
    case LINKS_UP:
        return count_links(facts->survey, node);
    default:
        return count_reboots(facts, node);
    }
}

static void add_device(GArray *columns, SqlVia *via)
{
    unsigned first = columns->len;
    sql_add_columns(columns, DEVICE_FACTS, read_device, via);
    g_array_index(columns, SqlColumn, first + GENERATION).words =
        sql_reading_column(FIELD_SPEED).words;
    sql_add_readings(columns, SCOPE_NODE, via);
}

static void add_hidden_device(GArray *columns, SqlVia *via)
{
    unsigned first = columns->len;
    add_device(columns, via);
    sql_hide_columns(columns, first, "");
}

static void define_devices(GArray *columns)
{
    SqlColumn name = POSITION[DEVICE];
    name.name = "name";
    name.which = DEVICE;
    name.read = read_position;
    g_array_append_val(columns, name);
    sql_add_columns(columns, POSITION, read_position, NULL);
    g_array_index(columns, SqlColumn, 1 + DEVICE).hidden = true;
    add_device(columns, NULL);
}

static void list_devices(Facts *facts, GArray *rows)
{
    const Topology *topology = facts->survey->topology;
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind != NODE_AGGREGATION)
            sql_add_row(rows, node);
}

const SqlTable TABLE_DEVICES = {"devices",
                                "device",
                                "Each switch, adapter and router",
                                ROWS_DEVICES,
                                .define = define_devices,
                                .list = list_devices};

/* Hosts. */

enum {
    HOST_NAME,
    HOST_KIND,
    HOST_TIER,
    HOST_UNIT,
    HOST_RAIL,
    HOST_ADAPTERS,
    HOST_RAILS,
    HOST_GPUS
};

static const char *const HOST_KINDS[] = {"compute", "storage", "management", "other", NULL};

static const SqlColumn HOST_FACTS[] = {
    [HOST_NAME] = {"name", SQL_TEXT, .help = "The host's name", .key = true},
    [HOST_KIND] = {"kind", SQL_TEXT, .help = "Its role, as declared or inferred",
                   .words = HOST_KINDS},
    [HOST_TIER] = {"tier", SQL_TEXT, .help = "Always host, as for its adapters", .words = TIERS,
                   .ranked = true},
    [HOST_UNIT] = {"unit", SQL_WHOLE, .help = "Its scalable unit, from 1"},
    [HOST_RAIL] = {"rail", SQL_WHOLE, .help = "Always NULL, since a host is on every rail",
                   .hidden = true},
    [HOST_ADAPTERS] = {"adapters", SQL_WHOLE, .help = "Its adapters that were seen"},
    [HOST_RAILS] = {"rails", SQL_WHOLE, .help = "The rails on which it has a link"},
    [HOST_GPUS] = {"gpus", SQL_WHOLE, .help = "Its GPUs, as the site file declares them"},
    {0}};

static SqlValue read_host(Facts *facts, const SqlColumn *column, uint64_t index)
{
    const Layout *layout = facts->survey->layout;
    const Host *host = &layout->hosts[index];
    const GArray *declarations = facts->survey->evidence->papers.site.hosts;
    int64_t rails = 0;
    switch (column->which) {
    case HOST_NAME:
        return sql_text(host->name);
    case HOST_KIND:
        return sql_text(
            host->compute ? HOST_KINDS[HOST_COMPUTE]
            : host->declared && host->declaration
                ? HOST_KINDS[g_array_index(declarations, HostDeclaration, host->declaration - 1)
                                 .role]
                : "other");
    case HOST_TIER:
        return sql_text(TIERS[0]);
    case HOST_UNIT:
        return host->unit ? sql_whole(host->unit) : sql_null(!host->compute);
    case HOST_RAIL:
        return sql_null(true);
    case HOST_ADAPTERS:
        return sql_whole(host->adapter_count);
    case HOST_RAILS:
        for (unsigned rail = 0; rail < layout->rails; rail++)
            rails += layout_adapter_port(layout, host->adapters[rail]) != NO_ID;
        return host->compute ? sql_whole(rails) : sql_null(true);
    default:
        return host->gpus ? sql_whole(host->gpus) : sql_null(!host->compute);
    }
}

static void define_hosts(GArray *columns)
{
    sql_add_columns(columns, HOST_FACTS, read_host, NULL);
}

static void list_hosts(Facts *facts, GArray *rows)
{
    for (uint32_t host = 0; host < facts->survey->layout->host_count; host++)
        sql_add_row(rows, host);
}

const SqlTable TABLE_HOSTS = {"hosts",
                              "host",
                              "Each host that its adapters name",
                              ROWS_HOSTS,
                              .define = define_hosts,
                              .list = list_hosts};

/* Ports. */

enum { PORT, PORT_ID, CAGE, STATE, LINK_TIER, PEER, PEER_ID, MODULE_AGE };

static const char *const STATES[] = {"down", "up", NULL};

static const SqlColumn PORT_FACTS[] = {
    [PORT] = {"port", SQL_WHOLE, .help = "The port's number"},
    [PORT_ID] = {"port_id", SQL_WHOLE,
                 .help = "A number for the port in the whole fabric, to join by", .key = true},
    [CAGE] = {"cage", SQL_WHOLE, .help = "The cage that holds its module"},
    [STATE] = {"state", SQL_TEXT, .help = "The physical state", .words = STATES},
    [LINK_TIER] = {"link_tier", SQL_TEXT,
                   .help = "Whether its link is a host's, or joins two switches",
                   .words = LINK_TIERS},
    [PEER] = {"peer", SQL_TEXT, .help = "The name of the port at the far end", .key = true},
    [PEER_ID] = {"peer_id", SQL_WHOLE, .help = "Its port_id", .key = true},
    [MODULE_AGE] = {"module_age_days", SQL_WHOLE,
                    .help =
                        "Days from module_date to the evidence, unless that date is impossible"},
    {0}};

static SqlValue read_link_tier(const Topology *topology, PortId port)
{
    PortId peer = topology->ports[port].peer;
    NodeKind near = topology_owner(topology, port)->kind;
    NodeKind far = peer == NO_ID ? NODE_UNKNOWN : topology_owner(topology, peer)->kind;
    if (near == NODE_ADAPTER || far == NODE_ADAPTER)
        return sql_text(LINK_TIERS[0]);
    return near && far ? sql_text(LINK_TIERS[1])
                       : sql_null(topology->ports[port].state == LINK_DOWN);
}

/* Real 800G cables have been seen with date codes of 2009. No module is older than its generation.
 */
static SqlValue read_module_age(Facts *facts, PortId port)
{
    static const int NOT_BEFORE[SPEED_COUNT] = {[SPEED_UNKNOWN] = 2012,
                                                [SPEED_EDR] = 2012,
                                                [SPEED_HDR] = 2015,
                                                [SPEED_NDR] = 2019,
                                                [SPEED_XDR] = 2022};
    const Snapshot *snapshot = facts->survey->snapshot;
    SqlColumn column = sql_reading_column(FIELD_MODULE_DATE);
    SqlValue date = sql_read(facts, &column, port);
    if (sql_is_null(date))
        return date;
    /* A module with no link of its own is taken to be of its device's generation, or else of EDR or
     * later. */
    Speed speed = snapshot_link_number(snapshot, FIELD_SPEED, port);
    speed = speed ? speed : device_best_speed(snapshot->topology, port);
    SqlValue days = facts_days_since(facts, parse_moment(date.text));
    bool possible = !sql_is_null(days) && days.real >= 0 && speed < SPEED_COUNT &&
                    g_ascii_strtoll(date.text, NULL, 10) >= NOT_BEFORE[speed];
    return possible ? sql_whole((int64_t)days.real) : sql_null(false);
}

/* Some files do not give a switch's model. Its ports and their speed then tell it. */
static unsigned cage_of(const Snapshot *snapshot, PortId port)
{
    Node owner = *topology_owner(snapshot->topology, port);
    if (!owner.device_id && owner.kind == NODE_SWITCH) {
        Speed speed = SPEED_UNKNOWN;
        FOR_EACH_PORT (other, snapshot->topology, snapshot->topology->ports[port].node)
            speed = MAX(speed, snapshot_link_number(snapshot, FIELD_SPEED, other));
        const DeviceModel *model = device_for_speed(NODE_SWITCH, MIN(speed, SPEED_XDR));
        owner.device_id = owner.port_count - model->radix <= 1 ? model->device_id : 0;
    }
    return device_cage(&owner, snapshot->topology->ports[port].number);
}

static SqlValue read_port(Facts *facts, const SqlColumn *column, uint64_t id)
{
    const Topology *topology = facts->survey->topology;
    const Port *port = &topology->ports[id];
    switch (column->which) {
    case PORT:
        return sql_whole(port->number);
    case PORT_ID:
        return sql_whole((int64_t)id);
    case CAGE:
        return sql_whole(cage_of(facts->survey->snapshot, id));
    case STATE:
        return sql_text(port->state == LINK_UNREAD ? NULL : STATES[port->state == LINK_UP]);
    case LINK_TIER:
        return read_link_tier(topology, id);
    case MODULE_AGE:
        return read_module_age(facts, id);
    default:
        return port->peer == NO_ID        ? sql_null(port->state == LINK_DOWN)
               : column->which == PEER_ID ? sql_whole(port->peer)
                                          : sql_text(topology_port_label(topology, port->peer));
    }
}

static SqlValue read_port_name(Facts *facts, const SqlColumn *column G_GNUC_UNUSED, uint64_t port)
{
    return sql_text(topology_port_label(facts->survey->topology, port));
}

static void add_place(GArray *columns, SqlVia *to_port, SqlVia *to_node)
{
    static const SqlColumn NAME[] = {
        {"name", SQL_TEXT, .help = "The port, as reports name it", .key = true}, {0}};
    sql_add_columns(columns, NAME, read_port_name, to_port);
    sql_add_columns(columns, POSITION, read_position, to_node);
    sql_add_columns(columns, PORT_FACTS, read_port, to_port);
}

static void define_ports(GArray *columns)
{
    add_place(columns, NULL, node_of_port);
    sql_add_readings(columns, SCOPE_PORT, NULL);
    add_hidden_device(columns, node_of_port);
}

/* The way to an aggregation node lies inside its switch. */
static bool is_on_panel(const Topology *topology, PortId port)
{
    return topology_is_cabled(topology, port) ||
           (topology->ports[port].peer == NO_ID &&
            topology_owner(topology, port)->kind != NODE_AGGREGATION);
}

static void list_ports(Facts *facts, GArray *rows)
{
    const Topology *topology = facts->survey->topology;
    for (NodeId node = 0; node < topology->node_count; node++)
        FOR_EACH_PORT (port, topology, node)
            if (is_on_panel(topology, port))
                sql_add_row(rows, port);
}

const SqlTable TABLE_PORTS = {
    "ports",
    "port",
    "Each port, with a link or without. Its device's readings can be named too",
    ROWS_PORTS,
    .define = define_ports,
    .list = list_ports};

/* Links. A row is the port at the lower end. */

enum { LINK_NAME, LINK_KIND, LINK_OWN_TIER, LINK_UNIT, LINK_RAIL, LINK_A, LINK_B };

static const char *const LINK_KINDS[] = {"cable", "backplane", NULL};

static const SqlColumn LINK_FACTS[] = {
    [LINK_NAME] = {"name", SQL_TEXT, .help = "Both ends, as reports name them", .key = true},
    [LINK_KIND] = {"kind", SQL_TEXT, .help = "A cable, or a link inside a director",
                   .words = LINK_KINDS},
    [LINK_OWN_TIER] = {"tier", SQL_TEXT, .help = "Whether it is a host's, or joins two switches",
                       .words = LINK_TIERS},
    [LINK_UNIT] = {"unit", SQL_WHOLE, .help = "The scalable unit of its lower end, from 1"},
    [LINK_RAIL] = {"rail", SQL_WHOLE, .help = "The rail of its lower end, from 0"},
    [LINK_A] = {"a", SQL_TEXT, .help = "The port at its lower end", .key = true},
    [LINK_B] = {"b", SQL_TEXT, .help = "The port at its upper end", .key = true},
    {0}};

static SqlValue read_link(Facts *facts, const SqlColumn *column, uint64_t port)
{
    const Topology *topology = facts->survey->topology;
    PortId peer = topology->ports[port].peer;
    switch (column->which) {
    case LINK_NAME:
        return sql_text(peer == NO_ID
                            ? topology_port_label(topology, port)
                            : words_intern("%s <-> %s", topology_port_label(topology, port),
                                           topology_port_label(topology, peer)));
    case LINK_KIND:
        return sql_text(LINK_KINDS[topology_is_backplane(topology, port)]);
    case LINK_OWN_TIER:
        return read_link_tier(topology, port);
    case LINK_UNIT:
    case LINK_RAIL:
        return read_position(facts, &(SqlColumn){.which = column->which == LINK_UNIT ? UNIT : RAIL},
                             node_of_port(facts, port));
    case LINK_A:
        return sql_text(topology_port_label(topology, port));
    default:
        return sql_text(peer == NO_ID ? NULL : topology_port_label(topology, peer));
    }
}

static void add_end(GArray *columns, const char *prefix, SqlVia *to_port, SqlVia *to_node)
{
    unsigned first = columns->len;
    add_place(columns, to_port, to_node);
    sql_add_readings(columns, SCOPE_PORT, to_port);
    add_device(columns, to_node);
    sql_hide_columns(columns, first, prefix);
}

static void define_links(GArray *columns)
{
    sql_add_columns(columns, LINK_FACTS, read_link, NULL);
    sql_add_link_readings(columns);
    add_end(columns, "a_", NULL, node_of_port);
    add_end(columns, "b_", far_port, far_node);
}

PortId sql_link_row(const Layout *layout, PortId port)
{
    const Topology *topology = layout->topology;
    PortId peer = topology->ports[port].peer;
    if (peer == NO_ID)
        return port;
    int order = (int)layout->positions[topology->ports[port].node].tier -
                (int)layout->positions[topology->ports[peer].node].tier;
    order = order ? order
                  : words_compare(topology_port_label(topology, port),
                                  topology_port_label(topology, peer));
    return order > 0 ? peer : port;
}

static void list_links(Facts *facts, GArray *rows)
{
    FOR_EACH_VALUE (PortId, port, facts->survey->links)
        sql_add_row(rows, sql_link_row(facts->survey->layout, port));
}

const SqlTable TABLE_LINKS = {"links",
                              "link",
                              "Each link that is up. Any column of ports can be named for either "
                              "end, with a_ or b_ before it",
                              ROWS_LINKS,
                              .define = define_links,
                              .list = list_links};

/* Modules. A row is one of the ports that it serves. */

static void define_modules(GArray *columns)
{
    add_place(columns, NULL, node_of_port);
    sql_add_module_readings(columns);
    add_hidden_device(columns, node_of_port);
}

/* How well a port tells of the module in its cage; 0 if nothing shows that there is one. */
static unsigned module_evidence(const Survey *survey, PortId port)
{
    const Snapshot *snapshot = survey->snapshot;
    Medium medium = snapshot_number(snapshot, FIELD_MEDIUM, port);
    if (medium == MEDIUM_EMPTY || !is_on_panel(survey->topology, port) ||
        topology_is_backplane(survey->topology, port))
        return 0;
    bool read = medium || snapshot_known(snapshot, FIELD_MODULE_SERIAL, port) ||
                snapshot_known(snapshot, FIELD_MODULE_VENDOR, port);
    return 2 * read + survey_port_is_in_use(survey, port);
}

/* `owners` has, by serial, the host or device in which it was last seen. */
static void add_module(const Survey *survey, PortId port, GHashTable *owners, GArray *rows)
{
    const char *serial = snapshot_text(survey->snapshot, FIELD_MODULE_SERIAL, port);
    NodeId node = survey->topology->ports[port].node;
    uint32_t host = survey->layout->positions[node].host;
    const void *owner =
        host == NO_ID ? (const void *)&survey->topology->nodes[node] : &survey->layout->hosts[host];
    if (serial && g_hash_table_lookup(owners, serial) == owner)
        return;
    g_hash_table_insert(owners, (gpointer)serial, (gpointer)owner);
    sql_add_row(rows, port);
}

static void list_modules(Facts *facts, GArray *rows)
{
    const Survey *survey = facts->survey;
    const Topology *topology = survey->topology;
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (NodeId node = 0; node < topology->node_count; node++) {
        PortId best = NO_ID;
        unsigned most = 0;
        unsigned cage = 0;
        FOR_EACH_PORT (port, topology, node) {
            unsigned own_cage = cage_of(survey->snapshot, port);
            if (own_cage != cage && most > 0)
                add_module(survey, best, owners, rows);
            most = own_cage == cage ? most : 0;
            cage = own_cage;
            unsigned evidence = module_evidence(survey, port);
            best = evidence > most ? port : best;
            most = MAX(most, evidence);
        }
        if (most > 0)
            add_module(survey, best, owners, rows);
    }
}

const SqlTable TABLE_MODULES = {
    "modules",
    "module",
    "Each optic, and each end of a copper cable, once however many ports it serves. It goes by the "
    "name of one of them, whose other columns can be named too",
    ROWS_PORTS,
    .define = define_modules,
    .list = list_modules};

/* Lanes. */

static SqlValue read_lane(Facts *facts G_GNUC_UNUSED, const SqlColumn *column G_GNUC_UNUSED,
                          uint64_t row)
{
    return sql_whole((int64_t)(row % LANES));
}

static void define_lanes(GArray *columns)
{
    static const SqlColumn LANE[] = {{"lane", SQL_WHOLE, .help = "The lane of that port, from 0"},
                                     {0}};
    add_place(columns, port_of_lane, node_of_lane);
    for (unsigned i = columns->len - (MODULE_AGE - PORT_ID); i < columns->len; i++)
        g_array_index(columns, SqlColumn, i).hidden = true;
    sql_add_columns(columns, LANE, read_lane, NULL);
    sql_add_readings(columns, SCOPE_LANE, NULL);
    unsigned first = columns->len;
    sql_add_readings(columns, SCOPE_PORT, port_of_lane);
    add_device(columns, node_of_lane);
    sql_hide_columns(columns, first, "");
}

static void list_lanes(Facts *facts, GArray *rows)
{
    const Survey *survey = facts->survey;
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        FOR_EACH_PORT (port, survey->topology, node) {
            uint64_t width = snapshot_link_number(survey->snapshot, FIELD_WIDTH, port);
            uint64_t lanes =
                survey_port_is_in_use(survey, port) ? MIN(width ? width : USUAL_WIDTH, LANES) : 0;
            for (unsigned lane = 0; lane < lanes; lane++)
                sql_add_row(rows, lane_row(port, lane));
        }
}

const SqlTable TABLE_LANES = {
    "lanes",
    "lane",
    "Each lane in use, at each end of a link. Any column of ports can be named too",
    ROWS_LANES,
    .define = define_lanes,
    .list = list_lanes};
