"""difffolded and stackcollapse-perf. Expected lines follow from the rules of FlameGraph's scripts."""

import subprocess

import pytest
from profiles import perf_script
from tool import FIXTURES, refusal, run


def difffolded(write, first, second, *options):
    return run("difffolded", *options, write("a", first), write("b", second)).out.splitlines()


def collapse(text, *options):
    return run("stackcollapse-perf", *options, stdin=text.encode()).out.splitlines()


def test_frames_stay_verbatim_and_lines_are_sorted(write):
    first = "[main tid=1];_ZN1a1bEv_[k];f (a.py:1) 1\nb;x 1.5\nb.c 2\nb 1\nb;x 1\n"
    assert difffolded(write, first, "b 4\nnew 3\n") == [
        "[main tid=1];_ZN1a1bEv_[k];f (a.py:1) 1 0",
        "b 1 4",
        "b.c 2 0",
        "b;x 2.5 0",
        "new 0 3",
    ]


def test_normalising_drops_fractions_and_never_counts_the_header(write):
    lines = difffolded(write, "REALTIME: 0.701\na 1\nb 2\n", "REALTIME: 0.101\na 5\nb 5\n", "-n")
    assert lines == ["REALTIME: 0.701 0.101", "a 3 5", "b 6 5"]


def test_stripping_addresses_joins_stacks(write):
    assert difffolded(write, "f+0x1F;0xg 1\nf+0x2a;0xg 2\n", "f+0x3;0xg 4\n", "-s") == ["f+0x...;0xg 3 4"]


def test_only_the_differences(write):
    first, second = "my_file.py:38 4\nsame 1\nup 1\n", "my_file.py:38 2\nsame 1\nup 4\n"
    changes = ["my_file.py:38 2 -1", "up 3 1"]
    assert difffolded(write, "REALTIME: 0.701\n" + first, "REALTIME: 0.101\n" + second, "-u") == [
        "TIMEDELTA: -0.6",
        *changes,
    ]
    assert difffolded(write, "REALTIME: 0.701\n" + first, second, "-u") == changes


def test_an_empty_file_is_refused(write):
    assert "empty" in refusal("difffolded", write("a", "a 1\n"), write("b", ""))


RECORD = (
    "my app 7/9 1.000000: 5 cycles:u:\n"
    "\tffff10 sys_read+0x1 ([kernel.kallsyms])\n"
    "\t  7f20 Lpkg/A;::run->Lpkg/B;::step (/tmp/perf-7.map)\n"
    "\t  7f30 [unknown] (/lib/libz.so)\n"
    "\t  7f40 [unknown] ([unknown])\n"
    "\t  7f50 (anonymous namespace)::skipped (/bin/app)\n"
    "\t  7f60 ns::(anonymous namespace)::f(int, 'a')+0x4 (/bin/app)\n"
    "\t  7f70 http.(*Client).Do (/bin/app)\n"
)
OUTER = "http.(*Client).Do;ns::(anonymous namespace)::f"


@pytest.mark.parametrize(
    "options, line",
    [
        ([], f"my_app;{OUTER};[unknown];[libz.so];Lpkg/A:::run;Lpkg/B:::step_[i];sys_read 5"),
        (["--pid", "--kernel"], f"my_app-7;{OUTER};[unknown];[libz.so];Lpkg/A:::run;Lpkg/B:::step_[i];sys_read_[k] 5"),
        (
            ["--tid", "--all"],
            f"my_app-7/9;{OUTER};[unknown];[libz.so];Lpkg/A:::run_[j];Lpkg/B:::step_[i];sys_read_[k] 5",
        ),
        (["--addrs"], f"my_app;{OUTER};[unknown <7f40>];[libz.so <7f30>];Lpkg/A:::run;Lpkg/B:::step_[i];sys_read 5"),
    ],
)
def test_collapsing_names_frames_as_the_script_does(options, line):
    assert collapse(RECORD, *options) == [line]


def test_java_s_class_names_lose_their_prefix():
    text = perf_script([("java 1", "Lpkg/A.run", 1), ("node 2", "Lpkg/A.run", 1)], period=1)
    assert collapse(text) == ["java;pkg/A.run 1", "node;Lpkg/A.run 1"]


def test_one_event_is_counted():
    text = (FIXTURES / "perf-script" / "two-events-uneven-periods.perf-script").read_text()
    assert collapse(text) == ["solver;main;setup 1000", "solver;main;solve 9000", "solver;main;solve;sweep 90000"]
    for event in ("instructions:u", "instructions"):
        assert collapse(text, f"--event-filter={event}")[0] == "solver;main;setup 700"
    assert "cycles:u" in refusal("stackcollapse-perf", "--event-filter", "faults", stdin=text.encode())


def test_source_lines():
    text = "app 1 1.0: 1 cycles:\n\t10 f+0x1 (/bin/app)\n  a.c:3\n\t20 g (/lib/c.so)\n  c.so[1a49]\n\n"
    assert collapse(text, "--srcline") == ["app;g:c.so;f:a.c:3 1"]
    assert collapse(text) == ["app;g;f 1"]


@pytest.mark.needs("gcc", "addr2line", "nm")
def test_inlined_frames_come_from_the_binary(write):
    source = write(
        "a.c",
        "volatile int sink;\n"
        "static inline __attribute__((always_inline)) void inner(void) { sink = 1; }\n"
        "void outer(void) { inner(); }\n"
        "int main(void) { return 0; }\n",
    )
    binary = source.with_name("a b")
    subprocess.run(["gcc", "-O1", "-g", "-fcf-protection=none", "-o", binary, source], check=True)
    text = f"app 1 1.0: 1 cycles:\n\t55aa00000000 outer+0x0 ({binary})\n\t10 start (/absent)\n\n"
    assert collapse(text, "--inline") == ["app;start;outer;inner 1"]
    assert collapse(text, "--inline", "--context") == ["app;start;outer:a.c:3;inner:a.c:2 1"]
