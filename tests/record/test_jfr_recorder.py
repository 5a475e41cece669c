"""`run` and `record` on Java, with the JDK's own Flight Recorder."""

import gzip
import os
import subprocess

import pytest
from recordings import manifest, require_sampling, script
from tool import ask, figures, refusal, run

live = pytest.mark.needs("java", "javac", "jar")

PROGRAM = """package shop;

public class Cart {
    static long price(long seed) {
        for (int i = 0; i < 1000; i++) seed = seed * 31 + (seed >>> 17) + i;
        return seed;
    }

    static long weigh(long seed, int depth) {
        if (depth > 0) return weigh(seed, depth - 1) + 1;
        for (int i = 0; i < 2000; i++) seed = seed * 37 + (seed >>> 11) + i;
        return seed;
    }

    public static void main(String[] args) {
        long seed = 1;
        for (int i = Integer.getInteger("rounds", 60_000); i > 0; i--) seed = weigh(price(seed), 100);
        System.out.println(seed);
        System.exit(0);
    }
}
"""
PRICE, MAIN = "shop.Cart.price(long)", "shop.Cart.main(String[])"
ONCE = ("--runs", 1, "--warmup", 0)

# The optimising compiler would spend more on JFR's own code than the program takes.
JAVA = "java -XX:TieredStopAtLevel=1"


@pytest.fixture(scope="module")
def jars(tmp_path_factory):
    folder = tmp_path_factory.mktemp("java")
    for side, text in [("old", PROGRAM), ("new", PROGRAM.replace("i < 1000", "i < 6000"))]:
        (folder / side).mkdir()
        (folder / side / "Cart.java").write_text(text)
        subprocess.run(["javac", "-d", f"{side}-classes", f"{side}/Cart.java"], cwd=folder, check=True)
        subprocess.run(["jar", "cfe", f"{side}.jar", "shop.Cart", "-C", f"{side}-classes", "."], cwd=folder, check=True)
    return folder


@live
def test_run_chooses_jfr_and_names_the_edited_line(jars, tmp_path):
    options = ["--runs", 4, "--warmup", 0, "--base-source", "old", "--head-source", "new", "--keep", tmp_path / "kept"]
    document = ask("run", *options, f"{JAVA} -jar old.jar", f"{JAVA} -jar new.jar", cwd=jars, timeout=600)
    cause = document["causes"][0]
    assert (document["metric"], cause["name"], cause["verdict"]) == ("time", PRICE, "regressed")
    assert (cause["source"]["file"], cause["source"]["line"], cause["source"]["edited"]) == ("Cart.java", 5, True)
    base, head = (manifest(tmp_path / "kept" / side) for side in ("base", "head"))
    assert (base["profiler"], base["settings"], base["calibration"]) == ("jfr", "1000 Hz", "cpu")
    assert base["program_hash"] != head["program_hash"]

    # The stacks are 100 frames deep, which is past the JDK's own limit.
    totals = figures(ask("top", "--function", "shop|truncated", tmp_path / "kept" / "base"), "total")
    assert "[truncated]" not in totals and totals[MAIN] >= totals["shop.Cart.weigh(long, int)"] > 0


@live
def test_each_jvm_of_a_script_is_recorded_with_the_users_options_and_nothing_else(jars, tmp_path):
    scratch = tmp_path / "a b,c"
    scratch.mkdir()
    command = script(tmp_path / "twice", f"{JAVA} -jar {jars}/old.jar > out && {JAVA} -jar {jars}/old.jar >> out")
    environment = {"TMPDIR": str(scratch), "JAVA_TOOL_OPTIONS": "-Drounds=30000", "SHOP_PASSWORD": "hunter2"}
    plain = subprocess.run([*JAVA.split(), "-Drounds=30000", "-jar", jars / "old.jar"], capture_output=True).stdout
    run("record", "-o", "kept", *ONCE, "--profiler", "jfr", "--rate", 500, "--", command, cwd=tmp_path, env=environment)
    # Debian's 17.0.15 also prints the recorder's options.
    printed = (tmp_path / "out").read_bytes().splitlines(True)
    assert [line for line in printed if b"settings=" not in line] == [plain] * 2
    (recorded,) = manifest(tmp_path / "kept")["runs"]
    profiles = [gzip.decompress((tmp_path / "kept" / name).read_bytes()) for name in recorded["profiles"]]
    assert [(b"2 ms" in data, b"hunter2" in data) for data in profiles] == [(True, False)] * 2
    assert ask("top", "--mean", tmp_path / "kept")["total"] == pytest.approx(recorded["plain"]["cpu_ns"])
    assert list(scratch.iterdir()) == []


@pytest.mark.needs("google-pprof")
@pytest.mark.parametrize("line, is_java", [
    ("cd . && java -jar app.jar | cat", True),
    ("true; A=b exec ./bin/java -jar app.jar", True),
    ("(java -jar app.jar)", True),
    ("ls bin/java | cat", False),
    ("echo 'a; java' && true", False),
])
def test_a_shell_line_that_starts_java_gets_jfr(tmp_path, line, is_java):
    # The rate is too high for JFR alone. Any other profiler gets as far as the command, which fails.
    message = refusal("run", "--rate", 2000, f"exit 7; {line}", f"exit 7; {line}", cwd=tmp_path)
    assert ("jfr takes a --rate" if is_java else "exit status 7") in message


@live
@pytest.mark.needs("perf")
def test_a_jvm_behind_another_program_gets_a_pointer_to_jfr(jars, tmp_path, record):
    require_sampling(tmp_path)
    done = record("--", "nice", *JAVA.split(), "-Drounds=1", "-jar", jars / "old.jar")
    assert "use --profiler jfr [unresolved-addresses]" in done.err


def test_a_jvm_without_the_recorder_is_refused_before_any_run(tmp_path):
    script(tmp_path / "bin" / "java", "echo java.base@17.0.15")
    message = refusal("record", "-o", tmp_path / "kept", "--", "java", "-jar", "app.jar",
                      env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    assert "java has no Flight Recorder" in message and "another --profiler" in message


@pytest.mark.parametrize("options, message", [
    (["--rate", 2000], "jfr takes a --rate of 1000 at most"),
    (["--clock", "wall"], "--clock wall does not apply to the profiler jfr"),
    ([], "left no profile"),
])
def test_faults(tmp_path, options, message):
    assert message in refusal("record", "-o", tmp_path / "kept", *ONCE, "--profiler", "jfr", *options, "--", "true")
