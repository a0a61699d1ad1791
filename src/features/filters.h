/* A dictionary of small colour filters, learned from the pool, and how much of each a patch holds.
 *
 * Terrain has no up or left, so a filter stands for its 8 turned and mirrored forms. Trying all 8
 * costs the work of two, because windows and filters are kept folded. Four pixels a b / c d that
 * mirror each other about the window's centre fold into four parts,
 *
 *     a + b + c + d      a - b + c - d      a + b - c - d      a - b - c + d
 *
 * and mirroring the window only changes the signs of parts. So the inner products of a filter's
 * four parts with the window's give the responses of four forms, and its transpose gives the rest.
 */
#pragma once

#include "base/random.h"
#include "features/bands.h"

enum {
    FM_WINDOW_SIDE = 4,
    FM_WINDOW_HALF = FM_WINDOW_SIDE / 2,
    FM_WINDOW_PARTS = 4,
    FM_WINDOW_TAPS = FM_CHANNELS * FM_WINDOW_HALF * FM_WINDOW_HALF,
    /* A folded window or filter is [part][channel][y][x], with y and x in the top left quarter. */
    FM_WINDOW_SIZE = FM_WINDOW_PARTS * FM_WINDOW_TAPS,
    FM_FILTERS = 32,
    /* A dictionary has FM_WINDOW_SIZE columns. Each filter's row is followed by its transpose's. */
    FM_DICTIONARY_ROWS = 2 * FM_FILTERS,
    FM_FILTER_FEATURES = 4 * FM_FILTERS,
};

/* Writes `count` folded windows from random places in the channels, each less its mean colour and
 * with its contrast evened out. The channels are at least FM_WINDOW_SIDE wide and high. */
void fm_filters_draw_windows(const FmPlane channels[FM_CHANNELS], size_t count, FmRandom *random,
                             FmScratch *scratch, float *windows);

/* Learns a dictionary from such windows, one a row. */
void fm_filters_learn(const FmMatrix *windows, FmRandom *random, float *dictionary);

/* Applies a dictionary to a window at every `step` pixels. For each filter, and for its negative,
 * gives the mean strength of the 8 forms and their spread, which is large if one direction leads.
 */
void fm_filters_describe(const float *dictionary, const FmPlane channels[FM_CHANNELS], size_t step,
                         FmScratch *scratch, float out[FM_FILTER_FEATURES]);
