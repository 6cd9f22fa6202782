/* Memory for the engine's arrays. Private to this folder. */
#pragma once

#include <glib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* A zeroed array that starts on a cache line, for g_aligned_free. A large one asks for huge pages:
 * with small ones, nearly every hop in a large fabric misses the TLB. */
static inline void *pages_new(size_t count, size_t size)
{
    size_t bytes = MAX(count, 1) * size;
    size_t alignment = bytes >= HUGE_PAGE_BYTES / 2 ? HUGE_PAGE_BYTES : 64;
    bytes = (bytes + alignment - 1) / alignment * alignment;
    void *block = g_aligned_alloc(1, bytes, alignment);
    if (alignment == HUGE_PAGE_BYTES)
        madvise(block, bytes, MADV_HUGEPAGE);
    return memset(block, 0, bytes);
}
