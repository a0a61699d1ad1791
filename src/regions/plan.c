/* The sample is a set of small windows, spread evenly over the scenes. */
#include "regions/plan.h"

#include "base/parallel.h"
#include "base/random.h"
#include "base/shared_progress.h"
#include "regions/merge.h"
#include "regions/outlines.h"

#include <math.h>

enum {
    WINDOWS = 96,
    MOST_SCENES = WINDOWS / 4,
    WINDOW_SIDE = 112,
    LARGEST_TRIAL = 24, /* N that fits in a window often enough; t hardly changes beyond it */
    TRIALS = 3,
    MOST_REGIONS = 900000, /* that `auto` aims at; the true number may be a tenth more */
    LEAST_PICTURE_SIZE = 3,
    PICTURE_BANDS = 4, /* colour and near infrared */
    LARGEST_SPECTRAL_SIZE = 8,
    CUES = 4,
    FEWEST_FRAMES = 4,
};

/* N over the fourth root of the valid pixels. */
static const double SIZE_FACTOR = 0.2, SPECTRAL_SIZE_FACTOR = 0.16;
static const float FIRST_TOLERANCE = 400, LEAST_TOLERANCE = 1, MOST_TOLERANCE = 1e6F;
static const float LARGEST_GAIN = 1e4F; /* in a stored mix, so that no square overflows */

typedef struct {
    const FmImagery *imagery;
    FmRegionPlan *plan;
    size_t scenes, per_scene, count;
    FmWindow windows[WINDOWS];
    FmComponents images[WINDOWS];
    size_t valid[WINDOWS];   /* pixels */
    size_t wanted[WINDOWS];  /* those of them inside the mask */
    FmMergeRule rule;        /* on trial, */
    size_t regions[WINDOWS]; /* and what it gave */
} Sample;

static double pixels_of(const FmImagery *imagery)
{
    double pixels = 0;
    for (size_t scene = 0; scene < imagery->scenes; scene++)
        pixels += (double)imagery->sizes[scene].width * imagery->sizes[scene].height;
    return pixels;
}

/* A scene's windows go from top to bottom, and alternate between left and right. */
static void place_windows(Sample *sample)
{
    const FmImagery *imagery = sample->imagery;
    FmRandom random = {0};
    sample->scenes = MIN(imagery->scenes, MOST_SCENES);
    const size_t fitting =
        (size_t)(pixels_of(imagery) / (double)imagery->scenes) / WINDOW_SIDE / WINDOW_SIDE;
    sample->per_scene = 2 * MIN(WINDOWS / sample->scenes / 2, fitting + 1);
    sample->count = sample->scenes * sample->per_scene;
    for (size_t i = 0; i < sample->count; i++) {
        const size_t scene = i / sample->per_scene * imagery->scenes / sample->scenes;
        const FmSceneSize size = imagery->sizes[scene];
        const uint32_t width = MIN(size.width, WINDOW_SIDE), height = MIN(size.height, WINDOW_SIDE);
        const double across = ((double)(i % 2) + fm_random_unit(&random)) / 2;
        const double down =
            ((double)(i % sample->per_scene) + fm_random_unit(&random)) / (double)sample->per_scene;
        sample->windows[i] =
            (FmWindow){scene,
                       {(uint32_t)(across * (size.width - width + 1)),
                        (uint32_t)(down * (size.height - height + 1)), width, height}};
    }
}

static bool read_window(void *data, size_t i, G_GNUC_UNUSED size_t end, G_GNUC_UNUSED size_t worker,
                        GError **error)
{
    Sample *sample = data;
    FmComponents *image = &sample->images[i];
    if (!fm_imagery_read(sample->imagery, &sample->plan->mix, sample->windows[i], image, error))
        return false;
    const FmImagery *imagery = sample->imagery;
    const FmWindow window = sample->windows[i];
    const size_t area = image->width * image->height;
    g_autofree bool *wanted = g_memdup2(image->valid, area * sizeof *wanted);
    if (imagery->mask && !imagery->mask(imagery->data, window.scene, window.rect, wanted, error))
        return false;
    for (size_t at = 0; at < area; at++) {
        sample->valid[i] += image->valid[at];
        sample->wanted[i] += wanted[at];
    }
    return true;
}

/* The mean absolute difference of a component between valid pixels `lag` apart along rows. */
static double variogram(const FmComponents *image, size_t component, size_t lag)
{
    const float *plane = fm_components_plane(image, component);
    double sum = 0, pairs = 0;
    for (size_t y = 0; y < image->height; y++)
        for (size_t at = y * image->width; at + lag < (y + 1) * image->width; at++) {
            const bool both = image->valid[at] && image->valid[at + lag];
            sum += both ? fabsf(plane[at] - plane[at + lag]) : 0;
            pairs += both;
        }
    return sum / MAX(pairs, 1);
}

/* Brightness, blueness, roughness and grain. */
static void find_cues(const Sample *sample, size_t i, double cues[CUES])
{
    const FmComponents *image = &sample->images[i];
    cues[0] = cues[1] = 0;
    for (size_t at = 0; at < image->width * image->height; at++) {
        cues[0] += image->planes[at];
        cues[1] += fm_components_plane(image, MIN(2, image->count - 1))[at];
    }
    cues[0] /= (double)MAX(sample->valid[i], 1);
    cues[1] /= (double)MAX(sample->valid[i], 1);
    cues[2] = log(1 + variogram(image, 0, 8));
    cues[3] = log(1 + variogram(image, 0, 1)) - cues[2];
}

/* In camera frames the top differs from the bottom in the same way in frame after frame: it is sky,
 * or farther away. Pictures from above have no such habit, whatever their sizes. This is Student's
 * paired t-test of the upper windows against the lower. */
static bool looks_upright(const Sample *sample)
{
    if (sample->imagery->georeferenced || sample->scenes < FEWEST_FRAMES)
        return false;
    double differences[MOST_SCENES][CUES] = {0};
    for (size_t i = 0; i < sample->count; i++) {
        double cues[CUES];
        find_cues(sample, i, cues);
        const double sign = i % sample->per_scene < sample->per_scene / 2 ? 1 : -1;
        for (size_t c = 0; c < CUES; c++)
            differences[i / sample->per_scene][c] += sign * cues[c];
    }
    const double n = (double)sample->scenes, critical = 2.75 + 9 / (n - 2); /* p near 0.005 */
    bool upright = false;
    for (size_t c = 0; c < CUES; c++) {
        double mean = 0, squares = 0;
        for (size_t s = 0; s < sample->scenes; s++)
            mean += differences[s][c] / n;
        for (size_t s = 0; s < sample->scenes; s++)
            squares += (differences[s][c] - mean) * (differences[s][c] - mean);
        upright |= fabs(mean) > critical * sqrt(squares / (n * (n - 1)));
    }
    return upright;
}

/* More pixels go equally into larger regions and into more of them. A spectrum tells a class from
 * few pixels, and such sensors have coarse ones, so there regions stay small while they can. */
static uint32_t choose_size(const Sample *sample)
{
    double seen = 0, wanted = 0;
    for (size_t i = 0; i < sample->count; i++) {
        seen += (double)sample->windows[i].rect.width * sample->windows[i].rect.height;
        wanted += (double)sample->wanted[i];
    }
    /* The windows can miss a share that is smaller than one of them. */
    const double pixels = pixels_of(sample->imagery) * MAX(wanted / seen, 1.0 / WINDOWS);
    const double root = pow(pixels, 0.25);
    double size = sample->imagery->bands > PICTURE_BANDS
                      ? MIN(round(SPECTRAL_SIZE_FACTOR * root), LARGEST_SPECTRAL_SIZE)
                      : MAX(round(SIZE_FACTOR * root), LEAST_PICTURE_SIZE);
    size = MAX(size, ceil(sqrt(pixels / MOST_REGIONS)));
    return (uint32_t)CLAMP(size, FM_MIN_REGION_SIZE, FM_MAX_REGION_SIZE);
}

static void try_rule(void *data, size_t i, G_GNUC_UNUSED size_t end, G_GNUC_UNUSED size_t worker)
{
    Sample *sample = data;
    const FmComponents *image = &sample->images[i];
    g_autofree uint32_t *labels = g_new(uint32_t, image->width * image->height);
    sample->regions[i] = fm_merge_regions(image, sample->rule, labels);
}

/* The number of regions falls roughly as the square root of t. */
static float fit_tolerance(Sample *sample)
{
    sample->rule = (FmMergeRule){(float)MIN(sample->plan->size, LARGEST_TRIAL), FIRST_TOLERANCE, 0};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        fm_parallel_for(sample->count, 1, try_rule, sample);
        float regions = 1, wanted = 1;
        for (size_t i = 0; i < sample->count; i++) {
            regions += (float)sample->regions[i];
            wanted += (float)sample->valid[i] / (sample->rule.size * sample->rule.size);
        }
        const float tolerance = sample->rule.tolerance * powf(regions / wanted, 2.2F);
        sample->rule.tolerance = CLAMP(tolerance, LEAST_TOLERANCE, MOST_TOLERANCE);
    }
    return sample->rule.tolerance;
}

bool fm_region_plan_fit(FmRegionPlan *plan, const FmImagery *imagery, uint32_t size, GError **error)
{
    *plan = (FmRegionPlan){0};
    Sample sample = {.imagery = imagery, .plan = plan};
    place_windows(&sample);
    const bool ok = fm_imagery_fit_mix(imagery, sample.windows, sample.count, &plan->mix, error) &&
                    fm_parallel_try(sample.count, 1, read_window, &sample, NULL, NULL, error);
    if (ok) {
        plan->size = size == FM_REGION_SIZE_AUTO ? choose_size(&sample) : size;
        plan->upright = looks_upright(&sample);
        plan->tolerance = fit_tolerance(&sample);
    }
    for (size_t i = 0; i < sample.count; i++)
        fm_components_clear(&sample.images[i]);
    return ok;
}

FmRegionPlan fm_region_plan_copy(const FmRegionPlan *plan)
{
    FmRegionPlan copy = *plan;
    copy.mix = (FmMatrix){.columns = plan->mix.columns};
    if (plan->mix.rows > 0)
        fm_matrix_append(&copy.mix, &plan->mix);
    return copy;
}

void fm_region_plan_clear(FmRegionPlan *plan)
{
    fm_matrix_clear(&plan->mix);
}

void fm_region_plan_save(const FmRegionPlan *plan, FmNamedArrays *arrays)
{
    const float rule[] = {(float)plan->size, plan->tolerance, plan->upright};
    fm_arrays_copy(arrays, "pool.regions.rule", rule, sizeof rule);
    fm_arrays_lend_matrix(arrays, "pool.regions.mix", &plan->mix);
}

bool fm_region_plan_load(FmRegionPlan *plan, FmNamedArrays *arrays, size_t bands, GError **error)
{
    *plan = (FmRegionPlan){0};
    float rule[3];
    if (!fm_arrays_read(arrays, "pool.regions.rule", rule, sizeof rule, error) ||
        !fm_arrays_take_matrix(arrays, "pool.regions.mix", &plan->mix, error))
        return false;
    if (!(rule[0] >= FM_MIN_REGION_SIZE && rule[0] <= FM_MAX_REGION_SIZE &&
          rule[1] >= LEAST_TOLERANCE && rule[1] <= MOST_TOLERANCE))
        return fm_arrays_damaged(error, "pool.regions.rule");
    plan->size = (uint32_t)rule[0];
    plan->tolerance = rule[1];
    plan->upright = rule[2] > 0;

    const FmMatrix *mix = &plan->mix;
    if (mix->columns != bands || mix->rows != MIN(bands, FM_REGION_COMPONENTS) ||
        !fm_floats_within(mix->data, mix->rows * bands, LARGEST_GAIN))
        return fm_arrays_damaged(error, "pool.regions.mix");
    return true;
}
