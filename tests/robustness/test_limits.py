"""Past each limit of docs/limits.md comes a clear refusal, within caps on time and memory."""

import io
import json
import struct
import tarfile
import zipfile

import pytest
from capped import MIB, capped_refusal, run_capped
from fixture_files import COMPRESSORS
from tool import FIXTURES, ask, refusal

TOO_NESTED = 250_001
XML = (FIXTURES / "opreport" / "callgraph.xml").read_bytes()


def bomb(start, block, mib, compression="zstd"):
    """`start`, then `block` again and again up to that size. Joined streams spare packing all of it."""
    pack = COMPRESSORS[compression]
    return pack(start) + pack(block * (4 * MIB // len(block))) * (mib // 4)


@pytest.mark.parametrize("compression", COMPRESSORS)
def test_endless_newlines(compression):
    data = bomb(b"main;load 1\n", b"\n", 1024, compression)
    assert "blank space in a row than the limit of 64 MiB" in capped_refusal(data, memory_mib=512)


@pytest.mark.parametrize("compression", COMPRESSORS)
def test_an_endless_line(compression):
    data = bomb(b"main;load 1\n" * 9, b"x", 1024, compression)
    assert "line 10: longer than the limit of 64 MiB" in capped_refusal(data, memory_mib=512)


@pytest.mark.parametrize("before", [0, 9])
@pytest.mark.parametrize("after", [b"\nmain 1\n", b""])
def test_a_line_just_past_the_limit(before, after, write):
    path = write("long", b"main;load 1\n" * before + b"main;".ljust(64 * MIB - 1, b"x") + b" 1" + after)
    assert f"line {before + 1}: longer than the limit of 64 MiB" in refusal("top", "--input-format", "folded", path)
    path.unlink()


def test_the_largest_count():
    assert ask("top", "-", stdin=b"main;load %d\n" % (2**64 - 1))["total"] == pytest.approx(2**64)
    assert "line 1: expected a finite count below 2^64" in refusal("top", "-", stdin=b"main;load %d\n" % 2**64)


def test_endless_zeros():
    assert "known format" in capped_refusal(bomb(b"", b"\0", 8192), memory_mib=512)


def test_endless_repeats_of_one_stack():
    data = bomb(b"", b"main;" + b"x" * 4000 + b" 1\n", 8192)
    assert "more than 1000 times its size" in capped_refusal(data, memory_mib=512)


def test_endless_distinct_stacks():
    """Each line costs a few packed bytes and 6 MB of memory."""
    callees = COMPRESSORS["zstd"](b";f" * 500_000 + b" 1\n")
    start = COMPRESSORS["zstd"](b"main;load 1\n" * 40)
    data = start + b"".join(stored_zstd(b"root%d" % index) + callees for index in range(1000))
    assert "more than 100 times its size in memory" in capped_refusal(data, memory_mib=1536)


def stored_zstd(data):
    """A frame of one raw block, of less than 256 bytes."""
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(data)]) + (len(data) << 3 | 1).to_bytes(3, "little") + data


def test_endless_runs():
    run = b"==== NEW PROFILING FILE ====\ncmd: a.php\nevents: Time\nfn=main\n1 1\n"
    assert "times its size in memory" in capped_refusal(bomb(b"", run, 1024), memory_mib=4096)


def test_a_format_that_is_read_whole():
    data = bomb(b'{"traceEvents": [\n', b"0,\n", 8192)
    assert "more than 1024 MiB" in capped_refusal(data, memory_mib=2560)


def test_a_stack_past_the_limit():
    assert "deeper than the limit of 1000000 frames" in capped_refusal(b"f;" * 1_000_000 + b"f 1\n")


def test_more_metrics_than_the_limit():
    events = " ".join(f"E{index}" for index in range(257))
    assert "limit of 256" in capped_refusal(f"# callgrind format\nevents: {events}\nfn=main\n1 1\n".encode())


def test_spans_that_all_overlap():
    spans = [{"ph": "X", "name": f"s{at}", "ts": at, "dur": 5000, "pid": 1, "tid": 1} for at in range(4000)]
    assert "4000000" in capped_refusal(json.dumps(spans).encode())


@pytest.mark.parametrize(
    "format, data",
    [
        ("trace-event", b'{"traceEvents": ' + b"[" * TOO_NESTED + b"]" * TOO_NESTED + b"}"),
        ("opreport", XML[:XML.index(b"<binary")] + b"<module>" * TOO_NESTED),
        ("pstats", b"{)\x03" + b":" * TOO_NESTED),
        ("xhprof", b"a:1:{i:0;" * TOO_NESTED),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_nesting(format, data):
    assert "limit" in capped_refusal(data, "--input-format", format, memory_mib=256)


def lying_tar():
    member = tarfile.TarInfo("var/lib/oprofile/samples/current/{root}/app/{dep}/{root}/app/CYCLES.1000.0.all.all.all")
    member.size = 1 << 32
    return member.tobuf() + bytes(2048)


def lying_zip():
    data = bytearray((FIXTURES / "sleepy" / "threads-0.92.sleepy").read_bytes())
    for mark, size_offset in [(b"PK\3\4", 22), (b"PK\1\2", 24)]:
        at = -1
        while (at := data.find(mark, at + 1)) >= 0:
            struct.pack_into("<I", data, at + size_offset, 0xFFFFFFF0)
    return bytes(data)


def lying_perf_data():
    data = bytearray((FIXTURES / "perf-data" / "file.data").read_bytes())
    struct.pack_into("<Q", data, 32, 1 << 50)  # the size of the attributes
    return bytes(data)


LIES = {
    "pprof string": ("pprof", lambda: b"\x0a\x04\x08\x01\x10\x02\x32\xff\xff\xff\xff\xff\x7fabc"),
    "marshal string": ("pstats", lambda: b"{)\x03u\xff\xff\xff\x7fabc"),
    "marshal tuple": ("pstats", lambda: b"{(\xff\xff\xff\x7fN"),
    "PHP array": ("xhprof", lambda: b'a:2000000000:{s:6:"main()";'),
    "PHP string": ("xhprof", lambda: b'a:1:{s:2000000000:"main()";'),
    "gperftools stack": ("gperftools", lambda: struct.pack("<8Q", 0, 3, 0, 10000, 0, 1, 1 << 40, 0x1000)),
    "perf.data section": ("perf-data", lying_perf_data),
    "tar member": ("oparchive", lying_tar),
    "zip member": ("sleepy", lying_zip),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_length_that_lies_reserves_nothing(lie):
    format, make = LIES[lie]
    assert "standard input" in capped_refusal(make(), "--input-format", format, memory_mib=256)


def test_a_zip_bomb():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("Symbols.txt", 'sym0 "game" "main" "main.cpp" 12\n')
        with archive.open("Callstacks.txt", "w") as member:
            for _ in range(1025):
                member.write(bytes(MIB))
    assert "more than the limit of 1024 MiB" in capped_refusal(packed.getvalue(), memory_mib=256)


def test_a_large_repetitive_profile_is_no_bomb():
    line = b"main;" + b"x" * 4088 + b" 1\n"
    done = run_capped("top", "--json", "-", stdin=bomb(b"", line, 1024), memory_mib=256)
    assert json.loads(done.stdout)["total"] == 1024 * MIB // len(line)
