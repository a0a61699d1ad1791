/* Memory in huge pages, for large arrays that are written whole: faulting small pages in one by one
 * takes longer than filling them. */
#pragma once

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FM_HUGE_ARRAY = 4 << 20 /* bytes */
};

/* Asks for them before `size` new bytes are written, and returns `bytes`. The system may refuse. */
static inline void *fm_prefer_huge_pages(void *bytes, size_t size)
{
    const size_t head = (uintptr_t)bytes % (size_t)getpagesize();
    if (size >= FM_HUGE_ARRAY)
        madvise((char *)bytes - head, head + size, MADV_HUGEPAGE);
    return bytes;
}
