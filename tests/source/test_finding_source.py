"""Which file a profile's path stands for, and which files a profile can never reach."""

import os
import subprocess

import pytest

from edited_programs import BASE, LICENCE, SELF, commit, exact, git, lines_of, trees
from tool import ask, refusal, run, warning_codes


def found(write, tmp_path, paths, files, *options):
    """For each path, the name of the file whose text is shown, or None."""
    for name in files:
        write(f"tree/{name}", f"{name}\n")
    (tmp_path / "tree").mkdir(exist_ok=True)
    profile = write("one", "".join(f"f{index} ({path}:1) 5\n" for index, path in enumerate(paths)))
    document = ask("annotate", profile, *options, cwd=tmp_path / "tree")
    texts = {name: file["lines"][0]["text"] for file in document["files"] for name in file["functions"]}
    return [texts.get(f"f{index}") for index in range(len(paths))]


@pytest.mark.parametrize("path, files, expected", [
    ("/ci/work/src/a.c", ["a.c", "src/a.c", "test/a.c"], "src/a.c"),
    ("/ci/work/a.c", ["a.c", "src/a.c"], "a.c"),
    ("pkg/a.py", ["src/pkg/a.py", "other/a.py"], "src/pkg/a.py"),
    ("../../src/./a.c", ["src/a.c"], "src/a.c"),
    ("C:\\build\\src\\a.c", ["src/a.c", "test/a.c"], "src/a.c"),
    ("file:///srv/my%20app/a.js", ["my app/a.js", "lib/a.js"], "my app/a.js"),
    ("/ci/work/a.c", ["src/a.c", "test/a.c"], None),
    ("/ci/data.c", ["a.c"], None),
    ("/venv/lib/python3.11/site-packages/shop/cart.py", ["src/shop/cart.py"], "src/shop/cart.py"),
    ("/venv/lib/python3.11/site-packages/other/cart.py", ["src/shop/cart.py"], None),
    ("/usr/lib/python3.11/json/decoder.py", ["decoder.py"], None),
    ("/app/node_modules/left/index.js", ["index.js"], None),
    ("/cargo/registry/src/index/serde-1.0/src/lib.rs", ["src/lib.rs"], None),
])
def test_the_longest_ending_wins_and_doubt_gives_none(path, files, expected, write, tmp_path):
    assert found(write, tmp_path, [path], files) == [expected]


def test_of_two_paths_for_one_file_the_one_beside_the_other_files_wins(write, tmp_path):
    paths = ["/vendor/util.c", "/app/util.c", "/app/main.c"]
    assert found(write, tmp_path, paths, ["util.c", "main.c"]) == [None, "util.c", "main.c"]


def test_a_profile_cannot_pull_in_any_other_file(write, tmp_path):
    secret = write("outside/secret.c", "secret\n")
    write("tree/.env", "secret\n")
    write("tree/.ssh/key.c", "secret\n")
    (tmp_path / "tree" / "link.c").symlink_to(secret)
    (tmp_path / "tree" / "hidden.c").symlink_to(".env")
    (tmp_path / "tree" / "door").symlink_to(secret.parent)
    os.mkfifo(tmp_path / "tree" / "pipe.c")
    paths = [secret, "../outside/secret.c", "a/../../outside/secret.c", f"file://{secret}", "link.c", "hidden.c",
             "door/secret.c", ".env", ".ssh/key.c", "pipe.c"]
    assert found(write, tmp_path, paths, []) == [None] * len(paths)


def test_a_named_directory_replaces_the_current_one(write, tmp_path):
    write("named/b.c", "named\n")
    assert found(write, tmp_path, ["a.c", "b.c"], ["a.c"], "--source", tmp_path / "named") == [None, "named"]


def test_a_binary_file_is_no_source(write, tmp_path):
    write("tree/a.c", b"\x7fELF\0\0\1\n")
    assert found(write, tmp_path, ["a.c"], []) == [None]


@pytest.mark.needs("git")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_line_ends_and_encodings_are_no_edits(encoding, write):
    profile = write("one", exact(BASE, SELF))
    saved = BASE.replace("\n", " \r\n").rstrip().encode(encoding)
    lines = lines_of(ask("annotate", "-C", 99, profile, profile, *trees(write, BASE, saved)))
    assert [(line["text"], line["edited"]) for line in lines] == [(text, False) for text in BASE.splitlines()]


def test_lines_past_the_end_are_a_warning(write, tmp_path):
    write("app.c", BASE)
    document = ask("annotate", write("one", exact(LICENCE + BASE, SELF)), cwd=tmp_path)
    assert warning_codes(document) == ["stale-source"] and "past the end of app.c" in document["warnings"][0]["message"]


def test_a_file_newer_than_the_recording_is_a_warning(write, tmp_path):
    write("app.c", BASE)
    profile = write("one", exact(BASE, SELF))
    os.utime(profile, (1e9, 1e9))
    assert "older than app.c" in run("annotate", profile, cwd=tmp_path).err
    assert "stale-source" in refusal("annotate", "--strict", profile, cwd=tmp_path)


def test_a_result_does_not_replace_the_source(write, tmp_path):
    source = write("app.c", BASE)
    refusal("annotate", write("one", exact(BASE, SELF)), "-o", source, cwd=tmp_path)
    assert source.read_text() == BASE


@pytest.mark.needs("git")
def test_commits_serve_whatever_the_checkout_holds_and_the_user_configured(write, tmp_path):
    repository = tmp_path / "repository"
    commit(repository, {"src/app.c": BASE, "docs/index": "text"})
    commit(repository, {"src/app.c": LICENCE + BASE})
    (repository / "src/app.c").write_text("edited since\n")
    for setting, value in {"diff.external": "false", "color.ui": "always", "diff.interHunkContext": "9"}.items():
        git(repository, "config", setting, value)
    base, head = write("base", exact(BASE, SELF)), write("head", exact(LICENCE + BASE, SELF))
    here = {"cwd": repository / "docs", "env": {"GIT_DIFF_OPTS": "-u9"}}
    lines = lines_of(ask("annotate", base, head, "--git", "HEAD~..HEAD", **here))
    assert len(lines) > 10 and {line["head_line"] - line["base_line"] for line in lines} == {4}
    assert lines_of(ask("annotate", base, "--git", "HEAD~", **here))[0]["text"].startswith("static long hash")
    assert "no commit 'absent'" in refusal("diff", base, head, "--git", "absent..HEAD", **here)
    assert "one profile" in refusal("annotate", base, "--git", "HEAD~..HEAD", **here)
    assert "has no use here" in refusal("diff", base, head, "--git", "HEAD~..HEAD", "--by", "file", **here)


def test_without_git_the_sides_cannot_be_compared(write):
    sides = write("base", exact(BASE, SELF)), write("head", exact(LICENCE + BASE, SELF))
    document = ask("annotate", *sides, *trees(write, BASE, LICENCE + BASE), env={"PATH": "/absent"})
    assert "cannot run git" in document["warnings"][0]["message"]
    assert {line["edited"] for line in lines_of(document)} == {None}


def test_a_relative_path_does_not_match_a_namesake_in_another_directory(write):
    root = write("tree/app/encoder.py", "mine\n" * 300).parents[1]
    document = ask("annotate", "--source", root, write("profile", "encode (requests/encoder.py:258) 100\n"))
    assert {line["text"] for file in document["files"] for line in file["lines"]} == {None}


@pytest.mark.parametrize("path", ["<string>", "<stdin>", "/app/<string>", "<frozen os>", "[eval]"])
def test_code_without_a_file_is_not_missing_source(path, write, tmp_path):
    write("tree/app.py", "pass\n")
    profile = write("one", f"main (app.py:1);generated ({path}:1) 5\n")
    assert warning_codes(ask("annotate", profile, cwd=tmp_path / "tree")) == []


@pytest.mark.needs("git")
@pytest.mark.parametrize("options, advice", [
    ([], "gone.py; say where it is with --source DIR, or with --git"),
    (["--source", "."], "gone.py in the directories that you named"),
    (["--git", "HEAD"], "gone.py in git; for source that is not committed, use --base-source and --head-source"),
])
def test_advice_on_missing_source_fits_the_options_given(options, advice, write, tmp_path):
    write("tree/app.py", "pass\n")
    for words in (["init", "-q"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@a", "commit", "-qm", "a"]):
        subprocess.run(["git", *words], cwd=tmp_path / "tree", check=True)
    profile = write("one", "main (app.py:1);work (gone.py:1) 5\n")
    (warning,) = ask("annotate", profile, *options, cwd=tmp_path / "tree")["warnings"]
    assert warning["message"].endswith(advice)
