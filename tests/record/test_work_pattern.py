"""--work-pattern, and the example server under load."""

import shutil

import pytest
from recordings import FIXED_PROFILER, QUICKLY, manifest, script
from timed_profiles import PHASES, perf_script
from tool import ROOT, ask, refusal, row, run, warning_codes

PATTERN = "--work-pattern", r"(\d+) requests"


def record(directory, text, *options, **more):
    return run("record", "-o", directory, "--runs", 1, *QUICKLY, *options, "--", "sh", "-c", text, **more)


def test_each_execution_s_count_divides_its_own_figures(tmp_path):
    command = script(tmp_path / "app", 'if [ "$PROFDIFF_OUTPUT" ]; then echo 10 requests; else echo 50 requests; fi')
    run("record", "-o", tmp_path / "runs", "--runs", 1, "--profiler", FIXED_PROFILER, *PATTERN, "--", command)
    (saved,) = manifest(tmp_path / "runs")["runs"]
    assert (saved["plain"]["work"], saved["profiled"]["work"]) == (50, 10)
    document = ask("top", tmp_path / "runs")
    assert (document["per"], document["total"]) == ("work", pytest.approx(saved["plain"]["cpu_ns"] / 50))
    assert row(ask("top", tmp_path / "runs", "--metric", "samples"), "parse")["self"] == 3
    assert ask("top", tmp_path / "runs", "--metric", "samples", "--per", "run")["total"] == 40


@pytest.mark.parametrize(
    "text, pattern, count",
    [
        ("echo 1 done; echo 25 done; echo end", r"^(\d+) done$", 25),
        ("echo 12,345 done >&2", r"([\d,]+) done", 12345),
        ("printf 'total 2.5\\r\\n'", r"total (.*)", 2.5),
        ("echo n=7", r"(?<=n=)\d+", 7),
        ("echo b 8", r"a (\d+)|b (\d+)", 8),
    ],
)
def test_the_last_match_counts(tmp_path, text, pattern, count):
    record(tmp_path / "runs", text, "--work-pattern", pattern)
    assert manifest(tmp_path / "runs")["runs"][0]["plain"]["work"] == count


@pytest.mark.parametrize(
    "text, pattern, message",
    [
        (
            "echo finished",
            PATTERN[1],
            "matches nothing in the output of the command (sh -c 'echo finished'), whose last line is 'finished'",
        ),
        ("true", PATTERN[1], "printed nothing"),
        ("echo 0 requests", PATTERN[1], "did 0 units of work"),
        ("echo 5 requests", r"\d+ requests", "finds '5 requests'"),
        ("echo 2,470 requests", PATTERN[1], "finds 470, the end of a longer number"),
        ("true", "(", "--work-pattern: bad regular expression"),
    ],
)
def test_no_count_is_an_error_and_leaves_no_run(tmp_path, text, pattern, message):
    assert message in record(tmp_path / "runs", text, "--work-pattern", pattern, status=2).err
    assert not (tmp_path / "runs").exists()


def test_added_runs_keep_the_pattern_and_uncounted_ones_get_a_warning(tmp_path):
    for options in (PATTERN, ()):
        record(tmp_path / "counted", "echo 4 requests", *options)
    assert [each["plain"]["work"] for each in manifest(tmp_path / "counted")["runs"]] == [4, 4]
    other = record(tmp_path / "counted", "echo 4 requests", "--work-pattern", "4", status=2)
    assert "its runs have the --work-pattern" in other.err
    record(tmp_path / "plain", "echo 4 requests")
    sides = tmp_path / "plain", tmp_path / "counted"
    document = ask("diff", *sides)
    assert (document["per"], warning_codes(document)) == ("run", ["not-comparable"])
    assert "give --base-work" in refusal("diff", *sides, "--per", "work")
    assert ask("diff", *sides, "--base-work", 4, "--metric", "samples")["overall"]["delta"] == 0


def test_a_recording_s_real_time_goes_by_the_plain_execution_s_seconds(tmp_path, write):
    profiler = f"cp {write('profile', perf_script(PHASES))} {{output}}; {{command}}"
    run("record", "-o", tmp_path / "runs", "--runs", 1, "--profiler", profiler, *PATTERN, "--", "echo", "5 requests")
    plain = manifest(tmp_path / "runs")["runs"][0]["plain"]
    load = 1e9 * plain["cpu_ns"] / plain["wall_ns"]
    assert ask("top", tmp_path / "runs", "--per", "second")["total"] == pytest.approx(load)
    assert ask("top", tmp_path / "runs", "--per", "second", "--to", "50ms")["total"] == pytest.approx(load, rel=0.02)
    assert warning_codes(ask("top", tmp_path / "runs", "--to", "50ms")) == ["not-comparable"]


@pytest.mark.needs("node")
def test_a_server_that_renders_twice_fails_and_the_same_one_passes(tmp_path):
    for side in ("old", "new"):
        shutil.copytree(ROOT / "examples" / "server", tmp_path / side)
    server = tmp_path / "new" / "server.js"
    server.write_text(server.read_text().replace("  response.end(", "  renderPage(products);\n  response.end("))

    def check(head, status):
        commands = "node old/server.js 1.5", f"node {head}/server.js 1.5"
        options = "--check", "--threshold", "15%", "--clock", "cpu", *PATTERN
        return ask("run", *options, *commands, cwd=tmp_path, status=status, timeout=300)

    slower = check("new", 1)
    assert slower["per"] == "work" and slower["head"]["total"] > 1.15 * slower["base"]["total"]
    assert slower["causes"][0]["name"] == "renderPage"
    assert check("old", 0)["gate"]["status"] == "pass"
