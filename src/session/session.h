/* The one loop that the screen, the commands and simulate all drive: next, answer, undo.
 *
 * Every change is committed to the log first, and only then reaches the label state and the model.
 * So a call that fails has changed nothing, and one that succeeds survives a crash. A session
 * serves one thread; any number of processes may have the same file open. */
#pragma once

#include "pool/pool.h"
#include "session/labels/label_state.h"

typedef struct FmSession FmSession;

typedef enum {
    FM_OPEN_READ = 0,
    FM_OPEN_WRITE = 1 << 0,
    FM_OPEN_MODEL = 1 << 1,                     /* load the model: needed to choose or predict */
    FM_OPEN_RESCUABLE = FM_OPEN_MODEL | 1 << 2, /* and keep all that fm_session_rescue needs */
} FmOpenFlags;

/* `who` is the annotator, or NULL for the login name. Source files are not looked at: before
 * showing or naming items, call fm_session_verify. */
FmSession *fm_session_open(const char *path, const char *who, FmOpenFlags flags, GError **error);

/* Call it before new imagery is given features; see fm_features_open_model. Needs FM_OPEN_MODEL. */
bool fm_session_open_network(FmSession *session, const char *model, GError **error);

/* Sets aside the items whose pixels are gone or changed (fm_pool_lost), and reports them. They keep
 * their labels and predictions, but are not asked about. Call it once. */
bool fm_session_verify(FmSession *session, const FmReporter *reporter, GError **error);

/* Looks whether lost items have come back, and returns false if `item` is lost by now. */
bool fm_session_recheck(FmSession *session, uint32_t item);

/* A session in memory, without a pool, whose classes "0" to "classes - 1" have those ids. It
 * borrows the graph and the vectors. */
FmSession *fm_session_open_transient(const FmMethod *method, const FmGraph *graph,
                                     const FmMatrix *vectors, size_t classes, GError **error);

void fm_session_free(FmSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmSession, fm_session_free)

/* The pool and the vectors stay as they were when the session was opened. */
const FmPool *fm_session_pool(const FmSession *session);
const FmMatrix *fm_session_vectors(const FmSession *session);
const FmLabelState *fm_session_label_state(const FmSession *session);
const FmMethod *fm_session_method(const FmSession *session);
const char *fm_session_extractor(const FmSession *session);
const char *fm_session_annotator(const FmSession *session);

/* The model, up to date with the label state. */
FmModel *fm_session_model(FmSession *session);

/* Takes in what others have logged. It is cheap when there is nothing, and every change does it. */
bool fm_session_refresh(FmSession *session, GError **error);

/* Whether the last refresh failed because the file was overwritten, replaced, moved or deleted.
 * Nothing can be saved while that lasts, and the label state may be the only record of some
 * answers. */
bool fm_session_displaced(const FmSession *session);

/* Writes a new session file at `path` from memory, with the whole log as it was last read. Its
 * sources' paths still start at the first file's folder. Needs FM_OPEN_RESCUABLE. */
bool fm_session_rescue(const FmSession *session, const char *path, GError **error);

/* Grows whenever the label state changes. */
size_t fm_session_revision(const FmSession *session);

/* Whether imagery was added since the session was opened. Answers are still saved; open the session
 * again to see the new items. */
bool fm_session_has_new_items(const FmSession *session);

typedef struct {
    uint32_t item; /* FM_NO_ITEM when nothing is left to ask */
    FmReason reason;
} FmQuery;

/* What to show this annotator now, claimed so that nobody else is handed it: a second opinion that
 * someone wants, else the selector's choice, else the item that was skipped longest ago. */
bool fm_session_next(FmSession *session, FmQuery *query, GError **error);

/* Claims a given item instead, as after an undo. False if someone else has it on show. */
bool fm_session_claim(FmSession *session, uint32_t item);

/* Claims it as well, as for a page. Any other way of claiming gives them all up. */
bool fm_session_claim_also(FmSession *session, uint32_t item);

/* Up to `wanted` items that would be asked, useful together. Claims and changes nothing. */
size_t fm_session_peek(FmSession *session, uint32_t *items, size_t wanted);

/* The item that would follow if `answer` were given now, or FM_NO_ITEM. Changes nothing. */
uint32_t fm_session_next_after(FmSession *session, FmObservation answer);

/* Logs answers as one step, which is one undo. FM_NO_CLASS removes an item's answer. */
bool fm_session_answer(FmSession *session, const FmObservation *answers, size_t count,
                       FmReason reason, GError **error);

/* The same with strike-outs, each of which says that its item is not of the class `label`. If the
 * item has that label, it loses it, unless it is someone else's and was not on show. */
bool fm_session_answer_page(FmSession *session, const FmObservation *answers, size_t count,
                            const FmObservation *strikes, size_t strike_count, FmReason reason,
                            GError **error);

/* Creates the class, unless it exists by now, and labels the item with it, as one step. */
bool fm_session_answer_new_class(FmSession *session, uint32_t item, const char *name,
                                 FmReason reason, GError **error);

/* Gives distinct items one label, as one step, and counts those that did not have it. The model
 * learns from only a few of them. Needs FM_OPEN_MODEL. */
bool fm_session_answer_stroke(FmSession *session, const uint32_t *items, size_t count,
                              int32_t label, size_t *changed, GError **error);

/* Answers that the item is mixed, and gives each of its parts a class, as one step. */
bool fm_session_answer_parts(FmSession *session, uint32_t item, const FmPart *parts,
                             FmReason reason, GError **error);

/* Asks the other annotators for a blind second opinion on an item that has an answer. */
bool fm_session_ask_opinion(FmSession *session, uint32_t item, GError **error);

/* Takes back this annotator's last step that still stands. `undone` is that step's last event and
 * `events` the number of them: 0 if there was nothing to undo. */
bool fm_session_undo(FmSession *session, FmEvent *undone, size_t *events, GError **error);

/* Takes back what this annotator has said of an item alone in review since `revision`, whatever
 * steps came after. `steps` is set to the number undone. */
bool fm_session_undo_item(FmSession *session, uint32_t item, size_t revision, size_t *steps,
                          GError **error);

/* Restores the step that this annotator undid last, unless they have taken a new step since. */
bool fm_session_redo(FmSession *session, FmEvent *redone, size_t *events, GError **error);

typedef struct {
    FmEvent last;   /* the step's last event */
    size_t events;  /* 0 if there is no such step */
    size_t answers; /* the items that it names, or whose label would change with their class */
} FmUndoPreview;

/* What FM_EVENT_UNDO or FM_EVENT_REDO would do now. Logs nothing, but replays the log, so pointers
 * into the label state do not outlast it. */
FmUndoPreview fm_session_preview(FmSession *session, FmEventKind kind);
