/* The design and the collateral schedule. */
#include "inspector/sql/tables.h"

#include "inspector/sql/readings.h"
#include "models/fabric/labels.h"

/* A row of the design is its port at a cable's lower end. */

enum { A, A_DEVICE, A_PORT, A_PORT_ID, B, B_DEVICE, B_PORT, B_PORT_ID, SPEED, WIDTH, FATE };

static const char *const FATES[] = {"present", "down", "displaced", "missing", NULL};

static const SqlColumn CABLE[] = {
    [A] = {"a", SQL_TEXT, .help = "The port at its lower end, as the design names it", .key = true},
    [A_DEVICE] = {"a_device", SQL_TEXT, .help = "That port's device", .key = true},
    [A_PORT] = {"a_port", SQL_WHOLE, .help = "Its number"},
    [A_PORT_ID] = {"a_port_id", SQL_WHOLE, .help = "Its port_id in the fabric", .key = true},
    [B] = {"b", SQL_TEXT, .help = "The port at its upper end", .key = true},
    [B_DEVICE] = {"b_device", SQL_TEXT, .help = "That port's device", .key = true},
    [B_PORT] = {"b_port", SQL_WHOLE, .help = "Its number"},
    [B_PORT_ID] = {"b_port_id", SQL_WHOLE, .help = "Its port_id in the fabric", .key = true},
    [SPEED] = {"speed", SQL_TEXT, .help = "The planned generation", .ranked = true},
    [WIDTH] = {"width", SQL_WHOLE, .help = "The planned lanes"},
    [FATE] = {"fate", SQL_TEXT,
              .help = "What became of it. A displaced cable has an end in use by another",
              .words = FATES},
    {0}};

static SqlValue read_cable(Facts *facts, const SqlColumn *column, uint64_t lower)
{
    const Comparison *comparison = facts->survey->comparison;
    const Snapshot *design = comparison->design;
    const Topology *topology = design->topology;
    PortId port = column->which < B ? lower : topology->ports[lower].peer;
    uint64_t width = snapshot_link_number(design, FIELD_WIDTH, port);
    switch (column->which) {
    case A:
    case B:
        return sql_text(topology_port_label(topology, port));
    case A_DEVICE:
    case B_DEVICE:
        return sql_text(topology_node_label(topology, topology->ports[port].node));
    case A_PORT:
    case B_PORT:
        return sql_whole(topology->ports[port].number);
    case A_PORT_ID:
    case B_PORT_ID:
        port = match_port(comparison->match, port);
        return port == NO_ID ? sql_null(false) : sql_whole(port);
    case SPEED:
        return sql_text(FIELDS[FIELD_SPEED].word(snapshot_link_number(design, FIELD_SPEED, port)));
    case WIDTH:
        return width ? sql_whole((int64_t)width) : sql_null(false);
    default:
        return sql_text(FATES[comparison->cable_fates[port]]);
    }
}

static void define_design(GArray *columns)
{
    sql_add_columns(columns, CABLE, read_cable, NULL);
    g_array_index(columns, SqlColumn, SPEED).words = sql_reading_column(FIELD_SPEED).words;
}

static bool has_design(const Facts *facts)
{
    return facts->survey->design != NULL;
}

static void list_design(Facts *facts, GArray *rows)
{
    const Survey *design = facts->survey->design;
    FOR_EACH_VALUE (PortId, port, or_empty(design ? design->cables : NULL))
        sql_add_row(rows, sql_link_row(design->layout, port));
}

const SqlTable TABLE_DESIGN = {
    "design",
    "cable",
    "Each cable of the design. It is empty without one that fits the fabric",
    .define = define_design,
    .list = list_design,
    .is_known = has_design};

enum { KIND, SERIAL, PART, DEVICE, PORT, QUANTITY, UNIT_COST, LOCATION, SEEN };

static const SqlColumn ASSET[] = {
    [KIND] = {"kind", SQL_TEXT, .help = "The kind of asset", .words = ASSET_NAMES + 1},
    [SERIAL] = {"serial", SQL_TEXT, .help = "Its serial number; none for a lot", .key = true},
    [PART] = {"part", SQL_TEXT, .help = "Its part number", .key = true},
    [DEVICE] = {"device", SQL_TEXT, .help = "The device that it is, or sits in", .key = true},
    [PORT] = {"port", SQL_WHOLE, .help = "The first port that an optic serves"},
    [QUANTITY] = {"quantity", SQL_WHOLE, .help = "The items in the row"},
    [UNIT_COST] = {"unit_cost", SQL_REAL, .help = "The cost of one"},
    [LOCATION] = {"location", SQL_TEXT, .help = "Where it is said to be"},
    [SEEN] = {"seen", SQL_WHOLE,
              .help =
                  "1 if its serial was read in the fabric. Otherwise it may be absent or unread"},
    {0}};

static SqlValue read_seen(Facts *facts, const Asset *asset)
{
    if (!facts->serials)
        facts->serials = survey_serials(facts->survey);
    if (!asset->serial || g_hash_table_size(facts->serials) == 0)
        return sql_null(!asset->serial);
    return sql_whole(g_hash_table_contains(facts->serials, asset->serial));
}

static SqlValue read_asset(Facts *facts, const SqlColumn *column, uint64_t row)
{
    const Asset *asset = &g_array_index(facts->survey->evidence->papers.schedule, Asset, row);
    switch (column->which) {
    case KIND:
        return sql_text(asset->kind ? ASSET_NAMES[asset->kind] : NULL);
    case SERIAL:
        return asset->serial ? sql_text(asset->serial) : sql_null(true);
    case PART:
        return sql_text(asset->part);
    case DEVICE:
        return sql_text(asset->device);
    case PORT:
        return asset->port ? sql_whole(asset->port) : sql_null(false);
    case QUANTITY:
        return sql_whole(asset_count(asset));
    case UNIT_COST:
        return sql_real(asset->unit_cost > 0 ? asset->unit_cost : NAN);
    case LOCATION:
        return sql_text(asset->location);
    default:
        return read_seen(facts, asset);
    }
}

static void define_schedule(GArray *columns)
{
    sql_add_columns(columns, ASSET, read_asset, NULL);
}

static void list_schedule(Facts *facts, GArray *rows)
{
    for (unsigned i = 0; i < length_of(facts->survey->evidence->papers.schedule); i++)
        sql_add_row(rows, i);
}

const SqlTable TABLE_SCHEDULE = {"schedule", "asset", "Each row of the collateral schedule",
                                 .define = define_schedule, .list = list_schedule};
