#include "assess/truth.h"

#include "assess/truth_names.h"
#include "base/limits.h"
#include "base/text.h"
#include "learn/model.h"

enum {
    NAMES_LISTED = 20
};

static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* The names in use, borrowed from `by_item`. */
static GPtrArray *distinct_names(const FmTruthNames *by_item, size_t items)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < items; i++)
        if (by_item->of_item[i] && g_hash_table_add(seen, (void *)by_item->of_item[i]))
            g_ptr_array_add(names, (void *)by_item->of_item[i]);
    g_ptr_array_sort(names, compare_names);
    return names;
}

/* Letter case and space around the typed name do not count, nor does the # before a colour. */
static gboolean is_typed_as(const void *name, const void *typed)
{
    g_autofree char *valid = g_utf8_make_valid(typed, -1);
    g_autofree char *wanted = fm_text_fold(g_strstrip(valid));
    g_autofree char *known = fm_text_fold(name);
    return g_str_equal(known, wanted) || (wanted[0] == '#' && g_str_equal(known, wanted + 1));
}

static bool is_listed(const char *name, const char *const *list)
{
    for (; list && *list; list++)
        if (is_typed_as(name, *list))
            return true;
    return false;
}

static bool check_listed(GPtrArray *names, const char *const *list, const char *option,
                         GError **error)
{
    while (list && *list && g_ptr_array_find_with_equal_func(names, *list, is_typed_as, NULL))
        list++;
    if (!list || !*list)
        return true;
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < MIN(names->len, NAMES_LISTED); i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    return fm_fail(error, FM_ERROR_INPUT, "%s: no item is of class '%s'; there are %s%s", option,
                   *list, names->len ? known->str : "no classes",
                   names->len > NAMES_LISTED ? " and more" : "");
}

static void number_classes(FmTruth *truth, const FmTruthNames *by_item, const GPtrArray *names,
                           const FmTruthOptions *options)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL); /* from 1 */
    truth->names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        if ((!options->only || is_listed(name, options->only)) &&
            !is_listed(name, options->ignored)) {
            g_ptr_array_add(truth->names, g_strdup(name));
            g_hash_table_insert(numbers, name, GUINT_TO_POINTER(truth->names->len));
        }
    }
    truth->labels = g_new(int32_t, truth->items);
    for (size_t i = 0; i < truth->items; i++) {
        const int number = GPOINTER_TO_INT(g_hash_table_lookup(numbers, by_item->of_item[i]));
        truth->labels[i] = number ? number - 1 : FM_NO_CLASS;
    }
}

static bool check_class_count(size_t classes, const char *origin, const FmTruthOptions *options,
                              GError **error)
{
    if (classes > FM_MAX_CLASSES)
        return fm_fail(error, FM_ERROR_LIMIT,
                       "%s: has %s classes, and the limit is %s; choose some with --classes",
                       origin, fm_text_count(classes).text, fm_text_count(FM_MAX_CLASSES).text);
    if (classes >= 2)
        return true;
    const char *advice = options->only || options->ignored ? "leave more classes in"
                         : options->path
                             ? "check that it belongs to these sources"
                             : "put the images in one folder per class, or give --truth";
    return fm_fail(error, FM_ERROR_INPUT, "%s: gives %s, and a simulation needs two; %s", origin,
                   classes ? "one class" : "no class", advice);
}

bool fm_truth_read(FmTruth *truth, const FmPool *pool, const char *const *sources,
                   const FmTruthOptions *options, GError **error)
{
    g_auto(FmTruthNames) by_item = {0};
    if (!fm_truth_names_read(&by_item, pool, sources, options, error))
        return false;
    truth->items = fm_pool_size(pool);
    g_autoptr(GPtrArray) names = distinct_names(&by_item, truth->items);
    if (!check_listed(names, options->only, "--classes", error) ||
        !check_listed(names, options->ignored, "--ignore", error))
        return false;
    number_classes(truth, &by_item, names, options);
    return check_class_count(truth->names->len, options->path ? options->path : sources[0], options,
                             error);
}

void fm_truth_clear(FmTruth *truth)
{
    g_clear_pointer(&truth->labels, g_free);
    g_clear_pointer(&truth->names, g_ptr_array_unref);
}

size_t *fm_truth_class_sizes(const FmTruth *truth)
{
    size_t *sizes = g_new0(size_t, truth->names->len);
    for (size_t i = 0; i < truth->items; i++)
        if (truth->labels[i] != FM_NO_CLASS)
            sizes[truth->labels[i]]++;
    return sizes;
}
