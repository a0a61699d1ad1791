/* The groups of items that stay in one split, found by union-find over item ids. */
#include "export/split.h"

#include "base/union_find.h"
#include "pool/common_ground.h"
#include "pool/item_geometry.h"

enum {
    PARTS_PER_RUN = 10,
    BLOCKS_PER_SIDE = 6,
    PATCHES_PER_BLOCK = 3, /* along a side, or the margins between splits would take it all */
    MAX_GAP_STEPS = 3,     /* a run goes on over two missing frames */
};

typedef struct {
    const FmPool *pool;
    uint32_t *parent;
} Forest;

typedef struct {
    uint64_t number;
    size_t source;
} Frame;

static void join(const Forest *forest, size_t a, size_t b)
{
    fm_union_find_join(forest->parent, (uint32_t)a, (uint32_t)b);
}

static void join_sources(const Forest *forest, size_t a, size_t b)
{
    size_t first_a, end_a, first_b, end_b;
    fm_pool_source_items(forest->pool, a, &first_a, &end_a);
    fm_pool_source_items(forest->pool, b, &first_b, &end_b);
    if (first_a < end_a && first_b < end_b)
        join(forest, first_a, first_b);
}

/* Joins whole images that have the same pixels, and the patches of two copies of a scene. Other
 * patches are left apart: one of black or of burnt-out sky in each would tie all the scenes
 * together. */
static void join_duplicates(const Forest *forest)
{
    const size_t size = fm_pool_size(forest->pool);
    g_autofree uint64_t *keys = g_new(uint64_t, size);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t id = 0; id < size; id++) {
        const FmItem *item = fm_pool_item(forest->pool, id);
        const FmSource *source = fm_pool_source(forest->pool, item->source);
        keys[id] = item->hash ^ (source->patch ? source->files[0].hash + item->x + item->y : 0);
        const uint64_t *duplicate = g_hash_table_lookup(seen, &keys[id]);
        const size_t other = duplicate ? (size_t)(duplicate - keys) : id;
        if (!duplicate)
            g_hash_table_add(seen, &keys[id]);
        else if (!source->patch || fm_pool_item(forest->pool, other)->source != item->source)
            join(forest, other, id);
    }
}

static uint32_t block_at(const FmSource *scene, FmPoint pixel)
{
    const uint32_t side = MIN(scene->width, scene->height);
    const uint32_t room = scene->regions ? side / (PATCHES_PER_BLOCK * scene->patch) : side;
    const uint32_t across = CLAMP(room, BLOCKS_PER_SIDE / 2, BLOCKS_PER_SIDE);
    return MIN((uint32_t)(pixel.y * across / scene->height), across - 1) * BLOCKS_PER_SIDE +
           MIN((uint32_t)(pixel.x * across / scene->width), across - 1);
}

/* Joins the patches of each scene, or of each block. Ground that several scenes show belongs to the
 * blocks of the first. */
static void join_patches(const Forest *forest, bool by_block)
{
    const FmPool *pool = forest->pool;
    g_autoptr(GArray) indexes = fm_spatial_indexes_new(pool);
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL); /* block -> its last id + 1 */
    for (size_t id = 0; id < fm_pool_size(pool); id++) {
        const FmPoint centre = fm_rect_centre(fm_pool_item_rect(pool, id));
        FmSceneBox home = {fm_pool_item(pool, id)->source,
                           {centre.x, centre.x, centre.y, centre.y}};
        if (!fm_pool_source(pool, home.source)->patch || fm_pool_source(pool, home.source)->rows)
            continue;
        g_autoptr(GArray) places = by_block ? fm_common_ground_find(pool, indexes, home) : NULL;
        for (size_t i = 1; places && i < places->len; i++)
            if (g_array_index(places, FmSceneBox, i).source < home.source)
                home = g_array_index(places, FmSceneBox, i);
        const FmPoint pixel = {home.pixels.left, home.pixels.low};
        void *block =
            GSIZE_TO_POINTER(home.source * BLOCKS_PER_SIDE * BLOCKS_PER_SIDE +
                             (by_block ? block_at(fm_pool_source(pool, home.source), pixel) : 0));
        const size_t last = GPOINTER_TO_SIZE(g_hash_table_lookup(latest, block));
        join(forest, last ? last - 1 : id, id);
        g_hash_table_insert(latest, block, GSIZE_TO_POINTER(id + 1));
    }
}

/* Joins scenes that show the same ground, such as two dates of one tile. */
static void join_footprints(const Forest *forest)
{
    g_autoptr(GArray) indexes = fm_spatial_indexes_new(forest->pool);
    for (size_t s = 0; s < fm_pool_source_count(forest->pool); s++) {
        const FmSource *source = fm_pool_source(forest->pool, s);
        const FmBox pixels = fm_box_of_centres((FmRect){0, 0, source->width, source->height});
        g_autoptr(GArray) others =
            fm_common_ground_find(forest->pool, indexes, (FmSceneBox){s, pixels});
        for (size_t i = 1; i < others->len; i++)
            join_sources(forest, s, g_array_index(others, FmSceneBox, i).source);
    }
}

/* The path without the last number in the file's name; NULL if that has none. */
static char *series_of(const char *path, uint64_t *number)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    const char *end = dot ? dot : name + strlen(name);
    while (end > name && !g_ascii_isdigit(end[-1]))
        end--;
    const char *start = end;
    while (start > name && g_ascii_isdigit(start[-1]))
        start--;
    *number = g_ascii_strtoull(start, NULL, 10);
    return start < end ? g_strdup_printf("%.*s/%s", (int)(start - path), path, end) : NULL;
}

static int compare_frames(const void *a, const void *b)
{
    const uint64_t first = ((const Frame *)a)->number;
    const uint64_t second = ((const Frame *)b)->number;
    return (first > second) - (first < second);
}

/* Frames may count in any step, so a gap is measured in the series' smallest. */
static void join_series(const Forest *forest, GArray *series, size_t pieces)
{
    g_array_sort(series, compare_frames);
    const Frame *frames = (const Frame *)series->data;
    uint64_t step = UINT64_MAX;
    for (size_t i = 1; i < series->len; i++)
        step = MIN(step, MAX(frames[i].number - frames[i - 1].number, 1));

    for (size_t start = 0, end = 1; start < series->len; start = end++) {
        while (end < series->len &&
               (frames[end].number - frames[end - 1].number) / step <= MAX_GAP_STEPS)
            end++;
        const size_t length = end - start;
        for (size_t i = 1; i < length; i++)
            if (i * pieces / length == (i - 1) * pieces / length)
                join_sources(forest, frames[start + i - 1].source, frames[start + i].source);
    }
}

static void join_runs(const Forest *forest, size_t pieces)
{
    g_autoptr(GHashTable) all =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (size_t s = 0; s < fm_pool_source_count(forest->pool); s++) {
        const FmSource *source = fm_pool_source(forest->pool, s);
        Frame frame = {.source = s};
        g_autofree char *name =
            source->rows ? NULL : series_of(source->files[0].path, &frame.number);
        if (!name)
            continue;
        if (!g_hash_table_contains(all, name))
            g_hash_table_insert(all, g_strdup(name), g_array_new(false, false, sizeof frame));
        g_array_append_val(g_hash_table_lookup(all, name), frame);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, all);
    for (void *series; g_hash_table_iter_next(&each, NULL, &series);)
        join_series(forest, series, pieces);
}

uint32_t *fm_split_groups(const FmPool *pool, FmGrouping grouping)
{
    const size_t size = fm_pool_size(pool);
    const Forest forest = {pool, g_new0(uint32_t, size)};
    for (uint32_t id = 0; id < size; id++)
        forest.parent[id] = id;

    join_duplicates(&forest);
    if (grouping <= FM_GROUP_BY_BLOCKS)
        join_patches(&forest, grouping == FM_GROUP_BY_BLOCKS);
    if (grouping <= FM_GROUP_BY_SCENES)
        join_footprints(&forest);
    if (grouping <= FM_GROUP_BY_RUN_PARTS)
        join_runs(&forest, grouping == FM_GROUP_BY_RUNS ? 1 : PARTS_PER_RUN);

    for (size_t id = 0; id < size; id++)
        forest.parent[id] = fm_union_find_root(forest.parent, (uint32_t)id);
    return forest.parent;
}
