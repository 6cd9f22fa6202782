/* The fabric as a whole, and what earlier snapshots showed. */
#include "inspector/sql/tables.h"

#include "inspector/sql/readings.h"
#include "models/fabric/labels.h"

enum { TAKEN, PROTOCOL, SNAPSHOTS, SIMULATED, TIERS, UNITS, RAILS };

static const SqlColumn FABRIC[] = {
    [TAKEN] = {"taken", SQL_DATE, .help = "When the latest snapshot was taken"},
    [PROTOCOL] = {"protocol", SQL_TEXT, .help = "infiniband or ethernet"},
    [SNAPSHOTS] = {"snapshots", SQL_WHOLE, .help = "The snapshots in the evidence"},
    [SIMULATED] = {"simulated", SQL_WHOLE, .help = "1 if the evidence is from a twin"},
    [TIERS] = {"tiers", SQL_WHOLE, .help = "The tiers of switches"},
    [UNITS] = {"units", SQL_WHOLE, .help = "The scalable units"},
    [RAILS] = {"rails", SQL_WHOLE, .help = "The adapters in a whole GPU host"},
    {0}};

static SqlValue read_fabric(Facts *facts, const SqlColumn *column, uint64_t row G_GNUC_UNUSED)
{
    const Survey *survey = facts->survey;
    const unsigned counts[] = {[SNAPSHOTS] = survey->evidence->snapshot_count,
                               [SIMULATED] = survey->evidence->simulated,
                               [TIERS] = survey->layout->tiers,
                               [UNITS] = survey->layout->units,
                               [RAILS] = survey->layout->rails};
    if (column->which == PROTOCOL)
        return sql_text(topology_is_ethernet(survey->snapshot->topology) ? "ethernet"
                                                                         : "infiniband");
    if (column->which >= TIERS && survey->census.links == 0)
        return sql_null(false);
    return column->which == TAKEN ? sql_moment(survey->snapshot->taken)
                                  : sql_whole(counts[column->which]);
}

static void define_fabric(GArray *columns)
{
    sql_add_columns(columns, FABRIC, read_fabric, NULL);
    sql_add_readings(columns, SCOPE_FABRIC, NULL);
}

static void list_fabric(Facts *facts G_GNUC_UNUSED, GArray *rows)
{
    sql_add_row(rows, 0);
}

const SqlTable TABLE_FABRIC = {"fabric", "fabric", "One row, for the fabric and its subnet manager",
                               .define = define_fabric, .list = list_fabric};

/* A row of the history is a port and a frame. */

enum { SAMPLE_NAME, SAMPLE_PORT_ID, SAMPLE_TAKEN, SAMPLE_DAYS_AGO };

static const SqlColumn SAMPLE[] = {
    [SAMPLE_NAME] = {"name", SQL_TEXT, .help = "The port, as reports name it", .key = true},
    [SAMPLE_PORT_ID] = {"port_id", SQL_WHOLE, .help = "Its number in ports", .key = true},
    [SAMPLE_TAKEN] = {"taken", SQL_DATE, .help = "When the snapshot was taken"},
    [SAMPLE_DAYS_AGO] = {"days_ago", SQL_REAL, .help = "Days from then to the latest snapshot"},
    {0}};

static SqlValue read_sample(Facts *facts, const SqlColumn *column, uint64_t row)
{
    Moment taken = history_taken(facts->survey->evidence->history, row % HISTORY_FRAMES);
    PortId port = row / HISTORY_FRAMES;
    switch (column->which) {
    case SAMPLE_NAME:
        return sql_text(topology_port_label(facts->survey->topology, port));
    case SAMPLE_PORT_ID:
        return sql_whole(port);
    case SAMPLE_TAKEN:
        return sql_moment(taken);
    default:
        return facts_days_since(facts, taken);
    }
}

static SqlValue read_series(Facts *facts, const SqlColumn *column, uint64_t row)
{
    double value = history_value(facts->survey->evidence->history, row % HISTORY_FRAMES,
                                 column->which, row / HISTORY_FRAMES);
    return sql_real(round(value * MEASURE_STEPS) / MEASURE_STEPS);
}

static void define_history(GArray *columns)
{
    sql_add_columns(columns, SAMPLE, read_sample, NULL);
    for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++) {
        const FieldInfo *info = &FIELDS[history_field(kind)];
        SqlColumn column = {info->name, SQL_REAL, info->help, .which = kind, .read = read_series};
        if (info->scope == SCOPE_LANE)
            column.help =
                info->type == TYPE_COUNTER ? "The sum of all lanes" : "Of the weakest lane";
        g_array_append_val(columns, column);
    }
}

static void list_history(Facts *facts, GArray *rows)
{
    const Survey *survey = facts->survey;
    const History *history = survey->evidence->history;
    for (PortId port = 0; !survey->fabric && port < survey->topology->port_count; port++)
        for (unsigned frame = 0; frame < history_frames(history); frame++) {
            SeriesKind kind = 0;
            while (kind < SERIES_COUNT && isnan(history_value(history, frame, kind, port)))
                kind++;
            if (kind < SERIES_COUNT)
                sql_add_row(rows, (uint64_t)port * HISTORY_FRAMES + frame);
        }
}

static bool has_history(const Facts *facts)
{
    return history_frames(facts->survey->evidence->history) > 1;
}

const SqlTable TABLE_HISTORY = {
    "history",
    "sample",
    "Each port in up to 32 snapshots of the last 31 days. Counts are kept to seven digits",
    .define = define_history,
    .list = list_history,
    .is_known = has_history};

enum {
    INCIDENT_KIND,
    INCIDENT_NAME,
    INCIDENT_GUID,
    INCIDENT_PORT,
    BEGAN,
    ENDED,
    DAYS_AGO,
    AMOUNT,
    ONGOING
};

static const SqlColumn INCIDENT[] = {
    [INCIDENT_KIND] = {"kind", SQL_TEXT, .help = "What happened", .words = INCIDENT_NAMES},
    [INCIDENT_NAME] = {"name", SQL_TEXT, .help = "Where", .key = true},
    [INCIDENT_GUID] = {"guid", SQL_TEXT, .help = "The device's GUID", .key = true},
    [INCIDENT_PORT] = {"port", SQL_WHOLE, .help = "The port's number, if it was at one"},
    [BEGAN] = {"began", SQL_DATE, .help = "When it was first seen"},
    [ENDED] = {"ended", SQL_DATE, .help = "When it was last seen"},
    [DAYS_AGO] = {"days_ago", SQL_REAL, .help = "Days from then to the latest snapshot"},
    [AMOUNT] = {"amount", SQL_REAL,
                .help = "The drops, the changes of master, or the highest temperature"},
    [ONGOING] = {"ongoing", SQL_WHOLE, .help = "1 if the latest snapshot still shows it"},
    {0}};

static SqlValue read_incident(Facts *facts, const SqlColumn *column, uint64_t row)
{
    const Incident *incident = &g_array_index(facts_incidents(facts), Incident, row);
    switch (column->which) {
    case INCIDENT_KIND:
        return sql_text(INCIDENT_NAMES[incident->kind]);
    case INCIDENT_NAME:
        return sql_text(incident->place);
    case INCIDENT_GUID:
        return incident->guid ? sql_guid(incident->guid) : sql_null(true);
    case INCIDENT_PORT:
        return incident->port ? sql_whole(incident->port) : sql_null(true);
    case BEGAN:
        return sql_moment(incident->from);
    case ENDED:
        return sql_moment(incident->to);
    case DAYS_AGO:
        return facts_days_since(facts, incident->to);
    case AMOUNT:
        return incident->kind == INCIDENT_REBOOT || incident->kind == INCIDENT_OUTAGE
                   ? sql_null(true)
                   : sql_real(incident->amount);
    default:
        return sql_whole(incident->ongoing);
    }
}

static void define_incidents(GArray *columns)
{
    sql_add_columns(columns, INCIDENT, read_incident, NULL);
}

static void list_incidents(Facts *facts, GArray *rows)
{
    for (unsigned i = 0; i < facts_incidents(facts)->len; i++)
        sql_add_row(rows, i);
}

const SqlTable TABLE_INCIDENTS = {"incidents",
                                  "incident",
                                  "What the last 30 days of snapshots show to have happened",
                                  .define = define_incidents,
                                  .list = list_incidents,
                                  .is_known = facts_show_past};
