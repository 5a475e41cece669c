"""A title or log line that ends in a number has the form of a folded stack, but must not pass for one unnoticed."""

import pytest
from tool import ask, figures, refusal, run, warning_codes

STACKS = "main;load 7\nmain;store 3\n"


def top(text, *options):
    return ask("top", *options, "-", stdin=text.encode())


@pytest.mark.parametrize(
    "title",
    ["Results of run 3", "Samples: 1200", "perf: sampled at 99", "Fri Mar  1 12:00:07 UTC 2024", "2024-03-01 build 17"],
)
def test_a_clear_title_is_skipped(title):
    document = top(f"{title}\n{STACKS}")
    assert (document["total"], warning_codes(document)) == (10, ["stray-lines"])


@pytest.mark.parametrize("line", ["Total: 10", "[12:00:07] INFO done; exit code 1"])
def test_a_log_line_is_skipped_wherever_it_stands(line):
    document = top(f"{STACKS}{line}\n{STACKS}{line}")
    assert (document["total"], warning_codes(document)) == (20, ["stray-lines"])


@pytest.mark.parametrize("line", ["Run 3", "nightly build 3", "=== Run 3", "GC Thread 3"])
def test_a_line_that_may_be_either_is_counted_and_quoted(line):
    document = top(f"{line}\n{STACKS}")
    (warning,) = document["warnings"]
    assert (document["total"], warning["code"], warning["line"]) == (13, "doubtful-line", 1)
    assert f"'{line}'" in warning["message"]
    assert warning_codes(top(f"{line}\n{STACKS}", "--input-format", "folded")) == []


@pytest.mark.parametrize(
    "frame", ["swapper", "(idle)", "[unknown]", "<module> (a.py:1)", "RunLoop", "-[View draw:in:]", "thread (7): Main"]
)
def test_a_lone_frame_is_a_stack(frame):
    document = top(f"{frame} 3\n{STACKS}")
    assert (document["total"], warning_codes(document)) == (13, [])


@pytest.mark.parametrize("frame", ["Main", "Signal dispatcher thread", "tmux: server"])
def test_a_frame_that_other_stacks_have_is_no_title(frame):
    document = top(f"{frame} 3\n{frame};poll 4\n")
    assert (figures(document), warning_codes(document)) == ({frame: (3, 7), "poll": (4, 4)}, [])


def test_headings_of_another_format_are_no_stacks():
    assert "known format" in refusal("top", "-", stdin=b"version: 1\ncreator: xdebug 3.2\npid: 20391\n")


def test_the_drop_in_takes_every_line_as_the_script_does(write):
    path = write("a.folded", "Samples: 5\nmain;load 7\n")
    assert run("difffolded", path, path).out == "Samples: 5 5\nmain;load 7 7\n"
