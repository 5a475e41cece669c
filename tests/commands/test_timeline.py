"""`timeline`: spans, the outline, and what the picture holds without its script."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from profiles import write_side
from timed_profiles import MS, PHASES, WRITERS, cpuprofile, mantid, perf_script, speedscope, trace, trace_events
from tool import ask, refusal, run

SVG = "{http://www.w3.org/2000/svg}"
SPANS = [("main", 0, 0, 100), ("load", 1, 0, 20), ("work", 1, 20, 60), ("parse", 2, 20, 50), ("save", 1, 60, 100)]
GREY = 4


def lanes(*args, side=0):
    threads = ask("timeline", *args)["sides"][side]["threads"]
    return [
        [(each["name"], each["depth"], each["start"] / MS, each["end"] / MS) for each in thread["spans"]]
        for thread in threads
    ]


def draw(*args):
    return ElementTree.fromstring(run("timeline", "--svg", *args).stdout)


def boxes(picture, side):
    """(tooltip's lines, x, width, shade)"""
    return [
        (
            group[0].text.split("\n"),
            float(group[1].get("x")),
            float(group[1].get("width")),
            int(group.get("class").split()[0][1:]) - GREY,
        )
        for group in picture.find(f".//*[@id='{side}']").iter(f"{SVG}g")
        if group.get("data-path")
    ]


@pytest.mark.parametrize("writer", WRITERS)
def test_every_format_gives_the_same_spans(write, writer):
    path = write("run", writer(PHASES))
    assert lanes(path) == [SPANS]
    assert ask("timeline", path)["sides"][0]["length"] == 100 * MS


@pytest.mark.parametrize("writer", WRITERS)
def test_a_stretch_keeps_the_run_s_clock(write, writer):
    arguments = write("run", writer(PHASES)), "--from", "30ms", "--to", "70ms"
    assert lanes(*arguments) == [[("main", 0, 30, 70), ("work", 1, 30, 60), ("parse", 2, 30, 50), ("save", 1, 60, 70)]]
    assert [(side["start"], side["length"]) for side in ask("timeline", *arguments)["sides"]] == [(30 * MS, 40 * MS)]


def test_traced_calls_that_touch_stay_apart(write):
    expected = [[("a", 0, 0, 4), ("b", 1, 0, 2), ("b", 1, 2, 4), ("a", 0, 4, 6)]]
    assert lanes(write("trace", trace([(name, 1, start, end) for name, _, start, end in expected[0]]))) == expected
    steps = ["O 0 0", "O 1 0", "C 1 2", "O 1 2", "C 1 4", "C 0 4", "O 0 4", "C 0 6"]
    events = [dict(type=kind, frame=int(frame), at=int(at)) for kind, frame, at in map(str.split, steps)]
    assert lanes(write("events", speedscope("ab", type="evented", events=events))) == expected


def test_a_sleep_ends_sampled_spans_and_a_wait_for_a_processor_does_not(write):
    text = "".join(
        perf_script([(f"main;{name}", 10)], start=start) for name, start in [("a", 0), ("b", 15), ("b", 100)]
    )
    expected = [("main", 0, 0, 25), ("a", 1, 0, 10), ("b", 1, 15, 25), ("main", 0, 100, 110), ("b", 1, 100, 110)]
    assert lanes(write("run", text)) == [expected]


def test_a_collection_lies_inside_the_call_that_it_interrupted(write):
    names = ["main;f", "(garbage collector)", "main;f", "(program)", "main", "(idle)", "(garbage collector)"]
    assert lanes(write("run", cpuprofile([(name, 1) for name in names]))) == [
        [
            ("main", 0, 0, 5),
            ("f", 1, 0, 4),
            ("(garbage collector)", 2, 1, 2),
            ("(program)", 2, 3, 4),
            ("(idle)", 0, 5, 6),
            ("(garbage collector)", 0, 6, 7),
        ]
    ]


def test_each_side_keeps_its_own_names_and_one_run_has_no_renames(write):
    both = write("both", trace([("main", 1, 0, 10), ("load", 1, 1, 4), ("save", 1, 6, 9)]))
    halves = both, "--base-to", "5ms", "--head-from", "5ms"
    assert "Self cost grew in save +3.00 ms" in run("timeline", *halves).out
    assert [lanes(both, *halves, side=side)[0][1][0] for side in (0, 1)] == ["load", "save"]


def test_threads_of_one_name_have_a_lane_each_and_filters_apply(write):
    path = write("run", perf_script(PHASES, "pool 7/9", 5) + perf_script(PHASES, "pool 7/8"))
    threads = ask("timeline", path)["sides"][0]["threads"]
    assert [(each["name"], each["id"], each["spans"][0]["start"]) for each in threads] == [
        ("pool", "7/8", 0),
        ("pool", "7/9", 5 * MS),
    ]
    assert lanes(path, "--thread", "^8$", "--hide", "main|work", "--ignore", "save") == [
        [("load", 0, 0, 20), ("parse", 0, 20, 50)]
    ]
    assert lanes(path, "--depth", 1, "--limit", 1) == [SPANS[:1]]


def test_a_browser_s_tasks_stand_beside_its_samples(write):
    nodes = [dict(id=1, callFrame=dict(functionName="(root)")), dict(id=2, parent=1, callFrame=dict(functionName="f"))]
    data = dict(
        startTime=7e6, endTime=7e6 + 3000, cpuProfile=dict(nodes=nodes, samples=[2, 2]), timeDeltas=[1000, 1000]
    )
    profile = dict(ph="P", name="Profile", pid=1, tid=1, id=1, ts=7e6, args=dict(data=data))
    path = write("trace", json.dumps([*json.loads(trace([("Task", 1, 0, 5)])), profile]))
    assert lanes(path) == [[("Task", 0, 0, 5)], [("f", 0, 1, 3)]]
    assert lanes(path, "--metric", "js-time") == [[("f", 0, 1, 3)]]


def test_the_outline_has_the_longest_spans_in_order_and_csv_has_all(write):
    path = write("run", trace_events(PHASES))
    lines = [" ".join(line.split()) for line in run("timeline", path, "--limit", 3).out.splitlines()]
    assert lines[3:] == [
        "thread 1/1",
        "0 s 0.100 s main",
        "20.0 ms 40.0 ms work",
        "60.0 ms 40.0 ms save",
        "",
        "2 more spans; --limit 0 lists them.",
    ]
    rows = csv.DictReader(io.StringIO(run("timeline", path, "--csv").out))
    assert [(row["name"], int(row["depth"]), int(row["start"]) / MS, int(row["end"]) / MS) for row in rows] == SPANS


def test_two_sides_share_a_scale_and_the_call_that_grew_has_the_colour(write):
    base = write("base", trace([("fit", 1, 0, 20), ("fit", 1, 20, 40), ("old", 1, 40, 42)]))
    head = write("head", trace([("fit", 5, 0, 20), ("fit", 5, 20, 100)]))
    picture = draw(base, head, "--width", 1032)
    assert [box[1:] for box in boxes(picture, "base")] == [(16, 200, 0), (216, 200, 4), (416, 20, -2)]
    assert [box[1:] for box in boxes(picture, "head")] == [(16, 200, 0), (216, 800, 4)]
    assert boxes(picture, "head")[1][0] == ["fit", "80.0 ms, from 20.0 ms", "20.0 ms → 80.0 ms (+60.0 ms, +300%)"]
    assert "Self cost grew in fit +60.0 ms" in run("timeline", base, head).out


def test_a_change_within_counting_noise_is_grey(write):
    sides = [write(f"{extra}", perf_script([("a", 20 + extra // 10), ("b", 20 + extra)])) for extra in (0, 50)]
    assert [(box[0][0], box[3]) for box in boxes(draw(*sides), "head")] == [("a", 0), ("b", 4)]


def test_thin_spans_are_merged_and_none_is_lost(write):
    spans = [(f"step{at % 7}", 1, at / 100, (at + 1) / 100) for at in range(100_000)]
    picture = draw(write("trace", trace([*spans, ("finish", 1, 1000, 2000)])))
    drawn = boxes(picture, "profile")
    counts = [re.search(r"([\d,]+) merged spans", box[0][1]) for box in drawn]
    assert sum(int(count[1].replace(",", "")) if count else 1 for count in counts) == 100_001
    assert len(drawn) <= 20_000 and drawn[-1][0] == ["finish", "1.00 s, from 1.00 s"]
    assert "too thin to see, and are merged" in "".join(picture.itertext())


def test_names_stay_text(write):
    name = "</title><script>alert(1)</script>]]>&\x1b"
    events = [
        dict(ph="X", name=name, pid=1, tid=1, ts=0, dur=5),
        dict(ph="M", name="thread_name", pid=1, tid=1, args=dict(name=name)),
    ]
    path = write("trace", json.dumps(events))
    picture = draw(path)
    assert boxes(picture, "profile")[0][0][0].startswith(name[:-1]) and len(picture.findall(f".//{SVG}script")) == 1
    assert "\x1b" not in run("timeline", path).out


READINGS = """# Elapsed time   CPU (%)     Real (MB)   Virtual (MB) Threads info
START_TIME: 1699999999.5
1699999999.900000        5.000       10.000     2048.000 [pthread(id=7, user_time=0.1, system_time=0.0)]
1700000000.010000      100.000       20.000     2048.000 [pthread(id=7, user_time=0.1, system_time=0.0)]
1700000000.090000      350.000      512.000     2048.000 [pthread(id=7, user_time=0.2, system_time=0.0)]
"""


def test_mantid_s_readings_are_found_or_named(write):
    timing = write("run/algotimeregister.out", mantid(PHASES))
    expected = [
        dict(time=10 * MS, cpu_percent=100, resident_bytes=20 << 20),
        dict(time=90 * MS, cpu_percent=350, resident_bytes=512 << 20),
    ]
    assert [side["readings"] for side in ask("timeline", timing, timing, write("usage", READINGS))["sides"]] == [
        [],
        expected,
    ]
    write("run/mantidprofile.txt", READINGS)
    write(
        "run/mantiddisk.txt", "# Elapsed time ReadChars (Mbit per sec)\nSTART_TIME: 1.0\n1.5 0.000 0.000 0.000 2.000\n"
    )
    for operand in (timing, timing.parent):
        assert ask("timeline", operand)["sides"][0]["readings"] == expected
    assert ask("top", timing.parent)["runs"] == 1
    words = "".join(draw(timing).itertext())
    assert "CPU up to 350%" in words and "Memory up to 512 MiB" in words
    other = write("other", READINGS.replace("17000", "18000"))
    assert "none of its readings falls within" in run("timeline", timing, other).err


def test_of_several_runs_one_is_shown_and_named(write):
    done = run("timeline", write_side(write, "runs", ["", trace_events(PHASES), trace_events(PHASES[:1])]))
    assert "of 3 files, showing the first that holds a run" in done.err and "save" in done.out
    both = write("both", mantid(PHASES) + mantid(PHASES[:1]))
    assert "first of its 2 runs" in run("timeline", both).err
    assert lanes(both, "--select-run", 2) == [[("main", 0, 0, 20), ("load", 1, 0, 20)]]


@pytest.mark.parametrize(
    "options, message",
    [
        (("--by", "thread"), "cannot be --by thread"),
        (("--svg", "--json"), "do not go with a picture"),
        (("--width", "800"), "are for a picture"),
        (("--metric", "calls"), "no span has a length"),
    ],
)
def test_options_that_do_not_fit_are_refused(write, options, message):
    assert message in refusal("timeline", write("run", mantid(PHASES)), *options)


def test_a_format_without_times_is_refused(write):
    assert "which a timeline needs" in refusal("timeline", write("folded", "a 1\n"))


def test_very_deep_calls_are_listed_whole_and_drawn_in_part(write):
    depth = 20_000
    path = write("trace", trace([(f"f{at % 50}", 1, at, 2 * depth - at) for at in range(depth)]))
    assert lanes(path)[0][-1] == ("f49", depth - 1, depth - 1, depth + 1)
    picture = draw(path, path)
    assert len(boxes(picture, "head")) == 48 and "Deeper spans are left out" in "".join(picture.itertext())
