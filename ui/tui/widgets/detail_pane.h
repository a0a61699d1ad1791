/* One item close up: the patch, its scene or other items beside it, and the classes. */
#pragma once

#include "tui/widgets/legend.h"
#include "tui/widgets/live_map.h"

typedef struct {
    const char *title; /* of the patch's frame */
    bool blind;        /* nothing that the model or a colleague thinks may show */
    bool map;          /* the scene comes first, and hides nothing */
    bool answered;     /* show the item's label, who gave it, and the second opinions */
    uint32_t centre;   /* of a map: the item that its window is laid around */

    FmSession *session;
    TuiLiveMap *live_map;
    TuiDisplay *display;
    const TuiLegend *legend;
    uint32_t item;
} TuiDetailPane;

/* On the whole body. */
void tui_draw_pane(TuiDetailPane pane);

/* Renders ahead of time the pictures that the pane would need for another item. */
void tui_pane_prefetch(TuiDetailPane pane, uint32_t item);

/* What the pane shows of the item's scene, before any tint. */
TuiPictureSpec tui_pane_scene(TuiDetailPane pane);

/* Zooms out a little from the usual view, if the whole scene then shows. */
void tui_pane_widen(TuiDetailPane pane);

/* Zooms the scene in (1) or out (-1), if that makes a difference. */
void tui_pane_zoom(TuiDetailPane pane, int step);

/* The annotator's latest answers, newest first and without the pane's item, as uint32_t. */
GArray *tui_latest_answers(TuiDetailPane pane, size_t wanted);
