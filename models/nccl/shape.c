#include "models/nccl/shape.h"

#include "models/base/words.h"

#include <math.h>

const char *const SYMPTOM_KEYS[] = {"low_plateau", "collapse", "sawtooth", "wrong_results"};
const char *const SYMPTOM_NAMES[] = {"low plateau", "mid-range collapse", "sawtooth",
                                     "wrong results"};
const char *const SIGN_KEYS[] = {"not_known", "absent", "present"};

/* Healthy sites differ by about 6.5%, and the model has an error of its own: over twice that. */
#define LEVEL_TOLERANCE 0.15

/* A size is on the plateau once latency takes under a quarter of the modelled time. */
#define PLATEAU_SHARE 0.75
#define ENDLESS_BYTES 0x1p40

/* Where NCCL changes algorithm, a healthy curve loses up to about 15%. */
#define TOOTH_SHARE 0.75

/* Twice the bytes in four times the time: no change of algorithm costs that. */
#define COLLAPSE_SHARE 0.5

/* In the middle the model may misplace a change of protocol, which is worth a factor of two. */
#define SAG_SHARE (1.0 / 3)

/* The time may double where the protocol changes, so only sizes a doubling apart are compared.
 * Rounding to the ranks leaves a doubling a little short of 2. */
#define LEAST_STEP 1.9

enum {
    PLATEAU_SIZES = 3, /* the fewest whose median survives one odd row */
    FEWEST_SIZES = 5,  /* a dip, and two sizes on either side */
    /* Where neither latency nor bandwidth rules alone; a log must cross it to clear it. */
    MIDDLE_FROM_BYTES = 32 << 20,
    MIDDLE_TO_BYTES = 256 << 20
};

typedef struct {
    uint64_t bytes;
    double GBps;          /* of the faster column: healthy runs dip in one column at a time */
    double earlier_GBps;  /* the best at half the size or less; 0 if there is none */
    double modelled_GBps; /* NaN without a model */
} Point;

typedef struct {
    Point *points;
    unsigned count;
    double endless_GBps; /* where the modelled curve levels out */
    const char *no_model;
} Curve;

static double modelled_GBps(const Measurement *measurement, const Predictor *predictor,
                            uint64_t bytes)
{
    double time_s = predictor_at(predictor, (double)bytes).time_s;
    return isfinite(time_s) ? measurement_busbw_GBps(measurement, bytes, time_s) : NAN;
}

static Curve curve_of(const Measurement *measurement, const Predictor *predictor)
{
    Curve curve = {g_new(Point, measurement->rows->len), measurement->rows->len, NAN, NULL};
    if (predictor)
        curve.endless_GBps = modelled_GBps(measurement, predictor, (uint64_t)ENDLESS_BYTES);
    curve.no_model = !predictor                       ? "There is no model of this job."
                     : measurement->collective_unsure ? "The collective is not known."
                     : isnan(curve.endless_GBps)      ? "In the model this job cannot run."
                                                      : NULL;
    double best_GBps = 0;
    for (unsigned i = 0, earlier = 0; i < curve.count; i++) {
        const MeasuredRow *row = measurement_row(measurement, i);
        while (earlier < i &&
               LEAST_STEP * (double)curve.points[earlier].bytes <= (double)row->bytes)
            best_GBps = fmax(best_GBps, curve.points[earlier++].GBps);
        curve.points[i] = (Point){
            row->bytes,
            measurement_busbw_GBps(measurement, row->bytes, fmin(row->time_s[0], row->time_s[1])),
            best_GBps, curve.no_model ? NAN : modelled_GBps(measurement, predictor, row->bytes)};
    }
    return curve;
}

static double share_of_model(const Point *point)
{
    return point->GBps / point->modelled_GBps;
}

static ShapeVerdict bare(Sign sign, const char *words)
{
    return (ShapeVerdict){sign, .measured_GBps = NAN, .expected_GBps = NAN, .words = words};
}

static ShapeVerdict shown(Sign sign, const Point *from, const Point *to, const Point *at,
                          double expected_GBps)
{
    return (ShapeVerdict){sign, from->bytes, to->bytes, at->bytes, at->GBps, expected_GBps, NULL};
}

static const char *sizes_words(uint64_t from_bytes, uint64_t to_bytes)
{
    return from_bytes == to_bytes
               ? words_intern("at %s", words_bytes(to_bytes))
               : words_intern("from %s to %s", words_bytes(from_bytes), words_bytes(to_bytes));
}

static const char *rate_words(double GBps)
{
    return GBps < 10 ? words_intern("%.2g GB/s", GBps) : words_intern("%.1f GB/s", GBps);
}

static int compare_shares(const void *a, const void *b)
{
    return (share_of_model(a) > share_of_model(b)) - (share_of_model(a) < share_of_model(b));
}

static ShapeVerdict judge_plateau(const Curve *curve)
{
    if (curve->no_model)
        return bare(SIGN_NOT_KNOWN, curve->no_model);
    const Point *last = &curve->points[curve->count - 1];
    Point top[PLATEAU_SIZES];
    unsigned count = 0;
    for (; count < MIN(PLATEAU_SIZES, curve->count) &&
           (last - count)->modelled_GBps >= PLATEAU_SHARE * curve->endless_GBps;
         count++)
        top[count] = *(last - count);
    if (count == 0)
        return bare(SIGN_NOT_KNOWN, words_intern("The log ends at %s, before the curve levels out.",
                                                 words_bytes(last->bytes)));
    qsort(top, count, sizeof *top, compare_shares);
    const Point *median = &top[count / 2];
    double share = share_of_model(median);
    ShapeVerdict verdict = shown(share < 1 - LEVEL_TOLERANCE ? SIGN_PRESENT : SIGN_ABSENT,
                                 last + 1 - count, last, median, median->modelled_GBps);
    verdict.words = words_intern(
        "%s at %s is %.0f%% of the modelled %s.%s", rate_words(median->GBps),
        words_bytes(median->bytes), 100 * share, rate_words(median->modelled_GBps),
        share > 1 + LEVEL_TOLERANCE ? " Check the platform and the settings of the model." : "");
    return verdict;
}

/* The model, lowered to the worse end of the curve: what is slow throughout has not collapsed. */
static double between_ends_GBps(const Curve *curve, const Point *point)
{
    double ends =
        fmin(share_of_model(curve->points), share_of_model(&curve->points[curve->count - 1]));
    return point->modelled_GBps * fmin(ends, 1);
}

/* What a collapsed point should have reached, or 0 if it has not collapsed. */
static double collapsed_from_GBps(const Curve *curve, const Point *point)
{
    if (point->GBps < COLLAPSE_SHARE * point->earlier_GBps)
        return fmax(point->earlier_GBps, between_ends_GBps(curve, point));
    double expected_GBps = between_ends_GBps(curve, point);
    return point->GBps < SAG_SHARE * expected_GBps ? expected_GBps : 0;
}

/* One low size between two sound ones is a tooth. */
static bool is_in_collapse(const Curve *curve, unsigned index)
{
    const Point *point = &curve->points[index];
    return collapsed_from_GBps(curve, point) > 0 &&
           (index + 1 == curve->count || collapsed_from_GBps(curve, point + 1) > 0 ||
            (index > 0 && collapsed_from_GBps(curve, point - 1) > 0));
}

static ShapeVerdict nothing_seen(const Curve *curve, bool enough, const char *lack)
{
    uint64_t from_bytes = curve->points[0].bytes;
    uint64_t to_bytes = curve->points[curve->count - 1].bytes;
    const char *sizes = sizes_words(from_bytes, to_bytes);
    if (curve->count < FEWEST_SIZES ||
        (double)to_bytes < pow(LEAST_STEP, FEWEST_SIZES - 1) * (double)from_bytes)
        return bare(SIGN_NOT_KNOWN, words_intern("The log is too short: %s, %s.",
                                                 words_count(curve->count, "size"), sizes));
    return enough ? bare(SIGN_ABSENT, words_intern("None %s.", sizes))
                  : bare(SIGN_NOT_KNOWN, words_intern("The log runs only %s, %s.", sizes, lack));
}

static ShapeVerdict judge_collapse(const Curve *curve)
{
    const Point *from = NULL, *to = NULL, *worst = NULL;
    double deepest = 0;
    for (unsigned i = 0; i < curve->count; i++) {
        if (!is_in_collapse(curve, i))
            continue;
        to = &curve->points[i];
        from = from ? from : to;
        double depth = collapsed_from_GBps(curve, to) / to->GBps;
        worst = depth > deepest ? to : worst;
        deepest = fmax(deepest, depth);
    }
    const Point *last = &curve->points[curve->count - 1];
    if (!worst)
        return nothing_seen(curve,
                            curve->points[0].bytes <= MIDDLE_FROM_BYTES &&
                                (double)last->bytes * LEAST_STEP > MIDDLE_TO_BYTES,
                            "and so misses part of the middle");
    ShapeVerdict verdict = shown(SIGN_PRESENT, from, to, worst, deepest * worst->GBps);
    verdict.words = words_intern(
        "Collapses %s%s. At %s it has %s, where the rest of the curve implies %s.",
        sizes_words(from->bytes, to->bytes), to == last ? ", and does not recover" : "",
        words_bytes(worst->bytes), rate_words(worst->GBps), rate_words(verdict.expected_GBps));
    return verdict;
}

static bool is_dip(const Point *point)
{
    return point->GBps < TOOTH_SHARE * point->earlier_GBps;
}

static ShapeVerdict judge_sawtooth(const Curve *curve)
{
    unsigned end = curve->count;
    while (end > 0 && is_dip(&curve->points[end - 1])) /* a fall for good is no tooth */
        end--;
    const Point *from = NULL, *to = NULL, *worst = NULL;
    unsigned dips = 0;
    for (unsigned i = 0; i < end; i++) {
        if (!is_dip(&curve->points[i]) || is_in_collapse(curve, i))
            continue;
        to = &curve->points[i];
        from = dips++ ? from : to;
        if (!worst || to->GBps / to->earlier_GBps < worst->GBps / worst->earlier_GBps)
            worst = to;
    }
    if (!worst)
        return nothing_seen(curve, true, NULL);
    ShapeVerdict verdict = shown(SIGN_PRESENT, from, to, worst, worst->earlier_GBps);
    verdict.words = words_intern(
        "Both columns dip and recover: %s, %s. At %s it has %s, after %s at a smaller size.",
        words_count(dips, "size"), sizes_words(from->bytes, to->bytes), words_bytes(worst->bytes),
        rate_words(worst->GBps), rate_words(worst->earlier_GBps));
    return verdict;
}

static ShapeVerdict judge_results(const Measurement *measurement)
{
    ShapeVerdict verdict = bare(SIGN_PRESENT, "The log's footer says that its check FAILED.");
    unsigned unchecked = 0;
    double most = 0;
    FOR_EACH (const MeasuredRow, row, measurement->rows) {
        double wrong = fmax(row->wrong[0], row->wrong[1]); /* alltoall checks only one column */
        unchecked += isnan(wrong) != 0;
        if (!(wrong > 0))
            continue;
        verdict.from_bytes = verdict.from_bytes ? verdict.from_bytes : row->bytes;
        verdict.to_bytes = row->bytes;
        verdict.at_bytes = wrong > most ? row->bytes : verdict.at_bytes;
        most = fmax(most, wrong);
    }
    if (most > 0)
        verdict.words = words_intern("Values came back wrong %s: %g of them at %s.",
                                     sizes_words(verdict.from_bytes, verdict.to_bytes), most,
                                     words_bytes(verdict.at_bytes));
    if (most > 0 || measurement->failed)
        return verdict;
    if (unchecked == 0)
        return bare(SIGN_ABSENT, "Every size was checked, and no value was wrong.");
    return bare(SIGN_NOT_KNOWN, words_intern("The results of %s were not checked.",
                                             words_count(unchecked, "size")));
}

CurveShape shape_judge(const Measurement *measurement, const Predictor *predictor)
{
    Curve curve = curve_of(measurement, predictor);
    CurveShape shape = {{[SYMPTOM_LOW_PLATEAU] = judge_plateau(&curve),
                         [SYMPTOM_COLLAPSE] = judge_collapse(&curve),
                         [SYMPTOM_SAWTOOTH] = judge_sawtooth(&curve),
                         [SYMPTOM_WRONG_RESULTS] = judge_results(measurement)}};
    g_free(curve.points);
    return shape;
}

bool shape_is_flagged(const CurveShape *shape)
{
    for (Symptom symptom = 0; symptom < SYMPTOM_COUNT; symptom++)
        if (shape->verdicts[symptom].sign == SIGN_PRESENT)
            return true;
    return false;
}
