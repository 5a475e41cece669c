"""What `record` saves, and how other commands read it."""

import json
import os
import shutil
from pathlib import Path

import pytest

from recordings import FIXED_PROFILER, QUICKLY, assert_holds_runs, await_lines, manifest, script, started
from tool import ask, figures, refusal, row, run, warning_codes

VERSION_1 = Path(__file__).parent / "version1"


@pytest.fixture
def edited(tmp_path):
    """edited(change) gives a copy of the kept recording whose manifest has passed through `change`."""

    def copy(change):
        directory = shutil.copytree(VERSION_1, tmp_path / "edited")
        listed = manifest(directory)
        change(listed)
        (directory / "profdiff.json").write_text(json.dumps(listed, indent=2))
        return directory

    return copy


def shares_of_parse():
    """By run, from the folded text."""
    for listed in manifest(VERSION_1)["runs"]:
        lines = [line.rpartition(" ") for line in (VERSION_1 / listed["profiles"][0]).read_text().splitlines()]
        yield sum(int(n) for stack, _, n in lines if ";parse (" in stack) / sum(int(n) for _, _, n in lines)


def test_a_recording_of_format_version_1_opens():
    """Never record this directory again: it stands for those that users have."""
    lengths = [listed["plain"]["cpu_ns"] for listed in manifest(VERSION_1)["runs"]]
    top = ask("top", VERSION_1)
    assert (top["runs"], top["metric"], top["kind"], top["warnings"]) == (2, "time", "sampled", [])
    assert top["total"] == pytest.approx(sum(lengths))
    assert row(top, "parse")["total"] == pytest.approx(sum(n * share for n, share in zip(lengths, shares_of_parse())))


def test_only_listed_files_are_runs_and_unknown_fields_are_ignored(edited):
    directory = edited(lambda listed: listed.update(comment="mine"))
    (directory / "run-003.folded").write_text("stray 1000\n")
    assert ask("top", directory) == ask("top", VERSION_1)


def test_the_files_of_one_run_add_up_before_calibration(edited):
    def join(listed):
        listed["runs"][0].update(profiles=["a", "b"], plain={"wall_ns": 9000, "cpu_ns": 400})
        del listed["runs"][1]

    directory = edited(join)
    (directory / "a").write_text("parent 1\n")
    (directory / "b").write_text("child 3\n")
    top = ask("top", directory)
    assert (top["runs"], figures(top, "self")) == (1, {"parent": 100, "child": 300})


@pytest.mark.parametrize("fact", ["host", "command"])
def test_recordings_that_differ_get_a_warning(edited, fact):
    diff = ask("diff", VERSION_1, edited(lambda listed: listed.update({fact: "another"})))
    assert warning_codes(diff) == ["not-comparable"]
    assert f"its {fact} is 'another'" in diff["warnings"][0]["message"]


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda m: m.update(version=2), "profdiff.json: the recording has format version 2, but this profdiff"),
        (lambda m: m.pop("version"), "profdiff.json: version: expected"),
        (lambda m: m.update(calibration="moon"), "calibration: expected cpu, wall or none, found 'moon'"),
        (lambda m: m.update(runs=[]), "holds no finished run"),
        (lambda m: m.update(runs=3), "runs: expected a list"),
        (lambda m: m["runs"][1].update(profiles=[]), "runs[1].profiles: expected a list"),
        (lambda m: m["runs"][1].update(profiles=["../x"]), "runs[1].profiles: expected the name of a file"),
        (lambda m: m["runs"][1].update(profiles=["gone"]), "gone: No such file"),
        (lambda m: m["runs"][0]["plain"].update(cpu_ns=-1), "runs[0].plain: expected wall_ns and cpu_ns"),
    ],
)
def test_a_faulty_manifest_is_an_error_that_names_the_place(edited, change, message):
    assert message in refusal("top", edited(change))


def test_a_manifest_reads_as_editors_save_it_but_not_when_cut(edited):
    path = edited(lambda listed: None) / "profdiff.json"
    text = path.read_text()
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert ask("top", path.parent) == ask("top", VERSION_1)
    path.write_text(text[:200])
    assert "profdiff.json: line " in refusal("top", path.parent)


@pytest.mark.parametrize("clock", ["cpu", "wall"])
def test_each_run_is_scaled_to_its_own_plain_time(tmp_path, clock):
    run("record", "-o", tmp_path / "a/b", *QUICKLY, "--clock", clock, "--", "sleep", "0.05")
    assert_holds_runs(tmp_path / "a/b", 5)
    runs = manifest(tmp_path / "a/b")["runs"]
    assert all(listed["plain"]["wall_ns"] >= 50e6 > listed["plain"]["cpu_ns"] for listed in runs)
    total = sum(listed["plain"][f"{clock}_ns"] for listed in runs)
    expected = {"main": 0, "parse": total * 3 / 4, "render": total / 4}
    assert figures(ask("top", tmp_path / "a/b"), "self") == pytest.approx(expected)


def test_a_templates_exact_counts_are_not_calibrated(tmp_path, write):
    counts = write("counts", "# callgrind format\nevents: Ir\nfn=main\n1 500\n")
    run("record", "-o", tmp_path / "runs", "-r1", "-p", f"cp {counts} {{output}};", "true")
    assert manifest(tmp_path / "runs")["calibration"] == "none"
    assert ask("top", tmp_path / "runs")["total"] == 500


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_recording_again_adds_runs_and_overwrites_nothing(tmp_path):
    run("record", "-o", tmp_path, *QUICKLY, "-r2", "true")
    (tmp_path / "run-003.folded").write_text("the user's own 1\n")
    before, listed = contents(tmp_path), manifest(tmp_path)
    run("record", "-o", tmp_path, *QUICKLY, "-r1", "true")
    del before["profdiff.json"]
    assert before.items() < contents(tmp_path).items()
    assert manifest(tmp_path)["runs"][:2] == listed["runs"]
    assert ask("top", "--metric", "samples", tmp_path)["total"] == 3 * 40


def test_runs_of_something_else_are_refused(tmp_path):
    directory, program = tmp_path / "runs", script(tmp_path / "app", "true")
    run("record", "-o", directory, *QUICKLY, "-r1", program)
    before = contents(directory)
    assert f"have the command '{program}', not" in refusal("record", "-o", directory, *QUICKLY, program, "more")
    assert "have the settings" in refusal("record", "-o", directory, *QUICKLY, "--clock", "wall", program)
    script(program, "true; true")
    assert "the program has changed" in refusal("record", "-o", directory, *QUICKLY, program)
    assert contents(directory) == before


def test_added_runs_keep_a_templates_clock(tmp_path):
    run("record", "-o", tmp_path, *QUICKLY, "-r1", "--clock", "wall", "true")
    run("record", "-o", tmp_path, *QUICKLY, "-r1", "true")
    assert_holds_runs(tmp_path, 2)
    assert manifest(tmp_path)["calibration"] == "wall"


def test_other_directories_and_files_are_refused(tmp_path, write, edited):
    notes = write("mine/notes", "mine")
    assert "is not a recording" in refusal("record", "-o", notes.parent, *QUICKLY, "true")
    assert "Not a directory" in refusal("record", "-o", notes, *QUICKLY, "true")
    assert contents(notes.parent) == {"notes": b"mine"}
    assert "format version 9" in refusal("record", "-o", edited(lambda m: m.update(version=9)), *QUICKLY, "true")


def test_two_recorders_do_not_share_a_directory(tmp_path):
    slow = script(tmp_path / "slow", f"echo > {tmp_path}/running; sleep 100")
    with started("record", "-o", tmp_path / "runs", *QUICKLY, slow):
        await_lines(tmp_path / "running")
        assert "another profdiff" in refusal("record", "-o", tmp_path / "runs", *QUICKLY, "true")
        assert os.listdir(tmp_path / "runs") == []


@pytest.mark.parametrize(
    "template",
    [
        FIXED_PROFILER,
        """echo 'main 1' > "{output}"; {program} {arguments}""",
        "echo 'main 1' > '{output}.part'; env",
    ],
)
def test_paths_and_arguments_never_become_shell_text(tmp_path, template):
    odd = tmp_path / "it's \"odd\"; $(touch pasted) `touch pasted` *"
    program = script(odd / "app", f'printf "%s\\n" "$@" >> {tmp_path}/seen')
    words = ["a b", "$(touch pasted)", "{output}", "'", "", "--runs", "{"]
    options = {"cwd": tmp_path, "env": {"TMPDIR": str(odd)}}
    run("record", "-o", odd / "runs", "-r1", "-w0", "-p", template, program, *words, **options)
    assert (tmp_path / "seen").read_text().splitlines() == words * 2
    assert not (tmp_path / "pasted").exists()
    assert sorted(os.listdir(odd)) == ["app", "runs"]


@pytest.mark.parametrize("wait_ns, codes", [(5e9, ["unseen-waiting"]), (1e7, [])])
def test_waiting_that_a_cpu_profile_cannot_show_gets_a_warning(edited, wait_ns, codes):
    def wait(listed):
        for each in listed["runs"]:
            each["plain"]["wall_ns"] += wait_ns

    assert warning_codes(ask("diff", VERSION_1, edited(wait))) == codes
