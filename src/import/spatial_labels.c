#include "import/spatial_labels.h"

#include "base/text.h"
#include "pool/item_geometry.h"

enum {
    WINDOW_PIXELS = 4 << 20 /* read at a time, unless one item has more */
};

void *fm_reference_new(size_t size, const FmPool *pool)
{
    FmReference *reference = g_malloc0(size);
    *reference = (FmReference){
        .pool = pool,
        .sites = g_array_new(false, false, sizeof(FmSite)),
        .classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .anchors = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .tallies = g_new0(FmTally, fm_pool_size(pool)),
        .has_sites = g_new0(bool, fm_pool_source_count(pool)),
    };
    return reference;
}

void fm_reference_free(FmReference *reference)
{
    if (!reference)
        return;
    reference->close(reference);
    g_array_unref(reference->sites);
    g_hash_table_unref(reference->classes);
    g_hash_table_unref(reference->anchors);
    g_clear_pointer(&reference->points, g_array_unref);
    g_free(reference->tallies);
    g_free(reference->has_sites);
    g_free(reference);
}

int32_t fm_reference_add_site(FmReference *reference, FmSite site)
{
    const int32_t index = (int32_t)reference->sites->len;
    g_autofree char *name = fm_text_fold(site.row.class_name ? site.row.class_name : "");
    g_autofree char *key = g_strdup_printf("%d%d%s", site.predicted, site.row.mixed, name);
    if (!g_hash_table_contains(reference->classes, key))
        g_hash_table_insert(reference->classes, g_strdup(key), GINT_TO_POINTER(index));
    site.class = GPOINTER_TO_INT(g_hash_table_lookup(reference->classes, key));
    if (site.class != index) /* one spelling per class */
        site.row.class_name = fm_reference_site(reference, site.class)->row.class_name;
    g_array_append_val(reference->sites, site);
    return index;
}

static int64_t anchor_key(const FmReference *reference, size_t item, int32_t site)
{
    return (int64_t)fm_reference_site(reference, site)->class * FM_MAX_ITEMS + (int64_t)item;
}

void fm_reference_anchor(FmReference *reference, size_t source, FmPoint pixel, int32_t site)
{
    const FmSource *scene = fm_pool_source(reference->pool, source);
    if (!(pixel.x >= 0 && pixel.x < scene->width && pixel.y >= 0 && pixel.y < scene->height))
        return;
    const uint32_t item =
        fm_pool_item_at(reference->pool, source, (uint32_t)pixel.x, (uint32_t)pixel.y);
    const int64_t key = anchor_key(reference, item, site);
    if (item != FM_NO_ITEM)
        g_hash_table_add(reference->anchors, g_memdup2(&key, sizeof key));
}

bool fm_reference_read(FmReference *reference, size_t source, FmRect window, int32_t *sites,
                       GError **error)
{
    for (size_t i = 0; i < (size_t)window.width * window.height; i++)
        sites[i] = FM_NO_SITE;
    return !reference->has_sites[source] ||
           reference->draw(reference, source, window, sites, error);
}

/* A window that holds some items whole. */
typedef struct {
    const FmReference *reference;
    FmRect rect;
    const int32_t *sites;
    const uint32_t *items; /* the region at each pixel; NULL if items are rectangles */
    uint32_t *votes;       /* by class, and zero between items */
    GArray *voted;         /* a site of each class that has votes */
} Window;

static void add_votes(const Window *window, int32_t site, uint32_t pixels, FmTally *tally)
{
    tally->total += pixels;
    tally->known += site == FM_NO_SITE ? 0 : pixels;
    if (site < 0)
        return;
    uint32_t *votes = &window->votes[fm_reference_site(window->reference, site)->class];
    if (*votes == 0)
        g_array_append_val(window->voted, site);
    *votes += pixels;
}

static size_t offset_of(const Window *window, uint32_t x, uint32_t y)
{
    return (size_t)(y - window->rect.y) * window->rect.width + (x - window->rect.x);
}

static FmTally tally_item(const Window *window, size_t item)
{
    const FmReference *reference = window->reference;
    const FmRect rect = fm_pool_item_box(reference->pool, item);
    FmTally tally = {0};
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++) {
        size_t at = offset_of(window, rect.x, y);
        for (const size_t end = at + rect.width; at < end;) {
            const int32_t site = window->sites[at];
            uint32_t run = 0;
            for (; at < end && window->sites[at] == site; at++)
                run += !window->items || window->items[at] == item;
            if (run > 0)
                add_votes(window, site, run, &tally);
        }
    }
    for (size_t i = 0; i < window->voted->len; i++) {
        const int32_t site = g_array_index(window->voted, int32_t, i);
        uint32_t *votes = &window->votes[fm_reference_site(reference, site)->class];
        tally.site = *votes > tally.leading ? site : tally.site;
        tally.leading = MAX(tally.leading, *votes);
        *votes = 0;
    }
    g_array_set_size(window->voted, 0);
    if (tally.known == 0 || 3.0 * tally.leading < 2.0 * tally.known)
        return tally;

    const int64_t key = anchor_key(reference, item, tally.site);
    const int32_t centre =
        window->sites[offset_of(window, rect.x + rect.width / 2, rect.y + rect.height / 2)];
    const bool is_anchored =
        g_hash_table_contains(reference->anchors, &key) ||
        (!window->items && centre >= 0 && anchor_key(reference, item, centre) == key);
    const uint32_t support = fm_reference_site(reference, tally.site)->support;
    const FmSource *scene =
        fm_pool_source(reference->pool, fm_pool_item(reference->pool, item)->source);
    /* Among overlapping patches, an export leaves only the middle of an unusable one blank. */
    const bool is_gap =
        support == 0 && !window->items && scene->stride < scene->patch && centre == FM_NO_SITE;
    const bool covers = (2.0 * tally.leading > tally.total && !is_gap) ||
                        (is_anchored && 4.0 * MAX(tally.leading, support) >= tally.total);
    tally.outcome = covers ? FM_TALLY_CLEAR : FM_TALLY_GRAZED;
    return tally;
}

/* The rectangle around as many items from `first` on as fit in a window; lowers *end to match. */
static FmRect window_around(const FmPool *pool, size_t first, size_t *end)
{
    FmBox box = fm_box_of_edges(fm_pool_item_box(pool, first));
    for (size_t item = first + 1; item < *end; item++) {
        const FmBox more = fm_boxes_join(box, fm_box_of_edges(fm_pool_item_box(pool, item)));
        if ((more.right - more.left) * (more.high - more.low) > WINDOW_PIXELS)
            *end = item;
        else
            box = more;
    }
    return (FmRect){(uint32_t)box.left, (uint32_t)box.low, (uint32_t)(box.right - box.left),
                    (uint32_t)(box.high - box.low)};
}

static bool tally_source(FmReference *reference, size_t source, GError **error)
{
    const FmPool *pool = reference->pool;
    g_autoptr(GArray) voted = g_array_new(false, false, sizeof(int32_t));
    size_t item, source_end;
    for (fm_pool_source_items(pool, source, &item, &source_end); item < source_end;) {
        size_t end = source_end;
        const FmRect rect = window_around(pool, item, &end);
        const size_t pixels = (size_t)rect.width * rect.height;
        g_autofree int32_t *sites = g_new(int32_t, pixels);
        if (!fm_reference_read(reference, source, rect, sites, error))
            return false;
        g_autofree uint32_t *items =
            fm_pool_source(pool, source)->regions ? g_new(uint32_t, pixels) : NULL;
        if (items)
            fm_pool_item_raster(pool, source, rect, rect.width, rect.height, items);
        g_autofree uint32_t *votes = g_new0(uint32_t, reference->sites->len);
        const Window window = {reference, rect, sites, items, votes, voted};
        for (; item < end; item++)
            if (reference->tallies[item].total == 0)
                reference->tallies[item] = tally_item(&window, item);
    }
    return true;
}

bool fm_reference_tally(FmReference *reference, GError **error)
{
    reference->is_tallying = true;
    for (size_t source = 0; source < fm_pool_source_count(reference->pool); source++)
        if (reference->has_sites[source] && !tally_source(reference, source, error))
            return false;
    reference->is_tallying = false;
    return true;
}
