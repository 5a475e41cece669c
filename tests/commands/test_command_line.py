"""Usage, help, and where results go."""

import os
import re
import resource
import signal
import subprocess

import pytest
from profiles import folded
from tool import PROFDIFF, refusal, run

COMMANDS = """diff check run record annotate history bisect store top calls tree info flame timeline report convert
difffolded stackcollapse-perf""".split()


@pytest.fixture
def profile(write):
    return write("a profile é.txt", folded({f"main;function_{index}": 1 for index in range(5000)}))


def test_version_and_overview():
    assert re.fullmatch(r"profdiff \d+\.\d+\.\d+\n", run("--version").out)
    overview = run("--help").out
    assert re.findall(r"^  ([a-z-]+)  ", overview.split("Commands:")[1], re.MULTILINE) == COMMANDS
    assert refusal() == overview


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_examples(command):
    text = run(command, "--help").out
    assert text.startswith(f"Usage: profdiff {command} ") and "profdiff " in text.split("Examples:")[1]
    assert run("help", command).out == text


@pytest.mark.parametrize(
    "words, said",
    [
        (["tpo", "x"], "did you mean 'top'?"),
        (["chekc", "x", "y"], "did you mean 'check'?"),
        (["top", "--jsno", "x"], "did you mean --json?"),
        (["top", "--lim", "3", "x"], "did you mean --limit?"),
        (["top", "--limit"], "needs a value"),
        (["top", "--limit", "many", "x"], "whole number"),
        (["top", "--json=yes", "x"], "takes no value"),
        (["top", "--json", "--csv", "x"], "exclude each other"),
        (["top", "--by", "colour", "x"], "function|line|file|module|thread"),
        (["top", "--focus", "(", "x"], "--focus"),
        (["top", "--time", "fast", "x"], "701ms"),
        (["top", "--input-format", "pdf", "x"], "perf-script"),
        (["diff", "x"], "BASE HEAD"),
        (["diff", "x", "y", "z"], "in braces"),
        (["diff", "{", "x", "y"], "'}'"),
        (["diff", "{", "}", "y"], "names no profile"),
        (["diff", "-", "-"], "only once"),
        (["top", "absent.txt"], "absent.txt: No such file"),
    ],
)
def test_wrong_usage_gets_one_message(tmp_path, words, said):
    message = refusal(*words, cwd=tmp_path)
    assert said in message and message.count("\n") == 1


def test_a_bare_pair_is_diff_and_options_may_follow(profile):
    assert run(profile, profile, "--json").out == run("diff", "--json", profile, profile).out


def test_a_file_that_spells_a_command_needs_a_path(write):
    path = write("top", "a 1\n")
    assert "1 run against 1" in run("./top", "top", cwd=path.parent).out


def test_output_replaces_its_file_only_on_success(write, profile):
    old = write("out/result", "old")
    old.chmod(0o640)
    refusal("top", "-o", old, "absent")
    assert old.read_text() == "old"
    assert run("top", "-o", old, profile).out == ""
    assert (old.read_text(), old.stat().st_mode & 0o777) == (run("top", profile).out, 0o640)
    assert list(old.parent.iterdir()) == [old]


def test_a_write_that_fails_midway_keeps_the_old_file(write, profile):
    old = write("out/result", "old")
    done = subprocess.run(
        [PROFDIFF, "top", "--json", "-o", old, profile],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert done.returncode == 2 and b"cannot write" in done.stderr
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_a_full_disk_is_an_error(profile):
    assert "No space left" in refusal("top", "-o", "/dev/full", profile)
    with open("/dev/full", "wb") as full:
        done = subprocess.run([PROFDIFF, "top", profile], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"No space left" in done.stderr


@pytest.mark.parametrize("inherited", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_closed_pipe_ends_quietly(profile, inherited):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [PROFDIFF, "top", "--json", profile],
        stdout=writer,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGPIPE, inherited),
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_a_long_read_shows_progress_on_a_terminal():
    ours, theirs = os.openpty()
    with subprocess.Popen(
        [PROFDIFF, "top", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=theirs
    ) as child:
        assert b"Reading:" in os.read(ours, 100)  # the input stays open until it has appeared
        assert b"Reading" not in child.communicate(b"a;b 1\n")[0]
    os.close(ours)
    os.close(theirs)


def test_a_lone_profile_is_pointed_to_top(profile):
    assert "use 'profdiff top PROFILE'" in refusal(profile)
    assert "top" not in refusal(profile, profile, profile)


def test_the_help_of_store_lists_no_option_for_reading_stored_runs():
    options = set(re.findall(r"--(?:store|fetch)[\w-]*", run("store", "--help").out))
    assert options == {"--store", "--fetch-timeout", "--fetch-limit"}
    assert "no option '--store-runs'" in refusal("store", "list", "--store-runs", "2")
