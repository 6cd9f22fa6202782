/* Runs numbered jobs, each in a process of its own, so that a crash or a hang costs only that job.
 * No process outlives the caller. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct {
    unsigned count;
    unsigned at_once;   /* 0 for one on each processor */
    unsigned timeout_s; /* for each job; 0 for none */

    /* Runs in the job's process. Returns an object or an array, or NULL with an error. */
    json_t *(*work)(unsigned index, void *context, GError **error);

    /* Runs in the caller's, in order of index whatever `at_once` is. It borrows the result; or that
     * is NULL, and the interned `failure` says why. Returning false ends all the jobs. */
    bool (*done)(unsigned index, json_t *result, const char *failure, void *context);
    void *context;
} Workers;

/* False, with `error` set, only if a process could not be started. */
bool workers_run(const Workers *workers, GError **error);
