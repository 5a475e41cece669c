"""Failing commands, signals, time-outs and full disks: finished runs stay, and nothing else does."""

import os
import resource
import shlex
import signal
import subprocess

import pytest

from recordings import QUICKLY, assert_holds_runs, at_execution, await_lines, is_alive, manifest, script, started
from tool import PROFDIFF, ask, refusal, run


@pytest.fixture(autouse=True)
def leaves_no_temporary_file(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    yield
    assert os.listdir(tmp_path / "tmp") == []


def hang(tmp_path):
    """Leaves three process ids in tmp_path/pids: one ignores SIGTERM, and one has left the process group."""
    pids = tmp_path / "pids"
    note = f"echo $$ >> {pids}"
    return f"""setsid sh -c '{note}; exec sleep 100' & sh -c 'trap "" TERM; {note}; exec sleep 100' &
        {note}; sleep 100"""


@pytest.mark.parametrize("execution", [5, 6], ids=["plain", "profiled"])
def test_a_failure_stops_the_recording_and_shows_the_error_output(tmp_path, execution):
    command = at_execution(tmp_path, execution, r"echo unseen; printf 'no \033[31minput\n' >&2; exit 3")
    message = refusal("record", "-o", tmp_path / "runs", *QUICKLY, command)
    assert "failed with exit status 3" in message and "holds 2 finished runs" in message
    assert r"| no \x1b[31minput" in message and "unseen" not in message
    assert_holds_runs(tmp_path / "runs", 2)


def test_a_failure_stops_a_comparison_and_names_the_side():
    assert "the head command (false) failed with exit status 1" in refusal("run", *QUICKLY, "true", "false")


def test_a_crash_is_named_and_leaves_no_directory(tmp_path):
    message = refusal("record", "-o", tmp_path / "a/b", *QUICKLY, "sh", "-c", "kill -SEGV $$")
    assert "killed by signal 11" in message
    assert not (tmp_path / "a").exists()


def test_only_the_end_of_long_error_output_is_shown(tmp_path):
    message = refusal("record", "-o", tmp_path / "runs", *QUICKLY, "sh", "-c", "seq 200000 >&2; false")
    assert message.splitlines()[1:] == [f"  | {number}" for number in range(199961, 200001)]


def test_ignore_failure_goes_on(tmp_path):
    done = run("run", *QUICKLY, "--ignore-failure", "--keep", tmp_path / "kept", "true", "sh -c 'exit 4'")
    assert "the head command failed in 5 of those runs" in done.err
    assert [listed["exit_status"] for listed in manifest(tmp_path / "kept/head")["runs"]] == [4] * 5


def test_ignore_failure_leaves_out_a_profile_of_other_work_than_was_timed(tmp_path):
    done = run("record", "-o", tmp_path / "runs", *QUICKLY, "-i", at_execution(tmp_path, 4, "exit 1"))
    assert "left out 1 run " in done.err
    assert_holds_runs(tmp_path / "runs", 4)


def test_ignore_failure_still_needs_a_program_and_a_profile(tmp_path):
    assert "no such program" in refusal("run", *QUICKLY, "-i", "true", "./absent")
    assert "failed every time" in refusal("record", "-o", tmp_path / "runs", "-i", "-p", "true {output};", "false")


@pytest.mark.parametrize(
    "writes, message",
    [
        ("true", "left no profile with any cost"),
        ("echo 'main 0'", "left no profile with any cost"),
        ("echo nonsense", "the profiler's output is unreadable"),
        ("seq -f 'f%g 1' 90000 | gzip | head -c 100000", "incomplete profile"),
    ],
)
def test_a_bad_profile_is_not_kept(tmp_path, writes, message):
    assert message in refusal("record", "-o", tmp_path / "runs", "-p", writes + " > {output};", "true")
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize("stop, execution", [(signal.SIGINT, 5), (signal.SIGINT, 6), (signal.SIGTERM, 6)])
def test_a_signal_keeps_finished_runs_and_leaves_no_process(tmp_path, stop, execution):
    command = at_execution(tmp_path, execution, hang(tmp_path))
    default_action = {"preexec_fn": lambda: signal.signal(stop, signal.SIG_DFL)}
    with started("record", "-o", tmp_path / "runs", *QUICKLY, command, **default_action) as process:
        pids = await_lines(tmp_path / "pids", 3)
        process.send_signal(stop)
        assert process.wait(60) == -stop
        assert b"interrupted" in process.stderr.read()
    assert not any(map(is_alive, pids))
    assert_holds_runs(tmp_path / "runs", 2)
    assert ask("top", tmp_path / "runs")["runs"] == 2


def test_an_interrupted_comparison_prints_no_result(tmp_path):
    with started("run", *QUICKLY, "true", at_execution(tmp_path, 6, hang(tmp_path))) as process:
        await_lines(tmp_path / "pids", 3)
        process.terminate()
        assert (process.wait(60), process.stdout.read()) == (-signal.SIGTERM, b"")


def test_a_time_out_keeps_finished_runs_and_leaves_no_process(tmp_path):
    command = at_execution(tmp_path, 4, f"trap '' TERM; {hang(tmp_path)}")
    message = refusal("record", "-o", tmp_path / "runs", *QUICKLY, "--timeout", "3s", "--ignore-failure", command)
    assert "ran past the --timeout of 3" in message
    assert not any(map(is_alive, await_lines(tmp_path / "pids", 3)))
    assert_holds_runs(tmp_path / "runs", 1)


def test_background_processes_end_with_their_run(tmp_path):
    command = script(tmp_path / "command", f"setsid sleep 100 & echo $! >> {tmp_path}/pids")
    run("record", "-o", tmp_path / "runs", *QUICKLY, "-r1", command)
    assert not any(map(is_alive, await_lines(tmp_path / "pids", 2)))


def test_a_child_that_the_shell_left_us_is_spared(tmp_path):
    line = f'(until [ -e {tmp_path}/go ]; do sleep 0.05; done; echo > {tmp_path}/spared) & exec "$@"'
    try:
        subprocess.run(["sh", "-c", line, "sh", PROFDIFF, "record", "-o", tmp_path / "r", *QUICKLY, "true"], check=True)
    finally:
        (tmp_path / "go").touch()
    assert await_lines(tmp_path / "spared") == []


def test_a_closed_pipe_leaves_nothing_behind():
    reader, writer = os.pipe()
    os.close(reader)
    with started("run", *QUICKLY, "true", "true", stdout=writer) as process:
        assert process.wait(60) == -signal.SIGPIPE
    os.close(writer)


def test_a_manifest_that_cannot_be_written_leaves_the_last_one(tmp_path):
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))}
    with started("record", "-o", tmp_path / "runs", *QUICKLY, "-r50", "true", **limit) as process:
        assert process.wait(60) == 2
        assert b"profdiff.json: File too large" in process.stderr.read()
    runs = ask("top", tmp_path / "runs")["runs"]
    assert 0 < runs < 50
    assert_holds_runs(tmp_path / "runs", runs)


@pytest.mark.needs("unshare")
@pytest.mark.parametrize("small, message", [("runs", "No space left on device"), ("tmp", "no space is left")])
def test_a_full_disk_keeps_finished_runs(tmp_path, small, message):
    """The disk is 100 KiB in a private mount namespace. Two profiles take about 40 KiB each, the third 240 KiB."""
    (tmp_path / "runs").mkdir()
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mount -t tmpfs -o size=100k small {small}"
    if subprocess.run([*private, mount], cwd=tmp_path, capture_output=True).returncode:
        pytest.skip("a private mount namespace is not allowed here")
    random_names = "base64 /dev/urandom | sed 's/.*/main;f& 1/'"
    profiler = f"echo >> count; {random_names} | head -n $(($(wc -l < count) > 2 ? 3000 : 500)) > {{output}};"
    record = shlex.join([str(PROFDIFF), "record", "-o", "runs", "-p", profiler, "true"])
    line = f"{mount}; {record}; status=$?; cp -r runs after; ls -A tmp; exit $status"
    done = subprocess.run([*private, line], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr
    assert_holds_runs(tmp_path / "after", 2)
    assert ask("top", "--metric", "samples", tmp_path / "after")["total"] == 1000
