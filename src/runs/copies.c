#include "runs/copies.h"

#include <sys/stat.h>

/* This many measured costs do not all agree by chance. Round numbers of samples do not count, since they may have been
 * rounded or weighted. */
enum { LEAST_TELLING_COSTS = 5, ROUND_SAMPLES = 10 };

static struct pd_key extend(struct pd_key key, const void *bytes, size_t size) {
    struct pd_key more = pd_key_of_bytes(size ? bytes : "", size);
    const uint64_t both[] = {key.low, more.low, (uint64_t)key.high << 32 | more.high};
    return pd_key_of_bytes(both, sizeof both);
}

#define EXTEND_BY_ARRAY(key, array) extend(key, (array).items, (array).count * sizeof *(array).items)

static bool can_repeat_exactly(const struct pd_profile *run) {
    const struct pd_metric *metric = &run->metrics.items[pd_profile_default_metric(run)];
    size_t costs = 0;
    PD_EACH (cost, metric->sample_costs) {
        costs += metric->kind == PD_KIND_SAMPLED ? fmod(*cost, ROUND_SAMPLES * metric->sample_cost) != 0 : *cost != 0;
    }
    return metric->unit == PD_UNIT_BYTES || costs < LEAST_TELLING_COSTS;
}

/* Ids are in order of first appearance, so equal content gives equal tables. */
struct pd_fingerprint pd_run_fingerprint(const struct pd_profile *run, size_t index, bool is_exact) {
    struct pd_key key = extend(pd_strings_digest(&run->strings), &run->length_ns, sizeof run->length_ns);
    key = extend(key, &run->duration_ns, sizeof run->duration_ns);
    key = EXTEND_BY_ARRAY(key, run->functions);
    key = EXTEND_BY_ARRAY(key, run->frames);
    key = EXTEND_BY_ARRAY(key, run->stacks.nodes);
    key = EXTEND_BY_ARRAY(key, run->samples);
    for (size_t id = 0; id < run->metrics.count; id++) {
        const struct pd_metric *metric = &run->metrics.items[id];
        key = EXTEND_BY_ARRAY(key, metric->sample_costs);
        key = EXTEND_BY_ARRAY(key, metric->vertex_totals);
        key = EXTEND_BY_ARRAY(key, metric->edge_costs);
    }
    return (struct pd_fingerprint){extend(key, &index, sizeof index), is_exact || can_repeat_exactly(run)};
}

static struct pd_text without_packing(struct pd_text path) {
    static const char *const SUFFIXES[] = {".gz", ".zst", ".xz", ".bz2"};
    for (size_t i = 0; i < PD_COUNT_OF(SUFFIXES); i++) {
        pd_text_drop_suffix(&path, SUFFIXES[i]);
    }
    return path;
}

static const char *remember(struct pd_seen_runs *seen, struct pd_key key, const char *path) {
    pd_id first = pd_table_intern(&seen->index, key, seen->paths.count);
    if (first < seen->paths.count) {
        return seen->paths.items[first];
    }
    PD_PUSH(seen->paths, path);
    return NULL;
}

const char *pd_find_original(struct pd_seen_runs *seen, struct pd_fingerprint fingerprint, const char *path) {
    if (!fingerprint.may_repeat) {
        return remember(seen, fingerprint.content, path);
    }
    struct pd_text stem = without_packing(pd_text_of(path));
    const char *original = remember(seen, extend(fingerprint.content, stem.data, stem.size), path);
    struct stat status;
    if (!original && stat(path, &status) == 0) {
        const uint64_t file[] = {status.st_dev, status.st_ino};
        original = remember(seen, extend(fingerprint.content, file, sizeof file), path);
    }
    return original;
}

void pd_seen_runs_release(struct pd_seen_runs *seen) {
    pd_table_release(&seen->index);
    PD_RELEASE(seen->paths);
}
