/* Whatever annotators do, a live session is in the state that a replay of its log gives, and the
 * file's SQL views say the same. */
#include "base/parallel.h"
#include "session/audit_sample.h"
#include "session/class_edits.h"
#include "session/final_labels.h"
#include "session_fixture.h"

#include <math.h>
#include <sqlite3.h>

enum {
    SEEDS = 4,
    ACTIONS = 120,
    ANNOTATORS = 2,
    BUSY_ITEMS = 12
};

static int32_t any_class(const FmSession *session, FmRandom *random)
{
    const FmLabelState *labels = fm_session_label_state(session);
    const size_t count = fm_labels_class_count(labels);
    return count ? fm_labels_class_at(labels, fm_random_below(random, count))->id : FM_UNUSABLE;
}

/* Some of these are refused, as a merge of a class into itself is; that must change nothing. */
static void act(FmSession *session, FmRandom *random)
{
    const FmQuery query = fixture_next(session);
    const uint32_t item = (uint32_t)fm_random_below(random, BUSY_ITEMS);
    const int32_t class_id = any_class(session, random);
    const int32_t other = any_class(session, random);
    const char name[] = {"abcdef12"[fm_random_below(random, 8)], '\0'};
    const int32_t labels[] = {class_id, class_id, class_id, FM_SKIPPED, FM_UNUSABLE};
    const int32_t label = labels[fm_random_below(random, G_N_ELEMENTS(labels))];
    FmEvent undone;
    size_t events;

    const size_t action = fm_random_below(random, 31);
    if (action < 5 && query.item != FM_NO_ITEM)
        fixture_answer(session, query.item, label, query.reason);
    else if (action < 8)
        fixture_answer(session, item, label, action < 7 ? FM_REASON_QUERY : FM_REASON_REVIEW);
    else if (action == 8)
        fixture_answer(session, item, FM_NO_CLASS, FM_REASON_REVIEW);
    else if (action < 11)
        fm_session_answer_new_class(session, item, name, FM_REASON_REVIEW, NULL);
    else if (action == 11)
        fm_session_ask_opinion(session, item, NULL);
    else if (action == 12)
        fm_classes_rename(session, class_id, name, NULL);
    else if (action == 13)
        fm_classes_merge(session, &class_id, 1, other, NULL);
    else if (action == 14)
        fm_classes_remove(session, &class_id, 1, NULL);
    else if (action < 18)
        fm_session_answer_page(session, NULL, 0, &(FmObservation){item, class_id}, 1,
                               FM_REASON_QUERY, NULL);
    else if (action < 20)
        fm_session_answer_stroke(session, (const uint32_t[]){item, item + 1, item + 2}, 3,
                                 label == FM_SKIPPED ? FM_NO_CLASS : label, &events, NULL);
    else if (action < 22)
        fm_session_answer_parts(session, item, (FmPart[]){{"0 9", class_id}, {"9 55", other}, {0}},
                                action % 2 ? FM_REASON_QUERY : FM_REASON_REVIEW, NULL);
    else if (action < 24)
        fm_session_answer_sample(session,
                                 &(FmSampleUnit){item, 1, 2, action % 2, 1, .label = label}, 1,
                                 NULL, FM_REASON_AUDIT, NULL);
    else if (action == 24)
        fm_classes_set_colour(session, class_id, item, NULL);
    else if (action < 27)
        fm_session_redo(session, &undone, &events, NULL);
    else
        fm_session_undo(session, &undone, &events, NULL);
}

/* The classes and the labels, in the form that `view_query` gives. */
static char *labels_as_text(const FmLabelState *labels)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < fm_labels_class_count(labels); i++)
        g_string_append_printf(text, "%d %s;", fm_labels_class_at(labels, i)->id,
                               fm_labels_class_at(labels, i)->name);
    for (size_t item = 0; item < FIXTURE_ITEMS; item++) {
        const FmAnswer answer = fm_labels_answer(labels, item);
        if (answer.label >= 0)
            g_string_append_printf(text, "%zu %d %s;", item, answer.label, answer.who);
    }
    return g_string_free(text, false);
}

static const char view_query[] =
    "SELECT id || ' ' || name FROM classes ORDER BY id;"
    "SELECT item || ' ' || class_id || ' ' || who FROM labels ORDER BY item";

static int append_row(void *text, G_GNUC_UNUSED int count, char **values,
                      G_GNUC_UNUSED char **names)
{
    g_string_append_printf(text, "%s;", values[0]);
    return 0;
}

static void check_views(const char *path, const FmLabelState *labels)
{
    sqlite3 *db;
    g_autoptr(GString) seen = g_string_new(NULL);
    g_assert_cmpint(sqlite3_open(path, &db), ==, SQLITE_OK);
    g_assert_cmpint(sqlite3_exec(db, view_query, append_row, seen, NULL), ==, SQLITE_OK);
    sqlite3_close(db);
    g_autofree char *expected = labels_as_text(labels);
    g_assert_cmpstr(seen->str, ==, expected);
}

static void check_same_state(FmSession *live, FmSession *resumed)
{
    const FmLabelState *ledgers[] = {fm_session_label_state(live), fm_session_label_state(resumed)};
    g_assert_cmpuint(fm_labels_class_count(ledgers[0]), ==, fm_labels_class_count(ledgers[1]));
    for (size_t i = 0; i < fm_labels_class_count(ledgers[0]); i++) {
        const FmClass *a = fm_labels_class_at(ledgers[0], i);
        const FmClass *b = fm_labels_class_at(ledgers[1], i);
        g_assert_true(a->id == b->id && a->key == b->key && a->labeled == b->labeled);
        g_assert_cmphex(a->colour, ==, b->colour);
        g_assert_true(fm_labels_find_class(ledgers[0], b->name) == a);
    }

    size_t counts[2];
    const FmObservation *lists[] = {fm_labels_strikes(ledgers[0], &counts[0]),
                                    fm_labels_strikes(ledgers[1], &counts[1])};
    g_assert_cmpuint(counts[0], ==, counts[1]);
    g_assert_true(!counts[0] || !memcmp(lists[0], lists[1], counts[0] * sizeof **lists));

    for (size_t item = 0; item < BUSY_ITEMS; item++) {
        g_autofree char *a = fixture_parts(live, item), *b = fixture_parts(resumed, item);
        g_assert_cmpstr(a, ==, b);
        g_assert_true(fm_sample_holds_out(ledgers[0], (uint32_t)item) ==
                      fm_sample_holds_out(ledgers[1], (uint32_t)item));
    }

    FmPrediction predictions[2][FIXTURE_ITEMS];
    uint32_t asked[2][3] = {0};
    for (size_t side = 0; side < 2; side++) {
        FmSession *session = side ? resumed : live;
        lists[side] = fm_labels_observations(ledgers[side], &counts[side]);
        fm_model_predict(fm_session_model(session), NULL, FIXTURE_ITEMS, FM_EFFORT_LIVE,
                         predictions[side]);
        fm_session_peek(session, asked[side], G_N_ELEMENTS(asked[side]));
    }
    g_assert_cmpuint(counts[0], ==, counts[1]);
    for (size_t i = 0; i < counts[0]; i++)
        g_assert_true(lists[0][i].item == lists[1][i].item &&
                      lists[0][i].label == lists[1][i].label);
    /* The last bits of a cached ridge output depend on the items that it was computed with. */
    for (size_t i = 0; i < FIXTURE_ITEMS; i++) {
        g_assert_cmpint(predictions[0][i].label, ==, predictions[1][i].label);
        g_assert_cmpfloat_with_epsilon(predictions[0][i].confidence, predictions[1][i].confidence,
                                       1e-4);
    }
    g_assert_cmpmem(asked[0], sizeof asked[0], asked[1], sizeof asked[1]);

    g_autofree FmFinalLabel *kept = fm_final_labels_of_session(live, NULL);
    g_autofree FmFinalLabel *fresh = fm_final_labels_of_session(resumed, NULL);
    for (size_t i = 0; i < FIXTURE_ITEMS; i++) {
        g_assert_true(kept[i].origin == fresh[i].origin && kept[i].class_id == fresh[i].class_id);
        g_assert_cmpfloat_with_epsilon(kept[i].confidence, fresh[i].confidence, 1e-4);
    }
}

static void test_any_sequence(Fixture *fixture, const void *seed)
{
    const char *const names[ANNOTATORS] = {"a", "b"};
    FmSession *sessions[] = {fixture_open(fixture, names[0]), fixture_open(fixture, names[1])};
    FmRandom random = {GPOINTER_TO_UINT(seed)};
    for (size_t i = 0; i < ACTIONS; i++) {
        const size_t who = fm_random_below(&random, ANNOTATORS);
        act(sessions[who], &random);
        FmSession *resumed = fixture_open(fixture, names[who]);
        check_same_state(sessions[who], resumed);
        check_views(fixture->path, fm_session_label_state(resumed));
        if (fm_random_below(&random, 25) == 0) {
            fm_session_free(sessions[who]);
            sessions[who] = resumed;
        } else {
            fm_session_free(resumed);
        }
    }
    fm_session_free(sessions[0]);
    fm_session_free(sessions[1]);
}

static void test_strikes(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    const FmLabelState *labels = fm_session_label_state(session);
    const FmObservation strikes[] = {{4, 0}, {5, 0}};
    fixture_answer(session, 5, 0, FM_REASON_QUERY);
    g_assert_true(fm_session_answer_page(session, NULL, 0, strikes, 2, FM_REASON_REVIEW, NULL));
    g_assert_true(fm_labels_is_struck(labels, 4, 0) && !fm_labels_is_struck(labels, 4, 1));
    g_assert_cmpint(fixture_label(session, 5), ==, FM_NO_CLASS);

    g_assert_true(fm_classes_merge(session, &(int32_t){0}, 1, 1, NULL));
    fixture_answer(session, 4, 2, FM_REASON_QUERY);
    g_assert_true(fm_labels_is_struck(labels, 4, 1));
    fixture_answer(session, 4, 1, FM_REASON_REVIEW);
    g_assert_false(fm_labels_is_struck(labels, 4, 1));
    fixture_undo(session);
    g_assert_true(fm_labels_is_struck(labels, 4, 1));
    for (size_t i = 0; i < 3; i++)
        fixture_undo(session);
    g_assert_false(fm_labels_is_struck(labels, 4, 0));
    g_assert_cmpint(fixture_label(session, 5), ==, 0);
}

static void test_redo(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    const FmObservation page[] = {{0, 0}, {1, 0}, {2, 1}};
    g_assert_true(fm_session_answer(session, page, 3, FM_REASON_QUERY, NULL));
    g_assert_true(fm_classes_remove(session, &(int32_t){0}, 1, NULL));
    for (size_t answers = 2; answers <= 3; answers++) {
        g_assert_cmpuint(fm_session_preview(session, FM_EVENT_UNDO).answers, ==, answers);
        fixture_undo(session);
    }
    for (size_t answers = 3; answers >= 2; answers--) {
        g_assert_cmpuint(fm_session_preview(session, FM_EVENT_REDO).answers, ==, answers);
        g_assert_true(fm_session_redo(session, &(FmEvent){0}, &(size_t){0}, NULL));
    }
    g_assert_true(fixture_label(session, 0) == FM_NO_CLASS && fixture_label(session, 2) == 1);
    fixture_undo(session);
    fixture_step(session);
    g_assert_cmpuint(fm_session_preview(session, FM_EVENT_REDO).events, ==, 0);
}

static void assert_parts(const FmSession *session, const char *expected)
{
    g_autofree char *parts = fixture_parts(session, 7);
    g_assert_cmpstr(parts, ==, expected);
}

static void test_parts(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    const FmPart parts[] = {{"0 16", 0}, {"16 48", 1}, {0}};
    g_assert_true(fm_session_answer_parts(session, 7, parts, FM_REASON_QUERY, NULL));
    assert_parts(session, "(top)(middle)");
    const FmFinalLabel final =
        fm_final_label(fm_labels_answer(fm_session_label_state(session), 7), NULL);
    g_assert_true(final.origin == FM_ORIGIN_MIXED && final.class_id == 1);
    g_assert_cmpfloat(final.confidence, ==, 0.75);

    g_assert_true(fm_classes_merge(session, &(int32_t){0}, 1, 2, NULL));
    g_assert_true(fm_classes_remove(session, &(int32_t){1}, 1, NULL));
    fixture_answer(session, 7, 2, FM_REASON_REVIEW);
    const char *const undone[] = {"", "(low)()", "(low)(middle)", "(top)(middle)"};
    for (size_t i = 0; i < G_N_ELEMENTS(undone); i++) {
        assert_parts(session, undone[i]);
        fixture_undo(session);
    }
    g_assert_cmpint(fixture_label(session, 7), ==, FM_NO_CLASS);
    g_assert_true(fm_session_redo(session, &(FmEvent){0}, &(size_t){0}, NULL));
    assert_parts(session, "(top)(middle)");
}

static void test_pixels_of_a_part(void)
{
    const bool mask[] = {true, true, false, true, false, false};
    bool decoded[G_N_ELEMENTS(mask)];
    g_assert_cmpstr(fm_part_encode(mask, sizeof mask), ==, "0 2 1 1 2");
    g_assert_cmpuint(fm_part_decode("0 2 1 1 2", decoded, sizeof decoded), ==, 3);
    g_assert_cmpmem(mask, sizeof mask, decoded, sizeof decoded);
    g_assert_cmpuint(fm_part_decode("2 99999999999999999999999 1 1", decoded, sizeof mask), ==, 4);
    g_assert_cmpuint(fm_part_decode("1 1 -3 2", decoded, sizeof decoded), ==, 1);
}

/* A stroke labels all of its items, but the model hears of only a few. */
static void test_stroke(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    uint32_t items[FIXTURE_ITEMS / 2];
    for (uint32_t i = 0; i < G_N_ELEMENTS(items); i++)
        items[i] = i;
    fixture_answer(session, 0, 0, FM_REASON_QUERY);
    size_t changed, taught = 0;
    g_assert_true(fm_session_answer_stroke(session, items, G_N_ELEMENTS(items), 0, &changed, NULL));
    g_assert_cmpuint(changed, ==, G_N_ELEMENTS(items) - 1);

    float margins[G_N_ELEMENTS(items)];
    fixture_answer(session, 29, 2, FM_REASON_REVIEW);
    fm_model_support(fm_session_model(session), margins);
    for (size_t i = 0; i + 1 < G_N_ELEMENTS(items); i++) {
        g_assert_cmpint(fixture_label(session, i), ==, 0);
        taught += !isinf(margins[i]);
    }
    g_assert_true(taught >= 2 && taught <= 5);
    g_assert_cmpuint(fixture_next(session).item, >=, G_N_ELEMENTS(items));
    fixture_undo(session);
    g_assert_cmpuint(fixture_undo(session), ==, changed);
    g_assert_cmpuint(fm_labels_totals(fm_session_label_state(session)).labeled, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    fm_parallel_init();
    fixture_add("/replay/strikes", test_strikes);
    fixture_add("/replay/redo", test_redo);
    fixture_add("/replay/parts", test_parts);
    fixture_add("/replay/stroke", test_stroke);
    g_test_add_func("/replay/pixels-of-a-part", test_pixels_of_a_part);
    for (unsigned seed = 0; seed < (g_test_thorough() ? 50 * SEEDS : SEEDS); seed++) {
        g_autofree char *name = g_strdup_printf("/replay/seed-%03u", seed);
        g_test_add(name, Fixture, GUINT_TO_POINTER(seed), fixture_set_up, test_any_sequence,
                   fixture_tear_down);
    }
    return g_test_run();
}
