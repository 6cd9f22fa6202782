/* What a commissioning test on the hosts measured: perftest, nvidia-smi, IMEX, ptp4l, an adapter's
 * RoCE counters; or that a run died. */
#pragma once

#include "models/base/calendar.h"

#include <glib.h>
#include <stdbool.h>

/* Traces store the numbers of both enums: append, never renumber. */
typedef enum {
    PROBE_BANDWIDTH,
    PROBE_LATENCY,
    PROBE_GPU,
    PROBE_CLOCK,
    PROBE_ROCE,
    PROBE_PAIR_DIED, /* a perftest run, like the next in `death` */
    PROBE_JOB_DIED,  /* an NCCL job, as one host reported it */
    PROBE_CLIQUE,    /* this and the rest are read on racks */
    PROBE_NVLINK_ERRORS,
    PROBE_PATHS,
    PROBE_IMEX,
    PROBE_BLOCK, /* Slurm has `host` in the block `model` */
    PROBE_KINDS
} ProbeKind;

/* The part that a run played in a test. No tool prints it, so a file's path has to say. */
typedef enum {
    PART_PLAIN,
    PART_INCAST,
    PART_VICTIM,
    PART_QOS,
    PART_LOADED,
    PART_HOLDOVER,
    PART_FAILOVER,
    PART_COUNT
} ProbePart;

/* How a GPU stands in its NVLink domain. Traces store these too. */
typedef enum { CLIQUE_JOINED, CLIQUE_DEGRADED, CLIQUE_UNHEALTHY, CLIQUE_OUTSIDE } CliqueState;

enum { PROBE_FIGURES = 6 };

/* Strings are interned. A figure that is not known is NaN. */
typedef struct {
    ProbeKind kind;
    ProbePart part;
    const char *path;
    const char *host;  /* NULL if the file does not say */
    const char *model; /* of a GPU; the adapter that a job died on; otherwise NULL */
    Moment taken;
    union {
        struct {
            double from_lid, to_lid; /* the way that the data went; 0 on RoCE */
            double bytes;
            double value; /* Gb/s one way, or microseconds for half a round trip */
            double is_roce;
            double early; /* the value in the first fifth of a long run; otherwise 0 */
        } pair;
        struct {
            double from_lid, to_lid; /* as in `pair` */
            double status;           /* of the work completion that failed; 0 if none was printed */
            double hosts;            /* that reported the same and named no adapter */
        } death;
        struct {
            double index, links, active, slowest_GBps;
            double chosen; /* 1 if the command line asked for some GPUs only */
        } gpu;
        struct {
            double index, state;             /* a CliqueState */
            double cluster, clique, chassis; /* they only tell one from another; 0 for none */
        } clique;
        struct {
            double index, links, noisy_links, worst_link, worst_count;
        } errors;
        struct {
            double index, peers, by_nvlink; /* its host's other GPUs */
        } paths;
        struct {
            double nodes, unready;
            double other_versions, other_maps, unconnected; /* cells of its table */
            double down;
        } imex;
        struct {
            double samples;  /* from the first lock on */
            double unlocked; /* of those */
            double worst_ns;
            double span_s;
            double longest_gap_s;  /* between two locked samples */
            double master_changes; /* that a lock followed */
        } clock;
        struct {
            double ecn_marks, cnps_handled, cnps_ignored, pauses, pause_storms, discards;
        } roce;
        double figures[PROBE_FIGURES];
    };
} Probe;

static inline const Probe *probe_at(const GArray *probes, unsigned index)
{
    return &g_array_index(probes, Probe, index);
}
