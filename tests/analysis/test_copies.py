"""A copy of a run has no noise of its own. src/runs/copies.h says what may repeat exactly."""

import gzip

import pytest
from profiles import STEADY, callgrind, folded, verdicts, write_side
from tool import ask, refusal, warning_codes

MEASURED = {stack: cost + 7 for stack, cost in STEADY.items()}


def counted(*args):
    document = ask("top", *args)
    return document["runs"], warning_codes(document)


def test_a_run_beside_its_compressed_copy_confirms_nothing(write):
    sides = []
    for name, hot in (("base", 1003), ("head", 2003)):
        text = folded({**MEASURED, "main;hot": hot})
        write(f"{name}/run", text)
        sides.append(write(f"{name}/run.gz", gzip.compress(text.encode())).parent)
    document = ask("check", *sides, status=3)
    assert (document["base"]["runs"], document["head"]["runs"], verdicts(document)) == (1, 1, {"hot": "suspect"})
    assert warning_codes(document) == ["duplicate-run"] * 2
    for side, warning in zip(sides, document["warnings"]):
        assert warning["file"] == f"{side}/run.gz"
        assert warning["message"].endswith(f"{side}/run, which is counted once")
    assert "--strict" in refusal("diff", "--strict", *sides)


def test_a_copy_is_found_under_any_name_and_adds_no_cost(write):
    other = {**MEASURED, "main;steady_0": 1008}
    document = ask("top", write_side(write, "runs", map(folded, (MEASURED, other, MEASURED, other))))
    assert (document["runs"], warning_codes(document)) == (2, ["duplicate-run"] * 2)
    assert document["total"] == 2 * sum(MEASURED.values()) + 1


def test_the_two_sides_may_share_runs(write):
    runs = write_side(write, "runs", map(folded, (MEASURED, {**MEASURED, "main;steady_0": 1008})))
    document = ask("diff", runs, runs)
    assert (document["base"]["runs"], document["head"]["runs"], document["warnings"]) == (2, 2, [])


def test_equal_counts_of_different_lengths_are_two_runs(write):
    assert counted(write_side(write, "runs", (folded(MEASURED, seconds) for seconds in (1, 2)))) == (2, [])


@pytest.mark.parametrize("stacks", [STEADY, {"a": 3, "b": 7, "c": 1, "d": 9}])
def test_round_or_few_counts_are_copies_only_by_their_files(write, stacks, tmp_path):
    first = write("first", folded(stacks))
    (tmp_path / "link").symlink_to(first)
    assert counted(first, write("second", folded(stacks))) == (2, [])
    for copy in (first, tmp_path / "link", write("first.gz", gzip.compress(first.read_bytes()))):
        assert counted(first, copy) == (1, ["duplicate-run"])


@pytest.mark.parametrize("text, options", [(callgrind(MEASURED), []), (folded(MEASURED), ["--kind", "exact"])])
def test_exact_counts_repeat_and_their_copies_stay(write, text, options):
    first = write("first", text)
    assert counted(*options, first, write("second", text)) == (2, [])
    document = ask("top", *options, first, write("first.gz", gzip.compress(text.encode())))
    assert (document["runs"], warning_codes(document)) == (2, ["duplicate-run"])
    assert "counted once" not in document["warnings"][0]["message"]


def test_counts_that_are_called_noisy_do_not_repeat(write):
    runs = write_side(write, "runs", [callgrind(MEASURED)] * 2)
    assert counted("--kind", "sampled", runs) == (1, ["duplicate-run"])
