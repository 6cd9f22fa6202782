/* Resolving a command's SOURCE arguments: a scenario, recorded files, or the attached fabric. The
 * caller frees a Source with source_free, and a Twin with twin_free. On failure a function returns
 * NULL, and sets `error`. */
#pragma once

#include "inspector/collect/query.h"
#include "replay/intake/sources.h"
#include "scenarios/scenario/scenario.h"

typedef struct {
    SourcePaths files;
    bool live;            /* read the attached fabric */
    const Access *access; /* how; may be NULL */
    int64_t seed;         /* replaces a scenario's own, unless it is SEED_AS_WRITTEN */
    SnapshotTap tap;      /* may be NULL */
    void *tap_context;
    const When *until; /* a scenario is played only so far; may be NULL */
    bool papers_only;  /* a twin takes no daily telemetry, since the caller will not look at it */
    bool twin_only;    /* nor is it inspected: its evidence stays empty */
} SourceRequest;

typedef struct {
    const char *title; /* what a report calls it; interned */
    Evidence *evidence;
    Scenario *scenario; /* NULL unless the source is a scenario, or a cabling plan alone */
    Twin *twin;         /* NULL then too, and for a scenario that only names a recording */
} Source;

/* Whether a SOURCE is a scenario, by its content, or could only be the name of one. */
bool source_is_scenario(const char *path);

/* With `live`, or inside exec with no other source. */
bool source_reads_attached_fabric(const SourceRequest *request);

/* The evidence may be left without a snapshot, if only papers were given. */
Source *source_open(const SourceRequest *request, GError **error);

/* The same, but the one path must be a scenario. */
Source *source_open_scenario(const SourceRequest *request, GError **error);

/* The twin of a source, as it stands at the end of its scenario or a day after its recording. */
Twin *source_open_twin(const SourceRequest *request, GError **error);

/* The site's name, or else the last part of the path. Interned. */
const char *source_title(const Evidence *evidence, const char *path);

void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)
