/* Inlining makes a call vanish, and the callee's self cost turn up in its caller. Splitting a function out is the same
 * with the sides swapped. `side` is the one that has the call. */
#include "compare/moves.h"

struct search {
    struct pd_comparison *comparison;
    int side;
    pd_id *seen_in; /* by row: the last group that took it */
    pd_id group_number;
    pd_ids group;
};

enum reach { CALLERS = 1, CALLEES = 2 };

/* Positive for a row that holds more self cost on the side that has the call. */
static double surplus(const struct search *search, pd_id row) {
    double estimate = search->comparison->changes[row].findings[PD_SELF].estimate;
    return search->side == PD_BASE ? -estimate : estimate;
}

static bool is_on_other_side(const struct search *search, pd_id row) {
    return search->comparison->study->rows.items[row].functions[!search->side] != PD_NONE;
}

static bool is_free(const struct search *search, pd_id row) {
    return search->comparison->changes[row].move == PD_NONE && search->seen_in[row] != search->group_number;
}

/* A call that only this side has, and not merely because the other never sampled it. */
static bool is_telling(const struct search *search, const struct pd_link *link) {
    const struct pd_comparison *comparison = search->comparison;
    const struct pd_noise *noise = &comparison->noise;
    double least = noise->is_exact ? 0
                                   : fmax(PD_LEAST_SHARE / 2 * noise->base_total,
                                          10 * noise->sample_cost / (double)noise->speed.runs[search->side]);
    /* The call of a renamed caller also seems to vanish. */
    return link->caller != link->callee && !link->is_present[!search->side] &&
           comparison->changes[link->caller].move == PD_NONE &&
           !(fabs(link->entry[search->side]) < least * comparison->unit_per_count);
}

/* A callee must have lost cost. A caller must have gained some, or have vanished into its own caller. */
static bool can_take_part(const struct search *search, const struct pd_link *link) {
    bool callee_gave = surplus(search, link->callee) > 0 || !is_on_other_side(search, link->callee);
    return callee_gave && (surplus(search, link->caller) < 0 || !is_on_other_side(search, link->caller));
}

static void take(struct search *search, pd_id row) {
    search->seen_in[row] = search->group_number;
    PD_PUSH(search->group, row);
}

static void gather(struct search *search, pd_id start, enum reach reach) {
    const struct pd_links *links = &search->comparison->links;
    search->group_number++;
    search->group.count = 0;
    take(search, start);
    for (size_t i = 0; i < search->group.count; i++) {
        for (enum reach way = CALLERS; way <= CALLEES; way++) {
            PD_EACH_LINK (id, way == CALLERS ? links->callers : links->callees, search->group.items[i]) {
                const struct pd_link *link = &links->all.items[*id];
                pd_id other = way == CALLERS ? link->caller : link->callee;
                if ((reach & way) && is_free(search, other) && is_telling(search, link) &&
                    can_take_part(search, link)) {
                    take(search, other);
                }
            }
        }
    }
}

/* The cost that went through the row's vanished calls within the group. */
static double carried_by(const struct search *search, pd_id row) {
    const struct pd_links *links = &search->comparison->links;
    double carried = 0;
    PD_EACH_LINK (id, links->callees, row) {
        const struct pd_link *link = &links->all.items[*id];
        if (search->seen_in[link->callee] == search->group_number && is_telling(search, link)) {
            carried += fabs(link->entry[search->side]);
        }
    }
    return carried;
}

/* The callers cannot have taken in more than went through the calls. */
static bool calls_carry_the_cost(const struct search *search) {
    bool any_taker = false;
    PD_EACH (row, search->group) {
        const struct pd_finding *self = &search->comparison->changes[*row].findings[PD_SELF];
        if (-surplus(search, *row) > 1.25 * carried_by(search, *row) + self->margin) {
            return false;
        }
        any_taker |= surplus(search, *row) < 0;
    }
    return any_taker;
}

static bool seems_slower(const struct search *search, pd_id row) {
    const struct pd_finding *self = &search->comparison->changes[row].findings[PD_SELF];
    return self->verdict != PD_NO_EVIDENCE && self->estimate > 0;
}

/* Inlining is done for the sake of a saving, which may be of any size. */
static bool has_paid_off(const struct search *search) {
    bool any_slower = false;
    double sum = 0;
    PD_EACH (row, search->group) {
        any_slower |= seems_slower(search, *row);
        sum += search->comparison->changes[*row].findings[PD_SELF].estimate;
    }
    return search->side == PD_BASE && any_slower && sum <= 0;
}

/* Where the sum rose, the callers regressed, but by no more than that. */
static void credit_callers(struct search *search) {
    double given = 0;
    double taken = 0;
    pd_id largest = search->group.items[0];
    PD_EACH (row, search->group) {
        given += fmax(0, surplus(search, *row));
        taken += fmax(0, -surplus(search, *row));
        largest = surplus(search, *row) > surplus(search, largest) ? *row : largest;
    }
    PD_EACH (row, search->group) {
        struct pd_row_change *change = &search->comparison->changes[*row];
        if (search->side == PD_BASE && given > 0 && given < taken && seems_slower(search, *row) &&
            change->giver == PD_NONE) {
            change->giver = largest;
            change->taken_over = fmin(carried_by(search, *row), -surplus(search, *row) * given / taken);
        }
    }
}

static void try_group(struct search *search, pd_id start, enum reach reach) {
    struct pd_comparison *comparison = search->comparison;
    gather(search, start, reach);
    if (!calls_carry_the_cost(search) ||
        (!has_paid_off(search) && !pd_sum_is_level(comparison, PD_SELF, search->group.items, search->group.count))) {
        credit_callers(search);
        return;
    }
    struct pd_move move = {0};
    PD_EACH (row, search->group) {
        bool is_callee = surplus(search, *row) >= 0;
        pd_ids *list = is_callee == (search->side == PD_BASE) ? &move.from : &move.to;
        PD_PUSH(*list, *row);
        comparison->changes[*row].replaces = PD_NONE;
        if (is_callee && comparison->changes[*row].findings[PD_TOTAL].verdict != PD_NO_EVIDENCE) {
            comparison->changes[*row].findings[PD_TOTAL].verdict = PD_MOVED;
        }
    }
    pd_record_move(comparison, move);
}

static void search_side(struct pd_comparison *comparison, int side) {
    size_t count = comparison->study->rows.count;
    struct search search = {.comparison = comparison, .side = side, .seen_in = PD_NEW(pd_id, count)};
    /* All that hangs together first; failing that, what one caller took in, or what one callee gave away. */
    static const enum reach REACHES[] = {CALLERS | CALLEES, CALLEES, CALLERS};
    for (size_t i = 0; i < PD_COUNT_OF(REACHES); i++) {
        pd_id first_group = search.group_number + 1;
        for (pd_id row = 0; row < count; row++) {
            const struct pd_row_change *change = &comparison->changes[row];
            bool can_start = REACHES[i] == CALLEES ? surplus(&search, row) < 0 : surplus(&search, row) > 0;
            if (can_start && change->move == PD_NONE && change->findings[PD_SELF].is_tested &&
                (i > 0 || search.seen_in[row] < first_group)) {
                try_group(&search, row, REACHES[i]);
            }
        }
    }
    free(search.seen_in);
    PD_RELEASE(search.group);
}

void pd_find_inlining(struct pd_comparison *comparison) {
    search_side(comparison, PD_BASE);
    search_side(comparison, PD_HEAD);
}
