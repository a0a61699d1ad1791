/* Writes a PNG file a row at a time, with settings chosen for speed. */
#pragma once

#include "pool/pixels.h"

typedef enum {
    FM_PNG_GREY,
    FM_PNG_RGB,
    FM_PNG_PACKED_RGB, /* from three bytes per pixel */
    FM_PNG_INDEXED,    /* from one index into a palette per pixel */
} FmPngKind;

enum {
    FM_PNG_UNKNOWN = 255 /* the index that is black */
};

/* Gives the next row: one byte per pixel, or four for FM_PNG_RGB, of which the last is dropped. The
 * row lasts until the next call. NULL on error. */
typedef const uint8_t *FmPngRows(void *data, size_t y, GError **error);

/* `palette` is for FM_PNG_INDEXED: the 0xRRGGBB of each index below FM_PNG_UNKNOWN. */
bool fm_png_write(const char *path, FmPngKind kind, const uint32_t *palette, size_t width,
                  size_t height, FmPngRows *rows, void *data, GError **error);

/* Writes a picture without its alpha: as FM_PNG_RGB, or as FM_PNG_GREY, which spoils it. */
bool fm_png_write_picture(const char *path, FmPngKind kind, FmPicture *picture, GError **error);
