#include "inspector/collect/link.h"

void link_reading_free(LinkReading *reading)
{
    g_clear_pointer(&reading->snapshot, snapshot_unref);
    g_free(reading);
}
