/* One item close up: the patch, its scene or other items beside it, and the classes. */
#pragma once

#include "tui/views/app.h"

typedef struct {
    const char *title; /* of the patch's frame */
    bool blind;        /* nothing that the model or a colleague thinks may show */
    bool map;          /* the scene comes first, and hides nothing */
    bool answered;     /* show the item's label, who gave it, and the second opinions */
} TuiDetailPane;

/* Of app->item, on the whole body. */
void tui_draw_pane(TuiApp *app, TuiDetailPane pane);

/* Has the pictures made that the pane would need for another item. */
void tui_pane_prefetch(TuiApp *app, TuiDetailPane pane, uint32_t item);

/* Zooms out a step, if the whole scene then shows. */
void tui_pane_widen(TuiApp *app, TuiDetailPane pane);

/* Takes the actions that zoom and tint the scene. */
bool tui_pane_act(TuiApp *app, TuiDetailPane pane, TuiAction action);

/* The annotator's latest answers, newest first, as uint32_t. */
GArray *tui_latest_answers(const TuiApp *app, size_t wanted);
