"""Figures for Go's files are those of `go tool pprof -top`; the others follow from the messages written here."""

import gzip
import random
import shutil
import time
from collections import Counter

import native
import pytest
from native import LOAD_ADDRESS, names, presence, unresolved
from timed_profiles import message, varint
from tool import FIXTURES, ask, figures, refusal, row, run

FOLDER = FIXTURES / "pprof"


def packed(numbers):
    return b"".join(map(varint, numbers))


class Profile:
    def __init__(self, *types):
        self.strings = [""]
        self.fields = [(1, self.value_type(kind)) for kind in types or ["cpu/nanoseconds"]]

    def string(self, text):
        if text not in self.strings:
            self.strings.append(text)
        return self.strings.index(text)

    def value_type(self, kind):
        return message(*zip((1, 2), map(self.string, kind.split("/"))))

    def add(self, number, *fields):
        self.fields.append((number, message(*fields)))
        return self

    def function(self, number, name):
        """A function, and a location of the same id in it."""
        self.add(5, (1, number), (2, self.string(name)))
        return self.add(4, (1, number), (4, message((1, number))))

    def sample(self, locations, *values, labels=()):
        return self.add(2, (1, packed(locations)), (2, packed(values)), *((3, label) for label in labels))

    def bytes(self):
        return message(*self.fields, *((6, text.encode()) for text in self.strings))


def test_go_cpu_profile():
    top = ask("top", FOLDER / "go-cpu.pb.gz")
    assert (top["format"], top["metric"], top["kind"], top["total"]) == ("pprof", "cpu", "sampled", 4030e6)
    assert figures(top)["main.relaxEdges"] == (970e6, 1240e6)
    assert figures(top)["main.countPaths"] == (370e6, 530e6)
    assert row(top, "main.mix")["calls"] is None
    assert top["warnings"] == []


def test_go_heap_profile():
    top = ask("top", FOLDER / "go-heap.pb")
    assert (top["metric"], top["unit"], top["kind"], top["total"]) == ("inuse_space", "bytes", "sampled", 5293622)
    objects = ask("top", "--metric", "alloc_objects", FOLDER / "go-heap.pb")
    assert figures(objects)["main.byRail"] == (0, 4112706)


def test_lists_need_not_be_packed_nor_ids_dense(write):
    profile = Profile("a/count", "b/count").function(2**40, "leaf").function(7, "root")
    profile.add(2, (1, 2**40), (2, 1), (1, packed([7])), (2, 5)).sample([2**40, 7], 1, 2).sample([], 0, 10)
    top = ask("top", write("p", profile.bytes()))
    assert (top["total"], figures(top)) == (17, {"leaf": (7, 7), "root": (0, 7)})


def test_deep_stacks_that_share_their_outer_callers(write):
    """The reader recognises outer callers by their bytes, in pieces that cut through ids of every length."""
    draw = random.Random(1)
    ids = [*range(1, 4), *(2 ** bits + low for bits in (7, 14, 21, 56, 63) for low in range(3))]
    profile, stacks, expected = Profile("samples/count"), [[]], Counter()
    for number in ids:
        profile.function(number, f"f{number}")
    for cost in range(1, 1500):
        callers = draw.choice(stacks)
        stacks.append(callers[:draw.randint(len(callers) * 3 // 4, len(callers))] + draw.choices(ids, k=9))
        profile.sample(stacks[-1][::-1], cost)
        expected[";".join(f"f{number}" for number in stacks[-1])] += cost
    folded = run("convert", "--to", "folded", write("deep.pb", profile.bytes())).out
    assert sorted(folded.splitlines()) == sorted(f"{stack} {cost}" for stack, cost in expected.items())


def test_fields_may_come_in_any_order(write):
    profile = Profile().function(1, "f")
    for _ in range(40):
        profile.sample([1], 2)
    profile.fields.reverse()
    assert ask("top", write("p", profile.bytes()))["total"] == 80


def test_inlined_functions_are_frames(write):
    profile = Profile().function(1, "outer").function(2, "inner")
    profile.add(4, (1, 3), (4, message((1, 2), (2, 20))), (4, message((1, 1), (2, 10)))).sample([3], 4)
    path = write("p", profile.bytes())
    assert figures(ask("top", path)) == {"inner": (4, 4), "outer": (0, 4)}
    assert figures(ask("top", "--by", "line", path), "line") == {"inner": 20, "outer": 10}


def test_units_signs_and_default_type(write):
    profile = Profile("wall/milliseconds", "wall/count", "space/bytes").function(1, "_ZN3geo4areaEi")
    profile.sample([1], 3, 1, -8).fields.append((14, profile.string("wall")))
    info = ask("info", write("p", profile.bytes()))
    assert [(m["name"], m["unit"], m["total"], m["default"]) for m in info["metrics"]] == [
        ("wall", "nanoseconds", 3e6, True),
        ("wall_count", "count", 1, False),
        ("space", "bytes", -8, False),
    ]
    assert names(ask("top", write("p", profile.bytes()))) == {"geo::area"}


def test_times_without_a_count_or_period_are_traced(write):
    profile = Profile("contentions/count", "delay/nanoseconds").function(1, "f").sample([1], 1, 500)
    assert ask("top", write("p", profile.bytes()))["kind"] == "traced"


def test_thread_labels(write):
    profile = Profile().function(1, "f")
    for cost, key, value in [(1, "thread name", "io"), (2, "thread name", "ui"), (4, "request", "io")]:
        profile.sample([1], cost, labels=[message((1, profile.string(key)), (2, profile.string(value)))])
    path = write("p", profile.bytes())
    assert (ask("top", path)["total"], ask("top", "--thread", "ui", path)["total"]) == (7, 2)


@pytest.mark.parametrize(
    "damage, expected",
    [
        (lambda p: p.sample([9], 1), "expected the id of a location, found 9"),
        (lambda p: p.sample([1], 1, 2), "one value for each of the 1 sample types"),
        (lambda p: p.add(5, (1, 2), (2, 99)), "found a reference to number 99"),
        (lambda p: p.add(4, (1, 2), (4, message((1, 5)))), "expected the id of a function, found 5"),
        (lambda p: p.function(1, "again"), "expected a new id, found 1 again"),
        (lambda p: p.sample([1] * 1_000_002, 1), "deeper than the limit"),
    ],
)
def test_broken_references(write, damage, expected):
    error = refusal("top", write("p", damage(Profile().function(1, "f").sample([1], 1)).bytes()))
    assert expected in error and "offset " in error


def test_a_cut_file_is_refused(write):
    assert "cut short" in refusal("top", write("p", (FOLDER / "go-heap.pb").read_bytes()[:20001]))


def test_a_flood_of_empty_strings_is_refused(write):
    flood = gzip.compress(Profile().bytes() + b"\x32\x00" * 2**25, 1)
    assert "longer than the limit" in refusal("top", write("p", flood))


def without_symbols(binary, path, hot="old_hot", with_id=True, started=0):
    """Costs 20 in `hot` and 10 in `steady`. As pprof's own converter does, it takes 1 from return addresses."""
    profile = Profile()
    identity = profile.string(native.build_id(binary) if with_id else "")
    name = profile.string(str(binary))
    profile.add(3, (1, 1), (2, LOAD_ADDRESS), (3, LOAD_ADDRESS + 2**20), (5, name), (6, identity))
    traces = [[leaf, *(address - 1 for address in callers)] for leaf, *callers in native.stacks(binary, hot)]
    for address in {address for trace in traces for address in trace}:
        profile.add(4, (1, address), (2, 1), (3, LOAD_ADDRESS + address))
    profile.sample(traces[0], 20).sample(traces[1], 10).fields.append((9, started))
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(profile.bytes())
    return path


def test_a_file_without_symbols_is_symbolised(tmp_path):
    top = ask("top", without_symbols(native.build(tmp_path / "app", "-g"), tmp_path / "p"))
    assert figures(top, "self") == {"old_hot": 20, "steady": 10, "wrapper": 0, "work": 0, "main": 0}
    assert figures(top, "total") == {"old_hot": 20, "steady": 10, "wrapper": 10, "work": 30, "main": 30}
    assert top["warnings"] == []


@pytest.mark.parametrize("with_id, reason", [(True, "a different build id"), (False, "changed since the recording")])
def test_a_rebuilt_binary_lends_no_names(tmp_path, with_id, reason):
    app = native.build(tmp_path / "app")
    old_leaf = native.stacks(app)[0][0]
    base = without_symbols(app, tmp_path / "base", with_id=with_id)
    kept = shutil.copy(app, tmp_path / "kept")
    head = without_symbols(native.rebuild(app), tmp_path / "head", "new_hot", with_id)

    top = ask("top", base)
    assert all(name.startswith("app+0x") for name in names(top))
    assert row(top, f"app+{old_leaf:#x}")["self"] == 20
    assert reason in unresolved(top)

    diff = ask("diff", "--base-binary", kept, base, head)
    assert presence(diff) == native.ACROSS_A_REBUILD


def test_the_recorded_time_outlasts_copying_the_profile(tmp_path):
    app = native.build(tmp_path / "app")
    base = without_symbols(app, tmp_path / "base", with_id=False, started=time.time_ns())
    assert "old_hot" in names(ask("top", base))
    native.rebuild(app)
    assert "changed since the recording" in unresolved(ask("top", shutil.copy(base, tmp_path / "copy")))


def test_even_a_named_binary_needs_the_build_id(tmp_path):
    app = native.build(tmp_path / "app")
    base = without_symbols(app, tmp_path / "base")
    assert "a different build id" in unresolved(ask("top", "--binary", native.rebuild(app), base))
