"""Hand-written profiles of real builds, with addresses from binutils, and live ones held against google-pprof."""

import math
import os
import re
import shutil
import struct
import time

import native
import pytest
from native import LOAD_ADDRESS, names, presence, unresolved
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "gperftools"
NAMED = {"old_hot": (20, 20), "steady": (10, 10), "work": (0, 30), "main": (0, 30)}


def cpu_profile(records, trailer="", word="<Q", java=False):
    words = [0, 3, int(java), 10000, 0]
    for count, stack in records:
        words += [count, len(stack), *stack]
    return b"".join(struct.pack(word, number) for number in words + [0, 1, 0]) + trailer.encode()


def write_profile(binary, path, records=None, hot="old_hot"):
    records = records or zip((20, 10), native.stacks(binary, hot))
    memory_map = f"{LOAD_ADDRESS:x}-{LOAD_ADDRESS + 2**20:x} r-xp 00000000 00:00 {binary.stat().st_ino}    {binary}\n"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(cpu_profile([(n, [LOAD_ADDRESS + a for a in stack]) for n, stack in records], memory_map))
    return path


def samples(*args):
    return ask("top", "--metric", "samples", *args)


def test_a_recording_without_its_binary():
    top = ask("top", FOLDER / "ledger.prof")
    assert (top["format"], top["metric"], top["total"]) == ("gperftools", "time", 681 * 4e6)
    assert "ledger-base was not found" in unresolved(top)


@pytest.mark.parametrize("word", ["<Q", ">Q", "<I", ">I"])
def test_word_sizes_and_byte_orders(write, word):
    top = ask("top", write("p", cpu_profile([(3, [0x10, 0x20]), (2, [0x10, 0x10, 0x30])], word=word)))
    assert figures(top) == {"0x10": (50e6, 50e6), "0x20": (0, 30e6), "0x30": (0, 20e6)}


def test_java_methods(write):
    trailer = " 0x00000003 GC\n 0x4 a.B.run (B.java:7)\n 0x5 a.B.run (B.java:9)\n"
    top = samples(write("p", cpu_profile([(2, [3, 4]), (1, [5])], trailer, java=True)))
    assert figures(top, "self", "total", "file") == {"GC": (2, 2, None), "a.B.run": (1, 3, "B.java")}


def test_cut_and_damaged_records(write):
    whole = cpu_profile([(3, [0x10]), (2, [0x20])])
    top = samples(write("p", whole[:-30]))
    assert top["total"] == 3 and "cut-short" in warning_codes(top)
    assert "offset 40: expected a record" in refusal("top", write("p", whole[:48] + b"\xff" * 8 + whole[56:]))


def test_sampled_heap_is_scaled_up():
    small, large = 1 - math.exp(-1024 / 524288), 1 - math.exp(-2)
    top = ask("top", FOLDER / "sampled.heap")
    assert (top["metric"], top["unit"], top["kind"]) == ("inuse_space", "bytes", "sampled")
    assert row(top, "server+0x1111")["self"] == pytest.approx(2048 / small)
    assert top["total"] == pytest.approx(2048 / small + 2**20 / large)
    objects = ask("top", "--metric", "alloc_objects", FOLDER / "sampled.heap")
    assert objects["total"] == pytest.approx(5 / small + 1 / large)


def test_heap_records_that_fall_short_of_the_heading(write):
    text = "heap profile: 2: 30 [2: 30] @ heapprofile\n 1: 10 [1: 10] @ 0x10\n"
    assert "cut-short" in warning_codes(ask("top", write("p", text)))
    assert "partial-listing" in warning_codes(ask("top", write("p", text + "MAPPED_LIBRARIES:\n")))


def test_names_and_paths_with_spaces(tmp_path):
    top = samples(write_profile(native.build(tmp_path / "my dir" / "my äpp"), tmp_path / "p"))
    assert (figures(top), top["warnings"]) == (NAMED, [])


def test_a_program_at_a_fixed_address_needs_no_map(tmp_path, write):
    app = native.build(tmp_path / "app", "-no-pie")
    assert figures(samples("--binary", app, write("p", cpu_profile(zip((20, 10), native.stacks(app)))))) == NAMED


def test_lines_and_inlined_functions_match_addr2line(tmp_path):
    app = native.build(tmp_path / "app", "-g")
    leaf, *callers = stack = native.stacks(app)[1]
    listing = native.output("addr2line", "-fie", app, *map(hex, [leaf, *(address - 1 for address in callers)]))
    expected = {name: int(line) for name, line in re.findall(r"^(\w+)\n.*?:(\d+)", listing, re.M)}
    assert set(expected) == {"steady", "wrapper", "work", "main"}
    assert figures(samples("--by", "line", write_profile(app, tmp_path / "p", [(1, stack)])), "line") == expected


def test_a_last_call_belongs_to_its_caller(tmp_path):
    source = "__attribute__((noreturn)) void stop(void) { for (;;); }\nvoid last(void) { stop(); }\nint main() {}"
    app = native.build(tmp_path / "app", "-O1", "-fno-inline", "-fno-ipa-pure-const", source=source)
    stack = [native.symbol(app, "stop"), native.symbol(app, "main")]
    assert figures(samples(write_profile(app, tmp_path / "p", [(1, stack)]))) == {"stop": (1, 1), "last": (0, 1)}


def test_static_namesakes_stay_apart(tmp_path, write):
    other = write("other.c", "static void init(void) {}\nvoid other(void) { init(); }")
    app = native.build(tmp_path / "app", other, source="static void init(void) {}\nint main() { init(); }")
    starts = sorted(int(a, 16) for a in re.findall(r"(\w+) t init$", native.output("nm", app), re.M))
    top = samples(write_profile(app, tmp_path / "p", [(1, [starts[0]]), (2, [starts[1]])]))
    assert {(f["name"], f["file"], f["self"]) for f in top["functions"]} == {
        ("init", "other.c", 1),
        ("init", "program.c", 2),
    }


def test_linker_stubs(tmp_path):
    app = native.build(tmp_path / "app")
    stubs = re.findall(r"^(\w+) <((?:malloc|atol)@plt)>:", native.output("objdump", "-d", app), re.M)
    top = samples(write_profile(app, tmp_path / "p", [(1, [int(address, 16)]) for address, _ in stubs]))
    assert names(top) == {"malloc@plt", "atol@plt"}


@pytest.mark.parametrize("flag", ["-Wl,--build-id", "-Wl,--build-id=none"])
def test_a_stripped_binary_takes_only_its_own_debug_file(tmp_path, flag):
    app = native.build(tmp_path / "app", flag)
    records = list(zip((20, 10), native.stacks(app)))
    debug = tmp_path / "app.debug"
    native.output("objcopy", "--only-keep-debug", app, debug)
    native.output("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", app)
    profile = write_profile(app, tmp_path / "p", records)
    assert figures(samples(profile)) == NAMED
    native.output("objcopy", "--only-keep-debug", native.build(tmp_path / "new", flag, hot="new_hot"), debug)
    assert "lacks some symbols" in unresolved(samples(profile))


def assert_nameless(top, reason):
    assert top["total"] == 30 and all(name.startswith("app+0x") for name in names(top))
    assert reason in unresolved(top)


def test_a_rebuilt_binary_lends_no_names(tmp_path):
    app = native.build(tmp_path / "app")
    base = write_profile(app, tmp_path / "base")
    kept = shutil.copy(app, tmp_path / "kept")
    head = write_profile(native.rebuild(app), tmp_path / "head", hot="new_hot")
    assert_nameless(samples(base), "changed since the recording")
    assert presence(ask("diff", base, head))["new_hot"] == "added"
    diff = ask("diff", "--base-binary", kept, base, head)
    assert presence(diff) == native.ACROSS_A_REBUILD


def test_a_copy_beside_the_profile_comes_before_the_recorded_path(tmp_path):
    app = native.build(tmp_path / "app")
    base = write_profile(app, tmp_path / "base" / "p")
    shutil.copy(app, base.parent)
    native.rebuild(app)
    assert figures(samples(base)) == NAMED


def test_an_older_build_moved_into_place_shows_by_its_inode(tmp_path):
    other = native.build(tmp_path / "other", hot="new_hot")
    app = native.build(tmp_path / "app")
    base = write_profile(app, tmp_path / "base")
    other.replace(app)
    native.set_time(base, time.time() + 60)
    assert_nameless(samples(base), "changed since the recording")


def test_an_older_build_copied_into_place_with_its_time(tmp_path):
    other = native.build(tmp_path / "other", hot="new_hot")
    app = native.build(tmp_path / "app")
    base = write_profile(app, tmp_path / "base")
    time.sleep(0.05)
    shutil.copy2(other, app)
    assert_nameless(samples(base), "changed since the recording")


@pytest.mark.parametrize("is_named", [False, True])
def test_without_inode_or_time_the_return_addresses_tell(tmp_path, is_named):
    app = native.build(tmp_path / "app")
    base = write_profile(app, tmp_path / "moved" / "p")
    app.unlink()
    rebuilt = native.build(base.with_name("app"), "-DSHIFTED")
    assert_nameless(samples(*["--binary", rebuilt] * is_named, base), "does not fit the recorded addresses")


def record(app, library, **variables):
    native.output(app, 60_000_000, env={**os.environ, "LD_PRELOAD": library, **variables})


@pytest.mark.needs("google-pprof")
def test_live_cpu_profiles_across_a_rebuild(tmp_path):
    app = native.build(tmp_path / "app")
    record(app, "libprofiler.so.0", CPUPROFILE=tmp_path / "base")
    listing = native.output("google-pprof", "--text", app, tmp_path / "base")
    rows = re.findall(r"^ *(\d+) +\S+ +\S+ +(\d+) +\S+ (old_hot|steady|work|main)$", listing, re.M)
    expected = {name: (int(own), int(total)) for own, total, name in rows}
    assert "old_hot" in expected and expected.items() <= figures(samples(tmp_path / "base")).items()
    record(native.rebuild(app), "libprofiler.so.0", CPUPROFILE=tmp_path / "head")
    assert row(ask("diff", tmp_path / "base", tmp_path / "head"), "new_hot")["presence"] == "added"


@pytest.mark.needs("google-pprof")
def test_live_heap_profile(tmp_path):
    record(native.build(tmp_path / "app"), "libtcmalloc.so.4", HEAPPROFILE=tmp_path / "p")
    top = ask("top", tmp_path / "p.0001.heap")
    assert (top["kind"], figures(top)["allocate"], figures(top)["main"]) == ("traced", (7000, 7000), (0, 7000))
