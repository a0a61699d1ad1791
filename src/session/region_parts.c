#include "session/region_parts.h"

#include "base/limits.h"
#include "learn/model.h"

const char *fm_part_encode(const bool *mask, size_t size)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool inside = false;
    for (size_t start = 0, end = 0; start < size; start = end, inside = !inside) {
        while (end < size && mask[end] == inside)
            end++;
        g_string_append_printf(text, text->len ? " %zu" : "%zu", end - start);
    }
    return g_intern_string(text->str);
}

size_t fm_part_decode(const char *pixels, bool *mask, size_t size)
{
    size_t at = 0, area = 0;
    if (mask)
        memset(mask, false, size);
    for (bool inside = false; g_ascii_isdigit(*pixels); inside = !inside) {
        char *end;
        const uint64_t stated = g_ascii_strtoull(pixels, &end, 10), length = MIN(stated, size - at);
        if (mask)
            memset(mask + at, inside, length);
        area += inside ? length : 0;
        at += length;
        pixels = end + (*end == ' ');
    }
    return area;
}

int32_t fm_parts_majority(const FmPart *parts, float *share)
{
    size_t areas[FM_MAX_CLASSES] = {0}, total = 0;
    int32_t best = parts->class_id;
    for (const FmPart *part = parts; part->pixels; part++) {
        if (part->class_id == FM_NO_CLASS)
            return FM_NO_CLASS;
        const size_t area = fm_part_decode(part->pixels, NULL, UINT32_MAX);
        total += area;
        areas[part->class_id] += area;
        best = areas[part->class_id] > areas[best] ? part->class_id : best;
    }
    *share = (float)areas[best] / (float)MAX(total, 1);
    return best;
}
