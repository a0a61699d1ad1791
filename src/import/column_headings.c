#include "import/column_headings.h"

#include "base/text.h"

/* Of two headings for one cell, the earlier here wins. */
static const struct {
    const char *heading;
    FmCell cell;
} known[] = {
    {"id", FM_CELL_ID},
    {"item", FM_CELL_ITEM},
    {"path", FM_CELL_ITEM},
    {"file", FM_CELL_ITEM},
    {"filename", FM_CELL_ITEM},
    {"image", FM_CELL_ITEM},
    {"class", FM_CELL_CLASS},
    {"label", FM_CELL_CLASS},
    {"origin", FM_CELL_ORIGIN},
    {"annotator", FM_CELL_ANNOTATOR},
    {"time", FM_CELL_TIME},
    {"class_id", FM_CELL_CLASS_ID},
    {"class id", FM_CELL_CLASS_ID},
    {"confidence", FM_CELL_CONFIDENCE},
};

enum {
    UNKNOWN = G_N_ELEMENTS(known)
};

static size_t rank_of(const char *heading)
{
    g_autofree char *clean = *heading ? fm_text_clean_name(heading, "column", NULL) : NULL;
    for (size_t rank = 0; clean && rank < UNKNOWN; rank++)
        if (g_ascii_strcasecmp(clean, known[rank].heading) == 0)
            return rank;
    return UNKNOWN;
}

FmHeadings fm_headings_find(const char *const *headings, size_t count)
{
    size_t places[UNKNOWN + 1] = {0};
    size_t times[UNKNOWN + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t rank = rank_of(headings[i]);
        places[rank] = i;
        times[rank]++;
    }

    FmHeadings columns = {0};
    for (size_t cell = 0; cell < FM_CELLS; cell++)
        columns.index[cell] = SIZE_MAX;
    for (size_t rank = 0; rank < UNKNOWN; rank++) {
        const FmCell cell = known[rank].cell;
        /* Without a person beside it, a time may as well be a photograph's. */
        if (times[rank] == 0 || fm_headings_has(&columns, cell) ||
            (cell == FM_CELL_TIME && !fm_headings_has(&columns, FM_CELL_ANNOTATOR)))
            continue;
        columns.index[cell] = places[rank];
        if (times[rank] > 1 && cell != FM_CELL_CONFIDENCE)
            columns.repeated = known[rank].heading;
    }
    return columns;
}

FmEntry fm_headings_entry(const FmHeadings *columns, const char *const *cells, size_t count,
                          size_t number)
{
    FmEntry entry = {.number = number};
    for (size_t cell = 0; cell < FM_CELLS; cell++)
        entry.cells[cell] = columns->index[cell] < count ? cells[columns->index[cell]] : "";
    return entry;
}
