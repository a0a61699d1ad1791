/* Reads the input as a label file, against pools of files, of patches on a map, of regions and of
 * an array's rows. */
#include "base/parallel.h"
#include "base/text.h"
#include "fuzz.h"
#include "import/label_file.h"

#include <glib/gstdio.h>
#include <png.h>

enum {
    SIDE = 24,
    PATCH_SIDE = 8,
    ARRAY_ROWS = 12,
};

static void write_image(const char *path, size_t seed)
{
    uint8_t pixels[SIDE * SIDE];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i + seed);
    png_image image = {.version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE};
    g_assert_true(png_image_write_to_file(&image, path, false, pixels, 0, NULL));
}

static void write_array(const char *path, G_GNUC_UNUSED size_t seed)
{
    char idx[16 + ARRAY_ROWS * PATCH_SIDE * PATCH_SIDE] = {
        [2] = 8, [3] = 3, [7] = ARRAY_ROWS, [11] = PATCH_SIDE, [15] = PATCH_SIDE};
    for (size_t i = 16; i < sizeof idx; i++)
        idx[i] = (char)(i % 101);
    g_assert_true(g_file_set_contents(path, idx, sizeof idx, NULL));
}

/* Labels are matched by name alone, so the files need not stay. */
static FmPool *make_pool(const char *const *names, void (*write)(const char *, size_t),
                         FmScanOptions options)
{
    g_autofree char *folder = g_dir_make_tmp("fieldmark-XXXXXX", NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; names[i]; i++) {
        g_ptr_array_add(paths, g_build_filename(folder, names[i], NULL));
        write(paths->pdata[i], i);
    }
    g_ptr_array_add(paths, NULL);
    FmPool *pool = fm_pool_new(folder);
    g_assert_true(fm_pool_scan(pool, (const char *const *)paths->pdata, &options, NULL, NULL));
    for (size_t i = 0; names[i]; i++)
        g_unlink(paths->pdata[i]);
    g_rmdir(folder);
    return pool;
}

static void check_name(const char *name)
{
    g_autofree char *again = name ? fm_text_clean_name(name, "any", NULL) : NULL;
    g_assert_cmpstr(again, ==, name);
}

static bool has(const char *bytes, size_t size, const char *key)
{
    return size > 0 && memmem(bytes, size, key, strlen(key));
}

static bool read_labels(const FmPool *pool, const char *bytes, size_t size, FmLabelFile *labels,
                        GError **error)
{
    const FmLabelOptions options = {.reporter = NULL};
    if (!(has(bytes, size, "\"imagePath\"") && has(bytes, size, "\"shapes\"")) &&
        !(has(bytes, size, "\"annotations\"") && has(bytes, size, "\"category_id\"")))
        return fm_label_file_parse(pool, "FILE", bytes, size, &options, labels, error);

    /* The annotations of LabelMe and COCO are read only from files. */
    g_autofree char *folder = g_dir_make_tmp("FILE-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "a.json", NULL);
    g_assert_true(
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    const bool read = fm_label_file_read(pool, path, &options, labels, error);
    g_unlink(path);
    g_rmdir(folder);
    return read;
}

/* Either an error that names the file, or rows that a session can take. */
static void check(const FmPool *pool, const char *bytes, size_t size)
{
    g_auto(FmLabelFile) labels = {0};
    g_autoptr(GError) error = NULL;
    if (!read_labels(pool, bytes, size, &labels, &error)) {
        g_assert_nonnull(strstr(error->message, "FILE"));
        return;
    }
    g_assert_no_error(error);
    g_autofree bool *seen = g_new0(bool, fm_pool_size(pool));
    for (size_t i = 0; i < labels.rows->len; i++) {
        const FmImportRow *row = &g_array_index(labels.rows, FmImportRow, i);
        g_assert_true(row->item < fm_pool_size(pool) && !seen[row->item] && row->time >= 0);
        seen[row->item] = true;
        check_name(row->class_name);
        check_name(row->who);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FmPool *pools[4];
    if (!pools[0]) {
        fm_parallel_init();
        const char *const images[] = {"a.png", "A.png", "b#1.png", "é.png", NULL};
        pools[0] = make_pool(images, write_image, (FmScanOptions){.regions = "none"});
        pools[1] = make_pool(images, write_image, (FmScanOptions){.patch = PATCH_SIDE});
        const FmGeo geo = {{1000, 10, 0, 2000, 0, -10}, g_strdup("")};
        ((FmSource *)fm_pool_source(pools[1], 0))->geo = g_memdup2(&geo, sizeof geo);
        pools[2] =
            make_pool((const char *[]){"d-idx3-ubyte", NULL}, write_array, (FmScanOptions){0});
        pools[3] = make_pool(images, write_image, (FmScanOptions){.regions = "6"});
    }
    for (size_t i = 0; i < G_N_ELEMENTS(pools); i++)
        check(pools[i], (const char *)data, size);
    return 0;
}
