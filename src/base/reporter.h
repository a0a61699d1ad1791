/* Callbacks for progress and notes, since the library never prints. A reporter may be NULL. */
#pragma once

#include <glib.h>

typedef struct {
    /* May be called often, and from any thread. */
    void (*progress)(void *data, const char *stage, size_t done, size_t total);
    /* One sentence that the user should see. It may hold raw file names. Any thread. */
    void (*note)(void *data, const char *sentence);
    void *data;
} FmReporter;

void fm_reporter_progress(const FmReporter *reporter, const char *stage, size_t done, size_t total);
void fm_reporter_note(const FmReporter *reporter, const char *format, ...) G_GNUC_PRINTF(2, 3);
