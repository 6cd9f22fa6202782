/* The parts of `ibtwin collect`. A function that takes `error` sets it when it returns false. */
#pragma once

#include "cli/common/command.h"
#include "cli/common/progress.h"
#include "inspector/collect/collect.h"
#include "inspector/collect/ufm.h"

extern const GOptionEntry COLLECT_OPTIONS[];

/* What the options ask for. It points into itself, so it stays where it was read. */
typedef struct {
    MadAccess mads; /* UFM is asked at its pace too */
    UfmAccess ufm;  /* its URL is NULL for reading by MAD */
    bool tables;
    int64_t every_s; /* 0 for one snapshot */
    int64_t for_s;   /* 0 for no end */
    char *token;
} CollectRequest;

bool collect_request_read(const Options *options, CollectRequest *request, GError **error);
void collect_request_clear(CollectRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CollectRequest, collect_request_clear)

/* What came of it. Sentences are interned. */
typedef struct {
    const char *path;
    unsigned snapshots; /* that were added */
    Snapshot *last;     /* NULL if none was */
    bool simulated;
    bool cut_short;      /* `last` was interrupted */
    bool dropped;        /* a later one was, and was not kept */
    double busy_s;       /* spent asking */
    GPtrArray *failures; /* what could not be read, and why */
    GPtrArray *warnings;
} CollectResult;

void collect_summarise(const Options *options, const CollectRequest *request,
                       const CollectResult *result, Output *output);

/* A Pace's watch: keeps a line of progress on a terminal, and stops at a signal. */
bool progress_watch(const Pace *pace);

/* Says something on standard error without waiting for the summary. */
void progress_warn(const char *sentence);
