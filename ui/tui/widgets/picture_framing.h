/* Chooses what a picture shows, and how large it is, for the room that there is. */
#pragma once

#include "tui/picture/canvas.h"
#include "tui/widgets/spectrum.h"
#include "tui/widgets/stroke.h"

typedef enum {
    TUI_TINT_NONE,
    TUI_TINT_CLASS,
    TUI_TINT_DOUBT,
    TUI_TINTS,
} TuiTint;

typedef struct {
    bool swapped, contrast, similar, spectrum;
    uint32_t composite;   /* see fm_pool_composite */
    bool guess, unmarked; /* for this item only */
    TuiTint tint;
    int zoom; /* steps in from the usual view of a scene */
} TuiViewOptions;

/* The part of a region that is outlined in its place. */
typedef struct {
    uint32_t item;
    const char *pixels; /* as in FmPart; NULL if there is none */
} TuiPart;

/* Where pictures are drawn, and how. */
typedef struct {
    const FmPool *pool;
    TuiSize size;
    TuiGraphics graphics;
    TuiViewOptions options;
    TuiPart part;
    FmRect point; /* the pixel that the audit asks about, in place of its item; or empty */
    TuiSpectra spectra;
    TuiStrokeArea stroke;
    TuiRenderQueue *queue;
    TuiCanvas *canvas;
} TuiDisplay;

const FmSource *tui_source_of(const FmPool *pool, uint32_t item);
bool tui_item_has_scene(const FmPool *pool, uint32_t item);

/* What lies between the top line and the three at the bottom. */
TuiBox tui_display_body(const TuiDisplay *display);

/* How many columns make a square with `rows` rows. */
int tui_square_width(const TuiDisplay *display, int rows);

/* The item alone; a region with as much of the ground around it as leaves it clear to see. */
TuiPictureSpec tui_patch_spec(const TuiDisplay *display, uint32_t item, TuiBox box);

/* The close-up of the display's point, which lies in the item. */
TuiPictureSpec tui_point_spec(const TuiDisplay *display, uint32_t item, TuiBox box);

/* The item marked in its scene. At zoom 0 the scene fills the box; below that, more of it shows. */
TuiPictureSpec tui_scene_spec(const TuiDisplay *display, uint32_t item, TuiBox box, int zoom);

/* Which pixels of a region's bounding box are outlined. The caller frees the mask. */
bool *tui_marked_pixels(const TuiDisplay *display, uint32_t item);

/* Places a close-up, with a region's outline, or renders it ahead of time. */
void tui_place_picture(const TuiDisplay *display, TuiBox box, const TuiPictureSpec *spec,
                       TuiRole role);
void tui_prefetch_picture(const TuiDisplay *display, const TuiPictureSpec *spec);
