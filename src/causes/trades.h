/* A trade is a rise that is paid for by savings in its callees or in other calls of its callers. Examples are a cache,
 * a pool, a fast path, and work that only moved. A trade is not a regression. See "Trades" in docs/causes.md. */
#ifndef PD_TRADES_H
#define PD_TRADES_H

#include "causes/groups.h"

/* Merges each such rise with the savings that pay for it. If the savings are too small to have verdicts of their own,
 * it clears the verdict of the rise instead. */
void pd_settle_trades(struct pd_node_groups *groups);

#endif
