#include "causes/causes.h"

#include "causes/blame.h"
#include "causes/call_overhead.h"
#include "causes/collector.h"
#include "causes/path.h"
#include "causes/search.h"
#include "causes/spill.h"
#include "causes/trades.h"
#include "query/edges.h"

const char *pd_cause_kind_name(const struct pd_cause *cause) {
    static const char *const NAMES[] = {[PD_CAUSE_OWN_CODE] = "own-code",
                                        [PD_CAUSE_CALLEES] = "callees",
                                        [PD_CAUSE_CALL_COUNT] = "more-calls",
                                        [PD_CAUSE_LIBRARY] = "library",
                                        [PD_CAUSE_NEW_CODE] = "new-code",
                                        [PD_CAUSE_REMOVED_CODE] = "removed-code",
                                        [PD_CAUSE_COLLECTOR] = "garbage-collection",
                                        [PD_CAUSE_UNKNOWN_CALLER] = "unknown-caller"};
    return cause->kind == PD_CAUSE_CALL_COUNT && cause->test.estimate < 0 ? "fewer-calls" : NAMES[cause->kind];
}

size_t pd_count_leading_parts(const struct pd_cause *cause, const pd_parts *parts) {
    size_t count = parts->count > 0;
    while (count < parts->count && parts->items[count].change / cause->test.estimate >= 0.05) {
        count++;
    }
    return count;
}

static void count_calls(const struct pd_node_groups *groups, struct pd_cause *cause) {
    cause->calls[PD_BASE] = cause->calls[PD_HEAD] = PD_UNKNOWN;
    if (isnan(pd_row_figures(groups->charged->selection)[cause->row].sides[PD_HEAD].calls)) {
        return;
    }
    const struct pd_row_edges *edges = pd_row_edges(groups->charged->selection);
    pd_id callee = pd_leading_callee(cause);
    PD_EACH_EDGE(id, edges->callees, cause->row) {
        for (int side = 0; side < 2 && edges->all.items[*id].callee == callee; side++) {
            cause->calls[side] = edges->all.items[*id].figures.sides[side].calls;
        }
    }
}

static enum pd_cause_kind kind_of(const struct pd_node_groups *groups, pd_id group, const struct pd_cause *cause) {
    const struct pd_study *study = groups->charged->selection.study;
    double change = cause->test.estimate - cause->collector;
    if (!pd_frame_is_own(&groups->charged->sites, cause->row)) {
        return pd_group_is_collector(groups, group) ? PD_CAUSE_COLLECTOR : PD_CAUSE_UNKNOWN_CALLER;
    }
    if (pd_row_is_one_sided(study, cause->row)) {
        return study->rows.items[cause->row].functions[PD_BASE] == PD_NONE ? PD_CAUSE_NEW_CODE : PD_CAUSE_REMOVED_CODE;
    }
    if (pd_change_in_row(&cause->rows, cause->row) / change >= 0.5) {
        return PD_CAUSE_OWN_CODE;
    }
    if (cause->callee != PD_NONE && (cause->calls[PD_HEAD] - cause->calls[PD_BASE]) * change > 0) {
        return PD_CAUSE_CALL_COUNT;
    }
    bool is_direct = pd_group_set(groups, group)->kind == PD_SET_SELF && cause->callee == PD_NONE;
    double in_libraries = pd_sum_parts(&cause->places);
    return is_direct && in_libraries / change >= 0.5 ? PD_CAUSE_LIBRARY : PD_CAUSE_CALLEES;
}

static struct pd_cause describe(const struct pd_node_groups *groups, pd_id id, double collector_change) {
    const struct pd_group *group = &groups->all.items[id];
    struct pd_cause cause = {group->blamed,
                             .test = group->test,
                             .raw = {group->raw[PD_BASE], group->raw[PD_HEAD]},
                             .path = pd_path_to_blamed(groups, id),
                             .rows = pd_split_group(groups, id, PD_BY_LEAF),
                             .places = pd_split_group(groups, id, PD_BY_LIBRARY),
                             .callee = group->called_more,
                             .collector = collector_change,
                             .allocator = PD_NONE};
    count_calls(groups, &cause);
    cause.kind = kind_of(groups, id, &cause);
    if (cause.kind == PD_CAUSE_NEW_CODE) {
        pd_parts newcomers = pd_split_group(groups, id, PD_BY_NEWCOMER);
        cause.beside = fmax(0, pd_sum_parts(&cause.rows) - cause.collector - pd_change_in_row(&newcomers, cause.row));
        PD_RELEASE(newcomers);
    }
    if (cause.kind != PD_CAUSE_LIBRARY) {
        PD_RELEASE(cause.places);
        cause.places = pd_split_group(groups, id, PD_BY_RUNNING_LEAF);
    }
    if (cause.kind == PD_CAUSE_COLLECTOR && cause.test.estimate > 0) {
        cause.allocator = pd_likely_allocator(groups, cause.test.estimate);
    }
    cause.source = pd_find_cause_source(groups->charged->selection, &cause, groups->noises->speed->factor);
    return cause;
}

static int by_importance(const void *left, const void *right, void *study) {
    const struct pd_cause *a = left;
    const struct pd_cause *b = right;
    int order = PD_ORDER(b->test.verdict, a->test.verdict);
    order = order ? order : PD_ORDER(fabsf((float)b->test.estimate), fabsf((float)a->test.estimate));
    return order ? order : pd_row_compare(study, a->row, b->row);
}

struct pd_causes pd_find_causes(struct pd_cause_plan plan) {
    double least_cost = plan.noise->parameters->least_share * plan.noise->base_total;
    struct pd_charged charged = pd_charge(plan.selection, plan.own, least_cost);
    struct pd_sets sets = pd_find_sets(&charged, least_cost / 2);
    struct pd_node_groups groups = pd_node_groups_new(&sets, plan.noise, plan.has_changed);
    double largest_hidden = pd_search(&groups, plan.speed);
    pd_merge_spill(&groups);
    pd_blame_groups(&groups);
    double collector_change = 0;
    pd_id collecting = pd_charge_collector(&groups, &collector_change);
    double call_overhead = pd_excuse_call_overhead(&groups);
    pd_settle_trades(&groups);
    struct pd_causes causes = {.is_own = PD_NEW(bool, charged.sites.row_count),
                               .has_no_own_code = charged.sites.has_no_own_code,
                               .largest_hidden = largest_hidden,
                               .call_overhead = call_overhead};
    for (pd_id id = 0; id < groups.all.count; id++) {
        pd_id row = groups.all.items[id].blamed;
        if (pd_group_has_changed(&groups, id) && row != PD_NONE && !plan.selection.study->rows.items[row].is_unpaired) {
            PD_PUSH(causes.all, describe(&groups, id, id == collecting ? collector_change : 0));
        }
    }
    pd_sort(causes.all.items, causes.all.count, sizeof *causes.all.items, by_importance, plan.selection.study);
    for (pd_id row = 0; row < charged.sites.row_count; row++) {
        causes.is_own[row] = pd_frame_is_own(&charged.sites, row);
    }
    pd_node_groups_release(&groups);
    pd_sets_release(&sets);
    pd_charged_release(&charged);
    return causes;
}

void pd_cause_release(struct pd_cause *cause) {
    PD_RELEASE(cause->path);
    PD_RELEASE(cause->rows);
    PD_RELEASE(cause->places);
    PD_RELEASE(cause->source.quote);
}

void pd_causes_release(struct pd_causes *causes) {
    PD_EACH (cause, causes->all) {
        pd_cause_release(cause);
    }
    PD_RELEASE(causes->all);
    free(causes->is_own);
}
