/* A histogram of oriented gradients (HOG): how much of a shape's outline faces each of 8 directions
 * near each point of a coarse grid. */
#pragma once

enum {
    FM_CANVAS_SIDE = 24,
    FM_HOG_GRID = 7,
    FM_HOG_DIRECTIONS = 8,
    FM_HOG_SIZE = FM_HOG_GRID * FM_HOG_GRID * FM_HOG_DIRECTIONS,
};

typedef struct {
    /* With the blank pixel all round that a gradient needs. */
    float ink[FM_CANVAS_SIDE + 2][FM_CANVAS_SIDE + 2];
} FmCanvas;

/* The order is [grid column][grid row][direction], and directions turn from x towards y. */
void fm_hog_describe(const FmCanvas *canvas, float out[FM_HOG_SIZE]);
