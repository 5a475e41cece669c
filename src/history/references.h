/* References are the functions from which the machines' speeds are estimated. If much of a program drifts too slowly to
 * notice between neighbouring versions, the scales follow the drift, and the rest of the program seems to change.
 * Comparing the first versions with the last shows which part really changed. */
#ifndef PD_HISTORY_REFERENCES_H
#define PD_HISTORY_REFERENCES_H

#include "history/history.h"

/* Stops using the changed series as references, if they are a large share of the run and enough others remain. Returns
 * whether it did. `history->table` must hold the unfiltered runs, with their noise fitted. */
bool pd_drop_changed_references(struct pd_history *history, struct pd_comparison_options options);

#endif
