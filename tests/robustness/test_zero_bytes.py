"""A crash or a full disk leaves zero bytes in place of text. The loss must not pass for a speed-up."""

import random

import pytest
from fixture_files import TEXTS, each
from profiles import perf_script
from tool import ask, figures, run, warning_codes

LOST_COST = {"damaged", "cut-short", "partial-listing"}

FOLDED = "".join(f"main;task_{index};step 10\n" for index in range(300))
SCRIPT = perf_script([("app 1", f"main;task_{index};step", 1) for index in range(300)])
XDEBUG = (
    "version: 1\ncreator: xdebug 3.2.0 (PHP 8.2.7)\ncmd: a.php\npart: 1\npositions: line\n\nevents: Time_(10ns)\n\n"
    + "".join(f"fl=(1) a.php\nfn=({index}) task_{index}\n3 10\n\n" for index in range(300))
    + "summary: 3000\n\n"
)


def zeroed(text, start, size):
    data = text.encode()
    return data[:start] + bytes(size) + data[start + size:]


@pytest.mark.parametrize("text", [FOLDED, SCRIPT, XDEBUG], ids=["folded", "perf-script", "xdebug"])
def test_a_block_warns_and_fails_the_gate(text, write):
    whole = write("whole", text)
    for start in range(len(text) // 3, len(text) // 3 + 150, 7):
        damaged = write("damaged", zeroed(text, start, len(text) // 3))
        (warning,) = ask("top", damaged)["warnings"]
        assert (warning["code"], warning["line"]) == ("damaged", text[:start].count("\n") + 1)
        assert "zero bytes" in warning["message"]
    assert f"{damaged}: line {warning['line']}: zero bytes" in run("check", whole, damaged, status=2).err


@each(TEXTS)
def test_no_text_format_passes_over_them(fixture):
    draw = random.Random(str(fixture))
    size = len(fixture.text.encode())
    for length in [1, 16, size // 4]:
        data = zeroed(fixture.text, draw.randrange(size // 4, size * 3 // 4), length)
        done = run("top", "--json", *fixture.options, "-", stdin=data, status=None)
        assert done.returncode == 2 or any(f'"{code}"' in done.out for code in LOST_COST), done.out[-500:]


def test_the_lines_around_them_are_not_joined():
    document = ask("top", "-", stdin=b"main;a 1\nmain;b" + bytes(512) + b";c 20\nmain;d 300\n")
    assert figures(document, "self") == {"main": 0, "a": 1, "d": 300}


def test_a_call_s_cost_does_not_become_self_cost():
    start = b"# callgrind format\nevents: Ir\nfn=main\n1 5\ncfn=a\ncalls=1 1\n"
    document = ask("top", "-", stdin=start + bytes(512) + b"=1 1\n2 1000\nfn=b\n1 70\n")
    assert (document["total"], warning_codes(document)) == (75, ["damaged"])


def test_in_a_file_that_is_read_in_parts(write):
    text = FOLDED * 1500
    start = len(text) * 3 // 4
    (warning,) = ask("top", "--jobs", "2", write("large", zeroed(text, start, 4096)))["warnings"]
    assert (warning["code"], warning["line"]) == ("damaged", text[:start].count("\n") + 1)
