#include "inspector/sql/readings.h"

#include "models/base/words.h"
#include "models/link/optics.h"

static const bool NEEDS_OPTICS[FIELD_COUNT] = {[FIELD_MODULE_TEMPERATURE_C] = true,
                                               [FIELD_RX_POWER_ALARM_DBM] = true,
                                               [FIELD_RX_POWER_DBM] = true,
                                               [FIELD_TX_POWER_DBM] = true,
                                               [FIELD_BIAS_MA] = true};

static const bool NEEDS_SWITCH[FIELD_COUNT] = {[FIELD_SWITCH_LID] = true,
                                               [FIELD_FAILED_POWER_SUPPLIES] = true,
                                               [FIELD_FAILED_FANS] = true,
                                               [FIELD_ADAPTIVE_ROUTING] = true,
                                               [FIELD_FORWARDING_TABLE] = true};

static const bool NEEDS_ADAPTER[FIELD_COUNT] = {
    [FIELD_DRIVER_NAME] = true, [FIELD_HOST_ADAPTERS] = true, [FIELD_HOST_ADAPTERS_UP] = true,
    [FIELD_RACK] = true,        [FIELD_PORT_LID] = true,      [FIELD_PKEYS] = true};

/* Whether the row has nothing that could give the reading. */
static bool cannot_have(const Survey *survey, Field field, size_t row)
{
    const Topology *topology = survey->topology;
    Scope scope = FIELDS[field].scope;
    if (scope == SCOPE_FABRIC)
        return false;
    PortId port = scope == SCOPE_LANE ? row / LANES : row;
    NodeKind kind = topology->nodes[scope == SCOPE_NODE ? row : topology->ports[port].node].kind;
    if ((NEEDS_SWITCH[field] && kind != NODE_SWITCH) ||
        (NEEDS_ADAPTER[field] && kind == NODE_SWITCH))
        return true;
    if (field == FIELD_SM_STATE || field == FIELD_SM_PRIORITY)
        return snapshot_number(survey->snapshot, FIELD_MANAGERS_LISTED, 0);
    if (scope == SCOPE_NODE)
        return false;
    Medium medium = snapshot_link_number(survey->snapshot, FIELD_MEDIUM, port);
    bool bare = medium == MEDIUM_EMPTY || topology_is_backplane(topology, port);
    return topology->ports[port].state == LINK_DOWN || (bare && FIELDS[field].owner == OF_MODULE) ||
           ((bare || medium == MEDIUM_COPPER) && NEEDS_OPTICS[field]);
}

static SqlValue cell_value(const Snapshot *snapshot, Field field, size_t row)
{
    const FieldInfo *info = &FIELDS[field];
    if (info->type == TYPE_TEXT || info->type == TYPE_IDENTITY)
        return sql_text(snapshot_text(snapshot, field, row));
    if (info->type == TYPE_MEASURE || info->type == TYPE_RATIO)
        return sql_real(snapshot_real(snapshot, field, row));
    uint64_t number = snapshot_number(snapshot, field, row);
    return info->word ? sql_text(info->word(number)) : sql_whole((int64_t)MIN(number, INT64_MAX));
}

static SqlValue read_field(Facts *facts, const SqlColumn *column, uint64_t row)
{
    const Snapshot *snapshot = facts->survey->snapshot;
    Field field = column->which;
    if ((field == FIELD_RX_POWER_DBM || field == FIELD_TX_POWER_DBM) &&
        survey_disbelieves_light(facts->survey, field, row / LANES, row % LANES))
        return sql_null(false);
    if (snapshot_known(snapshot, field, row))
        return cell_value(snapshot, field, row);
    bool shared = FIELDS[field].owner == OF_LINK || field == FIELD_MEDIUM;
    PortId peer = shared ? snapshot->topology->ports[row].peer : NO_ID;
    return peer != NO_ID && snapshot_known(snapshot, field, peer)
               ? cell_value(snapshot, field, peer)
               : sql_null(cannot_have(facts->survey, field, row));
}

/* An end that was not read may be the worse one. */
static SqlValue read_worse_end(Facts *facts, const SqlColumn *column, uint64_t port)
{
    PortId peer = facts->survey->topology->ports[port].peer;
    SqlValue near = read_field(facts, column, port);
    SqlValue far = peer == NO_ID ? sql_null(false) : read_field(facts, column, peer);
    if (near.type == SQL_UNKNOWN || far.type == SQL_ABSENT)
        return near;
    if (far.type == SQL_UNKNOWN || near.type == SQL_ABSENT)
        return far;
    return (near.type == SQL_REAL ? near.real > far.real : near.whole > far.whole) ? near : far;
}

static const char *const *words_of(Field field)
{
    static const char *words[FIELD_COUNT][MOST_FIELD_WORDS + 1];
    unsigned count = 0;
    for (unsigned number = 0; number < MOST_FIELD_WORDS; number++)
        if (FIELDS[field].word(number))
            words[field][count++] = FIELDS[field].word(number);
    return words[field];
}

SqlColumn sql_reading_column(Field field)
{
    static const SqlType TYPES[] = {
        [TYPE_NUMBER] = SQL_WHOLE, [TYPE_COUNTER] = SQL_COUNTER, [TYPE_MEASURE] = SQL_REAL,
        [TYPE_RATIO] = SQL_REAL,   [TYPE_TEXT] = SQL_TEXT,       [TYPE_IDENTITY] = SQL_TEXT};
    const FieldInfo *info = &FIELDS[field];
    SqlType type = field == FIELD_FIRMWARE      ? SQL_VERSION
                   : field == FIELD_MODULE_DATE ? SQL_DATE
                   : info->word                 ? SQL_TEXT
                                                : TYPES[info->type];
    return (SqlColumn){info->name,
                       type,
                       info->help,
                       .words = info->word ? words_of(field) : NULL,
                       .ranked = info->word == FIELDS[FIELD_SPEED].word,
                       .key = type == SQL_TEXT && !info->word,
                       .which = field,
                       .read = read_field,
                       .is_reading = true};
}

static SqlColumn *add(GArray *columns, Field field)
{
    SqlColumn column = sql_reading_column(field);
    g_array_append_val(columns, column);
    return &g_array_index(columns, SqlColumn, columns->len - 1);
}

void sql_add_readings(GArray *columns, Scope scope, SqlVia *via)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (FIELDS[field].scope == scope)
            add(columns, field)->via = via;
}

void sql_add_module_readings(GArray *columns)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (FIELDS[field].scope == SCOPE_PORT)
            add(columns, field)->hidden = FIELDS[field].owner != OF_MODULE;
}

void sql_add_link_readings(GArray *columns)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const FieldInfo *info = &FIELDS[field];
        bool grows_worse = info->type == TYPE_RATIO || field == FIELD_MODULE_TEMPERATURE_C ||
                           (info->type == TYPE_COUNTER && field != FIELD_BER_WINDOW_S);
        if (info->owner == OF_LINK || field == FIELD_MEDIUM) {
            add(columns, field);
        } else if (info->scope == SCOPE_PORT && grows_worse) {
            SqlColumn *column = add(columns, field);
            column->read = read_worse_end;
            column->help = "The higher of the two ends' readings";
        }
    }
}
