"""`run`: from two commands to a verdict."""

import fcntl
import json
import os
import pty
import re
import subprocess
import termios

import pytest

from recordings import PYTHON, PYTHON_PROGRAM, QUICKLY, assert_holds_runs, compile_c, manifest, script, started
from recordings import require_sampling
from tool import ask, refusal, row, run


def regressed(diff):
    return [function["name"] for function in diff["functions"] if function["verdict"] == "regressed"]


@pytest.mark.needs("valgrind")
def test_exact_counts_name_a_regression_in_c_and_fail_the_gate(tmp_path):
    compile_c(tmp_path / "old")
    compile_c(tmp_path / "new", factor=2)
    options = ("--check", "-p", "callgrind", "-r1")
    diff = ask("run", *options, "./old 100000 100000", "./new 100000 100000", cwd=tmp_path, status=1)
    assert (regressed(diff), diff["gate"]["status"], diff["warnings"]) == (["parse"], "fail", [])
    assert row(diff, "parse")["change_percent"] == pytest.approx(100, abs=0.01)
    assert [step["name"] for step in row(diff, "parse")["through"]] == ["load"]
    run("run", *options, "./old 100000 100000", "./old 100000 100000", cwd=tmp_path, status=0)


@pytest.mark.needs("perf")
def test_samples_name_a_regression_in_c(tmp_path):
    require_sampling(tmp_path)
    compile_c(tmp_path / "old")
    compile_c(tmp_path / "new", factor=20)
    diff = ask("run", "./old 5000000 20000000", "./new 5000000 20000000", cwd=tmp_path)
    assert (diff["metric"], diff["base"]["runs"], diff["head"]["runs"]) == ("time", 5, 5)
    assert regressed(diff)[0] == "parse"


def test_a_regression_in_python_is_named(tmp_path, write):
    write("old/app.py", PYTHON_PROGRAM)
    write("new/app.py", PYTHON_PROGRAM.replace("parse(int", "parse(30 * int"))
    commands = [f"{PYTHON} {side}/app.py 100000 500000" for side in ("old", "new")]
    assert regressed(ask("run", "-p", "cprofile", *commands, cwd=tmp_path))[0] == "parse"


def test_the_order_is_balanced_and_follows_a_warm_up(tmp_path):
    profiler = "echo 'main 1' > {output}; printf '*' >> log;"
    run("run", "-r4", "-p", profiler, "printf b >> log", "printf h >> log", cwd=tmp_path)
    assert (tmp_path / "log").read_text() == "bh" + ("b*b" + "h*h" + "h*h" + "b*b") * 2


def test_standard_output_holds_only_the_result():
    done = run("run", "--json", *QUICKLY, "echo noise", "sh -c 'echo noise >&2'")
    assert json.loads(done.out)["warnings"] == []
    assert "noise" not in done.err and "\r" not in done.err
    assert re.search(r"the base command takes .* of CPU time \(mean of 5\); under .*, [\d.]+ times", done.err)


def test_kept_runs_give_the_same_diff_and_can_be_added_to(tmp_path):
    diff = ask("run", *QUICKLY, "-r2", "--keep", tmp_path, "true", "true")
    assert ask("diff", tmp_path / "base", tmp_path / "head") == diff
    assert ask("run", *QUICKLY, "-r1", "--keep", tmp_path, "true", "true")["head"]["runs"] == 3
    assert_holds_runs(tmp_path / "base", 3)


def test_kept_runs_do_not_warn_of_the_two_commands_that_they_were_made_for(tmp_path):
    run("run", *QUICKLY, "-r2", "--keep", ".", "true old", "true new", cwd=tmp_path)
    run("record", "-o", "head", *QUICKLY, "-r1", "true", "new", cwd=tmp_path)
    run("record", "-o", "third", *QUICKLY, "-r2", "true", "third", cwd=tmp_path)
    base, head, third = (tmp_path / name for name in ("base", "head", "third"))
    assert ask("diff", "--strict", base, head)["warnings"] == ask("diff", head, base)["warnings"] == []
    for sides in ([base, third], [third, head], [base, "{", head, third, "}"]):
        (warning,) = ask("diff", *sides)["warnings"]
        assert warning["code"] == "not-comparable" and "its command is" in warning["message"]


def test_the_options_of_diff_apply(tmp_path):
    done = run("run", *QUICKLY, "--csv", "-m", "samples", "--hide", "render", "-o", tmp_path / "out", "true", "true")
    assert done.out == ""
    assert "parse" in (tmp_path / "out").read_text() and "render" not in (tmp_path / "out").read_text()


def test_report_writes_the_page_beside_the_result(tmp_path):
    assert ask("run", *QUICKLY, "--report", tmp_path / "page.html", "true", "true")["base"]["runs"] == 5
    assert (tmp_path / "page.html").read_text().lower().startswith("<!doctype html>")


def test_one_noisy_run_cannot_be_judged():
    assert ask("run", *QUICKLY, "--check", "-r1", "true", "true", status=3)["gate"]["status"] == "cannot-judge"


def test_a_fault_in_the_comparison_does_not_lose_the_runs(tmp_path):
    message = refusal("run", *QUICKLY, "--metric", "joules", "true", "true", env={"TMPDIR": str(tmp_path)})
    assert "no metric 'joules'" in message
    assert ask("diff", *re.findall(r"profdiff: (.*) holds 5 finished runs", message))["head"]["runs"] == 5


@pytest.mark.parametrize(
    "options, message",
    [
        (["--runs", "0"], "--runs takes a whole number from 1"),
        (["--timeout", "soon"], "--timeout takes a time"),
        (["--profiler", "oracle"], "--profiler takes perf, callgrind"),
        (["--profiler", "callgrind", "--rate", "99"], "--rate does not apply"),
        (["--profiler", "callgrind", "--clock", "wall"], "--clock wall does not apply to the profiler callgrind"),
        (["--profiler", "xdebug", "--clock", "cpu"], "--clock cpu does not apply"),
        (["--profiler", "callgrind", "--stack-size", "4096"], "--stack-size does not apply"),
        (["--call-graph", "fp", "--stack-size", "4096"], "--stack-size goes with --call-graph dwarf"),
        (["--focus", "("], "--focus"),
        (["--json", "--csv"], "exclude each other"),
        (["--check", "--threshold", "some"], "--threshold takes"),
        (["--threshold", "2%"], "--threshold goes with --check"),
        (["--build", "make"], "--build goes with --git"),
        (["-o", "absent/out"], "cannot write to absent/out"),
        (["--report", "."], "cannot write to .: Is a directory"),
        (["./absent"], "two commands"),
    ],
)
def test_faults_in_options_show_before_anything_runs(tmp_path, options, message):
    assert message in refusal("run", *options, "touch ran", "touch ran", cwd=tmp_path)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("head, message", [("echo 'a", "not closed"), (" ", "empty"), ("./absent", "no such program")])
def test_a_faulty_command_shows_before_the_other_runs(tmp_path, head, message):
    assert message in refusal("run", "touch ran", head, cwd=tmp_path)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    "line, seen",
    [
        ("""bin/show 'a b' "$WORD" c\\ d *.txt""", "[a b][word][c d][in.txt]"),
        ("NAME=set bin/show", "[]set"),
        ("env NAME=set PATH=bin:$PATH show x", "[x]set"),
        ("bin/show '<' 2>/dev/null < in.txt", "[<]input"),
        ("cat in.txt | bin/show $(echo x) && true", "[x]input"),
    ],
)
def test_a_command_means_what_it_means_to_a_shell(tmp_path, write, line, seen):
    script(tmp_path / "bin/show", '{ printf "[%s]" "$@"; echo "$NAME$(cat)"; } >> seen')
    write("in.txt", "input")
    run("run", *QUICKLY, "-r1", line, "true", cwd=tmp_path, env={"WORD": "word", "NAME": ""}, stdin=b"ours")
    assert (tmp_path / "seen").read_text().splitlines() == [seen] * 2


def test_a_redirected_command_keeps_its_languages_profiler(tmp_path, write):
    write("in.txt", "7")
    write("app.py", "def step(): pass\nfor _ in range(int(input())): step()\n")
    line = f"{PYTHON} app.py < in.txt"
    diff = ask("run", "-p", "cprofile", "-r1", "--keep", "kept", line, line, cwd=tmp_path)
    assert row(diff, "step")["head"]["calls"] == 7
    assert manifest(tmp_path / "kept/head")["command"] == line


def test_an_argument_taken_for_the_head_command_brings_advice_on_quotes(tmp_path):
    (tmp_path / "input.txt").touch()
    for argument in ("input.txt", "./input.txt"):
        assert "put each command in quotes" in refusal("run", "cat", argument, cwd=tmp_path)
    assert "quotes" not in refusal("run", "cat input.txt", "./absent input.txt", cwd=tmp_path)


def test_a_wide_interval_brings_advice_on_the_number_of_runs(tmp_path):
    """The runs are kept ones whose lengths are set here, to which `run` adds one of its own a side."""
    command = ("run", *QUICKLY, "--keep", tmp_path, "true", "true")
    run(*command, "-r2")
    for side in ("base", "head"):
        listed = manifest(tmp_path / side)
        listed["runs"][0]["plain"]["cpu_ns"] = listed["runs"][1]["plain"]["cpu_ns"] = 3e12
        (tmp_path / side / "profdiff.json").write_text(json.dumps(listed))
    # Lengths of 3, 3 and nearly 0 have mean 2 and variance 3. Student's t is 2.776 at 4 degrees, and 2.002 at 58:
    # 2.776 sqrt(3 (2/3 + 0.05)) / 2 = 2.04, and 2.002 sqrt(3 (2/30 + 0.05)) / 2 = 0.59.
    assert "within 204%; --runs 30 should reach about 59%, and a quieter machine" in run(*command, "-r1").err


def on_a_terminal(*args):
    """The exit status, and all that the terminal got."""
    ours, theirs = pty.openpty()
    options = {"start_new_session": True, "preexec_fn": lambda: fcntl.ioctl(2, termios.TIOCSCTTY, 0)}
    shown = b""
    with started(*args, stderr=theirs, **options) as process, open(ours, "rb", buffering=0) as terminal:
        os.close(theirs)
        with pytest.raises(OSError):  # how a terminal reports its end
            while True:
                shown += terminal.read(4096)
        return process.wait(60), shown.decode()


def test_a_terminal_shows_progress_with_the_time_left(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    status, shown = on_a_terminal("run", *QUICKLY, "-r2", "true", "true")
    assert status == 0
    assert re.search(r"\r\033\[KRun 4 of 4, about \d+ s left\r\033\[Kprofdiff: the base", shown)


def test_a_command_that_wants_the_terminal_does_not_hang():
    status, shown = on_a_terminal("run", *QUICKLY, "true", "cat /dev/tty")
    assert status == 2 and "waits for the terminal" in shown


def test_a_missing_source_directory_is_found_before_any_run(tmp_path):
    message = refusal("run", *QUICKLY, "--head-source", "absent", "touch ran", "true", cwd=tmp_path)
    assert "absent: there is no such source directory" in message and not (tmp_path / "ran").exists()


@pytest.mark.needs("gcc", "valgrind")
def test_source_directories_let_a_cause_name_its_edited_line(tmp_path):
    for side, rounds in (("old", 100000), ("new", 200000)):
        (tmp_path / side).mkdir()
        (tmp_path / side / "app.c").write_text(
            "volatile long sink;\nvoid parse(void)\n{\n"
            f"    for (long i = 0; i < {rounds}; i++) sink += i;\n"
            "}\nint main(void)\n{\n    parse();\n}\n"
        )
        subprocess.run(["gcc", "-g", "app.c", "-o", "app"], cwd=tmp_path / side, check=True)
    options = ("-p", "callgrind", "-r1", "-w0", "--base-source", "old", "--head-source", "new")
    source = ask("run", *options, "old/app", "new/app", cwd=tmp_path)["causes"][0]["source"]
    assert (source["line"], source["edited"]) == (4, True)
