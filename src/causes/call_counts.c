#include "causes/call_counts.h"

#include "query/edges.h"

enum { LONGEST_CLIMB = 64 };

static bool has_call_counts(const struct pd_node_groups *groups, pd_id frame) {
    return pd_frame_is_own(&groups->charged->sites, frame) &&
           !isnan(pd_row_figures(groups->charged->selection)[frame].sides[PD_HEAD].calls);
}

static double relative_growth_of_calls(const struct pd_figures *figures) {
    return figures->sides[PD_HEAD].calls / figures->sides[PD_BASE].calls - 1;
}

/* The edge into `row` that added the most calls, or lost the most if `direction` is negative. Callers in `passed` are
 * skipped. */
static const struct pd_row_edge *busiest_new_edge(const struct pd_row_edges *edges, pd_id row, double direction,
                                                  const pd_ids *passed) {
    const struct pd_row_edge *busiest = NULL;
    double most = 0;
    PD_EACH_EDGE(id, edges->callers, row) {
        const struct pd_row_edge *edge = &edges->all.items[*id];
        double added = direction * pd_figures_delta(&edge->figures).calls;
        PD_EACH (earlier, *passed) {
            added = *earlier == edge->caller ? 0 : added;
        }
        if (added > most) {
            most = added;
            busiest = edge;
        }
    }
    return busiest;
}

/* Whether the function's total changed by at least a quarter of the group's change. True if the total is unknown. */
static bool can_account_for(const struct pd_node_groups *groups, pd_id row, double change) {
    const struct pd_cost *sides = pd_row_figures(groups->charged->selection)[row].sides;
    return !((sides[PD_HEAD].total / groups->noises->speed->factor - sides[PD_BASE].total) / change < 0.25);
}

void pd_blame_who_calls_more(const struct pd_node_groups *groups, struct pd_group *group) {
    if (!has_call_counts(groups, group->blamed)) {
        return;
    }
    double growth = group->test.estimate / group->means[PD_BASE]; /* the relative change that the calls must explain */
    const struct pd_sites *sites = &groups->charged->sites;
    const struct pd_figures *figures = pd_row_figures(groups->charged->selection);
    pd_ids passed = {0};
    for (pd_id row = group->blamed; passed.count < LONGEST_CLIMB;) {
        bool passes_calls_on =
            !sites->roles[row].is_newcomer && relative_growth_of_calls(&figures[row]) / growth >= 0.5;
        if (pd_frame_is_own(sites, row) && !passes_calls_on) {
            break;
        }
        PD_PUSH(passed, row);
        const struct pd_row_edge *edge =
            busiest_new_edge(pd_row_edges(groups->charged->selection), row, copysign(1, growth), &passed);
        if (!edge) {
            break;
        }
        if (pd_frame_is_own(sites, edge->caller) && can_account_for(groups, edge->caller, group->test.estimate)) {
            group->blamed = edge->caller;
            group->called_more = row;
        }
        growth = relative_growth_of_calls(&edge->figures);
        row = edge->caller;
    }
    PD_RELEASE(passed);
}

bool pd_has_level_calls(const struct pd_node_groups *groups, const struct pd_set *set,
                        const struct pd_summary *summary) {
    if (!has_call_counts(groups, set->frame)) {
        return false;
    }
    const struct pd_row_edges *edges = pd_row_edges(groups->charged->selection);
    double growth = relative_growth_of_calls(&pd_row_figures(groups->charged->selection)[set->frame]);
    double explained = set->callee == PD_NONE ? growth * summary->means[PD_BASE] / summary->change : 0;
    double in_callees = 0;
    PD_EACH_EDGE(id, edges->callees, set->frame) {
        const struct pd_row_edge *edge = &edges->all.items[*id];
        const struct pd_cost *sides = edge->figures.sides;
        double added = pd_figures_delta(&edge->figures).calls / fmax(sides[PD_BASE].calls, sides[PD_HEAD].calls);
        bool is_in_set = set->callee == PD_NONE || edge->callee == set->callee ||
                         !groups->charged->sites.roles[edge->callee].is_kept;
        if (is_in_set && added != 0) {
            in_callees += added * fmax(edge->entry[PD_BASE], edge->entry[PD_HEAD]) / summary->change;
        }
    }
    return explained < 0.5 && in_callees < 0.25;
}
