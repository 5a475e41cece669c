"""Every input here is written from the same three stacks, so all must give the same figures."""

import io
import struct
import zipfile

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "sleepy"
UNTITLED = (FOLDER / "export-0.90.csv").read_text()
TITLED = (FOLDER / "export-0.91.csv").read_text()
MS = 1_000_000
WAIT = "NtWaitForSingleObject"

OLD_SYMBOLS = r"""sym0 "game" "main" "\\server\game\main.cpp" 12
sym1 "game" "operator "" _m" "C:\game\grid.h" 3
sym2 "ntdll" "NtWaitForSingleObject" "[unknown]" 0
"""
OLD_STACKS = "0.25 sym0\n0.75 sym1 sym1 sym0\n0.5 sym2\n5e-01 sym1 sym1 sym0\n"


def costs(operator='operator "" _m'):
    return {"main": (250 * MS, 1500 * MS), operator: (1250 * MS, 1250 * MS), WAIT: (500 * MS, 500 * MS)}


def capture(symbols=OLD_SYMBOLS, stacks=OLD_STACKS, rename=str, compression=zipfile.ZIP_DEFLATED):
    members = {"Symbols.txt": symbols, "Callstacks.txt": stacks, "Stats.txt": "Samples: 2000\n"}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, text in members.items():
            if text is not None:
                archive.writestr(rename(name), text.replace("\n", "\r\n"))
    return packed.getvalue()


def test_capture_with_threads():
    top = ask("top", FOLDER / "threads-0.92.sleepy")
    assert (top["format"], top["metric"], top["kind"], top["total"]) == ("sleepy", "time", "sampled", 2000 * MS)
    assert (figures(top), top["warnings"]) == (costs(), [])
    assert (row(top, "main")["file"], row(top, WAIT)["file"]) == (r"C:\game\main.cpp", None)
    by_thread = ask("top", "--by", "thread", FOLDER / "threads-0.92.sleepy")
    assert figures(by_thread, "self") == {"main thread": 1000 * MS, "pool 1": 1000 * MS}


@pytest.mark.parametrize("rename", [str, str.lower, "../capture/{}".format])
def test_old_capture_escapes_nothing(write, tmp_path, rename):
    path = write("in/old.sleepy", capture(rename=rename))
    top = ask("top", path, cwd=path.parent)
    assert (figures(top), row(top, "main")["file"]) == (costs(), r"\\server\game\main.cpp")
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


def test_capture_with_an_id_for_each_address():
    symbols = '0x10 "game" "main" "" 1\n0x14 "game" "main" "" 2\n0x20 "game" f(int, char) "a.c" 3\n'
    top = ask("top", "-", stdin=capture(symbols, "1 0x10\n0.5 0x20 0x14\n"))
    assert figures(top) == {"main": (1000 * MS, 1500 * MS), "f(int, char)": (500 * MS, 500 * MS)}


def with_stated_size(packed, size):
    """Changes the first member's unpacked size, in its header and in the directory."""
    changed = bytearray(packed)
    struct.pack_into("<I", changed, 22, size)
    struct.pack_into("<I", changed, packed.index(b"PK\1\2") + 24, size)
    return bytes(changed)


@pytest.mark.parametrize(
    "content, cause",
    [
        (capture(stacks="1 sym0\n1 sym7\n"), "Callstacks.txt: line 2: expected an id from Symbols.txt, found 'sym7'"),
        (capture(stacks="nan sym0\n"), "Callstacks.txt: line 1: expected a time in seconds, found 'nan'"),
        (capture(symbols="sym0 main\n"), "Symbols.txt: line 1: expected ID"),
        (capture(stacks=None), "lacks Callstacks.txt"),
        (capture(compression=zipfile.ZIP_STORED).replace(b"0.75", b"0.95"), "CRC"),
        (capture()[:-40], "cut short"),
        (with_stated_size(capture(), 2**31), "more than the limit of 1024 MiB"),
        (with_stated_size(capture(), 10), "member 'Symbols.txt' of the zip archive is unreadable"),
    ],
    ids=["unknown-id", "nan", "symbol", "no-stacks", "checksum", "cut", "too-large", "wrong-size"],
)
def test_refused_captures(write, content, cause):
    assert cause in refusal("top", write("bad.sleepy", content))


@pytest.mark.parametrize(
    "text",
    [
        UNTITLED,
        TITLED,
        TITLED.split("\n", 1)[1],
        UNTITLED.replace('5>::operator "" _m', '"5>::operator """" _m"').replace(",12\n", ",12,,,,,\n"),
    ],
    ids=["bare", "titled", "quoted", "bare-through-a-spreadsheet"],
)
def test_export(write, text):
    top = ask("top", write("export.csv", text))
    name = 'Grid<1,2,3,4,5>::operator "" _m'
    assert (top["format"], top["total"], top["warnings"]) == ("sleepy", 2000 * MS, [])
    assert figures(top) == costs(name)
    assert (row(top, name)["module"], row(top, name)["file"]) == ("game", r"C:\game\a, b\grid.h")


def test_export_with_semicolons_and_decimal_commas(write):
    top = ask("top", write("export.csv", "f;1,5;2;75;100;game;f.c;1\ng;0,5;0,5;25;25;game;;0\n"))
    assert figures(top) == {"f": (1500 * MS, 2000 * MS), "g": (500 * MS, 500 * MS)}


def test_export_with_bare_decimal_commas_is_refused(write):
    message = refusal("top", write("export.csv", "f,1,500,1,500,100,000,100,000,game,f.c,1\n"))
    assert "line 1: more than four numbers follow the name" in message


def test_export_with_an_empty_time_is_refused(write):
    assert "line 2: column 'Exclusive secs' is empty" in refusal("top", write("a.csv", TITLED.replace("0.250000", "")))


def test_export_with_a_row_of_sums(write):
    assert ask("top", write("export.csv", TITLED + "Total,2.0,3.25,100,,,,\n"))["total"] == 2000 * MS


def test_export_that_lacks_rows(write):
    assert warning_codes(ask("top", write("export.csv", UNTITLED[: UNTITLED.index(WAIT)]))) == ["partial-listing"]
