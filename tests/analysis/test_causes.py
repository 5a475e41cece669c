"""One edit gives one cause, at the user's own function. Each expected figure is the cost that the test adds."""

import pytest
from profiles import STEADY, callgrind, causes, folded, names, perf_script, write_runs, write_side
from tool import ask, row, run

LIBC = "@/usr/lib/x86_64-linux-gnu/libc.so.6"


def only_cause(*args):
    (cause,) = ask("diff", *args)["causes"]
    return cause


def summary(cause):
    return cause["verdict"], cause["name"], cause["kind"]


def exact(write, base, head):
    rest = {"main;rest": 100000}
    return "--kind", "exact", write("base", folded(rest | base)), write("head", folded(rest | head))


def test_own_code(sides):
    both = sides({"main;load;parse": 1000}, {"main;load;parse": 2000})
    document = ask("diff", *both)
    (cause,) = document["causes"]
    assert summary(cause) == ("regressed", "parse", "own-code")
    assert cause["interval"][0] < 1000 < cause["interval"][1]
    assert cause["cost"] == pytest.approx({"base": 1000, "head": 2000}, rel=0.05)
    assert (names(cause["path"]), names(cause["rows"]), cause["source"]) == (["main", "load", "parse"], ["parse"], None)
    assert cause["id"] == row(document, "parse")["id"]
    assert summary(only_cause(*reversed(both))) == ("improved", "parse", "own-code")


def test_no_cause_without_a_change(sides):
    assert ask("diff", *sides({}, {}))["causes"] == []


def test_one_noisy_run_gives_a_suspect(sides):
    base, head = sides({"main;parse": 1000}, {"main;parse": 2000})
    assert causes(ask("diff", base / "0.folded", head / "0.folded")) == [("suspect", "parse")]


def test_library_work_falls_to_its_caller(write):
    def program(extra):
        stacks = {"rest": 200, f"copy;malloc{LIBC};_int_malloc{LIBC}": 20 + 3 * extra, f"copy;free{LIBC}": 2 * extra}
        return perf_script([("app 1", f"_start;main;{stack}", count) for stack, count in stacks.items()])

    sides = "--kind", "exact", "--metric", "samples", write("base", program(0)), write("head", program(10))
    cause = only_cause(*sides)
    assert (summary(cause), cause["estimate"]) == (("regressed", "copy", "library"), 50)
    assert (names(cause["path"]), names(cause["rows"])) == (["main", "copy"], ["_int_malloc", "free"])
    assert cause["summary"] == "in malloc and free"
    table = run("diff", *sides).out
    assert table.index("in malloc and free") < table.index("_int_malloc")


def test_a_library_whose_caller_is_unknown_is_one_cause_with_advice(write):
    cause = only_cause(*exact(write, {"snprintf": 1000, "memcpy": 1000}, {"snprintf": 9000, "memcpy": 4000}))
    assert (summary(cause), cause["estimate"]) == (("regressed", "snprintf", "unknown-caller"), 11000)
    assert "--call-graph dwarf" in cause["summary"]


def test_own_says_whose_code_is_whose(write):
    sides = exact(write, {"main;app_load;dep_parse": 1000}, {"main;app_load;dep_parse": 3000})
    assert only_cause(*sides)["name"] == "dep_parse"
    assert summary(only_cause("--own", "^(main|app_)", *sides)) == ("regressed", "app_load", "library")


def test_a_helper_that_grew_under_one_caller_blames_that_caller(sides):
    shared = {f"main;{caller};hash": 1000 for caller in "abc"} | {"main;a": 1000}
    cause = only_cause(*sides(shared, shared | {"main;a;hash": 3000}))
    assert (cause["name"], cause["callee"]["name"], cause["summary"]) == ("a", "hash", "in its calls of hash")


def test_new_work_is_named_by_the_new_function(sides):
    cause = only_cause(*sides({"main;save": 1000}, {"main;save": 1000, "main;save;audit": 800}))
    assert (summary(cause), names(cause["path"])) == (("regressed", "audit", "new-code"), ["main", "save", "audit"])


def test_no_new_function_is_given_another_s_cost(write):
    under_main = only_cause(*exact(write, {}, {f"main;new{n}": 1000 for n in range(3)}))
    assert (under_main["name"], under_main["estimate"]) == ("main", 3000)
    flat = ask("diff", *exact(write, {}, {"first": 900, "second": 800}))["causes"]
    assert [(cause["name"], cause["estimate"]) for cause in flat] == [("first", 900), ("second", 800)]


def test_a_subtree_that_grew_unevenly_is_one_cause(write):
    base = {f"main;phase;part{n}": 1000 for n in range(10)}
    cause = only_cause(*exact(write, base, {stack: 1800 + 40 * n for n, stack in enumerate(base)}))
    assert (cause["name"], cause["estimate"]) == ("phase", 8000 + 40 * 45)


def test_a_part_that_grew_far_more_than_its_subtree_is_a_cause_too(write):
    base = {f"main;phase;part{n}": 3000 for n in range(10)} | {"main;phase;odd": 100}
    head = {stack: 2 * cost for stack, cost in base.items()} | {"main;phase;odd": 1100}
    found = ask("diff", *exact(write, base, head))["causes"]
    assert [(cause["name"], cause["estimate"]) for cause in found] == [("phase", 30000), ("odd", 1000)]


def test_a_wrapper_is_not_blamed_for_an_uneven_change_within(write):
    def program(tests):
        inner = "main;wrapper;dispatch"
        return {"main;wrapper": 1, f"{inner};run": 1000, **{f"{inner};test{n}": tests for n in range(8)}}

    assert causes(ask("diff", *exact(write, program(500), program(1000)))) == [("regressed", "dispatch")]


def test_regressions_come_by_size_and_then_improvements(write):
    base = {"main;a": 1000, "main;b": 1000, "main;c": 9000}
    found = causes(ask("diff", *exact(write, base, {"main;a": 2000, "main;b": 3000, "main;c": 1000})))
    assert found == [("regressed", "b"), ("regressed", "a"), ("improved", "c")]


def pipeline(lookups, cost_per_lookup=100):
    """`load` calls `find`, which calls `compare` twice each time."""
    find, compare = 10 * lookups, cost_per_lookup * lookups
    selves = {"main": 100000, "load": 500, "find": find, "compare": compare}
    calls = {("main", "load"): (1, 500 + find + compare), ("load", "find"): (lookups, find + compare)}
    return callgrind(selves, calls | {("find", "compare"): (2 * lookups, compare)})


def test_a_level_cost_per_call_blames_whoever_calls_more(write):
    cause = only_cause(write("base", pipeline(100)), write("head", pipeline(200)))
    assert (summary(cause), cause["estimate"]) == (("regressed", "load", "more-calls"), 11000)
    assert cause["summary"] == "it calls find 200 times instead of 100"
    assert only_cause(write("base", pipeline(200)), write("head", pipeline(100)))["kind"] == "fewer-calls"


def test_costlier_calls_blame_the_callee(write):
    cause = only_cause(write("base", pipeline(100)), write("head", pipeline(100, 200)))
    assert (summary(cause), cause["estimate"]) == (("regressed", "compare", "own-code"), 10000)


def test_a_graph_s_callers_are_not_blamed_for_their_shares_of_a_slower_callee(write):
    """Only the calls from `a` reach `scan`, which the graph cannot show."""

    def program(scan):
        selves = {"main": 50000, "a": 1000, "b": 1000, "peek": 10000, "scan": scan}
        calls = {("main", "a"): (1, 2000 + scan), ("main", "b"): (1, 10000), ("peek", "scan"): (10, scan)}
        return callgrind(selves, calls | {("a", "peek"): (10, 1000 + scan), ("b", "peek"): (90, 9000)})

    cause = only_cause(write("base", program(1000)), write("head", program(21000)))
    assert (cause["name"], cause["estimate"]) == ("scan", pytest.approx(20000, rel=0.01))


GO = {"runtime.main;main.main;main.rest": 100000}
COLLECTOR = "runtime.gcBgMarkWorker;runtime.gcDrain"


def test_garbage_collection_goes_to_the_function_that_allocates_more(write):
    allocating = "runtime.main;main.main;main.build;runtime.mallocgc"
    base, head = GO | {allocating: 1000, COLLECTOR: 5000}, GO | {allocating: 4000, COLLECTOR: 9000}
    cause = only_cause(*exact(write, base, head))
    assert (summary(cause), cause["estimate"]) == (("regressed", "main.build", "library"), 7000)
    assert cause["summary"] == "in runtime.mallocgc; with +4,000 of garbage collection"


def test_garbage_collection_alone_is_a_cause(write):
    cause = only_cause(*exact(write, GO | {COLLECTOR: 5000}, GO | {COLLECTOR: 9000}))
    assert (summary(cause), cause["allocator"]) == (("regressed", "runtime.gcBgMarkWorker", "garbage-collection"), None)


def memory_bound(allocated):
    """Nearly all of the cost follows what `build` allocates, in many functions of the runtime."""
    helpers = [f"runtime.helper{n}" for n in range(15)]
    stacks = {f"runtime.main;main.main;main.step{n}": 20 for n in range(12)}
    for caller in "runtime.main;main.main;main.build;runtime.mallocgc", "runtime.gcBgMarkWorker":
        stacks |= {f"{caller};{helper}": 200 * allocated for helper in helpers}
    return stacks


def test_more_allocation_does_not_pass_for_a_slower_machine(write):
    document = ask("diff", write_runs(write, "base", memory_bound(1)), write_runs(write, "head", memory_bound(2)))
    assert document["overall"]["common_factor"] == pytest.approx(1, abs=0.1)
    assert causes(document) == [("regressed", "main.build")]
    assert document["causes"][0]["estimate"] == pytest.approx(6000, rel=0.15)


def test_a_slower_machine_does_not_pass_for_more_allocation(write):
    base, head = write_runs(write, "base", memory_bound(1)), write_runs(write, "head", memory_bound(1), speed=2)
    document = ask("diff", base, head)
    assert document["overall"]["common_factor"] == pytest.approx(2, rel=0.1)
    assert causes(document) == []


@pytest.mark.parametrize("factor", [0.5, 1.5])
def test_what_stayed_sets_the_common_factor_when_most_of_the_program_changed(write, factor):
    stayed = {"main;read": 3000}
    base = write_runs(write, "base", stayed | {f"main;work;f{n}": 1000 for n in range(12)})
    head = write_runs(write, "head", stayed | {f"main;work;f{n}": 1000 * factor for n in range(12)})
    document = ask("diff", base, head)
    assert document["overall"]["common_factor"] == pytest.approx(1, abs=0.04)
    assert causes(document) == [("regressed" if factor > 1 else "improved", "work")]


def test_no_change_is_larger_than_the_cost_that_changed(write):
    """Net of a machine twice as fast, the new function's 1,000 would count as 2,000."""
    base = write_runs(write, "base", STEADY, speed=2)
    document = ask("diff", base, write_runs(write, "head", STEADY | {"main;audit": 1000}))
    assert row(document, "audit")["estimate"] == pytest.approx(row(document, "audit")["head"]["self"])
    assert document["causes"][0]["estimate"] == pytest.approx(document["causes"][0]["cost"]["head"])


def test_one_burst_does_not_hide_a_doubling(write):
    base = write_side(write, "base", (folded(STEADY | {"main;hot": 1000}) for _ in range(5)))
    head = write_side(write, "head", (folded(STEADY | {"main;hot": hot}) for hot in (2000, 2000, 9000, 2000, 2000)))
    cause = only_cause(base, head)
    assert (cause["verdict"], cause["estimate"]) == ("regressed", 1000)


def test_the_order_of_the_input_does_not_matter(write):
    base = {f"main;{caller};{callee}": 1000 for caller in "ab" for callee in "xy"}
    head = {stack: 2 * cost for stack, cost in base.items()}
    forward = causes(ask("diff", *exact(write, base, head)))
    assert forward and forward == causes(ask("diff", *exact(write, *(dict(reversed(s.items())) for s in (base, head)))))
