"""small.massif is worked out by reasoning; the catalogue's figures are ms_print's."""

import pytest
from heap_programs import build_heap_program, under_valgrind
from tool import FIXTURES, ask, figures, refusal, row, run, warning_codes

SMALL = (FIXTURES / "massif" / "small.massif").read_text()
HEADING = "desc: (none)\ncmd: ./app\ntime_unit: i\n"


def top(text, *options):
    return ask("top", *options, "-", stdin=text.encode())


def snapshot(kind, unlisted=0, **sizes):
    total = sum(sizes.values()) + unlisted
    text = f"snapshot=0\ntime=0\nmem_heap_B={total}\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree={kind}\n"
    nodes = [f" n0: {size} 0x1: {name} (app.c:1)\n" for name, size in sizes.items()]
    nodes += [f" n0: {unlisted} in 2 places, all below massif's threshold (1.00%)\n"] * (unlisted > 0)
    return text if kind == "empty" else f"{text}n{len(nodes)}: {total} (heap allocation functions)\n{''.join(nodes)}"


def test_the_tree_of_the_peak_is_turned_round():
    document = top(SMALL)
    assert (document["metric"], document["kind"], document["warnings"]) == ("peak", "exact", [])
    assert figures(document) == {
        "make_row": (600, 600),
        "load(int (*)(char))": (0, 600),
        "walk(int)": (300, 300),
        "[unknown]": (100, 100),
        "main": (0, 900),
    }
    assert row(document, "[unknown]")["module"] == "/opt/shop (old)/libz.so.1"
    assert (row(document, "main")["file"], document["total"]) == ("shop.cpp", 1000)


def test_bytes_below_the_threshold_stay_with_the_frames_that_are_named():
    document = ask("top", FIXTURES / "massif" / "catalog.massif.gz")
    assert (document["total"], sum(f["self"] for f in document["functions"])) == (567160, 567160 - 3000)
    assert (row(document, "grow_tree(int)")["self"], row(document, "main")["total"]) == (16320, 475136)
    assert warning_codes(document) == ["broken-stacks"] and "--threshold=0" in document["warnings"][0]["message"]


def test_a_function_that_only_crosses_the_threshold_is_no_cause(write):
    base = write("base", HEADING + snapshot("peak", load=100_000, unlisted=950))
    run("check", base, write("head", HEADING + snapshot("peak", load=80_000, pool=950)))
    worse = ask("diff", base, write("worse", HEADING + snapshot("peak", load=100_000, pool=10_000)))
    assert [cause["name"] for cause in worse["causes"] if cause["verdict"] == "regressed"] == ["pool"]


@pytest.mark.parametrize("options, status", [("(none)", 0), ("--peak-inaccuracy=0.0", 1)])
def test_a_rise_within_the_inaccuracy_of_the_peak_passes(write, options, status):
    heading = HEADING.replace("(none)", options)
    base, head = (write(f"{size}", heading + snapshot("peak", load=size)) for size in (100_000, 100_800))
    run("check", "--threshold", "0.1%", base, head, status=status)


@pytest.mark.parametrize(
    "snapshots, total, listed, codes",
    [
        ([snapshot("peak", a=1000), snapshot("detailed", a=1005)], 1000, 1000, []),
        ([snapshot("peak", a=1000), snapshot("detailed", a=3000)], 3000, 3000, []),
        ([snapshot("peak", a=1000), snapshot("empty", a=3000)], 3000, 1000, ["unmarked-peak"]),
        ([snapshot("detailed", a=10), snapshot("detailed", a=20), snapshot("empty", a=25)], 25, 20, ["unmarked-peak"]),
        ([snapshot("detailed", a=20), snapshot("detailed", a=10)], 20, 20, ["cut-short"]),
    ],
)
def test_a_heap_that_outgrows_its_marked_peak_or_has_none(snapshots, total, listed, codes):
    document = top(HEADING + "".join(snapshots))
    assert (document["total"], row(document, "a")["self"], warning_codes(document)) == (total, listed, codes)


def test_heaptrack_prints_file_has_no_mark_and_may_have_its_heading_last():
    body = (snapshot("detailed", a=20) + snapshot("detailed", a=10)).replace("app.c:1", "/lib/libz.so")
    heading = "desc: heaptrack\ncmd: ./app\ntime_unit: s\n"
    for document in map(top, [heading + body, body + heading]):
        assert (document["total"], row(document, "a")["module"], document["warnings"]) == (20, "/lib/libz.so", [])


def test_rusts_inlined_library_is_not_the_cause(write):
    def profile(size):
        frames = ["alloc (library/alloc/src/alloc.rs:95)", "fold<u64> (library/core/src/iter/traits/iterator.rs:2647)",
                  "app::rows (app.rs:3)"]
        tree = "".join(f"{' ' * at}n{int(at < 3)}: {size} 0x11D41F: {name}\n" for at, name in enumerate(frames, 1))
        fields = f"snapshot=0\ntime=0\nmem_heap_B={size}\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\n"
        return write(str(size), f"{HEADING}{fields}n1: {size} (heap allocation functions)\n{tree}")

    assert [cause["name"] for cause in ask("diff", profile(1000), profile(5000))["causes"]] == ["app::rows"]


def test_joined_files_are_runs():
    document = top(HEADING + snapshot("peak", a=10) + HEADING + snapshot("peak", a=30))
    assert (document["runs"], document["total"]) == (2, 20)


def test_no_cut_changes_the_figures_in_silence():
    for size in range(0, len(SMALL), 5):
        done = run("top", "--input-format", "massif", "-", stdin=SMALL[:size].encode(), status=None)
        assert done.returncode == 2 or "[cut-short]" in done.err or "1,000 B" in done.out, size


def test_no_lost_line_changes_the_figures_in_silence():
    lines = SMALL.splitlines(keepends=True)
    for index in [index for index, line in enumerate(lines) if index > 2 and line[0] != "#"]:
        done = run("top", "-", stdin="".join(lines[:index] + lines[index + 1:]).encode(), status=None)
        assert done.returncode == 2 or "[cut-short]" in done.err, lines[index]


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("mem_heap_B=1000", "mem_heap_B=many", "line 16: expected a number of bytes, found 'many'"),
        ("n3: 1000", "n3: 1001", "line 20: expected the 1000 bytes of mem_heap_B, found 1001"),
        ("   n0: 600", "   n0: 601", "line 23: expected at most the 600 bytes that its parent has left"),
        (" n2: 300", " n1: 300", "line 27: this node's indentation does not match"),
        ("heap_tree=peak", "heap_tree=tall", "line 19: expected empty, detailed or peak"),
    ],
)
def test_faults_are_named_with_their_line(old, new, message):
    assert message in refusal("top", "-", stdin=SMALL.replace(old, new).encode())


@pytest.mark.needs("valgrind")
def test_live_the_cause_is_the_caller_of_the_inlined_library(tmp_path):
    base, head = (under_valgrind("massif", build_heap_program(tmp_path / f"{n}", cells=n)) for n in (1000, 9000))
    assert row(ask("top", base), "load()")["self"] == 100_000
    (cause,) = ask("diff", base, head)["causes"]
    assert (cause["name"], cause["verdict"], cause["estimate"]) == ("tabulate()", "regressed", 8000 * 8)
