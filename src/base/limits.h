/* The stated limits. fieldmark(1) lists them; input past one is refused before work starts. */
#pragma once

enum {
    FM_MAX_ITEMS = 20000000,
    FM_MAX_CLASSES = 1000,    /* ever created in one session, since ids are not reused */
    FM_MAX_NAME_LENGTH = 200, /* characters in the name of a class or an annotator */
    FM_MAX_BANDS = 512,
    FM_MAX_SIDE = 1000000,             /* pixels along one side of any image */
    FM_MAX_DECODED_PIXELS = 500000000, /* in a PNG or a JPEG, which are decoded whole */
    FM_MAX_ITEM_VALUES = 200000000,    /* pixels times bands in one item */
    FM_MAX_UNPACKED_GIB = 4,           /* a gzipped array, which is unpacked into memory */
};

/* An id that no item has. */
#define FM_NO_ITEM UINT32_MAX
