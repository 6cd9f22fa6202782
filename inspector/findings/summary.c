#include "inspector/findings/summary.h"

#include "inspector/findings/check.h"
#include "models/base/words.h"

const char *finding_summary(const Finding *finding)
{
    const Check *check = finding->rule->check;
    if (finding->title)
        return finding->title;
    if (!check->noun)
        return check->predicate;
    return words_intern("%s %s", words_count(finding->items->len, check->noun), check->predicate);
}
