#include "identity/classes.h"

#include <math.h>

/* Keeps pd_classes_join_in_order linear. */
enum { MOST_OPEN_CLASSES = 256 };

struct pd_classes pd_classes_new(size_t count, size_t run_count) {
    size_t words = (run_count + 63) / 64;
    return (struct pd_classes){count, words, PD_NEW(uint64_t, count * words), pd_ids_new(count)};
}

void pd_classes_release(struct pd_classes *classes) {
    free(classes->runs);
    free(classes->parents);
}

void pd_classes_add_runs(struct pd_classes *classes, pd_id item, const uint64_t *runs) {
    for (size_t word = 0; word < classes->words; word++) {
        pd_classes_runs(classes, item)[word] |= runs[word];
    }
}

uint32_t pd_classes_count_runs(const struct pd_classes *classes, pd_id item) {
    uint32_t count = 0;
    for (size_t word = 0; word < classes->words; word++) {
        count += (uint32_t)__builtin_popcountll(pd_classes_runs(classes, item)[word]);
    }
    return count;
}

/* A class has at most one item for each run, so the chain of parents is short. */
pd_id pd_classes_leader(const struct pd_classes *classes, pd_id item) {
    while (classes->parents[item] != PD_NONE) {
        item = classes->parents[item];
    }
    return item;
}

static bool overlap(const uint64_t *a, const uint64_t *b, size_t words) {
    uint64_t shared = 0;
    for (size_t word = 0; word < words; word++) {
        shared |= a[word] & b[word];
    }
    return shared != 0;
}

/* Joins the classes of two leaders, and returns the new leader. */
static pd_id join(struct pd_classes *classes, pd_id a, pd_id b) {
    pd_id leader = classes->compare(classes->context, a, b) < 0 ? a : b;
    pd_id follower = leader == a ? b : a;
    classes->parents[follower] = leader;
    pd_classes_add_runs(classes, leader, pd_classes_runs(classes, follower));
    return leader;
}

void pd_classes_join_all(struct pd_classes *classes, const pd_ids *items) {
    struct pd_classes all = pd_classes_new(1, 64 * classes->words);
    struct pd_table seen = {0};
    pd_ids leaders = {0};
    bool are_apart = true;
    for (size_t i = 0; i < items->count && are_apart; i++) {
        pd_id leader = pd_classes_leader(classes, items->items[i]);
        if (pd_table_intern(&seen, pd_key_of_number(leader, 0), i) == i) {
            are_apart = !overlap(all.runs, pd_classes_runs(classes, leader), classes->words);
            pd_classes_add_runs(&all, 0, pd_classes_runs(classes, leader));
            PD_PUSH(leaders, leader);
        }
    }
    for (size_t i = 1; are_apart && i < leaders.count; i++) {
        leaders.items[i] = join(classes, leaders.items[i - 1], leaders.items[i]);
    }
    PD_RELEASE(leaders);
    pd_table_release(&seen);
    pd_classes_release(&all);
}

void pd_classes_join_in_order(struct pd_classes *classes, const pd_ids *items, pd_class_fit *fit, const void *context) {
    struct {
        pd_id founder;
        pd_id leader;
    } open[MOST_OPEN_CLASSES];
    size_t open_count = 0;
    PD_EACH (item, *items) {
        pd_id own = pd_classes_leader(classes, *item);
        size_t best = open_count;
        double best_fit = 0;
        for (size_t at = 0; at < open_count && (fit || best == open_count); at++) {
            if (!overlap(pd_classes_runs(classes, open[at].leader), pd_classes_runs(classes, own), classes->words)) {
                double own_fit = fit ? fit(context, open[at].founder, *item) : 1;
                best = own_fit > best_fit ? at : best;
                best_fit = fmax(best_fit, own_fit);
            }
        }
        if (best < open_count) {
            open[best].leader = join(classes, open[best].leader, own);
        } else if (open_count < MOST_OPEN_CLASSES) {
            open[open_count].founder = *item;
            open[open_count++].leader = own;
        }
    }
}
