/* The loop, the classes and the lists, for one annotator. */
#include "base/parallel.h"
#include "session/class_edits.h"
#include "session/progress.h"
#include "session/review_lists.h"
#include "session_fixture.h"

static void test_undo_to_any_depth(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    enum {
        STEPS = 20
    };
    uint32_t asked[STEPS];
    for (size_t i = 0; i < STEPS; i++) {
        g_autoptr(FmSession) session = fixture_open(fixture, "a");
        asked[i] = fixture_step(session);
    }
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    for (size_t i = STEPS; i-- > 0;) {
        g_assert_cmpuint(fixture_undo(session), ==, 1);
        g_assert_cmpuint(fixture_next(session).item, ==, asked[i]);
    }
    g_assert_cmpuint(fixture_undo(session), ==, 0);
    g_assert_cmpuint(fm_labels_class_count(fm_session_label_state(session)), ==, FIXTURE_CLASSES);
    for (size_t i = 0; i < STEPS; i++)
        g_assert_cmpuint(fixture_step(session), ==, asked[i]);
}

static void test_skipped_come_last(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    const uint32_t skipped = fixture_next(session).item;
    fixture_answer(session, skipped, FM_SKIPPED, FM_REASON_QUERY);
    fixture_answer(session, fixture_next(session).item, FM_UNUSABLE, FM_REASON_QUERY);
    for (size_t i = 2; i < FIXTURE_ITEMS; i++)
        g_assert_cmpuint(fixture_step(session), !=, skipped);
    g_assert_cmpuint(fixture_step(session), ==, skipped);
    g_assert_cmpuint(fixture_next(session).item, ==, FM_NO_ITEM);
    const FmTotals totals = fm_labels_totals(fm_session_label_state(session));
    g_assert_true(totals.labeled == FIXTURE_ITEMS - 1 && totals.unusable == 1 && !totals.skipped);
}

static void test_foresee(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    for (size_t i = 0; i < 10; i++) {
        const uint32_t item = fixture_next(session).item;
        const FmObservation answer = {item, (int32_t)(item % FIXTURE_CLASSES)};
        const uint32_t foreseen = fm_session_next_after(session, answer);
        g_assert_cmpuint(fixture_step(session), ==, item);
        g_assert_cmpuint(fixture_next(session).item, ==, foreseen);
    }
}

static void test_page_is_one_undo(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    enum {
        PAGE = 8
    };
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    for (size_t i = 0; i < 9; i++)
        fixture_step(session);
    g_autoptr(GArray) items = fm_review_predicted(session, 1, PAGE);
    g_assert_cmpuint(items->len, ==, PAGE);
    FmObservation page[PAGE];
    for (size_t i = 0; i < PAGE; i++) {
        page[i] = (FmObservation){g_array_index(items, uint32_t, i), 1};
        g_assert_cmpuint(page[i].item % FIXTURE_CLASSES, ==, 1);
    }
    g_assert_true(fm_session_answer(session, page, PAGE, FM_REASON_REVIEW, NULL));
    g_assert_cmpuint(fm_labels_totals(fm_session_label_state(session)).labeled, ==, 9 + PAGE);
    g_assert_cmpuint(fixture_undo(session), ==, PAGE);
    g_assert_cmpuint(fm_labels_totals(fm_session_label_state(session)).labeled, ==, 9);
}

static void test_review_orders(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    for (uint32_t item = 0; item < 30; item++)
        fixture_answer(session, item, item == 7 ? 0 : (int32_t)(item % 3), FM_REASON_QUERY);
    fixture_answer(session, 40, FM_SKIPPED, FM_REASON_QUERY);

    const uint32_t cases[][3] = {
        {FM_REVIEW_RECENT, 30, 29},
        {FM_REVIEW_BY_CLASS, 30, 27},
        {FM_REVIEW_DOUBTFUL, 30, 7},
        {FM_REVIEW_SKIPPED, 1, 40},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) items = fm_review_list(session, (FmReviewOrder)cases[i][0]);
        g_assert_cmpuint(items->len, ==, cases[i][1]);
        g_assert_cmpuint(g_array_index(items, uint32_t, 0), ==, cases[i][2]);
    }
    g_autoptr(GArray) similar = fm_review_similar(session, 50, 4);
    g_assert_cmpuint(similar->len, ==, 4);
    for (size_t i = 0; i < similar->len; i++)
        g_assert_cmpuint(g_array_index(similar, uint32_t, i) % 3, ==, 50 % 3);
}

static void test_changes_outlast_a_resume(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    size_t changed[20];
    double shares[FIXTURE_CLASSES];
    FmSession *first = fixture_open(fixture, "a");
    for (size_t i = 0; i < 12; i++) {
        fm_progress_shares(first, shares);
        fixture_step(first);
    }
    fm_session_free(first);

    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    g_assert_cmpuint(fm_progress_changes(session, changed, G_N_ELEMENTS(changed)), ==, 11);
    g_assert_cmpuint(changed[0], >=, FIXTURE_ITEMS / FIXTURE_CLASSES);
    g_assert_cmpuint(changed[10], <, 3);
    fm_progress_shares(session, shares);
    for (size_t i = 0; i < FIXTURE_CLASSES; i++)
        g_assert_cmpfloat_with_epsilon(shares[i], 1.0 / FIXTURE_CLASSES, 0.05);
}

static int key_of(const FmSession *session, const char *name)
{
    return fm_labels_find_class(fm_session_label_state(session), name)->key;
}

static void test_keys_stay(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    g_assert_true(fm_classes_add(session, (const char *[]){"reed", "4", NULL}, NULL));
    g_assert_cmpint(key_of(session, "4"), ==, 4);
    g_assert_cmpint(key_of(session, "REED"), ==, 5);

    g_assert_true(fm_classes_remove(session, &(int32_t){0}, 1, NULL));
    g_assert_true(fm_classes_rename(session, 1, "centre", NULL));
    g_assert_cmpint(key_of(session, "centre"), ==, 2);

    g_assert_true(fm_classes_add(session, (const char *[]){"3", NULL}, NULL));
    g_assert_cmpint(key_of(session, "3"), ==, 3);
    g_assert_cmpint(key_of(session, "low"), ==, FM_NO_KEY);
    fixture_undo(session);
    g_assert_cmpint(key_of(session, "low"), ==, 3);
}

static void test_new_class_goes_with_its_label(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    g_assert_true(fm_session_answer_new_class(session, 5, "gras", FM_REASON_QUERY, NULL));
    g_assert_cmpint(fixture_label(session, 5), ==, 3);
    fixture_undo(session);
    g_assert_null(fm_labels_find_class(fm_session_label_state(session), "gras"));
    g_assert_true(fm_session_answer_new_class(session, 5, "grass", FM_REASON_QUERY, NULL));
    g_assert_cmpint(fixture_label(session, 5), ==, 4);
    g_assert_cmpint(key_of(session, "grass"), ==, 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    fm_parallel_init();
    fixture_add("/session/undo-to-any-depth", test_undo_to_any_depth);
    fixture_add("/session/skipped-come-last", test_skipped_come_last);
    fixture_add("/session/foresee", test_foresee);
    fixture_add("/session/page-is-one-undo", test_page_is_one_undo);
    fixture_add("/session/review-orders", test_review_orders);
    fixture_add("/session/changes-outlast-a-resume", test_changes_outlast_a_resume);
    fixture_add("/classes/keys-stay", test_keys_stay);
    fixture_add("/classes/new-class-goes-with-its-label", test_new_class_goes_with_its_label);
    return g_test_run();
}
