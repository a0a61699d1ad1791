/* JSON strings, quoted by SQLite. One quoter serves one thread. */
#pragma once

#include <glib.h>

typedef struct FmJson FmJson;

FmJson *fm_json_new(void);
void fm_json_free(FmJson *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmJson, fm_json_free)

/* Appends `text` as a string, or null for NULL. Bytes that are not UTF-8 become U+FFFD. */
void fm_json_append_string(FmJson *json, GString *out, const char *text);
