/* `ibtwin bench`: chooses the kind of run. */
#include "cli/commands/bench/bench.h"
#include "models/base/words.h"
#include "replay/site/platform_file.h"
#include "scenarios/live/exec.h"
#include "twin/preload/standin.h"

static int dispatch(const Bench *bench, GError **error)
{
    if (bench->options->output && !bench_options.calibrated)
        return error_set(error, "-o goes with --calibrate");
    if (output_wants_doc(bench->options) && bench_options.calibrated)
        return error_set(error, "--calibrate has no page; --compare has");
    if (bench_options.compared || bench_options.calibrated)
        return bench_logs(bench, error);
    return (bench_options.duration ? bench_in_time : bench_sweep)(bench, error);
}

static int run_without_fabric(Bench *bench, GError **error)
{
    const char *named = bench->options->source.files.platform;
    const BenchOptions *typed = &bench_options;
    if (typed->routing || typed->order || typed->hostfile ||
        (typed->nodes && (typed->compared || typed->calibrated)))
        return error_set(error, "--%s needs a SOURCE: the fabric that the job runs on",
                         typed->routing    ? "routing"
                         : typed->order    ? "order"
                         : typed->hostfile ? "hostfile"
                                           : "nodes");
    Platform platform;
    if (named && !platform_load(named, &platform, error))
        return EXIT_BAD_INPUT;
    bench->title = "A healthy fabric";
    bench->job_model = (JobModel){
        .platform = named ? &platform : NULL,
        .platform_forced = named != NULL,
        .platform_words = named ? words_intern("%s %s", platform.name,
                                               platform_has_racks(&platform) ? "trays" : "servers")
                                : NULL,
        .gpus_per_node = named ? platform.host_gpus : MOST_GPUS_PER_NODE};
    int status = dispatch(bench, error);
    bench->job_model.platform = NULL;
    return status;
}

static int run_on_fabric(Bench *bench, GError **error)
{
    g_autoptr(Source) source = source_open(&bench->options->source, error);
    if (!source)
        return EXIT_BAD_INPUT;
    if (!source->evidence->latest)
        return error_set(
            error,
            "there is no recording of a fabric among these files; a log goes after --compare");
    bench->source = source;
    bench->title = source->title;
    bench->truth = source->twin                                            ? source->twin->state
                   : source_reads_attached_fabric(&bench->options->source) ? standin_twin()
                                                                           : NULL;
    Survey *survey = survey_new(source->evidence, NULL);
    job_model_open(&bench->job_model, survey, bench->request.routes);
    const char *why_not = bench->job_model.why_not;
    if (!why_not && bench->job_model.fabric.hosts->len == 0)
        why_not = job_model_left_out_words(&bench->job_model.fabric);
    int status =
        why_not ? error_set(error, "no job can be modelled: %s", why_not) : dispatch(bench, error);
    job_model_clear(&bench->job_model);
    survey_free(survey);
    return status;
}

static int run(const Options *options, Output *output, GError **error)
{
    Bench bench = {.options = options, .output = output};
    if (!bench_request_parse(&bench.request, error))
        return EXIT_BAD_INPUT;
    const SourcePaths *files = &options->source.files;
    bool has_fabric = files->paths || files->designs || exec_twin_time() != MOMENT_UNKNOWN;
    return (has_fabric ? run_on_fabric : run_without_fabric)(&bench, error);
}

const Command COMMAND_BENCH = {
    .name = "bench",
    .arguments = "[SOURCE...]",
    .summary = "Predict what nccl-tests would print, or judge what it did",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_JSON | TAKES_PAGE | TAKES_OUTPUT,
    .own_options = BENCH_OPTIONS,
    .run = run,
};
