"""small.dhat.json is worked out by reasoning; the catalogue's figures are those of DHAT's viewer."""

import json

import pytest
from heap_programs import build_heap_program, under_valgrind
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

SMALL = (FIXTURES / "dhat" / "small.dhat.json").read_text()


def changed(**members):
    return json.dumps({**json.loads(SMALL), **members}).encode()


def totals(*operands, **options):
    return {metric["name"]: metric["total"] for metric in ask("info", *operands, **options)["metrics"]}


def test_cost_goes_to_the_caller_of_valgrinds_allocator():
    top = ask("top", "-", stdin=SMALL.encode())
    assert (top["metric"], top["kind"], top["warnings"]) == ("allocated", "exact", [])
    assert figures(top) == {"make_row": (900, 900), "load(int)": (0, 900), "render()": (64, 64), "main": (0, 964)}


def test_a_recording():
    path = FIXTURES / "dhat" / "catalog.dhat.json.gz"
    expected = {"allocated": 993592, "allocations": 2788, "peak": 567160, "leaked": 15160, "reads": 69552}
    assert totals(path) == {**expected, "writes": 350400}
    assert row(ask("top", "--metric", "allocations", path), "scratch_pad(int)")["self"] == 700


@pytest.mark.parametrize(
    "members, expected",
    [
        ({"bklt": False, "bkacc": False}, {"allocated": 964, "allocations": 11}),
        ({"mode": "rust-heap", "bkacc": False}, {"allocated": 964, "allocations": 11, "peak": 600, "leaked": 100}),
        ({"mode": "copy"}, {"copied": 964, "copies": 11}),
        ({"mode": "ad-hoc"}, {"units": 964, "events": 11}),
    ],
)
def test_the_mode_and_flags_decide_the_metrics(members, expected):
    assert totals("-", stdin=changed(**members)) == expected


def test_the_process_is_a_label():
    assert figures(ask("top", "--by", "label:pid", "-", stdin=SMALL.encode()), "self") == {"5979": 964}


def test_frames_of_rusts_crate():
    table = [
        "[root]",
        "0x1a: <dhat::Alloc as core::alloc::global::GlobalAlloc>::alloc (dhat-0.3.3/src/lib.rs:1176:9)",
        "0x2b: shop::load (src/main.rs:12:5)",
        "0x3c: main (???:0:0)",
    ]
    points = [{"tb": 8, "tbk": 1, "fs": [1, 2, 3]}]
    top = ask("top", "-", stdin=changed(ftbl=table, bklt=False, bkacc=False, pps=points))
    assert figures(top, "self", "file") == {"shop::load": (8, "src/main.rs"), "main": (0, None)}


@pytest.mark.parametrize("outermost, codes", [("main", []), ("step", ["broken-stacks"])])
def test_stacks_that_end_at_the_limit_of_callers(outermost, codes):
    table = ["[root]", *(f"0x{i + 1:x}: f{i} (a.c:1)" for i in range(11)), f"0xff: {outermost} (a.c:2)"]
    points = [{"tb": 8, "tbk": 1, "fs": list(range(1, 13))}]
    assert warning_codes(ask("top", "-", stdin=changed(ftbl=table, pps=points, bklt=False, bkacc=False))) == codes


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"dhatFileVersion":2', '"dhatFileVersion":3', "dhatFileVersion: expected 2"),
        ('"mode":"heap"', '"mode":"stack"', "mode: expected heap, copy or ad-hoc, found 'stack'"),
        ("[5,6,7,4]", "[5,6,8,4]", "pps[1].fs: expected a list of indices into ftbl"),
        ('"gb":600,', "", "pps[0].gb: expected a count"),
        ('"tb":64', '"tb":-64', "pps[1].tb: expected a count"),
        ('"[root]"', "0", "ftbl[0]: expected a string"),
        ('"pps"', '"points"', "pps: expected a list"),
        (" ]\n}", "", "line 2"),
    ],
)
def test_faults_are_named_with_their_place(old, new, message):
    assert message in refusal("top", "-", stdin=SMALL.replace(old, new).encode())


@pytest.mark.needs("valgrind")
def test_live(tmp_path):
    path = under_valgrind("dhat", build_heap_program(tmp_path / "app"))
    expected = [("allocated", "scratch()", 3200), ("peak", "load()", 100_000), ("leaked", "forget()", 300)]
    for metric, name, cost in expected:
        assert row(ask("top", "--metric", metric, path), name)["self"] == cost
