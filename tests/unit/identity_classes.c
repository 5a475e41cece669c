#include "unit.h"

#include "identity/classes.h"

#define IDS(...) (&(pd_ids){(pd_id[]){__VA_ARGS__}, PD_COUNT_OF(((pd_id[]){__VA_ARGS__}))})

static int highest_first(const void *context, pd_id first, pd_id second) {
    (void)context;
    return PD_ORDER(second, first);
}

/* Each item is in one of 130 runs, which take three words. */
static struct pd_classes new_classes(const pd_ids *runs) {
    struct pd_classes classes = pd_classes_new(runs->count, 130);
    classes.compare = highest_first;
    for (pd_id item = 0; item < runs->count; item++) {
        uint64_t bits[3] = {0};
        bits[runs->items[item] / 64] = (uint64_t)1 << runs->items[item] % 64;
        pd_classes_add_runs(&classes, item, bits);
    }
    return classes;
}

static void assert_leaders(const struct pd_classes *classes, const pd_ids *leaders) {
    for (pd_id item = 0; item < leaders->count; item++) {
        assert_int_equal(pd_classes_leader(classes, item), leaders->items[item]);
    }
}

TEST(items_of_different_runs_join_under_the_preferred_one) {
    struct pd_classes classes = new_classes(IDS(0, 64, 129, 5));
    pd_classes_join_all(&classes, IDS(0, 2, 1));
    assert_leaders(&classes, IDS(2, 2, 2, 3));
    assert_int_equal(pd_classes_count_runs(&classes, 2), 3);
    pd_classes_join_all(&classes, IDS(0, 1, 3, 0));
    assert_leaders(&classes, IDS(3, 3, 3, 3));
    assert_int_equal(pd_classes_count_runs(&classes, 3), 4);
    pd_classes_release(&classes);
}

TEST(none_join_if_any_two_share_a_run) {
    struct pd_classes classes = new_classes(IDS(129, 1, 129, 2));
    pd_classes_join_all(&classes, IDS(0, 1, 2, 3));
    assert_leaders(&classes, IDS(0, 1, 2, 3));
    pd_classes_join_all(&classes, IDS(0, 1));
    pd_classes_join_all(&classes, IDS(1, 2));
    assert_leaders(&classes, IDS(1, 1, 2, 3));
    pd_classes_release(&classes);
}

TEST(in_order_the_first_of_each_run_join_and_then_the_second) {
    struct pd_classes classes = new_classes(IDS(0, 0, 70, 70, 70, 129));
    pd_classes_join_in_order(&classes, IDS(0, 1, 2, 3, 4, 5), NULL, NULL);
    assert_leaders(&classes, IDS(5, 3, 5, 3, 4, 5));
    pd_classes_release(&classes);
}

TEST(only_the_first_256_of_a_run_find_partners) {
    pd_ids runs = {0};
    pd_ids items = {0};
    for (pd_id item = 0; item < 600; item++) {
        PD_PUSH(runs, item / 300);
        PD_PUSH(items, item);
    }
    struct pd_classes classes = new_classes(&runs);
    pd_classes_join_in_order(&classes, &items, NULL, NULL);
    for (pd_id item = 0; item < 300; item++) {
        assert_int_equal(pd_classes_leader(&classes, item), item < 256 ? item + 300 : item);
    }
    pd_classes_release(&classes);
    PD_RELEASE(runs);
    PD_RELEASE(items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_of_different_runs_join_under_the_preferred_one),
        cmocka_unit_test(none_join_if_any_two_share_a_run),
        cmocka_unit_test(in_order_the_first_of_each_run_join_and_then_the_second),
        cmocka_unit_test(only_the_first_256_of_a_run_find_partners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
