/* A drill: a case whose faults a trainee has to find. docs/guides/training.md is the reference. On
 * failure a function returns NULL or false, and sets `error`. Free a Drill with drill_free. */
#pragma once

#include "inspector/score/inspection.h"
#include "scenarios/scenario/scenario.h"

#define DRILL_STATE_FILE "drill.json"
#define DRILL_ANSWER_FILE "answer.yaml"

/* Set inside a drill's `exec`, where an export must not mark the findings. */
#define DRILL_VARIABLE "IBTWIN_DRILL"

enum { DRILL_FORMAT = 1, HINT_LEVELS = 3 };

/* The cases that ship, in the order to take them. */
extern const EmbeddedFile COURSE[];

typedef struct {
    const char *rule; /* the finding that it is about; "" if none was left */
    unsigned level;   /* from 1 */
} Hint;

/* What the folder's sealed state holds. Strings are interned. */
typedef struct {
    const char *folder;
    const char *path; /* of the case: its name, if it ships or is random */
    const char *text; /* of the case */
    const char *trainee;
    int64_t seed;
    GArray *hints;         /* of Hint */
    const char *submitted; /* the answer file as it was handed in; NULL until then */
} Drill;

/* `name` is a case of the course, "random", or a scenario. `seed` may be SEED_AS_WRITTEN. */
Drill *drill_new(const char *name, int64_t seed, const char *trainee, GError **error);
Drill *drill_load(const char *folder, GError **error);
bool drill_save(const Drill *drill, GError **error);
void drill_free(Drill *drill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drill, drill_free)

bool drill_is_folder(const char *path);

/* The case, with the drill's seed and no more evidence than the trainee has. */
Scenario *drill_scenario(const Drill *drill, GError **error);
