#include "replay/site/file/lists.h"

#include "models/base/each.h"

void site_read_list(Yaml list, GArray **into, size_t size, void (*read)(Yaml, GArray *))
{
    if (!yaml_present(list))
        return;
    g_clear_pointer(into, g_array_unref);
    *into = g_array_new(FALSE, FALSE, size);
    g_autoptr(GArray) entries = yaml_list(list);
    FOR_EACH_VALUE (Yaml, entry, entries)
        read(entry, *into);
}
