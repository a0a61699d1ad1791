/* The inside of a ledger, for the files in session/. Events are known by their number, from 1; 0 is
 * no event. */
#pragma once

#include "session/roster.h"

/* The latest events of each sort on one item. */
typedef struct {
    uint32_t answer; /* a label, unusable or clear that is not a mere second opinion */
    uint32_t skip, opinion, ask, strike;
    bool hides_strike; /* a strike-out holds, but the label in force is of its very class */
} FmItemState;

/* A reply to a request for a second opinion, which may be a skip. */
typedef struct {
    uint32_t event;
    uint32_t against; /* the answer that was in force */
} FmOpinion;

struct FmLedger {
    GArray *events;                      /* FmEvent */
    GByteArray *undone;                  /* a flag an event */
    size_t logged_items, logged_classes; /* how many the log has introduced */
    size_t lost_events;                  /* missing from the log, or making no sense in it */

    /* What follows is derived. Events on items past `item_count` were logged after the pool was
     * read, and are left out. */
    FmRoster *roster;
    size_t item_count;
    FmItemState *items;
    GArray *observations; /* FmObservation */
    GArray *opinions;     /* FmOpinion */
    GArray *asks;         /* uint32_t event numbers */
    GArray *strikes;      /* FmObservation, by item and then class */
    FmTotals totals;
};

FmLedger *fm_ledger_new(size_t item_count);
void fm_ledger_free(FmLedger *ledger);

/* Takes in the next events of the log. One that makes no sense counts as lost. False if any is. */
bool fm_ledger_append(FmLedger *ledger, const FmEvent *events, size_t count);

static inline const FmEvent *fm_ledger_event(const FmLedger *ledger, size_t number)
{
    return &g_array_index(ledger->events, FmEvent, number - 1);
}

static inline bool fm_ledger_stands(const FmLedger *ledger, size_t number)
{
    return !ledger->undone->data[number - 1];
}

/* What an event says of its item, in today's classes. */
FmAnswer fm_ledger_answer_in(const FmLedger *ledger, size_t number);

/* The order of the ledger's strike-outs, which are FmObservation. */
int fm_strike_compare(const void *left, const void *right);

/* The event behind fm_ledger_answer. */
uint32_t fm_ledger_in_force(const FmLedger *ledger, size_t item);

/* Whether an opinion is about the answer in force, and is more than a skip. */
bool fm_ledger_opinion_counts(const FmLedger *ledger, FmOpinion opinion);

/* The last event of the step that `by` would undo next, or redo next; 0 if there is none. A new
 * step of theirs leaves nothing to redo. */
size_t fm_ledger_last_step(const FmLedger *ledger, const char *by);
size_t fm_ledger_last_undone(const FmLedger *ledger, const char *by);

typedef struct {
    size_t answers;    /* how many items it would affect */
    const char *clash; /* the name that two classes would share, or NULL */
} FmToggle;

/* What would come of undoing a step that stands, or of redoing one that does not. */
FmToggle fm_ledger_try_toggle(FmLedger *ledger, int64_t step);
