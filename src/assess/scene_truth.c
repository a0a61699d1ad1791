/* Pixels that lie in the same items get the same class in any map. So the truth is reduced to the
 * number of pixels of each class in each such piece: a region, or a rectangle between the edges of
 * patches. */
#include "assess/scene_truth.h"

#include "classmap/class_map.h"
#include "pool/item_geometry.h"

enum {
    STRIP_PIXELS = 1 << 20
};

typedef struct {
    uint32_t item; /* one of those that cover the piece */
    uint32_t x, y; /* one of its pixels */
    int32_t class_id;
    uint32_t pixels;
} Count;

/* For each column or row of a scene, the number of edges of patches up to it. Regions have none. */
static uint32_t *count_edges(const FmPool *pool, size_t source, bool rows)
{
    const FmSource *scene = fm_pool_source(pool, source);
    const size_t side = rows ? scene->height : scene->width;
    uint32_t *edges = g_new0(uint32_t, side + 1);
    size_t id, end;
    for (fm_pool_source_items(pool, source, &id, &end); !scene->regions && id < end; id++) {
        const FmRect box = fm_pool_item_box(pool, id);
        edges[rows ? box.y : box.x] = edges[rows ? box.y + box.height : box.x + box.width] = 1;
    }
    for (size_t i = 1; i < side; i++)
        edges[i] += edges[i - 1];
    return edges;
}

typedef struct {
    FmRect window;
    uint32_t *items;
    int32_t *classes;
    const uint32_t *columns, *rows; /* from count_edges */
} Strip;

static void count_strip(const Strip *strip, GArray *counts)
{
    /* By item, its latest count. Few runs need a new one. */
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    const uint32_t width = strip->window.width;
    for (uint32_t row = 0; row < strip->window.height; row++) {
        const uint32_t *items = strip->items + (size_t)row * width, y = strip->window.y + row;
        const int32_t *classes = strip->classes + (size_t)row * width;
        for (uint32_t x = 0, end = 0; x < width; x = end) {
            while (end < width && items[end] == items[x] && classes[end] == classes[x] &&
                   strip->columns[end] == strip->columns[x])
                end++;
            if (items[x] == FM_NO_ITEM || classes[x] < 0)
                continue;
            void *key =
                GUINT_TO_POINTER(items[x] ^ (uint32_t)classes[x] << 22 ^ strip->columns[x] << 12);
            const guint after = GPOINTER_TO_UINT(g_hash_table_lookup(latest, key));
            Count *count = after ? &g_array_index(counts, Count, after - 1) : NULL;
            if (count && count->item == items[x] && count->class_id == classes[x] &&
                strip->columns[count->x] == strip->columns[x] &&
                strip->rows[count->y] == strip->rows[y]) {
                count->pixels += end - x;
            } else {
                g_array_append_val(counts, ((Count){items[x], x, y, classes[x], end - x}));
                g_hash_table_insert(latest, key, GUINT_TO_POINTER(counts->len));
            }
        }
    }
}

static bool count_scene(FmMapTruth *map, const FmTruth *truth, size_t source, GError **error)
{
    const FmSource *scene = fm_pool_source(map->pool, source);
    const uint32_t lines = CLAMP(STRIP_PIXELS / scene->width, 1, scene->height);
    g_autofree uint32_t *items = g_new(uint32_t, (size_t)scene->width * lines);
    g_autofree int32_t *classes = g_new(int32_t, (size_t)scene->width * lines);
    g_autofree uint32_t *columns = count_edges(map->pool, source, false);
    g_autofree uint32_t *rows = count_edges(map->pool, source, true);
    for (uint32_t top = 0; top < scene->height; top += lines) {
        const FmRect window = {0, top, scene->width, MIN(lines, scene->height - top)};
        if (!fm_truth_pixels(truth, source, window, classes, error))
            return false;
        fm_pool_item_raster(map->pool, source, window, window.width, window.height, items);
        count_strip(&(Strip){window, items, classes, columns, rows}, map->counts);
    }
    return true;
}

typedef struct {
    int32_t leader;
    int64_t lead;
    uint64_t leading, known; /* pixels */
} Vote;

/* The Boyer-Moore majority vote, which finds the class that has over half, if there is one. */
static void cast(Vote *vote, const Count *count)
{
    vote->lead += count->class_id == vote->leader ? count->pixels : -(int64_t)count->pixels;
    if (vote->lead < 0)
        *vote = (Vote){.leader = count->class_id, .lead = -vote->lead};
}

static void recount(Vote *vote, const Count *count)
{
    vote->known += count->pixels;
    vote->leading += count->class_id == vote->leader ? count->pixels : 0;
}

static void visit_votes(const FmMapTruth *map, Vote *votes, void (*visit)(Vote *, const Count *))
{
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < map->counts->len; i++) {
        const Count *count = &g_array_index(map->counts, Count, i);
        if (fm_pool_region_size(map->pool))
            g_array_append_val(g_array_set_size(ids, 0), count->item);
        else
            fm_pool_items_in(map->pool, fm_pool_item(map->pool, count->item)->source,
                             (FmRect){count->x, count->y, 1, 1}, ids);
        for (size_t j = 0; j < ids->len; j++)
            visit(&votes[g_array_index(ids, uint32_t, j)], count);
    }
}

bool fm_map_truth_count(FmMapTruth *map, const FmPool *pool, FmTruth *truth, double purity,
                        GError **error)
{
    *map = (FmMapTruth){pool, truth->pixel_names->len, g_array_new(false, false, sizeof(Count)),
                        g_new(bool, truth->items)};
    if (map->classes > FM_MAX_CLASSES)
        return fm_fail(error, FM_ERROR_LIMIT,
                       "the truth has over %d classes; choose some with --classes", FM_MAX_CLASSES);
    for (size_t source = 0; source < fm_pool_source_count(pool); source++)
        if (!count_scene(map, truth, source, error))
            return false;

    g_autofree Vote *votes = g_new0(Vote, truth->items);
    visit_votes(map, votes, cast);
    visit_votes(map, votes, recount);
    for (size_t id = 0; id < truth->items; id++) {
        const Vote *vote = &votes[id];
        const bool clear = 2 * vote->leading > vote->known &&
                           (double)vote->leading / (double)vote->known >= purity;
        truth->labels[id] = clear ? vote->leader : FM_NO_CLASS;
        map->mixed[id] = !clear && vote->known > 0;
    }
    while (truth->names->len < map->classes)
        g_ptr_array_add(truth->names, g_strdup(truth->pixel_names->pdata[truth->names->len]));
    return true;
}

void fm_map_truth_clear(FmMapTruth *map)
{
    g_clear_pointer(&map->counts, g_array_unref);
    g_clear_pointer(&map->mixed, g_free);
}

static size_t mapped_class(const FmClassMap *map, const Count *count)
{
    if (fm_pool_region_size(map->pool))
        return (size_t)map->finals[count->item].class_id;
    FmMapPixel pixel;
    fm_class_map_read(map, fm_pool_item(map->pool, count->item)->source,
                      (FmRect){count->x, count->y, 1, 1}, 1, 1, &pixel, NULL);
    return pixel.class_id;
}

FmMapScore fm_map_truth_score(const FmMapTruth *map, const FmFinalLabel *finals)
{
    const FmClassMap class_map = {.pool = map->pool, .finals = finals};
    double actual[FM_MAX_CLASSES] = {0}, mapped[FM_MAX_CLASSES] = {0}, right[FM_MAX_CLASSES] = {0};
    for (size_t i = 0; i < map->counts->len; i++) {
        const Count *count = &g_array_index(map->counts, Count, i);
        const size_t class_id = mapped_class(&class_map, count);
        actual[count->class_id] += count->pixels;
        if (class_id < map->classes)
            mapped[class_id] += count->pixels;
        if (class_id == (size_t)count->class_id)
            right[class_id] += count->pixels;
    }
    double pixels = 0, agreed = 0, present = 0, iou = 0;
    for (size_t j = 0; j < map->classes; j++) {
        pixels += actual[j];
        agreed += right[j];
        present += actual[j] > 0;
        iou += actual[j] > 0 ? right[j] / (actual[j] + mapped[j] - right[j]) : 0;
    }
    return (FmMapScore){agreed / pixels, iou / present};
}
