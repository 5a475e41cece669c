#include "store/pools.h"

static int by_class_host_and_time(const void *left, const void *right, void *entries) {
    const struct pd_entry *a = (struct pd_entry *)entries + *(const pd_id *)left;
    const struct pd_entry *b = (struct pd_entry *)entries + *(const pd_id *)right;
    int order = a->class != b->class ? PD_ORDER(a->class, b->class) : pd_text_compare(a->host, b->host);
    order = order ? order : PD_ORDER(a->time, b->time);
    return order ? order : PD_ORDER(*(const pd_id *)left, *(const pd_id *)right);
}

/* Returns the end of each group of sorted entries with the same class and, if `by_host`, the same host. */
static pd_ids find_ends(const struct pd_catalog *catalog, const pd_ids *sorted, bool by_host) {
    pd_ids ends = {0};
    for (pd_id next = 1; next < sorted->count; next++) {
        const struct pd_entry *a = &catalog->entries.items[sorted->items[next - 1]];
        const struct pd_entry *b = &catalog->entries.items[sorted->items[next]];
        if (a->class != b->class || (by_host && !pd_text_equal(a->host, b->host))) {
            PD_PUSH(ends, next);
        }
    }
    PD_PUSH(ends, (pd_id)sorted->count);
    return ends;
}

/* Each group gets one pool, plus a share of the remaining pools by its size. A group's pools are of equal size, so that
 * they are equally noisy. */
static void divide_groups(struct pd_pools *pools, const pd_ids *groups, size_t most) {
    size_t spare_pools = most > groups->count ? most - groups->count : 0;
    size_t spare_runs = pools->entries.count - groups->count;
    size_t first = 0;
    PD_EACH (end, *groups) {
        size_t runs = *end - first;
        size_t count = 1 + (spare_pools ? (runs - 1) * spare_pools / spare_runs : 0);
        for (size_t pool = 1; pool <= count; pool++) {
            PD_PUSH(pools->ends, (pd_id)(first + runs * pool / count));
        }
        first = *end;
    }
}

struct pd_pools pd_pool_runs(const struct pd_catalog *catalog, size_t most) {
    struct pd_pools pools = {0};
    struct pd_table seen = {0};
    PD_EACH (version, catalog->versions) {
        for (pd_id entry = (pd_id)version->first; entry < version->first + version->count; entry++) {
            if (pd_table_intern(&seen, pd_key_of_number(catalog->entries.items[entry].run, 0), entry) == entry) {
                PD_PUSH(pools.entries, entry);
            }
        }
    }
    pd_table_release(&seen);
    if (pools.entries.count <= most) {
        for (pd_id end = 1; end <= pools.entries.count; end++) {
            PD_PUSH(pools.ends, end);
        }
        return pools;
    }
    pd_sort(pools.entries.items, pools.entries.count, sizeof(pd_id), by_class_host_and_time, catalog->entries.items);
    pd_ids groups = find_ends(catalog, &pools.entries, true);
    if (groups.count > most) {
        PD_RELEASE(groups);
        groups = find_ends(catalog, &pools.entries, false);
    }
    divide_groups(&pools, &groups, most);
    PD_RELEASE(groups);
    return pools;
}

void pd_pools_release(struct pd_pools *pools) {
    PD_RELEASE(pools->entries);
    PD_RELEASE(pools->ends);
}
