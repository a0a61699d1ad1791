/* The readers behind fm_label_file_read. Each gives its entries to the collector. */
#pragma once

#include "import/row_collector.h"

/* Iterates over the lines of a text. Start with `FmLines lines = {.next = text, .end = text +
 * size};`. */
typedef struct {
    const char *next, *end;
    const char *start; /* the current line, with its LF, CRLF or CR */
    size_t size;
    size_t number; /* from 1 */
} FmLines;

static inline bool fm_lines_next(FmLines *lines)
{
    if (lines->next == lines->end)
        return false;
    const char *at = lines->start = lines->next;
    while (at + 1 < lines->end && *at != '\n' && (*at != '\r' || at[1] == '\n'))
        at++;
    lines->next = at + 1;
    lines->size = (size_t)(lines->next - lines->start);
    lines->number++;
    return true;
}

bool fm_read_csv(FmRowCollector *collector, const char *name, FmLines lines, GError **error);
bool fm_read_jsonl(FmRowCollector *collector, const char *name, FmLines lines, GError **error);

/* Each of the pool's files below `folder` gets the name of the first folder on its way down. */
bool fm_read_folders(FmRowCollector *collector, const FmPool *pool, const char *folder,
                     GError **error);

/* A polygon labels the patches whose centres it holds. A point labels the patch under it whose
 * centre is nearest, and so does the middle of a polygon that is too small to hold one. */
bool fm_read_shapes(FmRowCollector *collector, const FmPool *pool, const char *path,
                    GError **error);
