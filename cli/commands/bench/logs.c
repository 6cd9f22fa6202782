/* Real logs: set beside the model, or fitted to. */
#include "cli/commands/bench/bench.h"

#include "cli/common/replacing.h"
#include "inspector/report/bench/curve.h"
#include "models/base/words.h"
#include "models/nccl/calibrate.h"
#include "replay/formats/nccl_log.h"
#include "replay/intake/nccl_logs.h"
#include "replay/io/json.h"
#include "replay/site/platform_file.h"

/* One test of a log, with the model of the same job. */
typedef struct {
    const Measurement *log;
    bool modelled;
    Predictor predictor;
    const char *premise;
} ModelledLog;

static bool read_logs(const Bench *bench, char **paths, GPtrArray *logs, GPtrArray *notes,
                      GError **error)
{
    for (char **path = paths; *path; path++) {
        g_autoptr(TextFile) file = text_file_open(*path, error);
        GPtrArray *tests = file ? nccl_log_read(file, notes, error) : NULL;
        if (!tests)
            return false;
        g_ptr_array_extend_and_steal(logs, tests);
    }
    for (unsigned i = logs->len; i-- > 0;) {
        Measurement *log = logs->pdata[i];
        if (!log->gpus_per_node)
            log->gpus_per_node = bench_options.gpus_per_node;
        if (bench_options.collective && log->collective_unsure &&
            bench->request.collective == ALLTOALL)
            log->collective = ALLTOALL;
        if (bench_options.collective && log->collective != bench->request.collective)
            g_ptr_array_remove_index(logs, i);
    }
    return logs->len > 0 ||
           error_at(error, paths[0], 0, "has no test of %s", bench_options.collective);
}

static bool model_logs(const Bench *bench, const GPtrArray *logs, ModelledLog *models,
                       GError **error)
{
    const char *order = NULL;
    bool given = bench->source && (bench_options.nodes || bench_options.hostfile);
    g_autoptr(GArray) hosts = given ? bench_hosts(bench, &order, error) : NULL;
    if (given && !hosts)
        return false;
    for (unsigned i = 0; i < logs->len; i++) {
        models[i].log = logs->pdata[i];
        models[i].modelled =
            job_model_predict_log(&bench->job_model, models[i].log, bench->request.settings, hosts,
                                  &models[i].predictor, &models[i].premise);
        Prediction any =
            models[i].modelled ? predictor_at(&models[i].predictor, 1) : (Prediction){0};
        if (isinf(any.time_s)) {
            models[i].modelled = false;
            models[i].premise =
                words_intern("Not modelled: %s.", supply_limit(&models[i].predictor, &any));
        }
    }
    return true;
}

static Doc *comparison_doc(const Bench *bench, const ModelledLog *models, unsigned count,
                           const GPtrArray *notes)
{
    Doc *doc = bench_doc(bench);
    g_autoptr(RepairedModel) repairs = repaired_model_open(bench);
    for (const ModelledLog *model = models; model < models + count; model++) {
        bench_log_doc(doc, bench, repairs, model->log, model->modelled ? &model->predictor : NULL);
        doc_note(doc, "%s", model->premise);
    }
    Page page = doc_page(doc, BLOCK_SECTION);
    output_list(&page, "Notes", notes);
    return doc;
}

static void compare(const Bench *bench, const ModelledLog *models, unsigned count,
                    const GPtrArray *notes, GError **error)
{
    if (output_wants_doc(bench->options) &&
        !output_doc(bench->options, comparison_doc(bench, models, count, notes), error))
        return;
    if (bench->options->json) {
        json_t *curves = json_array();
        for (const ModelledLog *model = models; model < models + count; model++) {
            json_t *curve = curve_json(model->log, model->modelled ? &model->predictor : NULL);
            json_object_set_new(curve, "premise", json_text(model->premise));
            json_array_append_new(curves, curve);
        }
        bench_output_json(bench,
                          json_pack("{so so}", "comparisons", curves, "notes", json_texts(notes)));
        return;
    }
    Page *page = &bench->output->page;
    for (const ModelledLog *model = models; model < models + count; model++) {
        if (model > models)
            page_newline(page);
        curve_text(page, model->log, model->modelled ? &model->predictor : NULL);
        page_paragraph(page, 2, INK_DIM, "%s", model->premise);
    }
    output_list(page, "Notes", notes);
}

/* A site's parameters are those of its healthy state, so a curve with a sick shape is no sample. */
static bool is_sound(const ModelledLog *model, GPtrArray *notes)
{
    CurveShape shape = shape_judge(model->log, model->modelled ? &model->predictor : NULL);
    const char *flaw = model->log->modelled ? "ibtwin wrote it."
                       : model->modelled    ? NULL
                                            : model->premise;
    for (Symptom symptom = SYMPTOM_COLLAPSE; !flaw && symptom < SYMPTOM_COUNT; symptom++)
        flaw = shape.verdicts[symptom].sign == SIGN_PRESENT
                   ? words_intern("It is flagged for %s.", SYMPTOM_NAMES[symptom])
                   : NULL;
    if (flaw)
        words_add_once(notes, words_intern("%s: %s was not used. %s", model->log->path,
                                           measurement_title(model->log), flaw));
    else if (shape.verdicts[SYMPTOM_LOW_PLATEAU].sign == SIGN_PRESENT)
        words_add_once(
            notes,
            words_intern(
                "%s: %s has a low plateau. If a fault causes that, the calibration hides it.",
                model->log->path, measurement_title(model->log)));
    return !flaw;
}

static GArray *samples_of(const ModelledLog *models, unsigned count, GPtrArray *notes)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    for (const ModelledLog *model = models; model < models + count; model++)
        for (unsigned i = 0, rows = is_sound(model, notes) ? model->log->rows->len : 0; i < rows;
             i++) {
            const MeasuredRow *row = measurement_row(model->log, i);
            g_array_append_val(samples, ((Sample){&model->predictor, (double)row->bytes,
                                                  fmin(row->time_s[0], row->time_s[1])}));
        }
    return samples;
}

static void print_calibration(const Bench *bench, const Calibration *fit, const GPtrArray *notes)
{
    if (bench->options->json) {
        json_t *site = json_object();
        for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++)
            json_object_set_new(site, SITE_PARAMETERS[i].name, json_figure(fit->platform.site[i]));
        bench_output_json(bench, json_pack("{s{so si so so so} so}", "calibration", "platform",
                                           json_text(fit->platform.name), "samples", fit->samples,
                                           "error_before", json_figure(fit->error_before),
                                           "error_after", json_figure(fit->error_after), "site",
                                           site, "notes", json_texts(notes)));
        return;
    }
    Page *page = &bench->output->page;
    page_paragraph(page, 0, INK_BOLD,
                   "%s, fitted to %s: the median error goes from %.1f%% to %.1f%%",
                   fit->platform.name, words_count(fit->samples, "size"), 100 * fit->error_before,
                   100 * fit->error_after);
    for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++) {
        page_write(page, INK_PLAIN, "  %-20s %8.3f", SITE_PARAMETERS[i].name,
                   fit->platform.site[i]);
        page_paragraph(page, 34, INK_DIM, "%s", SITE_PARAMETERS[i].meaning);
    }
    const char *saved = bench->options->output;
    page_paragraph(page, 0, INK_PLAIN, "At a well-tuned site each is 1. %s",
                   saved ? words_intern("Saved. Use it with --platform %s.", saved)
                         : "Not saved: -o FILE does that.");
    output_list(page, "Notes", notes);
}

static void fit_site(const Bench *bench, const ModelledLog *models, unsigned count,
                     GPtrArray *notes, GError **error)
{
    g_autoptr(GArray) samples = samples_of(models, count, notes);
    if (samples->len == 0) {
        error_set(error, "nothing is left to calibrate on. %s",
                  (const char *)notes->pdata[notes->len - 1]);
        return;
    }
    const Sample *first = (const void *)samples->data;
    const Platform *platform = first->predictor->platform;
    for (const Sample *sample = first; sample < first + samples->len; sample++)
        if (sample->predictor->platform != platform) {
            error_set(error, "the logs are of %s and of %s: calibrate each platform on its own",
                      platform->name, sample->predictor->platform->name);
            return;
        }
    Calibration fit = calibrate(platform, first, samples->len);
    /* Reports give this name, and a reader must see that their figures are not the shipped ones. */
    Platform saved = fit.platform;
    if (platform_find(saved.name))
        saved.name = words_intern("calibrated %s", saved.name);
    g_autoptr(GString) file = g_string_new(NULL);
    platform_write(&saved, file);
    if (!bench->options->output || file_write(bench->options->output, file, error))
        print_calibration(bench, &fit, notes);
}

/* Nothing that is written may replace a log. */
static bool spares_logs(const Options *options, char **paths, GError **error)
{
    const Options reading = {.source.files.paths = paths};
    return output_spares_inputs(&reading, options->output, error) &&
           output_may_write(&(Options){.force = options->force}, options->output, OUTPUT_PLATFORM,
                            error) &&
           output_spares_inputs(&reading, options->html, error) &&
           output_spares_inputs(&reading, options->markdown, error);
}

int bench_logs(const Bench *bench, GError **error)
{
    g_autoptr(GPtrArray) logs = measurements_new();
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    char **paths = bench_options.compared ? bench_options.compared : bench_options.calibrated;
    if (!spares_logs(bench->options, paths, error) || !read_logs(bench, paths, logs, notes, error))
        return EXIT_BAD_INPUT;
    g_autofree ModelledLog *models = g_new0(ModelledLog, logs->len);
    if (!model_logs(bench, logs, models, error))
        return EXIT_BAD_INPUT;
    if (bench_options.compared)
        compare(bench, models, logs->len, notes, error);
    else
        fit_site(bench, models, logs->len, notes, error);
    return EXIT_DONE;
}
