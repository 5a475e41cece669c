#include "causes/parts.h"

struct part_order {
    const struct pd_study *study;
    double direction;
};

static pd_id row_of_piece(const struct pd_sites *sites, const struct pd_piece *piece, enum pd_parting parting) {
    pd_id frame = pd_node_frame(sites, piece->node);
    bool is_collector = frame == pd_stand_in_frame(sites, PD_IN_COLLECTOR);
    switch (parting) {
    case PD_BY_LEAF:
        return piece->leaf;
    case PD_BY_RUNNING_LEAF:
        return is_collector ? PD_NONE : piece->leaf;
    case PD_BY_LIBRARY:
        return is_collector ? PD_NONE : piece->library;
    case PD_BY_COLLECTOR:
        return is_collector ? piece->library : PD_NONE;
    case PD_BY_NEWCOMER:
        return piece->newcomer;
    case PD_BY_ALLOCATING:
        break;
    }
    return piece->allocates && pd_frame_is_own(sites, frame) ? frame : PD_NONE;
}

static int largest_first(const void *left, const void *right, void *context) {
    const struct part_order *sorting = context;
    const struct pd_part *a = left;
    const struct pd_part *b = right;
    int order = PD_ORDER((float)(b->change * sorting->direction), (float)(a->change * sorting->direction));
    return order ? order : pd_row_compare(sorting->study, a->row, b->row);
}

pd_parts pd_split_group(const struct pd_node_groups *groups, pd_id group, enum pd_parting parting) {
    const struct pd_charged *charged = groups->charged;
    struct pd_tally changes = pd_tally_new(charged->sites.row_count);
    PD_EACH (piece, charged->pieces) {
        bool is_member = group == PD_NONE || groups->of_node[piece->node] == group;
        pd_id row = is_member ? row_of_piece(&charged->sites, piece, parting) : PD_NONE;
        if (row != PD_NONE) {
            pd_tally_add(&changes, row, pd_piece_change(groups, piece));
        }
    }
    pd_parts parts = {0};
    PD_EACH (row, changes.touched) {
        PD_PUSH(parts, (struct pd_part){*row, changes.sums[*row]});
    }
    double direction = group == PD_NONE ? 1 : copysign(1, groups->all.items[group].test.estimate);
    pd_sort(parts.items, parts.count, sizeof *parts.items, largest_first,
            &(struct part_order){charged->selection.study, direction});
    pd_tally_release(&changes);
    return parts;
}

double pd_sum_parts(const pd_parts *parts) {
    double sum = 0;
    PD_EACH (part, *parts) {
        sum += part->change;
    }
    return sum;
}

double pd_change_in_row(const pd_parts *parts, pd_id row) {
    PD_EACH (part, *parts) {
        if (part->row == row) {
            return part->change;
        }
    }
    return 0;
}
