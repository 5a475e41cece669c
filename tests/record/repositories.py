"""Git repositories for the tests of run --git and bisect."""

import os
import subprocess


def git(*args):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.check_output(["git", *identity, *args], text=True).strip()


def enter_new_repository(tmp_path, monkeypatch):
    """It becomes the current directory, and tmp_path/tmp takes all temporary files."""
    path = tmp_path / "my repository"
    path.mkdir()
    (tmp_path / "tmp").mkdir()
    monkeypatch.chdir(path)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    git("init", "-q", "-b", "main")
    return path


def commit_all(subject):
    git("add", ".")
    git("commit", "-q", "--allow-empty", "-m", subject)
    return git("rev-parse", "HEAD")


def state(repository):
    """Every file of the checkout and of git, but for the objects."""
    files = [path for path in repository.rglob("*") if path.is_file() and "objects" not in path.parts]
    return {path: path.read_bytes() for path in files}
