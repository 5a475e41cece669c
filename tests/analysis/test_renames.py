"""A function under a new name is the same function, and another function is not."""

import re

import pytest
from profiles import STEADY, callgrind, folded, names, verdicts, write_runs
from sampled_runs import Frame, Sample, as_callgrind
from tool import ask, refusal, row, run, warning_codes


def renames(document):
    """{old name: new name}. The record with an old name has an estimate of 0, unlike that of an inlined function."""
    return {
        each["name"]: each["moved_to"][0]["name"]
        for each in document["functions"]
        if each["moved_to"] and not each["estimate"]
    }


def test_a_rename_is_moved_and_ranks_below_a_smaller_regression(sides):
    both = sides({"main;tokenize": 5000, "main;hash": 1000}, {"main;scan": 5000, "main;hash": 1400})
    document = ask("diff", *both)
    assert verdicts(document) == {"hash": "regressed", "tokenize": "moved", "scan": "moved"}
    assert document["functions"][0]["name"] == "hash"
    assert (names(row(document, "tokenize")["moved_to"]), names(row(document, "scan")["moved_from"])) == (
        ["scan"],
        ["tokenize"],
    )
    assert row(document, "tokenize")["interval"] == [0, 0]
    assert "tokenize -> scan" in run(*both).out


def test_with_one_run_too_a_rename_ranks_below_a_real_change(write):
    base = write("base", folded({**STEADY, "main;tokenize": 5000, "main;hash": 1000}))
    document = ask("diff", base, write("head", folded({**STEADY, "main;scan": 5000, "main;hash": 2000})))
    assert (document["functions"][0]["name"], row(document, "scan")["verdict"]) == ("hash", "moved")


def test_a_rename_that_got_slower_is_a_regression(sides):
    scan = row(ask("diff", *sides({"main;tokenize": 2000}, {"main;scan": 2400})), "scan")
    assert (scan["verdict"], scan["estimate"]) == ("regressed", pytest.approx(400, rel=0.1))
    assert names(scan["moved_from"]) == names(scan["replaces"]) == ["tokenize"]


@pytest.mark.parametrize(
    "base, head",
    [
        ({"main;steady_0;old": 2000}, {"main;steady_1;new": 2000}),  # other callers
        ({"main;old": 2000, "main;old;steady_0": 900}, {"main;new": 2000, "main;new;steady_1": 900}),  # other callees
        ({"main;old": 4000}, {"main;new": 1000}),  # a far lower cost
        ({"main;old": 1000}, {"main;new": 4000}),  # a far higher cost
    ],
)
def test_an_unrelated_function_does_not_hide_behind_a_deleted_one(sides, base, head):
    found = verdicts(ask("diff", *sides(base, head)))
    assert (found["old"], found["new"]) == ("improved", "regressed")


def test_a_deleted_function_does_not_take_a_rename_s_partner(sides):
    document = ask("diff", *sides({"main;gone": 3000, "main;old": 1500}, {"main;new": 1500}))
    assert verdicts(document) == {"gone": "improved", "old": "moved", "new": "moved"}


def test_a_renamed_caller_with_its_renamed_callee(sides):
    base = {"main;Old::run;Old::step": 2000, "main;Old::run;shared": 1000}
    document = ask("diff", *sides(base, {stack.replace("Old", "New"): cost for stack, cost in base.items()}))
    assert verdicts(document) == {name: "moved" for name in ("Old::run", "Old::step", "New::run", "New::step")}
    assert set(verdicts(document, "total_verdict").values()) == {"moved"}


def test_a_rename_that_got_faster_passes_the_gate(sides):
    document = ask("check", *sides({"main;tokenize": 5000}, {"main;scan": 3000}))
    scan = row(document, "scan")
    assert (scan["verdict"], scan["estimate"]) == ("improved", pytest.approx(-2000, rel=0.1))


@pytest.mark.parametrize("name, expected", [("parse_header_fast", True), ("compress", False)])
def test_like_names_pair_functions_whatever_they_cost(sides, name, expected):
    document = ask("diff", *sides({"main;parse_header": 500}, {f"main;{name}": 5000}))
    assert renames(document) == ({"parse_header": name} if expected else {})
    assert row(document, name)["estimate"] == pytest.approx(4500 if expected else 5000, rel=0.04)


def test_a_rename_is_not_moved_when_its_total_halved(sides):
    base, head = ({f"main;{name}": 900, f"main;{name};io": io} for name, io in (("load", 5000), ("get", 2000)))
    document = ask("diff", *sides(base, head))
    assert (row(document, "get")["verdict"], row(document, "get")["total_verdict"]) == ("no-evidence", "improved")


@pytest.mark.parametrize("shared, expected", [(900, {"old": "new"}), (400, {})])
def test_most_of_the_cost_must_come_from_the_same_callers(sides, shared, expected):
    base = {"main;a;old": shared, "main;b;old": 1000 - shared}
    head = {"main;a;new": shared, "main;c;new": 1000 - shared}
    callers = {f"main;{caller}": 500 for caller in "abc"}
    assert renames(ask("diff", *sides(base | callers, head | callers))) == expected


@pytest.mark.parametrize("callers, expected", [("ac", {"old": "new"}), ("cd", {})])
def test_the_same_callees_pair_a_function_that_kept_some_callers(sides, callers, expected):
    def program(callers, name):
        calls = {f"main;{caller};{name}{callee}": 900 for caller in callers for callee in ("", ";io")}
        return calls | {f"main;{caller}": 500 for caller in "abcd"}

    assert renames(ask("diff", *sides(program("ab", "old"), program(callers, "new")))) == expected


def test_a_close_call_waits_for_the_renames_of_its_callees(sides):
    """By their totals, the two outer functions would be paired the other way."""

    def program(*chains):
        return {f"main;{';'.join(chain.split()[:depth])}": n for chain, n in chains for depth in (1, 2, 3)}

    base, head = program(("p u read", 500), ("q w write", 600)), program(("x v read", 600), ("y z write", 500))
    assert renames(ask("diff", *sides(base, head))) == {"p": "x", "u": "v", "q": "y", "w": "z"}


def test_a_renamed_wrapper_at_the_root(write):
    sides = [
        write_runs(write, root, {f"{root};{stack}": cost for stack, cost in STEADY.items()})
        for root in ("bench", "harness")
    ]
    document = ask("check", *sides)
    assert verdicts(document, "total_verdict") == {"bench": "moved", "harness": "moved"}


def test_every_function_moved_into_a_namespace(write):
    stacks = {f"run;stage_{index % 5};step_{index}": 300 for index in range(40)}
    moved = {";".join(f"app::{name}" for name in stack.split(";")): cost for stack, cost in stacks.items()}
    moved["app::run;app::stage_2;app::step_7"] = 900
    document = ask("diff", write_runs(write, "base", stacks), write_runs(write, "head", moved))
    assert renames(document) == {name: f"app::{name}" for stack in stacks for name in stack.split(";")}
    assert [name for name, verdict in verdicts(document).items() if verdict != "moved"] == ["app::step_7"]
    assert row(document, "app::step_7")["estimate"] == pytest.approx(600, rel=0.05)


def test_many_methods_of_one_name_and_cost_keep_their_classes(write):
    sides = [write(f"in_{space}", folded({f"main;{space}.C{i}.run": 1000 for i in range(50)})) for space in ("a", "b")]
    assert renames(ask("diff", *sides)) == {f"a.C{index}.run": f"b.C{index}.run" for index in range(50)}


def test_the_class_counts_before_cost(sides):
    base = {"main;Xml::parse": 1000, "main;Json::parse": 3000}
    found = verdicts(ask("diff", *sides(base, {"main;app::Xml::parse": 3000, "main;app::Json::parse": 1000})))
    assert (found["app::Xml::parse"], found["app::Json::parse"]) == ("regressed", "improved")


@pytest.mark.parametrize("name", ["app::parse", "scan"])
def test_a_rename_under_a_new_wrapper(sides, name):
    table = run("check", *sides({"main;parse": 3000}, {f"main;app::run;{name}": 3000})).out
    assert f" parse -> {name}" in table


def test_a_method_of_one_name_under_other_callers_is_another_function(sides):
    assert renames(ask("diff", *sides({"main;steady_0;A::run": 2000}, {"main;steady_1;B::run": 2000}))) == {}


def test_a_minified_bundle(write):
    calls = {
        "render": 400,
        "render;layout": 2000,
        "render;layout;measure": 900,
        "render;paint": 600,
        "render;paint;blend": 5000,
        "render;paint;measure": 300,
    }
    short = dict(zip(("render", "layout", "measure", "paint", "blend"), "etnro"))

    def program(naming, file):
        return {";".join(f"{naming(name)} ({file}:1)" for name in stack.split(";")): n for stack, n in calls.items()}

    sides = write_runs(write, "base", program(str, "app.js")), write_runs(write, "head", program(short.get, "min.js"))
    assert renames(ask("check", *sides)) == short


@pytest.mark.parametrize("samples, expected", [(4, {}), (40, {"old": "new"})])
def test_a_function_that_is_rarely_sampled_may_be_absent_by_chance(write, samples, expected):
    sides = [write(name, folded({"main": 1000, f"main;{name}": samples})) for name in ("old", "new")]
    assert renames(ask("diff", *sides)) == expected


@pytest.mark.parametrize("module, expected", [("/lib/libz.so", {}), ("/bin/app", {"squeeze": "deflate"})])
def test_a_function_of_another_module_is_another_function(write, module, expected):
    main, crc = Frame("main", "a.c", 1, "/bin/app"), Frame("crc", "z.c", 1, "/lib/libz.so")
    sides = [
        write(callee.name, as_callgrind([Sample("", (main, each), 5000) for each in (callee, crc)]))
        for callee in (Frame("squeeze", "a.c", 9, "/bin/app"), Frame("deflate", "b.c", 70, module))
    ]
    assert renames(ask("diff", *sides)) == expected


@pytest.mark.parametrize("file, expected", [("a.c", {"old": "new"}), ("b.c", {})])
def test_in_a_flat_list_the_file_stands_in_for_the_callers(write, file, expected):
    others = {"a.c:main:1": 900, "b.c:io:1": 900}
    base, head = callgrind(others | {"a.c:old:20": 500}), callgrind(others | {f"{file}:new:30": 500})
    assert renames(ask("diff", write("base", base), write("head", head))) == expected


@pytest.mark.parametrize("line, expected", [(25, {"old": "new"}), (40, {})])
def test_a_function_in_the_old_one_s_place_is_a_rename_whatever_it_costs(write, line, expected):
    base = folded({"JS:*main /a.js:1:1;JS:*old /a.js:20:1": 100, "idle": 900})
    head = folded({f"JS:*main /a.js:6:1;JS:*new /a.js:{line}:1": 9000, "idle": 900})
    assert renames(ask("diff", write("base", base), write("head", head))) == expected


def test_options_that_name_a_function_take_either_name(sides):
    both = sides({"main;tokenize": 2000}, {"main;scan": 2600})
    run("check", "--function", "^tokenize$", *both, status=1)
    run("check", "--allow", "^tokenize$", *both)


@pytest.mark.parametrize("pattern", ["^load$", "^py::load", "vendor/"])
def test_they_also_take_the_name_that_the_profiler_wrote(sides, pattern):
    both = sides({"main;py::load:/srv/vendor/x.py": 2000}, {"main;py::load:/srv/vendor/x.py": 2600})
    run("check", "--function", pattern, *both, status=1)
    run("check", "--allow", pattern, *both)


@pytest.mark.parametrize("rule", [r"^v1_(\w+)=v2_$1", r"^v1_(\w+)=v2_\1", r"^v\d_="])
def test_the_user_says_what_was_renamed(sides, rule):
    both = sides({"main;steady_0;v1_load": 500}, {"main;steady_1;v2_load": 5000})
    assert row(ask("diff", *both), "v2_load")["estimate"] == pytest.approx(5000, rel=0.04)
    (load,) = [each for each in ask("diff", "--rename", rule, *both)["functions"] if "load" in each["name"]]
    assert (load["presence"], load["estimate"]) == ("both", pytest.approx(4500, rel=0.04))


def test_rules_apply_in_turn_and_may_hold_an_equals_sign(write):
    profile = write("p", folded({"main;operator==": 5, "main;same": 3}))
    assert row(ask("top", "--rename", r"operator\=\==equal", "--rename", "equal=same", profile), "same")["self"] == 8


def test_a_rule_that_matches_nothing_warns(write):
    assert warning_codes(ask("top", "--rename", "absent=x", write("p", "main 1\n"))) == ["ignored-option"]


@pytest.mark.parametrize("rule", ["no_replacement", "(=x"])
def test_a_faulty_rule_is_refused(write, rule):
    assert "--rename" in refusal("top", "--rename", rule, write("p", "main 1\n"))


def test_a_saving_in_a_renamed_function_has_the_name_that_the_base_gave_it(sides):
    """`width` now calls a regex. The two library functions count as renamed, by their names and their caller."""
    old, new = "main;Bench.width;java.lang.String.replace", "main;Bench.width;java.lang.String.replaceAll"
    both = sides({old: 1000}, {new: 100, f"{new};java.util.regex.Pattern.compile": 2700})
    out = run("diff", *both).out
    assert "was java.lang.String.replace\n" in out
    assert re.search(r"net of -[\d,.]+ in java.lang.String.replace\n", out)
