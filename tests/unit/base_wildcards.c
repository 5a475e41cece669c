/* The expected values follow from the rule in base/wildcards.h: the longest pattern that matches wins. */
#include "base/wildcards.h"

#include "unit.h"

static void the_longest_pattern_wins(void **state) {
    (void)state;
    struct pd_wildcards set = {0};
    pd_wildcards_add(&set, "std::* mem*", 1);
    pd_wildcards_add(&set, "std::vec* operator~new*", 2);
    pd_wildcards_add(&set, "std::vec mem", 3);
    const struct {
        const char *text;
        pd_id value;
    } cases[] = {
        {"std::", 1},
        {"std::ve", 1},
        {"std::vec", 3},
        {"std::vector", 2},
        {"std::vector<std::pair<std::string, std::string>>::emplace_back<std::string, std::string>", 2},
        {"mem", 3},
        {"memcpy", 1},
        {"operator new[]", 2},
        {"std:", PD_NONE},
        {"3td::vec", PD_NONE}, /* its first byte has the same low bits as `s` */
        {"", PD_NONE},
    };
    for (size_t i = 0; i < PD_COUNT_OF(cases); i++) {
        assert_int_equal(pd_wildcards_find(&set, pd_text_of(cases[i].text)), cases[i].value);
    }
    pd_wildcards_release(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_longest_pattern_wins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
