"""Exact counts, whose figures follow from adding up."""

import csv
import io

import pytest
from known_histories import drifts, exact_versions, steps
from profiles import callgrind
from tool import ask, refusal, run, warning_codes

PLAIN = {"parse": 400_000, "print": 300_000, "hash": 50_000}


def changed(**changes):
    return {name: cost + changes.get(name, 0) for name, cost in PLAIN.items()}


@pytest.fixture
def history(write, tmp_path):
    return lambda versions, *options, **how: ask("history", *options, *exact_versions(write, versions), cwd=tmp_path,
                                                 **how)


def test_steps_that_each_pass_a_gate_show_their_sum(write, tmp_path):
    names = exact_versions(write, [PLAIN, changed(parse=6000), changed(parse=6000, hash=5000)])
    for base, head in zip(names, names[1:]):
        run("check", "--threshold", "1%", base, head, cwd=tmp_path)
    document = ask("history", *names, cwd=tmp_path)
    assert steps(document) == [("v1", "regressed", "parse"), ("v2", "regressed", "hash")]
    assert [step["causes"][0]["interval"] for step in document["steps"]] == [[6000, 6000], [5000, 5000]]
    assert [step["overall"]["delta"] for step in document["steps"]] == [6000, 5000]
    assert "751,000 -> 762,000  (+11,000, +1.465%)" in run("history", *names, cwd=tmp_path).out


def test_changes_too_small_for_steps_add_up_to_a_drift(history):
    rises = [0, 0, 0, 1000, 2000, 3000, 23_000, 24_000, 25_000, 26_000, 26_000]
    document = history([changed(parse=rise) for rise in rises])
    assert steps(document) == [("v6", "regressed", "parse")]
    (drift,) = document["drifts"]
    assert [drift[key] for key in ("name", "from", "to", "estimate", "interval")] == [
        "parse", "v2", "v9", 6000, [6000, 6000]]


def test_jitter_is_nothing(history):
    document = history([changed(parse=index % 3 * 50) for index in range(12)])
    assert (document["steps"], document["drifts"], document["reverted"]) == ([], [], [])


def test_a_reverted_change_does_not_hide_or_swell_a_lasting_one(history):
    document = history([PLAIN, changed(parse=90_000, hash=5000), changed(hash=5000), changed(hash=5000)])
    assert steps(document) == [("v1", "regressed", "hash")] and document["steps"][0]["overall"]["delta"] == 5000
    assert steps(document, "reverted") == [("v1", "regressed", "parse")]


def test_a_partial_revert_is_two_steps(history):
    document = history([PLAIN, changed(parse=90_000), changed(parse=20_000)])
    assert [cause["estimate"] for step in document["steps"] for cause in step["causes"]] == [90_000, -70_000]


def test_a_rename_is_no_step_and_does_not_end_a_drift(history):
    versions = [changed(parse=1000 * index) for index in range(8)]
    for version in versions[4:]:
        version["decode"] = version.pop("parse")
    document = history(versions)
    assert (document["steps"], drifts(document), document["drifts"][0]["estimate"]) == ([], ["decode"], 7000)


@pytest.mark.parametrize("versions, options, status", [
    ([PLAIN, PLAIN, changed(hash=5000)], [], 1),
    ([PLAIN, PLAIN, changed(hash=5000)], ["--threshold", "1%"], 0),
    ([PLAIN, changed(hash=5000), changed(hash=5000)], [], 0),
    ([PLAIN, changed(hash=-20_000), PLAIN], [], 0),
    ([PLAIN, changed(hash=-20_000), changed(hash=-20_000), PLAIN], [], 1),
    ([PLAIN, changed(hash=20_000), PLAIN], [], 0),
    ([PLAIN, changed(hash=-20_000), changed(parse=9000)], [], 1),
])
def test_the_gate(versions, options, status, history):
    assert history(versions, "--check", *options, status=status)["gate"]["status"] == ["pass", "fail"][status]


def test_the_limit_keeps_the_largest_in_order(write, tmp_path):
    names = exact_versions(write, [changed(parse=rise) for rise in (0, 20_000, 25_000, 55_000)])
    assert [at for at, _, _ in steps(ask("history", "-n", 2, *names, cwd=tmp_path))] == ["v1", "v3"]
    assert "1 more smaller change; --limit 0 lists it." in run("history", "-n", 2, *names, cwd=tmp_path).out


def test_csv_has_a_row_for_each_finding(write, tmp_path):
    versions = [changed(parse=2000 * index, hash=9000 * (index > 2), print=9000 * (index == 1)) for index in range(5)]
    rows = csv.DictReader(io.StringIO(run("history", "--csv", *exact_versions(write, versions), cwd=tmp_path).out))
    assert [[row[key] for key in ("change", "from", "to", "name", "estimate")] for row in rows] == [
        ["step", "v2", "v3", "hash", "9000"], ["drift", "v0", "v4", "parse", "8000"],
        ["reverted", "v1", "v1", "print", "9000"]]


def test_names_stay_text(write, tmp_path):
    name = "<b>|x\x1b[31m"
    first, second = (write(path, callgrind({name: cost})) for path, cost in (("a", 1000), ("b|*c*", 2000)))
    markdown = run("history", "--markdown", first.name, second.name, cwd=tmp_path).out
    (row,) = [line for line in markdown.splitlines() if "regressed" in line]
    assert row.replace("\\|", "").count("|") == 6 and "\x1b" not in markdown + run("history", first, second).out


def test_damage_stops_the_gate_only_in_the_versions_that_it_compares(write, tmp_path):
    names = exact_versions(write, [PLAIN] * 4)
    path = tmp_path / "v1"
    path.write_text(path.read_text().replace("totals: 751000", "totals: 900000"))
    assert warning_codes(ask("history", "--check", *names, cwd=tmp_path))
    assert "v1: cannot be judged" in refusal("history", "--check", *names[:3], cwd=tmp_path)


@pytest.mark.parametrize("arguments, words", [
    (["v0"], "needs two versions or more"),
    (["--by", "line", "v0", "v1"], "cannot be --by line"),
    (["--allow", "x", "v0", "v1"], "goes with --check"),
    (["--title", "x", "v0", "v1"], "add -o FILE.html"),
    (["--function", "absent", "v0", "v1"], "matches nothing"),
    (["--own", "absent", "v0", "v1"], "matches no function"),
    (["--focus", "absent", "v0", "v1"], "leave no cost in any version"),
    (["-m", "cpu", "v0", "v1"], "v0: there is no metric 'cpu'"),
    (["v0", "stacks"], "v0: there is no metric 'samples'"),
    (["v0", "absent"], "absent"),
])
def test_refusals(arguments, words, write, tmp_path):
    exact_versions(write, [PLAIN, changed(hash=9000)])
    write("stacks", "main;parse 5\n")
    assert words in refusal("history", *arguments, cwd=tmp_path)


def test_versions_in_a_shell_s_order_get_a_warning(write, tmp_path):
    names = exact_versions(write, [PLAIN] * 11)
    assert warning_codes(ask("history", *sorted(names), cwd=tmp_path)) == ["version-order"]
    assert warning_codes(ask("history", *names, cwd=tmp_path)) == []


@pytest.mark.parametrize("options, codes", [
    (["--threshold", "50%"], ["ignored-option"]),
    (["--threshold", "0.1%"], []),
    (["--source", "."], ["ignored-option"]),
])
def test_options_without_effect_get_a_warning(options, codes, history):
    assert warning_codes(history([PLAIN, PLAIN], *options)) == codes
