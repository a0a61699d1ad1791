/* Lists of items to look over. Each is a new GArray, of uint32_t ids unless it says otherwise. */
#pragma once

#include "session/audit_sample.h"

typedef enum {
    FM_REVIEW_RECENT,    /* labeled, unusable and mixed items, newest first */
    FM_REVIEW_BY_CLASS,  /* the same by class, those without one last */
    FM_REVIEW_DOUBTFUL,  /* labeled items, those that the others support least first */
    FM_REVIEW_SKIPPED,   /* newest first */
    FM_REVIEW_CONFLICTS, /* items on which a second opinion differs */
} FmReviewOrder;

GArray *fm_review_list(FmSession *session, FmReviewOrder order);

/* Up to `wanted` unanswered items that are predicted as the class and that nobody else has on show.
 * They are spread from the surest to the least sure, surest first, so that confirming them teaches
 * the model something. */
GArray *fm_review_predicted(FmSession *session, int32_t class_id, size_t wanted);

/* Up to `wanted` labeled items, the most like `item` first. */
GArray *fm_review_similar(FmSession *session, uint32_t item, size_t wanted);

/* Up to `wanted` items whose predictions are least sure, as FmSampleUnit with the likeliest label.
 * They are then all that the session has claimed. The annotator's own audit answers are among them
 * as if they had not been given: otherwise the errors in the sample would be the only ones left. */
GArray *fm_review_least_sure(FmSession *session, size_t wanted);
