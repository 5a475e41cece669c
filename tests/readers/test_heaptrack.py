"""small.heaptrack is worked out by reasoning; the catalogue's figures and the live ones are heaptrack_print's."""

import collections
import itertools
import random
import subprocess

import pytest
from heap_programs import build_heap_program, heaptrack_text
from tool import FIXTURES, ask, figures, refusal, row, run, warning_codes

SMALL = (FIXTURES / "heaptrack" / "small.heaptrack").read_text()


def top(text, *options):
    return ask("top", *options, "-", stdin=text.encode())


def selves(document):
    return {name: cost for name, cost in figures(document, "self").items() if cost}


@pytest.mark.parametrize(
    "metric, unit, expected",
    [
        ("allocations", "count", {"make_row": 2, "render()": 5, "[unknown]": 1}),
        ("allocated", "bytes", {"make_row": 200, "render()": 150, "[unknown]": 8}),
        ("temporary", "count", {"render()": 1}),
        # render() later holds 120 bytes, when the whole heap has 220.
        ("peak", "bytes", {"make_row": 200, "render()": 30}),
        ("leaked", "bytes", {"render()": 90, "[unknown]": 8}),
    ],
)
def test_each_metric(metric, unit, expected):
    document = top(SMALL, "--metric", metric)
    assert (document["unit"], document["kind"], document["warnings"]) == (unit, "exact", [])
    assert selves(document) == expected


def test_a_recording():
    path = FIXTURES / "heaptrack" / "catalog.heaptrack.gz"
    totals = {metric["name"]: metric["total"] for metric in ask("info", path)["metrics"]}
    assert totals == {"allocations": 2788, "temporary": 710, "peak": 567160, "leaked": 15160, "allocated": 993592}
    peak = ask("top", path)
    assert (peak["metric"], row(peak, "print_labels(int)")["total"]) == ("peak", 64000)


def test_inlined_frames_have_their_lines_and_operator_new_is_gone():
    folded = run("convert", "--to", "folded", "--metric", "allocated", "-", stdin=SMALL.encode()).out
    assert [frame.split(" ")[0] for frame in folded.splitlines()[1].split(";")] == ["main", "load(int)", "make_row"]
    lines = {(f["name"], f["line"]): f["total"] for f in top(SMALL, "--by", "line")["functions"] if f["total"]}
    assert lines == {("main", 30): 230, ("load(int)", 12): 200, ("make_row", 5): 200, ("render()", 20): 30}


@pytest.mark.parametrize("seed", range(5))
def test_the_peak_is_the_first_moment_of_the_maximum(seed):
    draw = random.Random(seed)
    sites = [(f"main;f{site}", draw.choice([0, 8, 16, 64])) for site in range(20)]
    live, events, peak = collections.Counter(), [], {}
    for _ in range(3000):
        site = draw.randrange(len(sites))
        change = -1 if live[site] and draw.random() < 0.55 else 1
        live[site] += change
        events.append(f"{'+' if change > 0 else '-'} {site:x}")
        held = {f"f{site}": count * sites[site][1] for site, count in live.items() if count * sites[site][1]}
        peak = held if sum(held.values()) > sum(peak.values()) else peak
    assert selves(top(heaptrack_text(sites, events))) == peak


def test_sites_with_numbers_of_every_length_and_digit():
    """Each site's size is its number."""
    numbers = [0x9, 0xA, 0xF, 0x10, 0xAF, 0x9B0, 0xCDEF, 0x12345, 0x1678A]
    sites = [f"a {number:x} 1" for number in range(1, max(numbers) + 1)]
    events = [f"+ {number:x}" for number in numbers] + ["+ 000000a", "+ 00000000a", "+ A"]
    document = top(heaptrack_text([("main", 0)], sites + events), "--by", "label:bytes", "--metric", "allocations")
    assert selves(document) == {**dict.fromkeys(map(str, numbers), 1), "10": 4}


def test_only_a_release_right_after_its_allocation_is_temporary():
    text = heaptrack_text([("a", 1), ("b", 1)], ["+ 0", "+ 0", "+ 1", "- 0", "- 0", "- 1", "+ 1", "c 1", "- 1"])
    assert selves(top(text, "--metric", "temporary")) == {"b": 1}


@pytest.mark.parametrize("size, kind", [(1, "exact"), (5000, "traced")])
def test_the_peak_is_not_exact_if_other_threads_allocate_much(size, kind):
    text = heaptrack_text([("main;load", 100_000), ("clone3;start_thread;work", size)], ["+ 0", "+ 1", "- 1"])
    kinds = {metric["name"]: metric["kind"] for metric in ask("info", "-", stdin=text.encode())["metrics"]}
    assert kinds == {"allocated": "exact", "allocations": "exact", "leaked": "exact", "peak": kind, "temporary": kind}


def test_sizes_are_labels():
    assert selves(top(SMALL, "--metric", "allocations", "--by", "label:bytes")) == {"100": 2, "30": 5, "8": 1}
    assert selves(top(SMALL, "--label", "bytes=30")) == {"render()": 30}


def test_a_stretch_holds_its_allocations_and_the_net_growth():
    stretch = ("--from", "10ms", "--to", "20ms")
    assert selves(top(SMALL, *stretch, "--metric", "allocations")) == {"render()": 4, "[unknown]": 1}
    assert selves(top(SMALL, *stretch, "--metric", "leaked")) == {"make_row": -200, "render()": 120, "[unknown]": 8}
    assert top(SMALL, *stretch)["metric"] == "allocated"


def test_a_timeline_shares_each_tick_by_the_numbers_of_events():
    text = heaptrack_text([("a", 1), ("b", 1)], ["+ 0", "+ 1", "+ 1", "+ 1", "c 28"])
    lines = run("timeline", "-", stdin=text.encode()).out.splitlines()
    assert [line.split()[-3:] for line in lines[-2:]] == [["10.0", "ms", "a"], ["30.0", "ms", "b"]]


def test_nameless_addresses_of_a_module_are_one_function_in_every_run(write):
    moved = write("moved", SMALL.replace("i 7f0900 2", "i 7e5444 2"))
    diff = ask("diff", "--metric", "leaked", write("base", SMALL), moved)
    assert (row(diff, "[unknown]")["presence"], diff["causes"]) == ("both", [])


def test_a_stripped_program_gets_a_warning():
    text = SMALL.replace("1 3 4 1e\n", "1\n").replace("1 8 4 14\n", "1\n").replace("1 6 4 5 5 4 c\n", "1\n")
    assert warning_codes(top(text)) == ["unresolved-addresses"]


def test_a_command_of_several_lines_is_no_data():
    text = SMALL.replace("X ./shop --fast\n", "X python3 -c\na = 1\n+ 0\n")
    info = ask("info", "-", stdin=text.encode())
    assert (info["command"], info["total"], info["warnings"]) == ("python3 -c\na = 1\n+ 0", 230, [])


def test_strings_have_no_length_before_version_3():
    lines = ["s " + line.split(" ", 2)[2] if line.startswith("s ") else line for line in SMALL.split("\n")]
    assert top("\n".join(lines).replace("v 10400 3", "v 10100 2")) == top(SMALL)


def test_joined_files_are_runs():
    document = top(SMALL + SMALL.replace("a 64 3", "a c8 3"))
    assert (document["runs"], document["total"]) == (2, (230 + 430) / 2)


def test_no_cut_passes_for_whole():
    for size in range(len("v 10400 3\nX"), len(SMALL) - 1, 3):
        done = run("top", "-", stdin=SMALL[:size].encode(), status=None)
        assert done.returncode == 2 or "[cut-short]" in done.err, size


def test_no_lost_definition_passes():
    lines = SMALL.splitlines(keepends=True)
    for index in [index for index, line in enumerate(lines) if line[0] in "sita"]:
        assert "standard input:" in refusal("top", "-", stdin="".join(lines[:index] + lines[index + 1:]).encode())


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("v 10400 3", "v 20000 4", "line 1: expected a file version from 1 to 3, found 4"),
        ("X ./shop --fast", "x 9 /srv/shop", "line 2: this is raw heaptrack data"),
        ("t 2 1", "t 2 2", "line 13: expected the number of an earlier stack, found '2'"),
        ("+ 2", "+ 3", "line 37: expected the number of an earlier 'a' line, found '3'"),
        ("+ 2", "+ 2 1", "line 37: expected one number"),
        ("a 64 3", "a ffffffffffffffff 3", "line 17: expected 'a SIZE STACK'"),
        ("a 1e 4", "a 7fffffffffffffff 4", "line 30: the heap exceeds 2^64 bytes"),
        ("c 14", "c soon", "line 38: expected 'c MILLISECONDS'"),
    ],
)
def test_faults_are_named_with_their_line(old, new, message):
    assert message in refusal("top", "-", stdin=SMALL.replace(old, new).encode())


@pytest.mark.parametrize("old, new", [("+ 0\n+ 0\n", "+ 0\n"), ("+ 1\n+ 1\n+ 1\n", "+ 1" + "\0" * 8 + "\n")])
def test_lost_allocations_stop_the_gate(write, old, new):
    damaged = write("damaged", SMALL.replace(old, new))
    assert "damaged" in warning_codes(ask("top", damaged))
    assert run("check", write("whole", SMALL), damaged, status=None).returncode > 1


@pytest.mark.needs("heaptrack", "heaptrack_print")
def test_live_against_heaptrack_print(tmp_path):
    program = build_heap_program(tmp_path / "app")
    subprocess.run(["heaptrack", "-o", tmp_path / "out", program], check=True, capture_output=True)
    (path,) = tmp_path.glob("out.*")
    names = ["scratch()", "load()", "forget()", "tabulate()"]
    for metric in ["allocations", "temporary", "peak", "leaked"]:
        options = ["-t0", "-m0", "--disable-builtin-suppressions", "--flamegraph-cost-type", metric]
        subprocess.run(["heaptrack_print", *options, "-F", tmp_path / "folded", path], check=True, capture_output=True)
        stacks = [line.rsplit(" ", 1) for line in (tmp_path / "folded").read_text().splitlines()]
        expected = dict.fromkeys(names, 0)
        for name, (stack, cost) in itertools.product(names, stacks):
            expected[name] += int(cost) * (f";{name}" in stack)
        document = ask("top", "--metric", metric, path)
        assert {name: row(document, name)["total"] for name in names} == expected
        assert any(expected.values()) and document["warnings"] == []
