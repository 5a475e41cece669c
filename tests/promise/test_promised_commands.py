"""Every command line that the release took still works, and exits as it did."""

import re
import shutil

import pytest
from fixture_files import ALL
from promised import PROMISED
from stand_ins import PROFILER, RECORDING, commit_all, path_with_perf
from tool import ask

# OPTION stands where a flag that began to take a value would spoil the line.
LINES = {
    "diff": "diff base.perf head.perf OPTION",
    "check": "check base.perf head.perf OPTION",
    "run": f"run {RECORDING} --runs 1 'true base.perf' 'true head.perf' OPTION",
    "record": f"record {RECORDING} --runs 1 OPTION --output runs true base.perf",
    "top": "top base.perf OPTION",
    "calls": "calls base.perf head.perf OPTION",
    "tree": "tree base.perf head.perf OPTION",
    "info": "info base.perf OPTION",
    "flame": "flame base.perf head.perf -o out.svg OPTION",
    "report": "report base.perf head.perf -o out.html OPTION",
    "convert": "convert base.perf --to dot OPTION",
    "difffolded": "difffolded base.folded head.folded OPTION",
    "stackcollapse-perf": "stackcollapse-perf base.perf OPTION",
}

# Lines for the options that need other company.
IN_GIT = f"run {RECORDING} --runs 1 --git HEAD..HEAD 'true base.perf' OPTION"
RUN_PERF = "run --profiler perf --runs 1 --warmup 0 true true OPTION"
RECORD_PERF = "record --profiler perf --runs 1 --warmup 0 OPTION --output runs true"
SPECIAL_LINES = {
    ("run", "git"): IN_GIT,
    ("run", "build"): IN_GIT,
    ("run", "threshold"): LINES["run"].replace("OPTION", "--check OPTION"),
    ("run", "allow"): LINES["run"].replace("OPTION", "--check OPTION"),
    ("run", "rate"): RUN_PERF,
    ("run", "call-graph"): RUN_PERF,
    ("record", "rate"): RECORD_PERF,
    ("record", "call-graph"): RECORD_PERF,
}

VALUES = {
    "AMOUNT": "5%",
    "BASE..HEAD": "HEAD..HEAD",
    "COMMAND": "true",
    "DIR": "runs",
    "EVENT": "cpu-clock",
    "FILE": "out",
    "HZ": "99",
    "N": "1",
    "PATH": ".",
    "PIXELS": "800",
    "REGEX": "parse",
    "TEXT": "Title",
    "TIME": "60s",
    "--input-format": "perf-script",
    "--metric": "samples",
    "--profiler": PROFILER,
    "--thread": "app",
}

OPTION = re.compile(r"(?:(-\w), )?(--[a-z-]+)(?: (\S+))?")


def spellings(option):
    """By its name, by its letter, and with each further choice."""
    letter, name, value = OPTION.fullmatch(option).groups()
    if not value:
        return list(filter(None, [name, letter]))
    first, *others = value.split("|") if "|" in value else [VALUES.get(name) or VALUES[value]]
    with_letter = [f"{letter} {first}"] if letter else []
    return [f"{name}={first}", *with_letter, *(f"{name} {choice}" for choice in others)]


def option_cases():
    for command, options in PROMISED["options"].items():
        for option in options:
            line = SPECIAL_LINES.get((command, OPTION.fullmatch(option)[2][2:]), LINES[command])
            marks = [pytest.mark.needs("git")] if line == IN_GIT else []
            yield pytest.param(line, option, id=f"{command} {option}", marks=marks)


@pytest.mark.parametrize("line, option", option_cases())
def test_option(profdiff, tmp_path, line, option):
    if line == IN_GIT:
        commit_all(tmp_path)
    environment = path_with_perf(tmp_path)
    outputs = []
    for spelling in spellings(option):
        shutil.rmtree(tmp_path / "runs", ignore_errors=True)
        done = profdiff(line.replace("OPTION", spelling), env=environment, status=None)
        assert done.returncode in (0, 1, 3), f"{spelling}: {done.err}"
        outputs.append(done.out)
    has_letter, is_timed = ", " in option, line.startswith("run ")
    if has_letter and not is_timed:
        assert outputs[0] == outputs[1], "the letter means something else than the name"


@pytest.mark.parametrize("line, status", PROMISED["exit-statuses"].items())
def test_exit_status(profdiff, line, status):
    profdiff(line.replace("RECORDING", RECORDING), status=status)


@pytest.mark.parametrize("name", PROMISED["input-formats"])
def test_input_format(name):
    fixture = next(fixture for fixture in ALL if fixture.format == name)
    assert ask("info", "--input-format", name, fixture.path)["format"] == name


@pytest.mark.parametrize("name", PROMISED["profilers"])
def test_profiler_name(profdiff, name):
    """With an empty PATH no profiler can start, but a known one fails otherwise than an unknown one."""

    def complaint(profiler):
        done = profdiff(f"record -o runs --profiler {profiler} /bin/true", env={"PATH": ""}, status=None)
        return done.err.replace(f"'{profiler}'", "NAME")

    assert complaint(name) != complaint("no-such-profiler")
