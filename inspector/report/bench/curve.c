#include "inspector/report/bench/curve.h"

#include "inspector/report/doc/page_table.h"
#include "models/base/words.h"
#include "replay/io/json.h"

enum { INDENT = 2, HOSTS_LISTED = 4 };

/* Figures are the out-of-place column's, as people quote them. The modelled ones may be NaN. */
typedef struct {
    double time_us, busbw_GBps;
    double modelled_us, modelled_GBps;
    const char *algorithm, *protocol;
} Pair;

static Pair pair_of(const Measurement *measurement, const MeasuredRow *row,
                    const Predictor *predictor)
{
    Pair pair = {row->time_s[0] * 1e6,
                 measurement_busbw_GBps(measurement, row->bytes, row->time_s[0]),
                 .modelled_us = NAN, .modelled_GBps = NAN};
    Prediction prediction =
        predictor ? predictor_at(predictor, (double)row->bytes) : (Prediction){.time_s = INFINITY};
    if (isfinite(prediction.time_s)) {
        pair.modelled_us = prediction.time_s * 1e6;
        pair.modelled_GBps = measurement_busbw_GBps(measurement, row->bytes, prediction.time_s);
        pair.algorithm = ALGORITHM_NAMES[prediction.algorithm];
        pair.protocol = PROTOCOL_NAMES[prediction.protocol];
    }
    return pair;
}

const char *curve_origin(const Measurement *measurement)
{
    if (measurement->modelled)
        return "Not measured: ibtwin modelled this table.";
    return words_intern(
        "Measured on %s, on %s.%s%s",
        measurement->taken ? moment_date(measurement->taken) : "a date that the log does not give",
        measurement->hosts->len ? words_list(measurement->hosts, HOSTS_LISTED) : "unknown hosts",
        measurement->cut_off ? " The test is cut off." : "",
        measurement->gpus_per_node == measurement->ranks
            ? " A test on one node says nothing of the fabric."
            : "");
}

void curve_shape_table(Page *page, const CurveShape *shape)
{
    static const char *const ANSWERS[] = {"not known", "no", "YES"};
    static const Ink INKS[] = {INK_DIM, INK_GOOD, INK_BAD};
    page_newline(page);
    Doc *table = page_table(page, "Symptom|Seen|Detail");
    for (Symptom symptom = 0; symptom < SYMPTOM_COUNT; symptom++) {
        const ShapeVerdict *verdict = &shape->verdicts[symptom];
        DOC_CELLS(table, SYMPTOM_NAMES[symptom]);
        doc_cell(table, INKS[verdict->sign], "%s", ANSWERS[verdict->sign]);
        DOC_CELLS(table, verdict->words);
    }
    page_end_table(page, INDENT, table);
}

static void add_row(Doc *table, uint64_t bytes, Pair pair)
{
    DOC_CELLS(table, words_bytes(bytes), words_intern("%.1f", pair.time_us),
              words_intern("%.2f", pair.busbw_GBps));
    if (pair.algorithm)
        DOC_CELLS(table, words_intern("%.1f", pair.modelled_us),
                  words_intern("%.2f", pair.modelled_GBps),
                  words_intern("%.2f", pair.busbw_GBps / pair.modelled_GBps),
                  words_intern("%s/%s", pair.algorithm, pair.protocol));
    else
        DOC_CELLS(table, DOC_DASH, DOC_DASH, DOC_DASH, "");
}

void curve_text(Page *page, const Measurement *measurement, const Predictor *predictor)
{
    page_heading(page, words_intern("%s: %s", measurement->path, measurement_title(measurement)));
    page_paragraph(page, INDENT, INK_PLAIN, "%s", curve_origin(measurement));
    page_newline(page);
    const char *origin = measurement->modelled ? "In the log" : "Measured";
    Doc *table = page_table(
        page,
        words_intern(">Size|>%s (us)|>%s (GB/s)|>Modelled (us)|>Modelled (GB/s)|>Ratio|Modelled as",
                     origin, origin));
    FOR_EACH (const MeasuredRow, row, measurement->rows)
        add_row(table, row->bytes, pair_of(measurement, row, predictor));
    page_end_table(page, INDENT, table);
    page_paragraph(
        page, INDENT, INK_DIM,
        "Bus bandwidth, out of place. The verdicts take the faster of the log's two columns.");
    CurveShape shape = shape_judge(measurement, predictor);
    curve_shape_table(page, &shape);
}

/* Null for 0. */
static json_t *json_amount(uint64_t amount)
{
    return amount ? json_integer((json_int_t)amount) : json_null();
}

static json_t *shape_json(const CurveShape *shape)
{
    json_t *object = json_object();
    for (Symptom symptom = 0; symptom < SYMPTOM_COUNT; symptom++) {
        const ShapeVerdict *verdict = &shape->verdicts[symptom];
        json_object_set_new(
            object, SYMPTOM_KEYS[symptom],
            json_pack("{ss so so so so so ss}", "verdict", SIGN_KEYS[verdict->sign], "from_bytes",
                      json_amount(verdict->from_bytes), "to_bytes", json_amount(verdict->to_bytes),
                      "at_bytes", json_amount(verdict->at_bytes), "measured_GBps",
                      json_figure(verdict->measured_GBps), "expected_GBps",
                      json_figure(verdict->expected_GBps), "detail", verdict->words));
    }
    return object;
}

json_t *curve_summary_json(const Measurement *measurement, const CurveShape *shape)
{
    return json_pack(
        "{ss sb si sb so so ss so so so sb sb so}", "collective",
        COLLECTIVE_NAMES[measurement->collective], "collective_unsure",
        measurement->collective_unsure, "gpus", measurement->ranks, "gpus_unsure",
        measurement->ranks_unsure, "gpus_per_node", json_amount(measurement->gpus_per_node), "gpu",
        json_text(measurement->gpu), "origin", measurement->modelled ? "model" : "measured", "path",
        json_text(measurement->path), "date", json_moment(measurement->taken), "hosts",
        measurement->hosts->len ? json_texts(measurement->hosts) : json_null(), "cut_off",
        measurement->cut_off, "flagged", shape_is_flagged(shape), "shape", shape_json(shape));
}

static json_t *row_json(const Measurement *measurement, const MeasuredRow *row, Pair pair)
{
    return json_pack(
        "{so so so so so so so so so ss? ss?}", "bytes", json_amount(row->bytes), "time_us",
        json_figure(pair.time_us), "busbw_GBps", json_figure(pair.busbw_GBps), "in_place_time_us",
        json_figure(row->time_s[1] * 1e6), "in_place_busbw_GBps",
        json_figure(measurement_busbw_GBps(measurement, row->bytes, row->time_s[1])), "wrong",
        json_figure(fmax(row->wrong[0], row->wrong[1])), "modelled_time_us",
        json_figure(pair.modelled_us), "modelled_busbw_GBps", json_figure(pair.modelled_GBps),
        "ratio", json_figure(pair.busbw_GBps / pair.modelled_GBps), "algorithm", pair.algorithm,
        "protocol", pair.protocol);
}

json_t *curve_json(const Measurement *measurement, const Predictor *predictor)
{
    json_t *rows = json_array();
    FOR_EACH (const MeasuredRow, row, measurement->rows)
        json_array_append_new(rows,
                              row_json(measurement, row, pair_of(measurement, row, predictor)));
    CurveShape shape = shape_judge(measurement, predictor);
    json_t *curve = curve_summary_json(measurement, &shape);
    json_object_set_new(curve, "rows", rows);
    return curve;
}
