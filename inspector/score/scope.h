/* Some layers and rules, to which an inspection is narrowed. */
#pragma once

#include "inspector/score/score.h"

typedef struct {
    GPtrArray *names; /* as given, interned */
    bool layers[LAYER_COUNT];
    GHashTable *checks; /* a set: those named one by one */
} InspectionScope;

/* From lists such as "cabling,flapping". NULL, with an error, for a name that is neither a layer
 * nor one of these rules. Free the result with scope_free. */
InspectionScope *scope_parse(char *const *lists, const Rules *rules, GError **error);
void scope_free(InspectionScope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InspectionScope, scope_free)

/* Takes the Findings that lie outside it out of the array. */
void scope_narrow(const InspectionScope *scope, GPtrArray *findings);

/* Leaves the score with points for the layers that were named, and no verdict. */
void scope_withhold_verdict(const InspectionScope *scope, Score *score);

/* Whether a check that is required, or that was named, lacks evidence. */
bool scope_is_incomplete(const InspectionScope *scope, const GPtrArray *findings);
