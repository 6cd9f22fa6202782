/* The ways in which a fabric's evidence reaches an inspector, and what each can show. */
#pragma once

#include "twin/faults/readings.h"

#include <stdbool.h>

typedef enum { PATH_MADS, PATH_TRACE, PATH_KIT, PATH_SAVED, PATH_UFM, PATH_KINDS } PathKind;

enum { ALL_PATHS = (1 << PATH_KINDS) - 1 };

/* Those whose output an operator may have saved. */
typedef enum {
    TOOL_IBNETDISCOVER,
    TOOL_IBLINKINFO,
    TOOL_IBQUERYERRORS,
    TOOL_IBDIAGNET,
    TOOL_OPENSM,
    TOOL_IBSTAT,
    TOOL_MLXLINK,
    TOOL_KINDS
} Tool;

/* Both are NULL-terminated, as scenarios spell them. */
extern const char *const PATH_NAMES[PATH_KINDS + 1];
extern const char *const TOOL_NAMES[TOOL_KINDS + 1];

typedef struct {
    PathKind kind;
    unsigned tools; /* of PATH_SAVED: one bit for each Tool */
} EvidencePath;

static inline bool path_has_tool(EvidencePath path, Tool tool)
{
    return path.kind == PATH_SAVED && path.tools >> tool & 1;
}

/* Whether the evidence is the files of one visit, papers and all. */
static inline bool path_is_files(EvidencePath path)
{
    return path.kind >= PATH_KIT;
}

/* The Readings that the path is sure to give of a fabric, with or without XDR's planes. The papers
 * and a test run come beside it. */
Readings path_readings(EvidencePath path, bool planar);
Readings path_ethernet_readings(EvidencePath path);

/* As a scenario's `evidence` has it. Interned. */
const char *path_text(EvidencePath path);

/* Whether this machine has the programs that such a path runs. */
bool path_can_run(PathKind kind);
