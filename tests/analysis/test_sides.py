"""Several runs, calibration, and the choice of a metric."""

import bz2
import gzip
import json
import lzma
import subprocess

import pytest
from profiles import callgrind, folded, perf_script
from tool import ask, figures, refusal, row, run, warning_codes


def test_top_adds_runs_up_and_a_comparison_takes_means(write):
    runs = [write(f"runs/{count}", folded({"main;f": count})) for count in (10, 20, 60)]
    assert (ask("top", *runs)["total"], ask("top", "--mean", runs[0].parent)["total"]) == (90, 30)
    document = ask("diff", runs[0].parent, "{", *runs[:2], "}")
    assert [(document[side]["runs"], document[side]["total"]) for side in ("base", "head")] == [(3, 30), (2, 15)]
    assert row(document, "f")["delta"]["self"] == -15


def test_equal_sample_counts_still_differ_by_their_lengths(write):
    base = write("base", folded({"main;a": 75, "main;b": 25}, seconds=0.701))
    head = write("head", folded({"main;a": 50, "main;b": 50}, seconds=0.101))
    document = ask("diff", base, head)
    assert document["overall"]["delta"] == -600e6
    assert row(document, "a")["delta"]["self"] == pytest.approx(50.5e6 - 525.75e6)
    assert sum(function["delta"]["self"] for function in document["functions"]) == pytest.approx(-600e6)


def test_each_run_is_calibrated_alone(write):
    write("runs/1", folded({"a": 10}, seconds=3))
    runs = write("runs/2", folded({"b": 1000}, seconds=1)).parent
    assert figures(ask("top", runs), "self") == {"a": 3e9, "b": 1e9}


def test_calibration_comes_before_filters(write):
    assert ask("top", "--focus", "a", "--time", "2s", write("p", folded({"a": 1, "b": 3})))["total"] == 0.5e9


def test_an_exact_metric_stays_the_default_when_lengths_are_known(write):
    path = write("p", callgrind({"a": 1, "b": 3}))
    assert ask("diff", "--base-time", "1s", "--head-time", "2000ms", path, path)["metric"] == "Ir"
    document = ask("diff", "--base-time", "1s", "--head-time", "2000ms", "--metric", "time", path, path)
    assert row(document, "b")["delta"]["self"] == 0.75e9


def test_a_length_on_one_side_only_leaves_the_samples_to_compare(write):
    assert (
        ask("diff", write("base", folded({"a": 1}, seconds=1)), write("head", folded({"a": 2})))["metric"] == "samples"
    )


def test_samples_of_different_periods_are_scaled(write):
    base = write("base", perf_script([("app 1", "main", 4)], period=1000000))
    head = write("head", perf_script([("app 1", "main", 16)], period=250000))
    for metric in ("samples", "cpu-clock"):
        document = ask("diff", "--metric", metric, base, head)
        assert document["overall"]["delta"] == 0
        assert warning_codes(document) == ["not-comparable"] and "period" in document["warnings"][0]["message"]


def test_times_of_two_formats_compare(write):
    base = write("base", perf_script([("app 1", "main;f", 4)], period=1000000))
    document = ask("diff", base, write("head", folded({"main;f": 1}, seconds=0.005)))
    assert (document["unit"], row(document, "f")["delta"]["self"]) == ("nanoseconds", 1e6)


def test_sides_without_a_shared_metric_list_their_own(write):
    message = refusal("diff", write("base", callgrind({"a": 1})), write("head", folded({"a": 1})))
    assert "Ir (count)" in message and "samples (count)" in message


def test_an_unknown_metric_lists_the_file_s_own(write):
    message = refusal("top", "--metric", "cycles", write("p", perf_script([("app 1", "main", 1)])))
    assert "'cycles'" in message and "cpu-clock" in message and "samples" in message


def test_a_later_run_must_have_the_metric(write):
    write("runs/1", folded({"a": 1}, seconds=1))
    late = write("runs/2", folded({"a": 1}))
    assert str(late) in refusal("top", late.parent)
    assert [metric["name"] for metric in ask("info", "--metric", "samples", late.parent)["metrics"]] == ["samples"]


@pytest.mark.parametrize(
    "base, head, word",
    [
        ({"header": "# hostname : one\n"}, {"header": "# hostname : two\n"}, "host"),
        ({"header": "# cmdline : perf record ./app 1\n"}, {"header": "# cmdline : perf record ./app 2\n"}, "command"),
        ({"event": "cycles"}, {"event": "instructions"}, "event"),
        (
            {"header": "# cmdline : perf record -o a /x/app\n"},
            {"header": "# cmdline : perf record -o b /y/app\n"},
            None,
        ),
        ({"event": "cycles:u"}, {"event": "cpu/cycles/u"}, None),
    ],
)
def test_sides_that_measured_different_things(write, base, head, word):
    sides = [write(name, perf_script([("app 1", "main", 2)], **how)) for name, how in (("b", base), ("h", head))]
    warnings = ask("diff", *sides)["warnings"]
    assert [warning["code"] for warning in warnings] == ["not-comparable"] * bool(word)
    assert not word or f"its {word} is" in warnings[0]["message"]


def test_other_files_in_a_directory_are_skipped_with_a_warning(write):
    write("runs/0-notes.txt", "Recorded before lunch.\n")
    write("runs/.hidden", "a 100\n")
    document = ask("top", write("runs/1.folded", "a;b 2\n").parent)
    assert (document["runs"], document["total"], warning_codes(document)) == (1, 2, ["skipped-input"])


@pytest.mark.parametrize("content", ["", "\n\n", "a;b 0\n"])
def test_an_empty_head_is_an_error_and_no_speed_up(write, content):
    head = write("runs/2", content)
    assert str(head) in refusal("diff", write("runs/1", "a;b 2\n"), head)
    assert str(head) in refusal("top", head)


@pytest.mark.parametrize("text, column", [("a 0 1\n", 1), ("a 1 0\n", 2)])
def test_an_empty_column_is_an_error_too(text, column):
    message = refusal("diff", "--input-format", "diff-folded", "-", stdin=text.encode())
    assert f"standard input: column {column} holds no cost" in message


def test_empty_runs_of_a_file_are_left_out_unless_selected(write):
    path = write("runs", "".join(json.dumps({"profile": {"main()": {"ct": n, "wt": n}}}) + "\n" for n in (5, 0, 7)))
    document = ask("top", path)
    assert (document["runs"], warning_codes(document)) == (2, ["skipped-input"])
    assert ask("top", "--select-run", 3, path)["total"] == 7000
    assert "run 2 holds no cost" in refusal("top", "--select-run", 2, path)
    assert "there is no run 4" in refusal("top", "--select-run", 4, path)


def test_a_directory_without_any_profile_is_an_error(write):
    assert "is a profile" in refusal("top", write("runs/notes", "Recorded before lunch.\n").parent)


def test_later_runs_keep_their_thread_ids_where_a_query_needs_them(write):
    runs = [write(f"{n}", perf_script([(f"app {n}", "main", n)])) for n in (1, 2)]
    assert ask("top", "--metric", "samples", "--thread", "^2$", *runs)["total"] == 2


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_compressed_input_from_a_pipe(pack):
    assert figures(ask("top", "-", stdin=pack(b"a;b 2\n") + pack(b"a 1\n"))) == {"a": (1, 3), "b": (2, 2)}


def test_strict_turns_warnings_into_errors(write):
    path = write("p", "A title\na;b 2\n")
    assert "stray" in run("top", path).err
    assert "--strict" in refusal("top", "--strict", path)
