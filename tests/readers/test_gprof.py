"""Times are those that gprof printed; calls follow from fixtures/gprof/support/parity.c."""

import re
import subprocess

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "gprof"
GNU = (FOLDER / "gnu.txt").read_text()
FLAT, GRAPH = GNU.split("\t\t\tCall graph")
MS = 1_000_000

# fib(12) makes 2 * F(13) - 1 calls. Members of a cycle have no total.
CALLS = {"main": None, "even": 11, "odd": 10, "spin": 11, "fib": 465}
COSTS = {
    "main": (0, 240 * MS),
    "even": (80 * MS, None),
    "odd": (0, None),
    "spin": (90 * MS, 90 * MS),
    "fib": (70 * MS, 70 * MS),
}


def callees(document, name):
    return {edge["name"]: (edge["total"], edge["calls"]) for edge in row(document, name)["callees"]}


@pytest.mark.parametrize("name", ["gnu.txt", "bsd.txt"])
def test_both_styles(name):
    top = ask("top", FOLDER / name)
    assert (top["format"], top["metric"], top["kind"], top["total"]) == ("gprof", "time", "sampled", 240 * MS)
    assert figures(top) == COSTS
    assert figures(top, "calls") == CALLS
    assert top["warnings"] == []


@pytest.mark.parametrize("text", [GNU, GRAPH, GNU.replace("\n", "\n\n")], ids=["both", "graph", "double-spaced"])
def test_edges(write, text):
    calls = ask("calls", write("report", text))
    assert callees(calls, "main") == {"even": (160 * MS, 1), "fib": (70 * MS, 1), "spin": (10 * MS, 1)}
    assert callees(calls, "odd") == {"spin": (80 * MS, 10), "even": (None, 10)}
    assert callees(calls, "fib") == {"fib": (None, 464)}
    assert callees(calls, "spin") == {}


def test_flat_profile_alone_has_no_totals(write):
    top = ask("top", write("flat", FLAT))
    assert figures(top) == {"spin": (90 * MS, None), "even": (80 * MS, None), "fib": (70 * MS, None), "odd": (0, None)}
    assert top["warnings"] == []


def test_function_that_only_the_flat_profile_lists(write):
    top = ask("top", write("report", GNU.replace("  odd\n", "  odd\n  4.00  0.25  0.01      mcount\n", 1)))
    assert figures(top) == {**COSTS, "mcount": (10 * MS, None)}


def test_rows_by_line_add_up_to_functions():
    top = ask("top", FOLDER / "by-line.txt")
    assert figures(top, "self") == {"spin": 90 * MS, "even": 80 * MS, "fib": 70 * MS, "odd": 0}
    assert {"main": None, **figures(top, "calls")} == CALLS
    assert (row(top, "fib")["file"], row(top, "fib")["total"]) == ("parity.c", None)


def test_static_functions_of_one_name_stay_apart(write):
    top = ask("top", write("report", GNU.replace("spin", "fib")))
    assert sorted(f["self"] for f in top["functions"] if f["name"] == "fib") == [70 * MS, 90 * MS]
    assert top["total"] == 240 * MS


def test_long_index_that_gprof_cuts(write):
    text = GNU.replace("[6]     29.2", "[12345  29.2").replace("[6]", "[12345]")
    assert figures(ask("top", write("report", text))) == COSTS


def test_names_with_blanks_and_brackets(write):
    name = "größe<3>::operator[](int (&) [4], char) const [clone .isra.0]"
    assert row(ask("top", write("report", GNU.replace("spin", name))), name)["self"] == 90 * MS


def test_translated_headings(write):
    text = re.sub(r"(?m)^(Flat profile:|Each sample.*|  %   cum.*|index %.*)$", "Überschrift", GNU)
    top = ask("top", write("report", text))
    assert (figures(top), warning_codes(top)) == (COSTS, ["stray-lines"])


@pytest.mark.parametrize(
    "text, code",
    [
        (GRAPH[: GRAPH.index("[3]     37.5")], "cut-short"),
        (FLAT[: FLAT.index(" 29.21")], "partial-listing"),
        (GRAPH[: GRAPH.index("[3]     37.5")].replace("[3]", "(3)").replace("[5]", "(5)").replace("[6]", "(6)")
         .replace("[4]", "(4)"), "partial-listing"),
        (FLAT.replace("0.08", "nan"), "damaged"),
    ],
)
def test_missing_rows_are_noticed(write, text, code):
    assert code in warning_codes(ask("top", write("report", text)))


def test_two_listings_in_one_file_are_refused(write):
    assert "a second listing" in refusal("top", write("report", GNU + GNU))


@pytest.mark.needs("gcc", "gprof")
@pytest.mark.parametrize("options", [[], ["-T"], ["-z"], ["--inline-file-names"]])
def test_live_listing_with_its_explanations(tmp_path, write, options):
    subprocess.run(["gcc", "-g", "-pg", FOLDER / "support" / "parity.c"], cwd=tmp_path, check=True)
    subprocess.run(["./a.out"], cwd=tmp_path, check=True)
    top = ask("top", write("report", subprocess.check_output(["gprof", *options], cwd=tmp_path)))
    assert {name: row(top, name)["calls"] for name in CALLS} == CALLS
    assert top["warnings"] == []


def test_rows_by_line_keep_their_lines():
    by_line = ask("top", "--by", "line", FOLDER / "by-line.txt")
    assert {f["line"]: f["self"] for f in by_line["functions"] if f["self"]} == {
        5: 60 * MS,
        6: 30 * MS,
        13: (60 + 20) * MS,
        25: (50 + 10) * MS,
        26: 10 * MS,
    }
