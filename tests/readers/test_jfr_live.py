"""Real recordings, against what the JDK's `jfr print` finds in them."""

import gzip
import re
import subprocess
from collections import Counter

import pytest
from tool import FIXTURES, ask, figures, warning_codes

pytestmark = pytest.mark.needs("java", "javac", "jfr")

# Threads contend for a monitor and a lock, then idle in their pool. A second recording makes the JVM start new chunks.
PROGRAM = """
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Contention {
    static final Lock LOCK = new ReentrantLock();
    static volatile Object kept;

    static void fill(long[][] rows) {
        for (long end = System.nanoTime() + 40_000_000; System.nanoTime() < end;)
            for (int i = 0; i < 5000; i++) kept = new long[8];
    }
    static synchronized void byMonitor() { fill(null); }
    static void byLock() { LOCK.lock(); fill(null); LOCK.unlock(); }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        for (Runnable task : new Runnable[] {Contention::byMonitor, () -> byLock()}) {
            Future<?> first = pool.submit(task), second = pool.submit(task), third = pool.submit(task);
            first.get(); second.get(); third.get();
            try (var other = new jdk.jfr.Recording()) { other.start(); }
        }
        pool.shutdown();
    }
}
"""


def printed(path, event):
    """The text of each event."""
    command = ["jfr", "-J-Dfile.encoding=UTF-8", "print", "--stack-depth", "2048", "--events", event, path]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode().split(event + " {")[1:]


def printed_figures(path):
    """{name: (self, total)} of the Java methods in execution samples."""
    selves, totals = Counter(), Counter()
    for event in printed(path, "jdk.ExecutionSample"):
        names = re.findall(r"^    (\S.*\))(?: line: -?\d+)?$", event, re.M)
        selves.update(names[:1])
        totals.update(set(names))
    return {name: (selves[name], count) for name, count in totals.items()}


def our_figures(path, *options):
    rows = ask("top", "--limit", 0, *options, path)["functions"]
    return {row["name"]: (row["self"], row["total"]) for row in rows if row["total"] and row["file"]}


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jfr")
    (folder / "Contention.java").write_text(PROGRAM)
    subprocess.run(["javac", "Contention.java"], cwd=folder, check=True)
    # At the usual period, a busy machine may take no sample in fill.
    options = ["-XX:StartFlightRecording:filename=app.jfr,settings=profile,jdk.ExecutionSample#period=1ms",
               "-XX:FlightRecorderOptions:stackdepth=2048"]
    subprocess.run(["java", *options, "Contention"], cwd=folder, check=True, capture_output=True)
    return folder / "app.jfr"


def test_samples_of_several_chunks(recording):
    assert recording.read_bytes().count(b"FLR\0\0\2") > 2
    expected = printed_figures(recording)
    found = our_figures(recording)
    own = {name for name in [*expected, *found] if name.startswith("Contention")}
    assert "Contention.fill(long[][])" in own
    assert {name: found.get(name) for name in own} == {name: expected.get(name) for name in own}
    document = ask("top", recording)
    assert (document["total"], warning_codes(document)) == (len(printed(recording, "jdk.ExecutionSample")), [])


def test_contention_leaves_out_idle_threads(recording):
    def waited_ns(event, caller):
        waits = [re.search(r"duration = ([\d.]+) (m?s)", text) for text in printed(recording, event) if caller in text]
        return sum(float(wait[1]) * {"ms": 1e6, "s": 1e9}[wait[2]] for wait in waits)

    totals = figures(ask("top", "--limit", 0, "--metric", "lock_time", "--function", "Contention", recording), "total")
    for event, method in [("jdk.JavaMonitorEnter", "byMonitor"), ("jdk.ThreadPark", "byLock")]:
        assert 0 < totals[f"Contention.{method}()"] == pytest.approx(waited_ns(event, method), rel=0.01)
    assert waited_ns("jdk.ThreadPark", "FutureTask.get") > 0
    classes = figures(ask("top", "--metric", "lock_time", "--by", "label:class", recording), "self")
    assert not classes.get("java.util.concurrent.FutureTask")


@pytest.mark.parametrize("name", ["jdk-17.jfr.gz", "async-profiler.jfr.gz", "small.jfr"])
def test_fixtures(write, name):
    data = (FIXTURES / "jfr" / name).read_bytes()
    path = write("plain.jfr", gzip.decompress(data) if name.endswith(".gz") else data)
    expected = {name: costs for name, costs in printed_figures(path).items()
                if re.match(r"shop\.(?!.*\$\$Lambda)", name)}
    assert len(expected) > 1
    assert {name: costs for name, costs in our_figures(path).items() if name.startswith("shop.")} == expected
