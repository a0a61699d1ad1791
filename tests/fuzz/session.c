/* Damages a sound session file as a hostile author could, with the hashes made good, and then does
 * with it what the commands do. The first byte picks the session, and the rest lists the edits. */
#include "assess/assessment.h"
#include "base/parallel.h"
#include "classmap/class_map.h"
#include "fuzz.h"
#include "session/class_edits.h"
#include "session/create.h"
#include "session/final_labels.h"
#include "session/progress.h"
#include "session/review_lists.h"
#include "session/row_import.h"

#include <glib/gstdio.h>
#include <png.h>
#include <sqlite3.h>
#include <xxhash.h>

enum {
    SCENE_SIDE = 40,
    PATCH_SIDE = 8,
    MOST_EDITS = 8,
};

static const FmSetup recipes[] = {
    {.features.extractor = "terrain"},
    {.features.extractor = "glyph", .method.learner = "gfhf"},
    {.features.extractor = "color-lbp", .method.paper = true},
    {.features.extractor = "pixels", .method.learner = "cd-lnp"},
    {.features.extractor = "region", .scan.regions = "6"},
};

static const char *const tables[] = {"arrays", "arrays",   "arrays",  "events",  "sources", "files",
                                     "items",  "settings", "changes", "history", "events"};

/* For columns of text: kinds and reasons of events, parts, sample units and settings. */
static const char *const words[] = {
    "label",         "skip",           "unusable", "mixed", "clear",  "strike", "part",   "reset",
    "ask",           "undo",           "redo",     "class", "rename", "colour", "merge",  "remove",
    "imagery",       "exchange",       "sample",   "audit", "second", "stroke", "import", "",
    "0 99999999999", "1 4000000000,7", "1 39,39",  "1e300", "nan",    "a",      NULL};

typedef struct {
    uint8_t table, row;
    uint16_t place; /* a column, or four bytes of an array */
    int32_t value;  /* in a column of text, it picks one of the words */
} Edit;

static char *folder;
static GBytes *sound[G_N_ELEMENTS(recipes)];

static char *in_folder(const char *name)
{
    return g_build_filename(folder, name, NULL);
}

static void remove_folder(void)
{
    g_autofree char *scene = in_folder("scene.png");
    g_unlink(scene);
    g_rmdir(folder);
}

static void make_folder(void)
{
    fm_parallel_init();
    folder = g_dir_make_tmp("fieldmark-XXXXXX", NULL);
    g_assert_cmpint(atexit(remove_folder), ==, 0);

    uint8_t pixels[SCENE_SIDE * SCENE_SIDE * 3];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i / 7 % 60 + i / 100);
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = SCENE_SIDE,
        .height = SCENE_SIDE,
        .format = PNG_FORMAT_RGB,
    };
    g_autofree char *scene = in_folder("scene.png");
    g_assert_true(png_image_write_to_file(&image, scene, false, pixels, 0, NULL));
}

static FmSession *start_session(const char *path, FmSetup setup, const char *who)
{
    g_autofree char *scene = in_folder("scene.png");
    setup.sources = (const char *[]){scene, NULL};
    setup.scan.patch = setup.scan.regions ? 0 : PATCH_SIDE;
    g_assert_true(fm_method_resolve(&setup.method, NULL));
    g_assert_true(fm_session_create(path, &setup, (const char *[]){"a", "b", NULL}, NULL, NULL));
    return fm_session_open(path, who, FM_OPEN_WRITE | FM_OPEN_MODEL, NULL);
}

/* A stroke, a split, a strike-out that is undone and redone, and a colour. */
static void correct(FmSession *session, uint32_t first)
{
    g_assert_true(fm_session_answer_stroke(session, (uint32_t[]){first, first + 1}, 2, 0,
                                           &(size_t){0}, NULL));
    g_assert_true(fm_session_answer_parts(
        session, first + 2, (FmPart[]){{"0 3", 0}, {"3 9", 1}, {0}}, FM_REASON_REVIEW, NULL));
    g_assert_true(fm_session_answer_page(session, NULL, 0, &(FmObservation){first + 3, 1}, 1,
                                         FM_REASON_QUERY, NULL));
    g_assert_true(fm_session_undo(session, &(FmEvent){0}, &(size_t){0}, NULL));
    g_assert_true(fm_session_redo(session, &(FmEvent){0}, &(size_t){0}, NULL));
    g_assert_true(fm_classes_set_colour(session, 0, first, NULL));
}

static GBytes *make_sound_session(const char *path, FmSetup setup)
{
    g_autofree char *other = in_folder("other.fm");
    FmSession *session = start_session(other, setup, "three");
    correct(session, 12);
    g_assert_true(fm_classes_rename(session, 1, "c", NULL));
    fm_session_free(session);

    session = start_session(path, setup, "one");
    correct(session, 4);
    g_assert_true(fm_session_merge(session, other, &(FmImportCounts){0}, NULL));
    g_unlink(other);
    const FmObservation answers[] = {{0, 0}, {24, 1}, {3, FM_SKIPPED}, {9, FM_UNUSABLE}, {20, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        fm_progress_changes(session, &(size_t){0}, 1);
        g_assert_true(fm_session_answer(session, &answers[i], 1,
                                        i ? FM_REASON_AUDIT : FM_REASON_QUERY, NULL));
    }
    const FmSampleUnit point = {0, 1, 1, true, 1, .label = FM_SKIPPED};
    g_assert_true(fm_session_answer_sample(session, &point, 1, "drawn", FM_REASON_AUDIT, NULL));
    g_assert_true(fm_session_answer_sample(session, &point, 1, NULL, FM_REASON_AUDIT, NULL));
    g_assert_true(fm_session_undo(session, &(FmEvent){0}, &(size_t){0}, NULL));
    g_assert_true(fm_session_ask_opinion(session, 0, NULL));
    fm_session_free(session);

    char *bytes;
    size_t size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

static const char *key_of(const char *table)
{
    return g_str_equal(table, "settings") ? "key" : "rowid";
}

/* The caller finalizes it. */
static sqlite3_stmt *select_row(sqlite3 *db, const char *table, size_t row)
{
    g_autofree char *sql =
        g_strdup_printf("SELECT %s, * FROM %s LIMIT 1 OFFSET %zu %% (SELECT count(*) FROM %s)",
                        key_of(table), table, row, table);
    sqlite3_stmt *select;
    g_assert_cmpint(sqlite3_prepare_v2(db, sql, -1, &select, NULL), ==, SQLITE_OK);
    g_assert_cmpint(sqlite3_step(select), ==, SQLITE_ROW);
    return select;
}

/* Binds the new hash and the new bytes. */
static void edit_array(sqlite3_stmt *row, Edit edit, sqlite3_stmt *update)
{
    const int column = sqlite3_column_count(row) - 1;
    const size_t size = (size_t)sqlite3_column_bytes(row, column);
    uint8_t *bytes = g_memdup2(sqlite3_column_blob(row, column), size);
    const size_t places = size / sizeof edit.value;
    if (places)
        memcpy(bytes + edit.place % places * sizeof edit.value, &edit.value, sizeof edit.value);
    sqlite3_bind_int64(update, 2, (int64_t)XXH3_64bits(bytes, size));
    sqlite3_bind_blob64(update, 3, bytes, size, g_free);
}

static void apply_edit(sqlite3 *db, Edit edit)
{
    const char *table = tables[edit.table % G_N_ELEMENTS(tables)];
    const bool is_array = g_str_equal(table, "arrays");
    sqlite3_stmt *row = select_row(db, table, edit.row);
    const int column = 1 + edit.place % (sqlite3_column_count(row) - 1);
    g_autofree char *sql =
        g_strdup_printf("UPDATE OR IGNORE %s SET %s = ?2 %s WHERE %s = ?1", table,
                        is_array ? "hash" : sqlite3_column_name(row, column),
                        is_array ? ", data = ?3" : "", key_of(table));
    sqlite3_stmt *update;
    g_assert_cmpint(sqlite3_prepare_v2(db, sql, -1, &update, NULL), ==, SQLITE_OK);
    sqlite3_bind_value(update, 1, sqlite3_column_value(row, 0));
    if (is_array)
        edit_array(row, edit, update);
    else if (sqlite3_column_type(row, column) == SQLITE_TEXT)
        sqlite3_bind_text(update, 2, words[(uint32_t)edit.value % G_N_ELEMENTS(words)], -1,
                          SQLITE_STATIC);
    else
        sqlite3_bind_int(update, 2, edit.value);
    sqlite3_finalize(row);
    g_assert_cmpint(sqlite3_step(update), ==, SQLITE_DONE);
    sqlite3_finalize(update);
}

static void look_at(FmSession *session, uint32_t item)
{
    const FmPool *pool = fm_session_pool(session);
    g_autoptr(FmReader) reader = fm_reader_new(pool, 0);
    g_auto(FmPicture) picture = {0};
    g_auto(FmImage) image = {0};
    fm_reader_picture(reader, item, fm_pool_item_rect(pool, item), 5, 5, &picture, NULL);
    fm_reader_image(reader, item, &image, NULL);
    g_array_unref(fm_review_similar(session, item, 2));
}

static void use(FmSession *session)
{
    const FmLabelState *labels = fm_session_label_state(session);
    uint32_t items[3];
    if (fm_session_peek(session, items, G_N_ELEMENTS(items)))
        look_at(session, items[0]);
    fm_progress_changes(session, (size_t[2]){0}, 2);
    g_array_unref(fm_review_list(session, FM_REVIEW_DOUBTFUL));
    g_array_unref(fm_progress_annotators(labels));
    g_autoptr(FmPopulation) population = fm_population_new(session, false, NULL);
    g_auto(FmAssessment) audit = {0};
    fm_assess_audit(&audit, population, NULL);
    g_autofree FmFinalLabel *finals = fm_final_labels_of_session(session, NULL);
    const FmClassMap map = {fm_session_pool(session), .finals = finals};
    const FmSource *scene = fm_pool_source(map.pool, 0);
    FmMapPixel pixels[SCENE_SIDE * SCENE_SIDE];
    if (finals && scene->patch)
        fm_class_map_read(&map, 0, (FmRect){0, 0, scene->width, scene->height}, SCENE_SIDE,
                          SCENE_SIDE, pixels, NULL);
}

static void put_sound_session(const char *path, size_t choice)
{
    g_assert_true(g_file_set_contents_full(path, g_bytes_get_data(sound[choice], NULL),
                                           (gssize)g_bytes_get_size(sound[choice]),
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    if (!folder)
        make_folder();
    g_autofree char *path = in_folder("s.fm");
    const size_t choice = data[0] % G_N_ELEMENTS(recipes);
    if (!sound[choice])
        sound[choice] = make_sound_session(path, recipes[choice]);
    put_sound_session(path, choice);

    sqlite3 *db;
    g_assert_cmpint(sqlite3_open(path, &db), ==, SQLITE_OK);
    sqlite3_exec(db, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    const size_t edits = MIN((size - 1) / sizeof(Edit), MOST_EDITS);
    for (size_t i = 0; i < edits; i++) {
        Edit edit;
        memcpy(&edit, data + 1 + i * sizeof edit, sizeof edit);
        apply_edit(db, edit);
    }
    sqlite3_close(db);

    g_autoptr(GError) error = NULL;
    g_autoptr(FmSession) session = fm_session_open(path, "two", FM_OPEN_MODEL, &error);
    g_assert_true(!session != !error && (session || edits));
    if (session)
        use(session);
    if (session && data[0] < G_N_ELEMENTS(recipes)) /* seldom, as new features take long */
        g_free(fm_final_labels_of_pool(session, fm_session_pool(session), NULL, NULL, NULL));

    /* A colleague imports it. */
    g_autofree char *other = in_folder("other.fm");
    put_sound_session(other, choice);
    g_autoptr(FmSession) colleague = fm_session_open(other, "three", FM_OPEN_WRITE, NULL);
    g_assert_true(fm_session_merge(colleague, path, &(FmImportCounts){0}, NULL) || edits);
    g_unlink(other);
    g_unlink(path);
    return 0;
}
