"""Hand-written recordings, for orders of events and faults that perf cannot be made to produce on demand."""

import gzip
import struct
import subprocess

import perf_file as perf
import pytest
from native import unresolved
from perf_file import ROUND, as_file, as_pipe, comm, fork, mmap, sample
from tool import FIXTURES, ask, figures, refusal, warning_codes

FOLDER = FIXTURES / "perf-data"

# A shell forks. The child runs once in the shell's code, then execs. One processor's buffer is a round late.
STORY = [
    comm(1, 10, "sh"),
    mmap(2, 10, 0x1000, 0x1000, "/srv/demo/sh"),
    sample(3, 10, 0x1010),
    sample(8, 11, 0x1020, 0x1030, period=4000),
    ROUND,
    fork(4, 11, 11, 10),
    sample(5, 11, 0x1020, period=2000),
    comm(6, 11, "app"),
    mmap(7, 11, 0x1000, 0x1000, "/srv/demo/app", offset=0x5000),
    ROUND,
    fork(9, 11, 12, 11),
    sample(10, 11, 0x1020, 0x9999, tid=12, period=8000),
    sample(11, 10, 0x1010, period=7, config=2),
]
EVENTS = (perf.attr(0), perf.attr(2))
COSTS = {
    "sh+0x10": (1000, 1000),
    "sh+0x20": (2000, 2000),
    "app+0x5020": (12000, 12000),
    "app+0x5030": (0, 4000),
    "[unknown]": (0, 8000),
}


def compressed(records, kind):
    """Pieces of 50 bytes, so that both the zstd stream and its records run across them."""
    packed = subprocess.run(["zstd", "-c"], input=b"".join(records), capture_output=True, check=True).stdout
    pieces = [packed[at:][:50] for at in range(0, len(packed), 50)]
    return [perf.record(kind, 0, p if kind == 81 else struct.pack("<Q", len(p)) + p.ljust(56, b"\0")) for p in pieces]


@pytest.mark.parametrize("name", ["file.data", "pipe.data", "compressed.data"])
def test_records_apply_in_order_of_time(name):
    top = ask("top", FOLDER / name)
    assert (top["format"], top["metric"], top["unit"]) == ("perf-data", "cpu-clock", "nanoseconds")
    assert figures(top) == COSTS
    assert warning_codes(top) == ["unresolved-addresses"]
    assert figures(ask("top", "--by", "thread", FOLDER / name), "self") == {"sh": 3000, "app": 12000}
    assert ask("top", "--metric", "page-faults", FOLDER / name)["total"] == 7


@pytest.mark.parametrize("kind", [81, 83])
def test_both_kinds_of_compressed_record(write, kind):
    assert figures(ask("top", write("p", as_file(compressed(STORY, kind), EVENTS)))) == COSTS


@pytest.mark.parametrize("layout", [as_file, as_pipe])
def test_standard_input_and_gzip(layout):
    assert figures(ask("top", "-", stdin=gzip.compress(layout(STORY, EVENTS)))) == COSTS


def test_a_mapping_splits_the_one_under_it(write):
    records = [mmap(1, 1, 0x1000, 0x3000, "/srv/a"), sample(2, 1, 0x2008), mmap(3, 1, 0x2000, 0x1000, "/srv/b")]
    records += [sample(4, 1, address) for address in (0x2008, 0x1008, 0x3008)]
    costs = figures(ask("top", write("p", as_file(records))), "self")
    assert costs == {"a+0x1008": 1000, "b+0x8": 1000, "a+0x8": 1000, "a+0x2008": 1000}


def test_jit_maps_of_two_runs_match(write):
    for pid, address in [(4194401, 0x7000), (4194402, 0x9000)]:
        write(f"{pid}/p", as_file([mmap(1, pid, address, 0x1000, "//anon"), sample(2, pid, address + 8)]))
        folder = write(f"{pid}/perf-{pid}.map", f"{address:x} 10 replaced\n0x{address:x} 0x10 my fn\n").parent
    diff = ask("diff", folder.with_name("4194401") / "p", folder / "p")
    assert figures(diff, "presence", "module") == {"my fn": ("both", "[JIT]")}
    (folder / "perf-4194402.map").unlink()
    assert "has no perf-PID.map" in unresolved(ask("top", folder / "p"))


def test_another_kernel_takes_names_from_the_cache_alone(write, tmp_path):
    text, identity = 0xFFFFFFFF90000000, bytes(range(1, 21))
    mapping = struct.pack("<iIQQQ", -1, 0, text, 2**24, text) + perf.padded("[kernel.kallsyms]_text")
    records = [
        perf.stamped(1, perf.KERNEL, mapping, 0),
        perf.record(9, perf.KERNEL, struct.pack("<QQIIQQQ", 1, text + 0x108, 1, 1, 5, 1000, 0)),
        perf.record(67, perf.KERNEL, struct.pack("<i24s", -1, identity) + perf.padded("[kernel.kallsyms]")),
    ]
    path, home = write("p", as_pipe(records)), {"HOME": str(tmp_path)}
    assert "is not the running kernel" in unresolved(ask("top", path, env=home))
    symbols = "ffffffff81000000 T _text\nffffffff81000100 t schedule\nffffffff81000200 T _etext\n"
    write(f".debug/.build-id/01/{identity.hex()[2:]}/kallsyms", symbols)
    assert figures(ask("top", path, env=home), "self") == {"schedule": 1000}


def test_lost_records(write):
    top = ask("top", write("p", as_file([*STORY, perf.lost(12, 40), perf.lost(13, 2)], EVENTS)))
    assert any(w["code"] == "lost-samples" and "lost 42 " in w["message"] for w in top["warnings"])


def test_cut_files(write):
    whole = as_file(STORY, EVENTS)
    unfinished = whole[:48] + bytes(8) + whole[56:-28]
    for content in [whole[:-5], whole[:-40], unfinished, as_pipe(STORY, EVENTS)[:-3]]:
        top = ask("top", write("p", content))
        assert figures(top) == COSTS and "cut-short" in warning_codes(top)
    assert "offset 120: expected perf's list of events" in refusal("top", write("p", whole[:150]))


@pytest.mark.parametrize(
    "damaged, expected",
    [
        (struct.pack("<IHH", 9, 0, 0), "expected a perf record"),
        (sample(1, 1, 5, config=9), "expected a whole sample"),
        (perf.record(9, 2, struct.pack("<QQIIQQQ", 1, 1, 1, 1, 1, 1, 2**61)), "expected a whole sample"),
        (perf.record(81, 0, b"not zstd"), "expected compressed records"),
    ],
)
def test_damaged_records(write, damaged, expected):
    assert f"offset 312: {expected}" in refusal("top", write("p", as_file([damaged, *STORY], EVENTS)))


NEEDS_PERF = {
    "LBR call stacks": as_file(STORY[:3], [perf.attr(0, perf.BRANCH_STACK, 1 << 11)]),
    "a hardware trace": as_file([perf.record(70, 0, bytes(8))]),
    "records of a kind that profdiff does not know": as_file([perf.record(40, 0, bytes(8))]),
    "big-endian or very old data": b"2ELIFREP" + bytes(96),
}


def path_with_perf(write, script):
    program = write("bin/perf", f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    return {"PATH": str(program.parent), "DEBUGINFOD_URLS": "set-by-the-user"}


@pytest.mark.parametrize("reason", NEEDS_PERF)
def test_what_is_left_to_perf(write, reason):
    path = write("p", NEEDS_PERF[reason])
    script = r'printf "app 1/1 1.0: 500 cpu-clock:\n\t10 from_$1$DEBUGINFOD_URLS (/srv/demo/app)\n\n"'
    top = ask("top", path, env=path_with_perf(write, script))
    assert (top["format"], figures(top, "self")) == ("perf-data", {"from_script": 500})
    assert any(w["code"] == "external-reader" and reason in w["message"] for w in top["warnings"])


def test_perf_is_absent_or_fails(write):
    path = write("p", NEEDS_PERF["LBR call stacks"])
    assert "cannot run perf" in refusal("top", path, env={"PATH": str(path.parent)})
    assert "status 3: no good" in refusal("top", path, env=path_with_perf(write, "echo no good >&2; exit 3"))
