/* Groups of items (split_groups.h) are dealt to the sides, those with the most human labels first.
 * Where side s has h[s][c] labels of class c, and by its share should have t[s][c], each goes
 * where it adds least to
 *
 *     sum over s and c of (h[s][c] - t[s][c])^2 / t[s][c],
 *
 * where all labels together count as one more class. A side that lacks a class then takes a small
 * group that has it. The largest groups that give a fair split are used. A group without a human
 * label goes to training. */
#include "export/split.h"

#include "base/limits.h"
#include "base/random.h"
#include "base/text.h"
#include "export/export_job.h"
#include "export/split_groups.h"
#include "export/split_leaks.h"

#include <math.h>

enum {
    ANY_CLASS = FM_MAX_CLASSES,
    TOLERANCE = 3, /* a side may have from a third of its share to three times it */
};

typedef struct {
    uint32_t id, group, group_size;
    int32_t class_id;
} Label;

typedef struct {
    const double *shares;
    GArray *labels; /* of Label: the human ones */
    size_t total[ANY_CLASS + 1];
    size_t held[FM_SPLITS][ANY_CLASS + 1];
} Deal;

/* What is said when less than whole runs and scenes can be kept together. */
static const char *const compromises[FM_KEEP_LEVELS] = {
    [FM_KEEP_STRETCHES] = "Too few runs of numbered files to keep each on one side: they are cut "
                          "into tenths",
    [FM_KEEP_SCENES] = "Too few runs of numbered files to keep neighbours on one side",
    [FM_KEEP_BLOCKS] = "Too few labeled scenes to keep each on one side: they are cut into blocks",
    [FM_KEEP_ITEMS] = "Too few labeled scenes or blocks to keep each on one side: single items are "
                      "dealt",
};

/* Large groups first, and equal ones shuffled; within a group, by class. */
static int compare_labels(const void *left, const void *right)
{
    const Label *a = left;
    const Label *b = right;
    if (a->group_size != b->group_size)
        return a->group_size > b->group_size ? -1 : 1;
    if (a->group != b->group)
        return fm_random_hash(0, a->group) < fm_random_hash(0, b->group) ? -1 : 1;
    return a->class_id - b->class_id;
}

/* Returns how many groups have a label. */
static size_t sort_labels(Deal *deal, const uint32_t *groups, size_t pool_size)
{
    Label *labels = (Label *)deal->labels->data;
    g_autofree uint32_t *sizes = g_new0(uint32_t, pool_size);
    size_t count = 0;
    for (size_t i = 0; i < deal->labels->len; i++) {
        labels[i].group = groups[labels[i].id];
        count += sizes[labels[i].group]++ == 0;
    }
    for (size_t i = 0; i < deal->labels->len; i++)
        labels[i].group_size = sizes[labels[i].group];
    g_array_sort(deal->labels, compare_labels);
    return count;
}

/* Less a term that is the same on every side. */
static double cost_of_adding(const Deal *deal, FmSplit side, int32_t class_id, size_t count)
{
    const double target = deal->shares[side] * (double)deal->total[class_id];
    return (double)(count * (2 * deal->held[side][class_id] + count)) / target;
}

static double cost_of_group(const Deal *deal, FmSplit side, const Label *group)
{
    double cost = cost_of_adding(deal, side, ANY_CLASS, group->group_size);
    for (size_t start = 0, end = 1; start < group->group_size; start = end++) {
        while (end < group->group_size && group[end].class_id == group[start].class_id)
            end++;
        cost += cost_of_adding(deal, side, group[start].class_id, end - start);
    }
    return cost;
}

static bool is_starved(const Deal *deal, FmSplit side)
{
    return deal->shares[side] > 0 && deal->held[side][ANY_CLASS] == 0;
}

/* The last groups are saved for the sides that have none. */
static FmSplit choose_side(const Deal *deal, const Label *group, size_t groups_left)
{
    size_t starved = 0;
    for (FmSplit side = 0; side < FM_SPLITS; side++)
        starved += is_starved(deal, side);
    FmSplit best = FM_SPLIT_TRAIN;
    double least = INFINITY;
    for (FmSplit side = 0; side < FM_SPLITS; side++) {
        const bool open = groups_left <= starved ? is_starved(deal, side) : deal->shares[side] > 0;
        const double cost = open ? cost_of_group(deal, side, group) : INFINITY;
        if (cost < least) {
            least = cost;
            best = side;
        }
    }
    return best;
}

static void put_group(Deal *deal, FmSplit side, const Label *group, uint8_t *sides)
{
    sides[group->group] = (uint8_t)side;
    deal->held[side][ANY_CLASS] += group->group_size;
    for (size_t k = 0; k < group->group_size; k++)
        deal->held[side][group[k].class_id]++;
}

static void take_group(Deal *deal, FmSplit side, const Label *group)
{
    deal->held[side][ANY_CLASS] -= group->group_size;
    for (size_t k = 0; k < group->group_size; k++)
        deal->held[side][group[k].class_id]--;
}

static bool lacks_a_class_of(const Deal *deal, FmSplit side, const Label *group)
{
    for (size_t k = 0; k < group->group_size; k++)
        if (deal->held[side][group[k].class_id] == 0)
            return true;
    return false;
}

static bool has_room_for(const Deal *deal, FmSplit side, const Label *group)
{
    const double share = deal->shares[side] * (double)deal->total[ANY_CLASS];
    const size_t after = deal->held[side][ANY_CLASS] + group->group_size;
    return share > 0 && (group->group_size == 1 || (double)after <= TOLERANCE * share);
}

/* From the smallest group up, and only from a side that keeps all its classes. */
static void complete_classes(Deal *deal, FmSplit side, uint8_t *sides)
{
    const Label *labels = (const Label *)deal->labels->data;
    for (size_t end = deal->labels->len; end > 0; end -= labels[end - 1].group_size) {
        const Label *group = labels + end - labels[end - 1].group_size;
        if (!lacks_a_class_of(deal, side, group) || !has_room_for(deal, side, group))
            continue;
        const FmSplit from = sides[group->group];
        take_group(deal, from, group);
        put_group(deal, lacks_a_class_of(deal, from, group) ? from : side, group, sides);
    }
}

static void deal_groups(Deal *deal, const FmPool *pool, FmKeep keep, uint8_t *sides)
{
    const size_t size = fm_pool_size(pool);
    g_autofree uint32_t *groups = fm_groups_find(pool, keep);
    size_t groups_left = sort_labels(deal, groups, size);
    memset(deal->held, 0, sizeof deal->held);
    memset(sides, FM_SPLIT_TRAIN, size);
    for (size_t i = 0; i < deal->labels->len;) {
        const Label *group = &g_array_index(deal->labels, Label, i);
        put_group(deal, choose_side(deal, group, groups_left--), group, sides);
        i += group->group_size;
    }
    for (FmSplit side = 0; side < FM_SPLITS; side++)
        complete_classes(deal, side, sides);
    for (size_t id = 0; id < size; id++)
        sides[id] = sides[groups[id]];
}

/* Where each class folder is one run, whole runs would keep whole classes from training. */
static bool is_fair(const Deal *deal, FmKeep keep)
{
    for (FmSplit side = 0; side < FM_SPLITS; side++)
        if ((double)(deal->held[side][ANY_CLASS] * TOLERANCE) <
            deal->shares[side] * (double)deal->total[ANY_CLASS])
            return false;
    for (size_t c = 0; keep < FM_KEEP_SCENES && c < ANY_CLASS; c++)
        if (deal->total[c] > 0 && deal->held[FM_SPLIT_TRAIN][c] == 0)
            return false;
    return true;
}

static void gather_labels(Deal *deal, const FmFinalLabel *finals, const GArray *ids)
{
    for (size_t i = 0; i < ids->len; i++) {
        const uint32_t id = g_array_index(ids, uint32_t, i);
        if (finals[id].origin != FM_ORIGIN_HUMAN)
            continue;
        const Label label = {.id = id, .class_id = finals[id].class_id};
        g_array_append_val(deal->labels, label);
        deal->total[label.class_id]++;
        deal->total[ANY_CLASS]++;
    }
}

static void keep_only_human_in_evaluation(const FmFinalLabel *finals, const uint8_t *sides,
                                          GArray *list)
{
    uint32_t *ids = (uint32_t *)list->data;
    unsigned kept = 0;
    for (size_t i = 0; i < list->len; i++)
        if (sides[ids[i]] == FM_SPLIT_TRAIN || finals[ids[i]].origin == FM_ORIGIN_HUMAN)
            ids[kept++] = ids[i];
    g_array_set_size(list, kept);
}

static bool fills_every_side(const double *shares, const uint8_t *sides, const GArray *ids)
{
    bool filled[FM_SPLITS] = {0};
    for (size_t i = 0; i < ids->len; i++)
        filled[sides[g_array_index(ids, uint32_t, i)]] = true;
    for (FmSplit side = 0; side < FM_SPLITS; side++)
        if (shares[side] > 0 && !filled[side])
            return false;
    return true;
}

uint8_t *fm_split_assign(const FmExportInput *input, const double shares[FM_SPLITS], GArray *ids,
                         const FmReporter *reporter, GError **error)
{
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(Label));
    g_autofree Deal *deal = g_new0(Deal, 1);
    deal->shares = shares;
    deal->labels = labels;
    gather_labels(deal, input->finals, ids);

    g_autofree uint8_t *sides = g_new(uint8_t, fm_pool_size(input->pool));
    FmKeep keep = FM_KEEP_RUNS;
    deal_groups(deal, input->pool, keep, sides);
    while (keep < FM_KEEP_ITEMS && !is_fair(deal, keep))
        deal_groups(deal, input->pool, ++keep, sides);

    const size_t offered = ids->len;
    keep_only_human_in_evaluation(input->finals, sides, ids);
    fm_leaks_remove(input->pool, sides, ids);
    if (!fills_every_side(shares, sides, ids)) {
        fm_fail(error, FM_ERROR_INPUT,
                "%u human label%s cannot fill the split, whose sides share no ground and whose "
                "validation and test hold no predictions; label more",
                labels->len, fm_text_plural(labels->len));
        return NULL;
    }
    if (compromises[keep])
        fm_reporter_note(reporter, "%s", compromises[keep]);
    if (ids->len < offered)
        fm_reporter_note(reporter, "Left out %s item%s too close to those in validation or test",
                         fm_text_count(offered - ids->len).text,
                         fm_text_plural(offered - ids->len));
    return g_steal_pointer(&sides);
}
