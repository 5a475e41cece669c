"""`--profiler go`. Go's own output is the judge of the totals, and the benchmarks' source that of the shares."""

import re
import shutil
import subprocess

import pytest

from recordings import manifest, script
from tool import ask, figures, row, run

pytestmark = pytest.mark.needs("go")

# Sizes are those of Go's size classes. An operation of Work allocates 3 * 1024 + 64 bytes in 4 objects.
BENCHMARKS = """package app
import ("os"; "testing"; "time")
var sink int
var kept []byte
var tiny *int32
func spin(rounds int) { for i := 0; i < rounds; i++ { sink = (sink + i) % 7 } }
//go:noinline
func parse() { spin(180); for i := 0; i < BUFFERS; i++ { kept = make([]byte, 1024) } }
//go:noinline
func render() { spin(20); kept = make([]byte, 64) }
//go:noinline
func load() { spin(40e6); kept = make([]byte, 50e6) }
func BenchmarkWork(b *testing.B) { for i := 0; i < b.N; i++ { parse(); render() } }
func BenchmarkLoaded(b *testing.B) { load(); b.ResetTimer(); BenchmarkWork(b) }
func BenchmarkTiny(b *testing.B) { os.Stdout.WriteString("42"); for i := 0; i < b.N; i++ { tiny = new(int32) } }
func BenchmarkStatic(b *testing.B) { for i := 0; i < b.N; i++ { if spin(5); BUFFERS > 3 { render() } } }
func BenchmarkPaused(b *testing.B) {
    for i := 0; i < b.N; i++ { b.StopTimer(); parse(); b.StartTimer(); render() }
}
// Only the timed execution has 15 iterations. A sleep in the others would just make the test slower.
func BenchmarkNap(b *testing.B) {
    if spin(2e5 * b.N); BUFFERS > 3 && b.N == 15 { time.Sleep(15 * 80 * time.Millisecond) }
}
func BenchmarkRested(b *testing.B) { time.Sleep(200 * time.Millisecond); b.ResetTimer(); BenchmarkWork(b) }
func BenchmarkClaim(b *testing.B) { spin(b.N); b.ReportMetric(123456, "ns/op") }
func BenchmarkPlace(b *testing.B) {
    if _, err := os.Stat("app_test.go"); err != nil || os.Getenv("WORD") != "two words" { b.Fatal("misplaced") }
    BenchmarkWork(b)
}
func TestNever(t *testing.T) { t.Fatal("a test ran") }
"""
# Enough that what the runtime allocates now and then comes to less than a byte each.
BRIEFLY = "-benchtime=30000x"


def make_package(folder, buffers=3):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "go.mod").write_text("module app\ngo 1.19\n")
    (folder / "app_test.go").write_text(BENCHMARKS.replace("BUFFERS", str(buffers)))
    return folder


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return make_package(tmp_path_factory.mktemp("go") / "app")


@pytest.fixture
def bench(record, package):
    """bench(arguments of `go test -bench`...) records one run in tmp_path/runs."""
    return lambda *words, **options: record("--", "go", "test", "-bench", *words, cwd=package, **options)


def printed_by_go(package, pattern):
    """The sums of B/op and of allocs/op."""
    command = ["go", "test", "-run=^$", "-benchmem", "-bench", pattern, BRIEFLY]
    output = subprocess.check_output(command, cwd=package, text=True)
    return [sum(map(int, re.findall(rf"(\d+) {unit}/op", output))) for unit in ("B", "allocs")]


def allocations(directory):
    return [ask("top", "--limit=0", "--metric", metric, directory) for metric in ("alloc_space", "alloc_objects")]


@pytest.mark.parametrize("pattern", ["Work", "Loaded", "Tiny", "Static", "Work|Tiny"])
def test_allocations_agree_with_go(tmp_path, package, bench, pattern):
    bench(pattern, BRIEFLY)
    for top, printed in zip(allocations(tmp_path / "runs"), printed_by_go(package, pattern)):
        assert top["per"] == "work"
        assert printed <= top["total"] < printed + len(pattern.split("|"))
    assert sorted(path.name for path in package.iterdir()) == ["app_test.go", "go.mod"]


def test_the_time_is_the_one_that_go_prints(tmp_path, bench):
    bench("Claim", BRIEFLY)
    top = ask("top", tmp_path / "runs")
    assert (top["metric"], top["per"], top["total"]) == ("time", "work", pytest.approx(123456))
    assert manifest(tmp_path / "runs")["profiler"] == "go"


def test_the_cpu_clock_takes_the_kernels_figure(tmp_path, package, record):
    record("--clock=cpu", "--", "go", "test", "-bench=Claim", BRIEFLY, cwd=package)
    plain = manifest(tmp_path / "runs")["runs"][0]["plain"]
    assert ask("top", tmp_path / "runs")["total"] == pytest.approx(plain["cpu_ns"] / 30000)


def test_the_setup_is_left_out_of_the_shares(tmp_path, bench):
    bench("Loaded", "-benchtime=400000x")
    space, objects = (figures(top, "self") for top in allocations(tmp_path / "runs"))
    assert [space["app.parse"], space["app.render"], space.get("app.load", 0)] == pytest.approx([3072, 64, 0], abs=0.5)
    assert [objects["app.parse"], objects["app.render"]] == pytest.approx([3, 1], abs=0.01)
    # The two calls of load do as many rounds as all the operations.
    totals = figures(ask("top", "--limit=0", tmp_path / "runs"), "total")
    assert totals.get("app.load", 0) < 0.5 * totals["app.BenchmarkWork"]
    assert totals["app.parse"] > totals.get("app.render", 0)


def test_a_wait_in_the_setup_is_no_part_of_the_time(tmp_path, bench):
    bench("Rested", BRIEFLY)
    top = ask("top", "--limit=0", tmp_path / "runs")
    # Its 0.4 s would be most of the execution.
    assert figures(top, "self").get("[waiting]", 0) < 0.25 * top["total"]


def test_a_time_becomes_iterations_which_both_sides_and_later_runs_share(tmp_path, package):
    command = "go test -bench Claim -benchtime 0m0.1s"
    for _ in range(2):
        run("run", "-r1", "-w0", "--keep", tmp_path, command, command, cwd=package)
    runs = manifest(tmp_path / "base")["runs"] + manifest(tmp_path / "head")["runs"]
    assert [each["plain"]["work"] for each in runs] == [810] * 4  # 0.1 s over 123,456 ns


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("versions")
    make_package(folder / "old"), make_package(folder / "new", buffers=4)
    return folder


def compare(versions, pattern, head, *options, **keywords):
    commands = [f"cd {side} && go test -bench {pattern} {BRIEFLY}" for side in ("old", head)]
    return ask("run", "--check", "-r2", "-w0", *options, *commands, cwd=versions, **keywords)


@pytest.mark.parametrize(
    "pattern, metric, cause, change",
    [("Work", "alloc_space", "app.parse", 1024), ("Static", "alloc_objects", "app.render", 1)],
)
def test_one_more_allocation_fails_the_check(versions, pattern, metric, cause, change):
    found = compare(versions, pattern, "new", "--metric", metric, status=1)["causes"]
    assert [(each["name"], each["estimate"]) for each in found] == [(cause, pytest.approx(change, rel=0.01))]


def test_a_new_wait_is_not_put_on_the_function_that_works(versions):
    # Threads of Go's runtime that queue for a busy processor hide a wait. One sleep and -cpu 1 wake the fewest.
    commands = [f"cd {side} && go test -bench Nap -benchtime 15x -cpu 1" for side in ("old", "new")]
    # Six runs still give a verdict if the wait is hidden in one.
    found = ask("run", "--check", "-r6", "-w0", *commands, cwd=versions, status=1)["causes"]
    assert (found[0]["name"], found[0]["estimate"]) == ("[waiting]", pytest.approx(80e6, rel=0.3))


@pytest.mark.parametrize("pattern", ["Work", "Static"])
def test_an_unchanged_pair_passes(versions, pattern):
    assert compare(versions, pattern, "old", "--metric", "alloc_space")["causes"] == []


def test_the_benchmark_starts_as_under_go_test(tmp_path, package, record):
    odd = tmp_path / "a b"
    odd.mkdir()
    line = f"cd app; WORD='two words' go test -v -count 9 ./... -bench Place {BRIEFLY} | cat"
    done = record("-p", "go", "sh", "-c", line, cwd=package.parent, env={"TMPDIR": str(odd)})
    assert "Go's -count has no effect here" in done.err
    assert allocations(tmp_path / "runs")[0]["total"] == pytest.approx(3136, abs=1)
    assert list(odd.iterdir()) == []


def test_saved_flags_of_the_go_command_still_apply(tmp_path, write, record):
    folder = make_package(tmp_path / "app")
    tagged = '//go:build extra\npackage app\nimport "testing"\nfunc BenchmarkTag(b *testing.B) { BenchmarkWork(b) }\n'
    write("app/tag_test.go", tagged)
    settings = {"GOENV": str(write("settings", "GOFLAGS=-tags=extra -count=3 -json\n"))}
    record("--", "go", "test", "-bench=Tag", BRIEFLY, cwd=folder, env=settings)
    assert row(allocations(tmp_path / "runs")[0], "app.BenchmarkTag")["total"] == pytest.approx(3136, abs=1)


def test_a_test_binary_stands_for_itself(tmp_path, package, record):
    subprocess.run(["go", "test", "-c", "-o", tmp_path / "app.test"], cwd=package, check=True)
    record("-p", "go", "--", "./app.test", "-test.bench", "Work", "-test.benchtime", "300x", cwd=tmp_path)
    assert manifest(tmp_path / "runs")["runs"][0]["plain"]["work"] == 300


def test_work_while_the_timer_is_stopped_gets_a_warning(tmp_path, package, bench):
    assert "[untimed-work]" in bench("Paused", "-benchtime=200x").err
    assert allocations(tmp_path / "runs")[1]["total"] == pytest.approx(1)


def test_a_benchmark_that_others_drown_gets_a_warning(bench):
    done = bench("Claim|Static", "-benchtime=1ms")
    assert re.search(r"BenchmarkStatic\S* takes only .*\[hidden-benchmark\]", done.err)


def test_an_edited_package_is_another_program(tmp_path, record):
    command = ["--", "go", "test", "-bench=Work", BRIEFLY]
    record(*command, cwd=make_package(tmp_path / "app"))
    assert "name a new directory" in record(*command, cwd=make_package(tmp_path / "app", buffers=4), status=2).err


@pytest.mark.parametrize(
    "words, message",
    [
        (["Nothing"], "check the -bench pattern"),
        (["Place"], "misplaced"),
        (["Work", "-benchtime=soon"], "-benchtime: expected a time such as 5s or a count such as 1000x, found 'soon'"),
        (["Work", "./missing"], "the build of the benchmarks"),
    ],
)
def test_faults_are_named(tmp_path, bench, words, message):
    assert message in bench(*words, status=2).err
    assert not (tmp_path / "runs").exists()


def test_sums_of_different_benchmarks_are_refused(package):
    done = run("run", f"go test -bench Work {BRIEFLY}", f"go test -bench 'Work|Tiny' {BRIEFLY}", cwd=package, status=2)
    assert "1 in the base and 2 in the head" in done.err


def test_benchmarks_of_two_packages_are_refused(tmp_path, record):
    folder = make_package(tmp_path / "app")
    (folder / "inner").mkdir()
    shutil.copy(folder / "app_test.go", folder / "inner")
    assert "name one package" in record("--", "go", "test", "-bench=Work", BRIEFLY, "./...", cwd=folder, status=2).err


def test_other_commands_and_options_are_refused(tmp_path, record):
    assert "needs 'go test -bench'" in record("-p", "go", "--", script(tmp_path / "app", ""), status=2).err
    assert "counts the work itself" in record("-p", "go", "--work-pattern", r"\d", "--", "true", status=2).err
