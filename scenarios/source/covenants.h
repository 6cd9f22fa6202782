/* Holding a SOURCE to its covenants, and what a scenario expects of that. The caller owns the
 * Monitoring. On failure a function returns NULL or false, and sets `error`. */
#pragma once

#include "inspector/covenants/monitor.h"
#include "scenarios/source/source.h"

/* A trace's papers may come after its snapshots, so `source`, which `request` opened, is read a
 * second time. `until` is as for watch_new. */
Monitoring *covenants_monitor(const SourceRequest *request, const Source *source,
                              const Rules *rules, Moment until, GError **error);

/* Shows the snapshots of that second reading to each Watch in `watches`. */
bool covenants_watch(const SourceRequest *request, const Source *source, GPtrArray *watches,
                     GError **error);

/* Adds an Outcome for each covenant that the source's scenario names, and for any other breach. */
bool covenants_check(const SourceRequest *request, const Source *source, const Rules *rules,
                     GArray *outcomes, GError **error);

/* The same, for a scenario that expects something of its covenants and has been monitored. */
void covenants_compare(const Source *source, const Monitoring *monitoring, GArray *outcomes);
