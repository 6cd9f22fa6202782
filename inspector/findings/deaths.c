#include "inspector/findings/deaths.h"

#include "models/base/words.h"

/* The completion status of a transfer that its peer never acknowledged. */
enum { RETRIES_EXCEEDED = 12 };

static bool is_later(Moment taken, const Probe *death)
{
    return death->taken != MOMENT_UNKNOWN && taken > death->taken;
}

/* Runs of one file are in order, with dates or without. */
static bool pair_ran_again(const GArray *probes, const Probe *death)
{
    FOR_EACH (const Probe, run, probes)
        if (death->death.from_lid > 0 && run->kind == PROBE_BANDWIDTH &&
            run->pair.from_lid == death->death.from_lid &&
            run->pair.to_lid == death->death.to_lid &&
            (is_later(run->taken, death) || (run->path == death->path && run > death)))
            return true;
    return false;
}

static bool job_ran_again(const GPtrArray *logs, const Probe *death)
{
    FOR_EACH_POINTER (const Measurement, log, logs)
        if (death->host && !log->cut_off && log->hosts->len > 1 && is_later(log->taken, death))
            FOR_EACH_POINTER (const char, host, log->hosts)
                if (names_fit(host, death->host))
                    return true;
    return false;
}

GPtrArray *deaths_standing(const Evidence *evidence, ProbeKind kind)
{
    GPtrArray *deaths = g_ptr_array_new();
    FOR_EACH (const Probe, death, evidence->probes)
        if (death->kind == kind &&
            !(kind == PROBE_PAIR_DIED ? pair_ran_again(evidence->probes, death)
                                      : job_ran_again(evidence->measurements, death)))
            g_ptr_array_add(deaths, (gpointer)death);
    return deaths;
}

const char *death_subject(const Probe *death)
{
    if (!death->host)
        return death->path;
    return death->model ? words_intern("%s %s", death->host, death->model) : death->host;
}

const char *death_words(const Probe *death)
{
    double status = death->death.status;
    const char *cause =
        status == RETRIES_EXCEEDED ? "its peer stopped answering (completion status 12), so the "
                                     "fault may lie anywhere on the path"
        : status > 0 ? words_intern("a transfer failed with completion status %.0f", status)
        : death->kind == PROBE_PAIR_DIED ? "a transfer failed"
                                         : "the log names no adapter; NCCL_DEBUG=WARN would";
    return words_intern(
        "%s died in %s: %s%s", death->kind == PROBE_JOB_DIED ? "an NCCL job" : "a perftest run",
        death->path, cause,
        death->death.hosts > 1
            ? words_intern(". It is the first of %.0f hosts that gave up", death->death.hosts)
            : "");
}

bool deaths_include(const Evidence *evidence, const Measurement *log)
{
    FOR_EACH (const Probe, probe, evidence->probes)
        if (probe->kind == PROBE_JOB_DIED && probe->path == log->path)
            return log->cut_off;
    return false;
}
