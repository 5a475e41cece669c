"""`bisect`: which commit it names. The stand-in profiler reports committed costs, so the right answer is planted."""

import os
from pathlib import Path

import pytest

from histories import EXACT, STEADY, bisect, commit_costs, idle, merge, noisy, start, steps, suspects
from repositories import commit_all, enter_new_repository, git
from tool import run

pytestmark = pytest.mark.needs("git")

BUILD = ("--build", "test ! -e broken || { cat broken; exit 7; }")


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    path = enter_new_repository(tmp_path, monkeypatch)
    start()
    yield path
    assert len(git("worktree", "list").splitlines()) == 1
    assert os.listdir(tmp_path / "tmp") == []


def break_build():
    Path("broken").write_text("no such header\n")


def mend_build():
    Path("broken").unlink()


@pytest.mark.parametrize("before, after", [(0, 0), (0, 6), (6, 0), (4, 10)])
def test_the_commit_is_named_and_each_commit_is_built_once(tmp_path, before, after):
    idle(before)
    guilty = commit_costs("Slow parse down", parse=14000)
    idle(after)
    result = bisect("--build", f"git rev-parse HEAD >> {tmp_path}/built")
    assert (result["outcome"], result["commit"], steps(result)) == ("commit", guilty, [(guilty, 4000)])
    assert [(cause["name"], cause["estimate"]) for cause in result["causes"]] == [("parse", 4000)]
    built = (tmp_path / "built").read_text().split()
    assert len(built) == len(set(built)) <= 2 + (before + after).bit_length()


def test_the_cause_is_followed_past_other_changes():
    """The total falls overall, and its largest rise is a regression that was reverted."""
    commit_costs("Slow layout down a lot", layout=45000)
    small = commit_costs("Slow hash down a little", hash=10000)
    commit_costs("Speed render up", render=8000)
    commit_costs("Revert layout", layout=15000)
    guilty = commit_costs("Slow parse down, and speed save up", parse=14000, save=1000)
    idle(2)
    assert steps(bisect()) == [(guilty, 4000)]
    for options in (("--function", "^hash$"), ("--allow", "parse")):
        assert steps(bisect(*options)) == [(small, 1000)]


def test_a_regression_of_a_callee_is_not_taken_for_its_callers():
    commit_costs("Slow parse down", parse=13000)
    idle(1)
    guilty = commit_costs("Slow load down", load=8000)
    idle(1)
    assert steps(bisect()) == [(guilty, 5000)]


def test_a_function_is_followed_through_renames():
    idle(1)
    commit_costs("Rename parse", {"main;load;parse": 0, "main;load;scan": 10000})
    idle(1)
    guilty = commit_costs("Slow scan down", scan=30000)
    commit_costs("Rename scan", {"main;load;scan": 0, "main;load;lex": 30000})
    idle(3)
    for options in ((), ("--function", "lex")):
        result = bisect(*options)
        assert (result["followed"]["name"], result["causes"][0]["name"]) == ("lex", "scan")
        assert steps(result) == [(guilty, 20000)]


def test_splitting_a_function_out_is_not_what_slowed_it_down():
    idle(1)
    commit_costs("Split blend out of render", {"main;render": 8000, "main;render;blend": 12000})
    idle(2)
    guilty = commit_costs("Slow blend down", blend=17000)
    idle(1)
    assert steps(bisect()) == steps(bisect("--function", "blend")) == [(guilty, 5000)]


@pytest.mark.parametrize("options", [("--function", "blend"), ("--gate", "functions")])
def test_a_new_function_counts_only_for_what_it_did_not_take_over(options):
    commit_costs("Split blend out of render", {"main;render": 1000, "main;render;blend": 19000})
    assert bisect(*options, status=3)["outcome"] == "no-regression"
    guilty = commit_costs("Slow blend down", blend=27000)
    idle(1)
    assert steps(bisect(*options)) == [(guilty, 8000)]


def test_a_function_that_was_inlined_for_a_while():
    commit_costs("Inline parse", {"main;load;parse": 0, "main;load": 13000})
    idle(2)
    guilty = commit_costs("Slow the inlined code down", load=17000)
    idle(2)
    commit_costs("Stop inlining parse", {"main;load;parse": 14000, "main;load": 3000})
    assert steps(bisect()) == [(guilty, 4000)]


def test_new_functions_are_found_where_they_came():
    idle(2)
    first = commit_costs("Validate", {"main;load;validate": 6000})
    idle(1)
    second = commit_costs("Log", {"main;load;log_it": 4000})
    idle(1)
    assert steps(bisect()) == [(first, 6000), (second, 4000)]
    assert steps(bisect("--function", "log_it")) == [(second, 4000)]


def test_a_regression_in_several_steps():
    first = commit_costs("First", parse=13000)
    second = commit_costs("Second", parse=15500)
    idle(3)
    largest = commit_costs("Third", parse=20000)
    result = bisect()
    assert (result["commit"], steps(result)) == (largest, [(largest, 4500), (first, 3000), (second, 2500)])
    text = run("bisect", *EXACT, "good", "true").out
    assert "It came in 3 steps" in text and f"The largest step is {largest}" in text


def test_creep_names_no_commit():
    for count in range(1, 17):
        commit_costs(f"Creep {count}", parse=10000 + 100 * count)
    result = bisect(status=3)
    assert (result["outcome"], result["commit"], result["followed"]["estimate"]) == ("spread", None, 1600)


def test_a_small_step_within_creep_is_listed_but_is_not_the_answer():
    for count in range(1, 17):
        commit_costs(f"Creep {count}", parse=10000 + 100 * count)
    step = commit_costs("Slow parse down a little", parse=12000)
    result = bisect(status=3)
    assert (result["outcome"], result["commit"], steps(result)) == ("spread", None, [(step, 400)])


def test_a_rise_that_is_paid_for_gets_a_hint():
    guilty = commit_costs("Add a cache", load=6000, parse=2000)
    assert "The self cost of load did rise; to bisect" in run("bisect", *EXACT, "good", "true", status=3).out
    assert steps(bisect("--function", "load")) == [(guilty, 3000)]


def test_a_step_that_was_partly_taken_back_says_so():
    commit_costs("Slow parse down", parse=20000)
    commit_costs("Mend some of it", parse=14000)
    assert "save 6,000" in run("bisect", *EXACT, "good", "true").out


@pytest.mark.parametrize("for_a_while", [50000, 1000])
@pytest.mark.parametrize("is_guilty_first", [True, False])
def test_a_change_of_the_same_function_that_did_not_last_is_not_blamed(for_a_while, is_guilty_first):
    level = 14000 if is_guilty_first else 10000
    first = commit_costs("Perhaps slow parse down", parse=level)
    idle(1)
    commit_costs("Try something", parse=for_a_while)
    idle(4)
    commit_costs("Revert that", parse=level)
    idle(1)
    last = commit_costs("Perhaps slow parse down now", parse=14000)
    assert steps(bisect()) == [(first if is_guilty_first else last, 4000)]


def test_a_far_larger_rise_around_the_regression_leaves_a_range():
    idle(2)
    rework = [commit_costs(f"Rework parse to {cost}", parse=cost) for cost in (90000, 94000, 60000, 14000)]
    idle(2)
    result = bisect(status=3)
    assert (result["outcome"], suspects(result), steps(result)) == ("masked", set(rework), [(None, 4000)])
    assert "a far larger rise, which did not last" in run("bisect", *EXACT, "good", "true", status=3).out


def test_a_regression_after_a_lasting_speed_up_of_the_same_function():
    commit_costs("Speed parse up", parse=2000)
    idle(6)
    guilty = commit_costs("Slow parse down", parse=14000)
    idle(1)
    assert steps(bisect()) == [(guilty, 12000)]


def test_the_gates_subject_chooses_what_is_followed():
    commit_costs("Slow parse down", parse=14000)
    everything = commit_costs("Slow all down", {stack: cost + 1500 for stack, cost in STEADY.items() if cost != 10000})
    result = bisect("--gate", "overall")
    assert (result["followed"]["name"], result["commit"]) == (None, everything)


@pytest.mark.parametrize("options, words", [((), "There is no regression in"), (("--threshold", "2%"), "--threshold")])
def test_without_a_regression_only_the_ends_are_built(tmp_path, options, words):
    commit_costs("Speed render up", render=15000)
    idle(3)
    commit_costs("Perhaps slow parse down", parse=10500 if options else 10000)
    done = run("bisect", *EXACT, *options, "--build", f"echo >> {tmp_path}/built", "good", "true", status=3)
    assert words in done.out.splitlines()[0]
    assert (tmp_path / "built").read_text() == "\n\n"
    result = bisect(*options, "--check")
    assert (result["outcome"], result["commit"], result["followed"]) == ("no-regression", None, None)


@pytest.mark.parametrize("place", ["main", "branch", "inner branch", "merge"])
def test_merges(place):
    """The branch forks before the good commit, and before a speed-up of the same function."""

    def perhaps_slow_down(here):
        return commit_costs(f"Work on {here}", {"main;load;parse;check": 4000} if here == place else {})

    git("branch", "topic")
    commit_costs("Speed parse up", parse=5000)
    git("tag", "-f", "good")
    commits = {"main": perhaps_slow_down("main")}
    git("checkout", "-q", "topic")
    idle(1)
    git("checkout", "-q", "-b", "inner")
    commits["inner branch"] = perhaps_slow_down("inner branch")
    git("checkout", "-q", "topic")
    commits["branch"] = perhaps_slow_down("branch")
    merge("inner")
    idle(1)
    git("checkout", "-q", "main")
    git("merge", "-q", "--no-ff", "--no-commit", "topic")
    commits["merge"] = perhaps_slow_down("merge")
    idle(2)
    assert steps(bisect()) == [(commits[place], 4000)]


def test_a_branch_whose_ends_do_not_build():
    break_build()
    commit_all("Break the build")
    git("checkout", "-q", "-b", "topic")
    mend_build()
    commit_all("Mend the build on the branch")
    guilty = commit_costs("Slow parse down", parse=14000)
    break_build()
    commit_all("Break the build again")
    git("checkout", "-q", "main")
    mend_build()
    commit_all("Mend the build")
    merge("topic")
    assert steps(bisect(*BUILD)) == [(guilty, 4000)]


def test_a_good_commit_on_another_branch_gives_way_to_the_merge_base():
    git("checkout", "-q", "-b", "release")
    idle(1)
    git("checkout", "-q", "main")
    guilty = commit_costs("Slow parse down", parse=14000)
    result = bisect(revisions="release..main")
    assert (result["good"], result["commit"]) == (git("rev-parse", "good"), guilty)
    assert "merge base" in result["progress"]


@pytest.mark.parametrize(
    "options, command, reason",
    [
        (BUILD, "true", "failed with exit status 7"),
        ((), "test ! -e broken", "failed with exit status 1"),
        (("--build", "test -e broken || cp /bin/true app"), "./app", "only committed files"),
        (("--ignore-failure",), "test ! -e broken", "exits with status 1, unlike"),
    ],
)
def test_commits_that_do_not_work_are_skipped(options, command, reason):
    idle(1)
    break_build()
    broken = idle(3)
    mend_build()
    idle(1)
    guilty = commit_costs("Slow parse down", parse=14000)
    result = bisect(*options, command=command)
    assert result["commit"] == guilty
    assert result["skipped"] and all(s["commit"] in broken and reason in s["reason"] for s in result["skipped"])


def test_skipped_commits_can_leave_a_range():
    last_good = idle(3)[-1]
    break_build()
    candidates = [*idle(1), commit_costs("Slow parse down", parse=14000), *idle(1)]
    mend_build()
    first_bad = idle(4)[0]
    result = bisect(*BUILD, status=3)
    assert (result["outcome"], result["commit"], suspects(result)) == ("skipped", None, {*candidates, first_bad})
    assert result["causes"][0]["name"] == "parse"
    done = run("bisect", *EXACT, *BUILD, "good", "true", status=3)
    assert f"leaves 4 candidates in {last_good[:12]}..{first_bad[:12]}" in done.out
    assert "(skipped) Slow parse down" in done.out and "  | no such header" in done.err


def test_a_long_broken_stretch_gets_exact_edges_without_trying_all_of_it():
    idle(2)
    break_build()
    candidates = [*idle(20), commit_costs("Slow parse down", parse=14000), *idle(19)]
    mend_build()
    first_bad = idle(2)[0]
    result = bisect(*BUILD, status=3)
    assert suspects(result) == {*candidates, first_bad}
    assert len(result["skipped"]) < 30


def test_noise_is_met_with_more_runs(tmp_path):
    commit_costs("Speed render up", render=15000)
    idle(3)
    guilty = commit_costs("Slow parse down", parse=12000)
    idle(2)
    result = bisect("--runs", "2", profiler=noisy(tmp_path, 0.05))
    assert (result["commit"], result["causes"][0]["name"]) == (guilty, "parse")
    assert result["base"]["runs"] == result["head"]["runs"] > 2
    assert result["steps"][0]["estimate"] == pytest.approx(2000, rel=0.5)


def test_noise_alone_names_no_commit(tmp_path):
    idle(3)
    done = run("bisect", *noisy(tmp_path, 0.05), "--runs", "6", "--max-time", "1ms", "good", "true", status=3)
    assert done.out.startswith("No regression could be confirmed")


def test_without_a_regression_noisy_runs_say_what_could_hide(tmp_path):
    idle(3)
    text = run("bisect", *noisy(tmp_path, 0.01), "--threshold", "30%", "good", "true", status=3).out
    assert text.startswith("No regression was found") and "regression of up to 30" in text


def profiler_with(tmp_path, kind, extra):
    """Adds to parse the cost `extra`, which is shell arithmetic on n, the number of the commit's run."""
    count = f"{tmp_path}/count-$(git rev-parse HEAD)"
    add = f'echo >> {count}; n=$(wc -l < {count}); echo "main;load;parse $(({extra}))"'
    return ("-w0", "-m", "samples", "--kind", kind, "-p", f"(cat costs/*; {add}) > {{output}}; {{command}}")


def test_a_commit_is_not_named_when_noise_hides_which_it_is(tmp_path):
    Path("wild").write_text("")
    commits = [commit_costs("Make parse erratic", parse=7500)]
    Path("wild").unlink()
    commits.append(commit_costs("Slow parse down", parse=14000))
    profiler = profiler_with(tmp_path, "sampled", "$(ls | grep -c wild) * (n % 2) * 9000")
    result = bisect("--runs", "4", "--max-time", "1ms", profiler=profiler, status=3)
    assert (result["outcome"], result["commit"], suspects(result)) == ("unsure", None, set(commits))


def test_exact_counts_that_do_not_repeat_name_no_commit(tmp_path):
    idle(2)
    Path("wild").write_text("")
    idle(1)
    profiler = profiler_with(tmp_path, "exact", "$(ls | grep -c wild) * (n == 1) * 4000")
    assert bisect(profiler=profiler, status=3)["commit"] is None


def test_a_search_that_noise_misled_goes_back(tmp_path):
    """In its first runs the middle commit looks as slow as the bad one."""
    Path("wild").write_text("")
    idle(1)
    Path("wild").unlink()
    guilty = commit_costs("Slow parse down", parse=14000)
    profiler = profiler_with(tmp_path, "exact", "$(ls | grep -c wild) * (n == 1) * 4000")
    assert bisect(profiler=profiler)["commit"] == guilty
