#include "causes/edited.h"

#include "causes/path.h"
#include "query/edits.h"

enum { MOST_STEPS = 64 };

static const double LEAST_SHARE = 0.8;  /* the share of the change that must pass through one call */
static const double LEAST_GROWTH = 0.5; /* the call's relative growth must be at least this share of the group's */

/* The cost below one call. */
struct call {
    double base;
    double change;
    double change_in_group;
};

static struct call measure_call(const struct pd_node_groups *groups, pd_id group, pd_id caller, pd_id callee) {
    const struct pd_sites *sites = &groups->charged->sites;
    pd_id *callees = pd_adjacent_frames(sites, caller, false);
    struct call call = {0};
    PD_EACH (piece, groups->charged->pieces) {
        if (callees[piece->node] == callee ||
            (piece->newcomer == callee && pd_node_frame(sites, piece->node) == caller)) {
            call.base += piece->side == PD_BASE ? piece->cost : 0;
            call.change += pd_piece_change(groups, piece);
            call.change_in_group += groups->of_node[piece->node] == group ? pd_piece_change(groups, piece) : 0;
        }
    }
    free(callees);
    return call;
}

/* Whether the change looks as if `caller` simply made this call more or less often. */
static bool call_explains(const struct pd_node_groups *groups, pd_id id, pd_id caller, pd_id callee) {
    const struct pd_group *group = &groups->all.items[id];
    struct call call = measure_call(groups, id, caller, callee);
    return call.change_in_group / group->test.estimate >= LEAST_SHARE &&
           call.change / group->test.estimate * group->raw[PD_BASE] >= LEAST_GROWTH * call.base;
}

static bool has_call_counts(struct pd_selection selection, pd_id row) {
    return !isnan(pd_row_figures(selection)[row].sides[PD_HEAD].calls);
}

/* Whether an edit in `caller` can explain the change in `callee`. Call counts, if known, have already ruled out extra
 * calls. Each call may still ask for more work, but only if the line with the call was edited. */
static bool may_be_behind(struct pd_selection selection, pd_id caller, pd_id callee) {
    if (!has_call_counts(selection, callee)) {
        return true;
    }
    pd_source_lines lines = pd_edited_lines(selection, caller);
    bool names_callee = pd_line_naming(selection.study, &lines, callee) != NULL;
    PD_RELEASE(lines);
    return names_callee;
}

/* Library functions and functions that the compiler generated have no source, so the user cannot have edited them. */
static bool lacks_source(struct pd_selection selection, pd_id row) {
    pd_row_spans spans = pd_spans_of_row(selection, row);
    bool lacks = !spans.count && selection.study->sources->sides[PD_HEAD].has_any;
    PD_RELEASE(spans);
    return lacks;
}

static void blame_caller(struct pd_node_groups *groups, pd_id id) {
    struct pd_selection selection = groups->charged->selection;
    pd_ids path = pd_path_to_blamed(groups, id);
    for (size_t at = path.count; at-- > 1 && call_explains(groups, id, path.items[at - 1], path.items[at]);) {
        enum pd_edit edit = pd_row_edit(selection, path.items[at - 1]);
        if (edit == PD_EDITED && may_be_behind(selection, path.items[at - 1], path.items[at])) {
            groups->all.items[id].blamed = path.items[at - 1];
            groups->all.items[id].called_more = path.items[at];
        }
        if (edit != PD_UNEDITED && !lacks_source(selection, path.items[at - 1])) {
            break;
        }
    }
    PD_RELEASE(path);
}

/* The one callee below which nearly all of the change lies, or PD_NONE. */
static pd_id leading_callee(const struct pd_node_groups *groups, pd_id id, pd_id caller) {
    const struct pd_sites *sites = &groups->charged->sites;
    pd_id *callees = pd_adjacent_frames(sites, caller, false);
    struct pd_tally shares = pd_tally_new(pd_frame_count(sites));
    PD_EACH (piece, groups->charged->pieces) {
        if (groups->of_node[piece->node] == id && pd_frame_is_own(sites, callees[piece->node])) {
            pd_tally_add(&shares, callees[piece->node],
                         pd_piece_change(groups, piece) / groups->all.items[id].test.estimate);
        }
    }
    pd_id leader = PD_NONE;
    PD_EACH (callee, shares.touched) {
        leader = shares.sums[*callee] >= LEAST_SHARE ? *callee : leader;
    }
    pd_tally_release(&shares);
    free(callees);
    return leader;
}

static bool blame_callee(struct pd_node_groups *groups, pd_id id) {
    struct pd_selection selection = groups->charged->selection;
    struct pd_group *group = &groups->all.items[id];
    if (group->called_more != PD_NONE && has_call_counts(selection, group->called_more)) {
        return false;
    }
    pd_id row = group->blamed;
    for (int step = 0; step < MOST_STEPS && (row = leading_callee(groups, id, row)) != PD_NONE; step++) {
        if (pd_row_edit(selection, row) == PD_EDITED) {
            group->blamed = row;
            group->called_more = PD_NONE;
            return true;
        }
    }
    return false;
}

void pd_blame_edited(struct pd_node_groups *groups, pd_id group) {
    struct pd_selection selection = groups->charged->selection;
    pd_id blamed = groups->all.items[group].blamed;
    if (selection.study->sources && selection.study->query.grouping == PD_BY_FUNCTION &&
        pd_frame_is_own(&groups->charged->sites, blamed) &&
        (pd_row_edit(selection, blamed) == PD_UNEDITED || lacks_source(selection, blamed)) &&
        !blame_callee(groups, group)) {
        blame_caller(groups, group);
    }
}
