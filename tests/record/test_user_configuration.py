"""What a user has set for a profiler's other uses must not change a recording."""

import subprocess

import pytest

from recordings import PYTHON, PYTHON_PROGRAM, TRACED_ROUNDS, assert_calibrated, compile_c, instructions_by_valgrind
from recordings import require_sampling
from tool import ask, row, run

ROUNDS = (90_000_000, 10_000_000)
PERF_SETTINGS = "[call-graph]\norder = caller\n"


@pytest.fixture(params=["home", "variable"])
def perf_user(request, tmp_path, write):
    require_sampling(tmp_path)
    path = write("home/.perfconfig" if request.param == "home" else "elsewhere", PERF_SETTINGS)
    return {"HOME": str(tmp_path / "home")} | ({"PERF_CONFIG": str(path)} if request.param == "variable" else {})


def assert_upright(top):
    assert row(top, "parse")["self"] > top["total"] / 2
    assert row(top, "load")["total"] >= row(top, "parse")["self"]


@pytest.mark.needs("perf")
def test_perfs_order_of_callers_in_a_recording(tmp_path, record, perf_user):
    record("-p", "perf", "--", compile_c(tmp_path / "app"), *ROUNDS, env=perf_user)
    assert_upright(ask("top", tmp_path / "runs"))


@pytest.mark.needs("perf")
def test_perfs_order_of_callers_in_its_own_file(tmp_path, perf_user):
    command = ["perf", "record", "-N", "-e", "cpu-clock", "-F", "500", "--call-graph=dwarf", "-o", tmp_path / "data"]
    subprocess.run([*command, compile_c(tmp_path / "app"), *map(str, ROUNDS)], check=True, capture_output=True)
    assert_upright(ask("top", tmp_path / "data", env=perf_user))


@pytest.mark.needs("valgrind", "callgrind_annotate")
@pytest.mark.parametrize("place", ["home/.valgrindrc", "here/.valgrindrc", "VALGRIND_OPTS"])
def test_valgrinds_options(tmp_path, write, record, place):
    options = "--toggle-collect=render --trace-children-skip=*"
    variables = {"HOME": str(write("home/empty", "").parent)}
    if place.isupper():
        variables[place] = options
    else:
        write(place, options)
    program = compile_c(tmp_path / "app")
    record("-p", "callgrind", "--", "env", program, 9000, 1000, env=variables, cwd=write("here/empty", "").parent)
    expected = instructions_by_valgrind(tmp_path, "parse", program, "9000", "1000")
    assert row(ask("top", tmp_path / "runs"), "parse")["self"] == expected


@pytest.mark.needs("google-pprof")
@pytest.mark.parametrize("redirection", ["", "> /dev/null"])
def test_the_variables_of_gperftools(tmp_path, redirection):
    source = "#include <unistd.h>\nvoid nap(void) { for (int i = 0; i < 200; i++) usleep(1000); }\n"
    source += "int main(void) { nap(); for (volatile int i = 0; i < 200000000; i++) {} }"
    command = f"{compile_c(tmp_path / 'app', source=source)} {redirection}"
    variables = {"CPUPROFILE_REALTIME": "1", "CPUPROFILESIGNAL": "12", "CPUPROFILE": str(tmp_path / "own")}
    run("run", "-r1", "-w0", "-p", "gperftools", "--keep", tmp_path / "runs", command, command, env=variables)
    top = ask("top", "--metric=samples", tmp_path / "runs" / "base")
    # By the wall clock, nap would get 50 samples.
    assert top["total"] - row(top, "main")["self"] < 10
    assert not (tmp_path / "own").exists()


@pytest.mark.needs("php")
def test_xdebugs_variable(tmp_path, write, record):
    if "xdebug" not in subprocess.check_output(["php", "-m"], text=True):
        pytest.skip("Xdebug is not installed; scripts/test --all installs it")
    program = write("app.php", "<?php function parse() { usleep(1000); } parse();")
    record("--", "php", program, env={"XDEBUG_CONFIG": f"output_dir={tmp_path} profiler_output_name=own"})
    assert row(ask("top", tmp_path / "runs"), "parse")["calls"] == 1


def test_a_python_that_prints_as_it_starts_and_ends(tmp_path, write, record):
    greeting = write("site/sitecustomize.py", "import atexit; print('hello'); atexit.register(print, 'bye')")
    command = [PYTHON, write("app.py", PYTHON_PROGRAM), *TRACED_ROUNDS]
    record("-p", "cprofile", "--", *command, env={"PYTHONPATH": str(greeting.parent)})
    assert_calibrated(tmp_path / "runs", "cprofile", "wall")
