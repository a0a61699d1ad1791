/* Colours for classes, as 0xRRGGBB. */
#pragma once

#include "base/error.h"

#define FM_NO_COLOUR UINT32_MAX

/* Reads "#3c8fd0", "3C8FD0", "#38d", "60,143,208" or a word that fm_colour_of_name knows. */
bool fm_colour_parse(const char *text, uint32_t *colour, GError **error);

/* The colour that maps use for a class so named, by its English words; or FM_NO_COLOUR. */
uint32_t fm_colour_of_name(const char *name);

/* A vivid colour of the same hue as a picture's mean; FM_NO_COLOUR if that is nearly grey. */
uint32_t fm_colour_of_ground(uint32_t mean);

/* The colour most like `wanted` that can be told from those `taken`, also with a colour vision
 * deficiency. Unless it is `wanted` itself, a terminal with 256 colours has it. */
uint32_t fm_colour_choose(uint32_t wanted, const uint32_t *taken, size_t count);
