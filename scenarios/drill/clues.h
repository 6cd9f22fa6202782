/* How each finding gives itself away: hints beforehand, and afterwards a command and its line. The
 * words and commands are in each Check. */
#pragma once

#include "scenarios/drill/solution.h"
#include "scenarios/source/drill.h"

/* Adds a hint about the worst finding that `reported` (interned rule ids) lacks. False if that has
 * had all its hints, and so have the others. */
bool hint_take(Drill *drill, const Solution *solution, const GPtrArray *reported);

/* Interned. */
const char *hint_words(const Hint *hint, const Solution *solution);

/* A scratch copy of the trainee's folder, with access to the twin. */
typedef struct ClueShell ClueShell;

/* Borrows the solution. NULL, with `error` set, on failure. */
ClueShell *clues_open(const Solution *solution, GError **error);
void clues_close(ClueShell *clues);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClueShell, clues_close)

typedef struct {
    const char *command; /* both are interned */
    const char *lines;   /* what it really printed; "" if nothing, as when the tool is missing */
} Clue;

Clue clue_for(const ClueShell *clues, const Finding *finding, const Item *item);
