/* Cutting scenes into regions, and storing their outlines. */
#include "base/parallel.h"
#include "base/random.h"
#include "regions/borders.h"
#include "regions/cut.h"

#include <math.h>

enum {
    SIZE = 8,
    STRIPE = 37,
    MOST_SCENES = 8,
};

/* Slanting stripes of two classes, with noise. */
typedef struct {
    FmSceneSize sizes[MOST_SCENES];
    FmImagery imagery;
    bool holes, sky, flat, unreadable;
} World;

static bool class_at(uint32_t x, uint32_t y)
{
    return (x + y / 2) / STRIPE % 2;
}

static bool is_hole(const World *world, uint32_t x, uint32_t y)
{
    return world->holes && x % 100 < 30 && y % 50 >= 35;
}

static float value_at(const World *world, size_t scene, size_t band, uint32_t x, uint32_t y)
{
    if (is_hole(world, x, y))
        return NAN;
    if (world->flat)
        return 100;
    const float noise = (float)(fm_random_hash(scene << 16 | band, (uint64_t)y << 32 | x) % 16);
    if (world->sky && y < world->sizes[scene].height / 3)
        return 230 + noise / 8;
    return noise + (class_at(x, y) ? 170 - 50 * (float)(band % 2) : 40);
}

static bool read_world(void *data, size_t scene, FmRect window, float *planes, GError **error)
{
    const World *world = data;
    g_assert_cmpuint(window.x + window.width, <=, world->sizes[scene].width);
    g_assert_cmpuint(window.y + window.height, <=, world->sizes[scene].height);
    for (size_t band = 0; band < world->imagery.bands; band++)
        for (uint32_t y = window.y; y < window.y + window.height; y++)
            for (uint32_t x = window.x; x < window.x + window.width; x++)
                *planes++ = value_at(world, scene, band, x, y);
    return !world->unreadable || fm_fail(error, FM_ERROR_IO, "unreadable");
}

static void set_scenes(World *world, size_t scenes, FmSceneSize size, size_t bands)
{
    for (size_t i = 0; i < scenes; i++)
        world->sizes[i] = size;
    world->imagery = (FmImagery){scenes, bands, world->sizes, false, read_world, NULL, world};
}

typedef struct {
    FmRegionPlan plan;
    GPtrArray *outlines;
    uint32_t *ids; /* of the first scene */
} Result;

static void result_clear(Result *result)
{
    fm_region_plan_clear(&result->plan);
    g_ptr_array_unref(result->outlines);
    g_free(result->ids);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, result_clear)

static Result process(const World *world, uint32_t size)
{
    const FmImagery *imagery = &world->imagery;
    const FmRect all = {0, 0, world->sizes[0].width, world->sizes[0].height};
    Result r = {.ids = g_new(uint32_t, (size_t)all.width * all.height)};
    g_assert_true(fm_region_plan_fit(&r.plan, imagery, size, NULL));
    r.outlines = fm_regions_cut(imagery, &r.plan, NULL, NULL);
    fm_outlines_read(r.outlines->pdata[0], all, r.ids);
    return r;
}

/* Erases the 4-connected piece of region `id` at a pixel. */
static void erase(uint32_t *ids, FmSceneSize size, uint32_t x, uint32_t y, uint32_t id)
{
    if (x >= size.width || y >= size.height || ids[y * size.width + x] != id)
        return;
    ids[y * size.width + x] = FM_NO_REGION;
    erase(ids, size, x - 1, y, id);
    erase(ids, size, x + 1, y, id);
    erase(ids, size, x, y - 1, id);
    erase(ids, size, x, y + 1, id);
}

/* Every pixel with data has a region, and every region is one piece. */
static void check_tiling(const World *world, const Result *result)
{
    const FmSceneSize size = world->sizes[0];
    const size_t area = (size_t)size.width * size.height;
    g_autofree uint32_t *ids = g_memdup2(result->ids, area * sizeof *ids);
    size_t pieces = 0;
    for (uint32_t at = 0; at < area; at++) {
        const uint32_t x = at % size.width, y = at / size.width;
        g_assert_true((result->ids[at] == FM_NO_REGION) == is_hole(world, x, y));
        pieces += ids[at] != FM_NO_REGION;
        if (ids[at] != FM_NO_REGION)
            erase(ids, size, x, y, ids[at]);
    }
    g_assert_cmpuint(pieces, ==, fm_outlines_count(result->outlines->pdata[0]));
}

static void test_four_tiles(void)
{
    const uint32_t side = FM_TILE_SIDE + 60;
    World world = {.holes = true};
    set_scenes(&world, 1, (FmSceneSize){side, side}, 1);
    g_auto(Result) result = process(&world, SIZE);
    check_tiling(&world, &result);
    const double valid = 0.91 * side * side;
    g_assert_cmpfloat_with_epsilon(sqrt(valid / fm_outlines_count(result.outlines->pdata[0])), SIZE,
                                   1);

    size_t across = 0, down = 0; /* pixels where an outline lies on the tiles' common side */
    for (size_t i = 0; i < side; i++) {
        const uint32_t *right = result.ids + i * side + FM_TILE_SIDE;
        const uint32_t *below = result.ids + (size_t)FM_TILE_SIDE * side + i;
        across += *right != right[-1];
        down += *below != *(below - side);
    }
    g_assert_cmpuint(MAX(across, down), <, 2 * side / SIZE);

    const FmRect window = {FM_TILE_SIDE - 5, FM_TILE_SIDE + 2, 20, 10};
    uint32_t ids[10][20];
    fm_outlines_read(result.outlines->pdata[0], window, (uint32_t *)ids);
    for (size_t y = 0; y < window.height; y++)
        g_assert_true(
            memcmp(ids[y], result.ids + (window.y + y) * side + window.x, sizeof ids[y]) == 0);

    uint32_t sampled[7][13];
    fm_outlines_sample(result.outlines->pdata[0], (FmRect){0, 0, side, side}, 13, 7,
                       (uint32_t *)sampled);
    for (size_t y = 0; y < 7; y++)
        for (size_t x = 0; x < 13; x++)
            g_assert_cmpuint(sampled[y][x], ==,
                             result.ids[(2 * y + 1) * side / 14 * side + (2 * x + 1) * side / 26]);
}

static void test_edges(void)
{
    const uint32_t side = 140; /* no corner holds a speck of a stripe, too small to keep */
    World world = {0};
    set_scenes(&world, 1, (FmSceneSize){side, side}, 20);
    g_auto(Result) result = process(&world, SIZE);
    g_autofree uint8_t *seen = g_new0(uint8_t, fm_outlines_count(result.outlines->pdata[0]));
    for (uint32_t at = 0; at < side * side; at++) {
        seen[result.ids[at]] |= class_at(at % side, at / side) ? 1 : 2;
        g_assert_cmpuint(seen[result.ids[at]], !=, 3);
    }
}

static void test_odd_scenes(void)
{
    const FmSceneSize sizes[] = {{1, 1}, {1, 70}, {FM_TILE_SIDE + 1, 1}, {33, 51}};
    const uint32_t region_sizes[] = {FM_REGION_SIZE_AUTO, FM_MIN_REGION_SIZE, FM_MAX_REGION_SIZE};
    for (size_t i = 0; i < 24; i++) {
        World world = {.flat = i >= 12, .holes = i % 4 == 3};
        set_scenes(&world, 1, sizes[i % 4], 1 + i % 5);
        g_auto(Result) result = process(&world, region_sizes[i % 3]);
        check_tiling(&world, &result);
    }
}

static void test_camera_frames(void)
{
    for (size_t i = 0; i < 3; i++) {
        World world = {.sky = i > 0};
        set_scenes(&world, MOST_SCENES, (FmSceneSize){200, 240}, 3);
        world.imagery.georeferenced = i == 2;
        g_auto(FmRegionPlan) plan = {0};
        g_assert_true(fm_region_plan_fit(&plan, &world.imagery, SIZE, NULL));
        g_assert_true(plan.upright == (i == 1));
    }
}

static void test_split_and_read_error(void)
{
    World world = {0};
    set_scenes(&world, 1, (FmSceneSize){100, 100}, 3);
    g_auto(FmRegionPlan) plan = {0};
    g_assert_true(fm_region_plan_fit(&plan, &world.imagery, SIZE, NULL));
    const FmWindow window = {0, {STRIPE - 7, 0, 20, 8}};
    bool inside[160];
    uint32_t parts[160];
    for (size_t at = 0; at < 160; at++)
        inside[at] = at < 150;
    size_t count;
    g_assert_true(fm_region_split(&world.imagery, &plan, window, inside, 2, parts, &count, NULL));
    g_assert_cmpuint(count, ==, 2);
    for (uint32_t at = 0; at < 160; at++)
        g_assert_cmpuint(parts[at], ==,
                         inside[at] ? class_at(window.rect.x + at % 20, at / 20) : FM_NO_REGION);

    world.unreadable = true;
    g_autoptr(GError) error = NULL;
    g_assert_null(fm_regions_cut(&world.imagery, &plan, NULL, &error));
    g_assert_error(error, FM_ERROR, FM_ERROR_IO);
}

static void test_damaged_outlines(void)
{
    World world = {.holes = true};
    set_scenes(&world, 1, (FmSceneSize){40, 40}, 1);
    g_auto(Result) result = process(&world, SIZE);
    size_t size;
    const void *sound = g_bytes_get_data(fm_outlines_get(result.outlines->pdata[0], 0), &size);
    FmRandom random = {1};
    for (size_t trial = 0; trial < 5000; trial++) {
        const size_t length = trial % 4 ? size : 1 + fm_random_below(&random, size - 1);
        uint8_t *data = g_memdup2(sound, length);
        if (length == size)
            data[fm_random_below(&random, size)] ^= (uint8_t)(1U << trial % 8);
        g_autoptr(GBytes) bytes = g_bytes_new_take(data, length);
        g_autoptr(FmOutlines) outlines = fm_outlines_new(40, 40);
        if (!fm_outlines_set(outlines, 0, bytes, NULL))
            continue;
        g_assert_cmpuint(length, ==, size);
        uint32_t ids[1600];
        fm_outlines_read(outlines, (FmRect){0, 0, 40, 40}, ids);
        for (size_t at = 0; at < 1600; at++)
            g_assert_true(ids[at] == FM_NO_REGION || ids[at] < fm_outlines_count(outlines));
    }
}

static void test_borders(void)
{
    const uint32_t labels[] = {0, 0, 1, 2, 2, FM_NO_REGION};
    g_auto(FmBorders) borders = fm_borders_find(labels, 3, 2, 3);
    g_assert_cmpuint(borders.count, ==, 2);
    fm_borders_contract(&borders, (const uint32_t[]){0, 1, 1});
    g_assert_cmpuint(borders.count, ==, 1);
    g_assert_cmpuint(borders.list[0].length, ==, 3);
}

int main(int argc, char **argv)
{
    fm_parallel_init();
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/regions/tiles-meet-without-gap-or-seam", test_four_tiles);
    g_test_add_func("/regions/outlines-follow-the-classes", test_edges);
    g_test_add_func("/regions/tiny-thin-and-flat-scenes", test_odd_scenes);
    g_test_add_func("/regions/camera-frames-are-recognised", test_camera_frames);
    g_test_add_func("/regions/splitting-and-a-failed-read", test_split_and_read_error);
    g_test_add_func("/regions/damaged-outlines", test_damaged_outlines);
    g_test_add_func("/regions/borders", test_borders);
    return g_test_run();
}
