#include "inspector/report/map/data_readings.h"

#include "inspector/checks/high_ber.h"
#include "inspector/checks/light.h"
#include "inspector/report/map/columns.h"
#include "models/base/words.h"
#include "models/link/fec.h"
#include "replay/io/json.h"

/* Readings and history take about 100 bytes a link. */
enum { MOST_DETAILED = 8192 };

static const struct {
    Field field;
    const char *name;
} SHOWN[] = {{FIELD_MEDIUM, "Medium"},
             {FIELD_MODULE_VENDOR, "Module vendor"},
             {FIELD_MODULE_PART, "Module part"},
             {FIELD_MODULE_TEMPERATURE_C, "Module temperature (°C)"},
             {FIELD_FEC, "FEC"},
             {FIELD_RAW_BER, "Raw BER"},
             {FIELD_EFFECTIVE_BER, "Effective BER"},
             {FIELD_SYMBOL_BER, "Symbol BER"},
             {FIELD_SYMBOL_ERRORS, "Symbol errors"},
             {FIELD_RCV_ERRORS, "Receive errors"},
             {FIELD_LINK_DOWNED, "Times down"},
             {FIELD_RX_POWER_DBM, "Rx (dBm)"},
             {FIELD_TX_POWER_DBM, "Tx (dBm)"},
             {FIELD_BIAS_MA, "Bias (mA)"},
             {FIELD_LANE_RAW_BER, "Raw BER"}};

/* Every link, unless they are too many: then those with findings, the most severe first. */
static GArray *choose_links(const MapModel *model)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t count = model->links->len;
    for (uint32_t link = 0; count <= MOST_DETAILED && link < count; link++)
        g_array_append_val(chosen, link);
    if (count <= MOST_DETAILED)
        return chosen;
    g_autofree bool *taken = g_new0(bool, count);
    FOR_EACH (const MapItem, item, model->items) {
        const GArray *links = item->links;
        for (unsigned l = 0; l < links->len && chosen->len < MOST_DETAILED; l++) {
            uint32_t link = g_array_index(links, uint32_t, l);
            if (!taken[link])
                g_array_append_val(chosen, link);
            taken[link] = true;
        }
    }

    return chosen;
}

static json_t *indices_json(const GArray *links)
{
    Deltas deltas = deltas_new();
    for (unsigned i = 0; i < links->len; i++)
        deltas_add(&deltas, g_array_index(links, uint32_t, i));
    return deltas.array;
}

/* The ports at the ends of the links, two for each, in turn. */
static PortId port_at(const MapModel *model, const GArray *links, unsigned index)
{
    return map_link(model, g_array_index(links, uint32_t, index / 2))->ends[index % 2].port;
}

static json_t *reading_json(const Snapshot *snapshot, Field field, size_t row)
{
    static const char *const MEDIA[] = {NULL, "optical", "copper", "empty cage"};
    if (!snapshot_known(snapshot, field, row))
        return json_null();
    if (FIELDS[field].type == TYPE_TEXT)
        return json_shown(snapshot_text(snapshot, field, row));
    uint64_t number = snapshot_number(snapshot, field, row);
    double real = snapshot_real(snapshot, field, row);
    if (field == FIELD_MEDIUM)
        return json_text(number < G_N_ELEMENTS(MEDIA) ? MEDIA[number] : NULL);
    if (field == FIELD_FEC && fec_code(number))
        return json_string(fec_code(number)->name);
    if (FIELDS[field].type == TYPE_RATIO)
        return real > 0 ? json_sprintf("%.2g", real) : json_string("none seen");
    if (FIELDS[field].type == TYPE_MEASURE)
        return json_sprintf("%.1f", real);
    return json_sprintf("%s%s", words_number(number),
                        field_is_saturated(field, number) ? " or more" : "");
}

static json_t *readings_json(const MapModel *model, const GArray *links)
{
    const Snapshot *snapshot = model->inspection->survey->snapshot;

    json_t *columns = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(SHOWN); i++) {
        Field field = SHOWN[i].field;
        if (!snapshot_has(snapshot, field))
            continue;

        unsigned lanes = FIELDS[field].scope == SCOPE_LANE ? LANES : 1;
        json_t *values = json_array();
        for (unsigned end = 0; end < 2 * links->len; end++) {
            PortId port = port_at(model, links, end);
            for (unsigned lane = 0; lane < lanes; lane++)
                json_array_append_new(
                    values, port == NO_ID ? json_null()
                                          : reading_json(snapshot, field,
                                                         lanes > 1 ? lane_row(port, lane) : port));
        }
        json_array_append_new(columns, json_pack("{sssiso}", "name", SHOWN[i].name, "lanes",
                                                 (int)lanes, "values", values));
    }
    return columns;
}

/* A quantity over time at many ports. They are nearly all sampled at the same times, so those are
 * deltas too, and cost next to nothing. */
typedef struct {
    json_t *lengths;
    Deltas times;
    Deltas values;
    json_t *limits;
} Curves;

static Curves curves_new(void)
{
    return (Curves){json_array(), deltas_new(), deltas_new(), json_array()};
}

static void curves_add(Curves *curves, const Series *series, double limit)
{
    json_array_append_new(curves->lengths, json_integer((json_int_t)series->length));
    json_array_append_new(curves->limits, isnan(limit) ? json_null() : json_sprintf("%.3g", limit));
    for (size_t i = 0; i < series->length; i++) {
        deltas_add(&curves->times, series->times[i]);
        deltas_add(&curves->values, series->values[i]);
    }
}

static json_t *curves_json(const Curves *curves)
{
    return json_pack("{sosososo}", "lengths", curves->lengths, "times", curves->times.array,
                     "values", curves->values.array, "limits", curves->limits);
}

static bool has_history(const Survey *survey)
{
    return survey->evidence->snapshot_count > 1 &&
           (snapshot_has(survey->snapshot, FIELD_RX_POWER_DBM) ||
            snapshot_has(survey->snapshot, FIELD_RAW_ERRORS));
}

/* Power is in fiftieths of a dBm, and a ratio in fiftieths of a decade. */
static json_t *history_json(const MapModel *model, const GArray *links)
{
    enum { STEPS_A_UNIT = 50 };
    const Survey *survey = model->inspection->survey;
    if (!has_history(survey))
        return json_null();

    Curves power = curves_new();
    Curves errors = curves_new();
    for (unsigned end = 0; end < 2 * links->len; end++) {
        PortId port = port_at(model, links, end);
        bool read = port != NO_ID;
        Series dbm = {0};
        Series ber = {0};
        if (read) {
            dbm = history_series(survey->evidence->history, SERIES_RX_POWER_DBM, port);
            ber = high_ber_history(survey, port);
        }
        for (size_t i = 0; i < dbm.length; i++)
            dbm.values[i] *= STEPS_A_UNIT;
        for (size_t i = 0; i < ber.length; i++)
            ber.values[i] = log10(ber.values[i]) * STEPS_A_UNIT;
        curves_add(&power, &dbm, read ? light_least_dbm(survey, port) : NAN);
        curves_add(&errors, &ber, read ? high_ber_raw_limit(survey, port) : NAN);
    }
    return json_pack("{sisoso}", "scale", STEPS_A_UNIT, "power", curves_json(&power), "errors",
                     curves_json(&errors));
}

const char *map_data_add_readings(json_t *data, const MapModel *model)
{
    g_autoptr(GArray) links = choose_links(model);
    json_t *readings = readings_json(model, links);
    json_object_set_new(data, "detailed", indices_json(links));
    json_object_set_new(data, "readings", readings);
    json_object_set_new(data, "history", history_json(model, links));
    if (links->len == model->links->len || json_array_size(readings) == 0)
        return NULL;
    return words_intern("To keep this page small, it has readings and history only for %s with "
                        "findings, of %s in all.",
                        words_count(links->len, "link"), words_number(model->links->len));
}
