import pytest
from tool import FIXTURES, ask, figures, refusal, warning_codes

ALGORITHMS = FIXTURES / "mantid" / "algorithms.out"
HEADER = "START_POINT: 1700000000000000000 MAX_THREAD: 2\n"


def records(*spans):
    return "".join(f"ThreadID=1, AlgorithmName={name}, StartTime={a}, EndTime={b}\n" for name, a, b in spans)


def test_records_nest_within_their_thread():
    top = ask("top", ALGORITHMS)
    assert (top["format"], top["metric"], top["total"], top["warnings"]) == ("mantid", "time", 5300, [])
    assert figures(top, "self", "total", "calls") == {
        "Load": (700, 1000, 1),
        "LoadInstrument": (300, 300, 1),
        "FitPeaks": (1200, 2000, 1),
        "Fit": (2600, 2600, 3),
        "Rebin2D": (500, 500, 1),
    }
    assert ask("tree", ALGORITHMS)["estimated"] is False


def test_of_equal_spans_the_later_line_is_the_parent(write):
    top = ask("top", write("a.out", HEADER + records(("child", -5, 5), ("parent", -5, 5))))
    assert figures(top) == {"parent": (0, 10), "child": (10, 10)}


def test_timers_that_overlap_in_part_keep_their_lengths(write):
    top = ask("top", write("a.out", HEADER + records(("a", 0, 10), ("b", 5, 15), ("parent", 0, 16))))
    assert figures(top) == {"parent": (1, 16), "a": (5, 10), "b": (10, 10)}


def test_names_are_free_text(write):
    name = "Größe 2, StartTime=x"
    assert figures(ask("top", write("a.out", HEADER + records((name, 0, 3)))), "self") == {name: 3}


def test_each_header_starts_a_run(write):
    top = ask("top", write("a.out", HEADER + records(("a", 0, 10)) + HEADER + records(("a", 2, 5))))
    assert (top["runs"], figures(top)) == (2, {"a": (13, 13)})


@pytest.mark.parametrize(
    "line, code",
    [
        ("Mantid started\n", "stray-lines"),
        (records(("backwards", 9, 1)), "damaged"),
        (records(("huge", 0, 2**63)), "damaged"),
        ("ThreadID=1, AlgorithmName=b, Start", "cut-short"),
    ],
)
def test_unreadable_lines_get_a_warning(write, line, code):
    top = ask("top", write("a.out", HEADER + records(("a", 0, 10)) + line))
    assert (top["total"], [(w["code"], w["line"]) for w in top["warnings"]]) == (10, [(code, 3)])


def test_a_header_alone_is_refused(write):
    assert "holds no cost" in refusal("top", write("a.out", HEADER))


def test_timer_lines_give_totals_and_calls_only():
    top = ask("top", FIXTURES / "mantid" / "timers.log")
    assert warning_codes(top) == []
    assert figures(top, "self", "total", "calls") == {
        "Histogram::add": (None, 3.5e9, 250),
        "Bank::read": (None, 0.75e9, 2),
        "Bank::close": (None, 42_000, 1),
    }


def test_an_accumulator_that_falls_is_a_new_one(write):
    line = 'Elapsed time (sec) in "f": {}; Number of entrances: {}\n'
    path = write("a.log", "".join(line.format(*printed) for printed in [(1, 10), (4, 30), (4, 30), (2, 5)]))
    assert figures(ask("top", path), "total", "calls") == {"f": (6e9, 35)}
