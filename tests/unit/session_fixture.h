/* A small session on disk, for the tests of the store and the session. */
#pragma once

#include "base/random.h"
#include "session/create.h"
#include "session/session.h"

#include <glib/gstdio.h>

enum {
    FIXTURE_ITEMS = 60,
    FIXTURE_SIDE = 8,
    FIXTURE_CLASSES = 3
};

typedef struct {
    char *folder, *images, *path;
} Fixture;

/* Item i is noise with a bright bar, whose place is i % FIXTURE_CLASSES. */
static inline void fixture_write_images(const char *path, uint8_t count, uint64_t seed)
{
    const uint8_t header[] = {0, 0, 8, 3,           0, 0, 0, count, 0, 0, 0, FIXTURE_SIDE,
                              0, 0, 0, FIXTURE_SIDE};
    g_autoptr(GByteArray) idx = g_byte_array_new();
    g_byte_array_append(idx, header, sizeof header);
    FmRandom random = {seed};
    for (size_t item = 0; item < count; item++) {
        for (size_t i = 0; i < (size_t)FIXTURE_SIDE * FIXTURE_SIDE; i++) {
            const bool on_bar = i / FIXTURE_SIDE / 3 == item % FIXTURE_CLASSES;
            const uint8_t value = (uint8_t)((on_bar ? 120 : 0) + fm_random_below(&random, 130));
            g_byte_array_append(idx, &value, 1);
        }
    }
    g_assert_true(g_file_set_contents(path, (const char *)idx->data, idx->len, NULL));
}

static inline bool fixture_create(const Fixture *fixture, GError **error)
{
    FmSetup setup = {
        .sources = (const char *[]){fixture->images, NULL},
        .features.extractor = "pixels",
    };
    g_assert_true(fm_method_resolve(&setup.method, NULL));
    return fm_session_create(fixture->path, &setup, (const char *[]){"top", "middle", "low", NULL},
                             NULL, error);
}

static inline void fixture_set_up(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    fixture->folder = g_dir_make_tmp("fieldmark-XXXXXX", NULL);
    fixture->images = g_build_filename(fixture->folder, "images-idx3-ubyte", NULL);
    fixture->path = g_build_filename(fixture->folder, "s.fm", NULL);
    fixture_write_images(fixture->images, FIXTURE_ITEMS, 1);
    g_autoptr(GError) error = NULL;
    fixture_create(fixture, &error);
    g_assert_no_error(error);
}

static inline void fixture_tear_down(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(GDir) entries = g_dir_open(fixture->folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(fixture->folder, name, NULL);
        g_assert_cmpint(g_unlink(path), ==, 0); /* a folder would be a draft left behind */
    }
    g_rmdir(fixture->folder);
    g_free(fixture->folder);
    g_free(fixture->images);
    g_free(fixture->path);
}

static inline void fixture_add(const char *name, void (*test)(Fixture *, const void *))
{
    g_test_add(name, Fixture, NULL, fixture_set_up, test, fixture_tear_down);
}

static inline FmSession *fixture_open(const Fixture *fixture, const char *who)
{
    g_autoptr(GError) error = NULL;
    FmSession *session = fm_session_open(fixture->path, who, FM_OPEN_WRITE | FM_OPEN_MODEL, &error);
    g_assert_no_error(error);
    return session;
}

static inline FmQuery fixture_next(FmSession *session)
{
    FmQuery query;
    g_autoptr(GError) error = NULL;
    fm_session_next(session, &query, &error);
    g_assert_no_error(error);
    return query;
}

static inline void fixture_answer(FmSession *session, uint32_t item, int32_t label, FmReason reason)
{
    g_autoptr(GError) error = NULL;
    fm_session_answer(session, &(FmObservation){item, label}, 1, reason, &error);
    g_assert_no_error(error);
}

/* Answers the next query truthfully, and returns its item. */
static inline uint32_t fixture_step(FmSession *session)
{
    const FmQuery query = fixture_next(session);
    fixture_answer(session, query.item, (int32_t)(query.item % FIXTURE_CLASSES), query.reason);
    return query.item;
}

static inline size_t fixture_undo(FmSession *session)
{
    FmEvent undone;
    size_t events;
    g_assert_true(fm_session_undo(session, &undone, &events, NULL));
    return events;
}

static inline int32_t fixture_label(const FmSession *session, size_t item)
{
    return fm_labels_answer(fm_session_label_state(session), item).label;
}

/* The classes of an item's parts, as in "(top)(low)". The caller frees it. */
static inline char *fixture_parts(const FmSession *session, size_t item)
{
    const FmLabelState *labels = fm_session_label_state(session);
    GString *text = g_string_new(NULL);
    for (const FmPart *part = fm_labels_answer(labels, item).parts; part && part->pixels; part++) {
        const FmClass *class = fm_labels_class(labels, part->class_id);
        g_string_append_printf(text, "(%s)", class ? class->name : "");
    }
    return g_string_free(text, false);
}
