/* The parts of a region that a person split, and gave a class each. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A list of parts ends with one whose `pixels` are NULL. */
typedef struct {
    const char *pixels; /* a mask of the item's bounding box, from fm_part_encode */
    int32_t class_id;   /* FM_NO_CLASS if its class has been removed */
} FmPart;

/* Run-length encodes a row-major mask as text: the lengths of its runs, in turn outside and inside
 * the part, with spaces between. The result is interned. */
const char *fm_part_encode(const bool *mask, size_t size);

/* Fills a mask of `size` pixels, unless it is NULL, and returns how many of them are in the part.
 * The text may come from an untrusted file: it ends where it stops making sense. */
size_t fm_part_decode(const char *pixels, bool *mask, size_t size);

/* The class that has most pixels, and its share of them. FM_NO_CLASS if any part has no class. */
int32_t fm_parts_majority(const FmPart *parts, float *share);
