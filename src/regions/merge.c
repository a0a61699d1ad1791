/* Region merging by local mutual best fit (Baatz and Schaepe 2000), with Ward's criterion. Two
 * adjoining regions with areas m and n, mean colours c and centroids p, that share a border of
 * length l, cost
 *
 *     m n / (m + n)  (|c - c'|^2 / (t N^2) + |p - p'|^2 / (e N^4))  (1 + s sqrt(min(m, n)) / l)
 *
 * to merge. In each round, all pairs merge that are each other's cheapest and cost less than 1.
 * The second term limits the size of regions on plain ground, so that they are large there and
 * small amid detail. The last factor favours a long common border, which keeps outlines smooth.
 * A region too small to be judged by eye merges at any cost. */
#include "regions/merge.h"

#include "base/union_find.h"
#include "regions/borders.h"

#include <math.h>

enum {
    COLOURS = 5, /* leading components */
    COORDINATES = COLOURS + 2,
    LEAST_SIZE_TO_LINK = 6,
    SPECK_ROUNDS = 2,
    FEW_BORDERS = 64,
};

static const float EXTENT = 3;         /* e */
static const float SMOOTHNESS = 2;     /* s */
static const float LEAST_AREA = 0.15F; /* in units of N^2 */

typedef struct {
    float mean[COORDINATES]; /* scaled so that their squared distance is the middle factor */
    float area;
} Cluster;

typedef struct {
    FmMergeRule rule;
    size_t left; /* clusters */
    Cluster *clusters;
    uint32_t *into;   /* what a cluster was merged into: a lower number, or itself */
    uint64_t *choice; /* the rank of a cluster's cheapest border */
    FmBorders borders;
} Merger;

/* The cost's bits, which are ordered as it is, and then a scrambled number to break ties. Ties in
 * the order of the pixels would let only one pair per round merge on plain ground. */
static inline uint64_t rank_of(float cost, size_t index)
{
    uint32_t bits, scrambled = (uint32_t)index * 0x9E3779B1U;
    memcpy(&bits, &cost, sizeof bits);
    return (uint64_t)bits << 32 | (uint32_t)((scrambled ^ scrambled >> 15) * 0x85EBCA6BU);
}

/* Numbers the trees of a forest in which no parent comes after its child, and returns how many. */
static size_t number_trees(uint32_t *parents, size_t count)
{
    uint32_t trees = 0;
    for (size_t i = 0; i < count; i++)
        if (parents[i] != FM_NO_REGION)
            parents[i] = parents[i] == i ? trees++ : parents[parents[i]];
    return trees;
}

/* For each pixel of a row, the squared contrast with the pixel `step` further on. */
static void contrast_row(const FmComponents *image, size_t start, size_t step, size_t count,
                         float *contrast)
{
    for (size_t x = 0; x < count; x++)
        contrast[x] = (image->valid[start + x] & image->valid[start + x + step]) ? 0 : INFINITY;
    for (size_t c = 0; c < MIN(image->count, COLOURS); c++) {
        const float *row = fm_components_plane(image, c) + start;
        for (size_t x = 0; x < count; x++)
            contrast[x] += (row[x] - row[x + step]) * (row[x] - row[x + step]);
    }
}

/* A quick first round that leaves a third of the work: each pixel joins its most similar neighbour.
 */
static void link_pixels(const FmComponents *image, uint32_t *parents)
{
    const size_t width = image->width;
    const size_t steps[] = {-width, (size_t)-1, 1, width};
    g_autofree float *contrasts = g_new(float, 3 * width + 1);
    float *up = contrasts, *down = up + width, *across = down + width;
    for (size_t i = 0; i < 3 * width + 1; i++)
        contrasts[i] = INFINITY;
    for (size_t y = 0, at = 0; y < image->height; y++) {
        memcpy(up, down, width * sizeof *up);
        const bool last = y + 1 == image->height;
        if (!last)
            contrast_row(image, at, width, width, down);
        contrast_row(image, at, 1, width - 1, across + 1);
        for (size_t x = 0; x < width; x++, at++) {
            const uint64_t ranks[] = {
                rank_of(up[x], 2 * (at - width)), rank_of(across[x], 2 * at - 1),
                rank_of(across[x + 1], 2 * at + 1), rank_of(last ? INFINITY : down[x], 2 * at)};
            const size_t first = ranks[1] < ranks[0], second = 2 + (ranks[3] < ranks[2]);
            const size_t best = ranks[second] < ranks[first] ? second : first;
            if (ranks[best] >= rank_of(INFINITY, 0))
                continue;
            fm_union_find_join(parents, (uint32_t)at, (uint32_t)(at + steps[best]));
        }
    }
}

static Cluster *measure(const FmComponents *image, FmMergeRule rule, const uint32_t *labels,
                        size_t count)
{
    Cluster *clusters = g_new0(Cluster, count);
    const size_t colours = MIN(image->count, COLOURS);
    for (size_t y = 0, at = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++, at++) {
            if (labels[at] == FM_NO_REGION)
                continue;
            Cluster *cluster = &clusters[labels[at]];
            for (size_t c = 0; c < colours; c++)
                cluster->mean[c] += fm_components_plane(image, c)[at];
            cluster->mean[COLOURS] += (float)x;
            cluster->mean[COLOURS + 1] += (float)y;
            cluster->area++;
        }
    const float colour = 1 / (sqrtf(rule.tolerance) * rule.size);
    const float place = 1 / (sqrtf(EXTENT) * rule.size * rule.size);
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < COORDINATES; c++)
            clusters[i].mean[c] *= (c < COLOURS ? colour : place) / clusters[i].area;
    return clusters;
}

/* Infinite if the two must stay apart. */
static inline float cost_of(const Merger *merger, const FmRegionBorder *border)
{
    const Cluster *a = &merger->clusters[border->a], *b = &merger->clusters[border->b];
    float distance = 0;
    for (size_t c = 0; c < COORDINATES; c++)
        distance += (a->mean[c] - b->mean[c]) * (a->mean[c] - b->mean[c]);
    const float smaller = MIN(a->area, b->area), length = (float)border->length;
    const float cost = distance * a->area * b->area * (length + SMOOTHNESS * sqrtf(smaller)) /
                       ((a->area + b->area) * length);
    if (smaller < LEAST_AREA * merger->rule.size * merger->rule.size)
        return cost < 1 ? cost : 2 - 1 / cost; /* ahead of any costly merge of larger regions */
    if (cost < 1)
        return cost;
    return merger->rule.parts ? 1 + cost : INFINITY;
}

static void merge_pair(Merger *merger, uint32_t one, uint32_t other)
{
    Cluster *a = &merger->clusters[MIN(one, other)];
    const Cluster *b = &merger->clusters[MAX(one, other)];
    const float share = b->area / (a->area + b->area);
    for (size_t c = 0; c < COORDINATES; c++)
        a->mean[c] += share * (b->mean[c] - a->mean[c]);
    a->area += b->area;
    merger->into[MAX(one, other)] = MIN(one, other);
    merger->left--;
}

/* A quick round in which each region that is too small joins its cheapest neighbour, whatever that
 * one would choose. */
static void merge_specks(Merger *merger, size_t clusters)
{
    uint64_t *choice = merger->choice; /* here the cost's bits, and then the neighbour */
    memset(choice, 0xFF, clusters * sizeof *choice);
    const FmRegionBorder *list = merger->borders.list;
    for (const FmRegionBorder *border = list; border < list + merger->borders.count; border++) {
        const uint64_t cost = rank_of(cost_of(merger, border), 0);
        choice[border->a] = MIN(choice[border->a], cost | border->b);
        choice[border->b] = MIN(choice[border->b], cost | border->a);
    }
    const float speck = LEAST_AREA * merger->rule.size * merger->rule.size;
    for (uint32_t i = 0; i < clusters; i++) {
        const uint32_t own = fm_union_find_root(merger->into, i);
        if (choice[i] != UINT64_MAX && merger->clusters[own].area < speck) {
            const uint32_t other = fm_union_find_root(merger->into, (uint32_t)choice[i]);
            if (own != other)
                merge_pair(merger, own, other);
        }
    }
    for (size_t i = 0; i < clusters; i++)
        merger->into[i] = merger->into[merger->into[i]];
    fm_borders_contract(&merger->borders, merger->into);
}

/* Returns whether any merged. The last few on the way to a number of parts merge one at a time. */
static bool merge_round(Merger *merger, uint64_t *ranks)
{
    const FmRegionBorder *list = merger->borders.list;
    const size_t count = merger->borders.count, before = merger->left;
    uint64_t *choice = merger->choice, least = rank_of(INFINITY, 0) - 1;
    const bool singly = merger->rule.parts && count <= FEW_BORDERS;
    for (size_t i = 0; i < count; i++) {
        ranks[i] = rank_of(cost_of(merger, &list[i]), i);
        choice[list[i].a] = choice[list[i].b] = UINT64_MAX;
    }
    for (size_t i = 0; i < count; i++) {
        choice[list[i].a] = MIN(choice[list[i].a], ranks[i]);
        choice[list[i].b] = MIN(choice[list[i].b], ranks[i]);
        least = singly ? MIN(least, ranks[i]) : least;
    }
    for (size_t i = 0; i < count && merger->left > merger->rule.parts; i++)
        if ((choice[list[i].a] == ranks[i]) & (choice[list[i].b] == ranks[i]) & (ranks[i] <= least))
            merge_pair(merger, list[i].a, list[i].b);
    fm_borders_contract(&merger->borders, merger->into);
    return merger->left < before;
}

size_t fm_merge_regions(const FmComponents *image, FmMergeRule rule, uint32_t *labels)
{
    const size_t area = image->width * image->height;
    for (uint32_t i = 0; i < area; i++)
        labels[i] = image->valid[i] ? i : FM_NO_REGION;
    if (rule.size >= LEAST_SIZE_TO_LINK)
        link_pixels(image, labels);
    const size_t count = number_trees(labels, area);

    g_autofree Cluster *clusters = measure(image, rule, labels, count);
    g_autofree uint32_t *into = g_new(uint32_t, count);
    g_autofree uint64_t *choice = g_new(uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        into[i] = i;
    Merger merger = {rule, count,  clusters,
                     into, choice, fm_borders_find(labels, image->width, image->height, count)};
    for (size_t round = 0; round < SPECK_ROUNDS && rule.size >= LEAST_SIZE_TO_LINK && !rule.parts;
         round++)
        merge_specks(&merger, count);
    g_autofree uint64_t *ranks = g_new(uint64_t, merger.borders.count);
    while (merge_round(&merger, ranks))
        continue;
    fm_borders_clear(&merger.borders);

    const size_t regions = number_trees(into, count);
    for (size_t i = 0; i < area; i++)
        labels[i] = labels[i] == FM_NO_REGION ? FM_NO_REGION : into[labels[i]];
    return regions;
}
