#include "inspector/report/bench/bench.h"

#include "inspector/report/bench/curves.h"
#include "inspector/report/inspection/json.h"
#include "models/base/words.h"
#include "replay/formats/nccl_log.h"
#include "replay/io/json.h"

static uint64_t size_at(const Sweep *sweep, unsigned index)
{
    return g_array_index(sweep->sizes, uint64_t, index);
}

const char *sweep_settings_words(const Settings *settings)
{
    return words_intern(
        "algorithm %s, protocol %s, SHARP %s, PXN %s, cross-NIC %d, channels %s",
        settings->algorithm == ALGORITHM_ANY ? "by size" : ALGORITHM_NAMES[settings->algorithm],
        settings->protocol == PROTOCOL_ANY ? "by size" : PROTOCOL_NAMES[settings->protocol],
        settings->sharp ? "on" : "off", settings->pxn ? "on" : "off", (int)settings->cross_nic,
        settings->channels ? words_number(settings->channels) : "unlimited");
}

static const char *how_it_runs(const Sweep *sweep, unsigned index)
{
    Prediction prediction = predictor_at(&sweep->predictor, (double)size_at(sweep, index));
    return words_intern("%s/%s, limit: %s", ALGORITHM_NAMES[prediction.algorithm],
                        PROTOCOL_NAMES[prediction.protocol],
                        supply_limit(&sweep->predictor, &prediction));
}

static void write_choices(Page *page, const Sweep *sweep)
{
    for (unsigned first = 0, last = 0; first < sweep->sizes->len; first = ++last) {
        while (last + 1 < sweep->sizes->len &&
               how_it_runs(sweep, last + 1) == how_it_runs(sweep, first))
            last++;
        page_line(page, 0, INK_DIM, "# %s%s%s: %s", words_bytes(size_at(sweep, first)),
                  last > first ? " to " : "", last > first ? words_bytes(size_at(sweep, last)) : "",
                  how_it_runs(sweep, first));
    }
}

static void write_surprises(Page *page, const Sweep *sweep)
{
    FOR_EACH_VALUE (uint64_t, size, sweep->sizes) {
        Prediction prediction = predictor_at(&sweep->predictor, (double)size);
        const char *surprise = supply_surprise(&sweep->predictor, &prediction, (double)size);
        if (surprise)
            page_line(page, 0, INK_DIM, "# At %s this is %s.", words_bytes(size), surprise);
    }
}

static void write_losses(Page *page, const Sweep *sweep)
{
    const Predictor *real = &sweep->predictor;
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
        if (predictor_allows(real, algorithm) && !real->supplies[algorithm].usable)
            page_line(page, 0, INK_DIM, "# %s cannot run: %s.", ALGORITHM_NAMES[algorithm],
                      real->supplies[algorithm].limit);
    Predictor healthy = predictor_healthy(real);
    uint64_t size = size_at(sweep, sweep->sizes->len - 1);
    double share =
        curves_modelled_GBps(real, (double)size) / curves_modelled_GBps(&healthy, (double)size);
    if (share < 0.995)
        page_line(page, 0, INK_DIM,
                  "# At %s this is %.0f%% of the %.2f GB/s of healthy hosts on a "
                  "fabric that never blocks.",
                  words_bytes(size), 100 * share, curves_modelled_GBps(&healthy, (double)size));
}

/* No line is wrapped, since every line of a log that is not a row must start with a "#". */
void sweep_text(Page *page, const Sweep *sweep)
{
    const Predictor *predictor = &sweep->predictor;
    page_line(page, 0, INK_DIM, "# %s: %s on %s, %s", sweep->title,
              COLLECTIVE_NAMES[predictor->collective], words_count(predictor->nodes, "node"),
              words_count(predictor_ranks(predictor), "GPU"));
    page_line(page, 0, INK_DIM, "# %s", sweep->premise);
    if (sweep->hosts)
        page_line(page, 0, INK_DIM, "# Hosts: %s", sweep->hosts);
    page_line(page, 0, INK_DIM, "# NCCL: %s", sweep_settings_words(&predictor->settings));

    g_autoptr(Measurement) table = measurement_new();
    table->collective = predictor->collective;
    table->ranks = predictor_ranks(predictor);
    table->gpus_per_node = predictor->gpus_per_node;
    for (unsigned i = 0; i < sweep->sizes->len; i++) {
        Prediction prediction = predictor_at(predictor, (double)size_at(sweep, i));
        if (isinf(prediction.time_s)) {
            page_line(page, 0, INK_DIM, "# The job cannot run: %s.",
                      supply_limit(predictor, &prediction));
            return;
        }
        g_array_append_val(
            table->rows,
            ((MeasuredRow){size_at(sweep, i), {prediction.time_s, prediction.time_s}, {NAN, NAN}}));
    }
    nccl_log_write(table, page->out);
    write_choices(page, sweep);
    write_surprises(page, sweep);
    write_losses(page, sweep);
}

static json_t *point_json(const Sweep *sweep, const Predictor *healthy, uint64_t size)
{
    const Predictor *predictor = &sweep->predictor;
    double bytes = (double)size;
    Prediction prediction = predictor_at(predictor, bytes);
    bool runs = isfinite(prediction.time_s);
    return json_pack(
        "{ss si si sI so so so so ss ss ss? ss? si so so ss*}", "collective",
        COLLECTIVE_NAMES[predictor->collective], "gpus", predictor_ranks(predictor), "nodes",
        predictor->nodes, "bytes", (json_int_t)size, "time_us",
        json_figure(prediction.time_s * 1e6), "algbw_GBps",
        json_figure(bytes / prediction.time_s / 1e9), "busbw_GBps",
        json_figure(supply_busbw_GBps(predictor, bytes, prediction.time_s)), "design_GBps",
        json_figure(curves_modelled_GBps(healthy, (double)size)), "design_origin", "model",
        "origin", "model", "algorithm", runs ? ALGORITHM_NAMES[prediction.algorithm] : NULL,
        "protocol", runs ? PROTOCOL_NAMES[prediction.protocol] : NULL, "channels",
        runs ? predictor->supplies[prediction.algorithm].adapters : 0, "limit",
        json_text(supply_limit(predictor, &prediction)), "premise", json_text(sweep->premise),
        "note", supply_surprise(predictor, &prediction, bytes));
}

json_t *sweep_json(const Sweep *sweep)
{
    Predictor healthy = predictor_healthy(&sweep->predictor);
    json_t *points = json_array();
    FOR_EACH_VALUE (uint64_t, size, sweep->sizes)
        json_array_append_new(points, point_json(sweep, &healthy, size));
    return points;
}
