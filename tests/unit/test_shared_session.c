/* Several annotators on one session, and on copies of it. */
#include "base/parallel.h"
#include "session/class_edits.h"
#include "session/progress.h"
#include "session/row_import.h"
#include "session_fixture.h"

#include <sys/wait.h>
#include <unistd.h>

static size_t conflicts_of(const FmSession *session)
{
    g_autoptr(GArray) items = fm_labels_conflicts(fm_session_label_state(session));
    return items->len;
}

static void test_claims(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    FmSession *a = fixture_open(fixture, "a");
    g_autoptr(FmSession) b = fixture_open(fixture, "b");
    const uint32_t first = fixture_next(a).item;
    g_assert_cmpuint(fixture_next(b).item, !=, first);
    fm_session_free(a);
    g_assert_cmpuint(fixture_next(b).item, ==, first);
}

static void test_undo_is_ones_own(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) a = fixture_open(fixture, "a");
    g_autoptr(FmSession) b = fixture_open(fixture, "b");
    g_assert_true(fm_session_answer_new_class(a, 0, "reed", FM_REASON_QUERY, NULL));
    fixture_answer(b, 1, 3, FM_REASON_QUERY);
    fixture_undo(a);
    g_assert_cmpint(fixture_label(a, 0), ==, FM_NO_CLASS);
    g_assert_cmpint(fixture_label(a, 1), ==, 3);
    g_assert_cmpuint(fixture_undo(a), ==, 0);
}

static void test_class_changed_meanwhile(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) a = fixture_open(fixture, "a");
    g_autoptr(FmSession) b = fixture_open(fixture, "b");
    g_assert_true(fm_classes_remove(a, &(int32_t){0}, 1, NULL));
    g_assert_false(fm_session_answer(b, &(FmObservation){0, 0}, 1, FM_REASON_QUERY, NULL));
    g_assert_true(fm_classes_add(b, (const char *[]){"Top", NULL}, NULL));

    FmEvent undone;
    size_t events;
    g_assert_false(fm_session_undo(a, &undone, &events, NULL));
    g_assert_cmpuint(fm_labels_class_count(fm_session_label_state(a)), ==, FIXTURE_CLASSES);
}

static void test_second_opinion(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) a = fixture_open(fixture, "a");
    g_autoptr(FmSession) b = fixture_open(fixture, "b");
    fixture_answer(a, 9, 0, FM_REASON_QUERY);
    g_assert_true(fm_session_ask_opinion(a, 9, NULL));
    g_assert_cmpuint(fixture_next(a).item, !=, 9);

    const FmQuery query = fixture_next(b);
    g_assert_true(query.item == 9 && query.reason == FM_REASON_SECOND);
    fixture_answer(b, 9, 2, query.reason);
    g_assert_cmpint(fixture_label(b, 9), ==, 0);
    g_assert_cmpuint(conflicts_of(b), ==, 1);
    g_assert_cmpuint(fixture_next(b).item, !=, 9);

    fixture_answer(a, 9, 2, FM_REASON_REVIEW);
    g_assert_cmpint(fixture_label(a, 9), ==, 2);
    g_assert_cmpuint(conflicts_of(a), ==, 0);
    g_autoptr(GArray) annotators = fm_progress_annotators(fm_session_label_state(a));
    const FmAnnotator *second = &g_array_index(annotators, FmAnnotator, 1);
    g_assert_true(g_str_equal(second->name, "b") && second->compared == 1 && second->agreed == 0);
}

static void label_to_the_end(const Fixture *fixture, const char *who)
{
    g_autoptr(FmSession) session = fixture_open(fixture, who);
    for (FmQuery query; (query = fixture_next(session)).item != FM_NO_ITEM;)
        fixture_answer(session, query.item, (int32_t)(query.item % FIXTURE_CLASSES), query.reason);
}

static void test_four_at_full_speed(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    const char *const names[] = {"a", "b", "c", "d"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (fork() == 0) {
            label_to_the_end(fixture, names[i]);
            _exit(0);
        }
    }
    for (int status; wait(&status) > 0;)
        g_assert_cmpint(status, ==, 0);

    /* One event an item: none was lost, and none was handed out twice. */
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    g_assert_cmpuint(fm_labels_totals(fm_session_label_state(session)).labeled, ==, FIXTURE_ITEMS);
    g_assert_cmpuint(fm_session_revision(session), ==, 1 + 2 * FIXTURE_CLASSES + FIXTURE_ITEMS);
}

static char *copy_session(const Fixture *fixture)
{
    g_autofree char *bytes = NULL;
    size_t size;
    char *path = g_build_filename(fixture->folder, "copy.fm", NULL);
    g_assert_true(g_file_get_contents(fixture->path, &bytes, &size, NULL));
    g_assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    return path;
}

static void test_colleagues_copy(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) ours = fixture_open(fixture, "a");
    for (uint32_t item = 0; item < 3; item++)
        fixture_answer(ours, item, 0, FM_REASON_QUERY);
    g_autofree char *path = copy_session(fixture);
    fixture_undo(ours);
    fixture_answer(ours, 10, 1, FM_REASON_QUERY);
    g_assert_true(fm_classes_rename(ours, 2, "bottom", NULL));

    g_autoptr(FmSession) theirs = fm_session_open(path, "b", FM_OPEN_WRITE, NULL);
    fixture_answer(theirs, 1, 1, FM_REASON_REVIEW); /* corrects what they saw */
    fixture_answer(theirs, 10, 0, FM_REASON_QUERY); /* differs from what they never saw */
    fixture_answer(theirs, 11, 2, FM_REASON_QUERY);

    FmImportCounts counts;
    g_assert_true(fm_session_merge(ours, path, &counts, NULL));
    g_assert_true(counts.added == 1 && counts.changed == 1 && counts.known == 2);
    g_assert_true(counts.opinions == 1 && counts.conflicts == 1 && counts.new_classes == 0);
    g_assert_true(fixture_label(ours, 1) == 1 && fixture_label(ours, 2) == FM_NO_CLASS);
    g_assert_true(fixture_label(ours, 10) == 1 && fixture_label(ours, 11) == 2);
    const FmAnswer kept = fm_labels_answer(fm_session_label_state(ours), 11);
    g_assert_cmpstr(kept.who, ==, "b");
    g_assert_cmpint(kept.time, ==, fm_labels_answer(fm_session_label_state(theirs), 11).time);

    const size_t revision = fm_session_revision(ours);
    g_assert_true(fm_session_merge(ours, path, &counts, NULL));
    g_assert_cmpuint(fm_session_revision(ours), ==, revision);
    g_assert_cmpuint(fixture_undo(ours), ==, 5);
    g_assert_true(fm_session_merge(ours, path, &counts, NULL));
    g_assert_cmpuint(counts.added, ==, 1);
}

static void test_imagery_added_meanwhile(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) early = fixture_open(fixture, "a");
    g_autofree char *more = g_build_filename(fixture->folder, "more-idx3-ubyte", NULL);
    fixture_write_images(more, 12, 2);
    g_assert_true(fm_session_add(fixture->path, (const char *[]){more, NULL}, &(FmScanOptions){0},
                                 NULL, NULL, NULL));
    g_autoptr(FmSession) late = fixture_open(fixture, "b");
    fixture_answer(late, FIXTURE_ITEMS + 3, 0, FM_REASON_QUERY);

    const uint32_t item = fixture_step(early);
    g_assert_true(fm_session_has_new_items(early));
    g_assert_true(fm_session_refresh(late, NULL));
    g_assert_cmpint(fixture_label(late, item), >=, 0);
    g_assert_cmpuint(fm_labels_totals(fm_session_label_state(late)).labeled, ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    fm_parallel_init();
    fixture_add("/together/claims", test_claims);
    fixture_add("/together/undo-is-ones-own", test_undo_is_ones_own);
    fixture_add("/together/class-changed-meanwhile", test_class_changed_meanwhile);
    fixture_add("/together/second-opinion", test_second_opinion);
    fixture_add("/together/four-at-full-speed", test_four_at_full_speed);
    fixture_add("/together/colleagues-copy", test_colleagues_copy);
    fixture_add("/together/imagery-added-meanwhile", test_imagery_added_meanwhile);
    return g_test_run();
}
