/* A first reading of one new source: what it is, and which items it has. */
#pragma once

#include "pool/area.h"
#include "pool/compare.h"
#include "pool/sweep.h"

typedef enum {
    FM_SURVEY_PENDING,
    FM_SURVEY_TAKEN,
    FM_SURVEY_KNOWN,   /* its content is in the pool already */
    FM_SURVEY_PASSED,  /* it is no imagery, or is part of another source */
    FM_SURVEY_EXTRA,   /* it came with the bands of a scene, but is none */
    FM_SURVEY_MASK,    /* it is the class mask of another source */
    FM_SURVEY_SMALL,   /* smaller than a patch */
    FM_SURVEY_BROKEN,  /* see `error` */
    FM_SURVEY_REFUSED, /* see `error`; the scan cannot go on */
} FmSurveyOutcome;

/* It starts with just `named`, and the source's files, which are not hashed yet. */
typedef struct {
    FmSource source;
    FmDetail detail;
    bool named;
    FmSurveyOutcome outcome;
    GError *error;
    FmItem *items;
    size_t item_count;
    size_t empty, outside; /* items left out: as fill, and by the mask */
} FmSurvey;

typedef struct {
    const FmPool *pool;
    uint32_t patch, stride;
    const char *shown;
    FmNodata nodata;
    FmArrayHint hint;
    FmArea *area;               /* or NULL */
    GHashTable *known;          /* the fm_source_content of each of the pool's sources */
    const FmSourceIndex *index; /* the same sources, by their pixels */
    const FmReporter *reporter;
} FmSurveyRules;

/* About how many items the source will have, by its header alone. It is refused if that is past a
 * limit. */
size_t fm_survey_foresee(FmSurvey *survey, const FmSurveyRules *rules);

/* Uses all cores, and reports its progress, if `parallel`. The source stays open, as
 * `detail.kept`. */
void fm_survey_run(FmSurvey *survey, const FmSurveyRules *rules, bool parallel);

/* Runs all that are pending, unless one is refused or they pass the limit on items together.
 * Decoded sources stay open if they all fit in a modest memory. */
bool fm_survey_all(GArray *surveys, const FmSurveyRules *rules, GError **error);

static inline FmSurvey *fm_survey_at(GArray *surveys, size_t index)
{
    return &g_array_index(surveys, FmSurvey, index);
}

void fm_survey_clear(FmSurvey *survey);
