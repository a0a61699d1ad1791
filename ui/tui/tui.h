/* The labeling screen. */
#pragma once

#include "base/error.h"
#include "base/reporter.h"

typedef struct {
    const char *session;
    const char *annotator;      /* NULL for the login name */
    const char *graphics;       /* the name of a picture mode, or NULL to ask the terminal */
    const char *like;           /* a picture to start with the items most like it, or NULL */
    const FmReporter *reporter; /* for what is said before the screen opens, and after */
} TuiOptions;

/* Runs until the annotator quits. The terminal is restored on every way out. */
bool tui_run(const TuiOptions *options, GError **error);
