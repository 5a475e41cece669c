"""Symbols and DWARF in compressed sections, against the same build before it was packed."""

import lzma
import re

import native
import pytest
from perf_file import as_file, mmap, sample
from tool import ask, figures, warning_codes


def profile_of(app, stacks, write):
    loaded = [[native.LOAD_ADDRESS + address for address in stack] for stack in stacks]
    records = [sample(2 + index, 7, *stack) for index, stack in enumerate(loaded)]
    return write("perf.data", as_file([mmap(1, 7, native.LOAD_ADDRESS, 0x10000, app), *records]))


def test_symbols_in_gnu_debugdata_complete_the_dynamic_ones(tmp_path, write):
    """Built as in "Debugging information in a special section" of GDB's manual."""
    app, mini = native.build(tmp_path / "app", "-Wl,--export-dynamic-symbol=work"), tmp_path / "mini"
    stacks = native.stacks(app)
    native.output("objcopy", "--only-keep-debug", app, mini)
    native.output("objcopy", "-S", "-K", "old_hot", "-K", "steady", "-K", "main", mini)
    packed = write("mini.xz", lzma.compress(mini.read_bytes()))
    native.output("objcopy", "-S", "--add-section", f".gnu_debugdata={packed}", app)
    top = ask("top", "--metric", "samples", profile_of(app, stacks, write))
    assert figures(top) == {"old_hot": (1, 1), "steady": (1, 1), "work": (0, 2), "main": (0, 2)}
    assert top["warnings"] == []


@pytest.mark.parametrize("is_separate", [False, True], ids=["inside", "debug file"])
def test_zstd_compressed_dwarf_has_its_lines(is_separate, tmp_path, write):
    app, debug = native.build(tmp_path / "app", "-g"), tmp_path / "app.debug"
    leaf = native.stacks(app)[0][0]
    expected = int(re.search(r":(\d+)", native.output("addr2line", "-e", app, hex(leaf)))[1])
    native.output("objcopy", "--compress-debug-sections=zstd", app)
    assert "ZSTD" in native.output("readelf", "-t", app)
    if is_separate:
        native.output("objcopy", "--only-keep-debug", "--compress-debug-sections=zstd", app, debug)
        native.output("objcopy", "-S", f"--add-gnu-debuglink={debug}", app)
    top = ask("top", "--by", "line", profile_of(app, [[leaf]], write))
    assert (figures(top, "line"), top["warnings"]) == ({"old_hot": expected}, [])


@pytest.mark.parametrize("compression", ["zstd", "zlib"])
def test_dwarf_that_does_not_unpack_gets_a_warning(compression, tmp_path, write):
    app = native.build(tmp_path / "app", "-g")
    stacks = native.stacks(app)
    native.output("objcopy", f"--compress-debug-sections={compression}", app)
    start = int(re.search(r"\.debug_info +PROGBITS +\w+ +(\w+)", native.output("readelf", "-SW", app))[1], 16)
    data = bytearray(app.read_bytes())
    data[start + 24:start + 40] = b"\xff" * 16
    app.write_bytes(data)
    top = ask("top", "--by", "line", profile_of(app, stacks, write))
    assert "old_hot" in native.names(top) and warning_codes(top) == ["missing-source"]
