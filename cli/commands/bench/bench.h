/* `ibtwin bench`: its options, and its three kinds of run. A function that takes `error` sets it
 * when it returns false or NULL. The caller frees the arrays, documents and models that it is
 * given; text is interned. */
#pragma once

#include "cli/common/command.h"
#include "inspector/bandwidth/job_model.h"
#include "inspector/report/bench/bench.h"
#include "models/base/error.h"

/* As they were typed. Each is NULL, 0 or false if it was not. */
typedef struct {
    char *collective, *algorithm, *protocol, *routing;
    char *nodes, *hostfile, *order;
    char *least, *most;
    double factor;
    int gpus_per_node, channels, cross_nic, queue_pairs;
    gboolean sharp, no_pxn;
    char *weak_nvlink, *straggler;
    char *duration, *record;
    char **others, **flaps, **slowings;
    char **compared, **calibrated;
} BenchOptions;

extern BenchOptions bench_options;
extern const GOptionEntry BENCH_OPTIONS[];

/* What the options say, apart from the hosts. */
typedef struct {
    Collective collective;
    Settings settings;
    int routes;
    uint64_t least_bytes, most_bytes;
    double nvlink_share;
    double straggle_s;
} BenchRequest;

bool bench_request_parse(BenchRequest *request, GError **error);

typedef struct {
    const Options *options;
    Output *output;
    BenchRequest request;
    Source *source;         /* NULL without a fabric */
    const TwinState *truth; /* of the twin that the source is a reading of; or NULL */
    JobModel job_model;
    const char *title;
} Bench;

/* The hosts that --nodes, --hostfile and --order choose, and that in words. Needs a fabric. */
GArray *bench_hosts(const Bench *bench, const char **words, GError **error);

/* The hosts of a Slurm list. */
GArray *bench_hosts_listed(const Bench *bench, const char *list, GError **error);
GPtrArray *bench_host_names(const Bench *bench, const GArray *hosts); /* takes NULL */
const char *bench_host_list(const Bench *bench, const GArray *hosts);

unsigned bench_gpus_per_node(const Bench *bench);

/* The model of a job on the fabric, or with `job` NULL of `nodes` on one that never blocks. False
 * if the settings leave no algorithm. */
bool bench_predictor(const Bench *bench, Collective collective, const Job *job, unsigned nodes,
                     Predictor *predictor, GError **error);

/* Takes `result` over, and makes it the output, with the schema and the title. */
void bench_output_json(const Bench *bench, json_t *result);

/* Each returns the exit status. */
int bench_sweep(const Bench *bench, GError **error);
int bench_in_time(const Bench *bench, GError **error);
int bench_logs(const Bench *bench, GError **error);

/* The model of the fabric once every finding is repaired. NULL without a fabric, or with nothing to
 * repair. */
typedef struct RepairedModel RepairedModel;
RepairedModel *repaired_model_open(const Bench *bench);
void repaired_model_free(RepairedModel *repairs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RepairedModel, repaired_model_free)

/* An empty document, a sweep's whole one, and a log's section. `predictor` may be NULL. */
Doc *bench_doc(const Bench *bench);
Doc *bench_sweep_doc(const Bench *bench, const Sweep *sweep);
void bench_log_doc(Doc *doc, const Bench *bench, const RepairedModel *repairs,
                   const Measurement *log, const Predictor *predictor);
