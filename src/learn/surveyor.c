#include "learn/surveyor.h"

enum {
    KEPT = 4,        /* surveys, so that looking ahead and undoing need no new one */
    PROMPT = 16,     /* up to this many labels a survey is quick, and is made at once */
    GROWTH = 16,     /* from one survey to the next the labels grow by 1 / GROWTH */
    MOST_STEP = 256, /* or by this many, if that is less */
    LEAST_LAG = 2,   /* one label in which the last may be taken back, and one for the work */
    LAG_GROWTH = 32, /* the lag grows by one for so many labels, */
    MOST_LAG = 64,   /* up to this */
};

struct FmSurveyor {
    const FmModelState *state;
    FmKernel kernel;
    FmSurvey *kept[KEPT]; /* the most recently used first */
    FmSurvey *ahead;      /* being made by the thread */
    GThread *thread;
};

FmSurveyor *fm_surveyor_new(const FmModelState *state, const FmKernel *kernel)
{
    FmSurveyor *surveyor = g_new0(FmSurveyor, 1);
    surveyor->state = state;
    surveyor->kernel = *kernel;
    return surveyor;
}

static FmSurvey *wait_for_ahead(FmSurveyor *surveyor)
{
    g_thread_join(g_steal_pointer(&surveyor->thread));
    return g_steal_pointer(&surveyor->ahead);
}

static void cancel_ahead(FmSurveyor *surveyor)
{
    if (!surveyor->ahead)
        return;
    surveyor->ahead->cancelled = true;
    fm_survey_free(wait_for_ahead(surveyor));
}

void fm_surveyor_free(FmSurveyor *surveyor)
{
    cancel_ahead(surveyor);
    for (size_t i = 0; i < KEPT; i++)
        fm_survey_free(surveyor->kept[i]);
    g_free(surveyor);
}

static size_t count_after(size_t count)
{
    return count + CLAMP(count / GROWTH, 1, MOST_STEP);
}

static size_t lag_of(size_t count)
{
    return count <= PROMPT ? 0 : MIN(LEAST_LAG + count / LAG_GROWTH, MOST_LAG);
}

static size_t count_in_force(size_t labels)
{
    size_t count = 1;
    while (count_after(count) + lag_of(count_after(count)) <= labels)
        count = count_after(count);
    return count;
}

/* Where it is kept, or KEPT. */
static size_t find_kept(const FmSurveyor *surveyor, size_t count)
{
    size_t at = 0;
    while (at < KEPT && !fm_survey_matches(surveyor->kept[at], surveyor->state, count))
        at++;
    return at;
}

static FmSurvey *obtain(FmSurveyor *surveyor, size_t count)
{
    if (fm_survey_matches(surveyor->ahead, surveyor->state, count))
        return wait_for_ahead(surveyor);
    cancel_ahead(surveyor);
    FmSurvey *survey = fm_survey_new(surveyor->state, &surveyor->kernel, count);
    fm_survey_make(survey);
    return survey;
}

static void *make(void *survey)
{
    fm_survey_make(survey);
    return NULL;
}

/* If no thread can be had, the survey is made when it is needed. */
static void start_ahead(FmSurveyor *surveyor, size_t count)
{
    if (find_kept(surveyor, count) < KEPT ||
        fm_survey_matches(surveyor->ahead, surveyor->state, count))
        return;
    cancel_ahead(surveyor);
    surveyor->ahead = fm_survey_new(surveyor->state, &surveyor->kernel, count);
    surveyor->thread = g_thread_try_new("survey", make, surveyor->ahead, NULL);
    if (!surveyor->thread)
        fm_survey_free(g_steal_pointer(&surveyor->ahead));
}

const FmSurvey *fm_surveyor_current(FmSurveyor *surveyor, bool *changed)
{
    const size_t labels = surveyor->state->label_count - surveyor->state->guess_count;
    const size_t count = count_in_force(labels);
    size_t at = find_kept(surveyor, count);
    *changed = at != 0;
    if (at == KEPT) {
        fm_survey_free(surveyor->kept[--at]);
        surveyor->kept[at] = obtain(surveyor, count);
    }
    FmSurvey *survey = surveyor->kept[at];
    for (; at > 0; at--)
        surveyor->kept[at] = surveyor->kept[at - 1];
    surveyor->kept[0] = survey;

    if (count_after(count) < labels)
        start_ahead(surveyor, count_after(count));
    return survey;
}
