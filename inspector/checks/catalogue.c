#include "inspector/checks/catalogue.h"

#include "models/base/error.h"
#include "models/base/words.h"

#define POINT_TO(check) &(check),

const Check *const CHECKS[] = {ALL_CHECKS(POINT_TO) NULL};

const Check *check_find(const char *id, GError **error)
{
    const char *ids[G_N_ELEMENTS(CHECKS)];
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++)
        ids[i] = CHECKS[i] ? CHECKS[i]->id : NULL;
    int index = words_index(id, ids);
    if (index < 0)
        error_set(error, "unknown rule '%s': %s", id, words_suggest(id, ids));
    return index < 0 ? NULL : CHECKS[index];
}
