"""`record` under py-spy, cProfile and yappi."""

import gzip
import pstats
import py_compile
import re
import shutil
import subprocess
import zipapp

import pytest

from recordings import PYTHON, PYTHON_PROGRAM, TRACED_ROUNDS, assert_calibrated, manifest, saved_profile, script
from tool import ask, row

NEW_PYTHON = "python3.15"


@pytest.mark.needs("py-spy")
def test_py_spy_is_the_default_for_python_and_sees_through_a_shim(tmp_path, write, record):
    shim = script(tmp_path / "shims" / "python3", f'sleep 0.1; exec {PYTHON} "$@"')
    record("--", shim, write("app.py", PYTHON_PROGRAM), 9_000_000, 1_000_000)
    assert_calibrated(tmp_path / "runs", "py-spy", "cpu")


@pytest.mark.needs("py-spy")
@pytest.mark.parametrize("separator", [";", "\n"])
def test_py_spy_does_not_take_the_command_line_for_functions(tmp_path, record, separator):
    record("--", PYTHON, "-c", separator.join(["first = 1", "second = 2", "[third for third in range(3000000)]"]))
    top = ask("top", tmp_path / "runs")
    assert top["warnings"] == [] and top["total"] > 0
    assert not [function for function in top["functions"] if re.search("first|second|third", function["name"])]


def test_cprofile_saves_what_pstats_reads(tmp_path, write, record):
    record("-p", "cProfile", "--", PYTHON, write("app.py", PYTHON_PROGRAM), *TRACED_ROUNDS)
    top = assert_calibrated(tmp_path / "runs", "cprofile", "wall")
    stats = pstats.Stats(str(write("unpacked", gzip.decompress(saved_profile(tmp_path / "runs").read_bytes()))))
    (own_time,) = [figures[2] for key, figures in stats.stats.items() if key[2] == "parse"]
    assert row(top, "parse")["self"] / top["total"] == pytest.approx(own_time / stats.total_tt, rel=1e-4)


def test_a_tracers_large_overhead_gets_a_warning(write, record):
    program = write("calls.py", "def tiny(): pass\nfor _ in range(1000000): tiny(); tiny(); tiny()\n")
    assert re.search(r"times as slow.*\[high-overhead\]", record("-p", "cprofile", "--", PYTHON, program).err)


def require_yappi():
    if subprocess.run([PYTHON, "-c", "import yappi"], capture_output=True).returncode:
        pytest.skip("yappi is not installed; scripts/test --all installs it")


def test_yappi_sees_threads_that_outlast_the_script(tmp_path, write, record):
    require_yappi()
    threaded = PYTHON_PROGRAM.replace(
        "parse(int(sys.argv[1]))", "import threading; threading.Thread(target=parse, args=[int(sys.argv[1])]).start()"
    )
    record("-p", "yappi", "--", PYTHON, write("app.py", threaded), *TRACED_ROUNDS)
    assert row(assert_calibrated(tmp_path / "runs", "yappi", "cpu"), "parse")["calls"] == 1


WITNESS = """
import pickle, sys
class Thing: pass
pickle.dumps(Thing())
with open("seen", "a") as log:
    print(__name__, sys.argv, sys.path[0], sys.flags.optimize, sys.warnoptions, globals().get("__file__"), file=log)
"""


@pytest.mark.parametrize("profiler", ["cprofile", "yappi"])
@pytest.mark.parametrize(
    "words",
    [
        [PYTHON, "-O", "-W", "ignore", "lib/witness.py"],
        [PYTHON, "-Om", "lib.witness"],
        [PYTHON, "-c", WITNESS],
        ["lib/witness.py"],
        [PYTHON, "lib"],
        [PYTHON, "-I", "lib"],
        [PYTHON, "app.pyz"],
        ["./app.pyz"],
        [PYTHON, "witness.pyc"],
    ],
    ids=["script", "module", "string", "executable", "directory", "isolated", "zip", "executable-zip", "compiled"],
)
def test_python_starts_under_a_tracer_as_it_does_alone(tmp_path, write, record, profiler, words):
    if profiler == "yappi":
        require_yappi()
    write("lib/witness.py", f"#!/usr/bin/env {PYTHON}\n{WITNESS}").chmod(0o755)
    write("lib/__main__.py", WITNESS)
    zipapp.create_archive(tmp_path / "lib", tmp_path / "app.pyz", interpreter=PYTHON)
    py_compile.compile(tmp_path / "lib/witness.py", tmp_path / "witness.pyc")
    write("profile.py", "raise SystemExit('this must not stand in for the module that cProfile imports')")
    record("-p", profiler, "--", *words, "-o", "two words", cwd=tmp_path)
    plain, profiled = (tmp_path / "seen").read_text().splitlines()
    assert profiled == plain


def test_a_failure_under_cprofile_alone_is_noticed(tmp_path, record):
    done = record("-p", "cprofile", "--", PYTHON, "-c", "import sys; sys.exit(7 * bool(sys.getprofile()))", status=2)
    assert "under cprofile failed with exit status 7" in done.err
    assert not (tmp_path / "runs").exists()


def test_python_falls_back_to_cprofile(tmp_path, record):
    done = record("--", shutil.which(PYTHON), "-c", "pass", env={"PATH": "/nowhere"})
    assert "using cprofile, since py-spy is not installed" in done.err
    assert manifest(tmp_path / "runs")["profiler"] == "cprofile"


@pytest.mark.needs("py-spy", NEW_PYTHON)
def test_a_python_that_py_spy_cannot_read_gets_cprofile(tmp_path, write, record):
    command = [NEW_PYTHON, write("app.py", PYTHON_PROGRAM), *TRACED_ROUNDS]
    subprocess.run(["py-spy", "record", "-f", "raw", "-o", tmp_path / "own", "--", *command], capture_output=True)
    if (tmp_path / "own").exists():
        pytest.skip(f"this py-spy reads {NEW_PYTHON}")
    assert re.search(r"py-spy cannot read \S*python3.15", record("-p", "py-spy", "--", *command, status=2).err)
    assert "using cprofile, since py-spy cannot read" in record("--", *command).err
    assert_calibrated(tmp_path / "runs", "cprofile", "wall")


def test_a_forbidden_py_spy_is_passed_over_in_its_own_words(tmp_path, record):
    script(tmp_path / "bin" / "py-spy", "echo 'Permission Denied' >&2; exit 1")
    done = record("--", PYTHON, "-c", "pass", env={"PATH": f"{tmp_path}/bin:/usr/bin:/bin"})
    assert re.search(r"using cprofile, since py-spy cannot read \S+ \(Permission Denied\)", done.err)


def test_a_changed_directory_is_another_program(write, record):
    command = ["-p", "cprofile", "--", PYTHON, write("app/__main__.py", "pass").parent]
    record(*command)
    write("app/__main__.py", "print(1)")
    assert "name a new directory" in record(*command, status=2).err


# The threads take turns at each step, in the middle of their calls.
TWO_THREADS = """
import queue, threading
there, back = queue.SimpleQueue(), queue.SimpleQueue()
def answer(): back.put(there.get())
def serve():
    for _ in range(300): answer()
def ask(): there.put(1); back.get()
def drive():
    for _ in range(300): ask()
threading.Thread(target=serve).start()
drive()
"""


@pytest.mark.parametrize("python", [PYTHON, pytest.param(NEW_PYTHON, marks=pytest.mark.needs(NEW_PYTHON))])
def test_cprofile_keeps_to_the_main_thread(tmp_path, write, record, python):
    record("-p", "cprofile", "--", python, write("app.py", TWO_THREADS))
    top = ask("top", "--limit=0", tmp_path / "runs")
    assert not {"serve", "answer"} & {function["name"] for function in top["functions"]}
    assert (row(top, "drive")["calls"], row(top, "ask")["calls"]) == (1, 300)
    assert row(top, "drive")["total"] == pytest.approx(row(top, "drive")["self"] + row(top, "ask")["total"])
