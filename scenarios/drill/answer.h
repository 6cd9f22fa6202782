/* A trainee's answer, and its marks. On failure a function returns NULL or false, and sets `error`.
 */
#pragma once

#include "inspector/findings/item_filter.h"
#include "scenarios/drill/solution.h"
#include "scenarios/source/drill.h"

enum { PASS_MARK = 80 };

/* One rule that the answer or the solution has. Strings are interned. */
typedef struct {
    const char *rule;
    const Finding *finding; /* NULL if it was invented */
    bool reported;
    int severity;      /* as reported, or UNSTATED */
    GArray *namings;   /* of ItemFilter, as reported */
    GPtrArray *missed; /* the finding's Items that were not named */
    GPtrArray *wrong;  /* the names that fit none */
} Entry;

typedef struct {
    Result verdict;
    GArray *entries; /* of Entry: the solution's findings by number, and then the invented */
    unsigned found, missed, invented;
    unsigned missed_ports, wrong_ports, wrong_severities; /* of what was found */
    bool right_verdict;
    unsigned hint_cost;
    unsigned marks; /* out of 100 */
} Grade;

/* Reads the answer and marks it. One that names what does not exist is an error, and no attempt. */
Grade *grade_answer(const TextFile *answer, const Drill *drill, const Solution *solution,
                    GError **error);
void grade_free(Grade *grade);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grade, grade_free)

static inline const Entry *grade_entry(const Grade *grade, unsigned index)
{
    return &g_array_index(grade->entries, Entry, index);
}

/* The rules that an unfinished answer reports, as interned ids. Mistakes in it are passed over. The
 * caller unrefs the array. */
GPtrArray *answer_rules(const TextFile *answer);

unsigned hint_cost(const Hint *hint);
