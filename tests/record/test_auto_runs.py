"""`run --runs auto`, with a profiler that copies prepared profiles, so that nothing depends on the machine's speed."""

import pytest

from recordings import compile_c, manifest, script
from tool import ask, refusal

# The nth run of a side gives the nth of its costs for `hot`, over and over.
PROFILER = """
output=$1 side=$3
echo >> "$side.count"
shift 3
shift $(($(wc -l < "$side.count") % $#))
printf 'main;hot %s\\nmain;rest 100000\\n' "$1" > "$output"
"""


def compare(tmp_path, base, head, *options, status):
    script(tmp_path / "profile", PROFILER)
    recording = "--runs=auto", "--warmup=0", "--profiler=./profile {output}", "--metric=samples", "--keep=runs"
    return ask("run", *recording, *options, f"true base {base}", f"true head {head}", cwd=tmp_path, status=status)


def test_a_clear_regression_fails_at_the_first_look(tmp_path):
    diff = compare(tmp_path, "10000", "20000", status=1)
    assert (diff["base"]["runs"], diff["head"]["runs"], diff["causes"][0]["name"]) == (6, 6, "hot")


def test_noise_takes_more_runs_to_rule_the_threshold_out(tmp_path):
    diff = compare(tmp_path, "8500 10000 11500", "11500 10000 8500", status=0)
    assert diff["base"]["runs"] == len(manifest(tmp_path / "runs" / "head")["runs"]) > 6
    assert diff["gate"]["could_hide"] <= 0.02 * diff["base"]["total"]


def test_a_regression_of_half_the_threshold_is_named_and_passes(tmp_path):
    diff = compare(tmp_path, "9500 10000 10500", "11600 11100 10600", status=0)
    assert [(cause["name"], cause["verdict"]) for cause in diff["causes"]] == [("hot", "regressed")]


def test_when_time_is_up_it_cannot_judge(tmp_path):
    diff = compare(tmp_path, "1000 30000 9000", "30000 9000 1000", "--threshold=0.1%", "--max-time=2s", status=3)
    assert diff["base"]["runs"] == diff["head"]["runs"]


@pytest.mark.needs("valgrind")
@pytest.mark.parametrize("factor, status", [(1, 0), (2, 1)])
def test_exact_counts_need_one_run(tmp_path, factor, status):
    compile_c(tmp_path / "old")
    compile_c(tmp_path / "new", factor=factor)
    commands = "./old 100000 100000", "./new 100000 100000"
    assert ask("run", "-r", "auto", "-p", "callgrind", *commands, cwd=tmp_path, status=status)["base"]["runs"] == 1


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["run", "--max-time=1s", "true", "true"], "--max-time goes with --runs auto"),
        (["run", "--runs=auto", "--threshold=0", "true", "true"], "above 0"),
        (["run", "--gate=overall", "true", "true"], "--gate goes with --check"),
        (["record", "--runs=auto", "-o", "runs", "true"], "needs two commands"),
    ],
)
def test_options_that_do_not_go_together(tmp_path, arguments, message):
    assert message in refusal(*arguments, cwd=tmp_path)
