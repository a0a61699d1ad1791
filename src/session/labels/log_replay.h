/* Replays the log into a label state. Only the files in session/ include this. */
#pragma once

#include "session/labels/class_table.h"

/* The latest events of each sort on one item. */
typedef struct {
    uint32_t answer; /* a label, unusable or clear that is not a mere second opinion */
    uint32_t skip, opinion, ask, strike;
    bool held_out;     /* the audit drew it, and it has not been a query since */
    bool hides_strike; /* a strike-out holds, but the label in force is of its very class */
} FmItemState;

/* A reply to a request for a second opinion, which may be a skip. */
typedef struct {
    uint32_t event;
    uint32_t against; /* the answer that was in force */
} FmOpinion;

struct FmLabelState {
    GArray *events;                      /* FmEvent */
    GByteArray *undone;                  /* one flag per event */
    size_t logged_items, logged_classes; /* how many the log has introduced */
    size_t lost_events;                  /* missing from the log, or making no sense in it */

    /* What follows is derived. Events on items past `item_count` were logged after the pool was
     * read, and are left out. */
    FmClassTable *table;
    size_t item_count;
    FmItemState *items;
    GArray *observations; /* FmObservation */
    GArray *evidence;     /* the same as the model gets them, with FM_FILLED */
    GHashTable *parts;    /* the number of a mixed answer -> GArray of FmPart */
    GArray *opinions;     /* FmOpinion */
    GArray *asks;         /* uint32_t event numbers */
    GArray *strikes;      /* FmObservation, by item and then class */
    FmTotals totals;
};

FmLabelState *fm_labels_new(size_t item_count);
void fm_labels_free(FmLabelState *labels);

/* Takes in the next events of the log. One that makes no sense counts as lost. False if any is. */
bool fm_labels_append(FmLabelState *labels, const FmEvent *events, size_t count);

/* Whether an opinion is about the answer in force, and is more than a skip. */
bool fm_labels_opinion_counts(const FmLabelState *labels, FmOpinion opinion);

/* The last event of the step that `by` would undo next, or redo next; 0 if there is none. A new
 * step of theirs leaves nothing to redo. */
size_t fm_labels_last_step(const FmLabelState *labels, const char *by);
size_t fm_labels_last_undone(const FmLabelState *labels, const char *by);

typedef struct {
    size_t answers;    /* how many items it would affect */
    const char *clash; /* the name that two classes would share, or NULL */
} FmToggle;

/* What would come of undoing a step that stands, or of redoing one that does not. */
FmToggle fm_labels_try_toggle(FmLabelState *labels, int64_t step);
