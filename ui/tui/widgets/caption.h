/* What people and the model say of an item, on one line. */
#pragma once

#include "tui/views/app.h"

/* "guess: sky 93%", for app->item. */
void tui_put_guess(TuiPen *pen, TuiApp *app);

/* "sky by ann · bob says rock": the item's label, who gave it, and the second opinions. */
void tui_put_provenance(TuiPen *pen, const TuiApp *app, uint32_t item);
