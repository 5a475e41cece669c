#include "unit.h"

#include "identity/names.h"

static pd_buffer scratch;

TEST(a_go_function_named_cold_is_no_clone) {
    struct pd_function_text go = {pd_text_of("main.cold"), pd_text_of("/src/main.go")};
    struct pd_function_text c = {pd_text_of("main.cold"), pd_text_of("/src/main.c"), .line = 7, .variant = 2};
    assert_true(pd_text_is(pd_function_canonical(go, &scratch).name, "main.cold"));
    struct pd_function_text origin = {pd_text_of("main"), c.file, .line = 7};
    assert_int_equal(pd_function_compare(pd_function_canonical(c, &scratch), origin), 0);
}

TEST(compilations_of_one_function_in_two_processes_are_equal) {
    pd_buffer other = {0};
    struct pd_function_text first = {pd_text_of("JS:*hot /a.js:1:13"), .module = pd_text_of("/w/jitted-20-23.so")};
    struct pd_function_text second = {pd_text_of("JS:^hot /a.js:1:13"), .module = pd_text_of("/tmp/perf-21.map")};
    assert_int_equal(pd_function_compare(pd_function_canonical(first, &scratch), pd_function_canonical(second, &other)),
                     0);
    PD_RELEASE(other);
}

TEST(a_path_in_a_php_name_does_not_replace_a_known_file) {
    struct pd_function_text function = {pd_text_of("require::/srv/boot.php"), pd_text_of("/srv/app.php")};
    assert_int_equal(pd_function_compare(pd_function_canonical(function, &scratch), function), 0);
}

TEST(what_a_programmer_named_stays_whole) {
    const char *names[] = {"sha1",
                           "sha256",
                           "area(int)",
                           "std::array<int, 3ul>::at",
                           "memcpy@plt",
                           "runtime.lock2",
                           "Base64.add",
                           "List`1",
                           "lists:map_1/2",
                           "day1.py",
                           "/aoc/day2/a.py",
                           "libx264.so",
                           "utf-16.js",
                           "app+0x124997",
                           ""};
    for (size_t i = 0; i < PD_COUNT_OF(names); i++) {
        struct pd_text text = pd_text_of(names[i]);
        struct pd_function_text function = {.name = text, .module = text};
        assert_int_equal(pd_function_compare(pd_function_canonical(function, &scratch), function), 0);
        assert_true(pd_text_equal(pd_name_stem(text, &scratch).text, text));
        assert_true(pd_text_equal(pd_path_stem(text, &scratch), text));
    }
}

TEST(an_argument_may_lie_in_the_scratch) {
    struct pd_function_text function = {pd_text_of("shop/Cart$1.run_[j]")};
    struct pd_text name = pd_function_canonical(function, &scratch).name;
    assert_true(pd_text_is(pd_name_stem(name, &scratch).text, "shop/Cart$.run"));
}

TEST(parameters_go_but_an_operator_stays) {
    assert_true(pd_text_is(pd_name_without_parameters(pd_text_of("f(void (*)(int)) const")), "f"));
    assert_true(pd_text_is(pd_name_without_parameters(pd_text_of("A::operator()(int)")), "A::operator()"));
    assert_true(pd_text_is(pd_name_without_parameters(pd_text_of("(anonymous)")), "(anonymous)"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_go_function_named_cold_is_no_clone),
        cmocka_unit_test(compilations_of_one_function_in_two_processes_are_equal),
        cmocka_unit_test(a_path_in_a_php_name_does_not_replace_a_known_file),
        cmocka_unit_test(what_a_programmer_named_stays_whole),
        cmocka_unit_test(an_argument_may_lie_in_the_scratch),
        cmocka_unit_test(parameters_go_but_an_operator_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
