/* The stated limits. fieldmark(1) lists them; input past one is refused before work starts. */
#pragma once

enum {
    FM_MAX_ITEMS = 20000000,
    FM_MAX_CLASSES = 1000,    /* ever created in one session, since ids are not reused */
    FM_MAX_NAME_LENGTH = 200, /* characters in the name of a class or an annotator */
    FM_MAX_BANDS = 512,
};
