"""Each way in which a profiler spells a unit."""

import json

import pytest
from tool import ask

TIME, SIZE = "nanoseconds", "bytes"


def unit_and_total(text):
    document = ask("top", "-", stdin=text.encode())
    return document["unit"], document["total"]


@pytest.mark.parametrize(
    "spellings, unit, scale",
    [
        ("ns nsec nanos Nanoseconds", TIME, 1),
        ("us \u03bcs \u00b5s usecs microsecond", TIME, 10**3),
        ("ms msec MILLISECONDS", TIME, 10**6),
        ("s sec secs seconds", TIME, 10**9),
        ("hrs hour", TIME, 3600 * 10**9),
        ("B By bytes", SIZE, 1),
        ("kB kbytes KiB kilobytes", SIZE, 2**10),
        ("MB mbyte", SIZE, 2**20),
        ("TB terabytes", SIZE, 2**40),
    ],
)
def test_spellings(spellings, unit, scale):
    for spelling in spellings.split():
        profile = {"type": "sampled", "unit": spelling, "samples": [[0]], "weights": [3]}
        text = json.dumps({"shared": {"frames": [{"name": "a"}]}, "profiles": [profile]})
        assert unit_and_total(text) == (unit, 3 * scale), spelling


@pytest.mark.parametrize(
    "headings, unit, scale",
    [
        pytest.param("events: cpu(ms)", TIME, 10**6, id="pprof"),
        pytest.param("events: alloc_space(kB)", SIZE, 1024, id="pprof's heap"),
        pytest.param("event: ns : Nanoseconds\nevents: ns", TIME, 1, id="pyprof2calltree"),
        pytest.param("event: s : Seconds\nevents: s", TIME, 10**9, id="pyprof2calltree in seconds"),
        pytest.param("events: Microseconds", TIME, 1000, id="a unit alone"),
        pytest.param("event: sysTime : sysTime (elapsed us)\nevents: sysTime", TIME, 1000, id="valgrind"),
        pytest.param("events: wall_time", TIME, 1000, id="ruby-prof"),
        pytest.param("events: Time_(\u00b5s)", TIME, 1000, id="xdebug"),
        pytest.param("events: samples(count)", "count", 1, id="a count"),
        pytest.param("event: B : Branches taken\nevents: B", "count", 1, id="a letter"),
    ],
)
def test_callgrind_events(headings, unit, scale):
    assert unit_and_total(f"{headings}\nfl=a.c\nfn=main\n1 3\n") == (unit, 3 * scale)
