/* The state of the screen, what a view is, and what views have in common. */
#pragma once

#include "base/limits.h"
#include "tui/views/seen_guard.h"
#include "tui/widgets/convergence_chart.h"
#include "tui/widgets/detail_pane.h"
#include "tui/widgets/key_bindings.h"

typedef struct TuiApp TuiApp;

/* A class or another label; or, with a name, a class to be created. */
typedef struct {
    int32_t label;
    const char *new_name;
    const FmPart *parts; /* with FM_MIXED, of a region that was split; else NULL */
} TuiAnswer;

/* A view's callbacks. Those that it does not need are NULL. */
typedef struct {
    TuiViewId id;
    const char *title;
    const char *prompt; /* NULL if nothing is typed here */
    size_t state_size;  /* of app->state, which starts as zeros */
    /* Whether the view can be opened now; if not, it says why. */
    bool (*can_open)(TuiApp *app);
    /* On opening, and when an undo or another annotator has changed the label state. `focus` is an
     * item of interest, or FM_NO_ITEM. */
    void (*update)(TuiApp *app, uint32_t focus);
    void (*close)(TuiApp *app);
    void (*draw)(TuiApp *app, TuiBox body);
    /* Whether it took the action. If not, the action has its usual effect. */
    bool (*act)(TuiApp *app, TuiAction action, TuiKey key);
    /* An item was clicked on. */
    void (*pick)(TuiApp *app, uint32_t item);
    /* Instead, for a pixel of the scene: the mouse was pressed on it, or dragged onto it. */
    void (*point)(TuiApp *app, TuiPoint pixel, bool dragged);
    /* For app->item, which has been seen. */
    void (*answer)(TuiApp *app, TuiAnswer answer);
    /* Requests the `rank`th likeliest next pictures, and returns whether there may be more. */
    bool (*prefetch)(TuiApp *app, size_t rank);
} TuiView;

extern const TuiView tui_label_view, tui_audit_view, tui_map_view, tui_review_view, tui_page_view,
    tui_doubt_page_view, tui_sample_page_view, tui_like_view, tui_classes_view, tui_progress_view;

typedef enum {
    TUI_TONE_PLAIN,
    TUI_TONE_SAVED,
    TUI_TONE_NOTICE,
    TUI_TONE_FAILURE,
} TuiTone;

typedef void TuiConfirmAction(TuiApp *app);

struct TuiApp {
    FmSession *session;
    const FmPool *pool;
    const FmLabelState *labels;

    TuiDisplay display;
    TuiLegend legend;
    TuiLiveMap live_map;
    TuiSeenGuard guard;

    const TuiView *view;
    void *state;
    bool helping, quitting;

    /* These are too slow to compute between a key and its picture, so they follow it. */
    size_t statistics_revision;
    double shares[FM_MAX_CLASSES]; /* by class id */
    TuiChanges changes;

    uint32_t item;   /* on show, or FM_NO_ITEM */
    GArray *parts;   /* of FmPart, while that is split; else NULL */
    size_t steps;    /* committed here */
    size_t revision; /* that the view knows of */

    float *example; /* the vector of --like, until "more like this" takes it */

    TuiPrompt prompt;
    char *message;
    TuiTone tone;
    TuiConfirmAction *on_confirm; /* if the message is a question */
    int64_t asked_at;
    int64_t step_in_question; /* if the question is whether to undo it */
};

void tui_app_open(TuiApp *app, TuiViewId id);
void tui_app_close_view(TuiApp *app);

/* For the views that need a label to have been given; says so if none has. */
bool tui_app_has_predictions(TuiApp *app);

/* Makes the item the one that answers are about, once it has been seen. */
void tui_app_show(TuiApp *app, uint32_t item);

/* The same for an item whose picture is already up: its viewing time goes on. */
void tui_app_select(TuiApp *app, uint32_t item);

/* Gives up a stroke or a split that has no answer yet. Returns whether there was one. */
bool tui_app_drop_draft(TuiApp *app);

/* Lets the view catch up with the label state. */
void tui_app_update(TuiApp *app, uint32_t focus);

void tui_app_message(TuiApp *app, TuiTone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
void tui_app_clear_message(TuiApp *app);

/* Asks a question. `action` is called when Enter confirms; any other key cancels. */
void tui_app_ask(TuiApp *app, TuiConfirmAction *action, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Asks "`question` 'what is typed'?", and warns if that name would take a class's key. */
void tui_app_ask_new_name(TuiApp *app, TuiConfirmAction *action, const char *question);

/* Takes the outcome of a change to the session: frees and shows the error, or counts the step. */
bool tui_app_committed(TuiApp *app, GError *error);

/* Commits an answer for the item on show, and says how that went. */
bool tui_app_record(TuiApp *app, TuiAnswer answer, FmReason reason);

/* The same for an item that the annotator picked out. An answer that changes nothing is not
 * logged, unless it settles a conflict. */
bool tui_app_correct(TuiApp *app, TuiAnswer answer);

void tui_app_ask_opinion(TuiApp *app, uint32_t item);

/* The pane, with its session, display, legend and item set to the app's. */
TuiDetailPane tui_app_pane(TuiApp *app, TuiDetailPane pane);

/* Handles the actions that zoom and tint the pane's scene, and those that a blind pane refuses. */
bool tui_app_pane_act(TuiApp *app, TuiDetailPane pane, TuiAction action);

void tui_draw_screen(TuiApp *app);

/* Splits the region in two along its strongest edge; or, while it is split, the part on show. */
void tui_split(TuiApp *app);

/* Takes a class for the part on show. After the last part, the view gets the region's answer. */
void tui_split_answer(TuiApp *app, int32_t label);
