"""How options are read: repeated ones, faulty ones, and ones that have no effect."""

import pytest
from tool import ask, figures, refusal, run, warning_codes


@pytest.fixture
def profile(write):
    return write("p.folded", "main;aa 1\nmain;bb 2\nmain;ba 4\n")


def test_the_last_value_wins_and_earlier_ones_are_not_read(profile):
    assert list(figures(ask("top", "--limit", "many", "-n", "3", "--limit=1", profile))) == ["ba"]


@pytest.mark.parametrize("words", [["--limit", "many", "-h"], ["--json", "--csv", "--help"], ["--help", "--bogus"]])
def test_help_wins_over_faults(words):
    assert run("top", *words).out == run("help", "top").out


@pytest.mark.parametrize(
    "words, said",
    [
        (["top", "--csv", "--markdown", "x"], "--markdown and --csv exclude each other"),
        (["diff", "--dot", "--sort", "self", "x", "y"], "--sort and --dot exclude each other"),
        (["flame", "--width", "319", "x"], "--width takes a whole number from 320 up, not '319'"),
        (["flame", "--width", "1000001", "x"], "--width takes at most 1000000, not 1000001"),
        (["flame", "--minwidth", "1ms", "x"], "--minwidth takes pixels"),
        (["top", "--hide", "a", "--hide", "(", "x"], "--hide: bad regular expression '(':"),
    ],
)
def test_a_fault_names_its_option(words, said):
    assert said in refusal(*words)


# Joined into one expression, the second \1 would refer to the first pattern's group.
DOUBLED = [r"^(a)\1$", r"^(b)\1$"]


@pytest.mark.parametrize(
    "option, costs",
    [
        ("--function", {"aa": 1, "bb": 2}),
        ("--focus", {"main": 0, "aa": 1, "bb": 2}),
        ("--ignore", {"main": 0, "ba": 4}),
        ("--hide", {"main": 3, "ba": 4}),
    ],
)
def test_each_pattern_keeps_its_own_back_references(profile, option, costs):
    assert figures(ask("top", option, DOUBLED[0], option, DOUBLED[1], profile), "self") == costs


def test_allow_keeps_back_references_too(write, profile):
    pair = ["--kind", "exact", profile, write("head.folded", "main;aa 100\nmain;bb 200\nmain;ba 4\n")]
    run("check", "--allow", DOUBLED[0], *pair, status=1)
    run("check", "--allow", DOUBLED[0], "--allow", DOUBLED[1], *pair, status=0)


@pytest.mark.parametrize("style", ["--json", "--dot"])
def test_a_function_that_matches_nothing_is_named_by_all_its_patterns(profile, style):
    assert "--function 'x' or 'y' matches nothing" in refusal("diff", style, "-f", "x", "-f", "y", profile, profile)


@pytest.mark.parametrize("option, value", [("--head-time", "1s"), ("--head-binary", ".")])
def test_an_option_for_the_head_warns_without_a_head(profile, option, value):
    (warning,) = ask("tree", option, value, profile)["warnings"]
    assert warning["code"] == "ignored-option" and warning["message"].startswith(option)
    assert "[ignored-option]" in refusal("tree", "--strict", option, value, profile)
    assert "ignored-option" not in warning_codes(ask("tree", "--time", "2s", option, value, profile, profile))


def test_select_run_warns_where_both_columns_are_needed(write):
    words = ["--input-format", "diff-folded", "--select-run", "2", write("both.folded", "main;a 1 5\n")]
    assert warning_codes(ask("diff", *words)) == ["ignored-option"]
    alone = ask("top", *words)
    assert (alone["total"], alone["warnings"]) == (5, [])


def test_context_warns_without_inline():
    done = run("stackcollapse-perf", "--context", stdin=b"app 1 1.0: 1 cycles:\n\t10 main (/app)\n\n")
    assert done.out == "app;main 1\n" and "--context has no effect without --inline [ignored-option]" in done.err
