/* A rise that a fall below it or beside it pays for is no regression: a cache, a pool, a fast path, or work that only
 * moved. */
#ifndef PD_TRADES_H
#define PD_TRADES_H

#include "causes/groups.h"

/* Merges each such rise with the falls that pay for it, or takes its verdict where they are too small for their own. */
void pd_settle_trades(struct pd_node_groups *groups);

#endif
