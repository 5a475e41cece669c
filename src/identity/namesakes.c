#include "identity/namesakes.h"

#include <math.h>

#include "base/table.h"

enum { LARGEST_ALIGNMENT = 1 << 20 };

static int by_position(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_namesake *a = left;
    const struct pd_namesake *b = right;
    return a->position != b->position ? PD_ORDER(a->position, b->position) : PD_ORDER(a->identity, b->identity);
}

static void pair(pd_namesakes groups[2], int side, pd_id own, pd_id other) {
    groups[side].items[own].partner = other;
    groups[!side].items[other].partner = own;
}

static void unpair_all(pd_namesakes groups[2]) {
    for (int side = 0; side < 2; side++) {
        PD_EACH (namesake, groups[side]) {
            namesake->partner = PD_NONE;
        }
    }
}

static void pair_identical(pd_namesakes groups[2]) {
    struct pd_table by_identity = {0};
    for (pd_id i = 0; i < groups[0].count; i++) {
        pd_table_intern(&by_identity, pd_key_of_number(groups[0].items[i].identity, 0), i);
    }
    for (pd_id i = 0; i < groups[1].count; i++) {
        pd_id other = pd_table_find(&by_identity, pd_key_of_number(groups[1].items[i].identity, 0));
        if (other != PD_NONE && groups[0].items[other].partner == PD_NONE) {
            pair(groups, 1, i, other);
        }
    }
    pd_table_release(&by_identity);
}

/* Cost that would show as a change if the two were paired, less what would if they were not; nearness breaks ties. */
static double pairing_cost(const struct pd_namesake *a, const struct pd_namesake *b) {
    return -2 * fmin(a->weight, b->weight) + 1e-30 * fabs((double)a->position - (double)b->position);
}

/* Gives each unpaired member of the smaller group a partner, keeping both groups' order, at the least cost. */
static void align(pd_namesakes groups[2], const pd_ids unpaired[2]) {
    int small = unpaired[1].count < unpaired[0].count;
    const pd_ids *few = &unpaired[small];
    const pd_ids *many = &unpaired[!small];
    size_t width = many->count - few->count + 1; /* one more than the members that can be passed over */
    if (!few->count || few->count * width > LARGEST_ALIGNMENT) {
        return;
    }
    double *best = PD_NEW(double, (few->count + 1) * width);
    bool *passes = PD_NEW(bool, (few->count + 1) * width);
    for (size_t i = 1; i <= few->count; i++) {
        for (size_t passed = 0; passed < width; passed++) {
            size_t cell = i * width + passed;
            double cost = best[cell - width] + pairing_cost(&groups[small].items[few->items[i - 1]],
                                                            &groups[!small].items[many->items[i - 1 + passed]]);
            passes[cell] = passed && best[cell - 1] <= cost;
            best[cell] = passes[cell] ? best[cell - 1] : cost;
        }
    }
    for (size_t i = few->count, passed = width - 1; i;) {
        if (passes[i * width + passed]) {
            passed--;
        } else {
            i--;
            pair(groups, small, few->items[i], many->items[i + passed]);
        }
    }
    free(best);
    free(passes);
}

/* Returns the cost of all pairs. */
static double pair_rest_in_order(pd_namesakes groups[2]) {
    pd_ids unpaired[2] = {{0}, {0}};
    for (int side = 0; side < 2; side++) {
        for (pd_id i = 0; i < groups[side].count; i++) {
            if (groups[side].items[i].partner == PD_NONE) {
                PD_PUSH(unpaired[side], i);
            }
        }
    }
    align(groups, unpaired);
    PD_RELEASE(unpaired[0]);
    PD_RELEASE(unpaired[1]);
    double cost = 0;
    PD_EACH (namesake, groups[0]) {
        cost += namesake->partner == PD_NONE ? 0 : pairing_cost(namesake, &groups[1].items[namesake->partner]);
    }
    return cost;
}

static bool one_holds_the_other(const pd_namesakes groups[2]) {
    size_t pairs = 0;
    PD_EACH (namesake, groups[0]) {
        pairs += namesake->partner != PD_NONE;
    }
    return pairs == groups[0].count || pairs == groups[1].count;
}

void pd_namesakes_pair(pd_namesakes groups[2], enum pd_namesake_rule rule) {
    for (int side = 0; side < 2; side++) {
        pd_sort(groups[side].items, groups[side].count, sizeof(struct pd_namesake), by_position, NULL);
    }
    unpair_all(groups);
    pair_identical(groups);
    if (rule == PD_NAMESAKES_IDENTICAL_ONLY || one_holds_the_other(groups)) {
        return;
    }
    double identical_first = pair_rest_in_order(groups);
    if (rule == PD_NAMESAKES_BEST_FIT) {
        unpair_all(groups);
        if (pair_rest_in_order(groups) >= identical_first) {
            unpair_all(groups);
            pair_identical(groups);
            pair_rest_in_order(groups);
        }
    }
}
