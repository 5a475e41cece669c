"""The reports are made up in VTune's layouts, and the expected figures are sums of their rows."""

import re

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "vtune"
TREE = (FOLDER / "top-down.csv").read_text()
GPROF_CC = (FOLDER / "gprof-cc.txt").read_text()
MS = 1_000_000
FIND = "table<int, char>::find"
LOOP = "[Loop at line 64 in hash]"
TREE_COSTS = {
    "main": (100 * MS, 2000 * MS),
    "parse": (500 * MS, 1200 * MS),
    "hash": (1200 * MS, 1200 * MS),
    FIND: (200 * MS, 700 * MS),
}


def test_hotspots_add_inlined_copies():
    top = ask("top", FOLDER / "hotspots.csv")
    assert (top["format"], top["metric"], top["total"], top["warnings"]) == ("vtune", "CPU Time", 1000 * MS, [])
    assert figures(top) == {"hash": (600_041_000, None), FIND: (370 * MS, None), "func@0x6b2daccf": (29_959_000, None)}
    assert (row(top, "hash")["module"], row(top, "hash")["file"]) == ("app", "hash.cpp")
    assert row(top, "func@0x6b2daccf")["file"] is None


@pytest.mark.parametrize("name", ["hotspots.csv", "hotspots.txt"])
@pytest.mark.parametrize(
    "metric, unit, total",
    [
        ("CPU Time", "nanoseconds", 1000 * MS),
        ("CPU Time:Spin Time", "nanoseconds", 60 * MS),
        ("Instructions Retired", "count", 3_700_000_000),
    ],
)
def test_columns_are_metrics(name, metric, unit, total):
    top = ask("top", "--metric", metric, FOLDER / name)
    assert (top["unit"], top["total"]) == (unit, total)


def test_cpu_time_is_the_default_in_any_column(write):
    assert ask("top", write("flat.csv", "CPU Time:Spin Time,CPU Time,Function\n0.5,2.0,f\n"))["total"] == 2000 * MS


def test_text_without_a_final_newline(write):
    top = ask("top", write("flat.txt", (FOLDER / "hotspots.txt").read_text().rstrip()))
    assert (top["total"], top["warnings"]) == (1000 * MS, [])


def test_ratios_are_not_metrics():
    assert "Instructions Retired" in refusal("top", "--metric", "CPI Rate", FOLDER / "hotspots.txt")


@pytest.mark.parametrize("name", ["top-down.csv", "top-down.txt"])
def test_top_down(name):
    top = ask("top", FOLDER / name)
    assert (figures(top), top["total"], top["warnings"]) == (TREE_COSTS, 2000 * MS, [])


def test_top_down_saved_by_a_spreadsheet(write):
    text = TREE.replace('  "table', '"  table')
    assert figures(ask("top", write("tree.csv", text))) == TREE_COSTS


def test_text_with_names_wider_in_bytes_than_in_columns(write):
    text = (FOLDER / "top-down.txt").read_text().replace("parse", "größe")
    assert figures(ask("top", write("tree.txt", text)))["größe"] == TREE_COSTS["parse"]


def test_totals_alone_give_shares(write):
    text = re.sub(r",(CPU Time:Self|0\.\d),", ",", TREE)
    top = ask("top", write("tree.csv", text))
    assert (top["metric"], top["unit"], top["total"]) == ("CPU Time (%)", "count", 100)
    assert figures(top) == {"main": (5, 100), "parse": (25, 60), "hash": (60, 60), FIND: (10, 35)}


def test_memory_tree(write):
    path = write("tree.csv", "Function Stack,Allocation Size:Self,Allocations:Self\nTotal,0,0\n a,64,1\n  b,4096,3\n")
    top = ask("top", path)
    assert (top["unit"], figures(top)) == ("bytes", {"a": (64, 4160), "b": (4096, 4096)})
    assert ask("top", "--metric", "Allocations", path)["total"] == 4


@pytest.mark.parametrize("dropped_rows", [1, 2, 3])
def test_tree_made_with_limit(write, dropped_rows):
    text = "".join(TREE.splitlines(keepends=True)[:-dropped_rows])
    assert warning_codes(ask("top", write("tree.csv", text))) == ["partial-listing"]


def gprof_cc_as_csv():
    lines = GPROF_CC[: GPROF_CC.index("Index by")].splitlines()
    columns = [slice(*dashes.span()) for dashes in re.finditer("-+", lines.pop(1))]
    return "".join(";".join(line[column].rstrip() for column in columns).replace(".", ",") + "\n" for line in lines)


@pytest.mark.parametrize(
    "text",
    [GPROF_CC, GPROF_CC.replace("\n", "\n\n"), GPROF_CC.replace("Index by function name", ""), gprof_cc_as_csv()],
    ids=["text", "double-spaced", "untitled-index", "csv"],
)
def test_gprof_cc(write, text):
    calls = ask("calls", write("report", text))
    assert (calls["format"], calls["metric"], calls["total"], calls["warnings"]) == ("vtune", "CPU Time", 2000 * MS, [])
    assert figures(calls) == {
        "main": (100 * MS, 2000 * MS),
        LOOP: (1400 * MS, 1400 * MS),
        "term": (300 * MS, None),
        "parse": (200 * MS, None),
    }
    assert {(f["name"], edge["name"]): edge["total"] for f in calls["functions"] for edge in f["callees"]} == {
        ("main", "parse"): 1200 * MS,
        ("main", LOOP): 700 * MS,
        ("term", LOOP): 700 * MS,
        ("term", "parse"): None,
        ("parse", "term"): None,
    }


@pytest.mark.parametrize(
    "text, cause",
    [
        (TREE.replace("    hash", "     hash"), "line 7: the row is indented by 5"),
        (re.sub(r"(?m)^ +", "", TREE), "line 4: expected an indented row"),
        ("Function,CPU Time:Difference,CPU Time:Result 1\na,-1.0,2.0\n", "compares two results"),
        ("Function,Function Stack,CPU Time\na,,1.0\n,main,1.0\n", "a report of callers"),
    ],
)
def test_refusals(write, text, cause):
    assert cause in refusal("top", write("report.csv", text))
