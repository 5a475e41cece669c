#include "query/cache.h"

struct pd_cached *pd_cached(struct pd_selection selection) {
    struct pd_cache *cache = selection.study->cache;
    PD_EACH (entry, cache->selections) {
        if ((*entry)->metric == selection.metric) {
            return *entry;
        }
    }
    struct pd_cached *entry = PD_NEW(struct pd_cached, 1);
    *entry = (struct pd_cached){selection.metric};
    PD_PUSH(cache->selections, entry);
    return entry;
}

static void empty(struct pd_cached *entry) {
    for (int side = 0; side < 2; side++) {
        free(entry->overall[side]);
        free(entry->stack_totals[side]);
        free(entry->function_costs[side]);
        pd_side_lines_free(entry->lines[side]);
    }
    free(entry->figures);
    pd_row_edges_free(entry->edges);
    pd_row_edges_free(entry->entries);
    free(entry->entries_around);
    pd_run_costs_free(entry->run_costs);
    *entry = (struct pd_cached){entry->metric};
}

void pd_selection_forget(struct pd_selection selection) {
    empty(pd_cached(selection));
}

void pd_cache_free(struct pd_cache *cache) {
    if (cache) {
        PD_EACH (entry, cache->selections) {
            empty(*entry);
            free(*entry);
        }
        PD_RELEASE(cache->selections);
        free(cache);
    }
}
