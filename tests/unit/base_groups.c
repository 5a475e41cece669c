#include "unit.h"

#include "base/groups.h"

TEST(groups_come_in_order_of_appearance_with_the_latest_member_first) {
    struct pd_groups groups = {0};
    assert_int_equal(pd_groups_count(&groups), 0);
    for (pd_id id = 0; id < 300; id++) {
        pd_groups_add(&groups, pd_key_of_number(1000 - id % 100, 0), id);
    }
    assert_int_equal(pd_groups_count(&groups), 100);
    pd_ids ids = {0};
    for (pd_id group = 0; group < 100; group++) {
        pd_groups_get(&groups, group, &ids);
        assert_int_equal(ids.count, 3);
        assert_memory_equal(ids.items, ((pd_id[]){group + 200, group + 100, group}), 3 * sizeof(pd_id));
    }
    PD_RELEASE(ids);
    pd_groups_release(&groups);
}

TEST(an_id_may_be_in_several_groups) {
    struct pd_groups groups = {0};
    pd_groups_add(&groups, pd_key_of_number(1, 0), 7);
    pd_groups_add(&groups, pd_key_of_number(1, 1), 7);
    pd_ids ids = {0};
    for (size_t group = 0; group < 2; group++) {
        pd_groups_get(&groups, group, &ids);
        assert_true(ids.count == 1 && ids.items[0] == 7);
    }
    PD_RELEASE(ids);
    pd_groups_release(&groups);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_come_in_order_of_appearance_with_the_latest_member_first),
        cmocka_unit_test(an_id_may_be_in_several_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
