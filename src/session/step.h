/* The one way to change a session: begin a step, add events, commit. From the beginning on, the
 * ledger is up to date and no other process can write. A step that is cleared before it is
 * committed leaves no trace. */
#pragma once

#include "session/state.h"

typedef struct {
    FmSession *session;
    GArray *events;
    GHashTable *class_ids; /* name, as given or folded -> id */
    size_t new_classes;
    int64_t time;
    bool for_good; /* it cannot be undone */
} FmStep;

/* Declare the step as `g_auto(FmStep) step = {0};`. */
bool fm_step_begin(FmStep *step, FmSession *session, GError **error);

/* A new event by the annotator, to fill in before the next is added. */
FmEvent *fm_step_add(FmStep *step, FmEventKind kind);

/* The event that gives an item a label: a class id, FM_SKIPPED, FM_UNUSABLE or FM_NO_CLASS. */
FmEvent *fm_step_add_answer(FmStep *step, FmObservation answer, FmReason reason);

/* The id of the class with this name, which the step creates if need be; FM_NO_CLASS on error. */
int32_t fm_step_class(FmStep *step, const char *name, GError **error);

/* The same for a clean name that no class will have once the step's renames are made. */
int32_t fm_step_create_class(FmStep *step, const char *name, GError **error);

/* Creates the classes `names`. One that exists is an error. */
bool fm_step_add_classes(FmStep *step, const char *const *names, GError **error);

/* Fails if someone else has just ended the class. */
bool fm_step_check_class(const FmStep *step, int32_t id, GError **error);

bool fm_step_commit(FmStep *step, GError **error);

void fm_step_clear(FmStep *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmStep, fm_step_clear)
