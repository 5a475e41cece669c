#include "unit.h"

#include <sched.h>
#include <stdatomic.h>

#include "base/parallel.h"

enum { COUNT = 300 };

/* cmocka cannot fail on another thread, so faults are counted. */
struct log {
    unsigned jobs;
    size_t last; /* the index at which collecting stops */
    atomic_int worked[COUNT];
    atomic_size_t collected;
    atomic_int collectors;
    atomic_int faults;
};

static void work(void *context, size_t index) {
    struct log *log = context;
    if (index % 7 == 0) {
        sched_yield();
    }
    log->worked[index]++;
}

static void work_not_far_ahead(void *context, size_t index) {
    struct log *log = context;
    log->faults += index >= log->collected + log->jobs + 2;
    work(context, index);
}

static bool collect(void *context, size_t index) {
    struct log *log = context;
    log->faults += log->collectors++ != 0 || index != log->collected || log->worked[index] != 1;
    if (index % 11 == 0) {
        sched_yield();
    }
    log->collected++;
    log->collectors--;
    return index != log->last;
}

TEST(all_is_worked_on_once_and_collected_in_order) {
    const size_t counts[] = {0, 1, 3, COUNT};
    for (unsigned jobs = 1; jobs <= 8; jobs *= 2) {
        for (size_t i = 0; i < 4; i++) {
            struct log log = {jobs, SIZE_MAX};
            assert_true(pd_parallel_for(counts[i], jobs, work_not_far_ahead, collect, &log));
            assert_int_equal(log.collected, counts[i]);
            assert_int_equal(log.faults, 0);
        }
    }
}

TEST(work_needs_no_collector) {
    struct log log = {0};
    assert_true(pd_parallel_for(COUNT - 1, 4, work, NULL, &log));
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(log.worked[i], i < COUNT - 1);
    }
}

TEST(a_collector_can_stop_it) {
    for (unsigned jobs = 1; jobs <= 8; jobs *= 2) {
        struct log log = {jobs, 20};
        assert_false(pd_parallel_for(COUNT, jobs, work_not_far_ahead, collect, &log));
        assert_int_equal(log.collected, 21);
        assert_int_equal(log.faults, 0);
        assert_int_equal(log.worked[21 + jobs + 2], 0);
    }
}

TEST(only_the_allowed_processors_count) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(pd_processor_count(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_is_worked_on_once_and_collected_in_order),
        cmocka_unit_test(work_needs_no_collector),
        cmocka_unit_test(a_collector_can_stop_it),
        cmocka_unit_test(only_the_allowed_processors_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
