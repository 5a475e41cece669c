"""`run --git`. The stand-in profiler reports the committed file `stacks`, so a result shows which revision ran."""

import os
import signal

import pytest

from recordings import C_PROGRAM, await_lines, is_alive, manifest, script, started
from repositories import commit_all, enter_new_repository, git, state
from tool import ask, refusal, row, run

pytestmark = pytest.mark.needs("git")

REPORT_STACKS = ("-r1", "-w0", "-m", "samples", "-p", "cp stacks {output}; {command}")


def commit(repository, samples):
    for folder, extra in ((repository, 0), (repository / "inner", 100)):
        folder.mkdir(exist_ok=True)
        (folder / "stacks").write_text(f"main {samples + extra}\n")
    (repository / "app.c").write_text(f"#define FACTOR {samples}\n{C_PROGRAM}")
    commit_all(f"Take {samples} samples")


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    """1 sample at the root commit, 2 on main, and 3 on the current branch. Each test must leave it as it is."""
    path = enter_new_repository(tmp_path, monkeypatch)
    commit(path, 1)
    git("branch", "topic")
    commit(path, 2)
    git("branch", "$(touch${IFS}pasted);'")
    git("checkout", "-q", "topic")
    commit(path, 3)
    (path / "stacks").write_text("main 999\n")
    git("add", "stacks")
    script(path / ".git/hooks/post-checkout", f"touch '{path}/hooked'")
    before = state(path)
    yield path
    assert state(path) == before
    assert os.listdir(tmp_path / "tmp") == []


def totals(*args, **options):
    diff = ask("run", *REPORT_STACKS, *args, **options)
    return diff["base"]["total"], diff["head"]["total"]


@pytest.mark.needs("valgrind")
def test_each_revision_is_built_and_the_regression_named(tmp_path):
    options = ("--git", "main..HEAD", "--build", "gcc -g app.c -o app", "-p", "callgrind", "-r1")
    diff = ask("run", *options, "--keep", tmp_path / "kept", "./app 100000 100000")
    assert [function["name"] for function in diff["functions"] if function["verdict"] == "regressed"] == ["parse"]
    assert row(diff, "parse")["change_percent"] == pytest.approx(50, abs=0.01)
    assert manifest(tmp_path / "kept/base")["revision"] == git("rev-parse", "main")


@pytest.mark.parametrize(
    "revisions, expected",
    [
        ("main..topic", (2, 3)),
        ("main", (2, 3)),
        ("..main", (3, 2)),
        ("main...", (1, 3)),
        (":/Take 1..main", (1, 2)),
        ("$(touch${IFS}pasted);'..HEAD", (2, 3)),
    ],
)
def test_ranges(revisions, expected):
    assert totals("--git", revisions, "true") == expected


def test_uncommitted_changes_get_a_note():
    assert "uncommitted changes are in neither" in run("run", *REPORT_STACKS, "--git", "main", "true").err


def test_commands_run_and_expand_in_the_counterpart_of_the_current_directory(repository):
    commands = ("test -f b?ilt", "test -f $PWD/built")
    assert totals("--git", "main", "--build", "touch built", *commands, cwd=repository / "inner") == (102, 103)


def test_the_variables_of_a_hook_do_not_lead_to_the_users_index(repository):
    variables = {"GIT_DIR": str(repository / ".git"), "GIT_INDEX_FILE": str(repository / ".git/index")}
    assert totals("--git", "main", "--build", "git reset -q", "true", env=variables) == (2, 3)


@pytest.mark.parametrize("revision", ["absent", "--output=pasted", "HEAD:stacks", "^main"])
def test_an_unknown_revision_is_named(revision):
    assert f"has no commit '{revision}'" in refusal("run", f"--git={revision}..HEAD", "true")


def test_outside_a_repository(tmp_path):
    ceiling = {"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)}
    assert "needs a git repository" in refusal("run", "--git", "main", "true", cwd=tmp_path, env=ceiling)


def test_a_failed_build_shows_its_output():
    message = refusal("run", "--git", "main", "--build", "cat stacks; grep -q 2 stacks", "true")
    assert f"the build of the head, {git('rev-parse', 'HEAD')[:12]}, failed with exit status 1; " in message
    assert "\n  | main 3" in message


def test_a_program_that_is_not_built_is_explained():
    assert "only committed files" in refusal("run", "--git", "main", "./app")


def test_a_time_out_leaves_no_worktree():
    assert "--timeout" in refusal("run", *REPORT_STACKS, "--git", "main", "--timeout", "200ms", "sleep 100")


@pytest.mark.parametrize("stage", ["build", "command"])
def test_a_signal_leaves_no_worktree(tmp_path, stage):
    hang = script(tmp_path / "hang", f"echo $$ > {tmp_path}/pid; exec sleep 100")
    build, command = (hang, "true") if stage == "build" else ("true", hang)
    with started("run", *REPORT_STACKS, "--git", "main", "--build", build, command) as process:
        (pid,) = await_lines(tmp_path / "pid")
        assert len(git("worktree", "list").splitlines()) > 1
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
    assert not is_alive(pid)


def test_a_program_from_the_checkout_itself_gets_a_warning(repository):
    def codes(command):
        return [warning["code"] for warning in ask("run", *REPORT_STACKS, "--git", "main..HEAD", command)["warnings"]]

    program = repository / "bench"
    program.write_text("#!/bin/sh\n")
    program.chmod(0o755)
    assert ("same-program" in codes(f"'{program}'"), "same-program" in codes("/bin/true")) == (True, False)
    program.unlink()


@pytest.mark.parametrize("words", [["cat input.txt"], ["--build", "cat input.txt", "true"]])
def test_a_failure_for_lack_of_an_uncommitted_file_says_what_a_worktree_has(repository, words):
    (repository / "input.txt").touch()
    message = refusal("run", *REPORT_STACKS, "--git", "HEAD", "--uncommitted", *words)
    (repository / "input.txt").unlink()
    assert "the base" in message and "its worktree has only committed files" in message


def test_a_failure_for_lack_of_an_ignored_file_says_that_the_copy_has_none(repository):
    message = refusal("run", *REPORT_STACKS, "--git", "HEAD", "--uncommitted", "true", "cat ignored.txt")
    assert "the head" in message and "its worktree has no files that git ignores" in message
