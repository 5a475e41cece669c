"""What only a store in a file can suffer: kills, a full disk, damage, and other releases."""

import contextlib
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest
import tool
from profiles import folded
from stores import Store
from tool import PROFDIFF, ROOT, SANITIZER_OPTIONS

VERSION_1 = Path(__file__).parent / "version1.db"


def sql(store, statement):
    with contextlib.closing(sqlite3.connect(store.place, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


@pytest.fixture
def large(write):
    """Its total is 30,000, and it is larger than SQLite's cache, which so writes before it commits."""
    return write("large", folded({f"main;{os.urandom(60).hex()}": 1 for _ in range(30000)}))


def add_with_limit(store, path, most_bytes, on_limit):
    """Python ignores SIGXFSZ, and hands that on only if it is told not to restore signals."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGXFSZ, on_limit)

    command = [PROFDIFF, "store", "add", "--store", store.place, path]
    environment = {**os.environ, **SANITIZER_OPTIONS}
    return subprocess.run(command, preexec_fn=limit, env=environment, capture_output=True, text=True)


def assert_holds_only_the_first_and_takes_more(store, large):
    assert (store.total("store:"), sql(store, "PRAGMA integrity_check")) == (7, [("ok",)])
    store.add(large)
    assert store.total("store:") == 30007


@pytest.mark.parametrize("most_bytes", [1000, 50_000, 2_000_000])
def test_a_kill_in_the_middle_of_writing_loses_nothing(sqlite, large, most_bytes):
    """The limit on a file's size kills it at a chosen byte."""
    sqlite.add_cost(7)
    assert add_with_limit(sqlite, large, most_bytes, signal.SIG_DFL).returncode == -signal.SIGXFSZ
    assert os.path.exists(sqlite.place + "-journal")
    assert_holds_only_the_first_and_takes_more(sqlite, large)


def test_a_kill_while_the_store_is_made(sqlite, large):
    assert add_with_limit(sqlite, large, 5000, signal.SIG_DFL).returncode == -signal.SIGXFSZ
    sqlite.add_cost(7)
    assert sqlite.total("store:") == 7


@pytest.mark.parametrize("most_bytes", [1000, 50_000, 2_000_000])
def test_a_write_that_finds_no_room_loses_nothing(sqlite, large, most_bytes):
    sqlite.add_cost(7)
    done = add_with_limit(sqlite, large, most_bytes, signal.SIG_IGN)
    assert done.returncode == 2 and f"{sqlite.place}: disk I/O error" in done.stderr and "added" not in done.stderr
    assert_holds_only_the_first_and_takes_more(sqlite, large)


@pytest.mark.needs("unshare")
def test_a_full_disk_loses_nothing(tmp_path, large, write):
    (tmp_path / "disk").mkdir()
    own_mounts = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if subprocess.run([*own_mounts, "mount -t tmpfs disk disk"], capture_output=True).returncode:
        pytest.skip("this user may not mount a small disk")
    write("small", "main 7\n")
    steps = 'mount -t tmpfs -o size=1m disk disk; "$0" store add small; "$0" store add large; cp disk/* .'
    environment = {**os.environ, "PROFDIFF_STORE": "disk/runs.db"}
    done = subprocess.run([*own_mounts, steps, PROFDIFF], env=environment, capture_output=True, text=True)
    assert "disk/runs.db: database or disk is full" in done.stderr
    assert_holds_only_the_first_and_takes_more(Store("runs.db"), large)


def test_pruning_gives_the_room_back(sqlite, large):
    sqlite.add_cost(7)
    size = os.path.getsize(sqlite.place)
    sqlite.add(large, "--tag", "size=large")
    sqlite.run("store", "prune", "store:size=large")
    assert os.path.getsize(sqlite.place) == size


def test_the_place_is_the_option_then_the_variable_then_the_default(tmp_path):
    for options, variable in (([], ""), ([], "variable.db"), (["--store", ":memory:"], "unused.db")):
        tool.run("store", "add", "-", *options, stdin=b"main 1\n", env={"PROFDIFF_STORE": variable})
    assert sorted(os.listdir(tmp_path)) == [".profdiff.db", ":memory:", "variable.db"]


def test_no_result_replaces_the_store(sqlite):
    sqlite.add_cost(7)
    for command in (["top", "store:"], ["store", "list"]):
        assert sqlite.place in sqlite.refusal(*command, "-o", sqlite.place)
    assert sqlite.total("store:") == 7


def test_other_files_are_left_alone(sqlite, write):
    sql(sqlite, "CREATE TABLE orders (id)")
    profile = write("profile", "main;work 1\n" * 100)
    for store, message in ((sqlite, "not a profdiff store"), (Store(str(profile)), "not a database")):
        before = Path(store.place).read_bytes()
        assert message in store.refusal("store", "add", profile)
        assert Path(store.place).read_bytes() == before


def test_a_newer_schema_is_refused(sqlite):
    sqlite.add_cost(7)
    assert sql(sqlite, "PRAGMA user_version") == [(1,)]
    sql(sqlite, "PRAGMA user_version = 2")
    for command in (["top", "store:"], ["store", "add", "-"], ["store", "prune", "store:"]):
        assert "has version 2" in sqlite.refusal(*command)


@pytest.mark.parametrize(
    "damage, message",
    [
        ("UPDATE parts SET zstd_rows = substr(zstd_rows, 1, 40)", "damaged"),
        ("UPDATE parts SET zstd_rows = substr(zstd_rows, 1, 30) || 'x' || substr(zstd_rows, 32)", "damaged"),
        ("DELETE FROM parts", "removed"),
    ],
)
def test_damage_is_an_error(sqlite, damage, message):
    sqlite.add_cost(7)
    sql(sqlite, damage)
    assert message in sqlite.refusal("top", "store:")


def test_a_store_of_version_1_keeps_its_meaning(sqlite):
    """The first release with stores wrote the file, from the inputs below. It must never be made anew."""
    shutil.copy(VERSION_1, sqlite.place)

    # "main;parse 30, main;render 10" and twice that, each with --time 2s --work 4.
    assert [(r["time"], r["commit"], r["host"], r["tags"]) for r in sqlite.runs("store:of=folded")] == [
        ("2026-03-02T00:00:00Z", "b" * 40, "web-2", ["of=folded"]),
        ("2026-03-01T00:00:00Z", "a" * 40, "web-1", ["of=folded"]),
    ]
    selves = tool.figures(sqlite.ask("top", "store:commit=aaaa"), "self")
    assert selves == {"parse": 2e9 * 30 / 40 / 4, "render": 2e9 * 10 / 40 / 4, "main": 0}
    assert sqlite.total("store:of=folded", "-m", "samples", "--per", "run") == (40 + 80) / 2

    # Callgrind: main spends 2 at line 3 and calls parse 5 times from line 4, which spends 8 at line 9. It claims 11.
    graph = sqlite.ask("top", "store:of=graph")
    assert tool.figures(graph, "self", "total", "calls") == {"main": (2, 10, None), "parse": (8, 8, 5)}
    assert tool.warning_codes(graph) == ["damaged"]
    (lines,) = [file["lines"] for file in sqlite.ask("annotate", "store:of=graph")["files"]]
    assert {line["line"]: (line["self"], line["total"]) for line in lines} == {3: (2, 2), 4: (0, 8), 9: (8, 8)}

    # perf script: thread 7, "app", on CPU 1, with a sample each millisecond: two in main;load, then one in main;save.
    assert tool.figures(sqlite.ask("top", "store:of=times", "--from", "1.5ms", "-m", "samples"), "self")["save"] == 1
    assert sqlite.total("store:of=times", "--thread", "^7$", "--label", "cpu=1", "-m", "samples") == 3

    for options in (["info"], ["top", "--per", "second"], ["top", "--by", "line"]):
        assert sqlite.ask(*options, "store:of=recording") == tool.ask(*options, ROOT / "tests/record/version1")

    sqlite.add_cost(7, "--tag", "of=today")
    assert sqlite.total("store:of=today") == 7
