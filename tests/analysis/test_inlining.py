"""Cost that passes between a caller and its callee is `moved`, and a real change never is."""

import pytest
from profiles import callgrind, causes, names, verdicts
from sampled_runs import Frame, Sample, as_callgrind
from tool import ask, row, run


@pytest.mark.parametrize("swapped", [False, True])
def test_inlining_and_splitting_out(sides, swapped):
    apart, together = {"main;parse": 1000, "main;parse;peek": 2000}, {"main;parse": 3000}
    document = ask("diff", *(sides(together, apart) if swapped else sides(apart, together)))
    assert verdicts(document) == {"parse": "moved", "peek": "moved"}
    assert names(row(document, "peek")["moved_from" if swapped else "moved_to"]) == ["parse"]


def test_inlining_into_one_of_two_callers(sides):
    base = {"main;a": 1000, "main;a;peek": 2000, "main;b;peek": 1000}
    assert verdicts(ask("diff", *sides(base, {"main;a": 3000, "main;b;peek": 1000}))) == {"a": "moved", "peek": "moved"}


def test_inlining_through_two_levels(sides):
    base = {"main;a": 1000, "main;a;b": 1000, "main;a;b;c": 1000}
    assert verdicts(ask("diff", *sides(base, {"main;a": 3000}))) == {"a": "moved", "b": "moved", "c": "moved"}


@pytest.mark.parametrize(
    "head, culprit", [({"main;parse": 3600}, "parse"), ({"main;parse": 1000, "main;steady_0": 3000}, "steady_0")]
)
def test_inlining_explains_neither_a_larger_sum_nor_another_function(sides, head, culprit):
    document = ask("diff", *sides({"main;parse": 1000, "main;parse;peek": 2000}, head))
    assert verdicts(document) == {culprit: "regressed", "peek": "improved"}


def test_inlining_that_got_slower_answers_for_the_difference(sides):
    both = sides({"main;parse": 1000, "main;parse;peek": 2000}, {"main;parse": 3400})
    run("check", "--function", "parse", "--threshold", "300", *both, status=1)
    run("check", "--function", "parse", "--threshold", "500", *both)


def test_a_caller_cannot_take_in_more_than_went_through_its_call(sides):
    base = {"main;a": 1000, "main;a;peek": 200, "main;b;peek": 3000}
    found = verdicts(ask("diff", *sides(base, {"main;a": 3000, "main;b;peek": 1200})))
    assert found == {"a": "regressed", "peek": "improved"}


def test_moves_in_exact_counts(write):
    def program(name, cost):
        return callgrind({"main": 10000, name: cost}, {("main", name): (1, cost)})

    base = write("base", program("old", 50000))
    assert verdicts(ask("diff", base, write("level", program("new", 50010)))) == {"old": "moved", "new": "moved"}
    assert verdicts(ask("diff", base, write("slower", program("new", 51000))))["new"] == "regressed"
    assert verdicts(ask("diff", base, write("inlined", callgrind({"main": 59900})))) == {
        "old": "moved",
        "main": "moved",
    }


@pytest.mark.parametrize("module, verdict", [("/lib/libc.so.6", "regressed"), ("/bin/app", "moved")])
def test_new_calls_into_a_library_are_new_work(write, module, verdict):
    """`work` saves just what its new calls cost."""
    main, work = Frame("main", "a.c", 1, "/bin/app"), Frame("work", "a.c", 9, "/bin/app")
    free = Frame("free", "malloc.c", 5, module)

    def program(own, freeing):
        costs = {(main, work): own, (main, free): 50000, (main, work, free): freeing}
        return as_callgrind([Sample("", stack, cost) for stack, cost in costs.items() if cost])

    document = ask("diff", write("base", program(900000, 0)), write("head", program(780000, 120000)))
    assert row(document, "free")["verdict"] == verdict


def test_inlining_that_saves_much_is_an_improvement(sides):
    both = sides({"main;parse": 1000, "main;parse;peek": 4000}, {"main;parse": 1500})
    assert verdicts(ask("diff", *both)) == {"peek": "improved", "parse": "moved"}
    table = " ".join(run(*both).out.split())
    assert "improved peek" in table and "moved peek -> parse" in table


@pytest.mark.parametrize("kept, verdict", [({}, "improved"), ({"main;a;digits": 3000}, "moved")])
def test_a_total_that_halves_has_moved_only_if_its_callers_kept_the_work(sides, kept, verdict):
    shared = {"main;b;print": 500, "main;b;print;digits": 3000}
    base = shared | {"main;a": 1000, "main;a;print": 500, "main;a;print;digits": 3000}
    assert row(ask("diff", *sides(base, shared | {"main;a": 1500} | kept)), "print")["total_verdict"] == verdict


def test_inlining_does_not_hide_many_small_callees_that_got_slower(sides):
    base, head = ({f"main;parse;part_{index}": cost for index in range(200)} for cost in (10, 20))
    both = sides(base | {"main;parse": 1000, "main;parse;peek": 1000}, head | {"main;parse": 2000})
    assert causes(ask("diff", *both)) == [("regressed", "parse")]
