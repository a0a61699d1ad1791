/* Renders requests to encoded images (the terminal's bytes) on other threads, so that no key waits
 * for a decoder. A few threads render what is visible. Each has its own share of the sources, so a
 * sheet of patches from many large files is decoded on several cores, and no file twice. One more,
 * with a low priority, prefetches, so that a wrong guess never delays the screen. */
#pragma once

#include "tui/picture/render_request.h"

typedef struct TuiRenderQueue TuiRenderQueue;

typedef enum {
    TUI_PRIORITY_VISIBLE,
    TUI_PRIORITY_PREFETCH,
} TuiPriority;

TuiRenderQueue *tui_render_queue_new(const FmPool *pool);
void tui_render_queue_free(TuiRenderQueue *queue);

/* Renders the image, unless it exists, and then calls tui_wake. First in, first out for
 * each source. */
void tui_render_queue_add(TuiRenderQueue *queue, GBytes *request, TuiPriority priority);

/* Drops the requests that have not been started, and stops a scene that has. If that is requested
 * again, it goes on where it stopped. */
void tui_render_queue_cancel(TuiRenderQueue *queue, TuiPriority priority);

/* A new reference to the encoded image, or NULL if it is not ready. */
GBytes *tui_render_queue_result(TuiRenderQueue *queue, GBytes *request);

/* Why the encoded image could not be made, as a string; or NULL. */
GBytes *tui_render_queue_failure(TuiRenderQueue *queue, GBytes *request);

/* Lets what failed be tried again. */
void tui_render_queue_clear_failures(TuiRenderQueue *queue);
