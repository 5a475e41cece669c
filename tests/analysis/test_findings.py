"""Which rows people are shown, in what order, and under what label."""

import random
import re

import pytest
from profiles import STEADY, callgrind, causes, folded, names, write_runs, write_side
from tool import ask, row, run


def cells(*args, status=0, table=-1):
    """The rows of a Markdown table, without the lines that explain them. The last table is that of functions."""
    blocks = [block for block in run(*args, "--markdown", status=status).out.split("\n\n") if block.startswith("|")]
    lines = blocks[table].splitlines()[2:]
    rows = [[cell.strip().replace("*", "").replace("`", "") for cell in line.split("|")[1:-1]] for line in lines]
    return [each for each in rows if any(each[2:])]


def listed(*args, status=0):
    return [tuple(each[:2]) for each in cells(*args, status=status)]


def labels(*args, status=0):
    return [label for label, _ in listed(*args, status=status)]


def repeated(write, name, stacks, count=5):
    return write_runs(write, name, stacks, count, jitter=0)


def exact_pair(write, base, head):
    return "--kind", "exact", write("base", folded(base)), write("head", folded(head))


def test_the_order_of_the_kinds_of_finding(write):
    def program(worse, better, part, name, slight):
        parts = {f"main;render;part_{index}": part for index in range(100)}
        return {**STEADY, **parts, "main;worse": worse, "main;better": better, name: 5000, "main;slight": slight}

    base = repeated(write, "base", program(1000, 3000, 10, "main;old", 1000))
    head = repeated(write, "head", program(1200, 1000, 20, "main;new", 1020))
    assert listed("diff", base, head)[:4] == [
        ("regressed", "worse"),
        ("improved", "better"),
        ("moved", "old -> new"),
        ("unconfirmed", "slight"),
    ]
    assert [each[:2] for each in cells("diff", base, head, table=0)] == [
        ["regressed", "render"],
        ["regressed", "worse"],
        ["improved", "better"],
    ]


def test_noisy_verdicts_rank_by_evidence_and_exact_ones_by_size(write):
    stacks = {**STEADY, **{f"main;rest_{index}": 1000 for index in range(10)}}
    base = repeated(write, "base", {**stacks, "main;large": 10000, "main;sharp": 500})
    head = repeated(write, "head", {**stacks, "main;large": 11000, "main;sharp": 1000})
    assert names(ask("diff", base, head)["functions"])[:2] == ["sharp", "large"]
    assert names(ask("diff", "--kind", "exact", base, head)["functions"])[:2] == ["large", "sharp"]
    assert names(ask("diff", "--kind", "exact", head, base)["functions"])[:2] == ["large", "sharp"]


def many(write, regressed, slight):
    """Exact counts, in which so many functions doubled and so many rose too little for a verdict."""
    base = {f"f{index}": 10000 for index in range(regressed + slight)}
    return exact_pair(write, base, {f"f{n}": 20000 if n < regressed else 10001 for n in range(len(base))})


def test_how_many_rows_people_get(write):
    sides = many(write, 45, 20)
    assert labels("diff", *sides) == ["regressed"] * 40 + ["small"] * 10
    assert "15 more functions" in run("diff", *sides).out
    assert labels("check", *sides, status=1) == ["regressed"] * 10
    assert [len(labels("diff", "--limit", limit, *sides)) for limit in (3, 60, 99, 0)] == [3, 60, 65, 65]
    assert len(ask("diff", *sides)["functions"]) == len(ask("check", *sides, status=1)["functions"]) == 65
    assert labels("diff", "--function", "^f(0|64)$", *sides) == ["regressed", "small"]


def test_without_verdicts_people_get_more_rows_and_a_comment_is_filled_up(write):
    assert labels("check", *many(write, 1, 20), status=1) == ["regressed", "small", "small"]
    noisy = many(write, 0, 20)[2:]
    assert (labels("diff", *noisy), labels("check", *noisy, status=3)) == ([""] * 15, [""] * 5)


def test_at_most_ten_rows_of_moves(write):
    base, head = ({f"caller{n};{name}{n}": 1000 * (n + 1) for n in range(12)} for name in ("old", "new"))
    assert listed("diff", *exact_pair(write, base, head)) == [("moved", f"old{n} -> new{n}") for n in range(11, 1, -1)]


def test_unchanged_rows_are_listed_only_on_request(write):
    sides = exact_pair(write, {"main;a": 1000, "main;b": 1000}, {"main;a": 2000, "main;b": 1000})
    assert listed("diff", *sides) == [("regressed", "a")]
    assert listed("diff", "--function", "^(b|main)$", *sides) == [("", "main with callees"), ("", "b")]
    assert [name.split()[0] for _, name in listed("diff", "--sort", "name", *sides)] == ["a", "b", "main"]
    assert "differs" not in run("diff", *sides).out
    assert "No function differs" in run("diff", *sides[:3], sides[2]).out


def test_totals_and_calls_are_listed_where_no_self_cost_differs(write):
    sides = exact_pair(write, {"a;f": 10000, "b;f": 10000}, {"a;f": 9999, "b;f": 10001})
    assert listed("diff", *sides) == [("", "a with callees"), ("", "b with callees")]
    base, head = (write(f"{calls}", callgrind({"a": 1, "f": 9}, {("a", "f"): (calls, 9)})) for calls in (2, 1))
    assert listed("diff", base, head) == [("", "f with callees")]


def test_only_verdicts_are_explained_or_else_the_largest_change(write):
    sides = exact_pair(write, {"p;a": 10000, "q;b": 10000}, {"p;a": 10020, "q;b": 10010})
    assert "through" not in run("diff", *sides).out
    table = run("diff", *sides[2:]).out
    assert "through p > a" in table and "through q > b" not in table
    assert names(row(ask("diff", *sides), "b")["path"]) == ["q", "b"]


def test_sorting_by_total_prints_totals(write):
    sides = exact_pair(write, {"main": 100, "main;f": 1000}, {"main": 100, "main;f": 3000})
    assert [(each[1], each[-2], each[-1]) for each in cells("diff", "--sort", "total", *sides)] == [
        ("f", "1,000", "3,000"),
        ("main", "1,100", "3,100"),
    ]


def test_a_long_name_is_shortened_for_people_only(write):
    name = "RegExp: " + "(a|b)" * 700
    sides = exact_pair(write, {f"main;{name}": 1000}, {f"main;{name}": 2000})
    assert max(map(len, run("diff", *sides).out.splitlines())) < 200
    assert row(ask("diff", *sides), name)["verdict"] == "regressed"


def test_how_many_causes_people_get(write):
    sides = many(write, 12, 40)
    assert len(cells("diff", *sides, table=0)) == 8 and "4 more causes" in run("diff", *sides).out
    assert len(cells("check", *sides, table=0, status=1)) == 4
    assert len(cells("diff", "--limit", 0, *sides, table=0)) == len(ask("diff", "--limit", 1, *sides)["causes"]) == 12


def test_percentages(write):
    sides = exact_pair(write, {"a": 100, "b": 300}, {"a": 150, "b": 150, "new": 200})
    a, new = (row(ask("diff", *sides), name) for name in ("a", "new"))
    assert (a["change_percent"], a["share_change_percent"]) == (50, 20)
    assert (new["change_percent"], new["share_change_percent"]) == (None, None)


def test_intervals_are_shown_only_where_runs_give_them(write):
    noisy = repeated(write, "base", STEADY), repeated(write, "head", {**STEADY, "main;steady_0": 2000})
    assert "95% interval" in run("diff", *noisy).out
    assert "95% interval" not in run("diff", "--kind", "exact", *noisy).out
    assert "95% interval" not in run("diff", noisy[0], noisy[1] / "0.folded").out
    # Only `a` has noise, and it is not the last row.
    runs = write_side(write, "runs", (folded({"a": cost, "b": 10}) for cost in (10, 20)))
    other = write_side(write, "other", (folded({"a": cost, "b": 10}) for cost in (10, 30)))
    assert "95% interval" in run("diff", "--kind", "exact", runs, other).out


def test_the_totals_of_moved_rows(write):
    def totals(base, head):
        functions = ask("diff", *exact_pair(write, base, head))["functions"]
        return {each["name"]: each["total_verdict"] for each in functions}

    apart, together = {"p": 1000, "p;f": 2000}, {"p": 3000}
    assert totals(apart, together) == totals(together, apart) == {"p": "no-evidence", "f": "moved"}
    assert totals({"p;old": 1000}, {"p;new": 1000}) == {"p": "no-evidence", "old": "moved", "new": "moved"}
    renamed = totals({"p;old": 1000, "p;old;g": 1000}, {"p;new": 1000, "p;new;g": 1200})
    assert renamed == {"p": "regressed", "old": "moved", "new": "regressed", "g": "regressed"}


def test_the_order_holds_beyond_the_rows_that_people_get(write):
    numbers = random.Random(1).sample(range(80), 80)
    sides = exact_pair(write, {f"f{n}": 1000 for n in numbers}, {f"f{n}": 3000 - n for n in numbers})
    expected = [f"f{n}" for n in range(80)]
    assert names(ask("diff", *sides)["functions"]) == expected
    assert [name for _, name in listed("diff", "--limit", 70, *sides)] == expected[:70]
    assert [name for _, name in listed("diff", "--function", "f[5-7].", *sides)] == expected[50:]
    outcome = run("check", "--allow", "^f[0-4]?.$", *sides, status=1).out
    assert re.findall(r"(f\d+) regressed by", outcome) == expected[50:55]


def test_a_fall_is_a_change_too_and_percentages_keep_its_sign(write):
    sides = exact_pair(write, {"a": 10000, "b": -1000}, {"a": 9999, "b": -500})
    assert listed("diff", *sides) == [("regressed", "b"), ("small", "a")]
    b = row(ask("diff", *sides), "b")
    assert b["change_percent"] == 50
    assert b["share_change_percent"] == pytest.approx(100 * (1 - 500 / 9499 / (1000 / 9000)))


def test_noise_in_totals_alone_gives_intervals(write):
    base = write_side(write, "base", (folded({"a;f": cost, "b;f": 30 - cost}) for cost in (10, 20)))
    head = write_side(write, "head", (folded({"a;f": cost, "b;f": 40 - cost}) for cost in (10, 20)))
    assert "95% interval" in run("diff", "--kind", "exact", base, head).out


def test_changes_that_are_each_too_small_make_a_cause_together(write):
    """Of the 1,500 by which its total rises, 900 are its own, which is under a thousandth of the run."""
    base = {"rest": 10**6, "p": 1000, "p;f": 1000}
    sides = exact_pair(write, base, {**base, "p": 1900, "p;f": 1600})
    assert causes(ask("diff", *sides)) == [("regressed", "p")]


def test_a_callee_explains_its_caller_by_its_self_cost_too(write):
    """Under `p`, `f` gains what its callee loses under `q`, so its own total stays."""
    base = {"p": 1000, "p;f": 1000, "q;f": 1000, "q;f;g": 3000}
    head = {"p": 1000, "p;f": 3000, "q;f": 1000, "q;f;g": 1000}
    assert listed("diff", *exact_pair(write, base, head)) == [("regressed", "f"), ("improved", "g")]
