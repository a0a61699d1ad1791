#include "import/label_transfer.h"

#include "pool/item_geometry.h"

typedef struct {
    FmReference reference;
    const FmPool *theirs;
    const size_t *matches; /* see fm_match_scenes; NULL if theirs is our pool */
    int32_t *sites;        /* by their item */
    GArray *parts;         /* of Part */
} CutLabels;

typedef struct {
    int32_t site;
    const char *pixels;
} Part;

static size_t their_source(const CutLabels *cut, size_t source)
{
    return cut->matches ? cut->matches[source] : source;
}

static bool have_same_items(const FmPool *pool, size_t source, const FmPool *theirs, size_t match)
{
    size_t item, end, their_item, their_end;
    fm_pool_source_items(pool, source, &item, &end);
    fm_pool_source_items(theirs, match, &their_item, &their_end);
    while (item < end && their_item < their_end &&
           fm_pool_item(pool, item)->hash == fm_pool_item(theirs, their_item)->hash) {
        item++;
        their_item++;
    }
    return item == end && their_item == their_end;
}

static bool have_same_bands(const FmSource *a, const FmSource *b)
{
    bool same = a->bands == b->bands;
    for (size_t i = 0; a->band_files > 1 && a->band_files == b->band_files && i < a->band_files;
         i++)
        same &= a->files[i].hash == b->files[i].hash;
    return same;
}

bool fm_cuts_differ(const FmPool *pool, const FmPool *theirs, const size_t *matches)
{
    for (size_t s = 0; s < fm_pool_source_count(pool); s++) {
        const FmSource *a = fm_pool_source(pool, s);
        const FmSource *b = matches[s] == SIZE_MAX ? NULL : fm_pool_source(theirs, matches[s]);
        if (b && !have_same_bands(a, b)) /* then their items' hashes differ */
            return true;
        if (b && (a->regions || b->regions ? !have_same_items(pool, s, theirs, matches[s])
                                           : a->patch != b->patch || a->stride != b->stride))
            return true;
    }
    return false;
}

static void draw_part(const Part *part, FmRect box, FmRect window, int32_t *sites)
{
    g_autofree bool *mask = g_new(bool, (size_t)box.width *box.height);
    fm_part_decode(part->pixels, mask, (size_t)box.width * box.height);
    for (size_t y = MAX(box.y, window.y); y < MIN(box.y + box.height, window.y + window.height);
         y++)
        for (size_t x = MAX(box.x, window.x); x < MIN(box.x + box.width, window.x + window.width);
             x++)
            if (mask[(y - box.y) * box.width + x - box.x])
                sites[(y - window.y) * window.width + x - window.x] = part->site;
}

/* Where patches overlap, a pixel is that of the one that has it in its middle, as in `owners`. If
 * that has no label, the labeled patches that cover the pixel give it theirs. */
static void draw_margins(const CutLabels *cut, size_t source, FmRect window, const uint32_t *owners,
                         int32_t *sites)
{
    g_autoptr(GArray) patches = g_array_new(false, false, sizeof(uint32_t));
    fm_pool_items_in(cut->theirs, source, window, patches);
    for (size_t i = 0; i < patches->len; i++) {
        const int32_t site = cut->sites[g_array_index(patches, uint32_t, i)];
        if (site == FM_NO_SITE)
            continue;
        const int32_t class = fm_reference_site(&cut->reference, site)->class;
        const FmRect box = fm_pool_item_box(cut->theirs, g_array_index(patches, uint32_t, i));
        const FmRect met = fm_rect_common(box, window);
        for (size_t y = met.y - window.y; y < met.y - window.y + met.height; y++)
            for (size_t at = y * window.width + met.x - window.x, end = at + met.width; at < end;
                 at++)
                if (sites[at] == FM_NO_SITE)
                    sites[at] = site;
                else if (sites[at] >= 0 &&
                         (owners[at] == FM_NO_ITEM || cut->sites[owners[at]] == FM_NO_SITE) &&
                         fm_reference_site(&cut->reference, sites[at])->class != class)
                    sites[at] = FM_CONTESTED;
    }
}

static bool draw(FmReference *reference, size_t source, FmRect window, int32_t *sites,
                 G_GNUC_UNUSED GError **error)
{
    const CutLabels *cut = (const CutLabels *)reference;
    const size_t match = their_source(cut, source);
    const size_t pixels = (size_t)window.width * window.height;
    g_autofree uint32_t *items = g_new(uint32_t, pixels);
    fm_pool_item_raster(cut->theirs, match, window, window.width, window.height, items);
    for (size_t i = 0; i < pixels; i++)
        sites[i] = items[i] == FM_NO_ITEM ? FM_NO_SITE : cut->sites[items[i]];
    const FmSource *scene = fm_pool_source(cut->theirs, match);
    if (cut->matches && !scene->regions && scene->stride < scene->patch)
        draw_margins(cut, match, window, items, sites);
    for (size_t i = 0; i < cut->parts->len; i++) {
        const Part *part = &g_array_index(cut->parts, Part, i);
        const uint32_t item = fm_reference_site(reference, part->site)->row.item;
        if (fm_pool_item(cut->theirs, item)->source == match)
            draw_part(part, fm_pool_item_box(cut->theirs, item), window, sites);
    }
    return true;
}

static void close_cut(FmReference *reference)
{
    g_free(((CutLabels *)reference)->sites);
    g_array_unref(((CutLabels *)reference)->parts);
}

/* Anchors the sites on one of our sources, and notes that they were matched. */
static void anchor_sites(CutLabels *cut, size_t source, bool *matched)
{
    size_t item, end;
    for (fm_pool_source_items(cut->theirs, their_source(cut, source), &item, &end); item < end;
         item++) {
        if (cut->sites[item] == FM_NO_SITE)
            continue;
        const FmPoint middle = fm_rect_centre(fm_pool_item_pixel(cut->theirs, item));
        if (cut->matches)
            fm_reference_anchor(&cut->reference, source, middle, cut->sites[item]);
        cut->reference.has_sites[source] = matched[cut->sites[item]] = true;
    }
}

FmReference *fm_cut_labels_new(const FmPool *pool, const FmPool *theirs, const size_t *matches,
                               const GArray *rows, size_t *unmatched)
{
    CutLabels *cut = fm_reference_new(sizeof *cut, pool);
    cut->reference.draw = draw;
    cut->reference.close = close_cut;
    cut->theirs = theirs;
    cut->parts = g_array_new(false, false, sizeof(Part));
    cut->matches = matches;
    cut->sites = g_new(int32_t, fm_pool_size(theirs));
    for (size_t item = 0; item < fm_pool_size(theirs); item++)
        cut->sites[item] = FM_NO_SITE;
    for (size_t i = 0; i < rows->len; i++) {
        const FmImportRow *row = &g_array_index(rows, FmImportRow, i);
        cut->sites[row->item] = fm_reference_add_site(&cut->reference, (FmSite){.row = *row});
    }

    g_autofree bool *matched = g_new0(bool, rows->len);
    for (size_t source = 0; source < fm_pool_source_count(pool); source++)
        if (their_source(cut, source) != SIZE_MAX)
            anchor_sites(cut, source, matched);
    for (size_t i = 0; i < rows->len; i++)
        *unmatched += !matched[i];
    return &cut->reference;
}

void fm_cut_labels_add_part(FmReference *reference, FmImportRow row, const char *pixels)
{
    const CutLabels *cut = (const CutLabels *)reference;
    const Part part = {fm_reference_add_site(reference, (FmSite){.row = row}), pixels};
    g_array_append_val(cut->parts, part);
    for (size_t source = 0; source < fm_pool_source_count(reference->pool); source++)
        reference->has_sites[source] |=
            their_source(cut, source) == fm_pool_item(cut->theirs, row.item)->source;
}
