"""-o and --report never replace an input."""

import json
import shutil
import subprocess
import tarfile

import pytest
from tool import FIXTURES, PROFDIFF, refusal, run

STACKS = "main;parse 3\n"
TWO_PROCESSES = ("--profiler", "echo 'a 1' > {output}; echo 'b 2' > {output}.2; {command}", "-w0", "-r1")


def assert_kept(path, command, *args, option="-o"):
    before = path.read_bytes()
    assert "the output would replace this input" in refusal(command, option, path, *args)
    assert path.read_bytes() == before


@pytest.mark.parametrize("command", ["top", "calls", "tree", "info", "flame", "report", "convert --to pprof"])
def test_a_named_profile(write, command):
    path = write("p", STACKS)
    assert_kept(path, *command.split(), path)


@pytest.mark.parametrize("command", ["diff", "diff --dot", "check", "difffolded"])
def test_either_of_two(write, command):
    pair = write("base", STACKS), write("head", "main;parse 4\n")
    for path in pair:
        assert_kept(path, *command.split(), *pair)


def test_the_input_of_stackcollapse(write):
    path = write("p", "app 1 1.0: 1 cycles:\n\t10 main (/app)\n\n")
    assert_kept(path, "stackcollapse-perf", path)


@pytest.mark.parametrize("link", ["hardlink_to", "symlink_to"])
def test_through_a_link(write, link):
    path = write("p", STACKS)
    alias = path.with_name("alias")
    getattr(alias, link)(path)
    assert_kept(alias, "top", path)
    assert_kept(path, "top", alias)


def test_a_file_on_standard_input(write):
    path = write("p", STACKS)
    with path.open() as stdin:
        done = subprocess.run([PROFDIFF, "top", "-o", path, "-"], stdin=stdin, capture_output=True, text=True)
    assert (done.returncode, path.read_text()) == (2, STACKS)
    assert "standard input: the output would replace" in done.stderr


def test_a_profile_in_a_directory_but_not_an_earlier_report(write):
    runs = [write(f"runs/{number}", f"main;parse {number}\n") for number in (1, 2)]
    folder = runs[0].parent
    for path in runs:
        assert_kept(path, "report", folder)
    for title in ("The first title", "The second title"):
        run("report", "--title", title, "-o", folder / "report.html", folder)
        assert title in (folder / "report.html").read_text()


def test_every_file_of_a_recording(tmp_path):
    folder = tmp_path / "runs"
    run("record", "-o", folder, *TWO_PROCESSES, "--", "true")
    (recorded,) = json.loads((folder / "profdiff.json").read_text())["runs"]
    assert len(recorded["profiles"]) == 2
    for name in ["profdiff.json", *recorded["profiles"]]:
        assert_kept(folder / name, "top", folder)


def test_a_directory_that_is_one_run(tmp_path):
    with tarfile.open(FIXTURES / "oparchive" / "app.tar.gz") as archive:
        archive.extractall(tmp_path)
    sample_file = next(path for path in tmp_path.rglob("*.all") if path.is_file() and "{cg}" not in path.parts)
    folder = next(tmp_path.rglob("var")).parent
    assert_kept(sample_file, "top", folder)
    for _ in range(2):
        run("report", "-o", folder / "report.html", folder)


@pytest.mark.parametrize("option", ["--binary", "--base-binary", "--head-binary"])
def test_a_binary_even_if_no_profile_needs_it(write, tmp_path, option):
    shutil.copy(shutil.which("true"), tmp_path / "app")
    assert_kept(tmp_path / "app", "diff", option, tmp_path / "app", write("a", STACKS), write("b", "main 1\n"))


def test_a_binary_in_a_directory_of_them(tmp_path):
    shutil.copy(shutil.which("true"), tmp_path / "ledger-base")
    assert_kept(tmp_path / "ledger-base", "top", "--binary", tmp_path, FIXTURES / "gperftools" / "ledger.prof")


@pytest.mark.parametrize("option", ["-o", "--report"])
def test_run_keeps_its_runs_and_its_program(write, tmp_path, option):
    program = write("app", "#!/bin/sh\n")
    program.chmod(0o755)
    words = [*TWO_PROCESSES, "--keep", tmp_path / "runs", program, program]
    run("run", *words)
    assert_kept(tmp_path / "runs" / "base" / "run-001.folded.gz", "run", *words, option=option)
    assert_kept(program, "run", *words, option=option)


@pytest.mark.needs("addr2line")
def test_a_binary_that_stackcollapse_looks_into(write, tmp_path):
    shutil.copy(shutil.which("true"), tmp_path / "app")
    path = write("p", f"app 1 1.0: 1 cycles:\n\t10 main ({tmp_path}/app)\n\n")
    assert_kept(tmp_path / "app", "stackcollapse-perf", "--inline", path)
