"""A file that is no profile gets one short line, which says what to do if the file is a known thing."""

import gzip
import subprocess

import pytest
from tool import FIXTURES, PROFDIFF, ask, refusal, run, warning_codes

RULE = "-" * 80 + "\n"
STARTS = [
    (b"gmon\1\0\0\0" + bytes(40), "gprof PROGRAM"),
    (b"Nettrace\x14\0\0\0!FastSerialization.1", "dotnet-trace convert"),
    (b"MOJ\3\1austin\0", "mojo2austin"),
    (b"go 1.19 trace\0\0\0\x41\0", "go tool trace"),
    (b"v8-version,11,3,244,8,-node.38,0\nv8-platform,linux,linux\n", "node --cpu-prof"),
    (b"\4\x22\x4d\x18\x64\x40\xa7", "lz4 -d"),
    (b"PK\3\4\x14\0\0\0" + bytes(40), "zip or jar"),
    (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "git lfs pull"),
    (b"jdk.ExecutionSample {\n  startTime = 10:23:50.477\n}\n", ".jfr file"),
    (b'{\n  "recording": {\n    "events": []\n  }\n}', ".jfr file"),
    (b"==========\n  Mode: cpu(1000)\n  Samples: 46 (0.00% miss rate)\n", "the dump itself"),
    (f"{RULE}Profile data file 'cg' (creator: callgrind-3.19.0)\n{RULE}Events recorded:  Ir\n".encode(), ".out file"),
    (b"#\n# Total Lost Samples: 0\n#\n# Samples: 89  of event 'cpu-clock'\n", "perf.data itself"),
    (b"         3 function calls in 0.000 seconds\n\n   Ordered by: cumulative time\n", "cProfile -o"),
    (b"File: router\nType: cpu\nShowing nodes accounting for 4s, 99% of 4.03s total\n", "pprof's report"),
    (b"JAVA PROFILE 1.0.2\0\0\0\0\x08", "heap dump"),
    (b'{"snapshot":{"meta":{"node_fields":["type"', "node --heap-prof"),
    (b"\n Performance counter stats for './a':\n", "perf record"),
    (b"goos: linux\ngoarch: amd64\nBenchmarkSum-2 \t 100\t 12 ns/op\nPASS\n", "go test -bench"),
    (b"a shopping list\n", "'profdiff --help' lists the formats"),
]


@pytest.mark.parametrize("data, hint", STARTS, ids=[hint for _, hint in STARTS])
def test_the_message_is_one_short_line_with_a_hint(data, hint):
    for form in (data, gzip.compress(data)):
        (line,) = refusal("top", "-", stdin=form).splitlines()
        assert "not a profile in a known format" in line and hint in line and len(line) < 180


@pytest.mark.parametrize("arguments, hint", [
    (["flame"], "a picture"), (["report", FIXTURES / "jfr" / "small.jfr"], "a web page"),
    (["top", "--json"], "a result")])
def test_our_own_output(tmp_path, arguments, hint):
    run(*arguments, FIXTURES / "jfr" / "small.jfr", "-o", tmp_path / "out")
    assert hint in refusal("top", tmp_path / "out")


def test_a_program():
    assert "'profdiff run' records programs" in refusal("top", PROFDIFF)


@pytest.mark.needs("valgrind", "ms_print")
def test_the_report_of_ms_print_is_not_taken_for_samples(tmp_path):
    subprocess.run(["valgrind", "-q", "--tool=massif", f"--massif-out-file={tmp_path}/out", "ls"], capture_output=True)
    report = subprocess.run(["ms_print", tmp_path / "out"], capture_output=True, check=True).stdout
    assert "give the massif.out file" in refusal("top", "-", stdin=report)


def test_a_profile_that_starts_like_such_a_file_is_still_read():
    document = ask("top", "-", stdin=b"jdk.Main.run;shop.Cart.add {inlined} 3\nMOJO;run 1\n")
    assert (document["total"], warning_codes(document)) == (4, [])
