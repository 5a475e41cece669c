"""Each of the release's warning codes is still given for input that earned it."""

import json
import os
import shlex
import shutil
import tarfile

import pytest
from promised import PROMISED
from readers import perf_file
from record.recordings import script
from stand_ins import RECORDING, commit_all, path_with_perf
from tool import FIXTURES, ROOT, warning_codes

USER_REGISTERS_AND_STACK = 4096 | 8192


def piped(text):
    return lambda folder: ("top -", {"stdin": text.encode()})


def dwarf_recording(folder):
    events = [perf_file.attr(0, USER_REGISTERS_AND_STACK)]
    (folder / "perf.data").write_bytes(perf_file.as_file([perf_file.sample(1, 1, 0x1000)], events))
    return "top perf.data", {"env": path_with_perf(folder)}


def stacks_without_callers(folder):
    return "run --profiler perf --runs 1 --warmup 0 true true", {"env": path_with_perf(folder)}


def archive_without_times(folder):
    with tarfile.open(FIXTURES / "oparchive" / "app.tar.gz") as archive:
        archive.extractall(folder)
    os.utime(folder / "app" / "srv" / "app")
    return "top app", {}


def costly_tracer(folder):
    """It spins until the kernel stops it, after a second of CPU time."""
    profile = FIXTURES / "pstats" / "cprofile.pstats"
    tracer = script(folder / "tracer", f'(ulimit -t 1; while :; do :; done); cp "{profile}" "$1"')
    profiler = shlex.quote(f"'{tracer}' {{output}} {{command}}")
    return f"run --profiler {profiler} --runs 1 --warmup 0 true true", {}


def recording_that_waits(folder):
    for side, wait_ns in (("quick", 0), ("waiting", 5e9)):
        path = shutil.copytree(ROOT / "tests" / "record" / "version1", folder / side) / "profdiff.json"
        manifest = json.loads(path.read_text())
        for each in manifest["runs"]:
            each["plain"]["wall_ns"] += wait_ns
        path.write_text(json.dumps(manifest))
    return "diff quick waiting", {}


def program_in_the_checkout(folder):
    command = shlex.join([str(script(folder / "program", "")), "base.perf"])
    commit_all(folder)
    return f"run {RECORDING} --runs 1 --git HEAD..HEAD {shlex.quote(command)}", {}


def other_host(folder):
    (folder / "other.perf").write_text((folder / "base.perf").read_text().replace(": example", ": other"))
    return "diff base.perf other.perf", {}


def directory_with_notes(folder):
    shutil.copytree(folder / "base", folder / "runs")
    (folder / "runs" / "notes.txt").write_text("Recorded before lunch.\n")
    return "top runs", {}


# Each prepares the test's folder, and gives a command line and the options to run it with.
CAUSES = {
    "cut-short": piped("a;b 1\na;c 2\na;lo"),
    "damaged": piped("events: Ir\nfn=main\n1 10\ntotals: 5\n"),
    "partial-listing": piped("heap profile: 2: 30 [2: 30] @ heapprofile\n 1: 10 [1: 10] @ 0x10\nMAPPED_LIBRARIES:\n"),
    "lost-samples": piped("dtrace: 2 drops on CPU 3\n" + (FIXTURES / "dtrace" / "mixed.txt").read_text()),
    "stray-lines": piped("Results of run 3\na;b 1\n"),
    "doubtful-line": piped("Run 3\na;b 1\n"),
    "two-columns": piped("worker 1 10\nworker 2 20\n"),
    "skipped-input": directory_with_notes,
    "not-comparable": other_host,
    "unresolved-addresses": piped("heap profile: 1: 10 [1: 10] @ heapprofile\n 1: 10 [1: 10] @ 0x10\n"),
    "unverified-binary": archive_without_times,
    "external-reader": dwarf_recording,
    "broken-stacks": stacks_without_callers,
    "high-overhead": costly_tracer,
    "unseen-waiting": recording_that_waits,
    "same-program": program_in_the_checkout,
}
NEEDS = {"same-program": [pytest.mark.needs("git")]}


@pytest.mark.parametrize("code", [pytest.param(code, marks=NEEDS.get(code, [])) for code in PROMISED["warning-codes"]])
def test_warning_code(profdiff, tmp_path, code):
    line, options = CAUSES[code](tmp_path)
    assert code in warning_codes(json.loads(profdiff(f"{line} --json", **options).stdout))
