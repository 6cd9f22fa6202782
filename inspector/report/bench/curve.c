#include "inspector/report/bench/curve.h"

#include "models/base/words.h"
#include "replay/io/json.h"

enum { INDENT = 2, HOSTS_LISTED = 4, SIGN_COLUMN = 20, WORDS_COLUMN = 31 };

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

void curve_shape_text(Page *page, unsigned indent, const CurveShape *shape)
{
    static const char *const ANSWERS[] = {"not known", "no", "YES"};
    static const Ink INKS[] = {INK_DIM, INK_GOOD, INK_BAD};
    for (Symptom symptom = 0; symptom < SYMPTOM_COUNT; symptom++) {
        const ShapeVerdict *verdict = &shape->verdicts[symptom];
        page_tab(page, indent);
        page_write(page, INK_PLAIN, "%s", SYMPTOM_NAMES[symptom]);
        page_tab(page, indent + SIGN_COLUMN);
        page_write(page, INKS[verdict->sign], "%s", ANSWERS[verdict->sign]);
        page_paragraph(page, indent + WORDS_COLUMN, INK_PLAIN, "%s", verdict->words);
    }
}

static void write_row(Page *page, uint64_t bytes, Pair pair)
{
    page_write(page, INK_PLAIN, "%11s %11.1f %8.2f", words_bytes(bytes), pair.time_us,
               pair.busbw_GBps);
    if (pair.algorithm)
        page_write(page, INK_PLAIN, " %11.1f %8.2f %7.2f  %s/%s", pair.modelled_us,
                   pair.modelled_GBps, pair.busbw_GBps / pair.modelled_GBps, pair.algorithm,
                   pair.protocol);
    else
        page_write(page, INK_PLAIN, " %11s %8s %7s", "-", "-", "-");
    page_newline(page);
}

void curve_text(Page *page, const Measurement *measurement, const Predictor *predictor)
{
    page_heading(page, words_intern("%s: %s", measurement->path, measurement_title(measurement)));
    page_paragraph(page, INDENT, INK_PLAIN, "%s", curve_origin(measurement));
    page_newline(page);
    page_write(page, INK_DIM, "%32s %20s", measurement->modelled ? "in the log" : "measured",
               "modelled");
    page_newline(page);
    page_write(page, INK_DIM, "%11s %11s %8s %11s %8s %7s  %s", "size", "us", "busbw", "us",
               "busbw", "ratio", "modelled as");
    page_newline(page);
    FOR_EACH (const MeasuredRow, row, measurement->rows)
        write_row(page, row->bytes, pair_of(measurement, row, predictor));
    page_paragraph(page, INDENT, INK_DIM,
                   "Out of place, in GB/s. The verdicts take the faster of the log's two columns.");
    page_newline(page);
    CurveShape shape = shape_judge(measurement, predictor);
    curve_shape_text(page, INDENT, &shape);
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
