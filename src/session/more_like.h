/* Finding the items that are like an example, with relevance feedback. */
#pragma once

#include "session/session.h"

/* The vector of a picture from outside the pool, to be freed. If the session would cut the picture,
 * it is the mean of the pieces'. */
float *fm_example_vector(const FmSession *session, const char *path, GError **error);

/* Up to `wanted` unanswered items as uint32_t, the most like `example` first. None is struck out
 * for the class or on show elsewhere. Of the items `offered` before, those that now have the class
 * count as further examples, and those that are struck out or have another count against. */
GArray *fm_more_like(FmSession *session, const float *example, int32_t class_id,
                     const GArray *offered, size_t wanted);
