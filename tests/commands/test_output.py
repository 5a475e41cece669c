"""Styles, and text that must stay text."""

import csv
import fcntl
import io
import os
import pty
import struct
import subprocess
import termios

import pytest
from profiles import STEADY, folded, write_runs
from tool import PROFDIFF, ask, run

HOSTILE = [
    "=cmd|' /C calc'!A0",
    "@SUM(1)",
    "-1+2",
    'say "a,b"',
    "\x1b]0,title\x07\x1b[2J",
    "\u202egnp",
    "<img src=x>|`@all`",
]
COMMANDS = [["top"], ["calls"], ["tree"], ["diff"], ["calls", "HEAD"], ["tree", "HEAD"]]


def on_terminal(*args, columns=80, env=None):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    environment = {"TERM": "xterm", **(env or {})}
    with subprocess.Popen([PROFDIFF, *map(str, args)], stdout=theirs, stderr=subprocess.DEVNULL, env=environment):
        os.close(theirs)
        shown = b""
        try:
            while piece := os.read(ours, 65536):
                shown += piece
        except OSError:  # the other end is closed
            os.close(ours)
    return shown.decode()


@pytest.fixture(params=COMMANDS, ids=" ".join)
def hostile(request, write):
    base, head = (write(f"p{cost}", folded({f"main;{name}": cost for name in HOSTILE})) for cost in (1, 2))
    return [request.param[0], base] + [head] * (request.param != ["top"] and request.param[-1] in ("diff", "HEAD"))


def test_no_control_sequence_reaches_a_terminal(hostile):
    table = run(*hostile).out
    assert "\\x1b]0,title\\x07" in table and "\\u202e" in table
    assert not {"\x1b", "\x07", "\u202e"} & set(table)


def test_no_formula_reaches_a_spreadsheet(hostile):
    rows = list(csv.DictReader(io.StringIO(run(*hostile, "--csv").out)))
    assert {"'=cmd|' /C calc'!A0", "'@SUM(1)", "'-1+2", 'say "a,b"'} <= {row["name"] for row in rows}
    assert all(None not in row and None not in row.values() for row in rows)


def test_no_markup_reaches_a_comment(hostile):
    text = run(*hostile, "--markdown").out
    assert "<img" not in text and "@all" not in text and "`@SUM(1)`" in text
    assert len({line.count("|") for line in text.splitlines() if line.startswith("|")}) == 1


def test_json_keeps_names_and_replaces_invalid_bytes():
    text = folded({name: 1 for name in HOSTILE}).encode() + b"caf\xe9;</script> 1\n"
    found = {function["name"] for function in ask("top", "-", stdin=text)["functions"]}
    assert found == {*HOSTILE, "caf\ufffd", "</script>"}


def test_messages_are_escaped_too():
    assert "\x1b" not in run("top", "-", stdin=b"a;b 1\nREALTIME: \x1b[2J\n", status=2).err


def test_csv_columns_are_the_json_s_fields(write):
    sides = write_runs(write, "base", STEADY), write_runs(write, "head", {**STEADY, "main;steady_0": 2000})
    line = next(csv.DictReader(io.StringIO(run("diff", "--csv", *sides).out)))
    function = ask("diff", *sides)["functions"][0]
    assert (line["name"], line["verdict"], line["path"], line["base_calls"]) == (
        "steady_0",
        "regressed",
        "main > steady_0",
        "",
    )
    numbers = [float(line[column]) for column in ("base_self", "delta_total", "interval_low", "interval_high")]
    assert numbers == [function["base"]["self"], function["delta"]["total"], *function["interval"]]


def test_a_table_ends_with_what_was_left_out(write):
    path = write("p", folded({f"f{index}": index + 1 for index in range(25)}))
    assert run("top", path).out.endswith("5 more functions; --limit 0 lists them.\n")
    assert "more functions" not in run("top", "--limit", "0", path).out
    assert len(ask("top", path)["functions"]) == 25


def test_the_table_is_never_empty_while_anything_differs(write):
    base = write("base", folded({"a;x": 5, "b;x": 1}))
    assert "a with callees" in run(base, write("head", folded({"a;x": 1, "b;x": 5}))).out
    assert "No function differs." in run(base, base).out


@pytest.mark.parametrize(
    "seconds, shown", [(1.194, "1.19 s"), (0.6, "0.600 s"), (0.0123, "12.3 ms"), (0.000999999, "1.00 ms")]
)
def test_times_read_as_people_write_them(write, seconds, shown):
    assert f":  {shown}\n" in run("top", write("p", folded({"a": 1}, seconds))).out


def test_a_terminal_gets_colour_and_lines_that_fit(write):
    name = "名前" * 20 + "_and_a_long_tail" * 2
    sides = write_runs(write, "base", {**STEADY, f"main;{name}": 1000}), write_runs(
        write, "head", {**STEADY, f"main;{name}": 2000}
    )
    assert "\x1b[1;31mregressed" in on_terminal(*sides)
    plain = on_terminal(*sides, env={"NO_COLOR": "1"})
    assert "\x1b" not in plain and "..." in plain
    assert max(len(line) + line.count("名") + line.count("前") for line in plain.splitlines()) <= 80
    assert name in run(*sides).out
