/* A fabric held to its covenants. Snapshots stream through a Watch, which keeps the last one, what
 * each port last held, and a few figures for each. */
#pragma once

#include "inspector/bandwidth/measured.h"
#include "inspector/covenants/covenant.h"
#include "inspector/covenants/monitoring.h"
#include "models/evidence/evidence.h"

typedef struct Watch Watch;

/* `known` is the evidence as read once already, for its papers and logs; it is borrowed, like the
 * rules. `until` is the last day to judge, or MOMENT_UNKNOWN for the evidence's own. Free the
 * result with watch_free. */
Watch *watch_new(const Evidence *known, const Rules *rules, Moment until);
void watch_free(Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)

/* A SnapshotTap, whose context is the Watch. */
void watch_add(Snapshot *snapshot, void *context);

/* Free the result with monitoring_free. NULL, with an error, if no dated snapshot fell in the
 * period or the period is too long. */
Monitoring *watch_finish(Watch *watch, GError **error);
