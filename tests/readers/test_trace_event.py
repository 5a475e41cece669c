import json
import random
from collections import Counter

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "trace-event"


def span(name, ts, dur, **more):
    return {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": ts, "dur": dur, **more}


def boundary(phase, ts, name="", tid=1):
    return {"ph": phase, "name": name, "pid": 1, "tid": tid, "ts": ts}


@pytest.fixture
def trace(write):
    return lambda *events: write("trace.json", json.dumps(events))


def test_spans_nest_within_their_thread():
    top = ask("top", FOLDER / "spans.json")
    assert (top["format"], top["kind"], top["total"]) == ("trace-event", "traced", 107_500)
    assert figures(top) == {"compile": (50_000, 100_000), "parse": (37_500, 37_500), "emit": (20_000, 20_000)}
    assert (row(top, "compile")["file"], row(top, "compile")["calls"]) == ("driver.py", None)
    assert ask("top", "--thread", "worker", FOLDER / "spans.json")["total"] == 7500


def test_a_py_spy_recording():
    # The figures come from a separate script that replays the B and E events.
    top = ask("top", FOLDER / "py-spy.json.gz")
    walk = row(top, "walk_items")
    assert (top["total"], walk["self"], walk["total"]) == (9_496_706_000, 90_749_000, 7_395_371_000)


def test_the_longer_and_then_the_earlier_in_the_file_is_outside(trace):
    top = ask("top", trace(span("short", 0, 2), span("first", 0, 5), span("second", 0, 5)))
    assert figures(top) == {"first": (0, 5000), "second": (3000, 5000), "short": (2000, 2000)}


@pytest.mark.parametrize("seed", range(5))
def test_any_overlap_agrees_with_a_look_at_each_microsecond(trace, seed):
    draw = random.Random(seed)
    spans = [span(draw.choice("abcde"), draw.randrange(99), draw.randrange(30), tid=i % 2) for i in range(40)]
    selves, totals = Counter(), Counter()
    for tid in (0, 1):
        for moment in range(130):
            stack = [s for s in spans if s["tid"] == tid and s["ts"] <= moment < s["ts"] + s["dur"]]
            names = [s["name"] for s in sorted(stack, key=lambda s: (s["ts"], -s["dur"]))]
            selves.update(names[-1:])
            totals.update(set(names))
    assert figures(ask("top", trace(*spans))) == {name: (selves[name] * 1000, totals[name] * 1000) for name in totals}


def test_unix_times_and_names_as_ids(trace):
    start = 1_700_000_000_000_001
    top = ask("top", trace(span("a", start, 3, pid="CPU", tid="x"), span("b", start + 1, 0.001, pid="CPU", tid="x")))
    assert figures(top, "self") == {"a": 2999, "b": 1}


def test_unpaired_events_get_warnings(trace):
    events = [boundary("B", 0, "open"), span("a", 2, 5), boundary("E", 50, tid=2), span("running", 1, -1)]
    top = ask("top", trace(*events))
    assert figures(top) == {"open": (1000, 7000), "running": (1000, 6000), "a": (5000, 5000)}
    assert warning_codes(top) == ["cut-short", "damaged"]


def test_a_span_without_a_length_gets_a_warning(trace):
    top = ask("top", trace(span("a", 0, 4), span("b", 1, None)))
    assert (top["total"], warning_codes(top)) == (4000, ["damaged"])


@pytest.mark.parametrize(
    "start, end, warnings",
    [
        ("[", "", []),
        ("[\n", ",\n", []),
        ("[", ", {}]", []),
        ("[", ', {"ph": "X", "na', ["cut-short"]),
        ('{"traceEvents": [', ",", ["cut-short"]),
    ],
)
def test_the_array_may_stay_open(write, start, end, warnings):
    top = ask("top", write("trace.json", start + json.dumps(span("a", 0, 4)) + end))
    assert (top["total"], warning_codes(top)) == (4000, warnings)


def test_embedded_samples_agree_with_the_cpuprofile_of_the_same_run(trace):
    def counts(path):
        functions = ask("top", "--metric", "samples", path)["functions"]
        return sorted((f["name"], f["self"], f["total"]) for f in functions if f["total"])

    events = json.loads((FOLDER / "node.json").read_text())["traceEvents"]
    of_cpu_prof = trace(*(event for event in events if event.get("id") != "0x2"))
    assert counts(of_cpu_prof) == counts(FIXTURES / "cpuprofile" / "node.cpuprofile")


def test_two_profilers_on_one_thread_count_its_time_once():
    events = json.loads((FOLDER / "node.json").read_text())["traceEvents"]
    times = [event["ts"] for event in events if event["ph"] == "P"]
    elapsed = (max(times) - min(times)) * 1000
    top = ask("top", FOLDER / "node.json")
    assert top["metric"] == "js-time"
    assert 0.75 * elapsed < top["total"] <= elapsed


def test_chunks_belong_to_the_thread_that_started_their_profile(trace):
    def event(name, tid, ts, **data):
        return {"ph": "P", "name": name, "id": "0x1", "pid": 1, "tid": tid, "ts": ts, "args": {"data": data}}

    root = {"id": 1, "callFrame": {"functionName": "(root)"}}
    f, g = ({"id": i, "parent": i - 1, "callFrame": {"functionName": name}} for i, name in ((2, "f"), (3, "g")))
    path = trace(
        event("ProfileChunk", 9, 130, cpuProfile={"nodes": [root, f], "samples": [2]}, timeDeltas=[10]),
        event("ProfileChunk", 9, 160, cpuProfile={"nodes": [g], "samples": [3, 2]}, timeDeltas=[20, 25], endTime=160),
        event("Profile", 1, 100, startTime=100),
        {"ph": "M", "name": "thread_name", "pid": 1, "tid": 1, "args": {"name": "page"}},
    )
    top = ask("top", "--thread", "page", path)
    assert (top["metric"], figures(top)) == ("time", {"f": (25_000, 50_000), "g": (25_000, 25_000)})


def test_a_lost_chunk_gets_a_warning(trace):
    chunk = {"nodes": [{"id": 5, "parent": 4, "callFrame": {"functionName": "f"}}], "samples": [5, 3]}
    top = ask("top", trace({"ph": "P", "name": "ProfileChunk", "args": {"data": {"cpuProfile": chunk}}}))
    assert (top["total"], figures(top), warning_codes(top)) == (2, {"f": (1, 1)}, ["damaged"])


def test_clangs_sums_are_not_counted_again(trace):
    summary = span("Total Frontend", 0, 9, tid=2, args={"count": 1, "avg ms": 0})
    top = ask("top", trace(span("Frontend", 0, 9), span("Total recall", 9, 1), summary))
    assert figures(top, "self") == {"Frontend": 9000, "Total recall": 1000}


def test_a_table_of_samples(write):
    path = FOLDER / "sample-table.json"
    top = ask("top", "--thread", "js", path)
    assert figures(top, "self", "total", "file") == {"draw": (3, 3, "app.js"), "[root]": (1, 4, None)}
    assert "samples[2]: expected" in refusal("top", write("a.json", path.read_text().replace('"sf": "2"', '"sf": 9')))


@pytest.mark.parametrize(
    "event, message",
    [
        (span("b", None, 1), "traceEvents[1]: expected microseconds in 'ts'"),
        (span("b", 1e18, 1), "traceEvents[1]: expected microseconds in 'ts'"),
        (span("b", 0, "long"), "traceEvents[1]: expected microseconds in 'dur'"),
        (span("b", 9e15, 9e15), "traceEvents[1]: expected microseconds in 'dur'"),
        ({"name": "b", "ts": 1}, "traceEvents[1]: expected a phase"),
        (7, "traceEvents[1]: expected an object"),
    ],
)
def test_bad_input(trace, event, message):
    assert message in refusal("top", trace(span("a", 0, 1), event))


def test_staggered_spans_have_a_limit(trace):
    assert "overlap without nesting" in refusal("top", trace(*(span("a", i, 5000) for i in range(5000))))


def test_many_spans_in_flight_are_ordinary(trace):
    """Each span is the latest for 1 us, and the last for all its 50. Seven names take turns."""
    top = ask("top", trace(*(span(f"request {i % 7}", i, 50) for i in range(100_000))))
    assert (top["total"], top["warnings"]) == (100_049_000, [])
    assert row(top, "request 0")["self"] == len(range(0, 100_000, 7)) * 1000


def test_hermes_s_spans_of_no_length_do_not_hide_its_samples(write):
    def hermes(name, count):
        samples = [{"ts": str(1000 * i), "pid": 1, "tid": "1", "weight": "1", "sf": 1} for i in range(count)]
        document = {"traceEvents": [span("js", 0, 0)], "samples": samples, "stackFrames": {"1": {"name": "render"}}}
        return write(name, json.dumps(document))

    diff = ask("diff", hermes("base", 100), hermes("head", 400))
    assert (diff["metric"], diff["base"]["total"], diff["head"]["total"]) == ("samples", 100, 400)
