"""Erlang's fprof. The fixtures are one trace of support/relay.erl, and expected figures are those that fprof prints."""

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "fprof"
DEFAULT = (FOLDER / "default.fprof").read_text(encoding="utf-8")


def read(command, text, *args):
    return ask(command, "-", *args, stdin=text.encode())


def edges(document, name, side):
    return {edge["name"]: (edge["calls"], edge["total"], edge["self"]) for edge in row(document, name)[side]}


@pytest.mark.parametrize("name", ["default", "no-callers", "totals", "totals-only"])
def test_options_change_no_figure(name):
    document = ask("top", FOLDER / f"{name}.fprof")
    assert (document["format"], document["unit"], document["kind"]) == ("fprof", "nanoseconds", "traced")
    assert (document["total"], document["warnings"]) == (265e3, [])
    found = figures(document, "calls", "total", "self")
    assert found["relay:fib/1"] == (8 + 25 + 9, 113e3, 113e3)
    assert found["relay:it's 100%/0"] == (1, 5281e3, 25e3)
    assert found["suspend"] == (5, (5204 + 118 + 90) * 1e3, 0)
    assert found["garbage_collect"] == (1, 19e3, 19e3)
    assert found["fprof:apply_start_stop/4"] == (0, 5365e3, 22e3)
    assert "undefined" not in found and sum(calls for calls, _, _ in found.values()) == 62


def test_callers_and_callees_of_all_processes():
    document = read("calls", DEFAULT)
    recursive = (6 + 24 + 8, 0, 79e3)
    assert edges(document, "relay:fib/1", "callers") == {
        "relay:größe/0": (1, 12e3, 4e3),
        "relay:λ/0": (1, 7e3, 5e3),
        "relay:worker/2": (2, 94e3, 25e3),
        "relay:fib/1": recursive,
    }
    assert edges(document, "relay:fib/1", "callees") == {"relay:fib/1": recursive}


def test_process_is_chosen_by_id_or_by_its_first_function():
    one = read("calls", DEFAULT, "--thread", "<0.82.0>")
    assert edges(one, "relay:fib/1", "callers") == {"relay:worker/2": (1, 73e3, 18e3), "relay:fib/1": (24, 0, 55e3)}
    assert read("top", DEFAULT, "--thread", "relay:worker")["total"] == 77e3 + 27e3


def test_layout_carries_nothing():
    squeezed = "\r\n\r\n".join(" ".join(line.split()) for line in DEFAULT.splitlines())
    assert read("calls", f"Processing data...\nCreating output...\n{squeezed}\nDone!\nok") == read("calls", DEFAULT)


def test_log_lines_are_skipped():
    document = read("top", f"[info] it's done\n{DEFAULT}3> q().\n")
    assert (document["total"], warning_codes(document)) == (265e3, ["stray-lines"])


def test_escapes_in_atoms():
    text = "[{totals,1,1.0,1.0}].\n{{'Elixir.A','\\x{3BB}\\344\\\\',0},1,1.0,1.0}.\n"
    assert figures(read("top", text), "module") == {"Elixir.A:λä\\/0": "Elixir.A"}


def test_appended_analyses_are_runs():
    document = read("top", (FOLDER / "totals.fprof").read_text(encoding="utf-8") + DEFAULT)
    assert (document["runs"], document["total"], document["warnings"]) == (2, 530e3, [])


@pytest.mark.parametrize("end", [DEFAULT.index('[{ "<0.81.0>"'), DEFAULT.rindex("relay,fib") + 3])
def test_cut_file_is_noticed(end):
    assert warning_codes(read("top", DEFAULT[:end])) == ["cut-short"]


@pytest.mark.parametrize(
    "term, message",
    [
        ("{{a,b,0},1,1.0e999,1.0}.", "line 2: expected a finite number"),
        ("{{a,b},1,1.0,1.0}.", "line 2: expected ',', found '}'"),
        ("{{a,b,0},1,1.0,undefined}.", "line 2: expected a number for OWN"),
    ],
)
def test_bad_input(term, message):
    assert message in refusal("top", "-", stdin=f"[{{totals,1,1.0,1.0}}].\n{term}\n".encode())
