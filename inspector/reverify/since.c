#include "inspector/reverify/since.h"

#include "inspector/survey/lists.h"
#include "models/base/words.h"

void since_free(Since *since)
{
    g_array_unref(since->earlier.closing.rules);
    g_array_unref(since->earlier.switch_guids);
    g_hash_table_unref(since->earlier.file_hashes);
    g_array_unref(since->findings);
    g_array_unref(since->conditions);
    g_ptr_array_unref(since->notes);
    g_free(since);
}

const char *tracked_label(const Tracked *tracked)
{
    return finding_label(&(Finding){.number = tracked->number});
}

void tracked_count(const Tracked *tracked, unsigned counts[ITEM_STATUSES])
{
    FOR_EACH (const TrackedItem, item, tracked->items)
        counts[item->status]++;
}

const char *since_count_words(const unsigned counts[ITEM_STATUSES])
{
    static const ItemStatus ORDER[] = {ITEM_FIXED, ITEM_OPEN, ITEM_NEW, ITEM_NOT_RECHECKED};
    static const char *const WORDS[] = {"fixed", "open", "new", "not re-checked"};
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (size_t i = 0; i < ITEM_STATUSES; i++)
        if (counts[ORDER[i]] > 0)
            sentences_add(parts, "%s %s", words_number(counts[ORDER[i]]), WORDS[i]);
    return parts->len ? words_list(parts, parts->len) : "nothing outstanding";
}
