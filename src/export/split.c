/* A stratified group split, like scikit-learn's StratifiedGroupKFold with unequal shares.
 *
 * Groups of items (split_groups.c) are assigned to the splits greedily, those with the most human
 * labels first. Where split s has h[s][c] labels of class c, and by its share should have t[s][c],
 * each goes where it adds least to
 *
 *     sum over s and c of (h[s][c] - t[s][c])^2 / t[s][c],
 *
 * where all labels together count as one more class. A split that lacks a class then takes a small
 * group that has it. The largest groups that give a fair split are used. A group without a human
 * label goes to training. */
#include "export/split.h"

#include "base/limits.h"
#include "base/random.h"
#include "base/text.h"
#include "export/export_job.h"
#include "pool/spatial_index.h"
#include "raster/gdal_module.h"

#include <math.h>

enum {
    ANY_CLASS = FM_MAX_CLASSES,
    TOLERANCE = 3, /* a split may have from a third of its share to three times it */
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
} Assignment;

/* What is said when less than whole runs and scenes can be kept together. */
static const char *const fallback_notes[FM_GROUPINGS] = {
    [FM_GROUP_BY_RUN_PARTS] =
        "Too few runs of numbered files to keep each in one split: they are cut into tenths",
    [FM_GROUP_BY_SCENES] = "Too few runs of numbered files to keep neighbours in one split",
    [FM_GROUP_BY_BLOCKS] =
        "Too few labeled scenes to keep each in one split: they are cut into blocks",
    [FM_GROUP_BY_ITEMS] =
        "Too few labeled scenes or blocks to keep each in one split: single items are assigned",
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
static size_t sort_labels(Assignment *state, const uint32_t *groups, size_t pool_size)
{
    Label *labels = (Label *)state->labels->data;
    g_autofree uint32_t *sizes = g_new0(uint32_t, pool_size);
    size_t count = 0;
    for (size_t i = 0; i < state->labels->len; i++) {
        labels[i].group = groups[labels[i].id];
        count += sizes[labels[i].group]++ == 0;
    }
    for (size_t i = 0; i < state->labels->len; i++)
        labels[i].group_size = sizes[labels[i].group];
    g_array_sort(state->labels, compare_labels);
    return count;
}

/* Less a term that is the same in every split. */
static double cost_of_adding(const Assignment *state, FmSplit split, int32_t class_id, size_t count)
{
    const double target = state->shares[split] * (double)state->total[class_id];
    return (double)(count * (2 * state->held[split][class_id] + count)) / target;
}

static double cost_of_group(const Assignment *state, FmSplit split, const Label *group)
{
    double cost = cost_of_adding(state, split, ANY_CLASS, group->group_size);
    for (size_t start = 0, end = 1; start < group->group_size; start = end++) {
        while (end < group->group_size && group[end].class_id == group[start].class_id)
            end++;
        cost += cost_of_adding(state, split, group[start].class_id, end - start);
    }
    return cost;
}

static bool is_empty(const Assignment *state, FmSplit split)
{
    return state->shares[split] > 0 && state->held[split][ANY_CLASS] == 0;
}

/* The last groups are saved for the splits that have none. */
static FmSplit choose_split(const Assignment *state, const Label *group, size_t groups_left)
{
    size_t empty = 0;
    for (FmSplit split = 0; split < FM_SPLITS; split++)
        empty += is_empty(state, split);
    FmSplit best = FM_SPLIT_TRAIN;
    double least = INFINITY;
    for (FmSplit split = 0; split < FM_SPLITS; split++) {
        const bool open = groups_left <= empty ? is_empty(state, split) : state->shares[split] > 0;
        const double cost = open ? cost_of_group(state, split, group) : INFINITY;
        if (cost < least) {
            least = cost;
            best = split;
        }
    }
    return best;
}

static void put_group(Assignment *state, FmSplit split, const Label *group, uint8_t *splits)
{
    splits[group->group] = (uint8_t)split;
    state->held[split][ANY_CLASS] += group->group_size;
    for (size_t k = 0; k < group->group_size; k++)
        state->held[split][group[k].class_id]++;
}

static void take_group(Assignment *state, FmSplit split, const Label *group)
{
    state->held[split][ANY_CLASS] -= group->group_size;
    for (size_t k = 0; k < group->group_size; k++)
        state->held[split][group[k].class_id]--;
}

static bool lacks_a_class_of(const Assignment *state, FmSplit split, const Label *group)
{
    for (size_t k = 0; k < group->group_size; k++)
        if (state->held[split][group[k].class_id] == 0)
            return true;
    return false;
}

static bool has_room_for(const Assignment *state, FmSplit split, const Label *group)
{
    const double share = state->shares[split] * (double)state->total[ANY_CLASS];
    const size_t after = state->held[split][ANY_CLASS] + group->group_size;
    return share > 0 && (group->group_size == 1 || (double)after <= TOLERANCE * share);
}

/* From the smallest group up, and only from a split that keeps all its classes. */
static void complete_classes(Assignment *state, FmSplit split, uint8_t *splits)
{
    const Label *labels = (const Label *)state->labels->data;
    for (size_t end = state->labels->len; end > 0; end -= labels[end - 1].group_size) {
        const Label *group = labels + end - labels[end - 1].group_size;
        if (!lacks_a_class_of(state, split, group) || !has_room_for(state, split, group))
            continue;
        const FmSplit from = splits[group->group];
        take_group(state, from, group);
        put_group(state, lacks_a_class_of(state, from, group) ? from : split, group, splits);
    }
}

static void assign_groups(Assignment *state, const FmPool *pool, FmGrouping grouping,
                          uint8_t *splits)
{
    const size_t size = fm_pool_size(pool);
    g_autofree uint32_t *groups = fm_split_groups(pool, grouping);
    size_t groups_left = sort_labels(state, groups, size);
    memset(state->held, 0, sizeof state->held);
    memset(splits, FM_SPLIT_TRAIN, size);
    for (size_t i = 0; i < state->labels->len;) {
        const Label *group = &g_array_index(state->labels, Label, i);
        put_group(state, choose_split(state, group, groups_left--), group, splits);
        i += group->group_size;
    }
    for (FmSplit split = 0; split < FM_SPLITS; split++)
        complete_classes(state, split, splits);
    for (size_t id = 0; id < size; id++)
        splits[id] = splits[groups[id]];
}

/* Where each class folder is one run, whole runs would keep whole classes from training. */
static bool is_fair(const Assignment *state, FmGrouping grouping)
{
    for (FmSplit split = 0; split < FM_SPLITS; split++)
        if ((double)(state->held[split][ANY_CLASS] * TOLERANCE) <
            state->shares[split] * (double)state->total[ANY_CLASS])
            return false;
    for (size_t c = 0; grouping < FM_GROUP_BY_SCENES && c < ANY_CLASS; c++)
        if (state->total[c] > 0 && state->held[FM_SPLIT_TRAIN][c] == 0)
            return false;
    return true;
}

static void gather_labels(Assignment *state, const FmFinalLabel *finals, const GArray *ids)
{
    for (size_t i = 0; i < ids->len; i++) {
        const uint32_t id = g_array_index(ids, uint32_t, i);
        if (finals[id].origin != FM_ORIGIN_HUMAN)
            continue;
        const Label label = {.id = id, .class_id = finals[id].class_id};
        g_array_append_val(state->labels, label);
        state->total[label.class_id]++;
        state->total[ANY_CLASS]++;
    }
}

static void keep_only_human_in_evaluation(const FmFinalLabel *finals, const uint8_t *splits,
                                          GArray *list)
{
    uint32_t *ids = (uint32_t *)list->data;
    unsigned kept = 0;
    for (size_t i = 0; i < list->len; i++)
        if (splits[ids[i]] == FM_SPLIT_TRAIN ||
            (splits[ids[i]] < FM_SPLITS && finals[ids[i]].origin == FM_ORIGIN_HUMAN))
            ids[kept++] = ids[i];
    g_array_set_size(list, kept);
}

static bool fills_every_split(const double *shares, const uint8_t *splits, const GArray *ids)
{
    bool filled[FM_SPLITS] = {0};
    for (size_t i = 0; i < ids->len; i++)
        filled[splits[g_array_index(ids, uint32_t, i)]] = true;
    for (FmSplit split = 0; split < FM_SPLITS; split++)
        if (shares[split] > 0 && !filled[split])
            return false;
    return true;
}

uint8_t *fm_split_assign(const FmExportInput *input, const double shares[FM_SPLITS],
                         bool with_images, GArray *ids, bool *cuts_scenes,
                         const FmReporter *reporter, GError **error)
{
    g_autoptr(GArray) indexes = fm_spatial_indexes_new(input->pool);
    if (indexes->len > 1 && !fm_gdal_load(input->session_path, error))
        return NULL;
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(Label));
    g_autofree Assignment *state = g_new0(Assignment, 1);
    state->shares = shares;
    state->labels = labels;
    gather_labels(state, input->finals, ids);

    g_autofree uint8_t *splits = g_new(uint8_t, fm_pool_size(input->pool));
    FmGrouping grouping = FM_GROUP_BY_RUNS;
    assign_groups(state, input->pool, grouping, splits);
    while (grouping < FM_GROUP_BY_ITEMS && !is_fair(state, grouping))
        assign_groups(state, input->pool, ++grouping, splits);

    *cuts_scenes = grouping > FM_GROUP_BY_SCENES;
    if (with_images && *cuts_scenes) {
        g_autoptr(GArray) all = g_array_new(false, false, sizeof(uint32_t));
        for (uint32_t id = 0; id < fm_pool_size(input->pool); id++)
            g_array_append_val(all, id);
        fm_split_remove_leaks(input->pool, splits, false, all);
    }
    const size_t offered = ids->len;
    keep_only_human_in_evaluation(input->finals, splits, ids);
    fm_split_remove_leaks(input->pool, splits, !with_images, ids);
    if (!fills_every_split(shares, splits, ids)) {
        fm_fail(error, FM_ERROR_INPUT,
                "%u human label%s cannot fill the splits, which share no ground, while "
                "validation and test hold no predictions; label more",
                labels->len, fm_text_plural(labels->len));
        return NULL;
    }
    if (fallback_notes[grouping])
        fm_reporter_note(reporter, "%s", fallback_notes[grouping]);
    if (ids->len < offered)
        fm_reporter_note(reporter,
                         "Left out %s item%s to keep the splits apart; validation and test hold "
                         "only human labels",
                         fm_text_count(offered - ids->len).text,
                         fm_text_plural(offered - ids->len));
    return g_steal_pointer(&splits);
}
