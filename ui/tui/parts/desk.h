/* One item close up: the patch, its scene or other items beside it, and the classes. */
#pragma once

#include "tui/app.h"

typedef struct {
    const char *title; /* of the patch's frame */
    bool blind;        /* nothing that the model or a colleague thinks may show */
    bool map;          /* the scene comes first, and hides nothing */
    bool answered;     /* show the item's label, who gave it, and the second opinions */
} TuiDesk;

/* Of app->item, on the whole body. */
void tui_draw_desk(TuiApp *app, TuiDesk desk);

/* Has the pictures made that the desk would need for another item. */
void tui_desk_prepare(TuiApp *app, TuiDesk desk, uint32_t item);

/* Zooms out a step, if the whole scene then shows. */
void tui_desk_widen(TuiApp *app, TuiDesk desk);

/* Takes the actions that zoom and tint the scene. */
bool tui_desk_act(TuiApp *app, TuiDesk desk, TuiAction action);

/* The annotator's latest answers, newest first, as uint32_t. */
GArray *tui_latest_answers(const TuiApp *app, size_t wanted);
