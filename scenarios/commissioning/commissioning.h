/* The evidence for the gates: recorded, or made by putting a scenario's twin through the tests. */
#pragma once

#include "scenarios/source/source.h"

/* Opens the source, and keeps its snapshots in `logbook`. If it is a scenario, the tests follow its
 * end, and last as long as the rules ask. Free it with source_free. NULL, with `error` set, on
 * failure. */
Source *commissioning_open(const SourceRequest *request, const Rules *rules, GPtrArray *logbook,
                           GError **error);

/* Whether the source, as opened under `rules`, holds the evidence that it would under `other`,
 * which differs only in its gates' limits. */
bool commissioning_holds_for(const Source *source, const Rules *rules, const Rules *other);
