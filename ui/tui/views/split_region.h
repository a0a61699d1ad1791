/* Splitting the region on show, and answering for its parts one after another. The parts are
 * committed together, with the last answer. */
#pragma once

#include "tui/views/app.h"

/* Splits the region in two along its strongest edge; or, while it is split, the part on show. */
void tui_split(TuiApp *app);

/* Takes a class for the part on show. After the last part, the view gets the region's answer. */
void tui_split_answer(TuiApp *app, int32_t label);
