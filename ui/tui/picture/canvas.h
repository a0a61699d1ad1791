/* Puts a frame on the terminal: the text through curses, then those pictures that are not there
 * already. A frame waits a moment for its pictures, so that a name and its picture come together;
 * but the item to be labeled does not wait for a slow scene. */
#pragma once

#include "tui/picture/render_queue.h"

typedef struct TuiCanvas TuiCanvas;

typedef enum {
    TUI_ROLE_SUBJECT, /* what an answer would be about */
    TUI_ROLE_CONTEXT,
} TuiRole;

TuiCanvas *tui_canvas_new(TuiRenderQueue *queue, const FmPool *pool);
void tui_canvas_free(TuiCanvas *canvas);

/* Starts a frame. Paint its text, and place its pictures, the most important first. */
void tui_canvas_begin(TuiCanvas *canvas);

/* Centres the request's picture in `box`. */
void tui_canvas_place(TuiCanvas *canvas, TuiBox box, GBytes *request, TuiRole role);

/* Sends what can be sent of the frame. Returns the time by which to call again, or sooner when
 * woken: G_MAXINT64 if only a late picture can change the frame, and 0 if it is whole. */
int64_t tui_canvas_present(TuiCanvas *canvas);

/* Whether the frame has subjects, and the terminal has been sent them all. */
bool tui_canvas_shows_subjects(const TuiCanvas *canvas);

/* The terminal can no longer be trusted to show what it was sent. */
void tui_canvas_invalidate(TuiCanvas *canvas);

/* Whether a subject could not be read. */
bool tui_canvas_has_failed(const TuiCanvas *canvas);

/* The spec that the terminal shows in a cell, or NULL; and the pixel of its image that is there. */
const TuiPictureSpec *tui_canvas_locate(const TuiCanvas *canvas, TuiPoint cell, TuiPoint *pixel);
