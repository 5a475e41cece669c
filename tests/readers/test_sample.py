import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

PATH = FIXTURES / "sample" / "ledger.txt"
REPORT = PATH.read_text()
COSTS = {
    "main": (100 - 70 - 20 - 5, 100),
    "parse(char const*, int)": ((70 - 40 - 10) + (40 - 25), 70),
    "+[Store open:]": (25 + 20 + 5, 50),
    "0x3c18": (10, 10),
    "thread_start": (0, 98),
    "__psynch_cvwait": (98, 98),
}


def test_call_graph():
    top = ask("top", PATH)
    assert (top["format"], top["metric"], top["total"], top["warnings"]) == ("sample", "samples", 200, [])
    assert figures(top) == COSTS
    assert (row(top, "+[Store open:]")["module"], row(top, "0x3c18")["module"]) == ("Store (Beta)", "ledger")


def test_threads_are_labels():
    assert figures(ask("top", "--by", "thread", PATH), "self") == {"com.apple.main-thread": 100, "io worker": 100}


@pytest.mark.parametrize(
    "text",
    [
        "Sampling process 4100 for 3 seconds with 1 millisecond of run time between samples\n" + REPORT,
        REPORT[REPORT.index("Call graph:"):],
        REPORT.replace("\n", "\n\n"),
    ],
    ids=["activity-monitor", "no-header", "double-spaced"],
)
def test_as_users_save_it(write, text):
    top = ask("top", write("report", text))
    assert (figures(top), top["warnings"]) == (COSTS, [])


def test_cut_report(write):
    top = ask("top", write("report", REPORT[: REPORT.index("ead_start")]))
    assert (top["total"], warning_codes(top)) == (200, ["cut-short"])
    assert "thr" not in figures(top)


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("! 40 parse", "! 71 parse", "line 11: the count is 71, but the caller has only 70 samples left"),
        ("! 40 parse", "!   40 parse", "line 11: expected an indent of 10 characters, found 12"),
        ("! 40 parse", "! 4O parse", "line 11: expected a count and a name"),
    ],
)
def test_refusals(write, old, new, cause):
    assert cause in refusal("top", write("report", REPORT.replace(old, new)))
