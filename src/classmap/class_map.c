#include "classmap/class_map.h"

#include "base/limits.h"

enum {
    UNUSABLE = FM_MAX_CLASSES, /* a candidate beside the classes */
    STRIP_PIXELS = 1 << 20,    /* read at a time */
};

static const double human_weight = 1e8;       /* above the number of items */
static const double confidence_weight = 1e-6; /* too little to add up to a vote */

typedef struct {
    uint32_t left, right;
    size_t candidate;
    double weight; /* 0 for a strike-out, which cancels the predictions of its class */
} Vote;

typedef struct {
    FmRect rect;
    size_t class_id;
} Strike;

struct FmClassMap {
    FmClassMapInput input;
    const FmSource *source;
    size_t some_item;  /* by which the reader knows the scene */
    size_t first, end; /* the indices of the ids that cover the current row */

    GArray *strikes;     /* of Strike: those in this scene */
    size_t strike_edges; /* their tops and bottoms, down to the current row */

    GArray *votes; /* of Vote: those on the current row, from left to right */
    double tally[UNUSABLE + 1];
    uint16_t *voted; /* the row as they make it */
    uint16_t *row;   /* the same, but unknown at nodata */

    FmImage strip; /* of the scene, for its nodata */
    size_t strip_top;
};

FmClassMap *fm_class_map_new(const FmClassMapInput *input)
{
    FmClassMap *map = g_new0(FmClassMap, 1);
    map->input = *input;
    map->source = fm_pool_source(input->pool, input->source);
    if (!fm_pool_source_is_whole(input->pool, input->source))
        map->input.reader = NULL; /* the scene has changed, so its nodata is unknown */
    size_t end;
    fm_pool_source_items(input->pool, input->source, &map->some_item, &end);
    map->strikes = g_array_new(false, false, sizeof(Strike));
    for (size_t i = 0; i < input->strikes->len; i++) {
        const FmObservation *struck = &g_array_index(input->strikes, FmObservation, i);
        const Strike strike = {fm_pool_item_rect(input->pool, struck->item), (size_t)struck->label};
        if (fm_pool_item(input->pool, struck->item)->source == input->source)
            g_array_append_val(map->strikes, strike);
    }
    map->votes = g_array_new(false, false, sizeof(Vote));
    map->voted = g_new(uint16_t, map->source->width);
    map->row = g_new(uint16_t, map->source->width);
    memset(map->voted, 0xff, map->source->width * sizeof *map->voted);
    return map;
}

void fm_class_map_free(FmClassMap *map)
{
    if (!map)
        return;
    g_array_unref(map->strikes);
    g_array_unref(map->votes);
    g_free(map->voted);
    g_free(map->row);
    fm_image_clear(&map->strip);
    g_free(map);
}

static int compare_lefts(const void *a, const void *b)
{
    const uint32_t first = ((const Vote *)a)->left;
    const uint32_t second = ((const Vote *)b)->left;
    return (first > second) - (first < second);
}

static void gather_votes(FmClassMap *map, size_t y)
{
    g_array_set_size(map->votes, 0);
    for (size_t i = map->first; i < map->end; i++) {
        const FmFinalLabel *final = &map->input.finals[map->input.ids[i]];
        if (final->origin == FM_ORIGIN_NONE)
            continue;
        const FmRect rect = fm_pool_item_rect(map->input.pool, map->input.ids[i]);
        const Vote vote = {
            .left = rect.x,
            .right = rect.x + rect.width,
            .candidate = final->class_id == FM_NO_CLASS ? UNUSABLE : (size_t) final->class_id,
            .weight = final->origin == FM_ORIGIN_PREDICTED
                          ? 1 + confidence_weight * final->confidence
                          : human_weight,
        };
        g_array_append_val(map->votes, vote);
    }
    for (size_t i = 0; i < map->strikes->len; i++) {
        const Strike *strike = &g_array_index(map->strikes, Strike, i);
        const Vote vote = {strike->rect.x, strike->rect.x + strike->rect.width, strike->class_id,
                           0};
        if (strike->rect.y <= y && y < strike->rect.y + strike->rect.height)
            g_array_append_val(map->votes, vote);
    }
    g_array_sort(map->votes, compare_lefts);
}

/* A full tie goes to the lowest class id. */
static uint16_t majority(double *tally, const Vote *votes, size_t first, size_t end)
{
    size_t best = UNUSABLE;
    for (size_t i = first; i < end; i++)
        tally[votes[i].candidate] += votes[i].weight;
    for (size_t i = first; i < end; i++)
        if (votes[i].weight == 0 && tally[votes[i].candidate] < human_weight)
            tally[votes[i].candidate] = -1;
    for (size_t i = first; i < end; i++) {
        const size_t candidate = votes[i].candidate;
        if (tally[candidate] > tally[best] || (tally[candidate] == tally[best] && candidate < best))
            best = candidate;
    }
    for (size_t i = first; i < end; i++)
        tally[votes[i].candidate] = 0;
    return best == UNUSABLE ? FM_MAP_UNKNOWN : (uint16_t)best;
}

/* All patches of a scene are equally wide, so those over a pixel are consecutive, and change only
 * where one begins or ends. */
static void vote_on_row(FmClassMap *map, size_t y)
{
    gather_votes(map, y);
    const Vote *votes = (const Vote *)map->votes->data;
    const size_t count = map->votes->len;
    for (size_t x = 0, first = 0, end = 0; x < map->source->width;) {
        while (end < count && votes[end].left <= x)
            end++;
        while (first < end && votes[first].right <= x)
            first++;
        size_t stop = map->source->width;
        if (end < count)
            stop = MIN(stop, votes[end].left);
        if (first < end)
            stop = MIN(stop, votes[first].right);
        const uint16_t winner = majority(map->tally, votes, first, end);
        while (x < stop)
            map->voted[x++] = winner;
    }
}

/* Whether the patches over row `y` are others than those over the last. */
static bool move_to_row(FmClassMap *map, size_t y)
{
    const size_t before = map->first + map->end + map->strike_edges;
    map->strike_edges = 0;
    for (size_t i = 0; i < map->strikes->len; i++) {
        const FmRect struck = g_array_index(map->strikes, Strike, i).rect;
        map->strike_edges += (size_t)(struck.y <= y) + (struck.y + struck.height <= y);
    }
    while (map->end < map->input.count &&
           fm_pool_item(map->input.pool, map->input.ids[map->end])->y <= y)
        map->end++;
    for (; map->first < map->end; map->first++) {
        const FmRect rect = fm_pool_item_rect(map->input.pool, map->input.ids[map->first]);
        if (rect.y + rect.height > y)
            break;
    }
    return map->first + map->end + map->strike_edges != before;
}

static bool read_strip(FmClassMap *map, size_t y, GError **error)
{
    const uint32_t width = map->source->width;
    const uint32_t height = MIN(MAX(STRIP_PIXELS / width, 1), map->source->height - (uint32_t)y);
    const FmRect window = {0, (uint32_t)y, width, height};
    map->strip_top = y;
    fm_image_clear(&map->strip);
    fm_reporter_progress(map->input.reporter, "writing", y, map->source->height);
    return fm_reader_window(map->input.reader, map->some_item, window, &map->strip, error);
}

const uint16_t *fm_class_map_row(FmClassMap *map, size_t y, GError **error)
{
    if (move_to_row(map, y))
        vote_on_row(map, y);
    if (map->votes->len == 0 || !map->input.reader)
        return map->voted;
    if (y >= map->strip_top + map->strip.height && !read_strip(map, y, error))
        return NULL;
    if (!map->strip.valid)
        return map->voted;

    const size_t width = map->source->width;
    const uint8_t *valid = map->strip.valid + (y - map->strip_top) * width;
    const uint16_t *voted = map->voted;
    uint16_t *row = map->row;
    for (size_t x = 0; x < width; x++)
        row[x] = voted[x] | (valid[x] ? 0 : FM_MAP_UNKNOWN);
    return row;
}
