"""`record` and `run` under heaptrack, on a program whose allocations are known."""

import shlex
import subprocess
import sys

import pytest
from heap_programs import build_heap_program
from recordings import assert_holds_runs, compile_c, manifest, script
from tool import PROFDIFF, ask, refusal, row, run

pytestmark = pytest.mark.needs("heaptrack")

ONCE = ("--profiler", "heaptrack", "--runs", "1", "--warmup", "0")
MAPS_256_MIB = "memset(mmap(0, 1 << 28, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, 1 << 28);"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my programs")
    return [build_heap_program(folder / name, rows=rows) for name, rows in [("old", 100), ("new", 130)]]


def line(program):
    return shlex.quote(str(program))


def record_c(tmp_path, body, *flags):
    headers = "".join(f"#include <{name}.h>\n" for name in ("stdlib", "string", "sys/mman", "sys/wait", "unistd"))
    source = f"{headers}void *volatile kept;\nint main(void) {{ {body} }}"
    return ("record", *ONCE, "-o", tmp_path / "runs", "--", compile_c(tmp_path / "app", *flags, source=source))


def test_a_recording_is_exact_and_outlives_its_program(tmp_path):
    program = build_heap_program(tmp_path / "app")
    done = run("record", *ONCE, "--runs", "2", "-o", tmp_path / "runs", "--", program)
    program.unlink()
    assert_holds_runs(tmp_path / "runs", 2)
    assert manifest(tmp_path / "runs")["calibration"] == "none" and "warning" not in done.err
    top = ask("top", tmp_path / "runs")
    assert (top["metric"], top["kind"], top["warnings"], row(top, "load()")["self"]) == ("peak", "exact", [], 100_000)
    assert row(ask("top", "--metric", "temporary", "--mean", tmp_path / "runs"), "scratch()")["self"] == 50


@pytest.mark.parametrize("metric, change", [("peak", 30_000), ("allocations", 30)])
def test_one_run_a_side_fails_the_gate_and_names_the_cause(programs, metric, change):
    result = ask("run", "--check", *ONCE, "--metric", metric, *map(line, programs), status=1)
    assert [(cause["name"], cause["estimate"]) for cause in result["causes"]] == [("load()", change)]


def test_an_unchanged_pair_passes(programs):
    result = ask("run", "--check", *ONCE, "--runs", "2", "--threshold", "0", line(programs[0]), line(programs[0]))
    assert (result["causes"], result["warnings"], result["base"]["total"]) == ([], [], result["head"]["total"])


def test_each_program_of_a_shell_line_counts_and_the_largest_gives_the_peak(programs, tmp_path):
    old, new = map(line, programs)
    run("run", *ONCE, "--keep", tmp_path / "kept", f"{old} > {tmp_path}/printed", f"{old} && {new} | {old}")
    assert (tmp_path / "printed").read_text() == ""
    for metric, costs in [("allocations", [130, 200]), ("peak", [0, 130_000])]:
        functions = ask("top", "--metric", metric, tmp_path / "kept" / "head")["functions"]
        assert sorted(function["self"] for function in functions if function["name"] == "load()") == costs


@pytest.mark.parametrize("start, message", [("", "but not"), ("exec ", "replaces itself by")])
def test_a_wrapper_is_refused_and_not_taken_for_the_program(programs, tmp_path, start, message):
    wrapper = script(tmp_path / "wrapper", f"{start}{line(programs[0])}\nexit 0")
    assert f"{message} {programs[0]}" in refusal("record", *ONCE, "-o", tmp_path / "runs", "--", wrapper)


@pytest.mark.parametrize(
    "body, message",
    [
        ('kept = malloc(9); return system("true");', "does not see the programs that the command starts"),
        ("for (int i = 0; i < 1000; i++) kept = malloc(9); _exit(0);", "ends by _exit or a signal"),
        ("for (int i = 0; i < 9000; i++) kept = malloc(9); closefrom(3);", "heaptrack's output file"),
        ("kept = malloc(9); if (fork()) wait(0); else kept = malloc(9);", "does not see the processes that"),
        (MAPS_256_MIB, "MiB in memory, but"),
    ],
)
def test_what_heaptrack_misses_gets_a_warning(tmp_path, body, message):
    errors = run(*record_c(tmp_path, body)).err
    assert message in errors and "[unseen-allocations]" in errors


def test_unseen_memory_is_noticed_when_a_larger_program_starts_profdiff(tmp_path):
    launcher = "import os, sys; ballast = b'x' * (400 << 20); os.execv(sys.argv[1], sys.argv[1:])"
    command = [sys.executable, "-c", launcher, PROFDIFF, *record_c(tmp_path, MAPS_256_MIB)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "MiB in memory, but" in done.stderr


def test_the_smallest_objects_do_not_pass_for_unseen_memory(tmp_path):
    assert "warning" not in run(*record_c(tmp_path, "for (int i = 0; i < 1000000; i++) kept = malloc(8);")).err


def test_one_run_of_a_program_with_threads_decides_on_counts_but_not_on_the_peak(tmp_path):
    source = """#include <pthread.h>
    #include <stdlib.h>
    void *work(void *unused) { return malloc(50000); }
    int main(void) { pthread_t thread; pthread_create(&thread, 0, work, 0); return pthread_join(thread, 0); }"""
    program = compile_c(tmp_path / "app", "-pthread", source=source)
    run("run", "--check", *ONCE, program, program, status=3)
    run("run", "--check", *ONCE, "--metric", "allocations", program, program)


def test_a_static_program_is_refused(tmp_path):
    assert "linked dynamically" in refusal(*record_c(tmp_path, "kept = malloc(9);", "-static"))


def test_a_failing_program_keeps_its_status(tmp_path):
    command = record_c(tmp_path, "kept = malloc(9); return 7;")
    run(command[0], "--ignore-failure", *command[1:])
    assert manifest(tmp_path / "runs")["runs"][0]["exit_status"] == 7


def test_without_heaptrack_the_message_says_what_to_install(programs, tmp_path):
    message = refusal("record", *ONCE, "-o", tmp_path / "runs", "--", programs[0], env={"PATH": str(tmp_path)})
    assert "install the package heaptrack" in message
