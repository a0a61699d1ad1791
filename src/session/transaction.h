/* The one way to change a session: begin a step, add events, commit. From the beginning on, the
 * label state is up to date and no other process can write. A step that is cleared before it is
 * committed leaves no trace. */
#pragma once

#include "session/session_private.h"

typedef struct {
    FmSession *session;
    GArray *events;
    GHashTable *class_ids; /* name, as given or folded -> id */
    size_t new_classes;
    uint32_t wanted_colours[FM_MAX_CLASSES]; /* by id, for the defaults of new classes; or 0 */
    int64_t time;
    bool permanent; /* it cannot be undone */
} FmTransaction;

/* Declare the step as `g_auto(FmTransaction) step = {0};`. */
bool fm_transaction_begin(FmTransaction *step, FmSession *session, GError **error);

/* A new event by the annotator, to fill in before the next is added. */
FmEvent *fm_transaction_add(FmTransaction *step, FmEventKind kind);

/* The event that gives an item a label: a class id, or one of the others in learn/model.h. */
FmEvent *fm_transaction_add_answer(FmTransaction *step, FmObservation answer, FmReason reason);

/* The parts of the answer that was added last; NULL for none. */
void fm_transaction_add_parts(FmTransaction *step, const FmPart *parts);

/* The id of the class with this name, which the step creates if need be; FM_NO_CLASS on error. */
int32_t fm_transaction_class(FmTransaction *step, const char *name, GError **error);

/* The same for a clean name that no class will have once the step's renames are made. */
int32_t fm_transaction_create_class(FmTransaction *step, const char *name, GError **error);

/* Gives a class a colour that someone has chosen. A new class otherwise gets a fitting one. */
void fm_transaction_set_colour(FmTransaction *step, int32_t id, uint32_t colour);

/* Creates the classes `names`. One that exists is an error. */
bool fm_transaction_add_classes(FmTransaction *step, const char *const *names, GError **error);

/* Fails if someone else has just ended the class. */
bool fm_transaction_check_class(const FmTransaction *step, int32_t id, GError **error);

bool fm_transaction_commit(FmTransaction *step, GError **error);

void fm_transaction_clear(FmTransaction *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmTransaction, fm_transaction_clear)
