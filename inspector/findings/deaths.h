/* The test runs that died, and that no later run has made good. */
#pragma once

#include "models/evidence/evidence.h"

/* A new array of borrowed pointers to the evidence's Probes of `kind`: PROBE_PAIR_DIED or
 * PROBE_JOB_DIED. */
GPtrArray *deaths_standing(const Evidence *evidence, ProbeKind kind);

/* "gpu-002 mlx5_3", the host alone, or failing that the file. Interned. */
const char *death_subject(const Probe *death);

/* "an NCCL job died in run.log: ...". Interned. */
const char *death_words(const Probe *death);

/* Whether the test is the one that its log's job died in. */
bool deaths_include(const Evidence *evidence, const Measurement *log);
