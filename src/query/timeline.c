#include "query/timeline.h"

#include "query/lanes.h"

static bool is_shown(const struct pd_study *study, size_t metric) {
    const struct pd_study_metric *own = &study->metrics.items[metric];
    bool is_traced_time = own->kind == PD_KIND_TRACED && own->unit == PD_UNIT_NANOSECONDS && !own->is_calibrated;
    return metric == study->metrics.items[study->chosen].tested_on || (is_traced_time && !study->query.metric);
}

/* By stack of the side. The caller frees the array. */
static pd_id *find_paths(struct pd_timeline *timeline, const struct pd_side *side, pd_id root) {
    const struct pd_stack *stacks = side->sum->stacks.nodes.items;
    pd_id *paths = pd_ids_new(side->sum->stacks.nodes.count);
    paths[PD_ROOT] = root;
    for (pd_stack_id stack = 1; stack < side->sum->stacks.nodes.count; stack++) {
        paths[stack] = pd_path_below(timeline, paths[stacks[stack].parent],
                                     side->row_of[pd_profile_leaf_function(side->sum, stack)]);
    }
    return paths;
}

static int by_start(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_lane *a = left;
    const struct pd_lane *b = right;
    int order = PD_ORDER(a->first_ns, b->first_ns);
    order = order ? order : pd_text_compare(a->name, b->name);
    order = order ? order : pd_text_compare(a->id, b->id);
    return order ? order : PD_ORDER(a->metric, b->metric);
}

/* A thread's lanes stay together. */
static void order_lanes(struct pd_timeline_side *side) {
    struct pd_table threads = {0};
    pd_id *leaders = pd_ids_new(side->lanes.count);
    struct pd_lane *lanes = side->lanes.items;
    for (size_t i = 0; i < side->lanes.count; i++) {
        leaders[i] = pd_table_intern(&threads, pd_key_of_texts(lanes[i].name, lanes[i].id), i);
        lanes[i].first_ns = lanes[i].spans.items->start_ns;
        lanes[leaders[i]].first_ns = fmin(lanes[leaders[i]].first_ns, lanes[i].first_ns);
    }
    for (size_t i = 0; i < side->lanes.count; i++) {
        lanes[i].first_ns = lanes[leaders[i]].first_ns;
    }
    free(leaders);
    pd_table_release(&threads);
    pd_sort(lanes, side->lanes.count, sizeof *lanes, by_start, NULL);
}

struct pd_timeline pd_timeline_build(const struct pd_study *study) {
    struct pd_timeline timeline = {study};
    for (size_t side = 0; side < study->side_count; side++) {
        const struct pd_profile *run = study->sides[side].sum;
        timeline.sides[side] =
            (struct pd_timeline_side){run->cut_ns, pd_profile_duration_ns(run), run->covered.start_ns};
        timeline.sides[side].origin_ns -= llround(run->cut_ns);
    }
    for (size_t metric = 0; metric < study->metrics.count; metric++) {
        if (!is_shown(study, metric)) {
            continue;
        }
        pd_id root = (pd_id)timeline.paths.count;
        timeline.mixes_metrics = root > 0;
        PD_PUSH(timeline.paths, (struct pd_call_path){PD_NONE, PD_NONE});
        for (size_t side = 0; side < study->side_count; side++) {
            pd_id *paths = find_paths(&timeline, &study->sides[side], root);
            pd_add_lanes(&timeline, side, metric, paths);
            free(paths);
        }
    }
    for (size_t side = 0; side < study->side_count; side++) {
        order_lanes(&timeline.sides[side]);
    }
    return timeline;
}

void pd_timeline_release(struct pd_timeline *timeline) {
    for (size_t side = 0; side < 2; side++) {
        PD_EACH (lane, timeline->sides[side].lanes) {
            PD_RELEASE(lane->spans);
        }
        PD_RELEASE(timeline->sides[side].lanes);
    }
    PD_RELEASE(timeline->paths);
    pd_table_release(&timeline->path_index);
}

static int busiest_first(const void *left, const void *right, void *unused) {
    int order = PD_ORDER(((const struct pd_lane *)right)->busy_ns, ((const struct pd_lane *)left)->busy_ns);
    return order ? order : by_start(left, right, unused);
}

static void keep_outer_rows(const struct pd_timeline *timeline, struct pd_lane *lane, uint32_t rows) {
    size_t kept = 0;
    PD_EACH (span, lane->spans) {
        if (timeline->paths.items[span->path].depth < rows) {
            lane->spans.items[kept++] = *span;
        }
    }
    lane->spans.count = kept;
    lane->rows = rows;
}

static size_t count_readable_rows(const struct pd_timeline *timeline, const struct pd_lane *lane) {
    enum { LEAST_ROWS = 12, MOST_ROWS = 48, ROWS_BELOW = 3, LABELS_ACROSS = 40 };
    double least_ns = pd_timeline_length(timeline) / LABELS_ACROSS;
    size_t rows = LEAST_ROWS;
    PD_EACH (span, lane->spans) {
        size_t needed = pd_span_length(span) < least_ns ? 0 : timeline->paths.items[span->path].depth + 1 + ROWS_BELOW;
        rows = needed > rows ? needed : rows;
    }
    return rows < MOST_ROWS ? rows : MOST_ROWS;
}

void pd_timeline_trim(struct pd_timeline *timeline, size_t most_lanes, size_t most_rows) {
    for (struct pd_timeline_side *side = timeline->sides; side < timeline->sides + 2; side++) {
        pd_sort(side->lanes.items, side->lanes.count, sizeof(struct pd_lane), busiest_first, NULL);
        for (; side->lanes.count > most_lanes; side->lanes.count--, side->lanes_left_out++) {
            PD_RELEASE(PD_LAST(side->lanes).spans);
        }
        pd_sort(side->lanes.items, side->lanes.count, sizeof(struct pd_lane), by_start, NULL);
        PD_EACH (lane, side->lanes) {
            size_t rows = most_rows == PD_READABLE_ROWS ? count_readable_rows(timeline, lane) : most_rows;
            if (lane->rows > rows) {
                side->is_deeper = true;
                keep_outer_rows(timeline, lane, (uint32_t)rows);
            }
        }
    }
}
