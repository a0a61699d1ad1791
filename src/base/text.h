/* Users' text, made safe for where it is going. Text is UTF-8 whatever the locale. */
#pragma once

#include "base/error.h"

/* A copy that a terminal shows as text on one line: control characters, direction overrides and
 * bytes that are not UTF-8 are spelled out, as \x1b. */
char *fm_text_printable(const char *text);

/* The terminal columns that printable text takes. */
size_t fm_text_width(const char *text);

/* Appends one CSV cell, quoted if it has to be, and with a ' before a first character that would
 * make a spreadsheet run it as a formula. */
void fm_text_append_cell(GString *out, const char *text);

/* A cell that was read back, without that leading '. Points into `cell`. */
const char *fm_text_unguard_cell(const char *cell);

/* Appends `text` as a JSON string, or null for NULL. Bytes that are not UTF-8 become U+FFFD. */
void fm_text_append_json(GString *out, const char *text);

/* A name as it is stored: trimmed, in Unicode NFC. Refuses one that is empty, too long or
 * not UTF-8. `what` goes into the message: "class". */
char *fm_text_clean_name(const char *name, const char *what, GError **error);

/* A key that is equal for UTF-8 names that differ only in letter case or Unicode normalization. */
char *fm_text_fold(const char *name);

/* 1234567 as "1,234,567". Use it in place: printf("%s", fm_text_count(n).text). */
typedef struct {
    char text[28];
} FmCountText;
FmCountText fm_text_count(size_t count);

/* "s", unless count is 1. */
static inline const char *fm_text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Whether a regular expression matches, in any letter case. `pattern` is a constant: it is compiled
 * once, and known by its address. */
bool fm_text_matches(const char *text, const char *pattern);
