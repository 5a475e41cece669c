"""What a recording says of the checkout, and `run --uncommitted`."""

import os
import re

import pytest

from recordings import QUICKLY, compile_c, manifest, script
from repositories import commit_all, enter_new_repository, git, state
from tool import ask, figures, refusal, run

pytestmark = pytest.mark.needs("git")

# The stand-in profiler reports the files named *.stacks, so a result shows which files a side had.
REPORT_STACKS = ("-r1", "-w0", "-m", "samples", "-p", "cat *.stacks > {output}; {command}")


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    path = enter_new_repository(tmp_path, monkeypatch)
    (path / "a.stacks").write_text("edited 1\n")
    (path / "b.stacks").write_text("deleted 2\n")
    (path / ".gitignore").write_text("ignored.*\n")
    commit_all("Start")
    yield path
    assert os.listdir(tmp_path / "tmp") == []


def commits_of(directory):
    return [(each.get("commit"), each.get("clean")) for each in manifest(directory)["runs"]]


def record(into, *command, **options):
    run("record", "-o", into, "-r2", *QUICKLY, "--", *(command or ["true"]), **options)
    return commits_of(into)


def test_recordings_build_products_and_ignored_files_leave_a_checkout_clean(repository):
    clean = (git("rev-parse", "HEAD"), True)
    compile_c(repository / "app")
    (repository / "ignored.txt").write_text("text")
    assert record(repository / "before") == [clean] * 2
    assert record(repository / "before") == [clean] * 4
    assert record(repository / "runs/after", "sh", "-c", "echo > printed.txt") == [clean] * 2


def test_adding_to_a_committed_recording_leaves_a_checkout_clean(repository):
    record(repository / "baseline")
    later = commit_all("Keep a baseline")
    assert record(repository / "baseline")[2:] == [(later, True)] * 2


@pytest.mark.parametrize("name", ["a.stacks", "new.py", "folder/run-all.sh"])
def test_an_edit_or_a_new_file_is_noted(repository, tmp_path, name):
    script(repository / name, "")
    (repository / "elsewhere").mkdir()
    assert record(tmp_path / "runs", cwd=repository / "elsewhere") == [(git("rev-parse", "HEAD"), False)] * 2


def test_an_edit_between_runs_is_noted(repository, tmp_path):
    assert [clean for _, clean in record(tmp_path / "runs", "sh", "-c", "echo >> a.stacks")] == [True, False]


def test_there_is_no_commit_outside_a_checkout_or_before_the_first(repository, tmp_path):
    ceiling = {"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)}
    assert record(tmp_path / "outside", cwd=tmp_path, env=ceiling) == [(None, None)] * 2
    git("checkout", "-q", "--orphan", "unborn")
    assert record(tmp_path / "unborn") == [(None, None)] * 2


def edit(repository):
    (repository / "a.stacks").write_text("edited 5\n")
    git("add", "a.stacks")
    (repository / "a.stacks").write_text("edited 7\n")
    (repository / "b.stacks").unlink()
    (repository / "new.stacks").write_text("new 30\n")
    (repository / "ignored.stacks").write_text("ignored 400\n")


def sides(*args, **options):
    diff = ask("run", *REPORT_STACKS, "--uncommitted", *args, "true", **options)
    return diff["base"]["total"], diff["head"]["total"]


def test_the_head_is_the_working_tree_which_stays_untouched(repository, tmp_path):
    edit(repository)
    git("config", "core.splitIndex", "true")
    script(repository / ".git/hooks/post-index-change", f"touch '{repository}/hooked'")
    before = state(repository)
    assert sides("--git", "HEAD", "--keep", tmp_path / "kept") == (1 + 2, 7 + 30)
    assert state(repository) == before
    assert figures(ask("top", "-m", "samples", tmp_path / "kept/head"), "self") == {"edited": 7, "new": 30}
    head = git("rev-parse", "HEAD")
    assert commits_of(tmp_path / "kept/base") + commits_of(tmp_path / "kept/head") == [(head, True), (head, False)]
    assert git("show", manifest(tmp_path / "kept/head")["revision"] + ":a.stacks") == "edited 7"


def test_an_edit_in_the_second_of_the_last_commit_is_seen(repository):
    git("config", "core.trustctime", "false")
    moment = (repository / ".git/index").stat().st_mtime_ns - 5 * 10**9
    os.utime(repository / "a.stacks", ns=(moment, moment))
    git("add", "a.stacks")
    (repository / "a.stacks").write_text("edited 9\n")
    for name in ("a.stacks", ".git/index"):
        os.utime(repository / name, ns=(moment, moment))
    assert sides("--git", "HEAD") == (3, 11)


def test_kept_runs_in_the_checkout_are_no_edit_so_runs_can_be_added(repository):
    edit(repository)
    sides("--git", "HEAD", "--keep", "kept")
    sides("--git", "HEAD", "--keep", "kept")
    assert len(manifest(repository / "kept/head")["runs"]) == 2
    (repository / "a.stacks").write_text("edited 8\n")
    assert "have the revision" in refusal("run", *REPORT_STACKS, "--git=HEAD", "--uncommitted", "--keep=kept", "true")


@pytest.mark.needs("make")
def test_a_stale_build_that_git_does_not_ignore_is_made_again(repository):
    (repository / "Makefile").write_text("z.out: a.stacks\n\tcp a.stacks z.out\n")
    commit_all("Build")
    edit(repository)
    (repository / "z.out").write_bytes(b"stale 1\n\0")
    options = ("--git", "HEAD", "--uncommitted", "--build", "make", "-p", "cp z.out {output}; {command}")
    assert ask("run", *REPORT_STACKS, *options, "true")["head"]["total"] == 7


def test_the_option_is_suggested_when_both_sides_are_one_commit(repository):
    def note(*options):
        return run("run", *REPORT_STACKS, "--git", "HEAD", *options, "true").err

    assert re.search("head is also .*--uncommitted", note())
    assert "there are no uncommitted changes" in note("--uncommitted")
    edit(repository)
    assert re.search("head is also .*changes are in neither; add --uncommitted", note())
    assert "the head is your working tree" in note("--uncommitted")


def test_the_base_may_be_a_merge_base_but_there_is_no_other_head(repository):
    git("checkout", "-q", "-b", "other")
    (repository / "c.stacks").write_text("other 100\n")
    commit_all("Add")
    git("checkout", "-q", "main")
    edit(repository)
    assert sides("--git", "other") == (103, 37)
    assert sides("--git", "other...") == (3, 37)
    assert "takes only the base" in refusal("run", "--git", "main..other", "--uncommitted", "true")
    assert "goes with --git" in refusal("run", "--uncommitted", "true", "true")


def test_a_shallow_clone_gets_a_hint_that_works(repository, tmp_path, monkeypatch):
    commit_all("Later")
    assert "shallow" not in refusal("run", "--git", "HEAD~5", "true")
    git("clone", "-q", "--depth=1", repository.as_uri(), tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    message = refusal("run", "--git", "HEAD~1", "true")
    assert "no commit 'HEAD~1'; this is a shallow clone" in message
    git(*re.search(r"with: git (.*?) \(", message)[1].replace("'", "").split())
    run("run", *REPORT_STACKS, "--git", "HEAD~1", "true")
