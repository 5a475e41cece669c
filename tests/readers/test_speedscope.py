import json

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "speedscope"
SAMPLED = {"type": "sampled", "unit": "none", "samples": [[0, 1], []], "weights": [3, 2]}


@pytest.fixture
def document(write):
    frames = [{"name": "a"}, {"name": "b"}]
    return lambda *profiles: write("a.json", json.dumps({"shared": {"frames": frames}, "profiles": profiles}))


def evented(*events):
    return {"type": "evented", "unit": "none", "events": [dict(zip(("type", "frame", "at"), e)) for e in events]}


def test_profiles_are_threads_and_add_up():
    top = ask("top", FOLDER / "two-threads.json")
    assert (top["format"], top["total"], figures(top)["compress"]) == ("speedscope", 2.25e9, (1.375e9, 1.375e9))
    assert ask("top", "--thread", "back", FOLDER / "two-threads.json")["total"] == 0.75e9


def test_py_spys_lines_are_one_function():
    # The figures come from a separate script that adds up the weights.
    top = ask("top", FOLDER / "py-spy.json")
    walk = row(top, "walk_section")
    assert (top["total"], walk["self"], walk["total"]) == (3.03e9, 0.03e9, 2.31e9)


def test_the_gap_between_events_goes_to_the_open_stack():
    top = ask("top", FOLDER / "evented.json")
    assert (top["kind"], top["total"]) == ("traced", 8e6)
    assert figures(top, "self", "total", "file") == {
        "run": (0.8e6, 3e6, None),
        "parse": (2.2e6, 2.2e6, "src/p.c"),
        "emit": (5e6, 5e6, "e.c"),
    }


@pytest.mark.parametrize(
    "unit, metric, total",
    [("none", "samples", 5), ("bytes", "bytes", 5), ("nanoseconds", "time", 5), ("microseconds", "time", 5000)],
)
def test_units_and_samples_without_frames(document, unit, metric, total):
    top = ask("top", document(SAMPLED | {"unit": unit}))
    assert (top["metric"], top["total"], row(top, "b")["self"]) == (metric, total, total * 3 / 5)


def test_frames_left_open_get_a_warning(document):
    top = ask("top", document(evented(("O", 0, 0), ("O", 1, 2), ("C", 1, 5))))
    assert (figures(top), warning_codes(top)) == ({"a": (2, 5), "b": (3, 3)}, ["cut-short"])


@pytest.mark.parametrize(
    "profile, message",
    [
        (SAMPLED | {"samples": [[0], [2]]}, "profiles[1].samples[1]: expected indices into shared.frames"),
        (SAMPLED | {"weights": [1, None]}, "profiles[1].weights[1]: expected a number"),
        (SAMPLED | {"weights": [1]}, "profiles[1]: expected as many weights as samples (2), found 1"),
        (SAMPLED | {"weights": [1, 1, 1]}, "profiles[1]: expected as many weights as samples (2), found 3"),
        (SAMPLED | {"unit": "ticks"}, "found 'ticks'"),
        (SAMPLED | {"type": "flat"}, "expected sampled or evented"),
        (evented(("O", 0, 5), ("C", 0, 4)), "events[1]: expected a number in 'at', not below"),
        (evented(("O", 0, 0), ("C", 1, 4)), "events[1]: expected it to close the frame that was opened last"),
    ],
)
def test_bad_input(document, profile, message):
    assert message in refusal("top", document(SAMPLED, profile))
