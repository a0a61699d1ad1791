/* Which items are on other annotators' screens. A claim is a lock on one byte far past the end of
 * the session file, so it needs no write and ends with its process, however that ends. */
#pragma once

#include "base/error.h"

typedef struct {
    int file; /* -1 where nothing is claimed or seen: a session in memory or for reading */
} FmClaims;

bool fm_claims_open(FmClaims *claims, const char *path, GError **error);

/* Closing any descriptor of a file drops the process's POSIX locks on it: close the store first. */
void fm_claims_close(FmClaims *claims);

/* Claims the item, unless it is FM_NO_ITEM, and gives up the rest. False if someone else has it. */
bool fm_claims_take(const FmClaims *claims, uint32_t item);

/* The same, but keeps what is held. */
bool fm_claims_add(const FmClaims *claims, uint32_t item);

/* The items below `item_count` that others hold, ascending, as uint32_t. */
GArray *fm_claims_of_others(const FmClaims *claims, size_t item_count);
