"""A profile equals its own conversion: compared with it, every function has one row and the same self cost."""

import pytest
from fixture_files import ALL, each
from profiles import folded
from tool import ask, run

each_target = pytest.mark.parametrize("target", ["folded", "pprof", "callgrind", "speedscope"])

# Mantid has no self costs, and diff-folded is read only on request.
CONVERTIBLE = [fixture for fixture in ALL if fixture.format not in ("mantid", "diff-folded")]


def compared_with_conversion(source, target, directory):
    """(name, self cost, self cost after conversion) in thousandths of the total. Times give a common metric."""
    converted = directory / "converted"
    run("convert", "--to", target, "-o", converted, "--select-run", 1, source)
    times = ["--base-time", "1000s", "--head-time", "1000s"]
    functions = ask("diff", "--limit", 0, "--select-run", 1, *times, source, converted)["functions"]
    total = sum(f["base"]["self"] for f in functions)
    return [(f["name"], *(1000 * f[side]["self"] / total for side in ("base", "head"))) for f in functions]


@each_target
@each(CONVERTIBLE)
def test_a_fixture_equals_its_conversion(tmp_path, fixture, target):
    rows = compared_with_conversion(fixture.path, target, tmp_path)
    assert rows and [row for row in rows if row[1] != pytest.approx(row[2]) and row[0] != "[no stack]"] == []


@each_target
def test_overloads_stay_apart(write, tmp_path, target):
    source = write("in", folded({"_Z4areai": 1, "_Z4aread": 3, "_Z4areac (a.cpp:3)": 2, "_Z4areaf (a.cpp:9)": 4}))
    rows = compared_with_conversion(source, target, tmp_path)
    assert sorted(rows) == [("area", cost, cost) for cost in (100, 200, 300, 400)]


@each_target
def test_copies_of_one_source_in_two_modules_stay_apart(write, tmp_path, target):
    source = write("in", "events: Ir\nob=ld.so\nfl=mmap.c\nfn=mmap\n3 1\nob=libc.so\nfl=mmap.c\nfn=mmap\n3 3\n")
    assert sorted(compared_with_conversion(source, target, tmp_path)) == [("mmap", 250, 250), ("mmap", 750, 750)]
