#include "base/text.h"

#include "base/limits.h"

#include <stdio.h>

static bool is_printable(gunichar c)
{
    const bool reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_validate(c) && !g_unichar_iscntrl(c) && !reorders;
}

char *fm_text_printable(const char *text)
{
    GString *out = g_string_new(NULL);
    while (*text) {
        const gunichar c = g_utf8_get_char_validated(text, -1);
        if (is_printable(c)) {
            g_string_append_unichar(out, c);
            text = g_utf8_next_char(text);
        } else {
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text++);
        }
    }
    return g_string_free(out, false);
}

size_t fm_text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        if (!g_unichar_iszerowidth(c))
            width += g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

static bool needs_guard(const char *text)
{
    return *text && strchr("=+-@'\t\r", *text);
}

void fm_text_append_cell(GString *out, const char *text)
{
    /* Some locales' spreadsheets split at semicolons and tabs too. */
    const bool quoted = strpbrk(text, ",;\t\"\r\n") != NULL;
    if (quoted)
        g_string_append_c(out, '"');
    if (needs_guard(text))
        g_string_append_c(out, '\'');
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        g_string_append_len(out, text, quote + 1 - text);
        g_string_append_c(out, '"');
    }
    g_string_append(out, text);
    if (quoted)
        g_string_append_c(out, '"');
}

const char *fm_text_unguard_cell(const char *cell)
{
    return cell[0] == '\'' && needs_guard(cell + 1) ? cell + 1 : cell;
}

void fm_text_append_json(GString *out, const char *text)
{
    static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    if (!text) {
        g_string_append(out, "null");
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *c = valid; *c; c++) {
        const char *escape = strchr(escaped, *c);
        if (escape)
            g_string_append_printf(out, "\\%c", letters[escape - escaped]);
        else if ((unsigned char)*c < ' ')
            g_string_append_printf(out, "\\u%04x", (unsigned)*c);
        else
            g_string_append_c(out, *c);
    }
    g_string_append_c(out, '"');
}

/* Unlike g_strstrip, this knows the no-break and the ideographic space. */
static char *strip_spaces(const char *text)
{
    while (*text && g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    const char *end = text + strlen(text);
    while (end > text && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_strndup(text, (size_t)(end - text));
}

char *fm_text_clean_name(const char *name, const char *what, GError **error)
{
    if (!g_utf8_validate(name, -1, NULL)) {
        fm_fail(error, FM_ERROR_INPUT, "the %s name '%.40s' is not UTF-8 text", what, name);
        return NULL;
    }
    g_autofree char *stripped = strip_spaces(name);
    if (!*stripped) {
        fm_fail(error, FM_ERROR_INPUT, "the %s name is empty", what);
        return NULL;
    }
    if (g_utf8_strlen(stripped, -1) > FM_MAX_NAME_LENGTH) {
        g_autofree char *start = g_utf8_substring(stripped, 0, 20);
        fm_fail(error, FM_ERROR_LIMIT, "the %s name '%s...' is over %d characters; shorten it",
                what, start, FM_MAX_NAME_LENGTH);
        return NULL;
    }
    /* A table's every row comes this way, and GLib's Unicode tables are slow. */
    return g_str_is_ascii(stripped) ? g_steal_pointer(&stripped)
                                    : g_utf8_normalize(stripped, -1, G_NORMALIZE_NFC);
}

char *fm_text_fold(const char *name)
{
    if (g_str_is_ascii(name))
        return g_ascii_strdown(name, -1);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

FmCountText fm_text_count(size_t count)
{
    char digits[21];
    const int length = snprintf(digits, sizeof digits, "%zu", count);
    FmCountText result = {0};
    char *out = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return result;
}

bool fm_text_matches(const char *text, const char *pattern)
{
    static GMutex lock;
    static GHashTable *compiled;
    g_mutex_lock(&lock);
    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    GRegex *regex = g_hash_table_lookup(compiled, pattern);
    if (!regex) {
        regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
        g_hash_table_insert(compiled, (void *)pattern, regex);
    }
    g_mutex_unlock(&lock);
    return g_regex_match(regex, text, 0, NULL);
}
