"""The callgrind format. support/parity.c is the program in the Valgrind fixtures."""

import random
import re
import subprocess
from collections import Counter

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "callgrind"
PLAIN = (FOLDER / "plain.callgrind").read_text()

# From callgrind_annotate: self with f and f'2 added, and plain f's --inclusive=yes. Calls follow from the source.
PARITY = {
    "(below main)": (12, 4568, None),
    "fib": (2827, 2827, 177),
    "spin": (1572, 1572, 11),
    "even": (82, 1522, 6),
    "odd": (75, 1612, 5),
}


def top(text, *args):
    return ask("top", "-", *args, stdin=text.encode())


def callees(document, name):
    return {edge["name"]: (edge["calls"], edge["total"]) for edge in row(document, name)["callees"]}


@pytest.mark.parametrize("name", ["plain", "jumps", "contexts", "parts"])
def test_valgrind_options_change_no_figure(name):
    document = ask("top", FOLDER / f"{name}.callgrind")
    assert (document["format"], document["metric"], document["kind"]) == ("callgrind", "Ir", "exact")
    assert (document["total"], document["warnings"]) == (4568, [])
    assert figures(document, "self", "total", "calls") == PARITY


def test_without_recursion_marks_a_cycle_with_two_entrances_has_no_totals():
    expected = {**PARITY, "even": (82, None, 6), "odd": (75, None, 5)}
    assert figures(ask("top", FOLDER / "no-marks.callgrind"), "self", "total", "calls") == expected


def test_recursive_edge_counts_nested_calls_once():
    # fib(10) calls fib(9) and fib(8), which cost 1739 and 1067.
    assert callees(ask("calls", FOLDER / "plain.callgrind"), "fib") == {"fib": (176, 2806)}


def test_missing_trailing_costs_are_zero():
    totals = {m: ask("top", "--metric", m, FOLDER / "jumps.callgrind")["total"] for m in ("Dr", "Bcm", "Dw")}
    assert totals == {"Dr": 1699, "Bcm": 84, "Dw": 1107}


def test_cachegrind_knows_only_self():
    document = ask("top", FOLDER / "parity.cachegrind")
    assert (document["total"], document["warnings"]) == (4575, [])
    assert figures(document, "self", "total", "calls")["fib"] == (2827, None, None)


def test_inlined_code_stays_with_its_function():
    document = ask("top", FOLDER / "inlined-file-switch.callgrind")
    assert figures(document) == {"main": (20, 1000), "blend": (480, 780), "gain": (300, 300), "emit": (200, 200)}
    assert (row(document, "gain")["file"], row(document, "gain")["module"]) == ("mixer.c", "mixer")


def test_relative_positions_give_the_lines_that_cachegrind_prints():
    document = ask("top", "--by", "line", FOLDER / "jumps.callgrind")
    costs = {function["line"]: function["self"] for function in document["functions"]}
    assert [costs[line] for line in (5, 6, 15, 23, 24, 25)] == [695, 800, 34, 885, 1411, 531]


def test_valgrind_positions_do_not_count_on_from_a_call():
    # After a dump, a call in progress stands at a line without self cost. Checked against --compress-pos=no.
    text = "creator: callgrind-3.19.0\nevents: Ir\nfl=a.c\nfn=f\n10 1\ncfn=g\ncalls=0 50\n+5 9\n+7 2\ntotals: 3\n"
    assert {f["line"]: f["self"] for f in top(text, "--by", "line")["functions"] if f["self"]} == {10: 1, 17: 2}


def test_ids_may_be_huge_and_defined_again():
    text = "events: Ir\nfn=(99999999999) f\n1 5\nfn=(1) g\n1 1\nfn=(99999999999)\n1 2\nfn=(1) h\nfn=(1)\n1 3\n"
    assert figures(top(text), "self") == {"f": 7, "g": 1, "h": 3}


def test_xdebug_ticks_are_ten_nanoseconds_and_do_not_wrap():
    document = ask("top", FOLDER / "xdebug-10ns-over-32-bits.callgrind")
    assert (document["unit"], document["kind"], document["total"]) == ("nanoseconds", "traced", 60e9)
    assert figures(document)["build_report"] == (0.25e9, 57.25e9)


def test_appended_xdebug_profiles_are_runs():
    path = FOLDER / "xdebug-appended.callgrind"
    document = ask("top", path)
    assert (document["runs"], document["warnings"], row(document, "depth")["calls"]) == (2, [], 8)
    own = 695 + 176 + 118 + 228
    assert figures(ask("top", "--select-run", 2, path))["depth"] == (own * 10, (own + 381) * 10)
    memory = ask("top", "--metric", "Memory_(bytes)", path)
    assert (memory["unit"], memory["total"]) == ("bytes", 2 * (8192 + 32))


def test_xdebug_2_has_microseconds_and_no_callee_files():
    document = top(
        "version: 0.9.6\ncmd: a.php\nevents: Time\n\nfl=php:internal\nfn=php::fopen\n3 40\n\n"
        "fl=a.php\nfn={main}\n\nsummary: 99\n\n0 2\ncfn=php::fopen\ncalls=1 0 0\n3 40\n"
    )
    assert figures(document, "self", "total", "calls") == {"php::fopen": (40e3, 40e3, 1), "{main}": (2e3, 42e3, None)}
    assert document["warnings"] == []


def test_yappi_names_are_taken_apart():
    document = ask("top", FOLDER / "yappi.callgrind")
    found = row(document, "stem_word")
    assert (found["file"], found["line"]) == ("/srv/demo/indexer/indexer.py", 17)
    assert (found["self"], found["calls"], document["kind"]) == (248870, 19800, "traced")


def test_lsprof_names_files_with_fi():
    document = top(
        "events: Ticks\nfi=my dir/a.py\nfn=run a:3\n3 5\ncfn=<method 'read' of 'file' objects>\ncfi=~\ncalls=2 0\n3 7\n"
        "fi=~\nfn=<method 'read' of 'file' objects>\n0 7\n"
    )
    assert figures(document, "file", "total") == {
        "run": ("my dir/a.py", 12),
        "<method 'read' of 'file' objects>": (None, 7),
    }


def test_callee_without_record_or_name_has_the_cost_of_its_calls():
    document = top("events: Ir\nfn=(1) f\n1 5\ncfn=(9)\ncalls=2 0\n1 7\n")
    assert figures(document) == {"f": (5, 12), "(unnamed 9)": (0, 7)}


def test_quotes_that_are_no_marks_stay():
    name = "<Iter<'a> as Read<&'b str>>::next"
    document = top(f"creator: callgrind-3.19.0\nevents: Ir\nfn={name}\n1 5\nfn={name}'2'main\n1 2\ntotals: 7\n")
    assert figures(document, "self") == {name: 7}


def test_threads_and_parts_with_their_own_events():
    text = "thread: 1\nevents: Ir\nfn=(1) f\n1 5\nthread: 2\nevents: Dr Ir\nfn=(1)\n1 3 20\n"
    assert (top(text)["total"], top(text, "--metric", "Dr")["total"]) == (25, 3)
    assert top(text, "--thread", "thread 2")["total"] == 20


def test_derived_events():
    text = (
        "event: Miss = Dr + 2 Dw : misses\nevent: Cycles = Ir + 10 * Miss\nevents: Ir Dr Dw\n"
        "fn=f\n1 100 1 2\ncfn=g\ncalls=1 1\n1 7 0 1\nfn=g\n1 7 0 1\n"
    )
    assert figures(top(text, "--metric", "Cycles")) == {"f": (150, 177), "g": (27, 27)}
    assert top(text)["metric"] == "Ir"


@pytest.mark.parametrize("positions, events", [(1, 1), (2, 1), (2, 3)])
def test_cells_of_every_length_add_up(positions, events):
    draw = random.Random(1)
    rows = [[draw.randrange(10 ** draw.randint(1, 10)) for _ in range(draw.randint(1, events))] for _ in range(60000)]
    lines = [
        " ".join(draw.choices(["*", "+4", "-12", "1234567", "0x7f0012345678"], k=positions) + [str(n) for n in costs])
        for costs in rows
    ]
    names = ["A", "B", "C"][:events]
    text = f"positions: {'instr ' * (positions - 1)}line\nevents: {' '.join(names)}\nfn=f\n" + "\n".join(lines)
    for column, name in enumerate(names):
        assert top(text, "--metric", name)["total"] == sum(costs[column] for costs in rows if column < len(costs))


@pytest.mark.parametrize("name", ["plain.callgrind", "parity.cachegrind", "xdebug-10ns-over-32-bits.callgrind"])
def test_cut_file_is_noticed(name):
    lines = (FOLDER / name).read_text().splitlines(keepends=True)
    assert warning_codes(top("".join(lines[:-9]))) == ["cut-short"]


def test_lines_that_contradict_the_totals_are_noticed():
    (warning,) = top(PLAIN.replace("totals: 4568", "totals: 4570"))["warnings"]
    assert warning["code"] == "damaged" and "4570 Ir" in warning["message"]


def test_log_lines_are_skipped():
    document = top("2024-05-01 run 3\n" + PLAIN.replace("\nfn=", "\n12:00:01 dumping\nfn=", 1).replace("\n", " \r\n"))
    assert (warning_codes(document), figures(document, "self", "total", "calls")) == (["stray-lines"], PARITY)


@pytest.mark.parametrize(
    "body, message",
    [
        ("fn=f\n1 nan\n", "line 4: expected a finite cost"),
        ("fn=f\n" + "1 1\n" * 20 + "1 99999999999999999999\n", "line 24: expected a finite cost"),
        ("fn=f\n1 2 3\n", "line 4: expected no more costs"),
        ("1 2\n", "line 3: expected 'fn='"),
        ("fn=f\ncalls=1 2\n1 2\n", "line 4: expected 'cfn='"),
        ("fn=f\ncfn=g\ncalls=1 2\nfn=g\n1 2\n", "line 6: expected a cost line"),
        ("fn=f\n1 0\n", "holds no cost"),
    ],
)
def test_bad_input(body, message):
    assert message in refusal("top", "-", stdin=f"# callgrind format\nevents: Ir\n{body}".encode())


@pytest.mark.parametrize("bad, message", [("1 2 3 4", "no more costs"), ("1 2 1e999", "a finite cost")])
def test_a_bad_line_is_found_wherever_it_falls_among_plain_ones(bad, message):
    """Plain lines are checked 64 bytes at a time. Lines of seven bytes move the bad one through all offsets."""
    for before in range(1, 24):
        text = "events: Ir Dr\nfl=a.c\nfn=f\n" + "+1 5 6\n" * before + bad + "\n" + "+1 5 6\n" * 20
        assert f"line {before + 4}: expected {message}" in refusal("top", "-", stdin=text.encode())


def test_cost_lines_longer_than_the_scanned_bytes_add_up():
    events = [f"E{n}" for n in range(12)]
    lines = ["+1" + " 1234567" * count for count in (1, 7, 8, 12, 2)] * 3
    text = f"events: {' '.join(events)}\nfl=a.c\nfn=f\n" + "\n".join(lines) + "\n"
    totals = [top(text, "--metric", event)["total"] for event in ("E0", "E6", "E7", "E11")]
    assert totals == [1234567 * 3 * lines_with_it for lines_with_it in (5, 3, 2, 1)]


@pytest.mark.needs("valgrind", "callgrind_annotate")
def test_fresh_recording_agrees_with_callgrind_annotate(tmp_path):
    path = tmp_path / "out"
    options = ["--dump-instr=yes", "--collect-jumps=yes", f"--callgrind-out-file={path}"]
    subprocess.run(["valgrind", "-q", "--tool=callgrind", *options, "true"], check=True)
    listing = subprocess.check_output(["callgrind_annotate", "--threshold=100", "--auto=no", path], text=True)
    expected, found = Counter(), Counter()
    for cost, name in re.findall(r"^ *([\d,]+) \(.*?%\)  [^:\n]*:(.*?)(?:'\d+)?(?: \[.*\])?$", listing, re.M):
        expected[name] += int(cost.replace(",", ""))
    document = ask("top", path)
    for function in document["functions"]:
        found[function["name"]] += function["self"]
    assert len(expected) > 20 and +found == expected and document["warnings"] == []
