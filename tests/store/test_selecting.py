"""Adding, selecting, listing and pruning, on both kinds of store. Costs are powers of 2, so a total names its runs."""

import os
import csv
import io
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import tool
from profiles import STEADY, callgrind, causes, folded, write_runs
from stores import make_commits

AWKWARD_TEXTS = ["it's", "a\\", "\\' OR 1=1 --", "'); DROP TABLE runs; --", "%", "_", "a, b", "x=y", "{v}", "né", ""]


def test_tags_and_hosts(store):
    store.add_cost(1, "--tag", "branch=main", "--tag", "os=linux", "--tag", "host=web-1")
    store.add_cost(2, "--tag", "branch=main-old", "--tag", "os=linux")
    store.add_cost(4, "--tag", "subbranch=main")
    expected = {"": 7, "branch=main": 1, "os=linux": 3, "os=linux,branch=main-old": 2, "host=web-1": 1}
    assert {conditions: store.total(f"store:{conditions}") for conditions in expected} == expected
    assert "store:branch=mai: no run in" in store.refusal("top", "store:branch=mai")


def test_tags_stay_text(store):
    for index, text in enumerate(AWKWARD_TEXTS):
        store.add_cost(2**index, "--tag", f"v={text}")
    assert [store.total(f"store:v={text}") for text in AWKWARD_TEXTS] == [2**i for i in range(len(AWKWARD_TEXTS))]
    assert {tag for run in store.runs() for tag in run["tags"]} == {f"v={text}" for text in AWKWARD_TEXTS}


def test_times(store):
    store.add_cost(1, "--at", "2026-03-01")
    store.add_cost(2, "--at", "2026-03-02T01:30:00+02:00")
    store.add_cost(4, "--at", "2026-03-02")
    store.add_cost(8, "--at", int(time.time()) - 3 * 86400)
    store.add_cost(16)
    expected = {"until=2026-03-02": 3, "since=2026-03-01T23:30Z,until=2026-03-03": 6, "since=7d": 24, "since=2d": 16}
    expected |= {"last=1": 16, "until=2d,last=2": 12, "last=9": 31}
    assert {conditions: store.total(f"store:{conditions}") for conditions in expected} == expected


@pytest.mark.needs("git")
def test_commits_by_any_name_and_in_gits_order(store):
    commits = make_commits(3)
    for cost, revision in ((4, "main"), (1, "HEAD~2"), (2, commits[1][:8])):
        store.add_cost(cost, "--commit", revision)
    assert [run["commit"] for run in store.runs()] == commits[::-1]
    expected = {"commit=HEAD": 4, "commit=main~1": 2, f"commit={commits[0][:7]}": 1, "last=1": 4, "last=2": 6}
    assert {conditions: store.total(f"store:{conditions}") for conditions in expected} == expected
    assert "no commit 'nowhere'" in store.refusal("top", "store:commit=nowhere")
    assert "no commit 'nowhere'" in store.refusal("store", "add", "-", "--commit", "nowhere")


@pytest.mark.needs("git")
def test_a_history_has_the_versions_in_gits_order(store, write):
    commits = make_commits(8)
    versions = [write_runs(write, f"v{i}", {**STEADY, "main;parse": 3000 if i >= 5 else 2000}) for i in range(8)]
    for index in (3, 7, 0, 5, 1, 6, 2, 4):
        store.add(versions[index], "--commit", commits[index], "--tag", "job=a")
    store.add(versions[7], "--commit", commits[0], "--tag", "job=b")
    (step,), (expected,) = store.ask("history", "store:job=a")["steps"], tool.ask("history", *versions)["steps"]
    assert (step["before"], step["after"], causes(step)) == (commits[4], commits[5], [("regressed", "parse")])
    assert step["causes"][0]["interval"] == expected["causes"][0]["interval"]


def test_runs_without_a_commit_form_versions_as_they_were_added(store, write):
    for index in range(6):
        store.add(write_runs(write, f"v{index}", {**STEADY, "main;parse": 3000 if index >= 3 else 2000}))
    (step,) = store.ask("history")["steps"]
    assert step["before"] != step["after"] and causes(step) == [("regressed", "parse")]


def test_commits_outside_a_repository(store):
    store.add_cost(1, "--commit", "abcd1" + "0" * 35)
    store.add_cost(2, "--commit", "ABCD2" + "0" * 35)
    store.add_cost(4, "--commit", "0123abc")
    assert [store.total(f"store:commit={commit}") for commit in ("abcd1", "abcd2" + "0" * 35, "0123abc")] == [1, 2, 4]
    assert "2 stored commits start with these digits" in store.refusal("top", "store:commit=abcd")


def test_adding_twice_is_harmless(store, write):
    runs = write_runs(write, "runs", STEADY)
    assert "added 5 runs" in store.add(runs, "--tag", "a=1", "--tag", "b=2")
    copy = write("copy", (runs / "0.folded").read_text())
    assert "added 0 runs" in store.add(runs, copy, runs, "--tag", "b=2", "--tag", "a=1")
    assert "added 5 runs" in store.add(runs, "--tag", "c=3")
    assert [store.ask("top", selector) for selector in ("store:", "store:a=1", "store:c=3")] == [
        tool.ask("top", runs)
    ] * 3


def test_a_later_version_without_a_commit_may_repeat_an_earlier_one_s_counts(store, write):
    for night, cost in enumerate((5000, 6000, 5000)):
        path = write("callgrind.out", callgrind({"main": cost}))
        os.utime(path, (night, night))
        assert "added 1 run" in store.add(path)
    assert "added 0 runs" in store.add(path)
    assert "keep their own length and count of work" in store.add(path, "--work", 7)


def test_equal_counts_of_other_commits_and_files_are_other_runs(store, write):
    first, second = (write(name, callgrind({"main": 5})) for name in ("first", "second"))
    store.add(first, second, "--commit", "1111111")
    store.add(first, "--commit", "2222222")
    document = store.ask("top", "store:")
    assert (document["runs"], document["total"], document["warnings"]) == (3, 15, [])


def test_many_writers_at_once(store):
    """They race to make the store, and each run is added by two."""
    with ThreadPoolExecutor(12) as writers:
        list(writers.map(lambda index: store.add_cost(2 ** (index // 2)), range(24)))
    assert (len(store.runs()), store.total("store:")) == (12, 2**12 - 1)


def test_a_bad_input_adds_nothing(store, write):
    store.add_cost(1)
    good, bad = write("good", "main 2\n"), write("bad", "no profile\n")
    assert "bad: not a profile" in store.refusal("store", "add", good, bad)
    assert "--work has 2 counts" in store.refusal("store", "add", good, "--work", "1,2")
    assert "stray" in store.refusal("store", "add", "--strict", write("stray", "main;a 1\nmain;b 2\nwhat\n"))
    assert store.total("store:") == 1
    assert "idle run" in store.add(good, write("idle", "main;a 0\n"))
    assert store.total("store:") == 3


def test_listing(store, write):
    runs = write_runs(write, "runs", STEADY, count=2)
    store.add(runs, "--commit", "a" * 40, "--at", "2026-03-01", "--tag", "b=2", "--tag", "a=1", "--tag", "host=web")
    store.add_cost(1, "--at", "2026-03-02", "--tag", "note=\u202e*x*", "--tag", "host==cmd()")
    assert [line.split() for line in store.run("store", "list").out.splitlines() if line] == [
        "3 runs of 2 versions".split(),
        "time commit runs format host tags".split(),
        "2026-03-02T00:00:00Z 1 folded =cmd() note=\\u202e*x*".split(),
        "2026-03-01T00:00:00Z aaaaaaaaaaaa 2 folded web a=1,b=2".split(),
    ]
    assert "`a=1`,`b=2`" in store.run("store", "list", "--markdown").out
    assert "1 more row" in store.run("store", "list", "-n", "1").out
    rows = list(csv.DictReader(io.StringIO(store.run("store", "list", "--csv").out)))
    assert [(row["name"], row["host"], row["tags"]) for row in rows[1:]] == [
        (f"{index}.folded", "web", "a=1,b=2") for index in range(2)
    ]
    assert rows[0]["host"] == "'=cmd()"
    newest = store.runs()[0]
    assert store.total(f"store:run={newest['run']}") == store.total(f"store:batch={newest['batch']}") == 1
    assert store.runs("store:a=2") == []


def test_pruning(store):
    for day in range(1, 6):
        store.add_cost(2**day, "--at", f"2026-03-0{day}", "--tag", f"odd={day % 2}")
    assert "needs a selector" in store.refusal("store", "prune")
    assert "would remove 2 runs" in store.run("store", "prune", "store:odd=0", "--dry-run").err
    assert store.total("store:") == 62
    assert [run["time"][:10] for run in store.ask("store", "prune", "store:until=2026-03-02")["runs"]] == ["2026-03-01"]
    assert "removed 1 run " in store.run("store", "prune", "store:odd=1", "--keep", "1").err
    assert store.total("store:") == 4 + 16 + 32
    assert "removed 0 runs" in store.run("store", "prune", "--keep", "3").err
    store.run("store", "prune", "store:")
    assert store.runs() == []
    assert "added 1 run " in store.add_cost(2, "--at", "2026-03-01", "--tag", "odd=1")


def test_pruning_one_tag_leaves_the_run_under_another(store):
    for tag in ("a=1", "b=2"):
        store.add_cost(1, "--tag", tag)
    store.run("store", "prune", "store:a=1")
    assert store.total("store:b=2") == 1


def test_many_runs_come_as_means_by_host_and_window(store, write):
    for host, scale in (("a", 1), ("b", 1000)):
        for window in range(2):
            costs = [scale * (10 * window + run + 1) for run in range(3)]
            paths = [write(f"{host}{cost}", folded({"main;work": cost}, seconds=cost)) for cost in costs]
            store.add(*paths, "--tag", f"host={host}", "--at", f"2026-03-0{window + 1}", "--work", "2")
    options = ["store:", "-m", "samples", "--per", "run"]
    means = {4: [2, 12, 2000, 12000], 2: [7, 7000]}
    for most, expected in means.items():
        document = store.ask("diff", "store:", *options, "--store-runs", most)
        assert (document["base"]["runs"], document["base"]["total"]) == (most, pytest.approx(sum(expected) / most))
        assert f"12 stored runs are averaged into {most}," in store.run("top", *options, "--store-runs", most).err
    assert store.total("store:host=a", "--store-runs", "2", "-m", "time") == pytest.approx(7e9 / 2)


def test_more_hosts_than_runs_and_runs_that_cannot_be_added_up(store, write):
    for host in range(6):
        store.add_cost(2**host, "--tag", f"host=web-{host}", "--tag", "pool=1")
    document = store.ask("top", "store:", "--store-runs", "2")
    assert (document["runs"], document["total"]) == (2, pytest.approx(63 / 3))
    store.add(write("timed", folded({"main;work": 600}, seconds=1)))
    assert store.total("store:", "--store-runs", "2", "-m", "samples") == pytest.approx(63 / 6 + 600)


def test_pools_keep_the_verdict(store, write):
    for version, cost, count in (("1", 2000, 60), ("2", 2400, 40)):
        store.add(write_runs(write, version, {**STEADY, "main;parse": cost}, count), "--tag", f"v={version}")
    document = store.ask("diff", "store:v=1", "store:v=2", "--store-runs", "10")
    assert (document["base"]["runs"], document["head"]["runs"]) == (10, 10)
    assert causes(document) == [("regressed", "parse")]


@pytest.mark.parametrize("name", ["callgrind/plain.callgrind", "pprof/go-cpu.pb.gz", "pstats/cprofile.pstats"])
def test_the_mean_of_equal_runs_is_that_run(store, name):
    path = tool.FIXTURES / name
    for day in range(1, 9):
        store.add(path, "--at", f"2026-03-0{day}")
    for command, *options in (["calls"], ["top", "--by", "line"], ["top", "--by", "thread"]):
        pooled = store.ask(command, "store:", "--store-runs", "2", "--mean", *options)
        assert pooled["functions"] == tool.ask(command, path, "--mean", *options)["functions"]


def test_pools_have_no_times(store):
    for day in range(1, 4):
        store.add(tool.FIXTURES / "cpuprofile/node.cpuprofile", "--at", f"2026-03-0{day}")
    assert "have no times" in store.refusal("top", "store:", "--store-runs", "2", "--from", "1ms")


def test_a_missing_store_is_not_made_by_reading(store):
    for _ in range(2):
        assert "'profdiff store add' makes one" in store.refusal("top", "store:")


def test_a_file_of_that_name_wins(write):
    assert tool.ask("top", write("store:a=1", "main 5\n").name)["total"] == 5


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("top store:main", "expected KEY=VALUE"),
        ("top store:since=monday", "expected a time"),
        ("top store:until=2026-02-30", "expected a time"),
        ("top store:last=0", "last= takes"),
        ("top store:commit=a,commit=b", "commit= can be given only once"),
        ("top store:host=a,host=b", "host= can be given only once"),
        ("top store:run=1,run=2", "run= can be given only once"),
        ("top store:batch=1,batch=2", "batch= can be given only once"),
        ("top store:last=1,branch=main,last=2", "last= can be given only once"),
        ("top store: --store mysql://host/db", "not mysql://"),
        ("store", "expected add, list or prune"),
        ("store add", "no profile"),
        ("store add store:a=1", "in the store already"),
        ("store add - --tag a=1,b=2", "several tags"),
        ("store add - --tag commit=1", "cannot be a tag"),
        ("store add - --commit=", "names no revision"),
        ("store add - --at 20260301", "--at: expected a time"),
        ("store add - --keep 1", "does not take --keep"),
        ("store list main", "expected a selector"),
        ("store prune --tag a=1 --keep 1", "does not take --commit, --tag"),
    ],
)
def test_mistakes(arguments, message, tmp_path):
    assert message in tool.refusal(*arguments.split())
    assert not list(tmp_path.iterdir())


def test_options_without_a_selector_are_not_ignored_in_silence(write):
    document = tool.ask("top", write("a", "main 1\n"), "--store", "runs.db", "--fetch-limit", "1MiB")
    assert tool.warning_codes(document) == ["ignored-option"] * 2
