/* Text, a line at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Start with `FmLines lines = {.next = text, .end = text + size};`. */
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
