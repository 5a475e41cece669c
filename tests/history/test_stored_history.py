"""Versions from the store, in a repository whose commits hold their source."""

import pytest
from edited_programs import BASE, LICENCE, SELF, commit, exact, git, number, sampled
from known_histories import steps
from tool import ask, refusal, run, warning_codes

pytestmark = pytest.mark.needs("git")

HOT = "sum = sum * 31 + *key;"
SLOWER = LICENCE + BASE.replace(HOT, f"{HOT} /* slower */")


def counted(write, name, source, selves):
    return write(name, exact(source, selves))


def store_versions(write, tmp_path, record):
    """Six commits that each move the lines down, added newest first. The fourth is slower."""
    folder = tmp_path / "repository"
    texts = ["\n" * index + (SLOWER if index >= 3 else BASE) for index in range(6)]
    commits = []
    for text in texts:
        commit(folder, {"src/app.c": text})
        commits.append(git(folder, "rev-parse", "HEAD"))
    for index in reversed(range(6)):
        runs = record(write, f"runs{index}", texts[index], {**SELF, HOT: SELF[HOT] * (2 if index >= 3 else 1)})
        run("store", "add", runs, "--commit", commits[index], "--tag", "bench=lookup", cwd=folder)
    return folder, commits, texts


@pytest.mark.parametrize("record", [counted, sampled])
def test_a_step_names_its_commit_and_line(record, write, tmp_path):
    folder, commits, texts = store_versions(write, tmp_path, record)
    document = ask("history", cwd=folder)
    assert [version["name"] for version in document["versions"]] == commits
    assert steps(document) == [(commits[3], "regressed", "hash")] and document["steps"][0]["before"] == commits[2]
    source = document["steps"][0]["causes"][0]["source"]
    assert (source["file"], source["line"], source["edited"]) == ("src/app.c", number(texts[3], HOT), True)
    table = run("history", "store:bench=lookup", cwd=folder).out
    subject = git(folder, "log", "-1", "--format=%s", commits[3])
    assert f"commit {commits[3][:10]}: {subject}" in table and "/* slower */" in table


def test_selectors_may_be_the_versions(write, tmp_path):
    folder, commits, _ = store_versions(write, tmp_path, counted)
    operands = [f"store:commit={commits[index]}" for index in (0, 5)]
    assert steps(ask("history", "--check", *operands, cwd=folder, status=1)) == [(operands[1], "regressed", "hash")]
    assert f"one of 5 commits; to find it: profdiff bisect {commits[0][:10]}..{commits[5][:10]}" in run(
        "history", *operands, cwd=folder).out
    assert warning_codes(ask("history", *reversed(operands), cwd=folder)) == ["version-order"]
    assert "needs two versions or more" in refusal("history", operands[0], cwd=folder)


def test_without_a_store_it_says_so(tmp_path):
    assert ".profdiff.db" in refusal("history", cwd=tmp_path)


def test_several_benchmarks_in_one_version_get_a_warning(write, tmp_path):
    folder, commits, _ = store_versions(write, tmp_path, counted)
    run("store", "add", counted(write, "other", BASE, SELF), "--commit", commits[5], "--tag", "bench=load", cwd=folder)
    assert "choose one, as in store:bench=" in run("history", cwd=folder).err
    assert warning_codes(ask("history", "store:bench=lookup", cwd=folder)) == []
