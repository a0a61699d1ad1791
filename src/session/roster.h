/* Every class that a log has ever named, and which of them exist now. Part of the ledger. */
#pragma once

#include "session/ledger.h"

typedef struct FmRoster FmRoster;

FmRoster *fm_roster_new(void);
void fm_roster_free(FmRoster *roster);

/* Forgets all, for a replay. */
void fm_roster_reset(FmRoster *roster);

/* Takes in any event of a valid log, in order. A class whose creation was undone still exists if an
 * event that stands, which must be someone else's, refers to it. */
void fm_roster_apply(FmRoster *roster, const FmEvent *event, bool undone);

/* Brings the list of classes up to date after a run of events. */
void fm_roster_settle(FmRoster *roster);

/* The class that holds the labels once given as `id`, or FM_NO_CLASS. */
int32_t fm_roster_heir(const FmRoster *roster, int32_t id);

/* When the class with this id was created, or -1. */
int64_t fm_roster_birth(const FmRoster *roster, int32_t id);

/* The classes that exist, as FmClass. The ledger keeps their counts. */
GArray *fm_roster_classes(const FmRoster *roster);
FmClass *fm_roster_class(const FmRoster *roster, int32_t id);
FmClass *fm_roster_find(const FmRoster *roster, const char *folded);

/* A bit for each digit key that a class holds or may get back. */
unsigned fm_roster_taken_keys(const FmRoster *roster);

/* The digit that a name consists of, or FM_NO_KEY. */
int fm_roster_digit(const char *name);
