#include "base/json.h"
#include "base/named_arrays.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/text.h"
#include "linalg/matrix.h"

#include <math.h>
#include <sched.h>

static void test_printable(void)
{
    g_autofree char *text = fm_text_printable("숲\033[2J\n\xff\xc2\x9b");
    g_assert_cmpstr(text, ==, "숲\\x1b[2J\\x0a\\xff\\xc2\\x9b");
    g_assert_cmpuint(fm_text_width("숲e\xcc\x81"), ==, 3);
}

static void test_cells(void)
{
    const char *const cases[][2] = {
        {"sky", "sky"}, {"=1+1", "'=1+1"}, {"a,\"b\"", "\"a,\"\"b\"\"\""}, {"'x", "''x"}, {"", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) cell = g_string_new(NULL);
        fm_text_append_cell(cell, cases[i][0]);
        g_assert_cmpstr(cell->str, ==, cases[i][1]);
    }
    g_assert_cmpstr(fm_text_unguard_cell("''x"), ==, "'x");
    g_assert_cmpstr(fm_text_unguard_cell("'t Veld"), ==, "'t Veld");
}

static void test_names(void)
{
    g_autofree char *name = fm_text_clean_name("\u00a0 Fore\xcc\x82t ", "class", NULL);
    g_assert_cmpstr(name, ==, "Forêt");
    g_autofree char *folded = fm_text_fold("FORÊT");
    g_assert_cmpstr(folded, ==, "forêt");
    g_autofree char *long_name = g_strnfill(201, 'a');
    g_assert_null(fm_text_clean_name(long_name, "class", NULL));
    g_assert_null(fm_text_clean_name(" ", "class", NULL));
    g_assert_null(fm_text_clean_name("\xff", "class", NULL));
    g_assert_cmpuint(strlen(fm_text_count(SIZE_MAX).text), ==, 26);
    const FmCountText count = fm_text_count(1234567);
    g_assert_cmpstr(count.text, ==, "1,234,567");
}

static void test_json(void)
{
    g_autoptr(FmJson) json = fm_json_new();
    g_autoptr(GString) out = g_string_new(NULL);
    fm_json_append_string(json, out, "a\"\n\xff");
    fm_json_append_string(json, out, NULL);
    g_assert_cmpstr(out->str, ==, "\"a\\\"\\n\ufffd\"null");
}

static void test_bundle(void)
{
    float values[] = {1, 2, 3, 4, 5, 6};
    const FmMatrix matrix = {2, 3, values};
    g_autoptr(FmNamedArrays) arrays = fm_arrays_new();
    g_auto(FmMatrix) back = {0};
    fm_arrays_lend_matrix(arrays, "m", &matrix);
    g_assert_null(fm_arrays_take(arrays, "m", 5, sizeof(float), NULL));
    g_assert_true(fm_arrays_take_matrix(arrays, "m", &back, NULL));
    g_assert_cmpmem(back.data, sizeof values, values, sizeof values);

    g_assert_true(back.rows == 2 && back.columns == 3);

    values[4] = NAN;
    fm_arrays_lend_matrix(arrays, "m", &matrix);
    g_assert_false(fm_arrays_take_matrix(arrays, "m", &back, NULL));
}

static void test_random(void)
{
    FmRandom random = {1234567}; /* SplitMix64's published first value for this seed */
    g_assert_cmpuint(fm_random_next(&random), ==, UINT64_C(6457827717110365317));
    g_autofree uint32_t *sample = fm_random_sample(&random, 100, 60);
    for (size_t i = 1; i < 60; i++)
        g_assert_true(sample[i - 1] < sample[i] && sample[i] < 100);
}

static void count_visits(void *data, size_t begin, size_t end, size_t worker)
{
    g_assert_cmpuint(worker, <, fm_parallel_workers());
    for (size_t i = begin; i < end; i++)
        ((int *)data)[i]++;
}

static void test_parallel(void)
{
    int visits[1000] = {0};
    fm_parallel_for(G_N_ELEMENTS(visits), 7, count_visits, visits);
    for (size_t i = 0; i < G_N_ELEMENTS(visits); i++)
        g_assert_cmpint(visits[i], ==, 1);
}

/* As `taskset -p` would do to a running program. */
static void test_wider_affinity(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET((unsigned)sched_getcpu(), &one);
    g_assert_cmpint(sched_getaffinity(0, sizeof all, &all), ==, 0);
    g_assert_cmpint(sched_setaffinity(0, sizeof one, &one), ==, 0);
    g_assert_cmpuint(fm_parallel_workers(), ==, 1);
    g_assert_cmpint(sched_setaffinity(0, sizeof all, &all), ==, 0);
    g_assert_cmpuint(fm_parallel_workers(), ==, 1);
    test_parallel();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/printable", test_printable);
    g_test_add_func("/text/cells", test_cells);
    g_test_add_func("/text/names", test_names);
    g_test_add_func("/json/strings", test_json);
    g_test_add_func("/bundle/checks-what-it-hands-out", test_bundle);
    g_test_add_func("/random/sample", test_random);
    g_test_add_func("/parallel/covers-once", test_parallel);
    g_test_add_func("/parallel/workers-outlast-a-wider-affinity", test_wider_affinity);
    return g_test_run();
}
