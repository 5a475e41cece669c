/* Events that a callgrind file defines as weighted sums of others: `event: CEst = Ir + 10 L1m + 100 * LLm`. */
#ifndef PD_CALLGRIND_DERIVED_H
#define PD_CALLGRIND_DERIVED_H

#include "formats/callgrind/headings.h"

/* Adds a metric for each formula, once the graph is complete. A formula may use those before it. */
bool pd_callgrind_add_derived_events(struct pd_reading *reading, const struct pd_callgrind_headings *headings);

#endif
