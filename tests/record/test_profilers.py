"""`record` under each real profiler. In every program, parse does nine times the work of render."""

import gzip
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from recordings import assert_calibrated, compile_c, instructions_by_valgrind, require_sampling
from recordings import saved_profile, script
from tool import PROFDIFF, ask, refusal, row

NATIVE_ROUNDS = (180_000_000, 20_000_000)


@pytest.mark.needs("perf")
def test_perf_is_the_default_and_its_profiles_outlive_the_binary(tmp_path, record):
    require_sampling(tmp_path)
    program = compile_c(tmp_path / "app")
    done = record("--", program, *NATIVE_ROUNDS)
    program.unlink()
    assert "broken-stacks" not in done.err and done.out == ""
    assert_calibrated(tmp_path / "runs", "perf", "cpu")
    samples = gzip.decompress(saved_profile(tmp_path / "runs").read_bytes()).count(b" cpu-clock")
    assert ask("top", "--metric", "samples", tmp_path / "runs")["total"] == samples


@pytest.mark.needs("perf")
def test_perf_works_for_an_ordinary_user():
    if os.geteuid() != 0 or int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) > 2:
        pytest.skip("this takes root, to become another user, and a kernel that lets users sample")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        require_sampling(folder)
        folder.chmod(0o777)
        program = compile_c(folder / "app")
        command = [shutil.copy(PROFDIFF, folder), "record", "-o", "runs", "-r1", "-w0", "-p", "perf", program]
        subprocess.run([*command, *map(str, NATIVE_ROUNDS)], cwd=folder, user=65534, group=65534, check=True)
        assert_calibrated(folder / "runs", "perf", "cpu")


@pytest.mark.needs("perf")
def test_missing_frame_pointers_get_a_warning_and_dwarf_mends_the_stacks(tmp_path, record):
    require_sampling(tmp_path)
    program = compile_c(tmp_path / "app", "-fomit-frame-pointer")
    done = record("--call-graph", "fp", "--", program, *NATIVE_ROUNDS)
    assert re.search(r"--call-graph dwarf \[broken-stacks\]", done.err)
    shutil.rmtree(tmp_path / "runs")
    assert "broken-stacks" not in record("--call-graph", "dwarf", "--rate", "250", "--", program, *NATIVE_ROUNDS).err
    top = ask("top", tmp_path / "runs")
    assert row(top, "load")["total"] > row(top, "parse")["self"] / 2


@pytest.mark.needs("valgrind", "callgrind_annotate")
def test_callgrind_counts_are_exact_and_not_calibrated(tmp_path, record):
    program = compile_c(tmp_path / "app")
    record("-p", "callgrind", "--", program, 90000, 10000)
    top = ask("top", tmp_path / "runs")
    assert (top["metric"], top["kind"], top["warnings"]) == ("Ir", "exact", [])
    assert row(top, "parse")["self"] == instructions_by_valgrind(tmp_path, "parse", program, "90000", "10000")
    assert "no metric 'time'" in refusal("top", "--metric", "time", tmp_path / "runs")


@pytest.mark.needs("valgrind", "callgrind_annotate")
def test_callgrind_adds_up_the_processes_of_a_script(tmp_path, record):
    program = compile_c(tmp_path / "app")
    record("-p", "callgrind", "--", script(tmp_path / "twice", f"{program} 90000 1; {program} 90000 1"))
    top = ask("top", tmp_path / "runs")
    assert top["runs"] == 1
    assert row(top, "parse")["self"] == 2 * instructions_by_valgrind(tmp_path, "parse", program, "90000", "1")


@pytest.mark.needs("google-pprof")
def test_gperftools_profiles_outlive_the_binary(tmp_path, record):
    program = compile_c(tmp_path / "app")
    record("-p", "gperftools", "--", program, 450_000_000, 50_000_000)
    program.unlink()
    top = assert_calibrated(tmp_path / "runs", "gperftools", "cpu")
    assert (top["format"], top["kind"]) == ("pprof", "sampled")


@pytest.mark.needs("node")
def test_node(tmp_path, write, record):
    spin = "function %s(rounds) { let x = 0; for (let i = 0; i < rounds; i++) x = (x + i) %% 7; return x; }\n"
    record("--", "node", write("app.js", spin % "parse" + spin % "render" + "parse(9e7); render(1e7);"))
    assert_calibrated(tmp_path / "runs", "node", "wall")


@pytest.mark.needs("php")
def test_xdebug(tmp_path, write, record):
    if "xdebug" not in subprocess.check_output(["php", "-m"], text=True):
        pytest.skip("Xdebug is not installed; scripts/test --all installs it")
    spin = "function %s($rounds) { for ($i = 0; $i < $rounds; $i++); }\n"
    program = write("app.php", "<?php\n" + spin % "parse" + spin % "render" + "parse(9000000); render(1000000);")
    odd = tmp_path / 'a "b" ${c}; %p'
    odd.mkdir()
    record("--", "php", program, env={"TMPDIR": str(odd)})
    assert row(assert_calibrated(tmp_path / "runs", "xdebug", "wall"), "parse")["calls"] == 1


@pytest.mark.needs("go")
def test_the_recipe_for_go(tmp_path, write, record):
    write("go.mod", "module app\ngo 1.19\n")
    spin = "//go:noinline\nfunc %s(rounds int) { for i := 0; i < rounds; i++ { sink = (sink + i) %% 7 } }\n"
    test = "func TestAll(t *testing.T) { parse(180e6); render(20e6) }\n"
    write("app_test.go", 'package app\nimport "testing"\nvar sink int\n' + spin % "parse" + spin % "render" + test)
    subprocess.run(["go", "test", "-vet=off", "-c", "-o", "app.test"], cwd=tmp_path, check=True)
    record("-p", "{command} -test.cpuprofile={output}", "--", "./app.test", cwd=tmp_path)
    assert_calibrated(tmp_path / "runs", "template", "cpu", "app.parse", "app.render")


@pytest.mark.needs("erl", "erlc")
def test_the_recipe_for_fprof(tmp_path, write, record):
    spin = "{0}(0) -> ok; {0}(N) -> {0}(N - 1).\n"
    start = "-module(bench).\n-export([main/0]).\nmain() -> parse(9000), render(1000), ok.\n"
    subprocess.run(["erlc", write("bench.erl", start + spin.format("parse") + spin.format("render"))], cwd=tmp_path)
    template = r"""{program} -noshell -eval "{ok, T} = fprof:profile(start),
        fprof:apply(bench, main, [], [{tracer, T}]), fprof:analyse(dest, os:getenv(\"PROFDIFF_OUTPUT\")), halt()." """
    record("--clock=wall", "-p", template, *"erl -noshell -s bench main -s erlang halt".split(), cwd=tmp_path)
    top = ask("top", tmp_path / "runs")
    assert (top["format"], top["metric"], row(top, "bench:parse/1")["calls"]) == ("fprof", "time", 9001)


@pytest.mark.parametrize(
    "profiler, remedy",
    [("perf", "install linux-perf"), ("callgrind", "install the package valgrind"), ("py-spy", "pip install py-spy")],
)
def test_a_missing_profiler_says_what_to_install(tmp_path, record, profiler, remedy):
    python = script(tmp_path / "python3", "")
    assert remedy in record("-p", profiler, "--", python, "app.py", env={"PATH": "/nowhere"}, status=2).err
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    "profiler, interpreter, remedy", [("yappi", "python3", "pip install yappi"), ("xdebug", "php", "php-xdebug")]
)
def test_a_missing_extension_says_what_to_install(tmp_path, record, profiler, interpreter, remedy):
    assert remedy in record("-p", profiler, "--", script(tmp_path / interpreter, "exit 1"), "app", status=2).err


def test_a_missing_gperftools_says_what_to_install(tmp_path, record):
    # The trial program is static, so to it the library is as good as absent.
    (tmp_path / "bin").mkdir()
    program = compile_c(tmp_path / "bin" / "true", "-static", source="int main(void) { return 0; }")
    done = record("-p", "gperftools", "--", program, env={"PATH": str(tmp_path / "bin")}, status=2)
    assert "install libgoogle-perftools4" in done.err


@pytest.fixture
def forbidden_perf(tmp_path):
    script(tmp_path / "bin" / "perf", "echo 'Consider adjusting /proc/sys/kernel/perf_event_paranoid' >&2; exit 255")
    return {"PATH": f"{tmp_path}/bin:/usr/bin:/bin"}


def test_a_forbidden_perf_says_what_to_set(record, forbidden_perf):
    done = record("-p", "perf", "--", "true", env=forbidden_perf, status=2)
    assert "sysctl kernel.perf_event_paranoid=2" in done.err


@pytest.mark.needs("/usr/bin/valgrind")
def test_a_forbidden_perf_is_passed_over_with_a_note(tmp_path, record, forbidden_perf):
    assert re.search("using callgrind, since .*perf_event_paranoid", record("--", "true", env=forbidden_perf).err)
    assert ask("top", tmp_path / "runs")["metric"] == "Ir"


def test_a_profiler_of_another_language_is_refused(record):
    assert "starts with python" in record("-p", "cprofile", "--", "true", status=2).err
