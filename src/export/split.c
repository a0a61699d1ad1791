/* A stratified group split, like scikit-learn's StratifiedGroupKFold with unequal shares.
 *
 * Groups of items (split_groups.c) are assigned to the splits greedily, those with the most human
 * labels first. Where split s has h[s][c] labels of class c, and by its share should have t[s][c],
 * each goes where it adds least to
 *
 *     sum over s and c of (h[s][c] - t[s][c])^2 / t[s][c],
 *
 * where all labels together count as one more class. A split that lacks a class then takes a small
 * group that has it. The largest groups are used that give a fair split once the ground which two
 * splits would share is left out. A group without a human label goes to training. */
#include "export/split.h"

#include "base/random.h"
#include "base/sorted.h"
#include "base/text.h"
#include "pool/spatial_index.h"
#include "raster/gdal_module.h"

#include <math.h>

enum {
    ANY_CLASS = FM_MAX_CLASSES,
    TOLERANCE = 3, /* a split may have from a third of its share to three times it */
};

typedef struct {
    uint32_t id, group, group_size;
    uint32_t x; /* in its scene, or 0 unless strips are cut from the left */
    int32_t class_id;
} Label;

typedef struct {
    const double *shares;
    const bool *offered; /* by item: what would be written without splits */
    GArray *labels;      /* of Label: the human ones */
    double total[ANY_CLASS + 1];
    double held[FM_SPLITS][ANY_CLASS + 1];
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
    [FM_GROUP_BY_ROWS] = "The labels crowd together: each class is cut into strips, from the top",
    [FM_GROUP_BY_COLUMNS] =
        "The labels crowd together: each class is cut into strips, from the left",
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
static double cost_of_adding(const Assignment *state, FmSplit split, int32_t class_id, double count)
{
    const double target = state->shares[split] * state->total[class_id];
    return count * (2 * state->held[split][class_id] + count) / target;
}

static double cost_of_group(const Assignment *state, FmSplit split, const Label *group)
{
    double cost = cost_of_adding(state, split, ANY_CLASS, group->group_size);
    for (size_t start = 0, end = 1; start < group->group_size; start = end++) {
        while (end < group->group_size && group[end].class_id == group[start].class_id)
            end++;
        cost += cost_of_adding(state, split, group[start].class_id, (double)(end - start));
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

/* Adds a group's labels to a split's counts, or with a `step` of -1 takes them out. */
static void count_group(Assignment *state, FmSplit split, const Label *group, int step)
{
    state->held[split][ANY_CLASS] += step * (int)group->group_size;
    for (size_t k = 0; k < group->group_size; k++)
        state->held[split][group[k].class_id] += step;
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
    const double share = state->shares[split] * state->total[ANY_CLASS];
    const double after = state->held[split][ANY_CLASS] + group->group_size;
    return share > 0 && (group->group_size == 1 || after <= TOLERANCE * share);
}

/* From the smallest group up, and only from a split that keeps all its classes. */
static void complete_classes(Assignment *state, FmSplit split, uint8_t *splits)
{
    const Label *labels = (const Label *)state->labels->data;
    for (size_t end = state->labels->len; end > 0; end -= labels[end - 1].group_size) {
        const Label *group = labels + end - labels[end - 1].group_size;
        if (!lacks_a_class_of(state, split, group) || !has_room_for(state, split, group))
            continue;
        uint8_t *own = &splits[group->group];
        count_group(state, *own, group, -1);
        *own = lacks_a_class_of(state, *own, group) ? *own : (uint8_t)split;
        count_group(state, *own, group, 1);
    }
}

static int compare_places(const void *left, const void *right)
{
    const Label *a = left, *b = right;
    return a->x != b->x ? fm_compare_uint32s(&a->x, &b->x) : fm_compare_uint32s(&a->id, &b->id);
}

/* Each class's first labels go to test and its last to validation, so that training meets each
 * along one edge. A class of fewer than three stays in training. */
static void assign_strips(const Assignment *state, const FmExportJob *job, bool from_left)
{
    Label *labels = (Label *)state->labels->data;
    for (size_t i = 0; i < state->labels->len; i++) /* ids follow a scene's rows */
        labels[i].x = from_left ? fm_pool_item(job->pool, labels[i].id)->x : 0;
    g_array_sort(state->labels, compare_places);
    memset(job->splits, FM_SPLIT_TRAIN, fm_pool_size(job->pool));
    double seen[ANY_CLASS] = {0};
    for (size_t i = 0; i < state->labels->len; i++) {
        const double total = state->total[labels[i].class_id];
        const double before = seen[labels[i].class_id]++, after = total - before - 1;
        if (total >= FM_SPLITS && before < state->shares[FM_SPLIT_TEST] * total)
            job->splits[labels[i].id] = FM_SPLIT_TEST;
        else if (total >= FM_SPLITS && after < state->shares[FM_SPLIT_VAL] * total)
            job->splits[labels[i].id] = FM_SPLIT_VAL;
    }
}

static void assign_groups(Assignment *state, const FmExportJob *job, FmGrouping grouping)
{
    if (grouping > FM_GROUP_BY_ITEMS) {
        assign_strips(state, job, grouping == FM_GROUP_BY_COLUMNS);
        return;
    }
    const FmPool *pool = job->pool;
    uint8_t *splits = job->splits;
    const size_t size = fm_pool_size(pool);
    g_autofree uint32_t *groups = fm_split_groups(pool, grouping);
    size_t groups_left = sort_labels(state, groups, size);
    memset(state->held, 0, sizeof state->held);
    memset(splits, FM_SPLIT_TRAIN, size);
    for (size_t i = 0; i < state->labels->len;) {
        const Label *group = &g_array_index(state->labels, Label, i);
        splits[group->group] = (uint8_t)choose_split(state, group, groups_left--);
        count_group(state, splits[group->group], group, 1);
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
        if (state->held[split][ANY_CLASS] * TOLERANCE <
            state->shares[split] * state->total[ANY_CLASS])
            return false;
    for (size_t c = 0; grouping < FM_GROUP_BY_SCENES && c < ANY_CLASS; c++)
        if (state->total[c] > 0 && state->held[FM_SPLIT_TRAIN][c] == 0)
            return false;
    return true;
}

/* Sets the splits' counts to the labels that are still to be written. */
static void count_kept(Assignment *state, const FmExportJob *job)
{
    memset(state->held, 0, sizeof state->held);
    for (size_t i = 0; i < state->labels->len; i++) {
        const Label *label = &g_array_index(state->labels, Label, i);
        if (job->written[label->id]) {
            state->held[job->splits[label->id]][label->class_id]++;
            state->held[job->splits[label->id]][ANY_CLASS]++;
        }
    }
}

/* How many labels are of classes that training has no label of. */
static double count_untrained(const Assignment *state)
{
    double labels = 0;
    for (size_t c = 0; c < ANY_CLASS; c++)
        labels += state->held[FM_SPLIT_TRAIN][c] > 0 ? 0 : state->total[c];
    return labels;
}

/* Leaves to be written what is offered, but for leaks. */
static void keep_apart(Assignment *state, FmExportJob *job, FmGrouping grouping)
{
    memcpy(job->written, state->offered, fm_pool_size(job->pool) * sizeof(bool));
    job->cuts_scenes = grouping > FM_GROUP_BY_SCENES;
    if (job->images && job->cuts_scenes) /* an image shows the ground of unwritten items too */
        fm_split_remove_leaks(job, NULL);
    for (uint32_t id = 0; id < fm_pool_size(job->pool); id++)
        job->written[id] &=
            job->splits[id] == FM_SPLIT_TRAIN || job->finals[id].origin == FM_ORIGIN_HUMAN;
    fm_split_remove_leaks(job, job->written);
    count_kept(state, job);
}

/* How much of its share the poorest split keeps. Cutting a scene scores under 1 / TOLERANCE if it
 * keeps the classes of many labels from training. */
static double share_kept(const Assignment *state, bool cuts_scenes)
{
    double least = INFINITY;
    for (FmSplit split = 0; split < FM_SPLITS; split++)
        if (state->shares[split] > 0)
            least = fmin(least, state->held[split][ANY_CLASS] / state->shares[split]);
    const double total = MAX(state->total[ANY_CLASS], 1);
    const double untrained = cuts_scenes ? count_untrained(state) / total : 0;
    return untrained * TOLERANCE > 1 ? fmin(least / total, 1 - untrained) / TOLERANCE
                                     : least / total;
}

static FmGrouping divide(Assignment *state, FmExportJob *job)
{
    FmGrouping best = FM_GROUP_BY_ITEMS;
    double most = 0;
    for (FmGrouping grouping = 0; grouping < FM_GROUPINGS; grouping++) {
        assign_groups(state, job, grouping);
        if (grouping < FM_GROUP_BY_ITEMS && !is_fair(state, grouping))
            continue;
        keep_apart(state, job, grouping);
        const double kept = share_kept(state, job->cuts_scenes);
        if (kept * TOLERANCE >= 1)
            return grouping;
        best = kept > most ? grouping : best;
        most = fmax(most, kept);
    }
    assign_groups(state, job, best);
    keep_apart(state, job, best);
    return best;
}

bool fm_job_split(FmExportJob *job, const char *session_path, GError **error)
{
    g_autoptr(GArray) indexes = fm_spatial_indexes_new(job->pool);
    if (indexes->len > 1 && !fm_gdal_load(session_path, error))
        return false;
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(Label));
    g_autofree bool *wanted = g_memdup2(job->written, fm_pool_size(job->pool) * sizeof(bool));
    Assignment state = {job->options->shares, wanted, .labels = labels};
    for (uint32_t id = 0; id < fm_pool_size(job->pool); id++) {
        const Label label = {.id = id, .class_id = job->finals[id].class_id};
        if (job->written[id] && job->finals[id].origin == FM_ORIGIN_HUMAN) {
            g_array_append_val(labels, label);
            state.total[label.class_id]++;
            state.total[ANY_CLASS]++;
        }
    }
    const size_t offered = fm_job_count(job, FM_SPLITS).all;
    const FmGrouping grouping = divide(&state, job);
    for (FmSplit split = 0; split < FM_SPLITS; split++)
        if (state.shares[split] > 0 && fm_job_count(job, split).all == 0)
            return fm_fail(
                error, FM_ERROR_INPUT,
                "%u human label%s cannot fill the splits, which share no ground, while "
                "validation and test hold no predictions; label more, and in more places",
                labels->len, fm_text_plural(labels->len));

    const FmItemCounts kept = fm_job_count(job, FM_SPLITS);
    const size_t left_out = offered - kept.all;
    if (fallback_notes[grouping])
        fm_reporter_note(job->reporter, "%s", fallback_notes[grouping]);
    if (state.shares[FM_SPLIT_TRAIN] > 0 && count_untrained(&state) > 0)
        fm_reporter_note(job->reporter,
                         "Some classes have no label left in train; label them in more places");
    if (left_out > 0)
        fm_reporter_note(job->reporter,
                         "Left out %s item%s to keep the splits apart, %s of them labeled; "
                         "validation and test hold only human labels",
                         fm_text_count(left_out).text, fm_text_plural(left_out),
                         fm_text_count(labels->len - kept.by_origin[FM_ORIGIN_HUMAN]).text);
    return true;
}
