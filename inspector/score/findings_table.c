#include "inspector/score/findings_table.h"

/* A row is a finding in its high half, and an item in its low. */

enum {
    ID,
    RULE,
    LAYER,
    SEVERITY,
    POINTS,
    NAME,
    DETAIL,
    INFERRED,
    DEVICE,
    PORT,
    DEVICE_ID,
    PORT_ID
};

static const SqlColumn COLUMNS[] = {
    [ID] = {"id", SQL_TEXT, .help = "The finding's number, as F-01", .key = true},
    [RULE] = {"rule", SQL_TEXT, .help = "The rule that reports it", .key = true},
    [LAYER] = {"layer", SQL_TEXT, .help = "The rule's layer", .words = LAYER_NAMES},
    [SEVERITY] = {"severity", SQL_TEXT, .help = "The finding's severity", .words = SEVERITY_NAMES},
    [POINTS] = {"points", SQL_WHOLE, .help = "What the whole finding costs"},
    [NAME] = {"name", SQL_TEXT, .help = "The item: a link, port, device or document", .key = true},
    [DETAIL] = {"detail", SQL_TEXT, .help = "What is wrong with it"},
    [INFERRED] = {"inferred", SQL_WHOLE,
                  .help = "1 if that rests on a pattern, and not on a design"},
    [DEVICE] = {"device", SQL_TEXT, .help = "The device at its first place", .key = true},
    [PORT] = {"port", SQL_WHOLE, .help = "The number of the port there"},
    [DEVICE_ID] = {"device_id", SQL_WHOLE, .help = "That device's number in devices", .key = true},
    [PORT_ID] = {"port_id", SQL_WHOLE, .help = "That port's number in ports", .key = true},
    {0}};

static SqlValue read_id(const Survey *survey, const Place *place, bool of_port)
{
    uint32_t id = !place->layout ? NO_ID : of_port ? place->id : place->node;
    if (id != NO_ID && place->layout != survey->layout)
        id = of_port ? match_port(survey->comparison->match, id)
                     : survey->comparison->match->forward[id];
    return id == NO_ID ? sql_null(true) : sql_whole(id);
}

static SqlValue read_item(Facts *facts, const SqlColumn *column, uint64_t row)
{
    const Inspection *inspection = facts->extra;
    const Finding *finding = inspection->findings->pdata[row >> 32];
    const Item *item = finding_item(finding, (uint32_t)row);
    const Place *place = item->places;
    switch (column->which) {
    case ID:
        return sql_text(finding_label(finding));
    case RULE:
        return sql_text(finding->rule->check->id);
    case LAYER:
        return sql_text(LAYER_NAMES[finding->rule->layer]);
    case SEVERITY:
        return sql_text(SEVERITY_NAMES[finding_severity(finding)]);
    case POINTS:
        return sql_whole(finding->points);
    case NAME:
        return sql_text(item->subject);
    case DETAIL:
        return sql_text(item->detail);
    case INFERRED:
        return sql_whole(item->inferred);
    case DEVICE:
        return sql_text(place->device);
    case PORT:
        return place->port ? sql_whole(place->port) : sql_null(true);
    default:
        return read_id(facts->survey, place, column->which == PORT_ID);
    }
}

static void define(GArray *columns)
{
    sql_add_columns(columns, COLUMNS, read_item, NULL);
}

static void list(Facts *facts, GArray *rows)
{
    const GPtrArray *findings = ((const Inspection *)facts->extra)->findings;
    for (uint64_t index = 0; index < findings->len; index++)
        for (unsigned i = 0; i < ((const Finding *)findings->pdata[index])->items->len; i++)
            sql_add_row(rows, index << 32 | i);
}

const SqlTable TABLE_FINDINGS = {"findings", "item",
                                 "Each item of each finding in the report. Rules cannot read it",
                                 .define = define, .list = list};

Database *inspection_open_database(const Inspection *inspection, bool findings)
{
    Database *database = database_open(inspection->survey, SQL_FOR_QUERY);
    if (findings)
        database_add_table(database, &TABLE_FINDINGS, inspection);
    return database;
}
