#include "compare/spans.h"

#include "compare/flames.h"
#include "query/run_costs.h"

/* One run on a side gives no verdicts. These limits only keep small noise from getting a colour. */
static const double LEAST_RELATIVE_CHANGE = 0.03;
static const double LEAST_COUNTING_ERRORS = 2.5;

static void add_up_side(struct pd_span_changes *changes, size_t side) {
    const struct pd_timeline *timeline = changes->timeline;
    const struct pd_lane **last_lanes = PD_NEW(const struct pd_lane *, timeline->paths.count);
    PD_EACH (lane, timeline->sides[side].lanes) {
        PD_EACH (span, lane->spans) {
            struct pd_path_times *path = &changes->paths[span->path];
            path->totals[side] += pd_span_length(span);
            path->counts[side]++;
            path->lanes[side] += last_lanes[span->path] != lane;
            path->sample_ns = fmax(path->sample_ns, lane->sample_ns);
            last_lanes[span->path] = lane;
        }
    }
    free((void *)last_lanes);
}

/* Whether the two sides' spans pair one to one. Several sampled spans do not, since sampling splits and joins calls by
 * chance. */
static bool pairs_in_order(const struct pd_path_times *path) {
    return path->counts[PD_BASE] == path->counts[PD_HEAD] && path->lanes[PD_BASE] == 1 && path->lanes[PD_HEAD] == 1 &&
           (path->sample_ns == 0 || path->counts[PD_BASE] == 1);
}

struct pd_span_changes pd_compare_spans(const struct pd_timeline *timeline) {
    struct pd_span_changes changes = {timeline, PD_NEW(struct pd_path_times, timeline->paths.count)};
    add_up_side(&changes, PD_BASE);
    add_up_side(&changes, PD_HEAD);
    size_t paired = 0;
    for (struct pd_path_times *path = changes.paths; path < changes.paths + timeline->paths.count; path++) {
        path->first = paired;
        paired += pairs_in_order(path) ? path->counts[PD_BASE] : 0;
    }
    for (size_t side = 0; side < 2; side++) {
        size_t *seen = PD_NEW(size_t, timeline->paths.count);
        PD_EXTEND(changes.lengths[side], paired);
        PD_EACH (lane, timeline->sides[side].lanes) {
            PD_EACH (span, lane->spans) {
                if (pairs_in_order(&changes.paths[span->path])) {
                    changes.lengths[side].items[changes.paths[span->path].first + seen[span->path]++] =
                        pd_span_length(span);
                }
            }
        }
        free(seen);
    }
    return changes;
}

void pd_span_changes_release(struct pd_span_changes *changes) {
    free(changes->paths);
    PD_RELEASE(changes->lengths[PD_BASE]);
    PD_RELEASE(changes->lengths[PD_HEAD]);
}

static int shade_of(const double costs[2], double sample_cost, double run_size) {
    double change = costs[PD_HEAD] - costs[PD_BASE];
    double noise = LEAST_COUNTING_ERRORS * sqrt(sample_cost * fabs(costs[PD_BASE] + costs[PD_HEAD]));
    return fabs(change) > fmax(noise, LEAST_RELATIVE_CHANGE * costs[PD_BASE]) ? pd_shade_of_change(change, run_size)
                                                                              : 0;
}

struct pd_span_change pd_change_of_span(const struct pd_span_changes *changes, pd_id path, size_t place) {
    const struct pd_path_times *times = &changes->paths[path];
    struct pd_span_change change = {{times->totals[PD_BASE], times->totals[PD_HEAD]},
                                    times->counts[PD_BASE] > 1 || times->counts[PD_HEAD] > 1};
    /* Among many calls some are slow by chance. So a call gets its own colour only if it is large compared with the
     * run. */
    if (pairs_in_order(times)) {
        struct pd_span_change own = {{changes->lengths[PD_BASE].items[times->first + place],
                                      changes->lengths[PD_HEAD].items[times->first + place]}};
        double longer = fmax(own.lengths[PD_BASE], own.lengths[PD_HEAD]);
        change = longer >= PD_SHADE_SHARES[2] * pd_timeline_length(changes->timeline) ? own : change;
    }
    change.shade = shade_of(change.lengths, times->sample_ns, pd_timeline_length(changes->timeline));
    return change;
}

static int largest_rise_first(const void *left, const void *right, void *study) {
    const struct pd_row_change *a = left;
    const struct pd_row_change *b = right;
    int order = PD_ORDER(b->change, a->change);
    return order ? order : pd_row_compare(study, a->row, b->row);
}

pd_row_changes pd_changes_of_self_cost(const struct pd_study *study) {
    struct pd_selection selection = pd_study_chosen(study);
    const struct pd_figures *figures = pd_row_figures(selection);
    double sample_cost = pd_run_costs(study, study->chosen)->matrices[PD_SELF]->sample_cost;
    double run_size = fmax(pd_overall_figure(selection, PD_BASE), pd_overall_figure(selection, PD_HEAD));
    pd_row_changes found = {0};
    for (pd_id row = 0; row < study->rows.count; row++) {
        const double selves[] = {figures[row].sides[PD_BASE].self, figures[row].sides[PD_HEAD].self};
        if (abs(shade_of(selves, sample_cost, run_size)) > 1) {
            PD_PUSH(found, (struct pd_row_change){row, selves[PD_HEAD] - selves[PD_BASE]});
        }
    }
    pd_sort(found.items, found.count, sizeof *found.items, largest_rise_first, study);
    return found;
}
