/* When much of a program creeps, too slowly to stand out from one version to the next, the scales follow it and the
 * rest seems to change. The first versions against the last show which part that is. */
#ifndef PD_HISTORY_REFERENCES_H
#define PD_HISTORY_REFERENCES_H

#include "history/history.h"

/* Marks the series of that part as no references, if it is large and yet leaves enough. Returns whether it did. The
 * history's table is of the whole runs, and has its noise. */
bool pd_drop_changed_references(struct pd_history *history, struct pd_comparison_options options);

#endif
