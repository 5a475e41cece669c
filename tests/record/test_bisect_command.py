"""`bisect` as a command: its options and output, what it leaves behind, and going on after a stop."""

import csv
import io
import os
import signal

import pytest

from histories import EXACT, bisect, commit_costs, idle, noisy, start, steps
from recordings import await_lines, is_alive, started
from repositories import commit_all, enter_new_repository, git, state
from tool import ask, refusal, run

pytestmark = pytest.mark.needs("git")

SUBJECT = "Slow <b>parse</b> | down \x1b[2J `=1+1`"


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    path = enter_new_repository(tmp_path, monkeypatch)
    start()
    idle(4)
    commit_costs(SUBJECT, parse=14000)
    git("tag", "guilty")
    idle(3)
    return path


def guilty():
    return git("rev-parse", "guilty")


def assert_left_alone(repository, before):
    assert state(repository) == before
    assert os.listdir(repository.parent / "tmp") == []


def test_the_text_ends_with_the_commit_and_its_cause(repository):
    (repository / "costs/main").write_text("main 99999\n")
    git("add", ".")
    before = state(repository)
    done = run("bisect", *EXACT, "good..HEAD", "true")
    assert_left_alone(repository, before)
    assert "(8 commits), parse regressed by +4,000 in samples, 5.1% of the run." in done.out
    assert f"The commit is {guilty()}  Slow <b>parse</b> | down" in done.out
    assert "and changes costs/main;load;parse." in done.out
    assert done.out.splitlines()[-1].strip() == "main > load > parse"
    assert "8 commits left, about 3 steps" in done.err and "against its parent" in done.err
    assert "\x1b" not in done.out + done.err


def test_markdown_csv_and_the_page(tmp_path):
    options = ("bisect", *EXACT, "--keep", tmp_path / "kept", "--git", "good", "true")
    markdown = run(*options, "--markdown", "--report", tmp_path / "page.html").out
    assert f"**The commit is {guilty()}  <code>Slow &lt;b&gt;parse&lt;/b&gt; &#124; down" in markdown
    assert "| **regressed** | `parse`" in markdown
    assert f"{git('rev-parse', 'guilty^')[:12]}..{guilty()[:12]}" in (tmp_path / "page.html").read_text()
    (step,) = csv.DictReader(io.StringIO(run(*options, "--csv").out))
    assert (step["outcome"], step["commit"], step["estimate"], step["share"]) == ("commit", guilty(), "4000", "1")


def test_check_fails_for_the_regression():
    assert bisect("--check", status=1)["commit"] == guilty()


def test_the_runs_can_be_stored_under_their_commits(tmp_path):
    store = ("--store", tmp_path / "runs.db")
    bisect(*store)
    sides = [f"store:commit={git('rev-parse', revision)}" for revision in ("guilty^", "guilty")]
    diff = ask("diff", *store, "-m", "samples", *sides)
    assert (diff["base"]["total"], diff["head"]["total"]) == (78000, 82000)


def test_uncommitted_edits_can_be_the_culprit(repository):
    (repository / "costs/main;sort").write_text("main;sort 32000\n")
    before = state(repository)
    result = bisect("--uncommitted", revisions="good")
    assert (result["commit"], result["files"]) == (result["bad"], ["costs/main;sort"])
    assert_left_alone(repository, before)


def hang_at_build(tmp_path, number):
    log = tmp_path / "built"
    hang = f"echo $$ > {tmp_path}/pid; exec sleep 100"
    return "--build", f"git rev-parse HEAD >> {log}; if [ $(wc -l < {log}) = {number} ]; then {hang}; fi"


def interrupt(tmp_path, *args, signal_number=signal.SIGINT):
    with started("bisect", *args, "good", "true") as process:
        (pid,) = await_lines(tmp_path / "pid")
        assert len(git("worktree", "list").splitlines()) > 1
        process.send_signal(signal_number)
        assert process.wait(60) == -signal_number
        assert not is_alive(pid) and process.stdout.read() == b""
        return process.stderr.read().decode()


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_repository_as_it_was(tmp_path, repository, signal_number):
    before = state(repository)
    assert "interrupted" in interrupt(tmp_path, *EXACT, *hang_at_build(tmp_path, 4), signal_number=signal_number)
    assert_left_alone(repository, before)


@pytest.mark.parametrize("is_exact", [True, False])
def test_keep_resumes(tmp_path, is_exact):
    profiler = EXACT if is_exact else noisy(tmp_path, 0.01)
    options = (*hang_at_build(tmp_path, 4), "--keep", "kept")
    assert "command with --keep kept" in interrupt(tmp_path, *profiler, *options)
    assert git("status", "--porcelain") == ""
    assert bisect(*options, profiler=profiler)["commit"] == guilty()
    built = (tmp_path / "built").read_text().split()
    assert not {git("rev-parse", "good"), git("rev-parse", "HEAD")} & set(built[4:])
    assert bisect(*options, profiler=profiler)["commit"] == guilty()
    assert (tmp_path / "built").read_text().split() == built


def test_keep_remembers_skipped_commits(tmp_path):
    build = f"echo >> {tmp_path}/built; test $(git rev-list --count HEAD) != 5"
    first = bisect("--build", build, "--keep", tmp_path / "kept", status=3)
    builds = (tmp_path / "built").read_text()
    second = bisect("--build", build, "--keep", tmp_path / "kept", status=3)
    assert len(first["skipped"]) == 1 and (first["skipped"], first["steps"]) == (second["skipped"], second["steps"])
    assert (tmp_path / "built").read_text() == builds


def test_keep_refuses_runs_of_something_else(tmp_path):
    kept = ("--keep", tmp_path / "kept")
    assert "the build of" in refusal("bisect", *EXACT, *kept, "--build", "false", "good", "true")
    assert not (tmp_path / "kept").exists()
    bisect(*kept)
    for other in (("good", "true other"), ("--build", "true", "good", "true"), ("-p", "callgrind", "good", "true")):
        assert "made with another" in refusal("bisect", *EXACT, *kept, *other)
    assert "does not hold a bisection" in refusal("bisect", *EXACT, "--keep", "costs", "good", "true")
    assert steps(bisect(*kept)) == [(guilty(), 4000)]


def test_a_mistyped_option_loses_no_runs():
    message = refusal("bisect", *EXACT, "--function", "prase", "good", "true")
    assert "matches nothing" in message
    kept = message.split("--keep ")[1].split()[0]
    assert bisect("--function", "parse", "--keep", kept)["commit"] == guilty()


def test_an_end_that_does_not_work_is_an_error(repository):
    (repository / "bench").write_text("")
    commit_all("Add the benchmark")
    before = state(repository)
    message = refusal("bisect", *EXACT, "good", "cat bench")
    assert f"the command at {git('rev-parse', 'good')[:12]} (cat bench) failed" in message and "  | cat:" in message
    assert_left_alone(repository, before)


@pytest.mark.parametrize(
    "arguments, words",
    [
        (("true",), "takes a range and one command"),
        (("good..HEAD", "./bench", "input"), "takes a range and one command"),
        (("HEAD..good", "true"), "with the older revision first"),
        (("HEAD", "true"), "has no commits"),
        (("absent..HEAD", "true"), "has no commit 'absent'"),
        (("--by", "line", "good", "true"), "cannot follow a line"),
        (("-o", "absent/result", "good", "true"), "absent/result"),
    ],
)
def test_refusals(repository, arguments, words):
    before = state(repository)
    assert words in refusal("bisect", *arguments)
    assert_left_alone(repository, before)
