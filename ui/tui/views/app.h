/* The state of the screen, what a view is, and what views have in common. */
#pragma once

#include "base/limits.h"
#include "tui/views/seen_guard.h"
#include "tui/widgets/convergence_chart.h"
#include "tui/widgets/detail_pane.h"
#include "tui/widgets/key_bindings.h"
#include "tui/widgets/thumbnail_grid.h"

typedef struct TuiApp TuiApp;

/* A class or another label; or, with a name, a class to be created. */
typedef struct {
    int32_t label;
    const char *new_name;
    const FmPart *parts; /* with FM_MIXED, of a region that was split; else NULL */
} TuiAnswer;

/* The callbacks that a view does not need are NULL. */
typedef struct {
    TuiViewId id;
    const char *title, *prompt;
    TuiPaneKind pane;
    bool needs_labels;
    bool is_sheet;         /* of thumbnails: see thumbnail_sheet.h */
    bool adds_class_first; /* as a step of its own, so `answer` never gets a new name */
    size_t state_size;     /* of app->state, which starts as zeros */
    const char *(*why_not)(const TuiApp *app);
    /* On opening, and when an undo or another annotator has changed the label state. `focus` is an
     * item of interest, or FM_NO_ITEM. */
    void (*update)(TuiApp *app, uint32_t focus);
    void (*close)(TuiApp *app);
    void (*draw)(TuiApp *app);
    /* Whether it took the action. If not, the action has its usual effect. */
    bool (*act)(TuiApp *app, TuiAction action, TuiKey key);
    /* The mouse was pressed on a pixel of a picture, or dragged onto one of the scene. */
    void (*point)(TuiApp *app, const TuiPictureSpec *picture, TuiPoint pixel, bool dragged);
    /* For app->item, which has been seen. */
    void (*answer)(TuiApp *app, TuiAnswer answer);
    /* Requests the `rank`th likeliest next pictures, and returns whether there may be more. */
    bool (*prefetch)(TuiApp *app, size_t rank);
} TuiView;

extern const TuiView tui_label_view, tui_audit_view, tui_map_view, tui_review_view, tui_page_view,
    tui_doubt_page_view, tui_sample_page_view, tui_like_view, tui_classes_view, tui_progress_view;

typedef struct {
    GArray *items; /* uint32_t */
    size_t cursor;
    int zoom;
    TuiGrid grid;
    bool close_up; /* the item at the cursor is shown alone, in the pane */
} TuiSheet;

typedef enum {
    TUI_TONE_PLAIN,
    TUI_TONE_SAVED,
    TUI_TONE_NOTICE,
    TUI_TONE_FAILURE,
} TuiTone;

/* What Enter does, while the message is a question. */
typedef void TuiConfirmed(TuiApp *app, int64_t argument);

struct TuiApp {
    FmSession *session;
    const FmPool *pool;
    const FmLabelState *labels;

    TuiDisplay display;
    TuiLegend legend;
    TuiPane pane;
    TuiSheet sheet;
    TuiSeenGuard guard;

    const TuiView *view;
    void *state;
    bool helping, quitting;
    bool pressed_on_scene; /* by the mouse: only from there does a drag draw */

    /* These are too slow to compute between a key and its picture, so they follow it. */
    double shares[FM_MAX_CLASSES]; /* by class id */
    TuiChanges changes;

    uint32_t item;   /* on show, or FM_NO_ITEM */
    GArray *parts;   /* of FmPart, while that is split; else NULL */
    bool committed;  /* a step, since the latest fresh press of a key */
    size_t revision; /* that the view knows of */

    float *example; /* the vector of --like, until "more like this" takes it */

    TuiPrompt prompt;
    char *message;
    TuiTone tone;
    TuiConfirmed *on_confirm; /* if the message is a question */
    int64_t argument, asked_at;
};

/* Why a view cannot be opened now, or NULL. */
const char *tui_app_why_not(const TuiApp *app, TuiViewId id);
void tui_app_open(TuiApp *app, TuiViewId id);
void tui_app_close_view(TuiApp *app);

/* Makes the item the one that answers are about, once it has been seen. */
void tui_app_show(TuiApp *app, uint32_t item);

/* The same for an item whose picture is already up: its viewing time goes on. */
void tui_app_select(TuiApp *app, uint32_t item);

/* Gives up a stroke or a split that has no answer yet. Returns whether there was one. */
bool tui_app_drop_draft(TuiApp *app);

/* Lets the view catch up with the label state. */
void tui_app_update(TuiApp *app, uint32_t focus);

/* Measures the window anew, and has the next frame drawn from nothing. */
void tui_app_redraw_all(TuiApp *app);

void tui_app_message(TuiApp *app, TuiTone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
void tui_app_clear_message(TuiApp *app);

/* Asks a question. `action` gets `argument` when Enter confirms; any other key cancels. */
void tui_app_ask(TuiApp *app, TuiConfirmed *action, int64_t argument, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Asks "`question` 'what is typed'?", and warns if that name would take a class's key. */
void tui_app_ask_new_name(TuiApp *app, TuiConfirmed *action, int64_t argument,
                          const char *question);

/* Takes the outcome of a step: frees and shows the error, or counts it and says what was saved. */
bool tui_app_saved(TuiApp *app, GError *error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Commits an answer for the item on show, and says how that went. */
bool tui_app_record(TuiApp *app, TuiAnswer answer, FmReason reason);

/* The same for an item that the annotator picked out. An answer that changes nothing is not
 * logged, unless it settles a conflict. */
bool tui_app_correct(TuiApp *app, TuiAnswer answer);

void tui_draw_screen(TuiApp *app);

/* Brings the final labels up to date, and says so on the screen if that takes a while. */
void tui_predict_all(TuiApp *app);

/* Undo asks first if it would take back more than one answer. */
void tui_undo(TuiApp *app);
void tui_redo(TuiApp *app);

/* Splits the region in two along its strongest edge; or, while it is split, the part on show. */
void tui_split(TuiApp *app);

/* Takes a class for the part on show. After the last part, the view gets the region's answer. */
void tui_split_answer(TuiApp *app, int32_t label);
