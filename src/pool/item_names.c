#include "pool/item_names.h"

#include "base/file.h"
#include "base/text.h"
#include "pool/pool_private.h"

#include <stdlib.h>

#define NO_SOURCE SIZE_MAX
#define SEVERAL_SOURCES (SIZE_MAX - 1)

enum {
    CHUNK_BYTES = 1 << 16,
    UPLOAD_DIGITS = 8,
};

/* The tables give a source's index. */
struct FmItemNames {
    const FmPool *pool;
    GHashTable *exact;   /* by its path in the pool */
    GHashTable *loose;   /* by each ending of its keys */
    GHashTable *foreign; /* by each path that neither has, once it was asked for */
    GStringChunk *keys;  /* what the last two point into */
    GString *scratch;
};

FmItemNames *fm_item_names_new(const FmPool *pool)
{
    FmItemNames *names = g_new0(FmItemNames, 1);
    names->pool = pool;
    names->foreign = g_hash_table_new(g_str_hash, g_str_equal);
    names->keys = g_string_chunk_new(CHUNK_BYTES);
    names->scratch = g_string_new(NULL);
    return names;
}

void fm_item_names_free(FmItemNames *names)
{
    if (!names)
        return;
    g_clear_pointer(&names->exact, g_hash_table_unref);
    g_clear_pointer(&names->loose, g_hash_table_unref);
    g_hash_table_unref(names->foreign);
    g_string_chunk_free(names->keys);
    g_string_free(names->scratch, true);
    g_free(names);
}

static size_t look_up(GHashTable *table, const char *key)
{
    void *value;
    return g_hash_table_lookup_extended(table, key, NULL, &value) ? GPOINTER_TO_SIZE(value)
                                                                  : NO_SOURCE;
}

static size_t find_exactly(FmItemNames *names, const char *path)
{
    if (!names->exact) {
        names->exact = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t s = 0; s < fm_pool_source_count(names->pool); s++)
            g_hash_table_insert(names->exact, fm_pool_source(names->pool, s)->files[0].path,
                                GSIZE_TO_POINTER(s));
    }
    return look_up(names->exact, path);
}

/* The path from `base`, with one spelling for case, accents, slashes and dots. */
static char *key_of(const char *path, const char *base)
{
    g_autofree char *text = g_strstrip(g_strdelimit(g_utf8_make_valid(path, -1), "\\", '/'));
    g_autofree char *absolute = g_canonicalize_filename(text, base);
    g_autofree char *valid = g_utf8_make_valid(absolute, -1);
    return g_str_is_ascii(valid) ? g_ascii_strdown(valid, -1) : fm_text_fold(valid);
}

static char *cut_extension(char *key)
{
    char *dot = strrchr(key, '.');
    if (dot && !strchr(dot, '/'))
        *dot = '\0';
    return key;
}

static char *key_of_source(const FmItemNames *names, size_t source)
{
    return key_of(fm_pool_source(names->pool, source)->files[0].path, fm_pool_base(names->pool));
}

static void insert_endings(FmItemNames *names, const char *key, size_t source)
{
    for (char *end = g_string_chunk_insert(names->keys, key); end; end = strchr(end + 1, '/')) {
        const size_t known = look_up(names->loose, end);
        const size_t value = known == NO_SOURCE || known == source ? source : SEVERAL_SOURCES;
        g_hash_table_insert(names->loose, end, GSIZE_TO_POINTER(value));
    }
}

static void index_endings(FmItemNames *names)
{
    names->loose = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t s = 0; s < fm_pool_source_count(names->pool); s++) {
        g_autofree char *key = key_of_source(names, s);
        insert_endings(names, key, s);
        insert_endings(names, cut_extension(key), s);
    }
}

static size_t find_loosely(FmItemNames *names, const char *path, uint32_t expected)
{
    g_autofree char *ending = key_of(path, "/");
    if (expected != FM_NO_ITEM) {
        const size_t source = fm_pool_item(names->pool, expected)->source;
        g_autofree char *key = key_of_source(names, source);
        if (g_str_has_suffix(key, ending) || g_str_has_suffix(cut_extension(key), ending))
            return source;
    }
    if (!names->loose)
        index_endings(names);
    g_autofree char *whole = key_of(path, fm_pool_base(names->pool));
    const size_t source = look_up(names->loose, whole);
    return source != NO_SOURCE ? source : look_up(names->loose, ending);
}

bool fm_is_split_name(const char *name)
{
    return g_regex_match_simple("(^|[ _-])(train(ing)?|val(id(ation)?)?|test(ing)?|dev|eval)"
                                "([ _-]?(set|data|images|points|sites|samples|polygons|[0-9]+))?$",
                                name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* A path that was written elsewhere. The file val/7.png is never taken for train/7.png, nor is one
 * that is here, under its own path, for another. */
static size_t find_foreign(FmItemNames *names, const char *path)
{
    const char *query = strstr(path, "://") ? strchr(path, '?') : NULL;
    g_autofree char *decoded = g_uri_unescape_segment(path, query, NULL);
    g_autofree char *key = key_of(decoded ? decoded : path, "/");
    g_auto(GStrv) parts = g_strsplit(key, "/", -1);
    size_t source = NO_SOURCE;
    for (const char *ending = key; source == NO_SOURCE && *ending;
         ending = strchrnul(ending + 1, '/'))
        source = look_up(names->loose, ending);
    /* Label Studio puts eight hexadecimal digits before the name of an upload. */
    const char *name = strrchr(key, '/') + 1;
    if (source == NO_SOURCE && strspn(name, "0123456789abcdef") == UPLOAD_DIGITS &&
        name[UPLOAD_DIGITS] == '-') {
        g_autofree char *bare = g_strconcat("/", name + UPLOAD_DIGITS + 1, NULL);
        source = look_up(names->loose, bare);
    }
    if (source >= SEVERAL_SOURCES)
        return source;
    g_autofree char *ours = key_of_source(names, source);
    g_auto(GStrv) our_parts = g_strsplit(ours, "/", -1);
    for (size_t i = g_strv_length(parts), up = 0; i-- > 0 && up < 3; up++)
        if (up > 0 && !g_strv_contains((const char *const *)our_parts, parts[i]) &&
            fm_is_split_name(parts[i]))
            return NO_SOURCE;
    struct stat status;
    const FmFile *file = fm_pool_source(names->pool, source)->files;
    uint64_t hash;
    const bool is_another =
        stat(path, &status) == 0 && ((uint64_t)status.st_size != file->size ||
                                     (fm_file_hash(path, &hash, NULL) && hash != file->hash));
    return is_another ? NO_SOURCE : source;
}

static size_t find_source(FmItemNames *names, const char *path, uint32_t expected)
{
    size_t source = find_exactly(names, path);
    source = source != NO_SOURCE ? source : find_loosely(names, path, expected);
    if (source != NO_SOURCE)
        return source;
    if (!g_hash_table_contains(names->foreign, path))
        g_hash_table_insert(names->foreign, g_string_chunk_insert(names->keys, path),
                            GSIZE_TO_POINTER(find_foreign(names, path)));
    return look_up(names->foreign, path);
}

bool fm_item_names_find_source(FmItemNames *names, const char *path, size_t *source, GError **error)
{
    *source = find_source(names, path, FM_NO_ITEM);
    return *source < SEVERAL_SOURCES ||
           fm_fail(error, FM_ERROR_INPUT, "'%.300s' is %s of the session's files", path,
                   *source == NO_SOURCE ? "none" : "the name of several");
}

/* Reads "x,y" or "row" into the fields of an item that its kind of source uses. */
static bool read_place(const FmSource *source, const char *text, FmItem *place)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 3);
    uint64_t numbers[2];
    const size_t wanted = source->rows ? 1 : 2;
    if (g_strv_length(parts) != wanted)
        return false;
    for (size_t i = 0; i < wanted; i++)
        if (!g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, 0, UINT32_MAX, &numbers[i], NULL))
            return false;
    *place = source->rows ? (FmItem){.row = (uint32_t)numbers[0]}
                          : (FmItem){.x = (uint32_t)numbers[0], .y = (uint32_t)numbers[1]};
    return true;
}

/* `place` is what follows the #, or NULL. */
static uint32_t find_in_source(const FmPool *pool, size_t source, const char *place)
{
    size_t first, end;
    fm_pool_source_items(pool, source, &first, &end);
    if (!place)
        return end - first == 1 ? (uint32_t)first : FM_NO_ITEM;
    FmItem wanted;
    const FmItem *item = read_place(fm_pool_source(pool, source), place, &wanted) && first < end
                             ? bsearch(&wanted, fm_pool_item(pool, first), end - first,
                                       sizeof wanted, fm_item_compare_places)
                             : NULL;
    return item ? (uint32_t)(item - fm_pool_item(pool, 0)) : FM_NO_ITEM;
}

const char *fm_item_names_get(FmItemNames *names, size_t id)
{
    fm_pool_append_name(names->pool, id, g_string_truncate(names->scratch, 0));
    return names->scratch->str;
}

uint32_t fm_item_names_find_exact(FmItemNames *names, const char *name)
{
    size_t source = find_exactly(names, name);
    const char *mark = source == NO_SOURCE ? strrchr(name, '#') : NULL;
    if (mark) {
        g_autofree char *path = g_strndup(name, (size_t)(mark - name));
        source = find_exactly(names, path);
    }
    const uint32_t id = source == NO_SOURCE
                            ? FM_NO_ITEM
                            : find_in_source(names->pool, source, mark ? mark + 1 : NULL);
    return id != FM_NO_ITEM && g_str_equal(name, fm_item_names_get(names, id)) ? id : FM_NO_ITEM;
}

static bool refuse_unknown(FmItemNames *names, const char *name, size_t source, uint32_t expected,
                           GError **error)
{
    if (!g_utf8_validate(name, -1, NULL))
        return fm_fail(error, FM_ERROR_INPUT,
                       "the item '%.300s' is not UTF-8 text; save the file as UTF-8", name);
    if (expected != FM_NO_ITEM && source == NO_SOURCE)
        return fm_fail(error, FM_ERROR_INPUT,
                       "there is no item '%.300s', and the id %u is '%s'; if the file has only "
                       "moved, remove the item column",
                       name, expected, fm_item_names_get(names, expected));
    size_t first, end;
    fm_pool_source_items(names->pool, source == NO_SOURCE ? 0 : source, &first, &end);
    const char *example = first < end ? fm_item_names_get(names, first) : "";
    const bool cut_at_comma = strchr(example, ',') && strchr(name, '#') && !strchr(name, ',');
    return fm_fail(error, FM_ERROR_INPUT, "there is no item '%.300s'; names look like \"%s\"%s",
                   name, example, cut_at_comma ? ", and need their quotes in CSV" : "");
}

bool fm_item_names_find(FmItemNames *names, const char *name, uint32_t expected, uint32_t *id,
                        GError **error)
{
    if (expected != FM_NO_ITEM && g_str_equal(name, fm_item_names_get(names, expected))) {
        *id = expected;
        return true;
    }

    /* A # may also be part of a file's name. */
    const char *mark = find_exactly(names, name) == NO_SOURCE ? strrchr(name, '#') : NULL;
    size_t source = NO_SOURCE;
    if (mark) {
        g_autofree char *path = g_strndup(name, (size_t)(mark - name));
        source = find_source(names, path, expected);
    }
    const char *place = source != NO_SOURCE ? mark + 1 : NULL;
    if (!place)
        source = find_source(names, name, expected);

    if (source == SEVERAL_SOURCES)
        return fm_fail(error, FM_ERROR_INPUT,
                       "'%.300s' fits more than one file; give more of its path", name);
    *id = source == NO_SOURCE ? FM_NO_ITEM : find_in_source(names->pool, source, place);
    return *id != FM_NO_ITEM || refuse_unknown(names, name, source, expected, error);
}
