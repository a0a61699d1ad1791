/* An item's mean value in each band, as a line among those of the classes. */
#pragma once

#include "pool/pixels.h"
#include "session/labels/label_state.h"
#include "tui/term/draw_text.h"

/* The spectra that have been read. Start with zeros. */
typedef struct {
    FmReader *reader;
    GHashTable *by_item;
} TuiSpectra;

void tui_spectra_clear(TuiSpectra *spectra);

/* Without `labels`, the item's line is alone. */
void tui_draw_spectrum(TuiSpectra *spectra, const FmPool *pool, const FmLabelState *labels,
                       uint32_t item, TuiBox frame);
