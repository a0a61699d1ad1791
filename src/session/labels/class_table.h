/* Every class that a log has ever named, and which of them exist now. Part of the label state. */
#pragma once

#include "session/labels/label_state.h"

typedef struct FmClassTable FmClassTable;

FmClassTable *fm_class_table_new(void);
void fm_class_table_free(FmClassTable *table);

/* Forgets all, for a replay. */
void fm_class_table_reset(FmClassTable *table);

/* Takes in any event of a valid log, in order. A class whose creation was undone still exists if an
 * event that stands, which must be someone else's, refers to it. */
void fm_class_table_apply(FmClassTable *table, const FmEvent *event, bool undone);

/* Brings the list of classes up to date after a run of events. */
void fm_class_table_rebuild(FmClassTable *table);

/* The class that holds the labels once given as `id`, or FM_NO_CLASS. */
int32_t fm_class_table_heir(const FmClassTable *table, int32_t id);

/* The classes that exist, as FmClass. The label state keeps their counts. */
GArray *fm_class_table_classes(const FmClassTable *table);
FmClass *fm_class_table_class(const FmClassTable *table, int32_t id);
FmClass *fm_class_table_find(const FmClassTable *table, const char *folded);

/* A bit for each digit key that a class holds or may get back. */
unsigned fm_class_table_taken_keys(const FmClassTable *table);

/* The digit that a name consists of, or FM_NO_KEY. */
int fm_class_table_digit(const char *name);
